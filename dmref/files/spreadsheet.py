"""Writing CSV in which no name runs as a formula, and getting such names back."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from dmref.files.atomic import write_text
from dmref.files.numerals import DECIMAL
from dmref.files.source import PathLike

FORMULA = re.compile(r"'*\s*[-=+@]")


def inert(cell: object) -> object:
    """A cell that a spreadsheet will not run: an apostrophe marks it as text.

    >>> inert("=1+1"), inert("-2.5"), restored("'=1+1")
    ("'=1+1", '-2.5', '=1+1')
    """
    if isinstance(cell, str) and FORMULA.match(cell) and not DECIMAL.fullmatch(cell):
        return "'" + cell
    return cell


def restored(name: str) -> str:
    return name[1:] if name.startswith("'") and inert(name[1:]) == name else name


def write_table(
    path: PathLike, header: Sequence[object], rows: Iterable[Sequence[object]], separator: str = ","
) -> None:
    """Replace a CSV file, or write standard output for "-"."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    write_text(path, text.getvalue())
