"""Ambiguities in a table's top row, its comments, its orientation and its frequencies.

Each would be fitted without complaint, so each stops the reading until a flag settles it.
"""

from collections.abc import Sequence
from itertools import pairwise

from dmref.counts import Counts
from dmref.distributions.count_vectors import dense
from dmref.errors import quote
from dmref.files.numerals import is_number
from dmref.files.table import headings
from dmref.files.table.columns import References, Roles, is_distinct
from dmref.files.table.grid import SAMPLED_LINES
from dmref.files.table.headings import most_say, says
from dmref.files.table.layout import Table, is_counting
from dmref.files.table.numbers import is_numbering


def check_row_names(table: Table, roles: Roles) -> None:
    """A row whose name starts with #, or a first row that has no name, may not be counts."""
    has_names = [any(row.cells[j] for j in roles.names) for row in table.body[:SAMPLED_LINES]]
    if table.header and len(has_names) > 2 and not has_names[0] and all(has_names[1:]):
        raise table.error(
            "this row has no name, so it may be a second header; delete the line if it is, "
            "or pass --row-names if it holds counts",
            table.body[0],
        )
    marked = [row for row in table.body if row.is_comment]
    if 0 < len(marked) < len(table.body):
        raise table.error(
            f"{quote(marked[0].cells[0])} may start a comment; delete the line if it does"
            + ", or pass --row-names if it is a name" * (0 in roles.names),
            marked[0],
            0,
        )


def check_header(table: Table, roles: Roles, counts: Counts) -> None:
    if table.header is None:
        row, first = table.body[0], dense(counts.rows[0], counts.categories)
        is_ambiguous = _is_like_header(first, counts) or _is_under_a_heading(table, roles, first)
    else:
        # Numbers after an empty corner may be counts after an empty cell.
        row = table.header
        is_bare = not row.cells[0] and not row.quotes and "".join(row.cells).isdigit()
        has_gaps = is_bare and any("" in other.cells for other in table.body)
        is_unnamed = all(map(is_number, filter(None, table.column(0))))
        is_pandas = is_counting(table.column(0)) or is_counting(row.cells[1:])
        is_ambiguous = is_bare and is_unnamed and (has_gaps or not is_pandas)
    if is_ambiguous:
        flags = "--no-header" if row.cells[0] else "--no-header --empty zero"
        raise table.error(
            f"the first row, {quote(row.cells)}, may be the columns' names; "
            f"pass --header if it is, or {flags} if it holds counts",
            row,
        )


def _is_like_header(first: tuple[int, ...], counts: Counts) -> bool:
    totals = set(counts.totals[1:])
    if not totals or totals == {sum(first)} or is_numbering(dense(counts.rows[1], len(first))):
        return False
    if first in ((0, 1), (1, 2, 3)):  # common as counts too, so the row must also stand apart
        return len(counts) > 3 and (len(totals) == 1 or min(totals) > 2 * sum(first) + 2)
    return is_numbering(first)


def _is_under_a_heading(table: Table, roles: Roles, first: Sequence[int]) -> bool:
    """Whether the first row rises, and its name is unlike the rest: "locus" above P1 and P2."""
    if not roles.names or len(first) < 3 or not all(a < b for a, b in pairwise(first)):
        return False
    names = table.column(roles.names[0])
    top, *rest = ((name.islower(), name.isupper(), name[-1:].isdigit()) for name in names)
    return len(rest) > 1 and len(set(rest)) == 1 and top != rest[0]


def check_orientation(table: Table, roles: Roles) -> None:
    """Only a heading turns a table. Any other sign that it lies the other way round is a stop."""
    is_turned = roles.samples == "columns"
    if sign := (_sign_of_samples_in_rows if is_turned else _sign_of_categories_in_rows)(
        table, roles
    ):
        ways = ["--samples columns if each column is a sample", "--samples rows if each row is one"]
        if is_turned:
            ways = ["--samples rows if each row is a sample", "--samples columns if each column is"]
        raise table.error(f"{sign}; pass {', or '.join(ways)}", table.body[0])


def _sign_of_samples_in_rows(table: Table, roles: Roles) -> str | None:
    names, titles = table.column(roles.names[0]), list(map(table.heading, roles.counts))
    is_id = says(table.heading(roles.names[0]), headings.CATEGORY_IDS)
    if not is_id and 3 * len(set(names)) <= 2 * len(names):
        return f"column {table.name(roles.names[0])} repeats its names, as labels of samples do"
    is_pair = len(titles) == 2 and (
        headings.are_opposites(*titles) or any(says(title, headings.TRIALS) for title in titles)
    )
    if is_pair or sorted(titles) == ["A", "C", "G", "T"]:
        return f"{table.names(roles.counts)} may be categories, though the rows are named as such"
    return None


def _sign_of_categories_in_rows(table: Table, roles: Roles) -> str | None:
    names = table.column(roles.names[0], SAMPLED_LINES) if roles.names else []
    titles = list(map(table.heading, roles.counts[-SAMPLED_LINES:]))
    if names and says(table.heading(roles.names[0]), headings.SAMPLES):
        return None
    if most_say(names, headings.CATEGORY_NAMES) or any(map(headings.is_lineage, names)):
        return f"rows named like {quote(names[0])} may be categories"
    if most_say(titles, headings.SAMPLE_NAMES):
        return f"columns named like {quote(titles[-1])} may be samples"
    for j in sorted({0, *roles.names, *roles.text, *roles.counts[:1]}):
        is_label = j not in roles.counts and says(table.heading(j), headings.LIKELY_CATEGORIES)
        if is_label or says(table.heading(j), headings.ANNOTATIONS):
            return f"with column {table.name(j)}, the rows may be categories"
    return None


def check_frequency(table: Table, columns: list[int], counts: Counts, place: int) -> None:
    column, neighbour = columns[place], columns[place - 1 if place else 1]
    if headings.are_siblings(table.heading(column), table.heading(neighbour)):
        return
    if says(table.heading(column), headings.FREQUENCIES) or _lists_outcomes(counts, place):
        find = References(table)
        way = (
            f"pass --frequency {find.spelled(column)}"
            if columns[2:]
            else "add a column of failures"
        )
        raise table.error(
            f"column {table.name(column)} may say how often each row was seen; {way} if it does, "
            f"or pass --columns {find.spelled_ranges(columns)} if it holds counts"
            + ", or --row-names if it holds names"
            * (column == 0 and len(columns) > 2),
            table.header or table.body[0],
            column,
        )


def _lists_outcomes(counts: Counts, place: int) -> bool:
    """A frequency table lists each outcome of n trials once, beside how often it was seen."""
    own = [row.get(place, 0) for row in counts.rows]
    trials = {total - n for total, n in zip(counts.totals, own, strict=True)}
    if len(counts) < 3 or len(trials) > 1 or min(trials) < 2 or len(set(own)) < 2:
        return False
    return is_distinct([frozenset(row.items() - {(place, row.get(place))}) for row in counts.rows])
