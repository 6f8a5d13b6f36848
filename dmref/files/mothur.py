"""mothur's `.shared` files: the columns label, Group and numOtus, and then the counts.

Each label is one way to cluster the same reads, so only one label's rows are a data set.
"""

from dmref.counts import Counts
from dmref.errors import quote
from dmref.files import grid
from dmref.files.grid import Row
from dmref.files.layout import Table
from dmref.files.options import Options, Reading
from dmref.files.source import Source
from dmref.files.spreadsheet import restored
from dmref.files.table import read_cells, sparse

HEADER = r'^[ \t"]*label[\s",;]+group[\s",;]+num[ _]?(?:otus|asvs|phylos)\b'
LEADING = 3


def read(source: Source, options: Options) -> Reading:
    mark = grid.separator(source)
    rows = [row for row in grid.split(source, mark) if not row.is_comment]
    start = next((i + 1 for i, row in enumerate(rows) if _is_header(row)), 0)
    body = [row for row in rows[start:] if not _is_header(row)]
    label = _label(source, list(dict.fromkeys(row.cells[0] for row in body)), options.label)
    body = [row for row in body if row.cells[0] == label]
    if short := next((row for row in body if row.reach <= LEADING), None):
        raise source.error("needs a label, a group, numOtus and counts", short.line, short.reach)
    header = next((r for r in reversed(rows) if _is_header(r) and r.line < body[0].line), None)
    declared = Table(source, header, [Row(row.line, row.cells[:LEADING]) for row in body], 0)
    widths = [width for (width,) in read_cells(declared, [2], mark, options)]
    end = LEADING + widths[0]
    for row, width in zip(body, widths, strict=True):
        if width != widths[0] or not row.reach <= end <= len(row.cells):
            message = f"the row is ragged: numOtus is {width:,} and it has {row.reach - LEADING:,}"
            message += f" counts, where label {quote(label)} has {widths[0]:,}"
            raise source.error(message, row.line, min(row.reach, end) + 1)
    table = Table(source, header, [Row(row.line, row.cells[:end]) for row in body], 0)
    values = read_cells(table, list(range(LEADING, end)), mark, options)
    names = tuple(map(restored, header.cells[LEADING:end])) if header else ()
    groups = tuple(map(restored, table.columns[1]))
    counts = Counts(
        sparse(values),
        widths[0],
        (1,) * len(body),
        groups,
        names if len(names) == widths[0] else None,
    )
    return Reading(counts, [f"label {label}"])


def _is_header(row: Row) -> bool:
    return [cell.lower() for cell in row.cells[:2]] == ["label", "group"]


def _label(source: Source, labels: list[str], wanted: str | None) -> str:
    if not labels:
        raise source.error("has no counts below its header")
    listed = ", ".join(map(quote, labels[:20])) + ", ..." * (len(labels) > 20)
    if wanted is None and len(labels) > 1:
        raise source.error(
            f"has {len(labels)} labels, which are alternatives and not more samples; "
            f"choose one with --label: {listed}"
        )
    if wanted is not None and str(wanted) not in labels:
        raise source.error(f"has no label {quote(wanted)}, only {listed}")
    return labels[0] if wanted is None else str(wanted)
