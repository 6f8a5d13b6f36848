"""Samplers that draw their gamma variates in logs, so that none underflows."""

import numpy as np


def shares(generator, alpha, size):
    """Dirichlet draws, from G(a) = G(a + 1) U^(1/a) (Marsaglia and Tsang 2000)."""
    alpha = np.array(alpha, dtype=float)
    shape, largest = (size, len(alpha)), alpha.max()
    scale = min(1.0, largest)  # keeps the greatest log finite, however small alpha is
    with np.errstate(divide="ignore", over="ignore"):
        logs = scale * np.log(generator.gamma(alpha + 1, size=shape) / (largest + 1))
        logs -= generator.exponential(size=shape) * (scale / alpha)
        gammas = np.exp((logs - logs.max(axis=1, keepdims=True)) / scale)
    return gammas / gammas.sum(axis=1, keepdims=True)


def binomial(generator, n, success, failure):
    """Draws the rarer outcome, whose probability has all its digits."""
    whole = success + failure
    rare = generator.binomial(n, np.minimum(success, failure) / np.where(whole > 0, whole, 1))
    return np.where(success <= failure, rare, n - rare)


def multinomial(generator, n, p):
    """One count vector for each row of p, as a chain of binomials."""
    later = np.cumsum(p[:, :0:-1], axis=1)[:, ::-1]
    rows, left = np.zeros(p.shape, dtype=np.int64), np.full(len(p), n)
    for k in range(p.shape[1] - 1):
        rows[:, k] = binomial(generator, left, p[:, k], later[:, k])
        left = left - rows[:, k]
    rows[:, -1] = left
    return rows


def dirichlet_sample(alpha, size, seed):
    return shares(np.random.default_rng(seed), alpha, size)


def sample(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    return multinomial(generator, n, shares(generator, alpha, size))
