"""What a format of counts is: the options that its reader takes, and what it returns."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dmref.counts import Counts
from dmref.errors import InvalidTypeError, InvalidValueError, listing, quote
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
    trials: str | int | None = None  # False says that no column holds the trials
    long: str | Sequence[str | int] | None = None
    header: bool | None = None
    row_names: bool | None = None
    totals: str | None = None
    empty: str | None = None
    decimal: str | None = None
    label: str | None = None
    sheet: str | int | None = None
    first_id: int | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None and value not in choices:
                allowed = ", ".join(map(repr, choices))
                raise InvalidValueError(f"{name} must be one of {allowed}, not {quote(value)}")
        for name in ("columns", "long"):
            if not isinstance(value := getattr(self, name), Iterable | None):
                raise InvalidTypeError(f"{name} must be text or a list, not {quote(value)}")


class Reading(NamedTuple):
    """The counts in a file, with remarks on how it was understood."""

    counts: Counts
    remarks: list[str]
    samples: str | None = None  # where a table has its samples


class Format(NamedTuple):
    title: str  # for people
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Options], Reading]
    write: Callable[[Counts], str] | None
    options: tuple[str, ...]  # besides those that every format takes


def choose_part(source: Source, option: str, parts: Iterable[str], wanted: object) -> str:
    """The one part of a file to read, such as a sheet: the only one, or the one that is wanted."""
    names = list(dict.fromkeys(parts))
    if not names:
        raise source.error("has no counts")
    if wanted is None and len(names) > 1:
        remedies = [_flag(option, name) for name in names[:20]]
        raise source.error(
            f"has {len(names)} {option}s, which are alternatives and not more samples; "
            f"pass {', or '.join(remedies)}"
        )
    if wanted is not None and str(wanted) not in names:
        raise source.error(f"has no {option} {quote(wanted)}, only {listing(names, 20)}")
    return names[0] if wanted is None else str(wanted)


def _flag(option: str, value: str) -> str:
    """The option as it is typed. After a space, a value such as -1 would be taken for a flag."""
    joint = "=" if value.startswith("-") else " "
    return f"--{option}{joint}{shlex.quote(value)}"
