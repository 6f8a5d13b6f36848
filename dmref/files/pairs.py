"""Corpora with a document a line, as `id:count` pairs.

dm:     1:2 7:1      ids from 1
LDA-C:  2 0:2 6:1    the number of pairs first, and ids from 0
"""

from collections.abc import Iterator

from dmref.counts import Counts
from dmref.errors import DmrefError, InvalidValueError, quote
from dmref.files import limits, numerals
from dmref.files.options import Options, Reading
from dmref.files.source import Source

FIRST_ID = {"dm": 1, "ldac": 0}


class _Pairs(dict[str, tuple[int, int]]):
    """(category, count) for each spelling of a pair. A corpus has few, so each is parsed once."""

    def __init__(self, first_id: int) -> None:
        self.first_id = first_id

    def __missing__(self, pair: str) -> tuple[int, int]:
        word, colon, count = pair.partition(":")
        if not (colon and word.isdigit()):
            raise InvalidValueError(f"{quote(pair)} is not a pair id:count")
        category = numerals.size(word, limits.MAX_CATEGORIES, "on an id") - self.first_id
        if category < 0:
            raise InvalidValueError(
                f"{quote(pair)} has id 0, where ids start at 1; if yours start at 0, "
                "pass --first-id 0"
            )
        self[pair] = parsed = category, numerals.count(count)
        return parsed


def read(source: Source, options: Options) -> Reading:
    source.check_rows()
    first_id = FIRST_ID[str(options.format)] if options.first_id is None else options.first_id
    pairs, rows = _Pairs(first_id), []
    skipped = int(options.format == "ldac")
    for number, line in source.lines():
        words = line.split()
        if skipped and (declared := words.pop(0)) != str(len(words)):
            message = f"LDA-C starts a line with its number of pairs, here {len(words)}, not "
            raise source.error(message + quote(declared), number, 1)
        try:
            rows.append(_row(list(map(pairs.__getitem__, words))))
        except DmrefError as error:
            column = next(i for i, word in enumerate(words, 1 + skipped) if word not in pairs)
            raise source.error(error, number, column) from None
    categories = 1 + max((category for category, _ in pairs.values()), default=-1)
    return Reading(Counts(tuple(rows), categories, (1,) * len(rows)), [f"ids from {first_id}"])


def _row(pairs: list[tuple[int, int]]) -> dict[int, int]:
    row = dict(pairs)
    if len(row) < len(pairs) or not all(row.values()):
        row = {}
        for category, count in pairs:
            if count:
                row[category] = row.get(category, 0) + count
    return row


def lines(counts: Counts, format: str) -> Iterator[str]:
    first_id, last = FIRST_ID[format], counts.categories - 1
    last_is_unseen = not any(last in row for row in counts.rows)
    for i, row in enumerate(counts.rows):
        pairs = sorted(row.items())
        # A count of 0 keeps the size of the lexicon, and an empty document from being skipped.
        if (i == 0 and last_is_unseen) or (format == "dm" and not pairs):
            pairs.append((last, 0))
        words = [f"{category + first_id}:{count}" for category, count in pairs]
        yield " ".join([str(len(words)), *words] if format == "ldac" else words)
