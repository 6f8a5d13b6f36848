"""Matrices with an entry a line, as `row column count`, numbered from 1.

UCI bag of words: three lines come first, the numbers of documents, words and entries.
Matrix Market: a banner comes first, and then those three numbers on one line.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice

from dmref.counts import Counts
from dmref.errors import DmrefError, quote
from dmref.files import limits, numerals
from dmref.files.options import Format, Options, Reading
from dmref.files.source import Source

Lines = Iterator[tuple[int, str]]

BANNER = re.compile(
    r"^[ \t]*%%MatrixMarket\s+matrix\s+(coordinate|array)\s+(integer|unsigned-integer|real|pattern)"
    r"\s+(general|symmetric)\b",
    re.IGNORECASE | re.MULTILINE,
)


def _is_uci(source: Source) -> bool:
    lines = [line for _, line in islice(source.lines(), 4)]
    widths = [len(line.split()) for line in lines if line[0].isdigit()]
    return widths == [1, 1, 1, 3] and not source.has_near_start("[,;]")


def is_mtx(source: Source) -> bool:
    return source.has_near_start(r"^\s?%%MatrixMarket")


def _read_uci(source: Source, options: Options) -> Reading:
    lines = source.lines()
    shape = _shape(source, list(islice(lines, 3)), 3)
    return Reading(_entries(source, lines, shape, options.first_id, symmetric=False), [])


def read_mtx(source: Source, options: Options) -> Reading:
    if not (banner := BANNER.search(source.text)):
        raise source.error(
            "needs a banner like '%%MatrixMarket matrix coordinate integer general'", 1
        )
    layout, field, symmetry = (word.lower() for word in banner.groups())
    lines, symmetric = source.lines(), symmetry == "symmetric"
    shape = _shape(source, list(islice(lines, 1)), 2 if layout == "array" else 3)
    if symmetric and shape[0] != shape[1]:
        raise source.error("is declared symmetric, but is not square")
    if layout == "array":
        shape.append(shape[0] * (shape[0] + 1) // 2 if symmetric else shape[0] * shape[1])
        lines = _with_places(lines, shape[0], symmetric)
    elif field == "pattern":
        lines = ((number, line + " 1") for number, line in lines)
    first_id = None if layout == "array" else options.first_id
    return Reading(_entries(source, lines, shape, first_id, symmetric), [], "rows")


def _shape(source: Source, lines: list[tuple[int, str]], length: int) -> list[int]:
    words = [word for _, line in lines for word in line.split()]
    first_line = lines[0][0] if lines else 1
    if len(words) != length:
        wanted = "rows, columns and entries" if length == 3 else "rows and columns"
        raise source.error(f"must start with its numbers of {wanted}", first_line)
    bounds = (limits.MAX_SAMPLES, limits.MAX_CATEGORIES, limits.MAX_BYTES)
    try:
        return list(map(numerals.size, words, bounds, ("rows", "columns", "entries")))
    except DmrefError as error:
        raise source.error(error, first_line) from None


def _with_places(lines: Lines, height: int, symmetric: bool) -> Lines:
    """A dense array's lines as triples. It runs by column, from the diagonal if it is symmetric."""
    row = column = 1
    for number, line in lines:
        yield number, f"{row} {column} {line}"
        row += 1
        if row > height:
            column += 1
            row = column if symmetric else 1


def _entries(
    source: Source, lines: Lines, shape: list[int], first_id: int | None, symmetric: bool
) -> Counts:
    height, width, declared = shape
    first = 1 if first_id is None else first_id
    parsed = numerals.ParseCache(numerals.count)
    rows: defaultdict[int, dict[int, int]] = defaultdict(dict)
    found = 0
    for number, line in lines:
        if len(words := line.split()) != 3:
            message = f"has {len(words)} numbers, not 3: a row, a column and a count"
            raise source.error(message, number, min(len(words), 3) + 1)
        i, j, count = parsed.each(words, source, number)
        i, j = i - first, j - first
        found += 1
        if not (0 <= i < height and 0 <= j < width):
            hint = "; if ids start at 0, pass --first-id 0" if min(i, j) < 0 else ""
            message = f"{quote(line)} is outside {height:,} x {width:,}, numbered from {first}"
            raise source.error(message + hint, number, 2 if 0 <= i < height else 1)
        if count:
            rows[i][j] = rows[i].get(j, 0) + count
            if symmetric:
                rows[j][i] = rows[i][j]
    if found != declared:
        raise source.error(f"declares {declared:,} entries, but has {found:,}")
    empty: dict[int, int] = {}
    return Counts(tuple(rows.get(i, empty) for i in range(height)), width, (1,) * height)


def _write(banner: str, delimiter: str, counts: Counts) -> str:
    shape = delimiter.join(
        str(n) for n in (len(counts), counts.categories, sum(map(len, counts.rows)))
    )
    rows = enumerate(counts.rows, 1)
    entries = (f"{i} {k + 1} {count}\n" for i, row in rows for k, count in sorted(row.items()))
    return f"{banner}{shape}\n{''.join(entries)}"


_write_mtx = partial(_write, "%%MatrixMarket matrix coordinate integer general\n", " ")

UCI = Format("UCI bag of words", _is_uci, _read_uci, partial(_write, "", "\n"), ("first_id",))
MTX = Format("Matrix Market", is_mtx, read_mtx, _write_mtx, ("first_id",))
