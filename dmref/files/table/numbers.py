"""The numbers in a table's cells, and which of its columns may be labels and not counts."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, groupby, pairwise
from operator import itemgetter

from dmref.counts import Counts
from dmref.errors import DmrefError, quote
from dmref.files import numerals
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.columns import References, Roles, beside_taxa, is_distinct
from dmref.files.table.grid import Row
from dmref.files.table.headings import says
from dmref.files.table.layout import Table, is_counting

# A longer list of names may be a vocabulary, where "total" and "year" are words like any other.
MAX_SUSPECTED_NAMES = 100
NOT_NAMES = "--no-row-names if it holds counts"


class Cells:
    """The columns of a table that may hold counts. All of them have one decimal mark."""

    def __init__(self, table: Table, columns: Sequence[int], options: Options) -> None:
        self._table, self._columns, self._options = table, list(columns), options
        self._counts = numerals.Parsed(self._count)
        if options.empty == "zero":
            self._counts[""] = 0

    def rows(self, columns: Sequence[int], advice: str = "") -> Counts:
        """The counts in these columns, without names. An error ends with the advice."""
        if not columns:
            raise self._table.error("has no column of counts", None)
        places = list(range(len(columns)))  # every row shares these, which saves memory
        pick = itemgetter(*columns, columns[0])  # one more, so that even one column gives a tuple
        rows = []
        for row in self._table.body:
            try:
                values = list(map(self._counts.__getitem__, pick(row.cells)))
            except DmrefError as error:
                column = next(j for j in columns if row.cells[j] not in self._counts)
                advised = type(error)(self._advised(error, row, column) or f"{error}{advice}")
                raise self._table.error(advised, row, column) from None
            rows.append(dict(compress(zip(places, values, strict=False), values)))
        return Counts(tuple(rows), len(columns), (1,) * len(rows))

    def column(self, column: int) -> list[int]:
        return [row.get(0, 0) for row in self.rows([column]).rows]

    def is_count(self, cell: str) -> bool:
        try:
            self._counts[cell]
        except DmrefError:
            return False
        return True

    def _count(self, cell: str) -> int:
        return numerals.cell_count(cell, None if cell.isdigit() else self._decimal_mark)

    @cached_property
    def _decimal_mark(self) -> str | None:
        if self._options.decimal:
            return self._options.decimal
        cells = {row.cells[j] for row in self._table.body for j in self._columns}
        return numerals.decimal_mark(cells) or ("point" if self._table.mark == "," else None)

    def _advised(self, error: DmrefError, row: Row, column: int) -> str | None:
        """The message with what would help, if a cell that is no count was never meant as one."""
        table, cell = self._table, row.cells[column]
        is_odd_one = cell and table.body[-1].cells[column].isdigit()
        if row is table.body[0] and table.header is None and is_odd_one:
            return f"{error}; pass --header if this row holds the columns' names"
        has_words = any(numerals.is_word(text) or text == "-" for text in row.cells[column:])
        if row is table.body[0] and has_words and not any(map(numerals.is_number, row.cells)):
            return f"{quote(cell)} is not a count; a table has one header, so delete a second one"
        if numerals.is_word(cell) and column == 0:
            return f"{error}; pass --row-names if this column holds the row names"
        return None


def suspects(length: int) -> Sequence[int]:
    return range(length) if length <= MAX_SUSPECTED_NAMES else (0, 1, length - 2, length - 1)


def likely_counts(table: Table, roles: Roles, cells: Cells, options: Options) -> list[list[int]]:
    """The runs of numeric columns between columns of text, less any labels, the longest first."""
    columns = roles.counts
    if options.columns is not None or len(columns) < 2:
        return [columns]
    suspected = [columns[place] for place in suspects(len(columns))]
    labels = {j for j in suspected if _is_like_labels(table, roles, j)}
    labels |= set(beside_taxa(table, columns))
    if labels and _have_equal_sums(table, columns):
        labels.clear()  # labels would not help every row to the same total
    if options.row_names is False:
        labels.discard(0)
    measured = {j for j in suspected if _is_measured(table, cells, j)}
    if len(columns) - len(measured) >= max(roles.fewest, len(measured)):  # not a whole table
        labels |= measured
    dividers = roles.text + roles.names
    runs = groupby(
        (j for j in columns if j not in labels), key=lambda j: sum(d < j for d in dividers)
    )
    return sorted((list(run) for _, run in runs), key=len, reverse=True) or [columns[1:]]


def _is_like_labels(table: Table, roles: Roles, column: int) -> bool:
    """Its heading says so, or it numbers the rows, or it runs alike under every row name."""
    heading, neighbours = (
        table.heading(column),
        {max(column - 1, 0), min(column + 1, table.width - 1)},
    )
    for other in map(table.heading, neighbours):
        if headings.are_siblings(heading, other) or headings.are_opposites(heading, other):
            return False
    if says(heading, headings.ATTRIBUTES):
        return True
    start = table.column(column, 1_000)
    # R gives these names to a column of row names that it reads back.
    if heading in ("X", "V1") and column == roles.counts[0] and is_distinct(start):
        return not {"Y", "V2"} & set(map(table.heading, roles.counts))
    if column and len(start) >= 5 and is_counting(start):
        return True
    return bool(roles.names) and _is_second_level(table.column(roles.names[0], 1_000), start)


def _is_second_level(names: list[str], cells: list[str]) -> bool:
    """Whether the rows of each name take the same distinct values in turn, as 1, 2, 3, 1, 2 do."""
    groups: dict[str, list[str]] = {}
    for name, cell in zip(names, cells, strict=True):
        groups.setdefault(name, []).append(cell)
    longest = max(groups.values(), key=len)
    is_shared = all(group == longest[: len(group)] for group in groups.values())
    return is_shared and is_distinct(longest) and 2 <= len(groups) <= len(names) / 2


def _have_equal_sums(table: Table, columns: list[int]) -> bool:
    rows = [[row.cells[j] for j in columns] for row in table.body[:20]]
    if len(rows) < 3 or not all(cell.isdecimal() and len(cell) < 19 for r in rows for cell in r):
        return False
    return len({sum(map(int, row)) for row in rows}) == 1


def _is_measured(table: Table, cells: Cells, column: int) -> bool:
    """Whether most of its first cells are no counts, as those of a percentage are not."""
    start = [cell for cell in table.column(column, 20) if cell]
    return 2 * sum(map(cells.is_count, start)) < len(start)


def check_left_out(table: Table, roles: Roles, cells: Cells, runs: list[list[int]]) -> None:
    """Stop if the likeliest run is not all of the numbers. Each way forward says what it reads."""
    if not (others := sorted(set(roles.counts) - set(runs[0]))):
        return
    spell = References(table).spelled_ranges
    usable = [run for run in runs if len(run) >= roles.fewest]
    ways = [f"--columns {spell(run)} to read {table.names(run)}" for run in usable]
    cells.rows(others, f"; pass {ways[0]} alone" if ways else "")  # raises if they are no counts
    if others == [0] and not roles.names and len(runs) == 1:
        ways = ["--row-names if it holds names"] * bool(ways) + [NOT_NAMES]
    else:
        ways.append(f"--columns {spell(roles.counts)} if all of them are counts")
    message = f"{table.names(others)} may describe the rows, and not hold counts"
    raise table.error(f"{message}; pass {', or '.join(ways)}", table.body[0], others[0])


def check_first_column(table: Table, counts: Counts) -> None:
    """In a table with no other names, the first column is suspected on its numbers alone."""
    is_balanced = len(counts) > 2 and len(set(counts.totals)) == 1
    is_sibling = headings.are_siblings(table.heading(0), table.heading(1))
    if not (is_balanced or is_sibling) and _is_like_names(table, counts):
        ways = ["--row-names if it holds names"] * (counts.categories > 2) + [NOT_NAMES]
        message = f"column {table.name(0)} may be the row names; pass {', or '.join(ways)}"
        raise table.error(message, table.body[0], 0)


def _is_like_names(table: Table, counts: Counts) -> bool:
    own = [row.get(0, 0) for row in counts.rows]
    if all(row.quotes == 1 and row.cells[0].isdigit() for row in table.body):
        return True  # quoted, where the counts are not
    if any(re.fullmatch("0+[1-9][0-9]*", cell) for cell in set(table.column(0))):
        return True  # padded with zeros, as 007 is
    if is_numbering(own):
        # It is a count if the next column rises with it.
        return len({row.get(1, 0) - row.get(0, 0) for row in counts.rows}) > 1
    if counts.categories < 3 or len(own) < 2 or not is_distinct(own):
        return False
    largest = max((n for row in counts.rows for k, n in row.items() if k), default=0)
    factor = 5 if own == sorted(own) and len(own) > 2 else 20
    return min(own) > max(99, factor * largest)  # ids, far above any count


def is_numbering(values: Sequence[int]) -> bool:
    """Whether numbers rise as labels do, for longer than counts would by chance.

    >>> is_numbering([1, 2, 3]), is_numbering([2019, 2020]), is_numbering([3, 5, 9])
    (True, True, False)
    """
    if len(values) < 2 or not all(a < b for a, b in pairwise(values)):
        return False
    steps = {b - a for a, b in pairwise(values)}
    if len(steps) > 1:
        return len(values) >= (5 if max(steps) == 2 else 8)
    if steps != {1}:
        return len(values) >= 4
    # Large counts seldom lie side by side, and numbering mostly starts at 0 or 1.
    return len(values) >= (2 if values[0] >= 1_000 else 4 if 1 < values[0] < 100 else 3)
