"""Ambiguities: numbers that may be names or frequencies, and not counts.

Each would be fitted without complaint, so each stops the reading until a flag settles it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from dmref.errors import quote
from dmref.files.numerals import is_number
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.columns import Roles
from dmref.files.table.headings import are_siblings, says
from dmref.files.table.layout import Table

Matrix = Sequence[Sequence[int]]

# A longer list of names may be a vocabulary, where "total" and "year" are words like any other.
MAX_SUSPECTED_NAMES = 100


def suspects(length: int) -> Sequence[int]:
    return range(length) if length <= MAX_SUSPECTED_NAMES else (0, 1, length - 2, length - 1)


def check(table: Table, roles: Roles, values: Matrix, options: Options) -> None:
    """Raise an error that names a flag, if some of these values may not be counts."""
    if options.header is None:
        _check_header(table, roles, values)
    if options.row_names is None:
        _check_hashes(table)
    if options.samples is None and roles.names is not None:
        _check_orientation(table, roles.names)
    if options.columns is None and len(roles.counts) > 1:
        # A frequency stands last more often than first, where names are the likelier cause.
        if options.frequency is None:
            _check_frequency(table, roles, values, len(roles.counts) - 1)
        _check_labels(table, roles, values, options)
        if options.frequency is None:
            _check_frequency(table, roles, values, 0)


def _check_header(table: Table, roles: Roles, values: Matrix) -> None:
    if table.header is None:
        row = table.body[0]
        is_ambiguous = _is_like_header(values) or _is_under_a_heading(table, roles, values[0])
    else:
        # A row of numbers that starts with a gap is a header only if names stand below the gap.
        row, names = table.header, table.column(0)
        is_numbered = list(names) in ([str(i + n) for i in range(len(names))] for n in (0, 1))
        is_bare = not row.cells[0] and all(map(is_number, [*row.cells[1:], *filter(None, names)]))
        is_ambiguous = is_bare and not is_numbered
    if is_ambiguous:
        raise table.error(
            f"the first row, {quote(row.cells)}, may be the columns' names; "
            "pass --header if it is, or --no-header if it holds counts",
            row,
        )


def _is_under_a_heading(table: Table, roles: Roles, first: Sequence[int]) -> bool:
    """Whether the first row rises, and its name is unlike the rest: "locus" above P1 and P2."""
    if roles.names is None or len(first) < 3 or not all(a < b for a, b in pairwise(first)):
        return False
    top, *rest = ((n.islower(), n.isupper(), n[-1:].isdigit()) for n in table.column(roles.names))
    return len(rest) > 1 and len(set(rest)) == 1 and top != rest[0]


def _check_hashes(table: Table) -> None:
    marked = [row for row in table.body if row.is_comment]
    if 0 < len(marked) < len(table.body):
        raise table.error(
            f"{quote(marked[0].cells[0])} may start a comment or be a name; "
            "delete the line, or pass --row-names to read it",
            marked[0],
            0,
        )


def _check_orientation(table: Table, names: int) -> None:
    cells, corner = table.column(names), table.heading(names)
    if says(corner, headings.CATEGORIES):
        is_ambiguous = 3 * len(set(cells)) <= 2 * len(cells)  # a species may label samples too
    else:
        is_taxa = all(says(cell, headings.NUMBERED_TAXA) for cell in cells)
        is_ambiguous = is_taxa and not says(corner, headings.SAMPLES)
    if is_ambiguous:
        raise table.error(
            f"rows named like {quote(cells[0])} may be categories or samples; "
            "pass --samples columns if they are categories, or --samples rows",
            table.body[0],
            names,
        )


def _check_frequency(table: Table, roles: Roles, values: Matrix, place: int) -> None:
    column = roles.counts[place]
    is_named = says(table.heading(column), headings.FREQUENCIES)
    if not _has_sibling(table, roles, place) and (is_named or _lists_outcomes(values, place)):
        raise table.error(
            f"column {table.name(column)} may say how often each row was seen; pass "
            f"--frequency {_flag_value(table, column)} if it does, or {_all(table, roles)} "
            "if it holds counts" + ", or --row-names if it holds names" * (column == 0),
            table.header or table.body[0],
            column,
        )


def _check_labels(table: Table, roles: Roles, values: Matrix, options: Options) -> None:
    if len(values) > 2 and len(set(map(sum, values))) == 1:
        return  # labels would not help every row to the same total
    for place in suspects(len(roles.counts)):
        column = roles.counts[place]
        if column == 0 and options.row_names is False:
            continue
        if not _has_sibling(table, roles, place) and _is_like_labels(table, roles, values, place):
            way = "--row-names if it is, or --no-row-names"
            if column:
                way = f"--columns with the columns of counts alone, or {_all(table, roles)}"
            raise table.error(
                f"column {table.name(column)} may be {'labels' if column else 'the row names'}, "
                f"not counts; pass {way} if it holds counts",
                table.body[0],
                column,
            )


def _is_like_labels(table: Table, roles: Roles, values: Matrix, place: int) -> bool:
    """Only a first column, in a table with no other names, is suspected on weak evidence."""
    column = roles.counts[place]
    if says(table.heading(column), headings.ATTRIBUTES):
        return True
    own = [row[place] for row in values]
    if place or roles.names is not None:
        return len(own) >= 5 and own in (list(range(n, n + len(own))) for n in (0, 1))
    if any(re.fullmatch("0+[1-9][0-9]*", cell) for cell in table.column(column)):
        return True  # padded with zeros, as 007 is
    if _is_numbering(own):
        return len({row[1] - row[0] for row in values}) > 1  # unless the next rises with it
    if len(values[0]) < 3 or not len(set(own)) == len(own) > 1:
        return False
    factor = 5 if own == sorted(own) and len(own) > 2 else 20
    return min(own) > max(99, factor * max(max(row[1:]) for row in values))  # large ids


def _has_sibling(table: Table, roles: Roles, place: int) -> bool:
    neighbour = roles.counts[place - 1 if place else 1]
    return are_siblings(table.heading(roles.counts[place]), table.heading(neighbour))


def _flag_value(table: Table, column: int) -> str:
    heading = table.heading(column)
    return heading if heading.isidentifier() else str(table.number(column))


def _all(table: Table, roles: Roles) -> str:
    return f"--columns {table.number(roles.counts[0])}-{table.number(roles.counts[-1])}"


def _is_numbering(values: Sequence[int]) -> bool:
    """Whether numbers rise as labels do, for longer than counts would by chance.

    >>> _is_numbering([1, 2, 3]), _is_numbering([2019, 2020]), _is_numbering([3, 5, 9])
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


def _is_like_header(values: Matrix) -> bool:
    first, totals = list(values[0]), set(map(sum, values[1:]))
    if not totals or totals == {sum(first)} or _is_numbering(values[1]):
        return False
    if first in ([0, 1], [1, 2, 3]):  # common as counts too, so the row must also stand apart
        return len(values) > 3 and (len(totals) == 1 or min(totals) > 2 * sum(first) + 2)
    return _is_numbering(first)


def _lists_outcomes(values: Matrix, place: int) -> bool:
    """A frequency table lists each outcome of n trials once, beside how often it was seen."""
    n = sum(values[0]) - values[0][place]
    if len(values) < 3 or n < 2 or any(sum(row) - row[place] != n for row in values):
        return False
    outcomes = {(*row[:place], *row[place + 1 :]) for row in values}
    return len(outcomes) == len(values) and len({row[place] for row in values}) > 1
