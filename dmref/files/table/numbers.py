"""The numbers in a table's cells, and which of its columns may be labels and not counts.

A label is a number that describes a row, such as an id, a year or a dose.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, groupby, pairwise
from operator import itemgetter

from dmref.counts import Counts
from dmref.errors import DmrefError, quote
from dmref.files import limits, numerals
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.columns import ColumnReferences, Roles, beside_taxa, is_distinct
from dmref.files.table.grid import Row
from dmref.files.table.headings import matches
from dmref.files.table.layout import Table, is_row_numbers

# A longer list of names may be a vocabulary, where "total" and "year" are words like any other.
MAX_CHECKED_NAMES = 100


class Cells:
    """The columns of a table that may hold counts. All of them have one decimal mark."""

    def __init__(self, table: Table, columns: Sequence[int], options: Options) -> None:
        self._table, self._columns, self._options = table, list(columns), options
        self._counts = numerals.ParseCache(self._count)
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
                message = self._message_with_advice(error, row, column) or f"{error}{advice}"
                raise self._table.error(type(error)(message), row, column) from None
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
        return numerals.decimal_mark(cells) or ("point" if self._table.delimiter == "," else None)

    def _message_with_advice(self, error: DmrefError, row: Row, column: int) -> str | None:
        """The message with what would help, if a cell that is no count was never meant as one."""
        table, cell = self._table, row.cells[column]
        is_above_counts = cell and table.body[-1].cells[column].isdigit()
        if row is table.body[0] and table.header is None and is_above_counts:
            return f"{error}; pass --header if this row holds the columns' names"
        has_words = any(numerals.is_word(text) or text == "-" for text in row.cells[column:])
        if row is table.body[0] and has_words and not any(map(numerals.is_number, row.cells)):
            return f"{quote(cell)} is not a count; a table has one header, so delete a second one"
        if numerals.is_word(cell) and column == 0:
            return f"{error}; pass --row-names if this column holds the row names"
        return None


def places_to_check(length: int) -> Sequence[int]:
    """The places in a list whose names are examined: all, or only the ends of a long one."""
    return range(length) if length <= MAX_CHECKED_NAMES else (0, 1, length - 2, length - 1)


def blocks_of_counts(table: Table, roles: Roles, cells: Cells, options: Options) -> list[list[int]]:
    """The blocks of numeric columns between columns of text, less any labels, longest first."""
    columns = roles.counts
    if options.columns is not None or len(columns) < 2:
        return [columns]
    checked = [columns[place] for place in places_to_check(len(columns))]
    labels = {j for j in checked if _is_like_labels(table, roles, j)}
    labels |= set(beside_taxa(table, columns))
    if labels and _have_equal_sums(table, columns):
        labels.clear()  # labels would not help every row to the same total
    if options.row_names is False:
        labels.discard(0)
    measurements = {j for j in checked if _is_measurement(table, cells, j)}
    # If most columns are not whole numbers, the table itself is at fault, and is refused later.
    if len(columns) - len(measurements) >= max(roles.min_count_columns, len(measurements)):
        labels |= measurements
    dividers = roles.text + roles.names
    blocks = groupby(
        (j for j in columns if j not in labels), key=lambda j: sum(d < j for d in dividers)
    )
    return sorted((list(block) for _, block in blocks), key=len, reverse=True) or [columns[1:]]


def _is_like_labels(table: Table, roles: Roles, column: int) -> bool:
    """Whether a column is headed as labels, numbers the rows, or repeats under every row name."""
    heading = table.heading(column)
    neighbours = {max(column - 1, 0), min(column + 1, table.width - 1)}
    for other in map(table.heading, neighbours):
        if headings.are_siblings(heading, other) or headings.are_opposites(heading, other):
            return False
    if matches(heading, headings.ATTRIBUTES):
        return True
    start = table.column(column, 1_000)
    # R gives these names to a column of row names that it reads back.
    if heading in ("X", "V1") and column == roles.counts[0] and is_distinct(start):
        return not {"Y", "V2"} & set(map(table.heading, roles.counts))
    if column and len(start) >= 5 and is_row_numbers(start):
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
    if len(rows) < 3 or not all(
        cell.isdecimal() and len(cell) <= limits.SAFE_DIGITS for r in rows for cell in r
    ):
        return False
    return len({sum(map(int, row)) for row in rows}) == 1


def _is_measurement(table: Table, cells: Cells, column: int) -> bool:
    """Whether most of a column's first cells are not counts, as in a column of percentages."""
    start = [cell for cell in table.column(column, 20) if cell]
    return 2 * sum(map(cells.is_count, start)) < len(start)


def check_left_out(table: Table, roles: Roles, cells: Cells, blocks: list[list[int]]) -> None:
    """Stop if some numeric columns are outside the longest block, and say how to read each."""
    if not (others := sorted(set(roles.counts) - set(blocks[0]))):
        return
    spell = ColumnReferences(table).spell_ranges
    usable = [block for block in blocks if len(block) >= roles.min_count_columns]
    remedies = [f"--columns {spell(block)} to read {table.names(block)}" for block in usable]
    cells.rows(
        others, f"; pass {remedies[0]} alone" if remedies else ""
    )  # raises if they are no counts
    if others == [0] and not roles.names and len(blocks) == 1:
        remedies = _row_name_remedies(may_be_names=bool(usable))
    else:
        remedies.append(f"--columns {spell(roles.counts)} if all of them are counts")
    message = f"{table.names(others)} may describe the rows, and not hold counts"
    raise table.error(f"{message}; pass {', or '.join(remedies)}", table.body[0], others[0])


def check_first_column(table: Table, counts: Counts) -> None:
    """Stop if the numbers in the first column look like row names, where the table has no other."""
    has_equal_totals = len(counts) > 2 and len(set(counts.totals)) == 1
    is_sibling = headings.are_siblings(table.heading(0), table.heading(1))
    if not (has_equal_totals or is_sibling) and _is_like_names(table, counts):
        remedies = _row_name_remedies(may_be_names=counts.categories > 2)
        message = f"column {table.name(0)} may be the row names; pass {', or '.join(remedies)}"
        raise table.error(message, table.body[0], 0)


def _row_name_remedies(may_be_names: bool) -> list[str]:
    """The flags to offer. A column can be names only if enough columns of counts are left."""
    as_counts = "--no-row-names if it holds counts"
    return ["--row-names if it holds names", as_counts] if may_be_names else [as_counts]


def _is_like_names(table: Table, counts: Counts) -> bool:
    own = [row.get(0, 0) for row in counts.rows]
    if all(row.quotes == 1 and row.cells[0].isdigit() for row in table.body):
        return True  # quoted, where the counts are not
    if any(re.fullmatch("0+[1-9][0-9]*", cell) for cell in set(table.column(0))):
        return True  # padded with zeros, as 007 is
    if rise_like_labels(own):
        # It is a count if the next column rises with it.
        return len({row.get(1, 0) - row.get(0, 0) for row in counts.rows}) > 1
    if counts.categories < 3 or len(own) < 2 or not is_distinct(own):
        return False
    largest = max((n for row in counts.rows for k, n in row.items() if k), default=0)
    factor = 5 if own == sorted(own) and len(own) > 2 else 20
    return min(own) > max(99, factor * largest)  # ids, far above any count


def rise_like_labels(values: Sequence[int]) -> bool:
    """Whether numbers rise as labels do, for longer than counts would by chance.

    >>> rise_like_labels([1, 2, 3]), rise_like_labels([2019, 2020]), rise_like_labels([3, 5, 9])
    (True, True, False)
    """
    if len(values) < 2 or not all(a < b for a, b in pairwise(values)):
        return False
    steps = {b - a for a, b in pairwise(values)}
    if len(steps) > 1:
        return len(values) >= (5 if max(steps) == 2 else 8)
    if steps != {1}:
        return len(values) >= 4
    if values[0] >= 1_000:  # large counts are seldom consecutive
        return True
    return len(values) >= (4 if 1 < values[0] < 100 else 3)  # labels mostly start at 0 or 1
