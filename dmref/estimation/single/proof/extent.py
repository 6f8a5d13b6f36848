"""Bounds on the A of any stationary point, where every h_k equals h.

Without a prior, the upper bound comes from a series around the multinomial limit. Take a histogram
with D draws and the largest count n. Its slope at a is a sum of D terms 1 / (a + j), with j < n;
let w be their mean. With t = 1/a, w = t / psi(t), where 1 / psi is the mean of 1 / (1 + j t).
Write [t^r] for the coefficient of t^r. Lagrange's inversion theorem gives

    a = 1/w - b_0 - b_1 w - b_2 w^2 - ...       b_0 = mean j,   b_i = [t^(i+1)] psi^i / i

Where |t| = 1 / 2n, |psi| is at most 3/2. So |b_i| <= 2n (3n)^i by Cauchy's estimate.

At a stationary point the totals have some w <= 1/A, and category k has w / p_k, where p_k is its
share of all the draws. Write b_i for the totals and b_ki for category k. As the alpha_k sum to A,

    c_0 + c_1 w + c_2 w^2 + ... = 0             c_i = sum_k b_ki / p_k^i - b_i

With s for the largest n_ik / p_k, |c_i| <= 4s (3s)^i. So for a large A, the first term that is
not 0 outweighs all the rest, and there is no stationary point.
"""

from fractions import Fraction
from math import ceil, comb

from dmref.arithmetic import rational_total
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.statistics import Histogram, SufficientStatistics

LENGTHS = (1, 2, 16)  # how many of the c_i to compute, in turn, until one is not 0


def lowest_stationary(objective: Objective) -> Fraction:
    """A lower bound on the A of any stationary point, where sum_k alpha_k h_k = A h.

    Each count above 0 adds at least 1 to the left, and each row of total N adds at most
    1 + A (1 + 1/2 + ... + 1/(N - 1)) to the right. That harmonic number is at most the bits of N.
    """
    statistics, totals = objective.statistics, objective.statistics.totals
    surplus = statistics.cells - totals.rows + objective.shape * sum(statistics.sizes)
    return surplus / (totals.rows * totals.largest.bit_length() + objective.rate)


def highest_stationary(objective: Objective) -> Fraction | None:
    """An upper bound on the A of any stationary point, or None if all the c_i tried are 0."""
    statistics = objective.statistics
    if objective.rate:  # sum_k alpha_k h_k is at most the draws plus K shape, and A h >= rate A
        return (statistics.totals.draws + objective.shape * sum(statistics.sizes)) / objective.rate
    s = scale(statistics)
    for length in LENGTHS:
        if any(known := limit_series(statistics, length)):
            return _dominance([*known, 4 * s * (3 * s) ** length])
    return None


def scale(statistics: SufficientStatistics) -> Fraction:
    """s, the largest n_ik / p_k, which is at least every total."""
    ratios = (Fraction(group.largest, group.draws) for group in statistics.groups)
    return max(ratios) * statistics.totals.draws


def limit_series(statistics: SufficientStatistics, length: int) -> list[Fraction]:
    """The first c_i. Near the limit, the profile falls if the first that is not 0 is positive."""
    draws = statistics.totals.draws
    parts = [[-b for b in _inverse_series(statistics.totals, length)]]
    for group, size in statistics.with_sizes(statistics.groups):
        series = enumerate(_inverse_series(group, length))
        parts.append([b * Fraction(size * draws**i, group.draws**i) for i, b in series])
    return [rational_total(terms) for terms in zip(*parts, strict=True)]


def _dominance(coefficients: list[Fraction]) -> Fraction:
    """An A past which the term i places after the first is under 2^-i of it (Fujiwara 1916).

    The last coefficient is its bound, 4s (3s)^i. The A for that is over 6s, which serves for all
    the later terms too.
    """
    while not coefficients[0]:
        coefficients = coefficients[1:]
    first, *later = coefficients
    bits = (int(abs(c / first)).bit_length() for c in later)
    root_bits = (ceil(Fraction(length, i)) for i, length in enumerate(bits, start=1))
    return Fraction(2) ** (1 + max(root_bits))


def _inverse_series(counts: Histogram, length: int) -> list[Fraction]:
    """The first b_i of a histogram."""
    sums = _power_sums(counts, length)
    inverse_psi = [Fraction((-1) ** r * sums[r], counts.draws) for r in range(length + 1)]
    later = (_power_series(inverse_psi[: i + 2], -i)[-1] / i for i in range(1, length))
    return [-inverse_psi[1], *later]


def _power_sums(counts: Histogram, highest: int) -> list[int]:
    """The sums of j^r over the terms, by Pascal's identity for sums of powers."""
    sums = [counts.draws]
    for r in range(1, highest + 1):
        whole = sum([times * n ** (r + 1) for n, times in counts.pairs])
        sums.append((whole - sum(comb(r + 1, i) * sums[i] for i in range(r))) // (r + 1))
    return sums


def _power_series(series: list[Fraction], power: int) -> list[Fraction]:
    """A power of a series that starts with 1, by J. C. P. Miller's recurrence.

    >>> print(*_power_series([Fraction(1), Fraction(1), Fraction(0), Fraction(0)], -2))
    1 -2 3 -4
    """
    result = [Fraction(1)]
    for n in range(1, len(series)):
        terms = (((power + 1) * k - n) * series[k] * result[n - k] for k in range(1, n + 1))
        result.append(rational_total(terms) / n)
    return result
