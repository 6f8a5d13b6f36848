"""Every operation that has one right answer, by the usual formula in Arb's ball arithmetic."""

import math

from flint import arb, ctx

from tests.oracle.faults.bases import balls
from tests.oracle.faults.bases.balls import PRECISIONS, accurate


@accurate
def log_multisets(a, count):
    """One category's term in the logpmf."""
    return balls.log_multisets(arb(a), count)


# One distribution


@accurate
def logpmf(x, alpha):
    return balls.logpmf(x, alpha) if balls.possible(x, alpha) else -math.inf


pmf = accurate(balls.pmf)


def loglik(rows, alpha):
    return math.fsum(logpmf(x, alpha) for x in rows)


@accurate
def score(x, alpha):
    shared = balls.harmonic(balls.total(alpha), sum(x))
    return [balls.harmonic(arb(a), count) - shared for count, a in zip(x, alpha, strict=True)]


@accurate
def hessian(x, alpha):
    shared = balls.harmonic_squares(balls.total(alpha), sum(x))
    matrix = [[shared] * len(x) for _ in x]
    for k, (count, a) in enumerate(zip(x, alpha, strict=True)):
        matrix[k][k] = shared - balls.harmonic_squares(arb(a), count)
    return matrix


@accurate
def mean(alpha, n):
    scale = n / balls.total(alpha)
    return [scale * a for a in alpha]


def _covariance_scale(total, n):
    return n * (n + total) / ((1 + total) * total * total)


@accurate
def var(alpha, n):
    total = balls.total(alpha)
    scale = _covariance_scale(total, n)
    return [scale * a * (total - a) for a in alpha]


@accurate
def cov(alpha, n):
    total = balls.total(alpha)
    scale = _covariance_scale(total, n)
    return [
        [scale * a * (total - a if i == j else -b) for j, b in enumerate(alpha)]
        for i, a in enumerate(alpha)
    ]


def update(x, alpha):
    return [a + count for count, a in zip(x, alpha, strict=True)]


@accurate
def entropy(alpha, n):
    """Each term of the logpmf depends on one count, whose distribution is beta-binomial."""
    alpha = [arb(a) for a in alpha if a > 0]
    if len(alpha) == 1:
        return 0.0
    total = balls.total(alpha)
    result = balls.log_multisets(total, n)
    for a in alpha:
        for k, mass in enumerate(_masses(n + 1, n, a, total - a)):
            result -= mass * balls.log_multisets(a, k)
    return result


# The beta-binomial


def _masses(terms, n, a, b):
    """P(X = 0), P(X = 1), ..., each from the one before."""
    a, b = arb(a), arb(b)
    mass = (balls.log_multisets(b, n) - balls.log_multisets(a + b, n)).exp()
    for k in range(terms):
        yield mass
        mass = mass * (n - k) * (a + k) / ((k + 1) * (b + (n - k - 1)))


def _cdf(k, n, a, b):
    """Sum the side that has fewer terms, unless its complement has too few digits left."""
    if k < 0 or k >= n:
        return arb(int(k >= n))
    if a == 0 or b == 0:
        return arb(int(a == 0))
    if n - k < k and ctx.prec < PRECISIONS[-1]:
        return 1 - balls.total(_masses(n - k, n, b, a))
    return balls.total(_masses(k + 1, n, a, b))


betabinom_cdf = accurate(_cdf)


@accurate
def betabinom_logcdf(k, n, a, b):
    mass = _cdf(k, n, a, b)
    return -math.inf if mass.is_zero() else mass.log()


def betabinom_sf(k, n, a, b):
    return betabinom_cdf(n - k - 1, n, b, a)


def betabinom_logsf(k, n, a, b):
    return betabinom_logcdf(n - k - 1, n, b, a)


def betabinom_logpmf(k, n, a, b):
    return logpmf([k, n - k], [a, b])


def betabinom_pmf(k, n, a, b):
    return pmf([k, n - k], [a, b])


def betabinom_score(k, n, a, b):
    return score([k, n - k], [a, b])


def betabinom_ppf(q, n, a, b):
    if a == 0 or b == 0:
        return 0 if a == 0 else n
    with ctx.workprec(PRECISIONS[3]):
        below = arb(0)
        for k, mass in enumerate(_masses(n, n, a, b)):
            below += mass
            if not below < q:  # balls that overlap at this precision are taken as a tie
                return k
    return n


# The Dirichlet


def _log_beta(alpha):
    return balls.total(arb(a).lgamma() for a in alpha) - balls.total(alpha).lgamma()


@accurate
def dirichlet_logpdf(p, alpha):
    factors = [(share, a) for share, a in zip(p, alpha, strict=True) if a != 1]
    if on_edge := [a for share, a in factors if share == 0]:
        return -math.inf if max(on_edge) > 1 else math.inf
    return balls.total((arb(a) - 1) * arb(share).log() for share, a in factors) - _log_beta(alpha)


@accurate
def dirichlet_entropy(alpha):
    shared = balls.total(alpha).digamma()
    return _log_beta(alpha) + balls.total((arb(a) - 1) * (shared - arb(a).digamma()) for a in alpha)


# Mixtures


def _joint(x, weights, alphas):
    return [w * balls.pmf(x, alpha) for w, alpha in zip(weights, alphas, strict=True)]


def _responsibilities(x, weights, alphas):
    joint = _joint(x, weights, alphas)
    total = balls.total(joint)
    return [term / total for term in joint]


responsibilities = accurate(_responsibilities)


@accurate
def mixture_pmf(x, weights, alphas):
    return balls.total(_joint(x, weights, alphas)) / balls.total(weights)


@accurate
def mixture_logpmf(x, weights, alphas):
    mass = balls.total(_joint(x, weights, alphas)) / balls.total(weights)
    return -math.inf if mass.is_zero() else mass.log()


def mixture_update(x, weights, alphas):
    return responsibilities(x, weights, alphas), [update(x, alpha) for alpha in alphas]


@accurate
def predictive(x, weights, alphas):
    shares = [arb(0)] * len(x)
    for r, alpha in zip(_responsibilities(x, weights, alphas), alphas, strict=True):
        scale = r / (balls.total(alpha) + sum(x))
        shares = [s + scale * (arb(a) + c) for s, a, c in zip(shares, alpha, x, strict=True)]
    return shares


@accurate
def em_step(rows, weights, alphas):
    """One E-step, and one step of Minka's (2000) fixed point for each component."""
    by_row = [_responsibilities(x, weights, alphas) for x in rows]
    by_component = list(zip(*by_row, strict=True))
    columns, totals = list(zip(*rows, strict=True)), [sum(x) for x in rows]

    def over_rows(r, a, counts):
        return balls.total(
            w * balls.harmonic(a, count) for w, count in zip(r, counts, strict=True) if count
        )

    def m_step(r, alpha):
        below = over_rows(r, balls.total(alpha), totals)
        return [a * over_rows(r, arb(a), c) / below for a, c in zip(alpha, columns, strict=True)]

    new_weights = [balls.total(r) / len(rows) for r in by_component]
    return new_weights, list(map(m_step, by_component, alphas))


def batched(function):
    """The function with a leading batch axis on each argument and on the result."""
    return lambda *batches: [function(*arguments) for arguments in zip(*batches, strict=True)]
