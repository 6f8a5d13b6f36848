"""Finding the table in a file: below any title, above any footnote, and with its header."""

from collections import Counter
from dataclasses import dataclass, field, replace

from dmref.errors import DmrefError, quote
from dmref.files.numerals import is_number, is_word
from dmref.files.options import Options
from dmref.files.source import Source
from dmref.files.table.grid import SAMPLED_LINES, Row
from dmref.files.table.headings import CATEGORIES, CORNERS, PROSE, is_absent, says


@dataclass(frozen=True)
class Table:
    """A rectangle of cells, which `mark` separates. The file has `margin` empty columns first."""

    source: Source
    mark: str
    header: Row | None
    body: list[Row]
    margin: int = 0
    header_may_be_prose: bool = False  # it is a comment, with spaces between its words
    remarks: list[str] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.body[0].cells)

    def column(self, column: int, rows: int | None = None) -> list[str]:
        return [row.cells[column] for row in self.body[:rows]]

    def heading(self, column: int) -> str:
        return self.header.cells[column] if self.header else ""

    def lacks_heading(self, column: int) -> bool:
        return self.header is not None and is_absent(self.heading(column))

    def number(self, column: int) -> int:
        """A column's place as the user counts it."""
        return self.margin + column + 1

    def name(self, column: int) -> str:
        return quote(self.heading(column)) if self.heading(column) else str(self.number(column))

    def names(self, columns: list[int]) -> str:
        listed = ", ".join(map(self.name, columns[:5])) + ", ..." * (len(columns) > 5)
        return f"column{'s' * (len(columns) > 1)} {listed}"

    def error(self, message: object, row: Row | None, column: int | None = None) -> DmrefError:
        place = None if column is None else self.number(column)
        return self.source.error(message, row.line if row else None, place)


def find_table(source: Source, rows: list[Row], mark: str, options: Options) -> Table:
    if not any(map(_has_number, rows)):
        raise source.error("has no counts: no row holds a number")
    margin = 0
    if not any(row.cells[0] and row.filled > 1 for row in rows):
        margin = min(_indent(row) for row in rows if row.filled > 1 or _has_number(row))
        rows = [Row(row.line, row.cells[min(margin, _indent(row)) :]) for row in rows]
    header, start = _find_header(rows, mark, options.header)
    end = len(rows)
    while end > start + 1 and _is_footnote(rows[end - 1], rows[end - 2]):
        end -= 1
    body = [row for row in rows[start:end] if not _is_comment_or_header(row, header)]
    if not body:
        raise source.error("has no counts below its header")
    may_be_prose = header is not None and mark == " " and rows[start - 1].is_comment
    table = Table(source, mark, header, body, margin, may_be_prose)
    if skipped := len(rows) - len(body) - bool(header):
        table.remarks.append(f"skipped {skipped:,} line{'s' * (skipped > 1)} of text")
    return _rectangle(table, options)


def _indent(row: Row) -> int:
    return next(i for i, cell in enumerate(row.cells) if cell)


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _is_mostly_numbers(row: Row) -> bool:
    return 2 * sum(map(is_number, row.cells)) > max(2, len(row.cells))


def _find_header(rows: list[Row], mark: str, wanted: bool | None) -> tuple[Row | None, int]:
    """The header, and the index of the row after it or after the title."""
    numeric, first_full = _numeric_columns(rows)
    lead = [_without_hash(row) for row in rows[: first_full + 1]]
    last = next(filter(_has_number, reversed(rows)))
    # Below a row of counts with a gap in it, another such row is no header.
    counted = (i for i, row in enumerate(rows) if not row.is_comment and _is_mostly_numbers(row))
    begun = next(counted, first_full)
    headers = [
        i
        for i, row in enumerate(lead)
        if wanted is not False
        and (_is_header(row, numeric) or _is_quoted_as_names(row, last, mark))
        and (i <= begun or not _has_number(row))
        and (wanted or not _is_prose(rows[i], rows[first_full], numeric, mark))
    ]
    for i in headers:
        names_categories = says(rows[i].cells[0], CATEGORIES) and rows[i].reach > numeric[-1]
        if i == headers[-1] or names_categories or not _may_be_title(rows[i], rows[i + 1], numeric):
            return lead[i], i + 1
    start = next((i for i in range(first_full) if not _is_title(rows[i], numeric)), first_full)
    return (rows[start], start + 1) if wanted else (None, start)


def _numeric_columns(rows: list[Row]) -> tuple[tuple[int, ...], int]:
    """Where a typical row of data has its numbers, and the first row that has them all."""
    patterns: dict[int, tuple[int, ...]] = {}
    cells = 0
    for i, row in enumerate(rows):
        if pattern := tuple(j for j, cell in enumerate(row.cells) if is_number(cell)):
            patterns[i] = pattern
            cells += len(pattern)
        if len(patterns) > (SAMPLED_LINES if cells < 100_000 else 2):
            break
    patterns = {i: p for i, p in patterns.items() if not rows[i].is_comment} or patterns
    votes = Counter(reversed(patterns.values()))
    numeric = max(votes, key=lambda pattern: votes[pattern] * len(pattern))
    return numeric, next(i for i, pattern in patterns.items() if set(pattern) >= set(numeric))


def _without_hash(row: Row) -> Row:
    """NumPy writes its header as a comment."""
    first = row.cells[0]
    if first in ("#", "%"):
        return Row(row.line, row.cells[1:]) if row.filled > 1 else row
    return row._replace(cells=[first.removeprefix("# "), *row.cells[1:]])


def _is_header(row: Row, numeric: tuple[int, ...]) -> bool:
    """Whether a row spans the columns of numbers, with words or under a telling corner cell."""
    if row.filled < min(2, len(numeric)) or 2 * row.filled <= len(numeric):
        return False
    corner, above = row.cells[0], [row.cells[j] for j in numeric if j < len(row.cells)]
    is_level = is_number(corner.lstrip("<>=\u2264\u2265"))  # such as the allele <12
    lacks_corner = numeric[0] > 0 and is_level and len(row.cells) == numeric[-1]
    is_wordy = sum(map(is_word, above)) > sum(map(is_number, above))
    return is_wordy or lacks_corner or not corner or says(corner, CORNERS)


def _is_quoted_as_names(row: Row, data: Row, mark: str) -> bool:
    """R quotes every name, even one that is a number, and no count."""
    needs_quotes = any(mark in cell and is_number(cell) for cell in row.cells)  # as "1,200" does
    is_quoted = row.quotes >= len(row.cells) >= max(2, len(data.cells) - 1)
    return is_quoted and data.quotes < data.filled and not needs_quotes


def _is_prose(row: Row, data: Row, numeric: tuple[int, ...], mark: str) -> bool:
    """A comment is a header only if it has a name for each column, and is not a sentence."""
    cells = _without_hash(row).cells
    widths = {data.reach, len(data.cells), data.reach - (numeric[0] > 0)}
    is_sentence = mark == " " and not row.quotes and any(says(cell, PROSE) for cell in cells)
    if not row.is_comment:
        return is_sentence and len(cells) not in widths
    is_remark = mark == " " or row.cells[0][1:2] in ("", " ")  # "#OTU ID" is none
    return is_remark and (len(cells) not in widths or (is_sentence and numeric[0] == 0))


def _may_be_title(row: Row, following: Row, numeric: tuple[int, ...]) -> bool:
    """A title with commas in it can look like a header. A true header has no second below it."""
    is_short = row.filled + (not row.cells[0]) < max(3, following.filled, len(numeric))
    is_apart = row.is_comment or following.line > row.line + 1
    return is_short or (is_apart and not says(row.cells[0], CORNERS))


def _is_title(row: Row, numeric: tuple[int, ...]) -> bool:
    is_text = all(is_word(cell) for cell in row.cells if cell)
    return is_text or (row.is_comment and row.reach <= numeric[-1]) or _is_comment_or_header(row)


def _is_footnote(row: Row, previous: Row) -> bool:
    """Text alone on a last line. A mere name is not: it may be a sample that was cut off."""
    text = row.cells[0]
    is_prose = ": " in text or len(text.split()) > 3 or not any(map(str.isalnum, text))
    is_apart = row.line > previous.line + 1 and row.filled < max(2, previous.filled)
    return is_word(text) and not _has_number(row) and (is_apart or (is_prose and row.filled == 1))


def _is_comment_or_header(row: Row, header: Row | None = None) -> bool:
    """A comment among the rows, or the header again where two files were joined."""
    if row.is_comment:
        is_remark = row.cells[0][1:2] == " " and not _is_mostly_numbers(row)
        return is_remark or row.cells[0] in ("#", "%") or not _has_number(row)
    return header is not None and row.cells == header.cells and not _has_number(row)


def _rectangle(table: Table, options: Options) -> Table:
    """The table cut to one width. Only empty cells may be cut off, and none may be missing."""
    header, body = table.header, table.body
    used = max(row.reach for row in ([header, *body] if header else body))
    usual = min(used, Counter(len(row.cells) for row in body).most_common(1)[0][0])
    if header and len(header.cells) == usual - 1 and _is_r_header(table, header, options):
        header = header._replace(cells=["", *header.cells])
    width = min(used, len(header.cells)) if header else usual
    for row in body:
        if len(row.cells) != width and not row.reach <= width < len(row.cells):
            found = min(len(row.cells), max(row.reach, width))
            other = f"the header on line {header.line} has" if header else "other rows have"
            message = f"the row is ragged: it has {found} cells, where {other} {width}"
            advice = _ragged_advice(table, usual) if row is body[0] else ""
            raise table.error(message + advice, row, min(found, width))
        del row.cells[width:]
    return replace(table, header=header and header._replace(cells=header.cells[:width]))


def _is_r_header(table: Table, header: Row, options: Options) -> bool:
    """Whether a header that is one cell short has left out the corner, as R's write.table does."""
    if options.row_names is not None or not header.cells[0]:
        return bool(options.row_names)
    names = table.column(0)
    if header.quotes or (len(names) > 1 and is_counting(names)):
        return True
    is_before_text = any(map(is_word, table.body[0].cells[1:2]))
    if says(header.cells[0], CORNERS) and not is_before_text:
        return False  # the corner is there, so another name is missing
    is_no_title = table.mark == "\t" or is_before_text
    return any(map(is_word, names)) or (is_no_title and len(set(names)) == len(names))


def is_counting(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _ragged_advice(table: Table, usual: int) -> str:
    """The flags that would help, if it is the top line that does not fit the others."""
    top = table.header or table.body[0]
    names = [row.cells[0] for row in table.body if row is not top]
    if len({len(row.cells) for row in table.body if row is not top}) > 1:
        return ""
    ways = []
    if len(top.cells) == usual - 1 and len(set(names)) == len(names):
        flags = "--row-names" if table.header else "--header --row-names"
        ways.append(f"; pass {flags} if line {top.line} names every column but the row names")
    if table.header and len(top.cells) != usual and not _has_number(top):
        ways.append(f"; pass --no-header if line {top.line} is a title")
    return "".join(ways)
