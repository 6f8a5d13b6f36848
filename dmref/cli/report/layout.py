"""Labelled lines and tables, on the terminal and in files."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from dmref.errors import InvalidValueError
from dmref.files import write_table, write_text
from dmref.text import printable


def show_lines(lines: dict[str, str | None]) -> None:
    shown = {label: value for label, value in lines.items() if value is not None}
    show_table(list(map(list, shown.items())))


def show_table(rows: list[list[str]]) -> None:
    """Print aligned columns. No line is wrapped or cut, so a narrow terminal loses no digit."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    """The columns that text takes on a terminal, where a Japanese character takes two."""
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def write_records(path: str, records: list[dict[str, Any]]) -> None:
    write_rows(path, list(records[0]), (list(record.values()) for record in records))


def write_rows(path: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """As a JSON list of objects if the name ends in .json, and otherwise as CSV."""
    if not path.lower().endswith(".json"):
        cells = ([", ".join(v) if isinstance(v, list) else v for v in row] for row in rows)
        write_table(path, headings, cells)
    elif len(set(headings)) < len(headings):
        raise InvalidValueError("two columns have the same name, so write this table as CSV")
    else:
        records = [dict(zip(headings, row, strict=True)) for row in rows]
        write_text(path, json.dumps(records, indent=2) + "\n")
