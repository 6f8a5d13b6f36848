"""Writing counts in any format, and tables of results as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from dmref.errors import InvalidValueError, quote
from dmref.estimation.counts import as_counts
from dmref.files import numerals, pairs
from dmref.files.atomic import write_text
from dmref.files.options import FORMATS
from dmref.files.source import PathLike

FORMULA = re.compile(r"'*\s*[-=+@]")


def write_table(
    path: PathLike, header: Sequence[object], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> None:
    """Write a CSV file, or standard output for "-". No name in it runs as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    write_text(path, text.getvalue())


def _inert(cell: object) -> object:
    if isinstance(cell, str) and FORMULA.match(cell) and not numerals.DECIMAL.fullmatch(cell):
        return "'" + cell
    return cell


def write_counts(counts: object, path: PathLike, format: str = "csv") -> None:
    """Write counts so that `read_counts` gives them back. A row is repeated by its frequency."""
    if format not in FORMATS:
        raise InvalidValueError(f"format must be one of {', '.join(FORMATS)}, not {quote(format)}")
    table = as_counts(counts)
    if format in ("csv", "tsv"):
        names = table.category_names or [f"x{k + 1}" for k in range(table.categories)]
        write_table(path, names, table.dense(), "," if format == "csv" else "\t")
    else:
        write_text(path, "".join(line + "\n" for line in pairs.lines(table, format)))
