"""Telling a slow sampler from one that hangs.

An urn takes time in proportion to n, and is right all the same. So a large case is approached in
steps, each of GROWTH times the work of the last. A slow sampler shows itself while its answers
still come quickly, and gets a smaller case. One that stops answering after a quick step hangs.
"""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

GROWTH = 8
FIRST_N = 64
QUICK_BALLS = 200_000  # so many balls take an urn in plain Python about half a second
# The parts of the time limit that a case may take: a fixed one, and one to pass on each number.
TIME_PER_CASE, TIME_PER_NUMBER = 1 / 120, 1 / 6_000_000


class Work(NamedTuple):
    n: int
    size: int


def within_time(
    work: Work, categories: int, calls: int, ask: Callable[[Work], object], limit: float
) -> Work:
    """The work, or as much of it as the sampler can do `calls` times well within the time limit."""
    draws = work.size * calls
    # A plain urn searches through the categories for each ball.
    if (
        work.n * draws * (1 + categories / 30) <= QUICK_BALLS
        and draws * categories <= QUICK_BALLS / 10
    ):
        return work
    allowance = limit * (TIME_PER_CASE + TIME_PER_NUMBER * draws * categories)
    overhead = _seconds(ask, Work(min(work.n, 1), 1), 0)
    for step in _steps(work):
        seconds = _seconds(ask, step, overhead + allowance / GROWTH / calls) - overhead
        if seconds > allowance / GROWTH / calls:
            size = int(step.size * allowance / calls / seconds)
            return Work(step.n, max(min(size, work.size), 1))
    return work


def _steps(work: Work) -> Iterator[Work]:
    """Ever larger parts of the work: first n grows, and then the size."""
    yield from (Work(n, 1) for n in _towards(work.n) if n >= FIRST_N)
    yield from (Work(work.n, size) for size in dict.fromkeys([1, *_towards(work.size)]))


def _towards(number: int) -> list[int]:
    """The numbers that lead up to this one by factors of GROWTH.

    >>> _towards(1000)
    [1, 15, 125]
    """
    return [*_towards(number // GROWTH), number // GROWTH] if number >= GROWTH else []


def _seconds(ask: Callable[[Work], object], work: Work, expected: float) -> float:
    """The time for some work. A long one is measured again, since it may include compiling."""

    def once() -> float:
        start = perf_counter()
        ask(work)
        return perf_counter() - start

    seconds = once()
    return seconds if seconds <= expected else min(seconds, once())
