"""The role of each column of a table: names, counts, frequencies, or text to pass over."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from dmref.errors import quote
from dmref.files.numerals import is_number, is_word
from dmref.files.options import Options
from dmref.files.table.grid import SAMPLED_LINES
from dmref.files.table.headings import CORNERS, NOTES, are_siblings, says
from dmref.files.table.layout import Table


class Roles(NamedTuple):
    names: int | None
    counts: list[int]
    frequency: int | None


def assign(table: Table, options: Options, remarks: list[str]) -> Roles:
    frequency = None if options.frequency is None else _column(table, options.frequency)
    if options.columns is not None:
        counts = [j for j in _chosen(table, options.columns) if j != frequency]
        others = sorted(set(range(table.width)) - {*counts, frequency})
        return Roles(_name_column(table, others, options.row_names), counts, frequency)
    free = [j for j in range(table.width) if j != frequency and not _is_blank(table, j)]
    names = _name_column(table, free, options.row_names)
    text = {j for j in free if j != names and _is_text(table, j)}
    counts = [j for j in free if j != names and j not in text]
    for j in text | {names or 0}:
        if counts and counts[0] < j < counts[-1]:
            after = table.number(min(k for k in counts if k > j))
            raise table.error(
                "text stands between columns of numbers, so some may not be counts; "
                f"name those that are, as in --columns {after}-{table.number(counts[-1])}",
                table.body[0],
                j,
            )
    if text:
        listed = ", ".join(map(table.name, sorted(text)[:5])) + ", ..." * (len(text) > 5)
        remarks.append(f"ignored the text in column{'s' * (len(text) > 1)} {listed}")
    return Roles(names, counts, frequency)


def _is_blank(table: Table, column: int) -> bool:
    heading = table.heading(column)
    return not any(table.column(column)) and (not heading or says(heading, f"{NOTES}|{CORNERS}"))


def _is_text(table: Table, column: int) -> bool:
    """Words with no number among them. A column that has both is counts with a typing error."""
    cells, heading = table.column(column), table.heading(column)
    if all(map(str.isdigit, cells[:3])):
        return False
    if any(map(is_number, cells)):
        return says(heading, NOTES) and any(map(is_word, cells))
    return any(map(is_word, cells)) and not are_siblings(heading, table.heading(column - 1))


def _name_column(table: Table, free: list[int], wanted: bool | None) -> int | None:
    """The first column if it holds names, or else a column of text with no name twice."""
    if wanted is not None:
        return 0 if wanted else None
    if 0 in free and _starts_with_names(table):
        return 0
    texts = (j for j in free if _is_text(table, j) and not says(table.heading(j), NOTES))
    return next((j for j in texts if _is_distinct(table.column(j))), None)


def _starts_with_names(table: Table) -> bool:
    cells, corner = table.column(0), table.heading(0)
    if sum(map(is_word, cells[:SAMPLED_LINES])) > sum(map(is_number, cells[:SAMPLED_LINES])):
        return True
    is_titled = table.header is not None and (not corner or says(corner, CORNERS))
    return is_titled and (_is_distinct(cells) or any(map(is_word, cells)))


def _is_distinct(cells: Sequence[object]) -> bool:
    return len(set(cells)) == len(cells)


def _chosen(table: Table, columns: str | Sequence[str | int]) -> list[int]:
    """The columns in a list such as "boys,girls" or "2-9,12-"."""
    places = _places(table)
    if isinstance(columns, str):
        columns = [columns] if _key(columns) in places else columns.split(",")
    chosen: list[int] = []
    for item in columns:
        span = re.fullmatch(r"([0-9]{1,9})-([0-9]{0,9})", str(item).strip())
        if span and span[0] not in places:
            last = _column(table, int(span[2])) if span[2] else table.width - 1
            chosen += range(_column(table, int(span[1])), last + 1)
        else:
            chosen.append(_column(table, item, places))
    if not _is_distinct(chosen):
        raise table.error(f"--columns {quote(columns)} names a column twice", None)
    return chosen


def _key(name: str) -> str:
    """A name as it would be typed, whatever its case and however its accents are stored."""
    return unicodedata.normalize("NFKC", name).casefold()


def _places(table: Table) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for j, name in enumerate(table.header.cells if table.header else []):
        places.setdefault(_key(name), []).append(j)
    return places


def _column(table: Table, wanted: str | int, places: dict[str, list[int]] | None = None) -> int:
    """The column with this name, or else with this number, from 1."""
    text = str(wanted).strip()
    named = (places or _places(table)).get(_key(text), []) if isinstance(wanted, str) else []
    named = [j for j in named if table.heading(j) == text] or named
    if len(named) > 1:
        raise table.error(f"several columns are named {quote(text)}; give a number", table.header)
    if named:
        return named[0]
    first, last = table.number(0), table.number(table.width - 1)
    if re.fullmatch("[0-9]{1,9}", text) and first <= int(text) <= last:
        return int(text) - first
    names = f", named {quote(table.header.cells)}" if table.header else ""
    raise table.error(f"has no column {quote(wanted)}, only {first} to {last}{names}", None)
