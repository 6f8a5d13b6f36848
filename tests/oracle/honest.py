"""Right implementations in plain floats, which the oracle must accept on every seed."""

import math
import random

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, gammaln, softmax

from tests.oracle.documented import careful

logpmf = careful.logpmf


def pmf(x, alpha):
    return math.exp(logpmf(x, alpha))


def mean(alpha, n):
    return [n * a / sum(alpha) if a < 1 else a / sum(alpha) * n for a in alpha]


def cov(alpha, n):
    """1 - p is the sum of the other shares, and logs keep the product in range."""
    total = math.fsum(alpha)
    if n == 0:
        return [[0.0] * len(alpha)] * len(alpha)
    scale = math.log(n * ((n + total) / (1 + total))) - 2 * math.log(total)

    def entry(i, j):
        other = math.fsum(alpha[:i] + alpha[i + 1 :]) if i == j else alpha[j]
        return (1 if i == j else -1) * math.exp(scale + math.log(alpha[i]) + math.log(other))

    return [[entry(i, j) for j in range(len(alpha))] for i in range(len(alpha))]


def var(alpha, n):
    return [row[k] for k, row in enumerate(cov(alpha, n))]


def betabinom_logpmf(k, n, a, b):
    return logpmf([k, n - k], [a, b])


def _mass(successes, n, a, b):
    return min(1.0, math.fsum(pmf([k, n - k], [a, b]) for k in successes))


def betabinom_cdf(k, n, a, b):
    return _mass(range(k + 1), n, a, b)


def betabinom_sf(k, n, a, b):
    return _mass(range(k + 1, n + 1), n, a, b)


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


def two_stage(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    return generator.multinomial(n, generator.dirichlet(alpha, size))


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
