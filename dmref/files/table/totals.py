"""Totals and numbers of trials, which hold the other counts a second time.

`block` is the list of the columns that most likely hold the counts.
"""

import re
from dataclasses import replace
from itertools import chain

from dmref.counts import Counts
from dmref.errors import quote
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.columns import ColumnReferences, Roles
from dmref.files.table.grid import Row
from dmref.files.table.headings import TOTALS, TRIALS, matches
from dmref.files.table.layout import Table
from dmref.files.table.numbers import Cells, places_to_check

FEW_COLUMNS = 4  # with more than these, a table is seldom one of successes and trials
MIN_SUM = 10  # a smaller row or column may be the sum of the others by chance


def drop_named_rows(table: Table, options: Options) -> None:
    """Take the rows that are named as totals out of the table."""
    if options.totals == "keep":
        return
    body = table.body
    for i in reversed(places_to_check(len(body))):
        names = [cell for cell in (*body[i].cells[:2], body[i].cells[-1]) if matches(cell, TOTALS)]
        if names and len(body) > 1:
            drop(table, options, body.pop(i), None, f"is named {quote(names[0])}")


def drop_columns(
    table: Table, roles: Roles, block: list[int], cells: Cells, options: Options
) -> None:
    """Take the columns that are named as totals, or as trials, out of `roles` and `block`."""
    if options.totals == "keep" or options.columns is not None:
        return
    for column in [roles.counts[place] for place in places_to_check(len(roles.counts))]:
        heading, remedies = table.heading(column), []
        is_total = matches(heading, TOTALS)
        may_be_trials = column in block and roles.samples == "rows" and roles.trials is None
        if may_be_trials and (is_total or matches(heading, TRIALS)):
            if len(block) <= 2:
                continue  # `check_trials` asks about one of two columns
            if not (is_total and options.totals):
                remedies = _remedies_as_trials(table, block, column, cells)
            is_total = is_total or bool(remedies) or _excess(block, column, cells)[0] >= 0
        if is_total:
            drop(table, options, None, column, f"is named {quote(heading)}", remedies)
            roles.counts.remove(column)
            block[:] = [j for j in block if j != column]


def _excess(columns: list[int], column: int, cells: Cells) -> tuple[int, int]:
    """The least and the most by which a column exceeds the sum of the others."""
    pairs = zip(cells.column(column), cells.rows(columns).totals, strict=True)
    excess = [2 * own - total for own, total in pairs]
    return min(excess), max(excess)


def _remedies_as_trials(table: Table, columns: list[int], column: int, cells: Cells) -> list[str]:
    """The flags that read this column as the trials, one for each column never above it."""
    if len(columns) > FEW_COLUMNS or _excess(columns, column, cells) == (0, 0):
        return []
    spell, trials = ColumnReferences(table).spell, cells.column(column)
    nearest = sorted(set(columns) - {column}, key=lambda j: (abs(j - column), -j))
    return [
        f"--trials {spell(column)} --columns {spell(j)} if {table.name(j)} counts its successes"
        for j in nearest
        if _is_never_below(trials, cells.column(j))
    ]


def drop_sums(
    table: Table, roles: Roles, block: list[int], cells: Cells, options: Options
) -> Counts:
    """The counts in the block, less a first or last column or row that sums the others."""
    counts = cells.rows(block)
    if options.totals == "keep":
        return counts
    are_siblings = headings.are_siblings(table.heading(block[0]), table.heading(block[-1]))
    if not are_siblings and (place := _summing_column(counts)) is not None:
        roles.counts.remove(block[place])
        drop(table, options, None, block.pop(place), "is the sum of the others")
        counts = cells.rows(block)
    if (i := _summing_row(counts)) is not None:
        drop(table, options, table.body.pop(i), None, "is the sum of the others")
        rows = counts.rows[:i] + counts.rows[i + 1 :]
        counts = replace(counts, rows=rows, frequencies=counts.frequencies[1:])
    return counts


def _summing_column(counts: Counts) -> int | None:
    """The first or last column, if it is the sum of the others, and hardly by chance."""
    for place in (counts.categories - 1, 0):
        own = [row.get(place, 0) for row in counts.rows]
        adds_up = all(2 * n == total for n, total in zip(own, counts.totals, strict=True))
        is_enough_data = len(own) > 1 and sum(own) >= MIN_SUM
        if adds_up and is_enough_data and len(set().union(*counts.rows)) > 2:
            return place
    return None


def _summing_row(counts: Counts) -> int | None:
    """The first or last row, if it is the sum of the others, and hardly by chance."""
    for i in (len(counts) - 1, 0):
        is_half = 2 * counts.totals[i] == sum(counts.totals) >= 2 * MIN_SUM
        if is_half and counts.categories > 1 and sum(map(bool, counts.rows)) > 2:
            sums = [sum(column.values()) for column in counts.transposed().rows]
            if all(2 * counts.rows[i].get(k, 0) == total for k, total in enumerate(sums)):
                return i
    return None


def drop(
    table: Table,
    options: Options,
    row: Row | None,
    column: int | None,
    why: str,
    other_remedies: list[str] | None = None,
) -> None:
    """Remark that these totals are left out, if `--totals drop` says so, or else stop."""
    if options.totals != "drop":
        remedies = [*(other_remedies or ()), "--totals drop to leave it out"]
        raise table.error(
            f"this {'row' if row else 'column'} {why}, so it may hold totals; "
            f"pass {', or '.join(remedies)}, or --totals keep if it holds counts",
            row or table.header or table.body[0],
            column,
        )
    place = f"on line {row.line}" if row else f"in column {table.name(column or 0)}"
    table.remarks.append(f"dropped the totals {place}")


def _is_never_below(first: list[int], second: list[int]) -> bool:
    return all(a >= b for a, b in zip(first, second, strict=True))


def check_trials(table: Table, columns: list[int], counts: Counts) -> None:
    """Stop if one of two columns is never below the other: it may be the number of trials."""
    column_names = list(map(table.heading, columns))
    are_taxa = any(map(headings.is_lineage, column_names))
    if are_taxa or headings.are_siblings(*column_names) or headings.are_opposites(*column_names):
        return
    values = [[row.get(place, 0) for row in counts.rows] for place in (0, 1)]
    is_named = [matches(title, f"{TRIALS}|{TOTALS}") for title in column_names]
    for place in (0, 1) if is_named[0] else (1, 0):
        has_fixed_total = len(set(counts.totals)) == 1 and not is_named[place]
        if _is_never_below(values[place], values[1 - place]) and not has_fixed_total:
            raise table.error(
                f"column {table.name(columns[place])} is never below the other, so it may be the "
                f"number of trials; pass --trials {ColumnReferences(table).spell(columns[place])} "
                "if it is, or --no-trials if the two columns count different outcomes",
                table.header or table.body[0],
                columns[place],
            )


def names_as_trials(table: Table, roles: Roles) -> list[str]:
    """The flag that reads the row names as trials, if they can be: "patients" may head either."""
    columns = [table.column(j) for j in (*roles.names[:1], roles.counts[0])]
    if len(columns) < 2 or not all(re.fullmatch("[0-9]{1,18}", c) for c in chain(*columns)):
        return []
    remedy = (
        f"--trials {ColumnReferences(table).spell(roles.names[0])} if that is the number of trials"
    )
    return [remedy] if _is_never_below(*(list(map(int, cells)) for cells in columns)) else []


def with_failures(table: Table, trials: int, counts: Counts, cells: Cells) -> Counts:
    """The counts with a last category, of the trials that are in none of the others."""
    rows = []
    for line, row, n in zip(table.body, counts.rows, cells.column(trials), strict=True):
        if (failures := n - sum(row.values())) < 0:
            message = f"{n:,} trials are fewer than the row's {n - failures:,} successes"
            raise table.error(message, line, trials)
        rows.append({**row, counts.categories: failures} if failures else row)
    names = counts.category_names
    if names:
        names = (*names, f"not {names[0]}" if len(names) == 1 else "none of these")
    table.remarks.append(f"trials in column {table.name(trials)}")
    return replace(counts, rows=tuple(rows), categories=counts.categories + 1, category_names=names)
