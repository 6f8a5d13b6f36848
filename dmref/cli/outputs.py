"""The check that a command makes of its output paths before it starts work."""

import os
from collections.abc import Iterable

from dmref.errors import InvalidValueError
from dmref.files import check_writable
from dmref.files.models import NAMES_SUFFIX


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Find, before the work starts, a path that cannot be written or must not be."""
    taken = {os.path.realpath(path) for path in inputs if path and path != "-"}
    for path in filter(None, outputs):
        check_writable(path)
        if os.path.realpath(path) in taken:
            raise InvalidValueError(f"writing {path} would replace another file of this command")
        taken.add(os.path.realpath(path))


def model_files(prefix: str | None) -> list[str]:
    if prefix is not None and os.path.basename(prefix) in ("", "-"):
        raise InvalidValueError(f"a model needs a prefix for its two files, not {prefix!r}")
    return model_paths(prefix)


def model_paths(name: str | None) -> list[str]:
    """The files of a model whose prefix this is."""
    return [name + end for end in (".lambda", ".alphas", NAMES_SUFFIX)] if name else []
