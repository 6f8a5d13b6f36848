"""The search for every peak, along the concentration.

At a fixed A the objective is strictly concave, so it has one best alpha, where all the h_k are
equal. Its value there is the profile, a function of A alone, which can have several peaks.
The common h_k lies between the least and the greatest h_k of any alpha with that sum. So where
the whole gradient has one sign, the profile's slope has that sign too.

The search reads this sign on a grid over all A at which a peak can lie, in floats where they
can tell it and in more digits where they cannot, and closes in on each change from + to -.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from dmref.arithmetic import rational_total
from dmref.errors import UndecidedError
from dmref.estimation.single.newton import FLOAT_DIGITS, Linearisation, Scalar
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.statistics import SufficientStatistics

GRID_RATIO = 1.5
LARGEST_RATIO = 1e6
BORDERLINE_RANGE = 10**40  # in units of the scale, where no bound on A is known
LARGEST_CONCENTRATION = 1e140  # its square is still a float
PRECISIONS = (FLOAT_DIGITS, 40, 80, 160, 320)
CLOSE_ENOUGH = 1e-5  # the step that follows one this short is near a float's last place
MAX_STEPS = 100


def search(objective: Objective) -> tuple[list[list[Scalar]], bool]:
    """An alpha near each peak, and whether the profile still rises as A runs to infinity."""
    peaks, last = [], None
    for last_but_one, last in pairwise(point for point in _grid(objective) if point.direction()):
        if last_but_one.direction() > 0 > last.direction():
            peaks.append(_locate_peak(last_but_one, last))
    return peaks, last is not None and last.direction() > 0


def lowest_peak(objective: Objective) -> float:
    """The profile rises at every A below this.

    Its slope in log A is sum_k alpha_k h_k - A h. Each count above 0 adds at least 1 to the
    first part, and each row adds at most 1 + A (1 + log N) to the second.
    """
    statistics = objective.statistics
    surplus = statistics.cells - statistics.totals.rows + objective.shape * sum(statistics.sizes)
    weight = (
        statistics.totals.rows * (1 + math.log(statistics.totals.largest or 1)) + objective.rate
    )
    return surplus / weight


def highest_peak(objective: Objective) -> Fraction:
    """No stationary point has a larger A, unless the slope at the multinomial limit is 0.

    With a prior, sum_k alpha_k h_k is at most the draws plus K shape, and A h is at least rate A.
    Without one, at a stationary point sum j / (alpha_k + j) over all terms equals sum j / (A + j).
    Where e = scale / A is under 1, each alpha_k + j is between 1 - e and 1 + 2e times A p_k.
    The two sums are then so near B / A and C / A that |B - C| <= 2 e C.
    """
    statistics = objective.statistics
    if objective.rate:
        return (statistics.totals.draws + objective.shape * sum(statistics.sizes)) / objective.rate
    slope = abs(limit_slope(statistics))
    factor = 2 * statistics.totals.pairs_of_draws / slope if slope else BORDERLINE_RANGE
    return _scale(statistics) * max(1, factor)


def limit_slope(statistics: SufficientStatistics) -> Fraction:
    """B - C, the slope of the profile in 1/A at the multinomial limit.

    C counts the pairs of draws within a row. B counts those of one category k, each 1 / p_k
    times, where p is the pooled shares.
    """
    ratios = rational_total(
        Fraction(size * group.pairs_of_draws, group.draws)
        for group, size in statistics.with_sizes(statistics.groups)
        if group.counts
    )
    return ratios * statistics.totals.draws - statistics.totals.pairs_of_draws


def _scale(statistics: SufficientStatistics) -> Fraction:
    """The largest n_ik / p_k. Above this A, every alpha_k is larger than its counts."""
    ratios = (Fraction(group.largest, group.draws) for group in statistics.groups if group.counts)
    return max(ratios, default=Fraction(1)) * max(statistics.totals.draws, 1)


def _grid(objective: Objective) -> Iterator[Linearisation]:
    statistics, end = objective.statistics, 2 * highest_peak(objective)
    if end > LARGEST_CONCENTRATION:
        raise UndecidedError("a peak could lie past A = 1e140; fit a multinomial, or give a prior")
    start, scale = lowest_peak(objective) / 2, float(_scale(statistics))
    # As A shrinks, the best shares tend to those of the rows that use each category.
    uses = [group.rows + float(objective.shape) for group in statistics.groups]
    unit = start / sum(use * size for use, size in statistics.with_sizes(uses))
    point = _probe(objective, [use * unit for use in uses])
    yield point
    while (concentration := float(point.concentration)) < end:
        # Far above the scale the profile is a short polynomial in 1/A, and steps can grow.
        ratio = min(max(GRID_RATIO, math.sqrt(concentration / scale) / 8), LARGEST_RATIO)
        point = _probe(objective, point.best_at(concentration * ratio))
        yield point


def _probe(objective: Objective, alpha: list[Scalar]) -> Linearisation:
    """Improve alpha at its own A until the gradient has one sign, or no precision shows one."""
    for digits in PRECISIONS:
        for _ in range(MAX_STEPS):
            point = Linearisation(objective, alpha, digits)
            if point.direction():
                return point
            alpha = point.best_at(point.concentration)
            if max(point.greatest, -point.least) < 2 * point.noise:
                break
    return point


def _locate_peak(rising: Linearisation, falling: Linearisation) -> list[Scalar]:
    """Newton's method on A, which falls back on bisection when it would leave the bracket."""
    point = rising
    for _ in range(MAX_STEPS):
        low, high = float(rising.concentration), float(falling.concentration)
        target = point.stationary_concentration()
        if abs(float(target) / float(point.concentration) - 1) < CLOSE_ENOUGH:
            return point.best_at(target)
        is_inside = low < target < high and high < 2 * low
        alpha = point.best_at(target) if is_inside else rising.best_at(math.sqrt(low * high))
        point = _probe(point.objective, alpha)
        if not point.direction():
            break
        rising, falling = (point, falling) if point.direction() > 0 else (rising, point)
    return point.alpha
