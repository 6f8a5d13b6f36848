"""Reading and writing counts, in whichever format."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from itertools import chain, repeat
from typing import Any

from dmref.counts import Counts, as_counts
from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError, quote
from dmref.files import limits, vocabulary
from dmref.files.atomic import write_text
from dmref.files.formats import FORMATS, WRITABLE, tenx
from dmref.files.options import Format, Options, Reading
from dmref.files.source import PathLike, Source, load, path_text
from dmref.files.table import grid

COMMON_OPTIONS = ("format", "samples", "vocabulary", "encoding")


def read_counts(path: PathLike, **options: Any) -> Counts:
    """The counts in a file of any format, gzipped or not, in a 10x folder, or on stdin for "-".

    The keywords are the fields of `Options`, such as `samples="columns"` or `frequency="families"`.
    A file that can be understood in two ways raises an error that names the one to pass.
    """
    if unknown := set(options) - {field.name for field in fields(Options)}:
        raise InvalidTypeError(f"read_counts has no option {quote(min(unknown))}")
    return read_with_remarks(path, Options(**options)).counts


def read_with_remarks(path: PathLike, options: Options) -> Reading:
    """The counts with a sample in each row, and remarks on how the file was understood."""
    path = path_text(path)
    if os.path.isdir(path):
        path = tenx.matrix_in(path)
    source = load(path, options.encoding, may_be_binary=True)
    if not source.binary and (not source.text or source.text.isspace()):
        raise source.error("is empty")
    options = replace(options, format=options.format or _recognised(source))
    format = _format(options.format, FORMATS)
    _check_options(source, format, options)
    counts, remarks, samples = format.read(source, options)
    if not (len(counts) and counts.categories):
        raise source.error(f"has no counts ({format.title})")
    if format.title != "table":
        remarks.insert(0, format.title)
    samples = options.samples or samples
    if samples:
        remarks.insert(0, f"samples in {samples}")
    if samples == "columns":
        counts = counts.transposed()
    if options.vocabulary is not None:
        words = load(options.vocabulary, options.encoding)
        counts = vocabulary.named(counts, words, replace(options, samples=samples), remarks)
    return Reading(counts, remarks, samples)


def _check_options(source: Source, format: Format, options: Options) -> None:
    for name, value in vars(options).items():
        has_no_effect = value is None or (name == "trials" and value is False)
        if not has_no_effect and name not in COMMON_OPTIONS + format.options:
            raise source.error(f"--{name.replace('_', '-')} does not apply here ({format.title})")


def _recognised(source: Source) -> str:
    """The format, from the content: a file's name says little, and a pipe has none."""
    name = next(name for name, format in FORMATS.items() if format.recognises(source))
    if name == "csv" and (source.binary or source.has_near_start(r"\A\s*\[\s*[\[{]")):
        kind = "an archive" if source.binary else "JSON"
        raise source.error(f"is {kind}, but not in a format that dmref reads; save it as CSV")
    return name


def _format(name: str | None, known: Collection[str]) -> Format:
    if name is None or name not in known:
        raise InvalidValueError(f"format must be one of {', '.join(known)}, not {quote(name)}")
    return FORMATS[name]


def write_counts(counts: object, path: PathLike, format: str = "csv") -> None:
    """Replace a file by these counts, or write standard output for "-".

    `counts` is anything that `as_counts` takes. A row is written as often as its frequency says.
    """
    if write := _format(format, WRITABLE).write:
        write_text(path, write(_expanded(as_counts(counts))))


def _expanded(counts: Counts) -> Counts:
    """The same data with each row repeated as often as its frequency says."""
    if (size := sum(counts.frequencies)) > limits.MAX_SAMPLES:
        raise TooLargeError(f"{size:,} rows are past the limit of {limits.MAX_SAMPLES:,} in a file")

    def repeated(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(chain.from_iterable(map(repeat, items, counts.frequencies)))

    names = repeated(counts.sample_names) if counts.sample_names else None
    return replace(counts, rows=repeated(counts.rows), frequencies=(1,) * size, sample_names=names)


def write_table(path: PathLike, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Replace a CSV file, or write standard output for "-"."""
    write_text(path, grid.joined(header, rows))
