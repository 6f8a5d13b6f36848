"""`select`, and what it shares with `fit_mixture`: one fitter for one component, and resuming."""

from itertools import pairwise

import pytest

from dmref import GammaPrior, fit, fit_mixture, select
from dmref.estimation.mixture import selection
from tests.mixture.cases import ROWS

TWO_PEAKS = [[5, 0], [0, 4], [28, 32], [35, 25]]  # EM stops on the lower one
QUICK = {"starts": 1, "moves": 0, "prove": False}


@pytest.mark.parametrize("prior", [None, GammaPrior(1, "0.001")])
def test_one_component_is_the_proved_global_maximum(prior):
    method, expected = "map" if prior else "ml", fit(TWO_PEAKS, prior=prior)
    [candidate] = select(TWO_PEAKS, [1], method, prior=prior)
    for result in fit_mixture(TWO_PEAKS, 1, prior=prior), candidate.fit:
        assert result.proof == "global"
        assert f"{result.loglik:.12g}" == f"{expected.loglik:.12g}"


@pytest.mark.parametrize("seed", range(3))
def test_the_log_likelihood_never_falls_even_with_one_poor_start(seed):
    models = select(ROWS[:25], range(1, 6), "ml", test=ROWS[25:], seed=seed, iterations=3, **QUICK)
    assert all(float(b.fit.loglik - a.fit.loglik) > -1e-9 for a, b in pairwise(models))


def test_the_candidates_come_in_the_order_asked_for():
    assert [model.components for model in select(ROWS, [2, 1, 2], **QUICK)] == [2, 1, 2]


def test_the_held_rows_reach_no_fit_that_is_scored_on_them():
    """Each row has a category of its own, which `ml` makes impossible unless it sees the row."""
    rows = [{0: 3, 1: 2 + i % 3, 2 + i: 1} for i in range(10)]
    models = select(rows, [1, 2, 3], "ml", **QUICK)
    assert [float(model.held_out) for model in models] == [float("-inf")] * 3
    assert "held_out" not in selection.best(models)


@pytest.mark.parametrize(
    ("method", "criteria"),
    [
        ("map", {"laplace", "aic", "bic", "held_out"}),
        ("ml", {"aic", "bic", "held_out"}),
        ("smoothed", {"held_out"}),
        ("loo", {"held_out"}),
    ],
)
def test_only_valid_criteria_have_a_best(method, criteria):
    assert selection.best(select(ROWS, [1, 2], method, **QUICK)) == dict.fromkeys(criteria, 2)


@pytest.mark.parametrize(
    "settings", [{"prior": GammaPrior(2, 1)}, {"strength": 7}, {"method": "loo"}]
)
def test_a_fit_resumes_with_its_own_settings_unless_others_are_given(settings):
    def settings_of(result):
        return result.method, result.prior, result.strength

    first = fit_mixture(ROWS, 2, iterations=2, **settings)
    for method in None, first.method:
        resumed = fit_mixture(ROWS, method=method, start=first, prove=False)
        assert resumed.converged and settings_of(resumed) == settings_of(first)
    assert settings_of(fit_mixture(ROWS, method="ml", start=first, iterations=1)) == (
        "ml",
        None,
        None,
    )
    assert fit_mixture(ROWS, strength=3, start=first, iterations=1).strength == 3
