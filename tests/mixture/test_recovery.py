"""EM recovers the parameters of synthetic corpora, up to labels, as closely as theory allows.

For D rows, the maximum-likelihood estimate's error d has d' (D I) d asymptotically chi-squared,
where I is one row's Fisher information. Each check has a false-alarm rate of 1 in 100,000, as far
as that approximation holds.
"""

import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from dmref import DirichletMixture, fit_mixture, read_counts
from tests.conftest import ROOT

FOLDER = ROOT / "fixtures" / "corpora"
CORPORA = json.loads((FOLDER / "corpora.json").read_text())["corpora"]
FALSE_ALARMS = 1e-5
each_corpus = pytest.mark.parametrize("corpus", CORPORA, ids=lambda corpus: corpus["file"])


def truth(corpus):
    return DirichletMixture(corpus["weights"], corpus["alphas"])


def coordinates(weights, alphas):
    """The log odds of each weight against the first, and the log of each alpha."""
    logs = np.log(np.array(weights, float))
    return np.concatenate([logs[1:] - logs[0], np.log(np.array(alphas, float)).ravel()])


def information(mixture, n):
    """The covariance of the gradient in those coordinates, summed over every possible row."""
    x = np.array(list(mixture.components(n)[0].support()))
    weights, alphas = np.array(mixture.weights, float), np.array(mixture.alphas, float)
    joint = weights * np.array([stats.dirichlet_multinomial.pmf(x, a, n) for a in alphas]).T
    pmf = joint.sum(axis=1, keepdims=True)
    r, psi = joint / pmf, special.digamma
    own = [a * (psi(a + x) - psi(a) - psi(a.sum() + n) + psi(a.sum())) for a in alphas]
    gradient = np.hstack([(r - weights)[:, 1:], *(r[:, [m]] * g for m, g in enumerate(own))])
    return gradient.T @ (pmf * gradient)


def is_close(estimate, corpus):
    true = truth(corpus)
    matrix = corpus["size"] * information(true, corpus["n"])
    errors = [
        coordinates(*zip(*parts, strict=True)) - coordinates(true.weights, true.alphas)
        for parts in permutations(zip(estimate.weights, estimate.alphas, strict=True))
    ]
    return min(d @ matrix @ d for d in errors) < stats.chi2.isf(FALSE_ALARMS, len(matrix))


@each_corpus
def test_a_stored_corpus_is_what_its_seed_gives(corpus):
    rows = truth(corpus).sample(corpus["n"], corpus["size"], seed=corpus["seed"]).rows
    assert read_counts(FOLDER / corpus["file"]).dense() == rows


@each_corpus
@pytest.mark.parametrize("method", ["ml", "map"])
def test_a_stored_corpus_is_recovered(corpus, method):
    rows = read_counts(FOLDER / corpus["file"])
    assert is_close(fit_mixture(rows, len(corpus["weights"]), method, moves=4).mixture, corpus)


@settings(max_examples=6)
@given(st.sampled_from(CORPORA), st.integers(0, 10**6))
def test_a_fresh_corpus_is_recovered(corpus, seed):
    rows = truth(corpus).sample(corpus["n"], corpus["size"], seed=seed).rows
    assert is_close(fit_mixture(rows, len(corpus["weights"]), "ml", moves=0).mixture, corpus)


@each_corpus
def test_the_bound_catches_doubled_concentrations(corpus):
    true = truth(corpus)
    doubled = DirichletMixture(true.weights, [[2 * a for a in alpha] for alpha in true.alphas])
    assert not is_close(doubled, corpus)
