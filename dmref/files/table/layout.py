"""Finding the table in a file: below any title, above any footnote, and with its header."""

from collections import Counter
from dataclasses import dataclass, field, replace

from dmref.errors import DmrefError, plural, quote
from dmref.files.numerals import is_word
from dmref.files.options import Options
from dmref.files.source import Source
from dmref.files.table.grid import Row
from dmref.files.table.headings import CORNERS, is_absent, matches
from dmref.files.table.row_kinds import find_header, has_number, is_comment_or_header, is_footnote


@dataclass(frozen=True)
class Table:
    """A rectangle of cells. In the file, `margin` empty columns stand to its left."""

    source: Source
    delimiter: str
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
        listed = ", ".join(map(self.name, columns[:5]))
        more = ", ..." if len(columns) > 5 else ""
        return f"{plural('column', len(columns))} {listed}{more}"

    def error(self, message: object, row: Row | None, column: int | None = None) -> DmrefError:
        place = None if column is None else self.number(column)
        return self.source.error(message, row.line if row else None, place)


def find_table(source: Source, rows: list[Row], delimiter: str, options: Options) -> Table:
    if not any(map(has_number, rows)):
        raise source.error("has no counts: no row holds a number")
    margin = 0
    if not any(row.cells[0] and row.filled > 1 for row in rows):
        margin = min(_indent(row) for row in rows if row.filled > 1 or has_number(row))
        rows = [Row(row.line, row.cells[min(margin, _indent(row)) :]) for row in rows]
    header, start = find_header(rows, delimiter, options.header)
    end = len(rows)
    while end > start + 1 and is_footnote(rows[end - 1], rows[end - 2]):
        end -= 1
    body = [row for row in rows[start:end] if not is_comment_or_header(row, header)]
    if not body:
        raise source.error("has no counts below its header")
    may_be_prose = header is not None and delimiter == " " and rows[start - 1].is_comment
    table = Table(source, delimiter, header, body, margin, may_be_prose)
    if skipped := len(rows) - len(body) - bool(header):
        table.remarks.append(f"skipped {skipped:,} {plural('line', skipped)} of text")
    return _rectangle(table, options)


def _indent(row: Row) -> int:
    return next(i for i, cell in enumerate(row.cells) if cell)


def _rectangle(table: Table, options: Options) -> Table:
    """The table cut to one width. Only empty cells may be cut off, and none may be missing."""
    header, body = table.header, table.body
    used = max(row.used_width for row in ([header, *body] if header else body))
    usual = min(used, Counter(len(row.cells) for row in body).most_common(1)[0][0])
    if header and len(header.cells) == usual - 1 and _is_r_header(table, header, options):
        header = header._replace(cells=["", *header.cells])
    width = min(used, len(header.cells)) if header else usual
    for row in body:
        if len(row.cells) != width and not row.used_width <= width < len(row.cells):
            found = min(len(row.cells), max(row.used_width, width))
            other = f"the header on line {header.line} has" if header else "other rows have"
            message = f"the row is ragged: it has {found} cells, where {other} {width}"
            advice = _ragged_advice(table, usual) if row is body[0] else ""
            raise table.error(message + advice, row, min(found, width))
        del row.cells[width:]
    if header:
        header = header._replace(cells=header.cells[:width])
    return replace(table, header=header)


def _is_r_header(table: Table, header: Row, options: Options) -> bool:
    """Whether a header that is one cell short has left out the corner, as R's write.table does."""
    if options.row_names is not None or not header.cells[0]:
        return bool(options.row_names)
    names = table.column(0)
    if header.quotes or (len(names) > 1 and is_row_numbers(names)):
        return True
    is_before_text = any(map(is_word, table.body[0].cells[1:2]))
    if matches(header.cells[0], CORNERS) and not is_before_text:
        return False  # the corner is there, so another name is missing
    is_no_title = table.delimiter == "\t" or is_before_text
    return any(map(is_word, names)) or (is_no_title and len(set(names)) == len(names))


def is_row_numbers(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _ragged_advice(table: Table, usual: int) -> str:
    """The flags that would help, if it is the top line that does not fit the others."""
    top = table.header or table.body[0]
    names = [row.cells[0] for row in table.body if row is not top]
    if len({len(row.cells) for row in table.body if row is not top}) > 1:
        return ""
    remedies = []
    if len(top.cells) == usual - 1 and len(set(names)) == len(names):
        flags = "--row-names" if table.header else "--header --row-names"
        remedies.append(f"; pass {flags} if line {top.line} names every column but the row names")
    if table.header and len(top.cells) != usual and not has_number(top):
        remedies.append(f"; pass --no-header if line {top.line} is a title")
    return "".join(remedies)
