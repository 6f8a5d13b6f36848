"""Reading and writing counts, in whichever format."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from itertools import chain, repeat
from typing import Any

from dmref.counts import Counts, as_counts
from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError, quote
from dmref.files import limits
from dmref.files.atomic import write_text
from dmref.files.formats import FORMATS, pairs
from dmref.files.options import Format, Options, Reading
from dmref.files.source import PathLike, Source, load
from dmref.files.table import grid

COMMON_OPTIONS = ("format", "samples", "vocabulary", "encoding")


def read_counts(path: PathLike, **options: Any) -> Counts:
    """The counts in a file of any format, gzipped or not, or on standard input for "-".

    The keywords are the fields of `Options`, such as `samples="columns"` or `frequency="families"`.
    A file that can be understood in two ways raises an error that names the one to pass.
    """
    if unknown := set(options) - {field.name for field in fields(Options)}:
        raise InvalidTypeError(f"read_counts has no option {quote(min(unknown))}")
    return read_with_remarks(path, Options(**options)).counts


def read_with_remarks(path: PathLike, options: Options) -> Reading:
    source = load(path, options.encoding)
    if not source.text or source.text.isspace():
        raise source.error("is empty")
    options = replace(options, format=options.format or _recognised(source))
    title, _, read, _, own = _format(options.format)
    for name, value in vars(options).items():
        if value is not None and name not in COMMON_OPTIONS + own:
            raise source.error(f"--{name.replace('_', '-')} does not apply here ({title})")
    counts, remarks, samples = read(source, options)
    if not (len(counts) and counts.categories):
        raise source.error(f"has no counts ({title})")
    if samples := options.samples or samples:
        counts = counts.transposed() if samples == "columns" else counts
    remarks = [f"samples in {samples}"] * bool(samples) + [title] * (title != "table") + remarks
    if options.vocabulary is not None:
        counts = _named(counts, load(options.vocabulary, options.encoding), options, remarks)
    return Reading(counts, remarks, samples)


def _recognised(source: Source) -> str:
    """The format, from the text alone: a file's name says little, and a pipe has none."""
    if source.has_near_start(r"\A\s*(\{|\[\[)"):
        raise source.error("looks like JSON; export a table, as `biom convert --to-tsv` does")
    return next(name for name, format in FORMATS.items() if format.recognises(source))


def _format(name: str | None) -> Format:
    if name not in FORMATS:
        raise InvalidValueError(f"format must be one of {', '.join(FORMATS)}, not {quote(name)}")
    return FORMATS[name]


def read_vocabulary(source: Source) -> tuple[str, ...]:
    """A name a line. A gap is refused: skipping it or not would shift every later name."""
    names = tuple(line.strip() for line in source.text.rstrip().split("\n"))
    if "" in names:
        raise source.error("is empty, where a category's name is due", names.index("") + 1)
    return names


def _named(counts: Counts, source: Source, options: Options, remarks: list[str]) -> Counts:
    names = read_vocabulary(source)
    # A corpus of pairs does not say how many words there are, so it may use only the first ones.
    is_open = options.format in pairs.FIRST_ID and options.samples != "columns"
    if len(names) < counts.categories or (len(names) > counts.categories and not is_open):
        is_shifted = options.format == "ldac" and len(names) + 1 == counts.categories
        raise source.error(
            f"has {len(names):,} names, but the counts have {counts.categories:,} categories"
            + "; if their ids start at 1, pass --first-id 1" * is_shifted
        )
    if spare := len(names) - counts.categories:
        remarks.append(f"the last {spare:,} of the vocabulary's names never occur")
    return replace(counts, categories=len(names), category_names=names)


def write_counts(counts: object, path: PathLike, format: str = "csv") -> None:
    """Replace a file by these counts, or write standard output for "-".

    `counts` is anything that `as_counts` takes. A row is written as often as its frequency says.
    """
    write_text(path, _format(format).write(_expanded(as_counts(counts))))


def _expanded(counts: Counts) -> Counts:
    if (size := sum(counts.frequencies)) > limits.MAX_SAMPLES:
        raise TooLargeError(f"{size:,} rows are past the limit of {limits.MAX_SAMPLES:,} in a file")

    def repeated(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(chain.from_iterable(map(repeat, items, counts.frequencies)))

    names = counts.sample_names and repeated(counts.sample_names)
    return replace(counts, rows=repeated(counts.rows), frequencies=(1,) * size, sample_names=names)


def write_table(path: PathLike, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Replace a CSV file, or write standard output for "-"."""
    write_text(path, grid.joined(header, rows))
