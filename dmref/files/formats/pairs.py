"""Corpora with a document a line, as `id:count` pairs.

dm:     1:2 7:1      ids from 1
LDA-C:  2 0:2 6:1    the number of pairs first, and ids from 0
"""

import re
from functools import partial
from itertools import islice

from dmref.counts import Counts
from dmref.errors import InvalidValueError, quote
from dmref.files import limits, numerals
from dmref.files.options import Format, Options, Reading
from dmref.files.source import Source

FIRST_ID = {"dm": 1, "ldac": 0}
PAIRS = re.compile(r"(\d+\s+)?-?\d+:[^\s,;]+(\s+\S*:\S*|$)")


def _recognises(format: str, source: Source) -> bool:
    lines = (line for _, line in source.lines() if line != "0")  # "0" is an empty LDA-C document
    found = next(filter(None, map(PAIRS.match, islice(lines, 3))), None)
    return found is not None and format == ("ldac" if found[1] else "dm")


def _read(source: Source, options: Options) -> Reading:
    source.check_rows()
    first_id = FIRST_ID[str(options.format)] if options.first_id is None else options.first_id
    pairs, rows = numerals.ParseCache(partial(_pair, first_id)), []
    is_ldac = options.format == "ldac"
    for number, line in source.lines():
        words = line.split()
        if is_ldac:
            declared = words.pop(0)
            if declared != str(len(words)):
                message = f"LDA-C starts a line with its number of pairs, here {len(words)}, not "
                raise source.error(message + quote(declared), number, 1)
        rows.append(_row(pairs.each(words, source, number, start=2 if is_ldac else 1)))
    categories = 1 + max((category for category, _ in pairs.values()), default=-1)
    return Reading(Counts(tuple(rows), categories, (1,) * len(rows)), [f"ids from {first_id}"])


def _pair(first_id: int, pair: str) -> tuple[int, int]:
    word, colon, count = pair.partition(":")
    if not (colon and word.isdigit()):
        raise InvalidValueError(f"{quote(pair)} is not a pair id:count")
    category = numerals.size(word, limits.MAX_CATEGORIES, "on an id") - first_id
    if category < 0:
        raise InvalidValueError(f"{quote(pair)} has id 0; if ids start at 0, pass --first-id 0")
    return category, numerals.count(count)


def _row(pairs: list[tuple[int, int]]) -> dict[int, int]:
    """The row of these pairs, in which a category that is listed twice adds up."""
    row: dict[int, int] = {}
    for category, count in pairs:
        if count:
            row[category] = row.get(category, 0) + count
    return row


def _write(format: str, counts: Counts) -> str:
    first_id, last = FIRST_ID[format], counts.categories - 1
    last_is_unseen = not any(last in row for row in counts.rows)
    lines = []
    for i, row in enumerate(counts.rows):
        pairs = sorted(row.items())
        # A count of 0 keeps the size of the lexicon, and an empty document from being skipped.
        if (i == 0 and last_is_unseen) or (format == "dm" and not pairs):
            pairs.append((last, 0))
        words = [f"{category + first_id}:{count}" for category, count in pairs]
        lines.append(" ".join([str(len(words)), *words] if format == "ldac" else words) + "\n")
    return "".join(lines)


DM = Format("dm format", partial(_recognises, "dm"), _read, partial(_write, "dm"), ("first_id",))
LDAC = Format("LDA-C", partial(_recognises, "ldac"), _read, partial(_write, "ldac"), ("first_id",))
