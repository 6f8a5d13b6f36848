"""Patterns in numbers that true counts seldom show, and names, totals and frequencies do."""

from collections.abc import Sequence
from itertools import pairwise

Matrix = Sequence[Sequence[int]]

# A longer list of names may be a vocabulary, where "total" and "year" are words like any other.
MAX_SUSPECTED_NAMES = 100


def suspects(length: int) -> Sequence[int]:
    return range(length) if length <= MAX_SUSPECTED_NAMES else (0, 1, length - 2, length - 1)


def is_numbering(values: Sequence[int]) -> bool:
    """Whether numbers rise as labels do, for longer than counts would by chance.

    >>> is_numbering([1, 2, 3]), is_numbering([2019, 2020]), is_numbering([3, 5, 9])
    (True, True, False)
    """
    if len(values) < 2 or not all(a < b for a, b in pairwise(values)):
        return False
    steps = {b - a for a, b in pairwise(values)}
    if len(steps) > 1:
        return len(values) >= (5 if max(steps) == 2 else 8)
    if steps != {1}:
        return len(values) >= 4
    # Large counts seldom lie side by side, and numbering mostly starts at 0 or 1.
    return len(values) >= (2 if values[0] >= 1_000 else 4 if 1 < values[0] < 100 else 3)


def summing_line(lines: Matrix) -> int | None:
    """The last or first of these rows or columns, if it is the sum of two or more others."""
    if len(lines) < 3 or len(lines[0]) < 2:
        return None
    for i in (len(lines) - 1, 0):
        adds_up = all(2 * x == sum(line[j] for line in lines) for j, x in enumerate(lines[i]))
        if adds_up and sum(lines[i]) >= 10 and sum(map(any, lines)) >= 3:
            return i
    return None


def is_like_header(values: Matrix) -> bool:
    first, totals = list(values[0]), set(map(sum, values[1:]))
    if not totals or totals == {sum(first)} or is_numbering(values[1]):
        return False
    if first in ([0, 1], [1, 2, 3]):  # common as counts too, so the row must also stand apart
        return len(values) > 3 and (len(totals) == 1 or min(totals) > 2 * sum(first) + 2)
    return is_numbering(first)


def lists_outcomes(values: Matrix, place: int) -> bool:
    """A frequency table lists each outcome of n trials once, beside how often it was seen."""
    n = sum(values[0]) - values[0][place]
    if len(values) < 3 or n < 2 or any(sum(row) - row[place] != n for row in values):
        return False
    outcomes = {(*row[:place], *row[place + 1 :]) for row in values}
    return len(outcomes) == len(values) and len({row[place] for row in values}) > 1
