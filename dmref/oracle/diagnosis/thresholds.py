"""Thresholds: places where the error jumps, as where one formula gives way to another."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dmref.oracle.cases.arguments import count_vectors, flattened, total_count
from dmref.oracle.cases.case import Case
from dmref.oracle.diagnosis import editing
from dmref.oracle.diagnosis.editing import Place
from dmref.oracle.diagnosis.judge import Judge
from dmref.oracle.grading.outcomes import Outcome
from dmref.oracle.targets.protocol import plain

JUMP = 100  # the least ratio of the errors on the two sides
FACTORS = (1.003, 1.03, 1.3, 3, 100, 1e6, 1e20)  # how far to look for a smaller error
PROBES = (1, 30, 1_000, 30_000)  # distances from a threshold, in margins, that must agree
MOST_NUMBERS = 12

Quantities = dict[str, float]


@dataclass(frozen=True)
class Threshold:
    operation: str
    quantity: str  # such as "alpha + x", or one number of the case, such as "alpha[0]"
    value: float
    below: float  # the error on each side
    above: float
    case: Case  # just on the worse side

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "case"}
        return fields | {"arguments": plain(self.case.arguments)}


def thresholds(judge: Judge, starts: Iterable[Outcome], deadline: float) -> list[Threshold]:
    """Move each number of each case both ways, and bisect wherever the error falls."""
    found: dict[tuple[str, str, str], Threshold] = {}
    for start in starts:
        if time.monotonic() > deadline:
            break
        judge.progress(f"looking for a threshold in {start.case.operation}")
        numbers = editing.numbers_of(start.case)
        free = [p for p in numbers if p[0] not in editing.SUM_TO_ONE and math.isfinite(numbers[p])]
        # A parameter locates a threshold exactly, and a count only to the nearest whole number.
        for kind in float, int:
            places = [place for place in free if type(numbers[place]) is kind][:MOST_NUMBERS]
            lines = (_Line(judge, start.case, place, deadline) for place in places)
            if jumps := [jump for line in lines for jump in line.jumps(start.error_size)]:
                for jump in jumps:
                    found.setdefault((jump.operation, jump.quantity, f"{jump.value:.3g}"), jump)
                break
    return list(found.values())


class _Line:
    """The cases that differ from one case in one number."""

    def __init__(self, judge: Judge, case: Case, place: Place, deadline: float) -> None:
        self.judge, self.case, self.place, self.deadline = judge, case, place, deadline
        self.dtype, self.start = judge.settings.domain.dtype, editing.numbers_of(case)[place]
        self.u = float(self.dtype.unit_roundoff)

    def at(self, value: float) -> Case:
        return editing.with_numbers(self.case, {self.place: value}, self.dtype)

    def error(self, value: float) -> float:
        """The error at this value, clamped to between u and 1; NaN if the case cannot be judged."""
        in_time = time.monotonic() < self.deadline and math.isfinite(value)
        outcome = self.judge.outcome(self.at(value)) if in_time else None
        return min(max(outcome.error_size, self.u), 1) if outcome else math.nan

    def jumps(self, error: float) -> Iterator[Threshold]:
        for power in 1, -1:
            for factor in FACTORS:
                good = type(self.start)(self.start * factor**power)
                if (small := self.error(good)) * JUMP < min(error, 1):
                    bad, good = self.bisect(self.start, min(error, 1), good, small)
                    if sides := self.sides(bad, good):
                        yield self.threshold(bad, good, *sides)
                    break

    def bisect(self, bad: float, large: float, good: float, small: float) -> tuple[float, float]:
        """Two adjacent values around a jump. Each step keeps the half whose error changes more."""
        while (middle := self.between(bad, good)) not in (bad, good):
            if math.isnan(error := self.error(middle)):
                break
            if large / error > error / small:
                good, small = middle, error
            else:
                bad, large = middle, error
        return bad, good

    def between(self, one: float, other: float) -> float:
        far_apart = min(one, other) > 0 and max(one, other) > 4 * min(one, other)
        if type(one) is int:
            return math.isqrt(one * int(other)) if far_apart else (one + other) // 2
        middle = math.sqrt(one) * math.sqrt(other) if far_apart else one / 2 + other / 2
        return self.dtype.round(middle)

    def sides(self, bad: float, good: float) -> tuple[float, float] | None:
        """The errors on both sides, if several probes agree. Rounding noise would not."""
        if type(bad) is int:
            distances: list[float] = [0, 1, 2]
        else:
            margin = 16 * self.u * max(abs(bad), abs(good))
            distances = [margin * probe for probe in PROBES if probe * self.u < 1e-5]
        direction = 1 if good > bad else -1
        large = [self.error(bad - direction * distance) for distance in distances]
        small = [self.error(good + direction * distance) for distance in distances]
        if not distances or any(map(math.isnan, large + small)):
            return None
        return (max(large), max(small)) if min(large) > JUMP * max(small) else None

    def threshold(self, bad: float, good: float, large: float, small: float) -> Threshold:
        name, position = self.place
        is_list = isinstance(self.case.arguments[name], list)
        quantity, value = f"{name}[{position}]" if is_list else name, max(bad, good)
        for candidate, total in _quantities(self.at(value), self.place).items():
            if self.follows(candidate, bad, good):
                quantity, value = candidate, total
                break
        errors = (large, small) if bad < good else (small, large)
        return Threshold(self.case.operation, quantity, value, *errors, self.at(bad))

    def follows(self, quantity: str, bad: float, good: float) -> bool:
        """Whether the jump stays at one value of the quantity while the other numbers change."""
        others = {
            place: number + 1 if type(number) is int else number * 1.01
            for place, number in editing.numbers_of(self.case).items()
            if place != self.place and place[0] not in editing.SUM_TO_ONE
        }
        changed = editing.with_numbers(self.case, others, self.dtype)
        before, after = (_quantities(case, self.place)[quantity] for case in (self.case, changed))
        shift = before - after
        slack = 0 if type(bad) is int else 64 * self.u * abs(after)
        direction = 1 if good > bad else -1
        line = _Line(self.judge, changed, self.place, self.deadline)
        return (
            line.sides(bad + shift - direction * slack, good + shift + direction * slack)
            is not None
        )


def _quantities(case: Case, place: Place) -> Quantities:
    """The sums that code may compare with a constant, and that have this number as a term."""
    name, position = place
    given, number = case.arguments, flattened(case.arguments[name])[position]
    if case.is_batch:
        return {}
    found, n = {name: number}, total_count(given)
    if name == "x":
        found["n"] = sum(given["x"])
    if name in ("alpha", "a", "b"):
        total = "sum(alpha)" if name == "alpha" else "a + b"
        found[total] = math.fsum(case.alphas)
        if len(rows := count_vectors(given)) == 1:
            count = {"alpha": "x", "a": "k", "b": "n - k"}[name]
            category = position + 1 if name == "b" else position
            found[f"{name} + {count}"] = number + rows[0][category]
        if n is not None:
            found[f"{total} + n"] = found[total] + n
    return found
