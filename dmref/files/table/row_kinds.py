"""Telling a table's header, titles, comments and footnotes from its rows of data.

`numeric` is the tuple of the columns in which a typical row of data has its numbers.
"""

from collections import Counter

from dmref.files.numerals import is_number, is_word
from dmref.files.table.grid import SAMPLED_LINES, Row
from dmref.files.table.headings import CATEGORIES, CORNERS, PROSE, matches


def has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _is_mostly_numbers(row: Row) -> bool:
    return 2 * sum(map(is_number, row.cells)) > max(2, len(row.cells))


def find_header(rows: list[Row], delimiter: str, wanted: bool | None) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the row at which the body starts."""
    numeric, first_data = _find_numeric_columns(rows)
    candidates = [] if wanted is False else _header_candidates(rows, delimiter, numeric, first_data)
    if not wanted:
        data = rows[first_data]
        candidates = [i for i in candidates if not _is_prose(rows[i], data, numeric, delimiter)]
    for i in candidates:
        row = rows[i]
        names_categories = matches(row.cells[0], CATEGORIES) and row.used_width > numeric[-1]
        if i == candidates[-1] or names_categories or not _may_be_title(row, rows[i + 1], numeric):
            return _without_hash(row), i + 1
    start = next((i for i in range(first_data) if not _is_title(rows[i], numeric)), first_data)
    return (rows[start], start + 1) if wanted else (None, start)


def _header_candidates(
    rows: list[Row], delimiter: str, numeric: tuple[int, ...], first_data: int
) -> list[int]:
    """The indices of the rows that look like a header, down to the first full row of data."""
    last_data = next(filter(has_number, reversed(rows)))
    with_counts = (
        i for i, row in enumerate(rows) if not row.is_comment and _is_mostly_numbers(row)
    )
    first_counts = next(with_counts, first_data)
    candidates = []
    for i, row in enumerate(map(_without_hash, rows[: first_data + 1])):
        if i > first_counts and has_number(row):
            continue  # the counts have started, so this is a row of them with a gap in it
        if _is_header(row, numeric) or _is_quoted_as_names(row, last_data, delimiter):
            candidates.append(i)
    return candidates


def _find_numeric_columns(rows: list[Row]) -> tuple[tuple[int, ...], int]:
    """The columns in which a typical row has its numbers, and the first row that has them all."""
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
    """The row without its comment sign, since NumPy writes its header as a comment."""
    first = row.cells[0]
    if first in ("#", "%"):
        return Row(row.line, row.cells[1:]) if row.filled > 1 else row
    return row._replace(cells=[first.removeprefix("# "), *row.cells[1:]])


def _is_header(row: Row, numeric: tuple[int, ...]) -> bool:
    """Whether a row spans the columns of numbers, and has words over them or a header's corner."""
    if row.filled < min(2, len(numeric)) or 2 * row.filled <= len(numeric):
        return False
    corner, above = row.cells[0], [row.cells[j] for j in numeric if j < len(row.cells)]
    starts_with_number = is_number(corner.lstrip("<>=\u2264\u2265"))  # such as the allele <12
    lacks_corner = numeric[0] > 0 and starts_with_number and len(row.cells) == numeric[-1]
    has_corner = not corner or matches(corner, CORNERS)
    is_wordy = sum(map(is_word, above)) > sum(map(is_number, above))
    return is_wordy or lacks_corner or has_corner


def _is_quoted_as_names(row: Row, data: Row, delimiter: str) -> bool:
    """Whether a row is quoted throughout and the data are not, as R quotes names and no count."""
    needs_quotes = any(
        delimiter in cell and is_number(cell) for cell in row.cells
    )  # as "1,200" does
    is_quoted = row.quotes >= len(row.cells) >= max(2, len(data.cells) - 1)
    return is_quoted and data.quotes < data.filled and not needs_quotes


def _is_prose(row: Row, data: Row, numeric: tuple[int, ...], delimiter: str) -> bool:
    """Whether a row is a sentence or a comment, and not a name for each column of the data."""
    cells = _without_hash(row).cells
    has_row_names = numeric[0] > 0
    without_corner = data.used_width - 1 if has_row_names else data.used_width
    fits = len(cells) in (data.used_width, len(data.cells), without_corner)
    is_sentence = delimiter == " " and not row.quotes and any(matches(c, PROSE) for c in cells)
    if not row.is_comment:
        return is_sentence and not fits
    if delimiter != " " and row.cells[0][1:2] not in ("", " "):
        return False  # a heading such as "#OTU ID"
    return not fits or (is_sentence and not has_row_names)


def _may_be_title(row: Row, following: Row, numeric: tuple[int, ...]) -> bool:
    """Whether a row that looks like a header may be a title with commas, above the true one."""
    names = row.filled if row.cells[0] else row.filled + 1  # a header's corner may be empty
    is_short = names < max(3, following.filled, len(numeric))
    is_apart = row.is_comment or following.line > row.line + 1
    return is_short or (is_apart and not matches(row.cells[0], CORNERS))


def _is_title(row: Row, numeric: tuple[int, ...]) -> bool:
    is_text = all(is_word(cell) for cell in row.cells if cell)
    return (
        is_text or (row.is_comment and row.used_width <= numeric[-1]) or is_comment_or_header(row)
    )


def is_footnote(row: Row, previous: Row) -> bool:
    """Whether a last row is text alone. A mere name is not: it may be a sample, cut short."""
    text = row.cells[0]
    if not is_word(text) or has_number(row):
        return False
    is_prose = ": " in text or len(text.split()) > 3 or not any(map(str.isalnum, text))
    is_apart = row.line > previous.line + 1 and row.filled < max(2, previous.filled)
    return is_apart or (is_prose and row.filled == 1)


def is_comment_or_header(row: Row, header: Row | None = None) -> bool:
    """Whether a row is a comment, or is the header again where two files were joined."""
    if row.is_comment:
        is_remark = row.cells[0][1:2] == " " and not _is_mostly_numbers(row)
        return is_remark or row.cells[0] in ("#", "%") or not has_number(row)
    return header is not None and row.cells == header.cells and not has_number(row)
