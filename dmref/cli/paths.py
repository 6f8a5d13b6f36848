"""What each option of a command means for the user's files, so that no output replaces an input.

An option that names a file gives one of these classes as its `type`. `cli.main` then compares
the files that they stand for, before any work.
"""

import argparse
import os
import re
import shlex
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress

from dmref.errors import InvalidValueError
from dmref.files import check_writable, models
from dmref.files.formats import tenx
from dmref.files.protection import Identity, identity, protecting_inputs

STANDARD_INPUT, STANDARD_OUTPUT = 0, 1


class Input(str):
    """A file to read, or - for standard input. A folder stands for the files in it."""

    def files(self) -> Iterable[str | int]:
        if os.path.isdir(self):
            return [entry.path for entry in os.scandir(self)]
        return [STANDARD_INPUT] if self == "-" else [self, *tenx.side_files(self).values()]

    def includes(self, path: str | int) -> bool:
        return identity(path) in map(identity, self.files())


class ModelInput(Input):
    def files(self) -> Iterable[str | int]:
        return [STANDARD_INPUT] if self == "-" else models.files_read(self)


class Target(Input):
    """An implementation's file or module. Every Python file counts, since it may import any."""

    def files(self) -> Iterable[str | int]:
        return [self, self.replace(".", os.sep) + ".py"]

    def includes(self, path: str | int) -> bool:
        is_python = os.path.isfile(path) and os.path.realpath(str(path)).endswith(".py")
        return is_python or super().includes(path)


class Command(Target):
    """A shell command. Any of its words may name a file, as may a part of one: --table=FILE."""

    def files(self) -> Iterable[str | int]:
        words = re.split(r"""[\s"'=<>;|&(),]+""", self)
        with suppress(ValueError):  # the shell will report an open quote
            words += shlex.split(self)
        words = [os.path.expanduser(os.path.expandvars(word)) for word in words]
        return filter(os.path.isfile, [*words, *filter(None, map(shutil.which, words))])


class Output(str):
    """A file to write, or - for standard output."""

    def files(self, arguments: argparse.Namespace) -> Iterable[str]:
        return [] if self == "-" else [self]


class ModelOutput(Output):
    def files(self, arguments: argparse.Namespace) -> Iterable[str]:
        if os.path.basename(self) in ("", "-"):
            raise InvalidValueError(f"a model needs a prefix for its files, not {self!r}")
        return models.files_written(self)


class Folder(Output):
    """A folder to write into, for a command that reads nothing."""

    def files(self, arguments: argparse.Namespace) -> Iterable[str]:
        return []


def checked(arguments: argparse.Namespace) -> AbstractContextManager[None]:
    """Refuse an output that cannot be written, or that is an input or another output.

    The one exception is a model that is resumed in place. While the command runs in the
    returned context, it also cannot write any other file that it turns out to read.
    """
    values = [v for value in vars(arguments).values() for v in _each(value)]
    inputs = [value for value in values if isinstance(value, Input)]
    if os.path.isfile(STANDARD_OUTPUT):
        _check_not_among("standard output", STANDARD_OUTPUT, inputs)
    written: set[Identity] = set()
    resumed: list[str] = []
    for output in (value for value in values if isinstance(value, Output)):
        others = [source for source in inputs if not _resumes(source, output)]
        for path in output.files(arguments):
            check_writable(path)
            if os.path.exists(path) and not os.path.isfile(path):
                continue  # a device or a pipe, which holds nothing to lose
            _check_not_among(path, path, others)
            if identity(path) in written:
                raise InvalidValueError(f"writing {path} would replace another of the outputs")
            written.add(identity(path))
            if len(others) < len(inputs):
                resumed.append(path)
    return protecting_inputs(replaceable=resumed)


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _resumes(source: Input, output: Output) -> bool:
    are_models = isinstance(source, ModelInput) and isinstance(output, ModelOutput)
    return are_models and os.path.realpath(models.prefix_of(source)) == os.path.realpath(output)


def _check_not_among(name: str, file: str | int, inputs: list[Input]) -> None:
    for source in inputs:
        if source.includes(file):
            raise InvalidValueError(
                f"writing {name} would replace an input of this command ({source}); "
                "write to another file"
            )
