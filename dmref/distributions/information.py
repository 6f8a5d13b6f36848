"""Expectations of sums over categories, which need only the marginals: K n terms in all.

With weights w_k that sum to W, and reinforcement c (1 for the Dirichlet-multinomial, 0 for the
multinomial), the log of the pmf is a sum over categories:

    log P(x) = sum_k sum_(j < x_k) log((w_k + c j) / (j + 1))  -  the same for W and n

and the expectation of sum_(j < x_k) f(j) is sum_(j < n) f(j) P(x_k > j).
"""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING

from dmref.arithmetic import Real, total
from dmref.errors import InvalidValueError, TooLargeError

if TYPE_CHECKING:
    from dmref.distributions.urn_distribution import UrnDistribution

MAX_TERMS = 10**6


def check_terms(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TooLargeError(
            f"n times the number of categories is past the limit of {MAX_TERMS:,} terms; "
            "merge categories, or estimate the value from a sample"
        )


def marginal_tails(d: UrnDistribution, weight: Fraction) -> list[Real]:
    """P(x_k > j) for j = 0, ..., n - 1, where category k has this weight, neither 0 nor W."""
    n, c, rest = d.n, d.reinforcement, d.weights.total - weight
    # Each probability is the one before times a ratio; their sum supplies the constant.
    ratios = ((n - j) * (weight + c * j) / ((j + 1) * (rest + c * (n - j - 1))) for j in range(n))
    relative = list(accumulate(ratios, Real.__mul__, initial=Real(1)))
    everything, *tails = reversed(list(accumulate(reversed(relative))))
    return [tail / everything for tail in tails]


def _expected_logs(p: UrnDistribution, weight: Fraction, other: Fraction, c: int) -> Real:
    """E sum_(j < x_k) log((other + c j) / (j + 1)), for x_k of this weight under p."""
    logs = [Real((other + c * j) / (j + 1)).log() for j in range(p.n)]
    if weight == p.weights.total:
        return total(logs)
    return total(map(Real.__mul__, logs, marginal_tails(p, weight)))


def cross_entropy(p: UrnDistribution, q: UrnDistribution) -> Real:
    """-E log q(x), for x drawn from p."""
    if (len(p.weights), p.n) != (len(q.weights), q.n):
        raise InvalidValueError(f"{p} and {q} must have the same n and the same categories")
    # Categories with the same pair of weights have the same expectation.
    pairs = Counter(pair for pair in zip(p.weights, q.weights, strict=True) if pair[0])
    if p.n == 0:
        return Real(0)
    if any(other == 0 for _, other in pairs):
        return Real(math.inf)
    if pairs.total() == 1:
        return -q.logpmf(next(p.support()))
    check_terms(len(pairs) * p.n)
    c = q.reinforcement
    return _expected_logs(p, p.weights.total, q.weights.total, c) - total(
        times * _expected_logs(p, weight, other, c) for (weight, other), times in pairs.items()
    )
