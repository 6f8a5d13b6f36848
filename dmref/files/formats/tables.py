"""Formats with a cell for every count: CSV, TSV and mothur's `.shared` files.

A mothur file has the columns label, Group and numOtus, and then the counts. Each label is one way
to cluster the same reads, so only one label's rows are a data set.
"""

from collections.abc import Sequence
from functools import partial

from dmref.counts import Counts
from dmref.errors import TooLargeError, quote
from dmref.files import limits
from dmref.files.options import Format, Options, Reading
from dmref.files.source import Source
from dmref.files.table import grid
from dmref.files.table.grid import Row, unescaped
from dmref.files.table.layout import Table
from dmref.files.table.reading import read, read_cells, sparse

TABLE_OPTIONS = ("columns", "frequency", "header", "row_names", "totals", "empty", "decimal")
HEADER = r'^[ \t"]*label[\s",;]+group[\s",;]+num[ _]?(?:otus|asvs|phylos)\b'
LEADING = 3


def _is_mothur(source: Source) -> bool:
    return source.has_near_start(HEADER)


def _read_mothur(source: Source, options: Options) -> Reading:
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
    headings = header.cells[LEADING:end] if header else []
    names = tuple(map(unescaped, headings)) if len(headings) == widths[0] else None
    groups = tuple(map(unescaped, table.column(1)))
    counts = Counts(sparse(values), widths[0], (1,) * len(body), groups, names)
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


def _write_table(mark: str, counts: Counts) -> str:
    if counts.sample_names or counts.category_names:
        # Under the corner "sample" even names that are numbers read back as names.
        return _text(counts, ["sample"], [(name,) for name in _samples(counts)], mark)
    return _text(counts, [], [()] * len(counts), mark)


def _write_mothur(counts: Counts) -> str:
    starts = [("unique", name, counts.categories) for name in _samples(counts)]
    return _text(counts, ["label", "Group", "numOtus"], starts, "\t")


def _samples(counts: Counts) -> Sequence[str]:
    return counts.sample_names or [f"s{i + 1}" for i in range(len(counts))]


def _text(counts: Counts, corner: list[str], starts: Sequence[Sequence[object]], mark: str) -> str:
    if len(counts) * counts.categories > limits.MAX_WRITTEN_CELLS:
        raise TooLargeError(
            f"a table of {len(counts):,} x {counts.categories:,} is past the limit of "
            f"{limits.MAX_WRITTEN_CELLS:,} cells; write a sparse format, such as ldac"
        )
    header = counts.category_names or [f"x{k + 1}" for k in range(counts.categories)]
    rows = ((*start, *row) for start, row in zip(starts, counts.dense(), strict=True))
    return grid.joined([*corner, *header], rows, mark)


CSV = Format("table", lambda _: True, read, partial(_write_table, ","), TABLE_OPTIONS)
TSV = CSV._replace(write=partial(_write_table, "\t"))
MOTHUR = Format("mothur", _is_mothur, _read_mothur, _write_mothur, ("label", "empty", "decimal"))
