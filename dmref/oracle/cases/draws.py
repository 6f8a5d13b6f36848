"""Random arguments of a regime, for each signature that an operation can have."""

from fractions import Fraction
from itertools import pairwise

from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.regimes import REGIMES, Point

WEIGHT_UNITS = 64  # mixture weights are multiples of 1/64, so they sum to exactly 1 in any format


def point(random: RandomInputs, regime: str) -> Point:
    categories = min(random.choice(REGIMES[regime].sizes), random.domain.max_categories)
    return REGIMES[regime].draw(random, categories)


def small_point(random: RandomInputs, regime: str) -> Point:
    """For answers with an entry for each category."""
    return REGIMES[regime].draw(random, random.choice(REGIMES[regime].sizes[:-2]))


def distribution(random: RandomInputs, regime: str) -> tuple[list[float], int]:
    x, alpha = small_point(random, regime)
    return alpha, sum(x)


def successes(random: RandomInputs, regime: str) -> tuple[int, int, float, float]:
    x, (a, b) = REGIMES[regime].draw(random, 2)
    return x[0], sum(x), a, b


def cut(random: RandomInputs, regime: str) -> tuple[int, int, float, float]:
    """A k with some mass on both sides, wherever there is such a k."""
    k, n, a, b = successes(random, regime)
    return k - (k == n > 0), n, a, b


def level(random: RandomInputs, regime: str) -> tuple[float, int, float, float]:
    _, n, a, b = successes(random, regime)
    q = Fraction(random.between(5, 995), 1_000)
    if regime == "tail":
        q /= 10 ** random.between(1, random.domain.digits - 1)
        q = random.choice([q, 1 - q])
    return random.domain.dtype.round(q), n, a, b


def mixture(random: RandomInputs, regime: str) -> tuple[list[int], list[float], list[list[float]]]:
    x, alpha = small_point(random, regime)
    cuts = sorted({random.between(1, WEIGHT_UNITS - 1) for _ in range(random.between(1, 2))})
    weights = [(end - start) / WEIGHT_UNITS for start, end in pairwise([0, *cuts, WEIGHT_UNITS])]
    others = [REGIMES[regime].draw(random, len(x))[1] for _ in cuts]
    return x, weights, [alpha, *others]
