"""The textbook step, and the fast path against it."""

from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from dmref import DirichletMixture, GammaPrior, InvalidValueError, TooLargeError, em_step, textbook
from dmref.arithmetic import product
from dmref.counts import as_counts
from dmref.estimation.mixture import METHODS
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.arithmetic import FLOATS, DecimalArithmetic
from dmref.estimation.mixture.em.data import Factors, distinct_rows
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import checked_method
from dmref.estimation.mixture.em.step import EM, FEWEST_ROWS, LEAST_COUNT
from tests.mixture.cases import TWO_TOPICS, flat, problems


def likelihood(mixture, rows, frequencies):
    return product(mixture.pmf(x) ** f for x, f in zip(rows, frequencies, strict=True))


@given(problems(largest=3))
def test_an_ml_step_never_lowers_the_exact_likelihood(problem):
    mixture, rows, frequencies = problem
    after = em_step(mixture, rows, frequencies=frequencies)
    assert likelihood(after, rows, frequencies) >= likelihood(mixture, rows, frequencies)


@pytest.mark.parametrize(
    ("method", "options", "alpha"),
    [
        # By hand. For ml, e = (1 + 1/2, 2) and c = H(2, 3) + H(2, 1) = 13/12 + 1/2 = 19/12.
        ("ml", {}, ["18/19", "24/19"]),
        ("map", {}, ["96/101", "126/101"]),
        # e = (2/2, 1 + 1) and c = 3/4 + 1/2.
        ("loo", {}, ["4/5", "8/5"]),
        # beta = (1, 2), so the shares are (5/2, 4) / (13/2); and A = (7/2) / c.
        ("smoothed", {"strength": 3}, ["210/247", "336/247"]),
    ],
)
def test_each_method_gives_the_step_worked_by_hand(method, options, alpha):
    after = em_step(DirichletMixture([1], [[1, 1]]), [[2, 1], [0, 1]], method, **options)
    assert after == DirichletMixture([1], [alpha])


def textbook_method(name, rows):
    """A method with settings, and the same M-step made from the textbook alone."""
    users = [sum(map(bool, column)) or Fraction(1, 2) for column in zip(*rows, strict=True)]
    beta = [5 * share for share in textbook.normalise(users)]
    prior, strength, m_step = {
        "ml": (None, None, textbook.m_step_ml),
        "map": (GammaPrior(2, 3), None, partial(textbook.m_step_map, shape=2, rate=3)),
        "loo": (None, None, textbook.m_step_loo),
        "smoothed": (None, 5, partial(textbook.m_step_smoothed, beta=beta)),
    }[name]
    return checked_method(name, prior, strength), m_step


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("arithmetic", "tolerance"), [(FLOATS, 1e-11), (DecimalArithmetic(45), 1e-40)]
)
@given(problems())
def test_the_fast_step_agrees_with_the_textbook(method, arithmetic, tolerance, problem):
    mixture, rows, frequencies = problem
    copies = [row for row, f in zip(rows, frequencies, strict=True) for _ in range(f)]
    settings, m_step = textbook_method(method, copies)
    exact = Model(*textbook.em_step(copies, mixture.weights, mixture.alphas, m_step))
    em = EM(distinct_rows(as_counts(rows, frequencies)), settings, arithmetic)
    with arithmetic.context():
        fast = em.step(Model.of(mixture, arithmetic), newton=False).following
    # The fitter drops what has all but vanished, which the textbook never does.
    sizes = [weight * sum(frequencies) for weight in exact.weights]
    lost = sum(size for size in sizes if size < FEWEST_ROWS)
    for ours, theirs in zip(fast.weights, exact.weights, strict=True):
        assert abs(Fraction(ours) - theirs) <= Fraction(tolerance) * theirs + lost
    for size, ours, theirs in zip(sizes, fast.alphas, exact.alphas, strict=True):
        for a, b in zip(ours, theirs, strict=True):
            if size >= FEWEST_ROWS and b > 1000 * LEAST_COUNT:
                assert abs(Fraction(a) / b - 1) <= tolerance / min(size, 1)


@pytest.mark.parametrize("method", METHODS)
@given(problems(largest=4), st.randoms())
def test_a_step_does_not_depend_on_the_order_of_rows_or_categories(method, problem, random):
    mixture, rows, _ = problem
    order = random.sample(range(mixture.categories), mixture.categories)

    def permuted(vectors):
        return [[vector[k] for k in order] for vector in vectors]

    after = em_step(mixture, rows, method)
    shuffled = permuted(random.sample(rows, len(rows)))
    other = em_step(DirichletMixture(mixture.weights, permuted(mixture.alphas)), shuffled, method)
    assert other == DirichletMixture(after.weights, permuted(after.alphas))


def test_a_frequency_is_so_many_copies():
    copies = em_step(TWO_TOPICS, [[2, 0, 1]] * 3 + [[0, 1, 4]])
    rows = [[2, 0, 1], [0, 1, 4], [1, 1, 1]]
    assert flat(em_step(TWO_TOPICS, rows, frequencies=[3, 1, 0])) == flat(copies)


@pytest.mark.parametrize("alpha", [1e-30, 0.3, 7.0, 9e3, 2e4, 1e15])
@pytest.mark.parametrize("n", [9, 40, 2_000, 10**9])
@pytest.mark.parametrize(
    ("arithmetic", "tolerance"), [(FLOATS, 1e-12), (DecimalArithmetic(50), 1e-45)]
)
def test_a_long_count_agrees_with_arb(alpha, n, arithmetic, tolerance, monkeypatch):
    monkeypatch.setattr(ctx, "prec", 400)
    a, factors = arb(alpha), Factors([{0: n}])
    with arithmetic.context():
        (expected,), (squares,) = kernel.expected_counts(
            factors, [arithmetic.of(alpha)], [1], arithmetic
        )
        (rising,) = kernel.rising_products(factors, [arithmetic.of(alpha)], arithmetic)
        log2 = rising if arithmetic is FLOATS else rising.ln() / Decimal(2).ln()
    assert abs(arb(str(expected)) / (a * ((a + n).digamma() - a.digamma())) - 1) < tolerance
    assert abs(arb(str(log2)) * arb(2).log() / ((a + n).lgamma() - a.lgamma()) - 1) < tolerance
    curvature = a * a * (arb(2).zeta(a) - arb(2).zeta(a + n))
    assert abs(arb(str(squares)) / curvature - 1) < 1e4 * tolerance


def test_an_impossible_row_is_named():
    with pytest.raises(InvalidValueError, match="row 1 has probability 0"):
        em_step(DirichletMixture([1], [[1, 0]]), [[1, 0], [0, 1]])


def test_an_empty_component_keeps_its_alphas():
    after = em_step(DirichletMixture([1, 0], [[1, 1], [2, 3]]), [[2, 1]])
    assert after.weights == (1, 0) and after.alphas[1] == (2, 3)


def test_a_step_that_is_too_large_is_refused():
    with pytest.raises(TooLargeError, match="digits=30"):
        em_step(TWO_TOPICS, [[10**9, 1, 1]])
