"""Reading counts: recognise the format, and hand the text to its reader."""

import csv
from dataclasses import replace
from typing import Any

from dmref.estimation.counts import Counts, as_counts
from dmref.files import pairs
from dmref.files.options import Options, Reading
from dmref.files.source import PathLike, load


def read_counts(path: PathLike, **options: Any) -> Counts:
    return read_with_remarks(path, Options(**options)).counts


def read_with_remarks(path: PathLike, options: Options) -> Reading:
    source = load(path, options.encoding)
    first = next(source.lines())[1].split()
    if ":" in first[-1]:
        return pairs.read(source, replace(options, format="dm" if ":" in first[0] else "ldac"))
    header, *body = csv.reader(source.raw_lines())
    if header[0].isdigit():
        return Reading(as_counts([header, *body]), [])
    if header[0] == "Taxa":
        header, *body = map(list, zip(header, *body, strict=True))
    if body[0][0].isdigit():
        times = [row.pop() for row in body] if options.frequency else None
        return Reading(as_counts(body, times), [])  # type: ignore[arg-type]
    counts = as_counts([list(map(int, row[1:])) for row in body])
    names = tuple(row[0] for row in body)
    return Reading(replace(counts, sample_names=names, category_names=tuple(header[1:])), [])
