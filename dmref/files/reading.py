"""Reading counts: recognise the format, run its reader, then turn and name the result."""

import re
from dataclasses import fields, replace
from itertools import islice
from typing import Any

from dmref.counts import Counts
from dmref.errors import InvalidTypeError, quote
from dmref.files import mothur, pairs, table, triples
from dmref.files.options import Options, Reading
from dmref.files.source import PathLike, Source, load

_TABLE = ("columns", "frequency", "header", "row_names", "totals", "empty", "decimal")

# Each format's name for people, its reader, and the options that it alone takes.
READERS = {
    "csv": ("table", table.read, _TABLE),
    "tsv": ("table", table.read, _TABLE),
    "dm": ("dm format", pairs.read, ("first_id",)),
    "ldac": ("LDA-C", pairs.read, ("first_id",)),
    "uci": ("UCI bag of words", triples.read_uci, ("first_id",)),
    "mtx": ("Matrix Market", triples.read_mtx, ("first_id",)),
    "mothur": ("mothur", mothur.read, ("label", "empty", "decimal")),
}
COMMON = ("format", "samples", "vocabulary", "encoding")

RECOGNISED_CHARACTERS = 100_000
PAIRS = re.compile(r"(\d+\s+)?-?\d+:[^\s,;]+(\s+\S*:\S*|$)")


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
    options = replace(options, format=options.format or recognise(source))
    title, reader, own = READERS[str(options.format)]
    for name, value in vars(options).items():
        if value is not None and name not in COMMON + own:
            raise source.error(f"--{name.replace('_', '-')} does not apply here ({title})")
    counts, remarks, samples = reader(source, options)
    if not (len(counts) and counts.categories):
        raise source.error(f"has no counts ({title})")
    if samples := samples or options.samples:
        counts = counts.transposed() if samples == "columns" else counts
    remarks = [f"samples in {samples}"] * bool(samples) + [title] * (title != "table") + remarks
    if options.vocabulary is not None:
        counts = _named(counts, load(options.vocabulary, options.encoding), options, remarks)
    return Reading(counts, remarks, samples)


def recognise(source: Source) -> str:
    """The format, from the text alone: a file's name says little, and a pipe has none."""
    start = source.text[:RECOGNISED_CHARACTERS]
    if re.search(r"^\s?%%MatrixMarket", start, re.IGNORECASE | re.MULTILINE):
        return "mtx"
    if re.search(mothur.HEADER, start, re.IGNORECASE | re.MULTILINE):
        return "mothur"
    if start.lstrip().startswith(("{", "[[")):
        raise source.error("looks like JSON; export a table, as `biom convert --to-tsv` does")
    lines = (line for _, line in source.lines() if line != "0")  # "0" is an empty LDA-C document
    for line in islice(lines, 3):
        if found := PAIRS.match(line):
            return "ldac" if found[1] else "dm"
    widths = [len(line.split()) * line[0].isdigit() for _, line in islice(source.lines(), 4)]
    return "uci" if widths == [1, 1, 1, 3] and not re.search("[,;]", start) else "csv"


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
