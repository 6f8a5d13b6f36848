"""CSV text to rows of cells, and back, in such a way that no name runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from dmref.files.numerals import DECIMAL, is_well_formed
from dmref.files.source import Source

SEPARATORS = ",\t;|"
SAMPLED_LINES, SAMPLED_CHARACTERS = 100, 2_000
FORMULA = re.compile(r"'*\s*[-=+@]")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is filled."""
        reach = len(self.cells)
        while not self.cells[reach - 1]:
            reach -= 1
        return reach


def separator(source: Source) -> str:
    """The separator that leaves the most characters in cells that are numbers."""
    scores = dict.fromkeys(SEPARATORS + " ", 0)
    for _, line in islice(source.lines(comments=""), SAMPLED_LINES):
        start = line[:SAMPLED_CHARACTERS]
        found = {mark: _numeric_length(start, mark) for mark in SEPARATORS}
        # "Day 1,4,5" has a number between spaces too, but only in a name.
        for mark, length in found.items():
            scores[mark] += length
        if not any(found.values()):
            scores[" "] += _numeric_length(start, " ") * (not line.startswith("#"))
    return max(scores, key=scores.__getitem__)


def _numeric_length(line: str, mark: str) -> int:
    cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    return sum(len(cell) for cell in cells if is_well_formed(cell.strip())) if len(cells) > 1 else 0


def split(source: Source, mark: str) -> list[Row]:
    """The rows that are not empty, with no spaces around their cells."""
    source.check_rows()
    lines: Iterable[str] = source.raw_lines()
    if mark == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line or (cells and "\n" in cells[-1]):
                _check_quotes(source, line, cells, mark)
            if any(stripped := list(map(str.strip, cells))):
                rows.append(Row(line, stripped))
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"is not a table: {error}; is a quote left open?", line) from None
    return rows


def _check_quotes(source: Source, line: int, cells: list[str], mark: str) -> None:
    """A name may hold a line break, but one that holds counts has swallowed rows."""
    for column, cell in enumerate(cells, 1):
        if mark == " " or ("\n" in cell and re.search(rf"{re.escape(mark)}\s*\d", cell)):
            raise source.error("a quote opens here and is not closed on its line", line, column)


def escaped(cell: object) -> object:
    """A cell that a spreadsheet will not run: an apostrophe marks it as text.

    >>> escaped("=1+1"), escaped("-2.5"), unescaped("'=1+1")
    ("'=1+1", '-2.5', '=1+1')
    """
    if isinstance(cell, str) and FORMULA.match(cell) and not DECIMAL.fullmatch(cell):
        return "'" + cell
    return cell


def unescaped(name: str) -> str:
    return name[1:] if name.startswith("'") and escaped(name[1:]) == name else name


def joined(header: Sequence[object], rows: Iterable[Sequence[object]], mark: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=mark, lineterminator="\n")
    writer.writerow(map(escaped, header))
    writer.writerows(map(escaped, row) for row in rows)
    return text.getvalue()
