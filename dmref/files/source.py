"""The text of a file, plain or gzipped, and errors that point to a place in it."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import Any, TypeAlias

from dmref.errors import DmrefError, InvalidTypeError, InvalidValueError, TooLargeError, quote
from dmref.files import limits
from dmref.files.protection import note_read

PathLike: TypeAlias = str | os.PathLike[str]

CHUNK = 1 << 20
LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    def raw_lines(self) -> Iterator[str]:
        return (match[0] for match in LINE.finditer(self.text))

    def lines(self, comments: str = "#%") -> Iterator[tuple[int, str]]:
        """Each line that says something, with its number."""
        for number, raw in enumerate(self.raw_lines(), 1):
            if (line := raw.strip()) and line[0] not in comments:
                yield number, line

    def has_near_start(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text[:100_000], re.IGNORECASE | re.MULTILINE))

    def check_rows(self) -> None:
        """For formats with a sample a line, before any line is parsed."""
        if self.text.count("\n") > limits.MAX_SAMPLES:
            message = f"has more than the limit of {limits.MAX_SAMPLES:,} lines"
            raise self.error(message, kind=TooLargeError)

    def error(
        self,
        message: object,
        line: int | None = None,
        column: int | None = None,
        kind: type[DmrefError] = InvalidValueError,
    ) -> DmrefError:
        """An error that says where. Given another error, it keeps its words and its kind."""
        place = self.name + (f", line {line}" if line else "")
        place += f", column {column}" if column else ""
        return (type(message) if isinstance(message, DmrefError) else kind)(f"{place}: {message}")


def path_text(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InvalidTypeError(f"a path must be text or a Path, not {quote(path)}")
    return os.fspath(path)


def load(path: PathLike, encoding: str | None = None) -> Source:
    """The text of a file, or of standard input for "-", with every line ending as a newline."""
    path = path_text(path)
    place = Source("standard input" if path == "-" else path, "")
    # Large input waits on disk, so that a stream with no end is refused in little memory.
    with SpooledTemporaryFile(16 * CHUNK) as spool:
        for chunk in _chunks(path, place):
            spool.write(chunk)
            if spool.tell() > limits.MAX_BYTES:
                message = f"is longer than the limit of {limits.MAX_BYTES:,} bytes; use a part"
                raise place.error(message, kind=TooLargeError)
        spool.seek(0)
        try:
            # A byte of another encoding can only be in a name, where it stays visible as \xe9.
            text = io.TextIOWrapper(spool, encoding or "utf-8-sig", "backslashreplace").read()
        except (LookupError, UnicodeError) as error:
            raise place.error(f"cannot be decoded: {error}") from None
    if "\0" in text:
        raise place.error(
            "has a NUL byte, so it is not plain text. Save a workbook, BIOM or R file as CSV; "
            "for a spreadsheet's 'Unicode text', pass --encoding utf-16",
            1 + text.count("\n", 0, text.index("\0")),
        )
    return Source(place.name, text.removeprefix("\ufeff"))


def _chunks(path: str, place: Source) -> Iterator[bytes]:
    if path == "-" and sys.stdin is None:
        raise place.error("is closed")
    note_read(0 if path == "-" else path)
    opened: Any = nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")  # noqa: SIM115
    with opened as file:
        stream = file if hasattr(file, "peek") else io.BufferedReader(io.BytesIO(file.read()))
        if stream.peek(1).startswith(b"\x1f"):  # gzip's first byte, which starts no text
            stream = gzip.GzipFile(fileobj=stream)
        try:
            while chunk := stream.read(CHUNK):
                yield chunk
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise place.error(f"is a damaged gzip file: {error}") from None
