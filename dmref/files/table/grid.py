"""Splitting CSV text into rows of cells, and joining them so that no name runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dmref.files.numerals import DECIMAL, ParseCache, is_well_formed
from dmref.files.source import Source

DELIMITERS = ",\t;|"
SAMPLED_LINES, SAMPLED_CHARACTERS = 100, 2_000
BETWEEN_TABS = re.compile(r"[^,;|\s] *\t *\d+ *(?:\t|$)")
FORMULA = re.compile(r"'*\s*[-=+@]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    quotes: int = 0  # how many of its cells are quoted, if the first is

    @property
    def is_comment(self) -> bool:
        return self.cells[0][:2] in ("%", "% ") or self.cells[0].startswith("#")

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def used_width(self) -> int:
        """The number of cells up to the last that is filled."""
        width = len(self.cells)
        while not self.cells[width - 1]:
            width -= 1
        return width


def find_delimiter(source: Source) -> str:
    """A tab if numbers stand between tabs, or else the delimiter that splits off most digits."""
    lines = [line for _, line in islice(source.lines(comments=""), SAMPLED_LINES)]
    # Other delimiters may abound within the cells, as in featureCounts' lists of exons.
    if 2 * sum(bool(BETWEEN_TABS.search(line)) for line in lines) >= len(lines):
        return "\t"
    scores = dict.fromkeys(DELIMITERS + " ", 0)
    for line in [line for line in lines if not line.startswith(("# ", "% "))] or lines:
        start = line[:SAMPLED_CHARACTERS]
        found = {delimiter: _numeric_length(start, delimiter) for delimiter in DELIMITERS}
        for delimiter, length in found.items():
            scores[delimiter] += length
        # A space is the last resort: "Day 1,4,5" has a number after one, but only in a name.
        if not any(found.values()):
            length = _numeric_length(start, " ")
            scores[" "] += 0 if line.startswith("#") else length
    return max(scores, key=scores.__getitem__)


def _numeric_length(line: str, delimiter: str) -> int:
    """How many of the line's characters are in numbers, if it is split at this delimiter."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return sum(len(cell) for cell in cells if is_well_formed(cell.strip())) if len(cells) > 1 else 0


def split(source: Source, delimiter: str) -> list[Row]:
    """The rows that are not empty, with no spaces around their cells."""
    source.check_rows()
    pending: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        for raw in source.raw_lines():
            text = raw.strip().replace("\t", " ") + "\n" if delimiter == " " else raw
            pending.append(text)
            yield text

    stripped = ParseCache(str.strip)  # so that equal cells share one string
    rows: list[Row] = []
    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if len(pending) > 1:
                _check_quotes(source, line, cells, delimiter)
            cells = list(map(stripped.__getitem__, cells))
            if any(cells):
                quotes = pending[0].count('"') // 2 if pending[0].startswith('"') else 0
                rows.append(Row(line, cells, quotes))
            line += len(pending)
            pending.clear()
    except csv.Error as error:
        raise source.error(f"is not a table: {error}; is a quote left open?", line) from None
    return rows


def _check_quotes(source: Source, line: int, cells: list[str], delimiter: str) -> None:
    """Refuse an unclosed quote, which shows as a cell with a line break and a row of counts."""
    for column, cell in enumerate(cells, 1):
        has_counts = re.search(rf"{re.escape(delimiter)}\s*\d", cell)
        if "\n" in cell and has_counts and cell.count(delimiter) >= len(cells) - 1:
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


def joined(header: Sequence[object], rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(escaped, header))
    writer.writerows(map(escaped, row) for row in rows)
    return text.getvalue()
