"""The content of a file, plain or gzipped, and errors that point to a place in it."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any, TypeAlias

from dmref.errors import DmrefError, InvalidTypeError, InvalidValueError, TooLargeError, quote
from dmref.files import limits
from dmref.files.protection import note_read

if TYPE_CHECKING:
    from zipfile import ZipFile

PathLike: TypeAlias = str | os.PathLike[str]

CHUNK = 1 << 20
ZIP, HDF5 = b"PK\x03\x04", b"\x89HDF"  # how such files start
LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    binary: bytes = b""  # a zip or HDF5 file has this in place of text

    def raw_lines(self) -> Iterator[str]:
        return (match[0] for match in LINE.finditer(self.text))

    def lines(self, comments: str = "#%") -> Iterator[tuple[int, str]]:
        """Each line that is neither blank nor a comment, with its number."""
        for number, raw in enumerate(self.raw_lines(), 1):
            if (line := raw.strip()) and line[0] not in comments:
                yield number, line

    def has_near_start(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text[:100_000], re.IGNORECASE | re.MULTILINE))

    def check_rows(self) -> None:
        """Refuse too many lines before any is parsed, in a format with a sample on each line."""
        if self.text.count("\n") > limits.MAX_SAMPLES:
            message = f"has more than the limit of {limits.MAX_SAMPLES:,} lines"
            raise self.error(message, kind=TooLargeError)

    @contextmanager
    def parsed_as(self, kind: str, extra: str = "") -> Iterator[None]:
        """Turn any failure of another library's reader, or its absence, into an error of dmref."""
        try:
            yield
        except DmrefError:
            raise
        except ModuleNotFoundError as error:
            advice = f"pip install 'dmref[{extra}]'"
            raise self.error(f"is {kind}, which needs {error.name}: {advice}") from None
        except Exception as error:
            raise self.error(
                f"cannot be read as {kind} ({type(error).__name__}: {error})"
            ) from None

    def archive(self) -> "ZipFile":
        from zipfile import ZipFile  # slow to load, and seldom needed

        archive = ZipFile(io.BytesIO(self.binary))
        self.check_size(sum(member.file_size for member in archive.infolist()))
        return archive

    def check_size(self, size: int) -> None:
        if size > limits.MAX_BYTES:
            message = f"is longer than the limit of {limits.MAX_BYTES:,} bytes; use a part"
            raise self.error(message, kind=TooLargeError)

    def error(
        self,
        message: object,
        line: int | None = None,
        column: int | None = None,
        kind: type[DmrefError] = InvalidValueError,
    ) -> DmrefError:
        """An error that names the place. If `message` is an error, its text and type are kept."""
        place = self.name
        if line:
            place += f", line {line}"
        if column:
            place += f", column {column}"
        if isinstance(message, DmrefError):
            kind = type(message)
        return kind(f"{place}: {message}")


def path_text(path: PathLike) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InvalidTypeError(f"a path must be text or a Path, not {quote(path)}")
    return os.fspath(path)


def load(path: PathLike, encoding: str | None = None, may_be_binary: bool = False) -> Source:
    """The text of a file, or of standard input for "-", with every line ending as a newline."""
    path = path_text(path)
    place = Source("standard input" if path == "-" else path, "")
    # Large input waits on disk, so that a stream with no end is refused in little memory.
    with SpooledTemporaryFile(16 * CHUNK) as spool:
        for chunk in _chunks(path, place):
            spool.write(chunk)
            place.check_size(spool.tell())
        spool.seek(0)
        is_binary = spool.read(4) in (ZIP, HDF5)
        spool.seek(0)
        if is_binary and may_be_binary:
            return Source(place.name, "", spool.read())
        try:
            # A byte of another encoding can only be in a name, where it stays visible as \xe9.
            text = io.TextIOWrapper(spool, encoding or "utf-8-sig", "backslashreplace").read()
        except (LookupError, UnicodeError) as error:
            raise place.error(f"cannot be decoded: {error}") from None
    if "\0" in text:
        raise place.error(
            "has a NUL byte, so it is not plain text. Save an .xls or R file as .xlsx or CSV, or "
            "pass --encoding utf-16 if it is a spreadsheet's 'Unicode text'",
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
