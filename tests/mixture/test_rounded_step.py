"""`em_step(..., digits=N)` against the exact step, and against Arb where that is too large."""

from fractions import Fraction

import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from dmref import DirichletMixture, InvalidValueError, Real, TooLargeError, em_step
from dmref.estimation.mixture import METHODS
from tests.mixture.cases import TWO_TOPICS, problems


def rounded(values, digits):
    return [Fraction(Real(value).to_decimal(digits)) for value in values]


@pytest.mark.parametrize("method", METHODS)
@given(problems(largest=6), st.sampled_from([1, 2, 3, 17, 60]))
def test_it_is_the_exact_step_correctly_rounded(method, problem, digits):
    mixture, rows, frequencies = problem
    exact = em_step(mixture, rows, method, frequencies=frequencies)
    ours = em_step(mixture, rows, method, frequencies=frequencies, digits=digits)
    assert list(map(list, ours.alphas)) == [rounded(alpha, digits) for alpha in exact.alphas]
    weights = rounded(exact.weights, digits)
    assert rounded(ours.weights, digits) == weights
    assert list(ours.weights) == weights or sum(weights) != 1


@pytest.mark.parametrize("method", METHODS)
def test_zeros_and_empty_components_are_as_in_the_exact_step(method):
    mixture = DirichletMixture(["1/3", "2/3", 0], [[1, 2, 0, 1], [3, 0, 1, 1], [5, 6, 7, 8]])
    rows, times = (
        [[2, 1, 0, 0], [1, 0, 4, 0], [3, 0, 0, 0], [0, 0, 0, 0], [0, 1, 1, 0]],
        [1, 2, 3, 4, 0],
    )
    exact = em_step(mixture, rows, method, frequencies=times)
    ours = em_step(mixture, rows, method, frequencies=times, digits=20)
    assert list(map(list, ours.alphas)) == [rounded(alpha, 20) for alpha in exact.alphas]
    assert rounded(ours.weights, 20) == rounded(exact.weights, 20)


def test_a_tie_is_rounded_to_even_at_a_size_that_has_no_exact_step():
    mixture = DirichletMixture([0.5, 0.5], [[1.1, 2, 0], [0, 2.3, 1]])
    rows = [[5_000, 300, 0], [0, 700, 4_000]]
    ours = em_step(mixture, rows, frequencies=[1, 7], digits=2)
    assert ours.weights == (Fraction("0.12"), Fraction("0.88"))


def test_large_counts_agree_with_arb(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 400)
    mixture = DirichletMixture([0.25, 0.75], [[0.3, 40.5, 7], [2.5, 35, 9.25]])
    rows = [[3, 10**9, 2 * 10**8], [170, 2_000, 431], [0, 45, 9], [5_000, 10**5, 20_001]]
    alphas = [[arb(float(a)) for a in alpha] for alpha in mixture.alphas]

    def joint(x, m):
        log = sum((a + n).lgamma() - a.lgamma() for a, n in zip(alphas[m], x, strict=True))
        log -= (sum(alphas[m]) + sum(x)).lgamma() - sum(alphas[m]).lgamma()
        return float(mixture.weights[m]) * log.exp()

    def slope(m, a, counts):
        r = [joint(x, m) / (joint(x, 0) + joint(x, 1)) for x in rows]
        return sum(
            r_i * ((a + n).digamma() - a.digamma()) for r_i, n in zip(r, counts, strict=True)
        )

    ours = em_step(mixture, rows, digits=50)
    for m, alpha in enumerate(alphas):
        for k, a in enumerate(alpha):
            true = (
                a * slope(m, a, [x[k] for x in rows]) / slope(m, sum(alpha), list(map(sum, rows)))
            )
            assert ours.alphas[m][k] == Fraction(true.str(50, radius=False))


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InvalidValueError, match="row 1 has probability 0"):
        em_step(DirichletMixture([1], [[1, 0]]), [[1, 0], [0, 1]], digits=5)
    for digits in 0, 10**6:
        with pytest.raises(InvalidValueError, match="digits must be from 1"):
            em_step(TWO_TOPICS, [[1, 1, 1]], digits=digits)
    apart = DirichletMixture([0.5, 0.5], [[1e9, 1], [1, 1e9]])
    with pytest.raises(TooLargeError, match="a mixture holds none under"):
        em_step(apart, [[10**9, 0]], digits=5)
