"""The target's side of the protocol for Python: it calls the functions and makes the replies."""

import os
import re
import sysconfig
from collections.abc import Collection
from pathlib import Path
from traceback import walk_tb
from typing import Any

from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.targets.arrays import as_arrays
from dmref.oracle.targets.names import misspellings, operations_of
from dmref.oracle.targets.protocol import VERSION, Message, plain
from dmref.text import one_line

MAX_CATEGORIES = 2**31  # a list has no fixed length, as an array in C may
PYTHON_AND_DMREF = (sysconfig.get_path("stdlib"), "<frozen", f"{Path(__file__).parents[2]}{os.sep}")
# A library is under such a folder, whether it was installed for the system, a user or a venv.
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
PLACE = re.compile(r" \([^()]*, line \d+\)$")  # how `describe_error` ends


class Functions:
    """A Python target's operations. `arrays` is "numpy", "lists", or empty for its own choice."""

    def __init__(self, target: Any, names: Collection[str], dtype: str, arrays: str) -> None:
        self.operations, self._dtype = operations_of(target, names), dtype
        self._uses_numpy = (arrays or _declared(target, "ARRAYS", str)) == "numpy"
        self.greeting: Message = {
            "protocol": VERSION,
            "version": str(getattr(target, "__version__", "")),
            "operations": list(self.operations),
            "limits": {"max_categories": MAX_CATEGORIES, **_declared(target, "DMREF_LIMITS", dict)},
            "arrays": "numpy" if self._uses_numpy else "lists",
            "misspelt": misspellings(target, names),
        }

    def reply(self, operation: str, arguments: Arguments) -> Message:
        if self._uses_numpy:
            arrays = list(as_arrays(arguments, self._dtype))
            before, given = [each.value for each in arrays], [each.build() for each in arrays]
        else:
            before, given = list(arguments.values()), list(map(_copy, arguments.values()))
        try:
            value = plain(self.operations[operation](*given))
        except Exception as error:
            return {"error": describe_error(error)}
        for name, old, new in zip(arguments, before, given, strict=True):
            if old != (new.tolist() if hasattr(new, "tolist") else new):
                return {"changed": name}
        return {"value": value}


def _declared(target: Any, name: str, expected: type) -> Any:
    """A setting that the target makes for itself, or an empty one."""
    value = target.get(name) if isinstance(target, dict) else getattr(target, name, None)
    return value if isinstance(value, expected) else expected()


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return list(map(_copy, value)) if value and isinstance(value[0], list) else value[:]


def is_users_file(file: str) -> bool:
    """Whether the code is the user's, and not Python's, dmref's or an installed library's."""
    return not file.startswith(PYTHON_AND_DMREF) and PACKAGE_FOLDERS.isdisjoint(file.split(os.sep))


def describe_error(error: BaseException) -> str:
    """An error's type and message, with the last line of the user's code that it passed through."""
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places, message = [(error.filename, error.lineno)], error.msg
    own = [place for place in places if is_users_file(place[0])]
    text = f"{type(error).__name__}: {one_line(message, 200)}".removesuffix(": ")
    # The first place is dmref's own call.
    if known := own or places[1:]:
        file, line = known[-1]
        return f"{text} ({Path(file).name}, line {line})"
    return text
