"""What `fit_mixture` returns, and what it says of it."""

import decimal
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmref import DirichletMixture, DmrefError, em_step, fit, fit_mixture
from dmref.arithmetic import total
from dmref.estimation.mixture import METHODS, Interrupted
from dmref.estimation.mixture.em.methods import LeaveOneOut
from dmref.estimation.prior import GammaPrior
from tests.mixture.cases import ROWS, TWO_TOPICS, flat

FEW = [[6, 1, 0], [3, 1, 2], [5, 0, 0], [2, 4, 1], [0, 1, 6], [1, 0, 4], [0, 4, 3], [0, 0, 5]]
QUICK = {"starts": 2, "moves": 2}


@pytest.mark.parametrize("digits", [10, 50])
@pytest.mark.parametrize("method", METHODS)
def test_the_residual_is_that_of_the_exact_textbook_step(method, digits):
    result = fit_mixture(FEW, 2, method, digits=digits, **QUICK)
    after = em_step(result.mixture, FEW, method, strength=result.strength)
    pairs = zip(flat(result.mixture), flat(after), strict=True)
    change = max(abs(new / old - 1) for old, new in pairs if old > 2 * LeaveOneOut.floor)
    assert result.converged and change <= Fraction(1, 10**digits)
    assert change <= Fraction(result.residual) * Fraction(101, 100)
    assert Fraction(result.residual) <= change * Fraction(6, 5) or method == "loo"


@pytest.mark.parametrize("method", METHODS)
def test_what_is_reported_is_exact_for_the_parameters_returned(method):
    result = fit_mixture(ROWS, 2, method, **QUICK)
    mixture = result.mixture
    assert result.loglik.to_decimal(60) == total(map(mixture.logpmf, ROWS)).to_decimal(60)
    for row, ours in zip(ROWS[:5], result.responsibilities, strict=False):
        assert list(map(float, ours)) == list(map(float, mixture.responsibilities(row)))
    assert result.trace[-1] == pytest.approx(float(result.loglik), abs=1e-8)
    assert mixture.weights[0] > mixture.weights[1]


def test_the_trace_under_ml_never_falls():
    trace = fit_mixture(ROWS, 3, "ml", **QUICK).trace
    assert all(b > a - 1e-8 for a, b in pairwise(trace))


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3).filter(any), min_size=1))
def test_one_component_under_ml_is_fit(rows):
    ours, single = fit_mixture(rows, 1, digits=20), fit(rows)
    assert ours.method == "ml" and ours.converged
    assert abs(float(ours.loglik) - float(single.loglik)) < 1e-12
    assert ours.boundaries == (single.boundary,)
    if not single.boundary:
        for a, b in zip(ours.mixture.alphas[0], single.alpha, strict=True):
            assert float(a) == pytest.approx(float(b), rel=1e-12)


def test_one_component_under_a_prior_is_fit():
    prior = GammaPrior(2, "0.5")
    ours, single = fit_mixture(ROWS, 1, prior=prior, digits=30), fit(ROWS, prior=prior)
    assert [f"{a:.25e}" for a in single.alpha] == [
        f"{total([a]):.25e}" for a in ours.mixture.alphas[0]
    ]


@settings(max_examples=8)
@given(st.permutations(ROWS), st.permutations(range(3)), st.sampled_from(list(METHODS)))
def test_the_order_of_rows_and_categories_does_not_matter(rows, order, method):
    plain = fit_mixture(ROWS, 2, method, **QUICK).mixture
    assert fit_mixture([*rows, (0, 0, 0)], 2, method, **QUICK).mixture == plain
    other = fit_mixture([[row[k] for k in order] for row in rows], 2, method, **QUICK).mixture
    expected = DirichletMixture(plain.weights, [[a[k] for k in order] for a in plain.alphas])
    assert list(map(float, flat(other))) == pytest.approx(list(map(float, flat(expected))), 1e-8)


def test_any_executor_gives_the_same_fit():
    alone = fit_mixture(ROWS, 3, seed=5, moves=6)
    fresh = multiprocessing.get_context("spawn")
    for executor in ThreadPoolExecutor(3), ProcessPoolExecutor(2, fresh):
        with executor:
            assert fit_mixture(ROWS, 3, seed=5, moves=6, executor=executor) == alone


def test_the_callers_decimal_context_plays_no_part():
    expected = fit_mixture(FEW, 2, digits=20, **QUICK)
    with decimal.localcontext(prec=3, traps=[decimal.Inexact, decimal.FloatOperation]):
        result = fit_mixture(FEW, 2, digits=20, **QUICK)
        assert result == expected and float(result.loglik) == float(expected.loglik)
        assert fit_mixture(FEW, 2, iterations=1).stopped == "iterations"


def test_a_fit_survives_pickling():
    result = fit_mixture(FEW, 2, **QUICK)
    loglik = result.loglik
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and copy.loglik == loglik and "converged" in repr(copy)


@pytest.mark.parametrize(
    ("rows", "boundary"),
    [
        ([[5, 5]] * 6, "multinomial"),
        ([[4, 0], [0, 3], [7, 0]], "vertices"),
        ([[1, 0], [0, 1]], "unidentified"),
    ],
)
def test_a_finite_model_has_the_likelihood_of_its_limit(rows, boundary):
    result = fit_mixture(rows, 1, digits=30)
    assert result.boundaries == (boundary,) and result.converged
    assert result.loglik.to_decimal(30) == fit(rows).loglik.to_decimal(30)


def test_each_component_has_its_own_boundary():
    spread = [[0, 0, 9, 1], [0, 0, 2, 8], [0, 0, 5, 5], [0, 0, 10, 0]]
    result = fit_mixture([[5, 5, 0, 0]] * 6 + spread, 2, "ml")
    assert result.boundaries == ("multinomial", None) and result.converged
    assert result.mixture.alphas[0][2:] == result.mixture.alphas[1][:2] == (0, 0)


def test_emptied_and_duplicate_components_are_named():
    start = DirichletMixture([0.3, 0, 0.3, 0.4], [[6, 2, 1], [1, 1, 1], [6, 2, 1], [1, 3, 8]])
    result = fit_mixture(ROWS, start=start, method="ml", prove=False)  # a proof would part them
    assert result.emptied == (3,) and len(result.duplicates) == 1
    first, second = result.duplicates[0]
    assert result.telling(first) == result.telling(second) == (0,)


def test_an_alpha_of_zero_returns_if_its_gradient_is_positive():
    start = DirichletMixture(TWO_TOPICS.weights, [[6, 2, 0], [1, 3, 8]])
    resumed, fresh = fit_mixture(ROWS, start=start, method="ml"), fit_mixture(ROWS, 2, "ml")
    assert f"{resumed.loglik:.12g}" == f"{fresh.loglik:.12g}"


def test_loo_reports_the_categories_at_its_floor():
    rows = [[1, 3, 0], [4, 1, 2], [1, 1, 0], [5, 0, 0], [0, 6, 0]]
    result = fit_mixture(rows, 1, "loo")
    assert result.floored == (2,) and result.mixture.alphas[0][2] == LeaveOneOut.floor
    assert result.loglik.is_finite()


def test_huge_counts_converge():
    rows = [[a * 10**8 + 1 for a in row] for row in ROWS[:12]]
    result = fit_mixture(rows, 2, starts=1, moves=0)
    assert result.converged
    assert float(result.loglik) == float(total(map(result.mixture.logpmf, rows)))


@pytest.mark.parametrize("gap", [10_000, 15_000, 17_000])
def test_a_concentration_that_floats_cannot_place_is_still_found(gap):
    half = 5 * 10**8
    rows = [[half + gap, half - gap], [half - gap, half + gap]]
    ours, single = fit_mixture(rows, 1), fit(rows)
    assert ours.boundaries == (single.boundary,)
    assert f"{ours.loglik:.15g}" == f"{single.loglik:.15g}"


@pytest.mark.parametrize("method", ["ml", "map"])
@pytest.mark.parametrize("components", [2, 3])
def test_more_components_than_the_data_support_still_converge(components, method):
    families = [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7]
    rows = [[boys, 12 - boys] for boys in range(13)]
    assert fit_mixture(rows, components, method, frequencies=families, **QUICK).converged


def test_limits_stop_a_run_and_say_so():
    short = fit_mixture(ROWS, 2, iterations=3)
    assert (short.stopped, len(short.trace), short.converged) == ("iterations", 3, False)
    loose = fit_mixture(ROWS, 2, epsilon=1e-3)
    assert loose.stopped == "epsilon" and loose.residual > 1e-10
    assert fit_mixture(ROWS, start=short.mixture).converged


@pytest.mark.parametrize("method", ["map", "smoothed"])
@pytest.mark.parametrize("calls", [1, 4, 30])
def test_an_interruption_keeps_the_best_model_so_far(method, calls):
    seen = []

    def progress(stage, steps, loglik):
        seen.extend([loglik] if steps else [])
        if len(seen) == calls:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        fit_mixture(ROWS, 2, method, progress=progress)
    kept = caught.value.fit
    assert kept.stopped == "interrupted" and kept.loglik.is_finite()
    if method == "map":
        assert float(kept.loglik) == pytest.approx(max(seen), abs=0.5)


def test_an_interrupted_search_says_so_even_at_a_stationary_model():
    def progress(stage, steps, loglik):
        if steps:
            raise KeyboardInterrupt

    settled = fit_mixture(ROWS, 2, digits=14, **QUICK).mixture
    with pytest.raises(Interrupted) as caught:
        fit_mixture(ROWS, start=settled, moves=4, progress=progress)
    assert caught.value.fit.residual < 1e-10 and caught.value.fit.stopped == "interrupted"


def test_an_interruption_before_any_model_is_a_plain_one():
    def progress(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        fit_mixture(ROWS, method="smoothed", start=TWO_TOPICS, progress=progress)
    assert not isinstance(caught.value, Interrupted)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": 0}, "components must be from 1"),
        ({"components": None}, "components"),
        ({"components": 10**6}, "components must be from 1"),
        ({"method": "mle"}, "one of ml, map"),
        ({"method": "ml", "strength": 3}, "belongs to the method smoothed"),
        ({"strength": -1}, "strength must be from"),
        ({"prior": (1, 1)}, "GammaPrior"),
        ({"digits": 10**6}, "digits must be from"),
        ({"iterations": 0}, "iterations must be from"),
        ({"epsilon": -1}, "epsilon"),
        ({"start": DirichletMixture([1], [[1, 1, 1]])}, "the start has 1 components"),
        ({"start": "model"}, "DirichletMixture"),
        ({"rows": [[0, 0]]}, "every row is empty"),
        ({"rows": [[10**13, 1]]}, "limit of 10\\^12"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(DmrefError, match=message):
        fit_mixture(**{"rows": FEW, "components": 2} | options)
