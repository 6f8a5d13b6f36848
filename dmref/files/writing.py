"""Writing counts in any of the formats that are read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import TypeVar

from dmref.counts import Counts, as_counts
from dmref.distributions.count_vectors import dense
from dmref.errors import TooLargeError
from dmref.files import limits, pairs, triples
from dmref.files.atomic import write_text
from dmref.files.options import Options
from dmref.files.source import PathLike
from dmref.files.spreadsheet import write_table

Item = TypeVar("Item")


def write_counts(counts: object, path: PathLike, format: str = "csv") -> None:
    """Replace a file by these counts, or write standard output for "-".

    `counts` is anything that `as_counts` takes. A row is written as often as its frequency says.
    """
    Options(format=format)  # refuses a format that is not known
    table = _expanded(as_counts(counts))
    if format in ("csv", "tsv", "mothur"):
        _write_dense(table, path, format)
    else:
        lines = pairs.lines if format in pairs.FIRST_ID else triples.lines
        write_text(path, "".join(line + "\n" for line in lines(table, format)))


def _expanded(counts: Counts) -> Counts:
    if (size := sum(counts.frequencies)) > limits.MAX_SAMPLES:
        raise TooLargeError(f"{size:,} rows are past the limit of {limits.MAX_SAMPLES:,} in a file")

    def repeated(items: Iterable[Item]) -> tuple[Item, ...]:
        return tuple(chain.from_iterable(map(repeat, items, counts.frequencies)))

    names = counts.sample_names and repeated(counts.sample_names)
    return replace(counts, rows=repeated(counts.rows), frequencies=(1,) * size, sample_names=names)


def _write_dense(counts: Counts, path: PathLike, format: str) -> None:
    if len(counts) * counts.categories > limits.MAX_WRITTEN_CELLS:
        raise TooLargeError(
            f"a table of {len(counts):,} x {counts.categories:,} is past the limit of "
            f"{limits.MAX_WRITTEN_CELLS:,} cells; write a sparse format, such as ldac"
        )
    header = counts.category_names or [f"x{k + 1}" for k in range(counts.categories)]
    names = counts.sample_names or [f"s{i + 1}" for i in range(len(counts))]
    starts: Iterable[Sequence[object]] = [()] * len(counts)
    if format == "mothur":
        header = ["label", "Group", "numOtus", *header]
        starts = (("unique", name, counts.categories) for name in names)
    elif counts.sample_names or counts.category_names:
        # Under the corner "sample" even names that are numbers read back as names.
        header, starts = ["sample", *header], ((name,) for name in names)
    rows = (
        (*start, *dense(row, counts.categories))
        for start, row in zip(starts, counts.rows, strict=True)
    )
    write_table(path, header, rows, "," if format == "csv" else "\t")
