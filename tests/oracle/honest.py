"""Right implementations in plain floats, which the oracle must accept on every seed."""

import math
import random
from fractions import Fraction

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, gammaln, logsumexp, softmax

from tests.oracle.documented import careful

logpmf = careful.logpmf


def pmf(x, alpha):
    return math.exp(logpmf(x, alpha))


def loglik(rows, alpha):
    return math.fsum(logpmf(x, alpha) for x in rows)


def update(x, alpha):
    return np.add(alpha, x)


def mean(alpha, n):
    return [n * a / sum(alpha) if a < 1 else a / sum(alpha) * n for a in alpha]


def _covariance(a, other, total, n):
    """Logs keep the product in range."""
    if not (n and a and other):
        return 0.0
    scale = math.log(n * ((n + total) / (1 + total))) - 2 * math.log(total)
    return math.exp(scale + math.log(a) + math.log(other))


def var(alpha, n):
    """1 - p is the sum of the other shares."""
    total = sum(map(Fraction, alpha))
    return [_covariance(a, float(total - Fraction(a)), float(total), n) for a in alpha]


def cov(alpha, n):
    total, diagonal = math.fsum(alpha), var(alpha, n)
    return [
        [diagonal[i] if i == j else -_covariance(a, b, total, n) for j, b in enumerate(alpha)]
        for i, a in enumerate(alpha)
    ]


def betabinom_logpmf(k, n, a, b):
    return logpmf([k, n - k], [a, b])


def betabinom_pmf(k, n, a, b):
    return pmf([k, n - k], [a, b])


def _mass(successes, n, a, b):
    return min(1.0, math.fsum(pmf([k, n - k], [a, b]) for k in successes))


def betabinom_cdf(k, n, a, b):
    return _mass(range(k + 1), n, a, b)


def betabinom_sf(k, n, a, b):
    return _mass(range(k + 1, n + 1), n, a, b)


def _log_mass(successes, n, a, b):
    return logsumexp([betabinom_logpmf(k, n, a, b) for k in successes]) if successes else -math.inf


def betabinom_logcdf(k, n, a, b):
    return _log_mass(range(k + 1), n, a, b)


def betabinom_logsf(k, n, a, b):
    return _log_mass(range(k + 1, n + 1), n, a, b)


def betabinom_ppf(q, n, a, b):
    """From the nearer end, where the tail is small and has all its digits."""
    mass = 0.0
    for k in range(n + 1) if q <= 0.5 else range(n, -1, -1):
        mass += pmf([k, n - k], [a, b])
        if mass >= q if q <= 0.5 else mass > 1 - q:
            return k
    raise AssertionError("the masses sum to 1")


def log_joint(x, weights, alphas):
    return [math.log(w) + logpmf(x, alpha) for w, alpha in zip(weights, alphas, strict=True)]


def mixture_logpmf(x, weights, alphas):
    logs = log_joint(x, weights, alphas)
    return min(0.0, max(logs) + math.log(sum(math.exp(log - max(logs)) for log in logs)))


def responsibilities(x, weights, alphas):
    return softmax(log_joint(x, weights, alphas))


def mixture_pmf(x, weights, alphas):
    return math.exp(mixture_logpmf(x, weights, alphas))


def mixture_update(x, weights, alphas):
    return responsibilities(x, weights, alphas), np.add(alphas, x)


def predictive(x, weights, alphas):
    r, posteriors = mixture_update(x, weights, alphas)
    return r @ (posteriors / posteriors.sum(axis=1, keepdims=True))


def score(x, alpha):
    """The usual formula, which is right only where nothing cancels."""
    shared = digamma(sum(alpha) + sum(x)) - digamma(sum(alpha))
    return digamma(np.add(alpha, x)) - digamma(alpha) - shared


def urn(alpha, n, size, seed, added=1):
    generator, rows = random.Random(seed), []
    shares = [a / max(alpha) for a in alpha]
    for _ in range(size):
        row = [0] * len(alpha)
        for drawn in range(n):
            fresh = generator.random() < sum(alpha) / (sum(alpha) + added * drawn)
            row[generator.choices(range(len(alpha)), shares if fresh else row)[0]] += 1
        rows.append(row)
    return rows


def shares_in_logs(alpha, size, seed):
    """A gamma variate of shape a is one of shape a + 1 times U^(1/a). Its log cannot underflow."""
    generator, shape = np.random.default_rng(seed), (size, len(alpha))
    with np.errstate(divide="ignore", over="ignore"):
        powers = np.log(generator.random(shape)) / alpha
    return softmax(np.log(generator.gamma(np.add(alpha, 1), size=shape)) + powers, axis=1)


def two_stage(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    return generator.multinomial(n, shares_in_logs(alpha, size, generator))


def _row_logs(rows, alpha):
    own = (gammaln(rows + alpha) - gammaln(alpha)).sum(axis=1)
    return own + gammaln(alpha.sum()) - gammaln(alpha.sum() + rows.sum(axis=1))


def _rises(rows, alpha):
    totals = rows.sum(axis=1)
    return digamma(rows + alpha) - digamma(alpha), digamma(totals + alpha.sum()) - digamma(
        alpha.sum()
    )


def fit(rows):
    rows = np.array(rows)

    def objective(logs):
        above, below = _rises(rows, alpha := np.exp(logs))
        return -_row_logs(rows, alpha).sum(), -alpha * (above.sum(axis=0) - below.sum())

    start, bounds = np.zeros(rows.shape[1]), [(-30, 12)] * rows.shape[1]
    found = minimize(objective, start, jac=True, bounds=bounds, options={"ftol": 1e-14})
    return np.exp(found.x)


def fit_mixture(rows, components, seed, iterations=300, weighted=True):
    rows, generator = np.array(rows), np.random.default_rng(seed)
    weights = np.full(components, 1 / components)
    alphas = 0.5 + 0.2 * rows[generator.choice(len(rows), components, replace=False)]
    for _ in range(iterations):
        logs = np.array([_row_logs(rows, alpha) for alpha in alphas])
        shares = softmax(logs + weighted * np.log(weights)[:, None], axis=0)
        weights = shares.mean(axis=1)
        for alpha, share in zip(alphas, shares, strict=True):
            above, below = _rises(rows, alpha)
            alpha[:] = np.maximum(alpha * (share @ above) / (share @ below), 1e-12)
    return weights, alphas
