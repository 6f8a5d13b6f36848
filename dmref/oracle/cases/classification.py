"""The regime that describes given arguments."""

import math

from dmref.oracle.cases.arguments import Arguments, alpha_vectors, count_vectors, total_count
from dmref.oracle.cases.domain import Domain

ORDINARY_ALPHAS = 0.1, 100
ORDINARY_N = 60
MODERATE_N = 20_000
FEW_CATEGORIES = 70
FEW_USED = 8
USUAL_DEVIATIONS, TAIL_DEVIATIONS = 3, 6  # standard deviations of a count from its mean


def regime_of(arguments: Arguments, domain: Domain) -> str:
    """The name of the regime that these arguments belong to.

    >>> regime_of({"x": [1, 2], "alpha": [1e16, 2e16]}, Domain())
    'huge-alpha'
    """
    alphas, rows, n = alpha_vectors(arguments), count_vectors(arguments), total_count(arguments)
    low, high, size = min(map(min, alphas)), max(map(max, alphas)), len(alphas[0])
    if rows and min(map(min, rows)) < 0:
        return "off-support"
    if low < domain.dtype.smallest_normal:
        return "subnormal" if low else "zeros"
    if n == 0:
        return "empty"
    if size == 1:
        return "near-certain"
    if extreme := _extreme_regime(low, high, n or 1, domain):
        return extreme
    used = max((len(x) - x.count(0) for x in rows), default=size)
    if size >= 30 and used <= FEW_USED:
        return "sparse"
    if size > FEW_CATEGORIES:
        return "many-categories"
    distance = _distance(arguments, rows, alphas)
    if distance > TAIL_DEVIATIONS:
        return "tail"
    usual = ORDINARY_ALPHAS[0] <= low and high <= ORDINARY_ALPHAS[1] and (n or 1) <= ORDINARY_N
    return "ordinary" if usual and distance <= USUAL_DEVIATIONS else "moderate"


def _extreme_regime(low: float, high: float, n: int, domain: Domain) -> str | None:
    huge = 10 ** (domain.digits // 4 + 2)
    if high < 10 / huge:
        return "tiny-alpha"
    # A huge n is often met with alphas of its own size, so that regime takes those in too.
    is_huge_n = n > min(MODERATE_N, 2**domain.dtype.precision // 4)
    if is_huge_n and low >= 10 / huge and high < 10 ** (domain.digits + 1):
        return "huge-n"
    if low >= huge:
        return "huge-alpha"
    return "mixed-scale" if low < 10 / huge or high >= huge else None


def _distance(arguments: Arguments, rows: list[list[int]], alphas: list[list[float]]) -> float:
    """How many standard deviations the furthest count is from its mean, less one draw."""
    if "q" in arguments:
        return 0 if 0.001 < arguments["q"] < 0.999 else math.inf
    if not rows:
        return 0
    x, alpha = rows[0], alphas[0]
    n, total = sum(x), math.fsum(alpha)
    scale, squares = n * (n + total) / (1 + total), [0.0]
    for count, a in zip(x, alpha, strict=True):
        p = a / total
        if (gap := abs(count - n * p) - 1) > 0:
            squares.append(gap * gap / (scale * p * (1 - p)))
    return math.sqrt(max(squares))
