"""What a format of counts is: the options that its reader takes, and what it returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dmref.counts import Counts
from dmref.errors import InvalidTypeError, InvalidValueError, quote
from dmref.files.source import PathLike, Source

CHOICES: dict[str, tuple[Any, ...]] = {
    "samples": ("rows", "columns"),
    "header": (True, False),
    "row_names": (True, False),
    "totals": ("drop", "keep"),
    "empty": ("zero",),
    "decimal": ("point", "comma"),
    "first_id": (0, 1),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read_counts`, which are the command's flags. None leaves it to the file."""

    format: str | None = None
    samples: str | None = None
    vocabulary: PathLike | None = None
    encoding: str | None = None
    columns: str | Sequence[str | int] | None = None
    frequency: str | int | None = None
    header: bool | None = None
    row_names: bool | None = None
    totals: str | None = None
    empty: str | None = None
    decimal: str | None = None
    label: str | None = None
    first_id: int | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None and value not in choices:
                allowed = ", ".join(map(repr, choices))
                raise InvalidValueError(f"{name} must be one of {allowed}, not {quote(value)}")
        if not isinstance(self.columns, Iterable | None):
            raise InvalidTypeError(f"columns must be text or a list, not {quote(self.columns)}")


class Reading(NamedTuple):
    """The counts in a file, with remarks on how it was understood."""

    counts: Counts
    remarks: list[str]
    samples: str | None = None  # where a table has its samples


class Format(NamedTuple):
    title: str  # for people
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Options], Reading]
    write: Callable[[Counts], str]
    options: tuple[str, ...]  # besides those that every format takes
