"""Vocabularies: the categories' names, one a line, alone or after an id and a tab."""

import re
from dataclasses import replace

from dmref.counts import Counts
from dmref.files.formats.pairs import FIRST_ID
from dmref.files.options import Options
from dmref.files.source import Source

NUMBERED = re.compile(r"([0-9]{1,9})\t([^\t]+)(?:\t.*)?")
CORPORA = ("dm", "ldac", "uci", "mtx")  # these need not use, or declare, the last words


def read_vocabulary(source: Source) -> tuple[str, ...]:
    return _read(source)[0]


def _read(source: Source) -> tuple[tuple[str, ...], int | None]:
    """The names, and their first id if they have ids.

    A gap is refused: skipping it or not would shift every later name.
    """
    lines = [line.strip(" \t") for line in source.text.rstrip("\n \t").split("\n")]
    if "" in lines:
        raise source.error("is empty, where a category's name is due", lines.index("") + 1)
    # gensim puts the number of documents first, and sorts its lines by word.
    entries = lines[1:] if lines[0].isdigit() else lines
    matches = list(map(NUMBERED.fullmatch, entries))
    numbered = sorted((int(match[1]), match[2]) for match in matches if match)
    if not numbered or len(numbered) < len(matches):
        return tuple(lines), None
    first = min(numbered[0][0], 1)
    for expected, (found, _) in enumerate(numbered, first):
        if found != expected:
            problem = (
                f"lacks the id {expected}" if found > expected else f"has the id {found} twice"
            )
            raise source.error(f"{problem}, and each category needs one name")
    return tuple(name for _, name in numbered), first


def named(counts: Counts, source: Source, options: Options, remarks: list[str]) -> Counts:
    """The counts with the names in the vocabulary `source`. Unused names add to `remarks`."""
    names, first = _read(source)
    if options.format in FIRST_ID and options.samples != "columns":
        _check_first_id(counts, source, options, len(names), first)
    unused = len(names) - counts.categories
    allows_unused = options.format in CORPORA and options.samples != "columns"
    may_be_transposed = options.format == "mtx" and len(names) == len(counts)
    if unused < 0 or (unused > 0 and (may_be_transposed or not allows_unused)):
        message = f"has {len(names):,} names, but the counts have {counts.categories:,} categories"
        if len(names) == len(counts):
            other = "rows" if options.samples == "columns" else "columns"
            message += f"; pass --samples {other} if the samples are in {other}"
        raise source.error(message)
    if unused:
        remarks.append(f"the last {unused:,} of the vocabulary's names never occur")
    return replace(counts, categories=len(names), category_names=names)


def _check_first_id(
    counts: Counts, source: Source, options: Options, size: int, first: int | None
) -> None:
    """Stop if the corpus may count its ids from another number than its format does."""
    assumed = FIRST_ID[str(options.format)]
    if options.first_id is not None or (assumed == 0 and any(0 in row for row in counts.rows)):
        return
    if first not in (None, assumed):
        raise source.error(
            f"counts its ids from {first}, and the corpus's format from {assumed}; pass "
            f"--first-id {first} if they are the same ids, or --first-id {assumed} if not"
        )
    if assumed == 0 and size + 1 == counts.categories:
        raise source.error(
            f"has {size:,} names, but the counts have {counts.categories:,} categories; "
            "pass --first-id 1 if their ids start at 1"
        )
