"""Signatures: the arguments that operations take, and how to make them from a point."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dmref.distributions import BetaBinomial
from dmref.oracle.cases import hard_cases
from dmref.oracle.cases.arguments import Arguments, on_simplex
from dmref.oracle.cases.domain import RandomInputs
from dmref.oracle.cases.points.effort import Draft
from dmref.oracle.cases.regimes import REGIMES, Point

Values = tuple[Any, ...]

WEIGHT_UNITS = 64  # weights that are multiples of 1/64 sum to exactly 1 in any format


@dataclass(frozen=True, eq=False)
class Signature:
    parameters: tuple[str, ...]
    hard_cases: Sequence[hard_cases.Hard]
    draw: Callable[[RandomInputs, str], Values]  # random arguments of a regime
    from_draft: Callable[[RandomInputs, Draft], Values]
    skips: tuple[str, ...] = ()  # regimes that mean nothing for it
    least_categories: int = 1

    def named(self, values: Values) -> Arguments:
        return dict(zip(self.parameters, values, strict=True))


# Random arguments of a regime


def _point(random: RandomInputs, regime: str) -> Point:
    categories = min(random.choice(REGIMES[regime].sizes), random.domain.max_categories)
    return REGIMES[regime].draw(random, categories)


def _small_point(random: RandomInputs, regime: str) -> Point:
    """For answers with an entry for each category."""
    categories = min(random.choice(REGIMES[regime].sizes[:-2]), random.domain.max_categories)
    return REGIMES[regime].draw(random, categories)


def _distribution(random: RandomInputs, regime: str) -> tuple[list[float], int]:
    x, alpha = _small_point(random, regime)
    return alpha, sum(x)


def _successes(random: RandomInputs, regime: str) -> tuple[int, int, float, float]:
    x, (a, b) = REGIMES[regime].draw(random, 2)
    return x[0], sum(x), a, b


def _cut(random: RandomInputs, regime: str) -> tuple[int, int, float, float]:
    """A k with some mass on both sides, wherever there is such a k."""
    k, n, a, b = _successes(random, regime)
    return (k - 1 if 0 < k == n else k), n, a, b


def _level(random: RandomInputs, regime: str) -> tuple[float, int, float, float]:
    _, n, a, b = _successes(random, regime)
    q = Fraction(random.between(5, 995), 1_000)
    if regime == "tail":
        q /= 10 ** random.between(1, random.domain.digits - 1)
        q = random.choice([q, 1 - q])
    return random.domain.dtype.round(q), n, a, b


def _mixture(random: RandomInputs, regime: str) -> tuple[list[int], list[float], list[list[float]]]:
    x, alpha = _small_point(random, regime)
    cuts = sorted({random.between(1, WEIGHT_UNITS - 1) for _ in range(random.between(1, 2))})
    weights = [(end - start) / WEIGHT_UNITS for start, end in pairwise([0, *cuts, WEIGHT_UNITS])]
    others = [REGIMES[regime].draw(random, len(x))[1] for _ in cuts]
    return x, weights, [alpha, *others]


def _drawn(from_draft: Callable[[RandomInputs, Draft], Values]) -> Callable[..., Values]:
    return lambda random, regime: from_draft(random, Draft(*_small_point(random, regime)))


# Arguments from a point


def _as_point(_: RandomInputs, draft: Draft) -> Values:
    return draft.x, draft.alpha


def _as_distribution(_: RandomInputs, draft: Draft) -> Values:
    return draft.alpha, sum(draft.x)


def _as_prior(_: RandomInputs, draft: Draft) -> Values:
    return (draft.alpha,)


def _as_successes(_: RandomInputs, draft: Draft) -> Values:
    return draft.x[0], sum(draft.x), *draft.alpha


def _as_level(random: RandomInputs, draft: Draft) -> Values:
    """A level just beside a step of the cdf, where a small error changes the quantile."""
    k, n, a, b = _as_successes(random, draft)
    dtype = random.domain.dtype
    gap = random.choice([-8, 8]) * math.sqrt(dtype.unit_roundoff)
    q = float(BetaBinomial(n, a, b).cdf(k)) * (1 + gap)
    return dtype.round(q if dtype.smallest_normal < q < 0.999 else random.uniform()), n, a, b


def _as_table(random: RandomInputs, draft: Draft) -> Values:
    """Rows with unequal totals, of which some are equal and some are empty."""
    rows = [draft.x]
    while len(rows) < draft.parts:
        other = random.near_mean(draft.alpha, random.total(0, sum(draft.x)))
        rows.append(random.choice(rows) if random.one_in(5) else other)
    return random.shuffled(rows), draft.alpha


def _as_shares(random: RandomInputs, draft: Draft) -> Values:
    if draft.central or random.one_in(2):
        weights = random.near_shares(draft.alpha)
    else:
        weights = random.magnitudes(len(draft.alpha), random.choice([0.1, 1e-3, 1e-12, 1e-200]), 1)
    dtype = random.domain.dtype
    # A share too small to count in the sum is fair only if no alpha is large enough to see it.
    least = dtype.smallest_normal if max(draft.alpha) < 100 else float(dtype.unit_roundoff)
    floor = least * max(weights)
    return on_simplex([max(weight, floor) for weight in weights], dtype), draft.alpha


def _as_mixture(random: RandomInputs, draft: Draft) -> Values:
    """The other components mostly have the same mean, so that each has some responsibility."""
    x, alpha, alphas = draft.x, draft.alpha, [draft.alpha]
    spread = 1 / math.sqrt(1 + min(sum(x), math.fsum(alpha)))
    overlap = draft.central or (sum(x) <= 1_000 and random.one_in(2))
    while len(alphas) < draft.parts:
        if not draft.central and random.one_in(5):  # a tie, if the weights are equal too
            other = random.choice([alpha, alpha, alpha[::-1]])
        elif overlap:
            scale = random.choice([0.4, 1.3]) * (1 + random.uniform())
            other = [a * scale * (1 + spread * random.uniform() / 2) for a in alpha]
        else:
            other = random.magnitudes(len(x), (min(alpha) or 1) / 10, max(alpha) * 10)
        alphas.append(random.domain.clamped(other))
    return x, _weights(random, draft), random.shuffled(alphas)


def _weights(random: RandomInputs, draft: Draft) -> list[float]:
    dtype = random.domain.dtype
    lightest = 0.2 if draft.central else random.choice([1, 1, 0.2, 1e-3, 1e-14, 1e-200])
    if max(draft.x) == sum(draft.x):  # a log-probability near 0 would show a sum that misses 1
        lightest = max(lightest, float(dtype.unit_roundoff))
    weights = random.magnitudes(draft.parts, lightest, 1)
    if 0 in draft.alpha and draft.parts > 1 and random.one_in(2):
        weights[random.below(draft.parts)] = 0.0
    return on_simplex(weights, dtype)


_WIDE = ("sparse", "many-categories")
_ABOUT_COUNTS = ("sparse", "tail", "off-support")
_NO_COUNTS = (*_ABOUT_COUNTS, "huge-n", "empty", "zeros")

POINT = Signature(("x", "alpha"), hard_cases.POINTS, _point, _as_point)
POSSIBLE_POINT = replace(POINT, draw=_small_point, skips=("off-support",))
DISTRIBUTION = Signature(
    ("alpha", "n"), hard_cases.DISTRIBUTIONS, _distribution, _as_distribution, _ABOUT_COUNTS
)
TABLE = Signature(("rows", "alpha"), hard_cases.TABLES, _drawn(_as_table), _as_table)
SUCCESSES = Signature(
    ("k", "n", "a", "b"), hard_cases.SUCCESSES, _successes, _as_successes, _WIDE, 2
)
POSSIBLE_SUCCESSES = replace(SUCCESSES, skips=(*_WIDE, "off-support"))
CUT = replace(SUCCESSES, draw=_cut)
LEVEL = Signature(
    ("q", "n", "a", "b"), hard_cases.LEVELS, _level, _as_level, POSSIBLE_SUCCESSES.skips, 2
)
SHARES = Signature(("p", "alpha"), hard_cases.SHARES, _drawn(_as_shares), _as_shares, _NO_COUNTS, 2)
PRIOR = Signature(("alpha",), hard_cases.PRIORS, _drawn(_as_prior), _as_prior, _NO_COUNTS, 2)
MIXTURE = Signature(("x", "weights", "alphas"), hard_cases.MIXTURES, _mixture, _as_mixture)
POSSIBLE_MIXTURE = replace(MIXTURE, skips=("off-support",))
