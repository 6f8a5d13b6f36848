"""The textbook against the urn's own law, and the distributions against the textbook."""

import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st

from dmref import BetaBinomial, Dirichlet, DirichletMixture, DirichletMultinomial, textbook
from tests.distributions.small import alphas
from tests.reference import assert_frequencies, expect, urn_law

positives = st.one_of(
    st.integers(1, 50),
    st.floats(1e-3, 1e3),
    st.floats(1e-40, 1e40),
    st.fractions(Fraction(1, 99), 99, max_denominator=99),
)
counts = st.one_of(st.integers(0, 3), st.integers(0, 40))


def vectors(entries, length):
    return st.lists(entries, min_size=length, max_size=length)


@st.composite
def points(draw):
    categories = draw(st.integers(1, 25))
    x = draw(vectors(counts, categories))
    x[0] += draw(st.sampled_from([0, 0, 400]))  # long enough for Stirling's series
    return x, draw(vectors(positives | st.just(0), categories).filter(any))


@st.composite
def mixtures(draw, most_categories=8, entries=counts):
    categories, components = draw(st.integers(1, most_categories)), draw(st.integers(1, 4))
    weights = textbook.normalise(draw(vectors(st.integers(0, 9), components).filter(any)))
    rows = draw(st.lists(vectors(entries, categories), min_size=1, max_size=4))
    return rows, weights, draw(vectors(vectors(positives, categories), components))


def fractions(reals):
    return [real.to_fraction() for real in reals]


def test_it_is_short_and_runs_by_itself(tmp_path):
    copy = Path(shutil.copy(textbook.__file__, tmp_path))
    assert len(copy.read_text().splitlines()) < 300
    subprocess.run([sys.executable, "-I", "-S", "-m", "doctest", copy], check=True)


@given(alphas(), st.integers(0, 5))
def test_the_pmf_and_moments_are_those_of_the_urn(alpha, n):
    law, side = urn_law(alpha, n), range(len(alpha))
    assert {x: textbook.pmf(x, alpha) for x in law} == law
    mean = [expect(law, lambda x, k=k: x[k]) for k in side]
    cov = [[expect(law, lambda x, i=i, j=j: x[i] * (x[j] - mean[j])) for j in side] for i in side]
    assert (textbook.mean(alpha, n), textbook.cov(alpha, n)) == (mean, cov)
    assert textbook.var(alpha, n) == [cov[k][k] for k in side]


def test_samples_follow_the_pmf():
    draws = textbook.sample([0.5, 2, 0, 1], 4, 4_000, seed=1)
    assert_frequencies(list(map(tuple, draws)), urn_law([0.5, 2, 0, 1], 4))
    assert draws[:20] == textbook.sample([0.5, 2, 0, 1], 4, 20, 1)
    assert draws[:20] != textbook.sample([0.5, 2, 0, 1], 4, 20, 2)


@given(points())
def test_the_dirichlet_multinomial(point):
    x, alpha = point
    d, truth = DirichletMultinomial(alpha, sum(x)), textbook.pmf(x, alpha)
    assert (float(d.pmf(x)), d.pmf(x).to_fraction()) == (float(truth), truth)
    assert list(d.mean()) == textbook.mean(alpha, d.n)
    assert list(d.var()) == textbook.var(alpha, d.n)
    assert list(map(list, d.cov())) == textbook.cov(alpha, d.n)
    if truth:
        assert list(Dirichlet(alpha).update(x).alpha) == textbook.update(x, alpha)
        shared = textbook.harmonic(sum(map(Fraction, alpha)), d.n)
        assert fractions(d.score(x)) == [h - shared for h in map(textbook.harmonic, alpha, x)]


@given(st.integers(-2, 42), st.integers(0, 40), positives, positives)
def test_the_beta_binomial(k, n, a, b):
    d, cdf = BetaBinomial(n, a, b), textbook.betabinom_cdf(k, n, a, b)
    assert d.pmf(k) == textbook.betabinom_pmf(k, n, a, b)
    assert (float(d.cdf(k)), float(d.sf(k))) == (float(cdf), float(1 - cdf))
    assert (d.mean(), d.var()) == (textbook.mean([a, b], n)[0], textbook.var([a, b], n)[0])


@given(mixtures())
def test_the_mixture(case):
    (x, *_), weights, alphas = case
    mixture = DirichletMixture(weights, alphas)
    assert mixture.pmf(x).to_fraction() == textbook.mixture_pmf(x, weights, alphas)
    assert fractions(mixture.responsibilities(x)) == textbook.responsibilities(x, weights, alphas)
    assert fractions(mixture.predictive(x)) == textbook.predictive(x, weights, alphas)


@given(mixtures())
def test_a_chain_of_updates(case):
    rows, weights, alphas = case
    mixture = DirichletMixture(weights, alphas)
    for x in rows:
        assert fractions(mixture.responsibilities(x)) == textbook.responsibilities(
            x, weights, alphas
        )
        mixture, (weights, alphas) = mixture.update(x), textbook.mixture_update(x, weights, alphas)
    assert mixture == DirichletMixture(weights, alphas)


@given(mixtures(most_categories=3, entries=st.integers(0, 2)))
def test_a_step_of_em_never_lowers_the_likelihood(case):
    rows, weights, alphas = case
    assume(all(weights) and any(map(any, rows)))
    before, after = Fraction(1), Fraction(1)
    new_weights, new_alphas = textbook.em_step(rows, weights, alphas)
    for x in rows:
        before *= textbook.mixture_pmf(x, weights, alphas)
        after *= textbook.mixture_pmf(x, new_weights, new_alphas)
    assert after >= before and sum(new_weights) == 1
