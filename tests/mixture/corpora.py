"""Drawn corpora of well-separated components, on which a search must find the generating model."""

from typing import NamedTuple

import numpy as np
from scipy import special


class Corpus(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray
    alphas: np.ndarray

    def true_loglik(self):
        """By SciPy, with the multinomial coefficients."""
        x, log_gamma = self.rows, special.gammaln
        n = x.sum(axis=1)
        logs = [
            (log_gamma(a + x) - log_gamma(a)).sum(axis=1)
            - log_gamma(sum(a) + n)
            + log_gamma(sum(a))
            for a in self.alphas
        ]
        orderings = log_gamma(n + 1).sum() - log_gamma(x + 1).sum()
        return (
            special.logsumexp(np.transpose(logs) + np.log(self.weights), axis=1).sum() + orderings
        )


def tall(random, components, size=None):
    """Few categories and many rows."""
    alphas = random.lognormal(-1, 1.5, (components, random.integers(30, 51)))
    return alphas, size or random.integers(200, 600), random.choice([100, 500, 5_000])


def deep(random, components, size=None):
    """So many rows and counts that the search can afford only one start."""
    return tall(random, components)[0], size or 6_000, 5_000


def dominated(random, components, size=None):
    """Each component is mostly one category, and all use the same few others."""
    alphas = np.full((components, components + random.integers(0, 4)), random.choice([0.3, 1]))
    np.fill_diagonal(alphas, random.choice([12, 25]))
    return alphas, size or 400, random.choice([30, 300])


def wide(random, components, size=None):
    """More taxa than samples, with abundances that the components partly share."""
    categories = random.integers(150, 400)
    shares = random.lognormal(0, 1.5, categories) * random.lognormal(0, 1, (components, categories))
    concentrations = random.uniform(40, 200, (components, 1))
    alphas = concentrations * shares / shares.sum(axis=1, keepdims=True)
    return alphas, size or random.integers(80, 150), random.choice([1_000, 10_000])


def text(random, components, size=None):
    """Short documents, whose topics each favour a few words of a Zipf vocabulary."""
    categories = random.integers(300, 800)
    shares = random.lognormal(0, 1.3, (components, categories)) / np.arange(5, categories + 5)
    concentrations = random.uniform(100, 500, (components, 1))
    alphas = concentrations * shares / shares.sum(axis=1, keepdims=True)
    return alphas, size or random.integers(120, 300), random.choice([50, 100])


def drawn(kind, seed, size=None):
    """3 to 8 components of unequal weights, of which up to two have 1%."""
    random = np.random.default_rng(seed)
    components, rare = random.integers(3, 9), random.integers(0, 3)
    alphas, size, depth = kind(random, components, size)
    common = random.uniform(1, 6, components - rare)
    weights = np.append(common / common.sum() * (1 - rare / 100), [0.01] * rare)
    totals = np.ceil(depth * random.lognormal(0, 0.4, size)).astype(int)
    labels = random.choice(components, size, p=weights)
    rows = [
        random.multinomial(n, random.dirichlet(alphas[m]))
        for m, n in zip(labels, totals, strict=True)
    ]
    return Corpus(np.array(rows), weights, alphas)
