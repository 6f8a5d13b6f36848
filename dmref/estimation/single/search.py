"""The search for every peak of the profile likelihood, which is a function of A alone.

It starts with the range of A in which a stationary point can lie (`proof.extent`), and halves each
range until the tangents at its ends show that it holds no stationary point, or at most one
(`proof.tangents`). If that succeeds everywhere, then there is a peak between two neighbouring
points just where the profile's slope changes from + to -.

The sign of that slope is the sign of R - M (see `proof.tangents`). A point where it is unknown is
passed over. R - M is monotone on each range beside it, and in the same direction on both, so
together they still hold at most one stationary point.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from dmref.errors import UndecidedError
from dmref.estimation.single.newton import (
    BLOCK_DIGITS,
    FLOAT_DIGITS,
    Linearisation,
    Scalar,
    halfway,
    newton_iterates,
)
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import Peak
from dmref.estimation.single.proof import extent
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.tangents import (
    Tangents,
    clearances,
    crosses_at_most_once,
    never_crosses,
)

Progress = Callable[[str, int, float], None]

PRECISIONS = (BLOCK_DIGITS, FLOAT_DIGITS, 24, 48, 96, 192, 384)
LARGEST_CONCENTRATION = Fraction(10**140)  # its square is still a float
UNBOUNDED_RANGE = 10**6  # times `extent.scale`: how far to look where no bound on A is known
WIDEST_UNPROVED = Fraction(3, 2)  # a range whose ends have a larger ratio is always halved
NARROWEST = 1 + Fraction(1, 10**10)  # the midpoints are placed in floats
MAX_POINTS = 3_000
MAX_TERMS = 10**8  # over all points, which is about half a minute
MIN_POINTS = 100  # so many are allowed on data of any size
NEARLY_BEST = 0.001  # the spread of the slopes under which a point is worth bounding


class Peaks(NamedTuple):
    found: list[Peak]
    rises_at_the_end: bool  # towards the multinomial limit
    is_complete: bool  # whether it is proved that there is no other


class Point(NamedTuple):
    alpha: list[Scalar]
    digits: int
    tangents: Tangents

    @property
    def concentration(self) -> Fraction:
        return self.tangents.concentration


def find_peaks(objective: Objective, progress: Progress | None = None) -> Peaks:
    search = _Search(objective, progress)
    is_complete = search.run()
    signed = [point for point in search.points if point.tangents.gap.sign]
    signed.sort(key=lambda point: point.concentration)
    found = []
    for left, right in pairwise(signed):
        if left.tangents.gap.sign > 0 > right.tangents.gap.sign:
            bracket = Range(left.concentration, right.concentration)
            start = Linearisation(objective, left.alpha, left.digits)
            found.append(Peak.within(bracket, start, search.report))
    return Peaks(found, signed[-1].tangents.gap.sign > 0, is_complete)


def first_guess(objective: Objective, concentration: Fraction) -> list[float]:
    """An alpha with this sum, in proportion to the rows that use each category: best at small A."""
    uses = [group.rows + float(objective.shape) for group in objective.statistics.groups]
    return _rescaled(objective, uses, concentration)


class _Search:
    def __init__(self, objective: Objective, progress: Progress | None) -> None:
        self.objective, self.progress, self.steps = objective, progress, 0
        self.points: list[Point] = []

    def report(self) -> None:
        self.steps += 1
        if self.progress:  # the search reads slopes only, and knows no likelihood
            self.progress("proof", self.steps, math.nan)

    def run(self) -> bool:
        """Add points until every range is settled, and say whether that was within the limits."""
        first, last, covers_all = self._ends()
        budget = min(MAX_POINTS, max(MIN_POINTS, MAX_TERMS // self.objective.statistics.cost))
        wide = [(first, last)]
        unsettled: list[tuple[Point, Point]] = []
        # The wide ranges are halved whatever that costs, so that the peaks are found in any case.
        while wide:
            for left, right in self._unsettled_halves(*wide.pop()):
                if right.concentration > left.concentration * WIDEST_UNPROVED:
                    wide.append((left, right))
                else:
                    unsettled.append((left, right))
        while unsettled:
            if len(self.points) + sum(_points_needed(*ends) for ends in unsettled) > budget:
                return False
            unsettled = [half for ends in unsettled for half in self._unsettled_halves(*ends)]
        return covers_all

    def _ends(self) -> tuple[Point, Point, bool]:
        """The first and last points, and whether every stationary point lies between them."""
        objective = self.objective
        low, high = extent.lowest_stationary(objective), extent.highest_stationary(objective)
        end = high or extent.scale(objective.statistics) * UNBOUNDED_RANGE
        end = min(2 * end, LARGEST_CONCENTRATION)
        first = self._add(first_guess(objective, low / 2), low / 2, needs_sign=True)
        last = self._add(_rescaled(objective, first.alpha, end), end, needs_sign=True)
        if high is None:
            return first, last, False
        return first, last, first.concentration < low and high < last.concentration

    def _unsettled_halves(self, left: Point, right: Point) -> list[tuple[Point, Point]]:
        target = halfway(left.concentration, right.concentration)
        means = [math.sqrt(a) * math.sqrt(b) for a, b in zip(left.alpha, right.alpha, strict=True)]
        # The middle will need the precision that both ends did, but floats get near it fastest.
        needed = min(left.digits, right.digits)
        precisions = [digits for digits in PRECISIONS if digits >= needed or digits == FLOAT_DIGITS]
        middle = self._add(_rescaled(self.objective, means, target), target, precisions)
        assert left.concentration < middle.concentration < right.concentration
        return [ends for ends in pairwise([left, middle, right]) if not _is_settled(*ends)]

    def _add(
        self,
        alpha: list[float],
        concentration: Fraction,
        precisions: Sequence[int] = PRECISIONS,
        needs_sign: bool = False,
    ) -> Point:
        """Add a point at this A, refined until the sign of R - M, or else of R' - M', is clear."""
        for near in newton_iterates(self.objective, alpha, concentration, precisions):
            self.report()
            if not near.is_bounded or float(near.spread) > NEARLY_BEST:
                continue
            tangents = Tangents.of(Bounds.of(near))
            if tangents is None:
                continue
            if _is_clear(tangents.gap) or (not needs_sign and _is_clear(tangents.gap_slope)):
                self.points.append(Point(near.alpha, near.digits, tangents))
                return self.points[-1]
        raise UndecidedError("the likelihood is too flat to find its peaks; give a prior")


def _is_settled(left: Point, right: Point) -> bool:
    ends = left.tangents, right.tangents
    return never_crosses(*ends) or crosses_at_most_once(*ends)


def _points_needed(left: Point, right: Point) -> float:
    """About how many points will settle a range: n parts divide the overshoots by about n^2."""
    if right.concentration < left.concentration * NARROWEST:
        return math.inf
    if left.tangents.gap.sign * right.tangents.gap.sign <= 0:
        return 1
    gaps, overshoots = zip(*clearances(left.tangents, right.tangents), strict=True)
    return math.sqrt(1 + min(overshoots) / max(gaps))


def _is_clear(difference: Range) -> bool:
    """Whether it keeps away from 0 by a quarter of its width."""
    return 4 * difference.magnitude > 5 * difference.width


def _rescaled(objective: Objective, alpha: list[Scalar], concentration: Fraction) -> list[float]:
    whole = sum(float(a) * size for a, size in objective.statistics.with_sizes(alpha))
    factor = float(concentration) / whole
    return [float(a) * factor for a in alpha]
