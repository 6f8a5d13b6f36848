"""The user's own inputs: one answer, or a table of counts."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dmref
from dmref import strategies, textbook
from dmref.counts import as_counts
from dmref.oracle.cases.settings import Settings
from dmref.oracle.data import data_cases
from dmref.oracle.operations import VALUE_OPERATIONS
from tests.oracle import second_opinion

ARB = second_opinion.as_target(VALUE_OPERATIONS)
ROWS = [[9, 0, 1, 0], [2, 0, 7, 1], [0, 0, 3, 12], [2, 0, 7, 1], [5, 0, 5, 5]]


@given(st.sampled_from(list(VALUE_OPERATIONS)), st.data())
def test_arb_is_rounded_on_every_strategy(name, data):
    regimes = ["ordinary", "huge-alpha", "mixed-scale"]
    arguments = data.draw(strategies.arguments(name, regimes))
    outcome = dmref.grade(name, arguments, ARB[name](*arguments))
    assert outcome.grade == "rounded" or outcome.problem == "unanswerable"


def test_arguments_may_be_arrays_whole_numbers_or_named():
    for arguments in (np.array([1, 1]), np.array([1, 1])), {"alpha": (1, 1), "x": [1.0, 1]}:
        outcome = dmref.grade("pmf", arguments, np.float64(1 / 3))
        assert outcome.grade == "rounded"
        assert repr(outcome.case.arguments) == "{'x': [1, 1], 'alpha': [1.0, 1.0]}"


def test_reals_are_rounded_to_the_format():
    alpha = np.float32([0.1, 0.7])
    result = float(textbook.pmf([2, 1], alpha.tolist()))
    assert dmref.grade("pmf", ([2, 1], [0.1, 0.7]), result, "float32").grade == "rounded"


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("sample", ([1.0], 1, 1, 1), "one true answer"),
        ("pmf", ([1, 1],), "must have 2 entries"),
        ("pmf", {"x": [1]}, "takes x, alpha"),
        ("pmf", ([1, 1], [1.0]), "an entry for each category"),
        ("pmf", ([1.5, 1], [1.0, 1.0]), "whole number"),
        ("pmf", ([1, 1], [-1.0, 2.0]), "at least 0"),
        ("pmf", ([1, 1], [math.nan, 2.0]), "finite"),
        ("pmf", ([], []), "empty"),
        ("pmf", (1, 1.0), "sequence"),
        ("betabinom_ppf", (1.0, 5, 1.0, 1.0), "between 0 and 1"),
        ("dirichlet_logpdf", ([0.5, 0.6], [1.0, 1.0]), "sum to 1"),
        ("mixture_pmf", ([1], [0.5, 0.5], [[1.0]]), "2 entries"),
        ("mean_batch", ([[1.0], [1.0]], [1]), "one number of rows"),
        ("mean_batch", ([[1.0], [1.0, 2.0]], [1, 1]), "one shape"),
    ],
)
def test_bad_arguments_are_refused(name, arguments, words):
    with pytest.raises(dmref.DmrefError, match=words):
        dmref.grade(name, arguments, 0.5)


@pytest.mark.parametrize("result", [None, "text", [0.5, 0.5], {"value": 0.5}, object()])
def test_a_result_that_is_no_number_is_wrong(result):
    assert dmref.grade("pmf", ([1, 0], [1.0, 1.0]), result).problem == "malformed"


def test_a_tolerance_takes_the_place_of_half_the_digits():
    def grade(error, tolerance):
        return dmref.grade("mean", ([1.0, 1.0], 2), [1, 1 + error], tolerance=tolerance).grade

    assert [grade(1e-11, 1e-12), grade(1e-13, 1e-12)] == ["wrong", "close"]
    assert [grade(1e-5, 1e-4), grade(1e-3, 1e-4)] == ["close", "wrong"]


def test_a_gradient_may_be_judged_by_its_norm():
    arguments = [1, 1], [1e-9, 1.0]
    result = np.add(ARB["score"](*arguments), 1e-3)
    assert dmref.grade("score", arguments, result).grade == "wrong"
    assert dmref.grade("score", arguments, result, norm=True).grade == "close"
    assert dmref.grade("score", arguments, result + 100, norm=True).grade == "wrong"


def test_the_worst_entry_is_the_lowest_grade_and_not_the_largest_error():
    # The first entry is tiny by cancellation, and so is excused a large relative error.
    arguments = [1, 1, 0], [1e12, 1e12, 1e-3]
    result = np.multiply(ARB["score"](*arguments), [1 + 1e-5, 1, 1])
    assert dmref.grade("score", arguments, result).grade == "ill-conditioned"
    outcome = dmref.grade("score", arguments, result * [1, 1, 1 + 1e-7])
    assert (outcome.grade, outcome.entry) == ("wrong", 2)


def test_a_plain_sum_of_ten_thousand_alphas_is_stable():
    alpha, total = [0.1] * 10_000, 0.0
    for a in alpha:
        total += a
    assert dmref.grade("mean", (alpha, 1), [a / total for a in alpha]).grade == "stable"


def test_a_log_alpha_too_large_to_hold_is_refused():
    with pytest.raises(dmref.TooLargeError):
        dmref.grade("pmf", ([1, 1], [0.0, 1e15]), 0.5, parameters="log-alpha")


@given(strategies.arguments("mean", "ordinary", parameters="concentration"))
def test_strategies_come_in_other_parameters(arguments):
    shares, _, n = arguments
    result = [n * share for share in shares]
    assert dmref.grade("mean", arguments, result, parameters="concentration").grade == "rounded"


def test_data_gives_its_table_whole():
    [case] = data_cases(as_counts(ROWS), ["loglik"], Settings())
    assert case.arguments["rows"] == [[row[0], *row[2:]] for row in ROWS]


def test_data_gives_its_rows_under_the_fitted_alpha():
    cases = data_cases(as_counts(ROWS), ["logpmf", "sample"], Settings())
    alpha = [float(a) for a in dmref.fit(ROWS).alpha if a]
    assert [case.label for case in cases] == ["row1", "row2", "row3", "row5"]
    assert cases[2].arguments == {"x": [0, 3, 12], "alpha": pytest.approx(alpha, rel=1e-14)}


@pytest.mark.parametrize("rows", [ROWS, [[5, 5]] * 6, [[3, 0], [0, 4]], [[1, 0], [0, 1]]])
def test_data_serves_every_operation_even_with_no_finite_maximum(rows):
    names = [*VALUE_OPERATIONS, "cov_batch"]
    cases = data_cases(as_counts(rows), names, Settings(parameters="rho"))
    assert {case.operation for case in cases} == set(names)
    assert all(case.n in (0, *map(sum, rows)) for case in cases)
