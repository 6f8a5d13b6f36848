"""Snippets: one line that puts a case to a target again."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path

from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.targets.protocol import DTYPE_VARIABLE

Snippet = Callable[[str, Arguments], str]


def request(operation: str, arguments: Arguments) -> str:
    return json.dumps({"op": operation, **arguments})


def for_object(operation: str, arguments: Arguments) -> str:
    """
    >>> for_object("mean", {"alpha": [1.0, 1e16], "n": 2})
    'mean([1.0, 1e+16], 2)'
    """
    return f"{operation}({', '.join(map(repr, arguments.values()))})"


def for_python(source: str, dtype: str, operation: str, arguments: Arguments) -> str:
    call = for_object(operation, arguments)
    if Path(source).is_file():
        module = f"load({json.dumps(source)})"
        code = f"from dmref.oracle.targets.worker import load; print({module}.{call})"
    else:
        code = f"import {source} as m; print(m.{call})"
    setting = "" if dtype == "float64" else f"{DTYPE_VARIABLE}={dtype} "
    return f"{setting}python -c {shlex.quote(code)}"


def for_command(command: str, operation: str, arguments: Arguments) -> str:
    return f"echo {shlex.quote(request(operation, arguments))} | ({command})"
