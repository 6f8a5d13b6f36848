"""Counts from a table: split the text, find the header, sort the columns, and read the cells."""

from collections.abc import Iterable, Sequence
from itertools import compress

from dmref.counts import Counts
from dmref.errors import DmrefError, InvalidValueError
from dmref.files import columns, doubts, grid, headings, numerals
from dmref.files.columns import Roles
from dmref.files.layout import Table, find_table
from dmref.files.options import Options, Reading
from dmref.files.source import Source
from dmref.files.spreadsheet import restored
from dmref.files.totals import Totals


def read(source: Source, options: Options) -> Reading:
    """The table as it lies in the file, whichever way round its samples are."""
    remarks: list[str] = []
    totals = Totals(options, remarks)
    mark = "\t" if options.format == "tsv" else grid.separator(source)
    table = find_table(source, grid.split(source, mark), options, remarks)
    table = totals.without_named_rows(table)
    roles = columns.assign(table, options, remarks)
    totals.drop_named_columns(table, roles)
    values = read_cells(table, roles.counts, mark, options)
    table = totals.drop_sums(table, roles, values)
    doubts.check(table, roles, values, options)

    corner = "" if roles.names is None else table.heading(roles.names)
    samples = options.samples or (
        "columns" if headings.says(corner, headings.CATEGORIES) else "rows"
    )
    _check_shape(table, roles, samples)
    frequencies = [1] * len(values)
    if roles.frequency is not None:
        frequencies = [row[0] for row in read_cells(table, [roles.frequency], mark, options)]
        remarks.append(f"frequencies in column {table.name(roles.frequency)}")
    counts = Counts(
        sparse(values),
        len(roles.counts),
        tuple(frequencies),
        None if roles.names is None else _names(table.columns[roles.names]),
        _names(map(table.heading, roles.counts)) if table.header else None,
    )
    return Reading(counts, remarks, samples)


def sparse(values: Iterable[Sequence[int]]) -> tuple[dict[int, int], ...]:
    return tuple(dict(compress(enumerate(row), row)) for row in values)


def _names(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(restored, cells))


def read_cells(table: Table, chosen: list[int], mark: str, options: Options) -> list[list[int]]:
    """The counts in these columns. A table has few distinct cells, so each is parsed once."""
    if not chosen:
        raise table.error("has no column of counts", None)
    cells = [table.columns[j] for j in chosen]
    decimal = options.decimal or numerals.decimal_mark(set().union(*cells))
    counts = _Cells(decimal or ("point" if mark == "," else None))
    if options.empty == "zero":
        counts[""] = 0
    values = []
    for row, texts in zip(table.body, zip(*cells, strict=True), strict=True):
        try:
            values.append(list(map(counts.__getitem__, texts)))
        except DmrefError as error:
            column = next(j for j in chosen if row.cells[j] not in counts)
            hinted = type(error)(f"{error}{_hint(table, row, column)}")
            raise table.error(hinted, row, column) from None
    return values


class _Cells(dict[str, int]):
    def __init__(self, decimal: str | None) -> None:
        self.decimal = decimal

    def __missing__(self, cell: str) -> int:
        if not cell:
            raise InvalidValueError("the cell is empty; if that means 0, pass --empty zero")
        self[cell] = count = numerals.cell_count(cell, self.decimal)
        return count


def _hint(table: Table, row: grid.Row, column: int) -> str:
    """The flag that would help, if a cell that is no count was never meant as one."""
    is_word = numerals.is_word(row.cells[column])
    is_odd_one = row.cells[column] and table.body[-1].cells[column].isdigit()
    if row is table.body[0] and table.header is None and is_odd_one:
        return "; if this row holds the columns' names, pass --header"
    if row is table.body[0] and not any(map(numerals.is_number, row.cells)):
        return "; a table has one header, so delete any row of units or groups beside it"
    if is_word and column == 0:
        return "; if this column holds the row names, pass --row-names"
    return "; if this column is not counts, name the others with --columns" if is_word else ""


def _check_shape(table: Table, roles: Roles, samples: str) -> None:
    if samples == "columns" and roles.frequency is not None:
        raise table.error("--frequency needs a sample in each row; pass --samples rows", None)
    is_long = len(table.columns) > 2 and len(set(table.columns[0])) < len(table.body)
    if len(roles.counts) == 1 and (is_long or (samples == "rows" and len(table.columns) > 1)):
        raise table.error(
            f"only column {table.name(roles.counts[0])} holds counts, and each category needs its "
            "own (successes and failures, not successes and trials). Pivot a long table first; "
            "for a single sample, pass --samples columns",
            None,
        )
