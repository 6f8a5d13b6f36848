"""EM recovers the parameters of synthetic corpora, up to labels, as closely as theory allows.

For D rows, the maximum-likelihood estimate's error d has d' (D I) d asymptotically chi-squared,
where I is one row's Fisher information. Each check has a false-alarm rate of 1 in 100,000, as far
as that approximation holds.
"""

import json
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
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
    """Every possible row, its probability, and the covariance of its gradient."""
    x = np.array(list(mixture.components(n)[0].support()))
    weights, alphas = np.array(mixture.weights, float), np.array(mixture.alphas, float)
    joint = weights * np.array([stats.dirichlet_multinomial.pmf(x, a, n) for a in alphas]).T
    pmf = joint.sum(axis=1, keepdims=True)
    r, psi = joint / pmf, special.digamma
    own = [a * (psi(a + x) - psi(a) - psi(a.sum() + n) + psi(a.sum())) for a in alphas]
    gradient = np.hstack([(r - weights)[:, 1:], *(r[:, [m]] * g for m, g in enumerate(own))])
    return x, pmf.ravel(), gradient.T @ (pmf * gradient)


def is_within(estimate, true, matrix):
    errors = [
        coordinates(*zip(*parts, strict=True)) - coordinates(true.weights, true.alphas)
        for parts in permutations(zip(estimate.weights, estimate.alphas, strict=True))
    ]
    return min(d @ matrix @ d for d in errors) < stats.chi2.isf(FALSE_ALARMS, len(matrix))


def is_close(estimate, corpus):
    matrix = corpus["size"] * information(truth(corpus), corpus["n"])[2]
    return is_within(estimate, truth(corpus), matrix)


@st.composite
def overlapping_mixtures(draw):
    """Unequal weights, and components that each favour one category by a factor of 2 to 6."""
    components = draw(st.integers(2, 3))
    tickets = draw(
        st.lists(st.integers(1, 12), min_size=components, max_size=components, unique=True)
    )
    alphas = [[draw(st.floats(0.7, 3)) for _ in range(3)] for _ in tickets]
    for m, alpha in enumerate(alphas):
        alpha[m] *= draw(st.floats(2, 6))
    return DirichletMixture([Fraction(ticket, sum(tickets)) for ticket in tickets], alphas)


@settings(max_examples=8)
@given(overlapping_mixtures(), st.integers(8, 14), st.integers(0, 10**6))
def test_drawn_parameters_are_recovered(true, n, seed):
    rows, pmf, matrix = information(true, n)
    # The theory needs the square of the largest standard error to be well under the smallest.
    least, *_, most = np.linalg.eigvalsh(matrix)
    assume((size := int(1_000 * most / least**2)) < 10**12)
    frequencies = np.random.default_rng(seed).multinomial(size, pmf / pmf.sum())
    result = fit_mixture(rows, len(true.weights), "ml", frequencies=frequencies)
    assert is_within(result.mixture, true, size * matrix)


@each_corpus
def test_em_alone_recovers_the_weights(corpus):
    true, rows = truth(corpus), read_counts(FOLDER / corpus["file"])
    rest = len(true.weights) - 1
    start = DirichletMixture([Fraction(1, 20)] * rest + [1 - Fraction(rest, 20)], true.alphas)
    assert not is_close(start, corpus)
    assert is_close(fit_mixture(rows, method="ml", start=start, prove=False).mixture, corpus)


@each_corpus
def test_a_stored_corpus_is_what_its_seed_gives(corpus):
    rows = truth(corpus).sample(corpus["n"], corpus["size"], seed=corpus["seed"]).rows
    assert read_counts(FOLDER / corpus["file"]).dense() == rows


@each_corpus
@pytest.mark.parametrize("method", ["ml", "map"])
def test_a_stored_corpus_is_recovered(corpus, method):
    rows = read_counts(FOLDER / corpus["file"])
    assert is_close(
        fit_mixture(rows, len(corpus["weights"]), method, starts=1, moves=1).mixture, corpus
    )


@each_corpus
def test_the_bound_catches_doubled_concentrations(corpus):
    true = truth(corpus)
    doubled = DirichletMixture(true.weights, [[2 * a for a in alpha] for alpha in true.alphas])
    assert not is_close(doubled, corpus)
