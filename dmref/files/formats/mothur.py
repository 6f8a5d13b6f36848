"""mothur's `.shared` files: the columns label, Group and numOtus, and then the counts.

Each label is one way to cluster the same reads, so only one label's rows are a data set.
"""

import re
from dataclasses import replace
from itertools import islice

from dmref.counts import Counts
from dmref.errors import quote
from dmref.files.formats.tables import dense_text, sample_names
from dmref.files.options import Format, Options, Reading, choose_part
from dmref.files.source import Source
from dmref.files.table import grid
from dmref.files.table.grid import Row, unescaped
from dmref.files.table.layout import Table
from dmref.files.table.numbers import Cells

HEADER = r'^[ \t"]*label[\s",;]+group[\s",;]+num[ _]?(?:otus|rareotus|asvs|phylos)\b'
LEADING_COLUMNS = 3


def _recognises(source: Source) -> bool:
    """Whether the file has mothur's header, or each row's third cell says how many follow it."""
    if source.has_near_start(HEADER):
        return True
    lines = (line for _, line in islice(source.lines(), 20))
    rows = [re.split("\t" if "\t" in line else "[ ,;]+", line) for line in lines]
    if not rows or not all(
        row[2:3] == [str(len(row) - LEADING_COLUMNS)] and len(row) > 4 for row in rows
    ):
        return False
    # Counts too may have a constant third column, but then no label stands in the first.
    has_words = not all("".join(row[:2]).isdigit() for row in rows)
    has_one_label = len(rows) > 1 and len({row[0] for row in rows}) == 1
    return has_words or has_one_label


def _read(source: Source, options: Options) -> Reading:
    delimiter = grid.find_delimiter(source)
    rows = [row for row in grid.split(source, delimiter) if not row.is_comment]
    start = next((i + 1 for i, row in enumerate(rows) if _is_header(row)), 0)
    body = [row for row in rows[start:] if not _is_header(row)]
    label = choose_part(source, "label", [row.cells[0] for row in body], options.label)
    body = [row for row in body if row.cells[0] == label]
    if short := next((row for row in body if row.used_width <= LEADING_COLUMNS), None):
        raise source.error(
            "needs a label, a group, numOtus and counts", short.line, short.used_width
        )
    header = next((r for r in reversed(rows) if _is_header(r) and r.line < body[0].line), None)
    table = Table(source, delimiter, header, body)
    widths = Cells(table, [2], options).column(2)
    end = LEADING_COLUMNS + widths[0]
    for row, width in zip(body, widths, strict=True):
        if width != widths[0] or not row.used_width <= end <= len(row.cells):
            message = (
                f"the row is ragged: numOtus is {width:,} and it has "
                f"{row.used_width - LEADING_COLUMNS:,} counts, "
                f"where label {quote(label)} has {widths[0]:,}"
            )
            raise source.error(message, row.line, min(row.used_width, end) + 1)
    counts = Cells(table, range(LEADING_COLUMNS, end), options).rows(range(LEADING_COLUMNS, end))
    headings = header.cells[LEADING_COLUMNS:end] if header else []
    names = tuple(map(unescaped, headings)) if len(headings) == widths[0] else None
    groups = tuple(map(unescaped, table.column(1)))
    return Reading(replace(counts, sample_names=groups, category_names=names), [f"label {label}"])


def _is_header(row: Row) -> bool:
    return [cell.lower() for cell in row.cells[:2]] == ["label", "group"]


def _write(counts: Counts) -> str:
    starts = [("unique", name, counts.categories) for name in sample_names(counts)]
    return dense_text(counts, ["label", "Group", "numOtus"], starts, "\t")


MOTHUR = Format("mothur", _recognises, _read, _write, ("label", "empty", "decimal"))
