"""The flags of every command that reads counts, and the line that says what was read."""

import argparse
import sys

from dmref.cli import paths
from dmref.cli.progress import Meter
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.errors import listing, plural
from dmref.files.count_files import read_with_remarks
from dmref.files.formats import FORMATS
from dmref.files.options import CHOICES, Options

FLAGS = {
    "format": "the file's format (default: recognised from its content)",
    "samples": "whether each row or each column is a sample",
    "vocabulary": "a file of the categories' names, one a line",
    "columns": "the columns of counts, by name, number or range: boys,girls or 2-9",
    "frequency": "the column that says how many times each row was seen",
    "trials": "the column of trials, beside one of successes",
    "long": "a long table's three columns: SAMPLE,CATEGORY,COUNT",
    "header": "whether the first row holds names",
    "row_names": "whether the first column holds names",
    "totals": "what to do with a row or column that looks like a total",
    "empty": "read an empty cell as 0",
    "decimal": "the decimal mark; the other mark then groups thousands",
    "label": "the label to read from a mothur file, or the type of feature from a 10x folder",
    "sheet": "the sheet to read from a workbook, by name or number",
    "first_id": "the id of the first category, where it is not the format's own",
    "encoding": "the text's encoding, such as cp1252 or utf-16 (default: UTF-8)",
}
METAVARS = {
    "trials": "COLUMN",
    "long": "LIST",
    "vocabulary": "FILE",
    "columns": "LIST",
    "frequency": "COLUMN",
    "encoding": "NAME",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading counts (gzipped or not, or - for stdin)").add_argument
    allowed = CHOICES | {"format": tuple(FORMATS)}
    for name, text in FLAGS.items():
        flag, choices = "--" + name.replace("_", "-"), allowed.get(name)
        if choices == (True, False):
            add(flag, action=argparse.BooleanOptionalAction, help=text)
        elif choices:
            add(flag, type=type(choices[0]), choices=choices, help=text)
        else:
            kind = paths.Input if name == "vocabulary" else str
            add(flag, type=kind, metavar=METAVARS.get(name), help=text)
    add(
        "--no-trials",
        dest="trials",
        action="store_const",
        const=False,
        help="two columns count different outcomes",
    )
    add(
        "--drop-new-categories",
        action="store_true",
        help="leave out the categories that the model, or the data it is fitted to, lack",
    )


def read(
    path: str, arguments: argparse.Namespace, like: Counts | DirichletMixture | None = None
) -> Counts:
    """The counts in a file, with the categories of `like` where both have names.

    What was read goes to standard error, so that a misreading shows.
    """
    options = Options(**{name: getattr(arguments, name) for name in FLAGS})
    name = "standard input" if path == "-" else path
    with Meter(f"reading {name}"):
        counts, remarks, _ = read_with_remarks(path, options)
    if any("\\x" in name for name in (counts.sample_names or ()) + (counts.category_names or ())):
        remarks.append("some names are not UTF-8 (--encoding cp1252 may mend them)")
    print(f"{name}: {', '.join([_shape(counts), *remarks])}", file=sys.stderr)
    if like is None:
        return counts
    matched = counts.ordered_like(like.category_names, arguments.drop_new_categories)
    before, after = (c.category_names or () for c in (counts, matched))
    if absent := sorted(set(after) - set(before)):
        print(f"{name}: counted as 0, being absent: {listing(absent)}", file=sys.stderr)
    if new := sorted(set(before) - set(after)):
        print(f"{name}: left out, being new: {listing(new)}", file=sys.stderr)
    return matched


def _shape(counts: Counts) -> str:
    samples = sum(counts.frequencies)
    rows = "" if samples == len(counts) else f" in {len(counts):,} rows"
    categories = "category" if counts.categories == 1 else "categories"
    return f"{samples:,} {plural('sample', samples)}{rows} x {counts.categories:,} {categories}"
