"""Counts from a table's cells, less any totals, which would count everything twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from dmref.counts import Counts
from dmref.errors import DmrefError, quote
from dmref.files import numerals
from dmref.files.options import Options, Reading
from dmref.files.source import Source
from dmref.files.table import ambiguities, columns, grid, headings
from dmref.files.table.ambiguities import Matrix, suspects
from dmref.files.table.columns import Roles
from dmref.files.table.grid import Row, unescaped
from dmref.files.table.headings import says
from dmref.files.table.layout import Table, find_table


def read(source: Source, options: Options) -> Reading:
    """The table as it lies in the file, whichever way round its samples are."""
    remarks: list[str] = []
    totals = Totals(options, remarks)
    mark = "\t" if options.format == "tsv" else grid.separator(source)
    table = find_table(source, grid.split(source, mark), options, remarks)
    if checks_totals := options.totals != "keep":
        totals.drop_named_rows(table)
    roles = columns.assign(table, options, remarks)
    if checks_totals and options.columns is None:
        totals.drop_named_columns(table, roles)
    values = read_cells(table, roles.counts, mark, options)
    if checks_totals:
        totals.drop_sums(table, roles, values)
    ambiguities.check(table, roles, values, options)

    corner = "" if roles.names is None else table.heading(roles.names)
    samples = options.samples or ("columns" if says(corner, headings.CATEGORIES) else "rows")
    _check_shape(table, roles, samples)
    frequencies = [1] * len(values)
    if roles.frequency is not None:
        frequencies = [row[0] for row in read_cells(table, [roles.frequency], mark, options)]
        remarks.append(f"frequencies in column {table.name(roles.frequency)}")
    counts = Counts(
        sparse(values),
        len(roles.counts),
        tuple(frequencies),
        None if roles.names is None else tuple(map(unescaped, table.column(roles.names))),
        tuple(unescaped(table.heading(j)) for j in roles.counts) if table.header else None,
    )
    return Reading(counts, remarks, samples)


def sparse(values: Sequence[Sequence[int]]) -> tuple[dict[int, int], ...]:
    # All rows share these keys. An int of its own for each count would double the memory.
    categories = list(range(max(map(len, values), default=0)))
    return tuple(dict(compress(zip(categories, row, strict=False), row)) for row in values)


def read_cells(table: Table, chosen: list[int], mark: str, options: Options) -> list[list[int]]:
    if not chosen:
        raise table.error("has no column of counts", None)
    cells = list(map(table.column, chosen))
    decimal = options.decimal or numerals.decimal_mark(set().union(*cells))
    decimal = decimal or ("point" if mark == "," else None)
    counts = numerals.Parsed(lambda cell: numerals.cell_count(cell, decimal))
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


def _hint(table: Table, row: Row, column: int) -> str:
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
    is_long = table.width > 2 and len(set(table.column(0))) < len(table.body)
    if len(roles.counts) == 1 and (is_long or (samples == "rows" and table.width > 1)):
        raise table.error(
            f"only column {table.name(roles.counts[0])} holds counts, and each category needs its "
            "own (successes and failures, not successes and trials). Pivot a long table first; "
            "for a single sample, pass --samples columns",
            None,
        )


@dataclass
class Totals:
    """Finds totals by name and by arithmetic, and drops them if `--totals drop` says so."""

    options: Options
    remarks: list[str]

    def drop_named_rows(self, table: Table) -> None:
        for i in reversed(suspects(len(body := table.body))):
            names = [c for c in (body[i].cells[0], body[i].cells[-1]) if says(c, headings.TOTALS)]
            if names and len(body) > 1:
                self._drop(table, body.pop(i), None, f"is named {quote(names[0])}")

    def drop_named_columns(self, table: Table, roles: Roles) -> None:
        for place in reversed(suspects(len(roles.counts))):
            if says(heading := table.heading(roles.counts[place]), headings.TOTALS):
                self._drop(table, None, roles.counts.pop(place), f"is named {quote(heading)}")

    def drop_sums(self, table: Table, roles: Roles, values: list[list[int]]) -> None:
        if not self.options.columns and (found := _summing_column(table, roles, values)):
            place, why = found
            self._drop(table, None, roles.counts.pop(place), why)
            for row in values:
                del row[place]
        if (i := _summing_line(values)) is not None:
            self._drop(table, table.body.pop(i), None, "is the sum of the others")
            del values[i]

    def _drop(self, table: Table, row: Row | None, column: int | None, why: str) -> None:
        if self.options.totals != "drop":
            raise table.error(
                f"this {'row' if row else 'column'} {why}, so it may hold totals; "
                "pass --totals drop to leave it out, or --totals keep if it holds counts",
                row or table.header or table.body[0],
                column,
            )
        place = f"on line {row.line}" if row else f"in column {table.name(column or 0)}"
        self.remarks.append(f"dropped the totals {place}")


def _summing_column(table: Table, roles: Roles, values: list[list[int]]) -> tuple[int, str] | None:
    for place in suspects(len(roles.counts)):
        is_named = says(heading := table.heading(roles.counts[place]), headings.TRIALS)
        if is_named and len(roles.counts) > 1 and all(2 * r[place] >= sum(r) for r in values):
            return place, f"is named {quote(heading)} and is never below the others"
    ends = [table.heading(j) for j in roles.counts[:1] + roles.counts[-1:]]
    if len(ends) < 2 or headings.are_siblings(*ends):
        return None
    summing = _summing_line(list(zip(*values, strict=True)))
    return None if summing is None else (summing, "is the sum of the others")


def _summing_line(lines: Matrix) -> int | None:
    """The last or first of these rows or columns, if it is the sum of two or more others."""
    if len(lines) < 3 or len(lines[0]) < 2:
        return None
    for i in (len(lines) - 1, 0):
        adds_up = all(2 * x == sum(line[j] for line in lines) for j, x in enumerate(lines[i]))
        if adds_up and sum(lines[i]) >= 10 and sum(map(any, lines)) >= 3:
            return i
    return None
