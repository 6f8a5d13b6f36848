"""Single values: logpmf to 50 digits, and an exact beta-binomial cdf."""

import random
import time
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from statistics import geometric_mean

import mpmath
from flint import arb

from dmref import BetaBinomial, DirichletMultinomial
from tests.reference import precision

SHAPES = [
    (2, 20),
    (3, 10),
    (10, 100),
    (20, 1000),
    (130, 1500),
    (10000, 200),
    (5, 10**4),
    (5, 10**9),
]


def ours(x, alpha):
    return DirichletMultinomial(alpha, sum(x)).logpmf(x).to_decimal(50)


def direct_formula(x, alpha, total, number, loggamma):
    n = sum(x)
    value = loggamma(number(n + 1)) + loggamma(total) - loggamma(total + n)
    for count, a in zip(x, alpha, strict=True):
        if count:
            a = number(a)
            value += loggamma(a + count) - loggamma(a) - loggamma(number(count + 1))
    return value


def with_mpmath(x, alpha):
    return direct_formula(x, alpha, mpmath.fsum(alpha), mpmath.mpf, mpmath.loggamma)


def with_arb(x, alpha):
    return direct_formula(x, alpha, sum(map(arb, alpha)), arb, arb.lgamma).str(50, radius=False)


def draw(categories, n, generator):
    """Fresh float alphas between 0.1 and 10, and counts that follow them."""
    alpha = [10 ** generator.uniform(-1, 1) for _ in range(categories)]
    if n <= 10**4:
        seen = Counter(generator.choices(range(categories), alpha, k=n))
        return [seen[k] for k in range(categories)], alpha
    x = [int(n * a / sum(alpha)) for a in alpha]
    return [n - sum(x[1:]), *x[1:]], alpha


def timed(function, cases):
    start = time.process_time()
    results = [function(*case) for case in cases]
    return (time.process_time() - start) / len(cases), results


def logpmf_times(categories, n):
    """The best of five rounds for each of the three, on new inputs in each round."""
    generator, rounds = random.Random(categories + n), []
    for _ in range(5):
        cases = [draw(categories, n, generator) for _ in range(max(5, 1_000 // categories))]
        times, results = zip(*(timed(f, cases) for f in (ours, with_mpmath, with_arb)), strict=True)
        for value, *others in zip(*results, strict=True):
            assert all(abs(value - Decimal(str(other))) < Decimal("1e-36") for other in others)
        rounds.append(times)
    return [min(column) for column in zip(*rounds, strict=True)]


def exact_cdf(n, a, b, k):
    import sympy
    from sympy import stats

    mine, (value,) = timed(lambda: BetaBinomial(n, a, b).cdf(k).to_fraction(), [()])
    theirs, (other,) = timed(lambda: stats.P(stats.BetaBinomial("X", n, a, b) <= k), [()])
    expansion, (other,) = timed(sympy.expand_func, [(other,)])
    assert value == Fraction(other.p, other.q)
    return f"exact beta-binomial cdf, n={n}, a={a}, b={b}", "SymPy", mine, theirs + expansion


def rows(data):
    assert mpmath.libmp.BACKEND == "python", "mpmath is timed without gmpy2"
    with mpmath.workdps(50), precision(240):
        times = [logpmf_times(*shape) for shape in SHAPES]
    for peer, column in ("mpmath", 1), ("Arb", 2):
        for (categories, n), row in zip(SHAPES, times, strict=True):
            yield f"logpmf, K={categories}, n={n}", peer, row[0], row[column]
        means = [geometric_mean(row[i] for row in times) for i in (0, column)]
        yield "logpmf, geometric mean", peer, *means
    yield exact_cdf(1000, 2, 3, 500)
