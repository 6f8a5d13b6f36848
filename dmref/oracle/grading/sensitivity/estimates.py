"""Sensitivities from their formulas, in floats, each with a margin for its own rounding.

A function here takes the numbers f of the answer, and then the operation's arguments.
Notation: p_k = alpha_k / A, E(a, n) = sum_(j<n) a / (a + j), and V(a, n) is the same sum with
its terms squared. The slope of log P(x) in log alpha_k is E(alpha_k, x_k) - p_k E(A, n).
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from dmref.arithmetic.special.floats import SERIES_START, harmonic_sums, log_rising
from dmref.distributions import DirichletMixture

NOISE = 1e-12  # the rounding error of a float formula, as a share of its terms' size
FAR = 1e100  # beyond this and its reciprocal, a square would leave the range of a float

Floats = Sequence[float]


class Estimate(NamedTuple):
    value: float
    margin: float = 0.0

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * abs(factor), self.margin * abs(factor))


def sums(a: float, n: int) -> tuple[float, float]:
    """E(a, n) and V(a, n)."""
    if n <= 1 or a > FAR:
        return n, n
    if n <= SERIES_START:
        terms = [a / (a + j) for j in range(n)]
        return sum(terms), sum(map(mul, terms, terms))
    if a < 1 / FAR:
        return 1, 1
    first, second = harmonic_sums(a, [n], [1.0])
    return a * first, a * a * second


def loglik(_: Floats, rows: list[list[int]], alpha: Floats) -> list[Estimate]:
    total = math.fsum(alpha)
    shared, slopes = 0.0, [0.0] * len(alpha)
    for x in rows:
        shared += sums(total, sum(x))[0]
        slopes = [s + sums(a, c)[0] if c else s for s, a, c in zip(slopes, alpha, x, strict=True)]
    size = sum([abs(s - a / total * shared) for s, a in zip(slopes, alpha, strict=True)])
    return [Estimate(size, NOISE * (shared + size))]


def logpmf(_: Floats, x: list[int], alpha: Floats) -> list[Estimate]:
    total = math.fsum(alpha)
    shared = sums(total, sum(x))[0]
    slopes = [sums(a, count)[0] - a / total * shared for count, a in zip(x, alpha, strict=True)]
    return [Estimate(sum(map(abs, slopes)), NOISE * shared)]


def pmf(f: Floats, x: list[int], alpha: Floats) -> list[Estimate]:
    return [logpmf(f, x, alpha)[0].times(f[0])]


def betabinom_logpmf(f: Floats, k: int, n: int, a: float, b: float) -> list[Estimate]:
    return logpmf(f, [k, n - k], [a, b])


def betabinom_pmf(f: Floats, k: int, n: int, a: float, b: float) -> list[Estimate]:
    return pmf(f, [k, n - k], [a, b])


def betabinom_tail(f: Floats, k: int, n: int, a: float, b: float) -> list[Estimate]:
    """The sensitivity of the cdf, which is also that of the sf."""
    log_mass, slopes = _far_tail(k, n, a, b)
    return [slopes.times(math.exp(log_mass))]


def betabinom_log_tail(f: Floats, k: int, n: int, a: float, b: float) -> list[Estimate]:
    log_mass, slopes = _far_tail(k, n, a, b)
    return [slopes.times(math.exp(log_mass - f[0]))]


def _far_tail(k: int, n: int, a: float, b: float) -> tuple[float, Estimate]:
    """The log of the mass on the side of k away from the mean, and the sensitivity of that log."""
    if k >= n * (a / (a + b)):
        k, a, b = n - k - 1, b, a
    if not 0 <= k < n:
        return -math.inf, Estimate(0)
    log_first = math.log(math.comb(n, k)) + log_rising(a, k) + log_rising(b, n - k)
    weight, own, other = 1.0, sums(a, k)[0], sums(b, n - k)[0]
    mass, in_a, in_b = 1.0, own, other
    for j in range(k - 1, -1, -1):  # each probability from the one above it
        weight *= (j + 1) / (n - j) * (b + (n - j - 1)) / (a + j)
        own, other = own - a / (a + j), other + b / (b + (n - j - 1))
        mass, in_a, in_b = mass + weight, in_a + weight * own, in_b + weight * other
    shared = sums(a + b, n)[0]
    size = abs(in_a / mass - a / (a + b) * shared) + abs(in_b / mass - b / (a + b) * shared)
    log_mass = log_first - log_rising(a + b, n) + math.log(mass)
    return log_mass, Estimate(size, NOISE * (shared + 1e5 * size))


def score(_: Floats, x: list[int], alpha: Floats) -> list[Estimate]:
    """Entry k moves with its own alpha, and with the others through A."""
    total = math.fsum(alpha)
    shared, estimates = sums(total, sum(x))[1] / total, []
    for count, a in zip(x, alpha, strict=True):
        own, p = sums(a, count)[1] / a if count else 0.0, a / total
        estimates.append(Estimate(abs(p * shared - own) + (1 - p) * shared, NOISE * (own + shared)))
    return estimates


def betabinom_score(f: Floats, k: int, n: int, a: float, b: float) -> list[Estimate]:
    return score(f, [k, n - k], [a, b])


def mean(f: Floats, alpha: Floats, n: int) -> list[Estimate]:
    return [Estimate(2 * (1 - m / n), NOISE).times(m) for m in f]


def var(f: Floats, alpha: Floats, n: int) -> list[Estimate]:
    p, slope = _shares_and_slope(alpha, n)
    return [_variance(share, slope).times(v) for share, v in zip(p, f, strict=True)]


def cov(f: Floats, alpha: Floats, n: int) -> list[Estimate]:
    """Off the diagonal, an entry is alpha_i alpha_j times a function of A."""
    (p, slope), estimates = _shares_and_slope(alpha, n), []
    for entry, value in enumerate(f):
        i, j = divmod(entry, len(p))
        size = abs(1 + p[i] * slope) + abs(1 + p[j] * slope) - (1 - p[i] - p[j]) * slope
        estimates.append((_variance(p[i], slope) if i == j else Estimate(size, NOISE)).times(value))
    return estimates


def _shares_and_slope(alpha: Floats, n: int) -> tuple[list[float], float]:
    """p, and the slope of log((n + A) / (A^2 (1 + A))) in log A."""
    total = math.fsum(alpha)
    return [a / total for a in alpha], total / (n + total) - 2 - total / (1 + total)


def _variance(p: float, slope: float) -> Estimate:
    return Estimate(abs(1 + p * slope) + abs(1 + (1 - p) * slope), NOISE)


def update(_: Floats, x: list[int], alpha: Floats) -> list[Estimate]:
    return list(map(Estimate, alpha))


def dirichlet_logpdf(_: Floats, p: Floats, alpha: Floats) -> list[Estimate]:
    """The slope is alpha_k (log p_k + digamma(A) - digamma(alpha_k))."""
    total = math.fsum(alpha)
    terms = [(a * math.log(s), a * _digamma_gap(a, total)) for s, a in zip(p, alpha, strict=True)]
    size = sum(abs(log + gap) for log, gap in terms)
    return [Estimate(size, NOISE * (total + sum(gap - log for log, gap in terms)))]


def dirichlet_entropy(_: Floats, alpha: Floats) -> list[Estimate]:
    """The slope is 1 - K p_k + p_k (A - K) t(A) - (alpha_k - 1) t(alpha_k)."""
    total, size = math.fsum(alpha), len(alpha)
    shared = (total - size) * _trigamma_excess(total) - size
    terms = [(1 + a / total * shared, (a - 1) * _trigamma_excess(a)) for a in alpha]
    noise = 1e4 * NOISE * sum(1 + abs(first) + abs(own) for first, own in terms)
    return [Estimate(sum(abs(first - own) for first, own in terms), noise)]


def _digamma_gap(low: float, high: float) -> float:
    """digamma(high) - digamma(low)."""
    steps = SERIES_START
    shifted = harmonic_sums(low + steps, [high - low], [1.0])[0]  # type: ignore[list-item]
    return shifted + sums(low, steps)[0] / low - sums(high, steps)[0] / high


def _trigamma_excess(a: float) -> float:
    """t(a) = a trigamma(a) - 1."""
    return (0.5 + 1 / (6 * a)) / a if a > 1e4 else sums(a, 10**30)[1] / a - 1


# Mixtures. Component m's own sensitivity S_m is that of its logpmf, and its weight adds 1 to it.


def mixture_logpmf(
    f: Floats, x: list[int], weights: Floats, alphas: list[Floats]
) -> list[Estimate]:
    r = _responsibilities(x, weights, alphas)
    moved = Estimate(sum(abs(share - w) for share, w in zip(r, weights, strict=True)), NOISE)
    return [_combined([1, *r], [moved, *_components(x, alphas)])]


def mixture_pmf(f: Floats, x: list[int], weights: Floats, alphas: list[Floats]) -> list[Estimate]:
    return [mixture_logpmf(f, x, weights, alphas)[0].times(f[0])]


def responsibilities(r: Floats, x: list[int], _: Floats, alphas: list[Floats]) -> list[Estimate]:
    """The slope of r_m in component l's log-probability is r_m ([l = m] - r_l)."""
    own = _components(x, alphas, 1)
    estimates = []
    for m, share in enumerate(r):
        others = [*r[:m], *r[m + 1 :]]
        estimates.append(_combined([*r[:m], sum(others), *r[m + 1 :]], own).times(share))
    return estimates


def mixture_update(
    f: Floats, x: list[int], weights: Floats, alphas: list[Floats]
) -> list[Estimate]:
    first = responsibilities(f[: len(weights)], x, weights, alphas)
    return first + [Estimate(a) for alpha in alphas for a in alpha]


def predictive(f: Floats, x: list[int], weights: Floats, alphas: list[Floats]) -> list[Estimate]:
    """An upper bound: the effect through the responsibilities, plus that through the shares."""
    r, own = _responsibilities(x, weights, alphas), _components(x, alphas, 1)
    totals, estimates = [math.fsum(alpha) + sum(x) for alpha in alphas], []
    for k, chance in enumerate(f):
        shares = [(alpha[k] + x[k]) / total for alpha, total in zip(alphas, totals, strict=True)]
        effects = [r_m * abs(share - chance) for r_m, share in zip(r, shares, strict=True)]
        estimates.append(Estimate(_combined(effects, own).value + 2 * chance))
    return estimates


def _responsibilities(x: list[int], weights: Floats, alphas: list[Floats]) -> list[float]:
    return list(map(float, DirichletMixture(weights, alphas).responsibilities(x)))


def _components(x: list[int], alphas: list[Floats], extra: int = 0) -> list[Estimate]:
    own = [logpmf([], x, alpha)[0] for alpha in alphas]
    return [Estimate(value + extra, margin) for value, margin in own]


def _combined(factors: Floats, estimates: list[Estimate]) -> Estimate:
    values, margins = zip(*map(Estimate.times, estimates, factors), strict=True)
    return Estimate(sum(values), sum(margins))
