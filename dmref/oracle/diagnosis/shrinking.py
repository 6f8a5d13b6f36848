"""Shrinking: from a failing case to a small one, with round numbers, that fails in the same way."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from dmref.arithmetic import FLOAT64, FORMATS, BinaryFormat, decimal_context
from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import shortest
from dmref.oracle.diagnosis import editing
from dmref.oracle.diagnosis.editing import Place
from dmref.oracle.grading.outcomes import Outcome

Item = TypeVar("Item")

BUDGET = 300  # for one failure, where a try of a small, quick case costs 1
SECONDS = 10  # for one failure; only a slow target reaches this
LEAST_TRIES = 10  # however costly the operation
NUMBERS_PER_TRY = 5_000  # a case with more numbers than this counts as several tries
STOP_COSTS = {"crash": 8, "malformed": 2, "hang": BUDGET}  # these start the target again
MOST_BLOCKS = 16  # a longer list is not tried item by item


def shortened(items: Sequence[Item], least: int, keep: Callable[[list[Item]], bool]) -> list[Item]:
    """Few of the items, in order, for which `keep` holds: delta debugging (Zeller 2002).

    >>> shortened(range(1000), 1, lambda kept: {7, 400} <= set(kept))
    [7, 400]
    """
    kept = list(items)
    # Bisect on the length first. It is all that matters where a buffer is too short.
    too_few = least - 1
    while too_few + 1 < len(kept):
        middle = too_few + 1 if too_few < least else (too_few + len(kept)) // 2
        if keep(kept[:middle]):
            kept = kept[:middle]
        else:
            too_few = middle
    width = (len(kept) + 1) // 2
    while width and len(kept) <= MOST_BLOCKS * width:
        start = 0
        while start < len(kept):
            rest = kept[:start] + kept[start + width :]
            if len(rest) >= least and keep(rest):
                kept = rest
            else:
                start += width
        width = (width + 1) // 2 if width > 1 else 0
    return kept


class Shrinker:
    """It shrinks one failure. `retry` gives a case's outcome if it fails alike, at this `cost`."""

    def __init__(
        self,
        failure: Outcome,
        dtype: BinaryFormat,
        cost: int,
        retry: Callable[[Case], Outcome | None],
    ) -> None:
        self.failure, self.dtype, self.retry = failure, dtype, retry
        self.cost, self.budget = min(cost, BUDGET // LEAST_TRIES), BUDGET
        self.deadline = time.monotonic() + SECONDS
        self.tried: set[int] = set()

    def smallest(self) -> Outcome:
        """Take any simpler case that fails alike, until there is none or the budget is spent."""
        before = None
        while before is not self.failure and self.can_go_on():
            before = self.failure
            if editing.size_of(before.case) > NUMBERS_PER_TRY:  # equal numbers make each try quick
                self.round_groups(_by_argument(before.case))
            for axis in editing.AXES:
                self.shorten(axis)
            self.round_groups(_groups(self.failure.case))
        return self.failure

    def can_go_on(self) -> bool:
        return self.budget > 0 and time.monotonic() < self.deadline

    def accepts(self, case: Case) -> bool:
        key = hash((editing.size_of(case), *flattened(list(case.arguments.values()))))
        if key in self.tried:
            return False
        self.tried.add(key)
        self.budget -= self.cost + editing.size_of(case) // NUMBERS_PER_TRY
        if outcome := self.retry(case):
            self.failure = outcome
            self.budget -= STOP_COSTS.get(outcome.problem, 0)
        return outcome is not None

    def shorten(self, axis: str) -> None:
        case = self.failure.case

        def keep(kept: list[int]) -> bool:
            if not self.can_go_on():
                return False
            return self.accepts(editing.edited(case, editing.taken(case, axis, kept), self.dtype))

        shortened(range(editing.length_along(case, axis)), 2 if axis == "categories" else 1, keep)

    def round_groups(self, groups: list[list[Place]]) -> None:
        for group in groups:
            while self.can_go_on() and self.round_group(group):
                pass

    def round_group(self, group: list[Place]) -> bool:
        """Give all of these numbers rounder values at once."""
        case = self.failure.case
        numbers, limit = editing.numbers_of(case), complexity(case, self.dtype) - 1e-9
        options = [_rounder(numbers[place]) for place in group]
        for values in dict.fromkeys(zip(*options, strict=True)):
            changes = dict(zip(group, values, strict=True))
            candidate = editing.with_numbers(case, changes, self.dtype)
            if not self.can_go_on():
                break
            if complexity(candidate, self.dtype) < limit and self.accepts(candidate):
                return True
        return False


def complexity(case: Case, dtype: BinaryFormat) -> float:
    """How far a case is from simple. Each number adds its figures and its decades from 1."""
    repeats = Counter(flattened(list(case.arguments.values())))
    return sum(times * _cost(number, dtype.name) for number, times in repeats.items())


@lru_cache(maxsize=2**16)
def _cost(number: float, dtype: str) -> float:
    if number == 0 or math.isinf(number):
        return 1
    exact = dtype == FLOAT64.name or isinstance(number, int)
    text = repr(number) if exact else shortest(number, FORMATS[dtype])
    figures = text.partition("e")[0].replace(".", "").strip("-0")
    return 2 + abs(math.log10(abs(number))) + (len(figures) if figures != "1" else 0)


def _by_argument(case: Case) -> list[list[Place]]:
    places = editing.numbers_of(case)
    groups = ([place for place in places if place[0] == name] for name in case.arguments)
    return list(filter(None, groups))


def _groups(case: Case) -> list[list[Place]]:
    """All the counts, all the parameters, each argument, and then smaller and smaller blocks."""
    numbers = editing.numbers_of(case)
    by_type = [[p for p in numbers if type(numbers[p]) is kind] for kind in (int, float)]
    arguments = _by_argument(case)
    blocks = [block for group in arguments for block in _blocks(group)]
    return [group for group in by_type if group] + arguments + blocks


def _blocks(places: list[Place]) -> Iterator[list[Place]]:
    width = -(-len(places) // MOST_BLOCKS)
    return (places[start : start + width] for start in range(0, len(places), width))


@lru_cache(maxsize=2**16, typed=True)
def _rounder(number: float) -> tuple[float, ...]:
    """Rounder numbers to try for this one, largest change first. There are always equally many."""
    context = decimal_context(6)
    value = context.create_decimal(repr(abs(number))) if math.isfinite(number) else Decimal(0)
    decade = value.adjusted() if value else 0
    inward = -1 if decade > 0 else 1
    decades = [0, int(decade / 2), int(decade * 3 / 4), decade + inward, decade, decade + 1]
    powers = [context.power(10, exponent) for exponent in decades]
    figures = [
        decimal_context(digits, rounding).plus(value)
        for digits in (1, 2, 4)
        for rounding in ("ROUND_DOWN", "ROUND_UP")
    ]
    sign = -1 if number < 0 else 1
    options = [sign * type(number)(option) for option in (*powers, *figures)]
    if type(number) is int:
        return 0, *options, number // 2, number - sign
    return 0.0 if number < 0 else number, *options, 0.5, 3.0
