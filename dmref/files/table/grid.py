"""CSV text to rows of cells, and back, in such a way that no name runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dmref.files.numerals import DECIMAL, Parsed, is_well_formed
from dmref.files.source import Source

SEPARATORS = ",\t;|"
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
    def reach(self) -> int:
        """The number of cells up to the last that is filled."""
        reach = len(self.cells)
        while not self.cells[reach - 1]:
            reach -= 1
        return reach


def separator(source: Source) -> str:
    """A tab if numbers stand between tabs, or else what leaves the most digits in numbers."""
    lines = [line for _, line in islice(source.lines(comments=""), SAMPLED_LINES)]
    # Other separators may abound within the cells, as in featureCounts' lists of exons.
    if 2 * sum(bool(BETWEEN_TABS.search(line)) for line in lines) >= len(lines):
        return "\t"
    scores = dict.fromkeys(SEPARATORS + " ", 0)
    for line in [line for line in lines if not line.startswith(("# ", "% "))] or lines:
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
    pending: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        for raw in source.raw_lines():
            pending.append(raw.strip().replace("\t", " ") + "\n" if mark == " " else raw)
            yield pending[-1]

    stripped = Parsed(str.strip)  # so that equal cells share one string
    rows: list[Row] = []
    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=mark, skipinitialspace=True):
            if len(pending) > 1:
                _check_quotes(source, line, cells, mark)
            if any(cells := list(map(stripped.__getitem__, cells))):
                quotes = pending[0].count('"') // 2 if pending[0].startswith('"') else 0
                rows.append(Row(line, cells, quotes))
            line += len(pending)
            pending.clear()
    except csv.Error as error:
        raise source.error(f"is not a table: {error}; is a quote left open?", line) from None
    return rows


def _check_quotes(source: Source, line: int, cells: list[str], mark: str) -> None:
    """A name may hold a line break, but one with a row's worth of cells has swallowed a row."""
    for column, cell in enumerate(cells, 1):
        has_counts = re.search(rf"{re.escape(mark)}\s*\d", cell)
        if "\n" in cell and has_counts and cell.count(mark) >= len(cells) - 1:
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
