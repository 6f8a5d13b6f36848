"""Labelled lines and tables, on the terminal and in files."""

import json
from typing import Any

from dmref.files import write_table, write_text
from dmref.text import printable


def show_lines(lines: dict[str, str | None]) -> None:
    width = max(map(len, lines)) + 2
    for label, value in lines.items():
        if value is not None:
            print(f"{label:<{width}}{printable(value)}")


def show_table(rows: list[list[str]]) -> None:
    """Never wrapped or cut, so that no digit is lost on a narrow terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


def write_records(path: str, records: list[dict[str, Any]]) -> None:
    """As JSON if the name ends in .json, and otherwise as CSV."""
    if path.lower().endswith(".json"):
        write_text(path, json.dumps(records, indent=2) + "\n")
        return
    rows = ([", ".join(v) if isinstance(v, list) else v for v in r.values()] for r in records)
    write_table(path, list(records[0]), rows)
