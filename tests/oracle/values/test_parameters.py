"""Targets that take other parameters than alpha, against Arb."""

import math

import numpy as np
import pytest
from flint import arb
from scipy.special import digamma

import dmref
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.settings import Settings
from tests.oracle import honest, second_opinion
from tests.oracle.second_opinion import nearest_float, precisely
from tests.oracle.values.asking import cases_of, failures_of

TERMS = ["log-alpha", "concentration", "rho"]
X = [3, 0, 5]
POINTS = {
    "log-alpha": [[0.25, -1.5, 3.0]],
    "concentration": [[0.125, 0.5, 0.375], 7.5],
    "rho": [[0.125, 0.5, 0.375], 0.1],
}


def alpha_of(terms, first, size=None):
    if terms == "log-alpha":
        return [arb(log).exp() for log in first]
    concentration = 1 / arb(size) - 1 if terms == "rho" else arb(size)
    return [concentration * share for share in first]


def in_one_list(terms, function):
    def of_numbers(numbers):
        given = [numbers] if terms == "log-alpha" else [numbers[:-1], numbers[-1]]
        return function(alpha_of(terms, *given))

    return of_numbers


def derivatives(function, numbers):
    step = arb(2) ** -300
    moved = (
        [[v + sign * step * (i == k) for i, v in enumerate(numbers)] for sign in (1, -1)]
        for k in range(len(numbers))
    )
    return [(function(above) - function(below)) / (2 * step) for above, below in moved]


@pytest.mark.parametrize("terms", TERMS)
def test_exact_values_are_rounded_in_the_targets_terms(terms):
    @precisely
    def logpmf(x, *own):
        return nearest_float(second_opinion.logpmf(x, alpha_of(terms, *own)))

    @precisely
    def betabinom_pmf(k, n, first, second):
        own = [[first, second]] if terms == "log-alpha" else [[first, 1 - arb(first)], second]
        return nearest_float(second_opinion.pmf([k, n - k], alpha_of(terms, *own)))

    settings = Settings(
        Domain(max_categories=3, min_alpha=1e-30), "rounded", parameters=terms, quick=True
    )
    for function, name in (logpmf, "logpmf"), (betabinom_pmf, "betabinom_pmf"):
        assert len(cases_of(name, settings)) > 50
        assert list(failures_of(name, function, settings)) == []


@pytest.mark.parametrize("terms", TERMS)
def test_the_gradient_and_hessian_are_in_the_targets_terms(terms):
    @precisely
    def slopes(point):
        logpmf = in_one_list(terms, lambda alpha: second_opinion.logpmf(X, alpha))
        rows = [
            derivatives(lambda at, k=k: derivatives(logpmf, at)[k], point)
            for k in range(len(point))
        ]
        return nearest_float(derivatives(logpmf, point)), nearest_float(rows)

    gradient, hessian = slopes(np.hstack(POINTS[terms]).tolist())
    arguments = (X, *POINTS[terms])
    assert dmref.grade("score", arguments, gradient, parameters=terms).grade == "rounded"
    assert dmref.grade("hessian", arguments, hessian, parameters=terms).grade == "rounded"
    assert dmref.grade("score", arguments, gradient[::-1], parameters=terms).grade == "wrong"


def test_each_usual_meaning_of_the_gradient_in_the_shares_passes():
    shares, concentration = np.array(POINTS["concentration"][0]), 7.5
    score = honest.score(X, shares * concentration)

    def grade(in_alpha):
        result = [*(concentration * in_alpha), score @ shares]
        return dmref.grade("score", (X, shares, concentration), result, parameters="concentration")

    fixed_total = digamma(X + shares * concentration) - digamma(shares * concentration)
    for in_alpha in score, fixed_total, score - score @ shares:
        assert grade(in_alpha).relative_error < 1e-13
    assert grade(score + 1).grade == "wrong"


def test_one_share_has_one_derivative():
    in_a, in_b = honest.score([3, 7], [2.0, 6.0])
    result = [8 * (in_a - in_b), 0.25 * in_a + 0.75 * in_b]
    outcome = dmref.grade("betabinom_score", (3, 10, 0.25, 8.0), result, parameters="concentration")
    assert outcome.relative_error < 1e-13


def test_an_update_is_in_the_targets_terms():
    def grade(name, terms, arguments, result):
        return dmref.grade(name, ([2, 0], *arguments), result, parameters=terms).grade

    assert grade("update", "log-alpha", [[0.0, 0.0]], [math.log(3), 0.0]) == "rounded"
    assert grade("update", "rho", [[0.5, 0.5], 0.5], ([5 / 6, 1 / 6], 0.25)) == "rounded"
    mixture = [0.5, 0.5], [[0.75, 0.25], [0.25, 0.75]], [4.0, 4.0]
    posterior = [6 / 7, 1 / 7], [[5 / 6, 1 / 6], [0.5, 0.5]], [6.0, 6.0]
    assert grade("mixture_update", "concentration", mixture, posterior) == "rounded"


def test_the_rounding_of_a_large_log_is_in_the_stable_bound():
    # The mean moves by a quarter of any change in either log, so by 300 u if both are rounded.
    def grade(error):
        result = [0.5 + error * 2**-53, 0.5]
        return dmref.grade("mean", ([600.0, 600.0], 1), result, parameters="log-alpha").grade

    assert [grade(16 * 299), grade(16 * 302)] == ["stable", "close"]
