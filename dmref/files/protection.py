"""Keeping a command from writing over a file that it has read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dmref.errors import InvalidValueError

Identity = tuple[int, int] | str

_read: ContextVar[set[Identity] | None] = ContextVar("read", default=None)
_replaceable: ContextVar[frozenset[str]] = ContextVar("replaceable", default=frozenset())


def identity(file: str | int) -> Identity:
    """A value that is equal for all the spellings, links and descriptors of one file."""
    try:
        status = os.stat(file)
    except OSError:
        return os.path.realpath(str(file))
    return status.st_dev, status.st_ino


@contextmanager
def protecting_inputs(replaceable: Iterable[str] = ()) -> Iterator[None]:
    """Within this block, a file that was read can be written only if it is `replaceable`."""
    read, allowed = _read.set(set()), _replaceable.set(frozenset(replaceable))
    try:
        yield
    finally:
        _read.reset(read)
        _replaceable.reset(allowed)


def note_read(file: str | int) -> None:
    if (read := _read.get()) is not None:
        read.add(identity(file))


def check_not_read(path: str) -> None:
    if path not in _replaceable.get() and identity(path) in (_read.get() or ()):
        raise InvalidValueError(f"writing {path} would replace a file that this command has read")
