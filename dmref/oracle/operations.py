"""The operations that have one true answer: what it is, and how to roll inputs for it."""

from collections.abc import Callable
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from dmref.distributions import BetaBinomial, DirichletMixture, DirichletMultinomial
from dmref.oracle.cases.domain import Dice
from dmref.oracle.cases.regimes import REGIMES, Point

WEIGHT_UNITS = 64  # mixture weights are multiples of 1/64, so they sum to exactly 1 in any format
LONGEST_TAIL = 3_000  # any implementation sums a tail term by term


class Quantity(Enum):
    LOG_PROBABILITY = auto()
    PROBABILITY = auto()
    AT_LEAST_ZERO = auto()
    ANY_SIGN = auto()
    QUANTILE = auto()


def _point(dice: Dice, regime: str) -> Point:
    categories = min(dice.choice(REGIMES[regime].sizes), dice.domain.max_categories)
    return REGIMES[regime].roll(dice, categories)


def _small_point(dice: Dice, regime: str) -> Point:
    """For answers with an entry for each category."""
    return REGIMES[regime].roll(dice, dice.choice(REGIMES[regime].sizes[:-2]))


def _distribution(dice: Dice, regime: str) -> tuple[list[float], int]:
    x, alpha = _small_point(dice, regime)
    return alpha, sum(x)


def _successes(dice: Dice, regime: str) -> tuple[int, int, float, float]:
    x, (a, b) = REGIMES[regime].roll(dice, 2)
    return x[0], sum(x), a, b


def _cut(dice: Dice, regime: str) -> tuple[int, int, float, float]:
    """A k with some mass on both sides, wherever there is such a k."""
    k, n, a, b = _successes(dice, regime)
    return k - (k == n > 0), n, a, b


def _level(dice: Dice, regime: str) -> tuple[float, int, float, float]:
    _, n, a, b = _successes(dice, regime)
    q = Fraction(dice.between(5, 995), 1_000)
    if regime == "tail":
        q /= 10 ** dice.between(1, dice.domain.digits - 1)
        q = dice.choice([q, 1 - q])
    return dice.domain.kind.round(q), n, a, b


def _mixture(dice: Dice, regime: str) -> tuple[list[int], list[float], list[list[float]]]:
    x, alpha = _small_point(dice, regime)
    cuts = sorted({dice.between(1, WEIGHT_UNITS - 1) for _ in range(dice.between(1, 2))})
    weights = [(end - start) / WEIGHT_UNITS for start, end in pairwise([0, *cuts, WEIGHT_UNITS])]
    others = [REGIMES[regime].roll(dice, len(x))[1] for _ in cuts]
    return x, weights, [alpha, *others]


class Operation(NamedTuple):
    quantity: Quantity
    truth: Callable[..., Any]  # a Real, a Fraction, an int, or tuples of them
    roll: Callable[[Dice, str], tuple[Any, ...]]
    skips: tuple[str, ...] = ()  # regimes that mean nothing for it
    largest_n: int | None = None


def _given(x: list[int], alpha: list[float]) -> DirichletMultinomial:
    return DirichletMultinomial(alpha, sum(x))


_ABOUT_COUNTS = ("sparse", "tail", "off-support")

OPERATIONS = {
    "logpmf": Operation(
        Quantity.LOG_PROBABILITY, lambda x, alpha: _given(x, alpha).logpmf(x), _point
    ),
    "pmf": Operation(Quantity.PROBABILITY, lambda x, alpha: _given(x, alpha).pmf(x), _point),
    "score": Operation(
        Quantity.ANY_SIGN,
        lambda x, alpha: _given(x, alpha).score(x),
        _small_point,
        ("off-support",),
    ),
    "mean": Operation(
        Quantity.AT_LEAST_ZERO,
        lambda alpha, n: DirichletMultinomial(alpha, n).mean(),
        _distribution,
        _ABOUT_COUNTS,
    ),
    "var": Operation(
        Quantity.AT_LEAST_ZERO,
        lambda alpha, n: DirichletMultinomial(alpha, n).var(),
        _distribution,
        _ABOUT_COUNTS,
    ),
    "cov": Operation(
        Quantity.ANY_SIGN,
        lambda alpha, n: DirichletMultinomial(alpha, n).cov(),
        _distribution,
        _ABOUT_COUNTS,
    ),
    "betabinom_logpmf": Operation(
        Quantity.LOG_PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).logpmf(k),
        _successes,
        ("sparse",),
    ),
    "betabinom_cdf": Operation(
        Quantity.PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).cdf(k),
        _cut,
        ("sparse",),
        LONGEST_TAIL,
    ),
    "betabinom_sf": Operation(
        Quantity.PROBABILITY,
        lambda k, n, a, b: BetaBinomial(n, a, b).sf(k),
        _cut,
        ("sparse",),
        LONGEST_TAIL,
    ),
    "betabinom_ppf": Operation(
        Quantity.QUANTILE,
        lambda q, n, a, b: BetaBinomial(n, a, b).ppf(q),
        _level,
        ("sparse", "off-support"),
        LONGEST_TAIL,
    ),
    "mixture_logpmf": Operation(
        Quantity.LOG_PROBABILITY,
        lambda x, weights, alphas: DirichletMixture(weights, alphas).logpmf(x),
        _mixture,
    ),
    "responsibilities": Operation(
        Quantity.PROBABILITY,
        lambda x, weights, alphas: DirichletMixture(weights, alphas).responsibilities(x),
        _mixture,
        ("off-support",),
    ),
}
