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
from dmref.files.table.columns import ColumnReferences, Roles, is_distinct
from dmref.files.table.grid import SAMPLED_LINES, Row
from dmref.files.table.headings import matches, most_match
from dmref.files.table.layout import Table, is_row_numbers
from dmref.files.table.numbers import rise_like_labels


def check_row_names(table: Table, roles: Roles) -> None:
    """Stop at a first row with no name, or a row whose name starts with #: it may not be counts."""
    has_names = [any(row.cells[j] for j in roles.names) for row in table.body[:SAMPLED_LINES]]
    if table.header and len(has_names) > 2 and not has_names[0] and all(has_names[1:]):
        raise table.error(
            "this row has no name, so it may be a second header; delete the line if it is, "
            "or pass --row-names if it holds counts",
            table.body[0],
        )
    comments = [row for row in table.body if row.is_comment]
    if 0 < len(comments) < len(table.body):
        message = f"{quote(comments[0].cells[0])} may start a comment; delete the line if it does"
        if 0 in roles.names:
            message += ", or pass --row-names if it is a name"
        raise table.error(message, comments[0], 0)


def check_header(table: Table, roles: Roles, counts: Counts) -> None:
    """Stop if the first row may be either the columns' names or counts."""
    if table.header is None:
        row, first = table.body[0], dense(counts.rows[0], counts.categories)
        is_ambiguous = _is_like_header(first, counts) or _starts_with_a_heading(table, roles, first)
    else:
        row, is_ambiguous = table.header, _may_be_counts(table, table.header)
    if is_ambiguous:
        flags = "--no-header" if row.cells[0] else "--no-header --empty zero"
        raise table.error(
            f"the first row, {quote(row.cells)}, may be the columns' names; "
            f"pass --header if it is, or {flags} if it holds counts",
            row,
        )


def _may_be_counts(table: Table, header: Row) -> bool:
    """Whether a header of numbers after an empty corner may be counts after an empty cell."""
    if header.cells[0] or header.quotes or not "".join(header.cells).isdigit():
        return False
    if not all(map(is_number, filter(None, table.column(0)))):
        return False  # the first column holds names
    has_gaps = any("" in row.cells for row in table.body)
    is_from_pandas = is_row_numbers(table.column(0)) or is_row_numbers(header.cells[1:])
    return has_gaps or not is_from_pandas


def _is_like_header(first: tuple[int, ...], counts: Counts) -> bool:
    """Whether the first row's numbers look like the numbers of the columns."""
    totals = set(counts.totals[1:])
    if not totals or totals == {sum(first)} or rise_like_labels(dense(counts.rows[1], len(first))):
        return False
    if first in ((0, 1), (1, 2, 3)):  # common as counts too, so the row must also stand apart
        return len(counts) > 3 and (len(totals) == 1 or min(totals) > 2 * sum(first) + 2)
    return rise_like_labels(first)


def _starts_with_a_heading(table: Table, roles: Roles, first: Sequence[int]) -> bool:
    """Whether the first row rises, and its name is unlike the rest: "locus" above P1 and P2."""
    if not roles.names or len(first) < 3 or not all(a < b for a, b in pairwise(first)):
        return False
    names = table.column(roles.names[0])
    top, *rest = ((name.islower(), name.isupper(), name[-1:].isdigit()) for name in names)
    return len(rest) > 1 and len(set(rest)) == 1 and top != rest[0]


def check_orientation(table: Table, roles: Roles) -> None:
    """Stop at any sign that the table lies the other way round. Only its corner can decide that."""
    if roles.samples == "columns":
        sign = _sign_of_samples_in_rows(table, roles)
        remedy = "--samples rows if each row is a sample, or --samples columns if each column is"
    else:
        sign = _sign_of_categories_in_rows(table, roles)
        remedy = (
            "--samples columns if each column is a sample, or --samples rows if each row is one"
        )
    if sign:
        raise table.error(f"{sign}; pass {remedy}", table.body[0])


def _sign_of_samples_in_rows(table: Table, roles: Roles) -> str | None:
    names, column_names = table.column(roles.names[0]), list(map(table.heading, roles.counts))
    is_id = matches(table.heading(roles.names[0]), headings.CATEGORY_IDS)
    if not is_id and 3 * len(set(names)) <= 2 * len(names):
        return f"column {table.name(roles.names[0])} repeats its names, as labels of samples do"
    is_pair = len(column_names) == 2 and (
        headings.are_opposites(*column_names)
        or any(matches(name, headings.TRIALS) for name in column_names)
    )
    if is_pair or sorted(column_names) == ["A", "C", "G", "T"]:
        return f"{table.names(roles.counts)} may be categories, though the rows are named as such"
    return None


def _sign_of_categories_in_rows(table: Table, roles: Roles) -> str | None:
    names = table.column(roles.names[0], SAMPLED_LINES) if roles.names else []
    column_names = list(map(table.heading, roles.counts[-SAMPLED_LINES:]))
    if names and matches(table.heading(roles.names[0]), headings.SAMPLES):
        return None
    if most_match(names, headings.CATEGORY_NAMES) or any(map(headings.is_lineage, names)):
        return f"rows named like {quote(names[0])} may be categories"
    if most_match(column_names, headings.SAMPLE_NAMES):
        return f"columns named like {quote(column_names[-1])} may be samples"
    for j in sorted({0, *roles.names, *roles.text, *roles.counts[:1]}):
        is_label = j not in roles.counts and matches(table.heading(j), headings.LIKELY_CATEGORIES)
        if is_label or matches(table.heading(j), headings.ANNOTATIONS):
            return f"with column {table.name(j)}, the rows may be categories"
    return None


def check_frequency(table: Table, columns: list[int], counts: Counts, place: int) -> None:
    """Stop if `columns[place]` may say how often each row was seen."""
    column, neighbour = columns[place], columns[place - 1 if place else 1]
    if headings.are_siblings(table.heading(column), table.heading(neighbour)):
        return
    if matches(table.heading(column), headings.FREQUENCIES) or _lists_outcomes(counts, place):
        references = ColumnReferences(table)
        remedy = "add a column of failures"
        if len(columns) > 2:
            remedy = f"pass --frequency {references.spell(column)}"
        message = (
            f"column {table.name(column)} may say how often each row was seen; {remedy} if it "
            f"does, or pass --columns {references.spell_ranges(columns)} if it holds counts"
        )
        if column == 0 and len(columns) > 2:
            message += ", or --row-names if it holds names"
        raise table.error(message, table.header or table.body[0], column)


def _lists_outcomes(counts: Counts, place: int) -> bool:
    """Whether the other columns list outcomes of n trials, each once, as in a frequency table."""
    own = [row.get(place, 0) for row in counts.rows]
    trials = {total - n for total, n in zip(counts.totals, own, strict=True)}
    if len(counts) < 3 or len(trials) > 1 or min(trials) < 2 or len(set(own)) < 2:
        return False
    return is_distinct([frozenset(row.items() - {(place, row.get(place))}) for row in counts.rows])
