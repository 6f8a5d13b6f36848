"""Every operation again, from gamma functions in Arb or from sums in exact rationals."""

import math
from fractions import Fraction
from functools import wraps

from flint import arb, ctx, fmpq

BITS = 2_600  # log-gammas of 1e300 cancel, down to answers of 1e-330, with 40 digits to spare


def precisely(function):
    @wraps(function)
    def at_full_precision(*args):
        with ctx.workprec(BITS):
            return function(*args)

    return at_full_precision


def _log_chance(x, alpha):
    """None stands for the log of 0."""
    if any(c < 0 or (c and not a) for c, a in zip(x, alpha, strict=True)):
        return None
    n, total = sum(x), sum(map(arb, alpha))
    terms = [
        (arb(a) + c).lgamma() - arb(a).lgamma() - arb(c + 1).lgamma()
        for c, a in zip(x, alpha, strict=True)
        if c
    ]
    return arb(n + 1).lgamma() + total.lgamma() - (total + n).lgamma() + sum(terms)


def logpmf(x, alpha):
    return -math.inf if (log := _log_chance(x, alpha)) is None else log


def pmf(x, alpha):
    return arb(0) if (log := _log_chance(x, alpha)) is None else log.exp()


def score(x, alpha):
    def rise(a, count):
        return (a + count).digamma() - a.digamma() if count else arb(0)

    shared = rise(sum(map(arb, alpha)), sum(x))
    return [rise(arb(a), c) - shared for c, a in zip(x, alpha, strict=True)]


def mean(alpha, n):
    return [n * Fraction(a) / sum(map(Fraction, alpha)) for a in alpha]


def cov(alpha, n):
    """From the chance of two draws: E x_i x_j counts the ordered pairs, and x_i itself if i = j."""
    alpha, means = [Fraction(a) for a in alpha], mean(alpha, n)
    pairs = n * (n - 1) / (sum(alpha) * (sum(alpha) + 1))
    return [
        [
            pairs * a * (b + (i == j)) + (i == j) * means[i] - means[i] * means[j]
            for j, b in enumerate(alpha)
        ]
        for i, a in enumerate(alpha)
    ]


def var(alpha, n):
    return [row[k] for k, row in enumerate(cov(alpha, n))]


def betabinom_logpmf(k, n, a, b):
    return logpmf([k, n - k], [a, b])


def _masses(n, a, b):
    if not (a and b):
        return [arb(k == (n if a else 0)) for k in range(n + 1)]
    masses, a, b = [pmf([0, n], [a, b])], arb(a), arb(b)
    for k in range(n):
        masses.append(masses[-1] * ((n - k) * (a + k)) / ((k + 1) * (b + (n - k - 1))))
    return masses


def betabinom_cdf(k, n, a, b):
    return sum(_masses(n, a, b)[: max(k + 1, 0)], arb(0))


def betabinom_sf(k, n, a, b):
    return sum(_masses(n, a, b)[max(k + 1, 0) :], arb(0))


def betabinom_ppf(q, n, a, b):
    below = arb(0)
    for k, mass in enumerate(_masses(n, a, b)):
        below += mass
        if not below < q:  # a ball this narrow that holds q is an exact tie
            return Fraction(k)
    raise AssertionError("the masses sum to 1")


def _joint(x, weights, alphas):
    return [arb(w) * pmf(x, alpha) for w, alpha in zip(weights, alphas, strict=True)]


def mixture_logpmf(x, weights, alphas):
    chance = sum(_joint(x, weights, alphas))
    return -math.inf if chance == 0 else chance.log()


def responsibilities(x, weights, alphas):
    joint = _joint(x, weights, alphas)
    return [term / sum(joint) for term in joint]


def ball(value):
    return arb(fmpq(*value.as_integer_ratio())) if isinstance(value, Fraction) else arb(value)


def nearest_float(value):
    if isinstance(value, list):
        return [nearest_float(item) for item in value]
    if not isinstance(value, arb):
        return float(value)
    if abs(value) < arb(2) ** -1_100:
        return 0.0
    significand, exponent = value.mid().man_exp()
    return float(int(significand) * Fraction(2) ** int(exponent))


def as_target(names):
    def rounded(function):
        return precisely(lambda *args: nearest_float(function(*args)))

    return {name: rounded(globals()[name]) for name in names}
