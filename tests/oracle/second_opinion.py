"""Every operation again, from gamma functions in Arb or from sums in exact rationals."""

import math
from fractions import Fraction
from functools import wraps
from itertools import accumulate
from operator import mul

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


def loglik(rows, alpha):
    logs = [_log_chance(x, alpha) for x in rows]
    return -math.inf if any(log is None for log in logs) else sum(logs)


def hessian(x, alpha):
    def fall(a, count):  # trigamma is the Hurwitz zeta function at 2
        return arb(2).zeta(a) - arb(2).zeta(a + count) if count else arb(0)

    shared = fall(sum(map(arb, alpha)), sum(x))
    own = [fall(arb(a), c) for c, a in zip(x, alpha, strict=True)]
    return [[shared - (i == j) * own[i] for j in range(len(x))] for i in range(len(x))]


def entropy(alpha, n):
    """log P(x) is a sum over the categories, so its mean needs only their marginals."""
    total = sum(map(arb, alpha))

    def log_terms(a):
        """log(a^(c) / c!) for each count c."""
        return list(accumulate((((a + j) / (j + 1)).log() for j in range(n)), initial=arb(0)))

    result = log_terms(total)[n]
    for k, a in enumerate(alpha):
        if a:
            masses = _masses(n, a, sum(map(arb, alpha[:k] + alpha[k + 1 :])))
            result -= sum(map(mul, masses, log_terms(arb(a))))
    return result


def update(x, alpha):
    return [Fraction(a) + c for c, a in zip(x, alpha, strict=True)]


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


def betabinom_pmf(k, n, a, b):
    return pmf([k, n - k], [a, b])


def betabinom_score(k, n, a, b):
    return score([k, n - k], [a, b])


def _masses(n, a, b):
    if a == 0 or b == 0:
        return [arb(k == (0 if a == 0 else n)) for k in range(n + 1)]
    masses, a, b = [pmf([0, n], [a, b])], arb(a), arb(b)
    for k in range(n):
        masses.append(masses[-1] * ((n - k) * (a + k)) / ((k + 1) * (b + (n - k - 1))))
    return masses


def betabinom_cdf(k, n, a, b):
    return sum(_masses(n, a, b)[: max(k + 1, 0)], arb(0))


def betabinom_sf(k, n, a, b):
    return sum(_masses(n, a, b)[max(k + 1, 0) :], arb(0))


def _log_of(tail, other):
    if tail == 0:
        return -math.inf
    return (-other).log1p() if other < 0.5 else tail.log()


def betabinom_logcdf(k, n, a, b):
    return _log_of(betabinom_cdf(k, n, a, b), betabinom_sf(k, n, a, b))


def betabinom_logsf(k, n, a, b):
    return _log_of(betabinom_sf(k, n, a, b), betabinom_cdf(k, n, a, b))


def betabinom_ppf(q, n, a, b):
    below = arb(0)
    for k, mass in enumerate(_masses(n, a, b)):
        below += mass
        if not below < q:  # a ball this narrow that holds q is an exact tie
            return Fraction(k)
    raise AssertionError("the masses sum to 1")


def _log_beta(alpha):
    return sum(arb(a).lgamma() for a in alpha) - sum(map(arb, alpha)).lgamma()


def dirichlet_logpdf(p, alpha):
    total = sum(map(arb, p))
    powers = [(arb(a) - 1) * (s / total).log() for s, a in zip(p, alpha, strict=True) if a != 1]
    return sum(powers) - _log_beta(alpha)


def dirichlet_entropy(alpha):
    total = sum(map(arb, alpha))
    gaps = [(arb(a) - 1) * (total.digamma() - arb(a).digamma()) for a in alpha]
    return _log_beta(alpha) + sum(gaps)


def _joint(x, weights, alphas):
    total = sum(map(arb, weights))
    return [w / total * pmf(x, alpha) for w, alpha in zip(weights, alphas, strict=True)]


def mixture_logpmf(x, weights, alphas):
    chance = sum(_joint(x, weights, alphas))
    return -math.inf if chance == 0 else chance.log()


def responsibilities(x, weights, alphas):
    joint = _joint(x, weights, alphas)
    return [term / sum(joint) for term in joint]


def mixture_pmf(x, weights, alphas):
    return sum(_joint(x, weights, alphas))


def mixture_update(x, weights, alphas):
    return [responsibilities(x, weights, alphas), [update(x, alpha) for alpha in alphas]]


def predictive(x, weights, alphas):
    """P(x and then k) / P(x), less the change in the multinomial coefficient."""
    before, n = mixture_pmf(x, weights, alphas), sum(x)
    longer = ([*x[:k], x[k] + 1, *x[k + 1 :]] for k in range(len(x)))
    return [mixture_pmf(y, weights, alphas) / before * y[k] / (n + 1) for k, y in enumerate(longer)]


def em_step(rows, weights, alphas):
    """Each new alpha is the old one times the ratio of the two parts of the gradient."""
    by_row, updated = [responsibilities(x, weights, alphas) for x in rows], []

    def rise(m, a, counts):
        pairs = zip(by_row, counts, strict=True)
        return sum(r[m] * ((a + n).digamma() - a.digamma()) for r, n in pairs if n and a != 0)

    for m, alpha in enumerate(alphas):
        below = rise(m, sum(map(arb, alpha)), map(sum, rows))
        columns = zip(map(arb, alpha), zip(*rows, strict=True), strict=True)
        updated.append([a * rise(m, a, column) / below for a, column in columns])
    return [[sum(r) / len(rows) for r in zip(*by_row, strict=True)], updated]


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
