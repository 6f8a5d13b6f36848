"""Totals and numbers of trials, which hold the other counts a second time."""

import re
from dataclasses import replace
from itertools import chain

from dmref.counts import Counts
from dmref.errors import quote
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.columns import References, Roles
from dmref.files.table.grid import Row
from dmref.files.table.headings import TOTALS, TRIALS, says
from dmref.files.table.layout import Table
from dmref.files.table.numbers import Cells, suspects

FEW_COLUMNS = 4  # with more than these, a table is seldom one of successes and trials


def drop_named_rows(table: Table, options: Options) -> None:
    body = table.body
    for i in () if options.totals == "keep" else reversed(suspects(len(body))):
        names = [cell for cell in (*body[i].cells[:2], body[i].cells[-1]) if says(cell, TOTALS)]
        if names and len(body) > 1:
            drop(table, options, body.pop(i), None, f"is named {quote(names[0])}")


def drop_columns(
    table: Table, roles: Roles, likely: list[int], cells: Cells, options: Options
) -> None:
    """Take the columns that are named as totals, or as trials, out of `roles` and `likely`."""
    if options.totals == "keep" or options.columns is not None:
        return
    for column in [roles.counts[place] for place in suspects(len(roles.counts))]:
        heading, ways = table.heading(column), []
        is_total = says(heading, TOTALS)
        is_outcome = column in likely and roles.samples == "rows" and roles.trials is None
        if is_outcome and (is_total or says(heading, TRIALS)):
            if len(likely) <= 2:
                continue  # `check_trials` asks about one of two columns
            if not (is_total and options.totals):
                ways = _ways_as_trials(table, likely, column, cells)
            is_total = is_total or bool(ways) or _excess(likely, column, cells)[0] >= 0
        if is_total:
            drop(table, options, None, column, f"is named {quote(heading)}", ways)
            roles.counts.remove(column)
            likely[:] = [j for j in likely if j != column]


def _excess(columns: list[int], column: int, cells: Cells) -> tuple[int, int]:
    """The least and the most by which a column exceeds the sum of the others."""
    pairs = zip(cells.column(column), cells.rows(columns).totals, strict=True)
    excess = [2 * own - total for own, total in pairs]
    return min(excess), max(excess)


def _ways_as_trials(table: Table, columns: list[int], column: int, cells: Cells) -> list[str]:
    """Unless it is the sum of the others, it may be the trials of one that is never above it."""
    if len(columns) > FEW_COLUMNS or _excess(columns, column, cells) == (0, 0):
        return []
    spell, trials = References(table).spelled, cells.column(column)
    nearest = sorted(set(columns) - {column}, key=lambda j: (abs(j - column), -j))
    return [
        f"--trials {spell(column)} --columns {spell(j)} if {table.name(j)} counts its successes"
        for j in nearest
        if _is_never_below(trials, cells.column(j))
    ]


def drop_sums(
    table: Table, roles: Roles, likely: list[int], cells: Cells, options: Options
) -> Counts:
    """The counts in the likely columns, less a first or last column or row that sums the others."""
    counts = cells.rows(likely)
    if options.totals == "keep":
        return counts
    is_series = headings.are_siblings(table.heading(likely[0]), table.heading(likely[-1]))
    if not is_series and (place := _summing_column(counts)) is not None:
        roles.counts.remove(likely[place])
        drop(table, options, None, likely.pop(place), "is the sum of the others")
        counts = cells.rows(likely)
    if (i := _summing_row(counts)) is not None:
        drop(table, options, table.body.pop(i), None, "is the sum of the others")
        rows = counts.rows[:i] + counts.rows[i + 1 :]
        counts = replace(counts, rows=rows, frequencies=counts.frequencies[1:])
    return counts


def _summing_column(counts: Counts) -> int | None:
    for place in (counts.categories - 1, 0):
        own = [row.get(place, 0) for row in counts.rows]
        adds_up = all(2 * n == total for n, total in zip(own, counts.totals, strict=True))
        if adds_up and len(own) > 1 and sum(own) >= 10 and len(set().union(*counts.rows)) > 2:
            return place
    return None


def _summing_row(counts: Counts) -> int | None:
    for i in (len(counts) - 1, 0):
        is_half = 2 * counts.totals[i] == sum(counts.totals) >= 20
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
    other_ways: list[str] | None = None,
) -> None:
    """Remark that these totals are left out, if `--totals drop` says so, or else stop."""
    if options.totals != "drop":
        ways = [*(other_ways or ()), "--totals drop to leave it out"]
        raise table.error(
            f"this {'row' if row else 'column'} {why}, so it may hold totals; "
            f"pass {', or '.join(ways)}, or --totals keep if it holds counts",
            row or table.header or table.body[0],
            column,
        )
    place = f"on line {row.line}" if row else f"in column {table.name(column or 0)}"
    table.remarks.append(f"dropped the totals {place}")


def _is_never_below(first: list[int], second: list[int]) -> bool:
    return all(a >= b for a, b in zip(first, second, strict=True))


def check_trials(table: Table, columns: list[int], counts: Counts) -> None:
    """Of two columns, one that is never below the other may be the number of trials."""
    titles = list(map(table.heading, columns))
    are_taxa = any(map(headings.is_lineage, titles))
    if are_taxa or headings.are_siblings(*titles) or headings.are_opposites(*titles):
        return
    values = [[row.get(place, 0) for row in counts.rows] for place in (0, 1)]
    is_named = [says(title, f"{TRIALS}|{TOTALS}") for title in titles]
    for place in (0, 1) if is_named[0] else (1, 0):
        is_settled = len(set(counts.totals)) == 1 and not is_named[place]
        if _is_never_below(values[place], values[1 - place]) and not is_settled:
            raise table.error(
                f"column {table.name(columns[place])} is never below the other, so it may be the "
                f"number of trials; pass --trials {References(table).spelled(columns[place])} "
                "if it is, or --no-trials if the two columns count different outcomes",
                table.header or table.body[0],
                columns[place],
            )


def names_as_trials(table: Table, roles: Roles) -> list[str]:
    """Beside one column of counts, numbers under a heading like "patients" may be the trials."""
    columns = [table.column(j) for j in (*roles.names[:1], roles.counts[0])]
    if len(columns) < 2 or not all(re.fullmatch("[0-9]{1,18}", c) for c in chain(*columns)):
        return []
    way = f"--trials {References(table).spelled(roles.names[0])} if that is the number of trials"
    return [way] if _is_never_below(*(list(map(int, cells)) for cells in columns)) else []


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
