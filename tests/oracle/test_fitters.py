"""The judges of `fit`, `fit_mixture` and `em_step`: each goes by what the target claims."""

import math
from functools import partial

import numpy as np
import pytest

import dmref
from dmref import GammaPrior, textbook
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.fitters import judge_fit
from dmref.oracle.operations import OPERATIONS, TIME_FACTORS
from dmref.oracle.targets.opening import open_target
from dmref.testing import assert_conforms
from tests.oracle import honest
from tests.oracle.impostors import enormous_alpha
from tests.oracle.judging import cases, failures, outcomes

METHODS = ["ml", "map", "loo", "smoothed"]


def own_mixture(method, rows, components, seed, **options):
    options |= {"seed": seed, "digits": 6, "starts": 2, "moves": 0}
    mixture = dmref.fit_mixture(rows, components, method, **options).mixture
    return mixture.weights, mixture.alphas


def own_fit(method, rows, **options):
    return own_mixture(method, rows, 1, 0, **options)[1][0]


def test_a_right_fitter_passes():
    assert len(assert_conforms(honest.fit, regimes="all", cases=2).outcomes) > 10


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_right_fitters_pass_a_whole_check(seed):
    assert_conforms(
        {"fit": honest.fit, "fit_mixture": honest.fit_mixture}, regimes="all", seed=seed
    )


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_dmrefs_own_fitters_pass_a_whole_check(method):
    assert not failures("fit", partial(own_fit, method), method=method)
    assert not failures("fit_mixture", partial(own_mixture, method), method=method)


@pytest.mark.parametrize("claimed", METHODS)
def test_a_fit_passes_under_its_own_method_alone(claimed):
    """A smoothed fit may have any strength, and that of 0 is maximum likelihood."""
    settings = {"map": {"prior": GammaPrior(2, 3)}, "smoothed": {"strength": 20}}
    claim = {"method": claimed, "prior": GammaPrior(2, 3) if claimed == "map" else None}
    for used in METHODS:
        fitter = partial(own_fit, used, **settings.get(used, {}))
        passes = not failures("fit", fitter, "ordinary/*equal-totals", **claim)
        assert passes == (used == claimed or (used, claimed) == ("ml", "smoothed"))


@pytest.mark.parametrize("method", METHODS)
def test_a_mixture_passes_under_its_own_method(method):
    fitter = partial(own_mixture, method)
    assert not failures("fit_mixture", fitter, "ordinary/*separated", method=method)

    def unconverged(*given):
        weights, alphas = fitter(*given)
        return weights, 1.3 * np.array(alphas, float)

    assert failures("fit_mixture", unconverged, "ordinary/*separated", method=method)


def test_the_prior_is_the_one_that_is_claimed():
    fitter = partial(own_fit, "map", prior=GammaPrior(2, 3))
    assert not failures("fit", fitter, "ordinary/*-totals", method="map", prior=GammaPrior(2, 3))
    assert failures("fit", fitter, "ordinary/*-totals", method="map")


def test_a_poor_local_optimum_on_some_seeds_is_no_failure():
    calls = []

    def fit_mixture(rows, components, seed):
        calls.append(seed)
        if len(calls) <= 3:
            return [1 / components] * components, [honest.fit(rows)] * components
        weights, alphas = honest.fit_mixture(rows, components, seed)
        return weights[::-1], alphas[::-1]

    assert not failures("fit_mixture", fit_mixture, "ordinary/*separated")


@pytest.mark.parametrize("most", [4, 8])
def test_every_component_that_is_asked_for_is_fitted(most):
    def capped(rows, components, seed):
        weights, alphas = honest.fit_mixture(rows, most, seed, iterations=100)
        return [*weights, *[0] * (components - most)], np.resize(alphas, (components, len(rows[0])))

    assert failures("fit_mixture", capped, "ordinary/*nine-components")


def test_weights_must_sum_to_one():
    def sizes(rows, components, seed):
        weights, alphas = honest.fit_mixture(rows, components, seed)
        return weights * len(rows), alphas

    assert failures("fit_mixture", sizes, "ordinary/*two-categories")[0].problem == "impossible"


def moment_start(rows):
    shares = np.array(rows)[:, 0] / np.sum(rows, axis=1)
    return honest.fit(rows) * (1 if shares.var() else math.nan)


@pytest.mark.parametrize(
    ("fitter", "pattern"),
    [
        (lambda rows: honest.fit(rows[:1_000]), "ordinary/*sorted-rows"),
        (lambda rows: honest.fit(np.unique(rows, axis=0)), "ordinary/*repeated-rows"),
        (moment_start, "ordinary/*constant-first"),
        (lambda rows: np.maximum(honest.fit(rows), 0.01), "tiny-alpha/*vertices"),
        (lambda rows: honest.fit(rows) / 1_000, "huge-alpha/*identical-rows"),
        (lambda rows: [1 / 0], "empty/*one-category"),
    ],
)
def test_a_faulty_fitter_fails(fitter, pattern):
    assert failures("fit", fitter, pattern)


def test_an_error_may_say_that_there_is_no_maximum():
    found = outcomes("fit", lambda rows: dmref.fit(rows).alpha, "huge-alpha/*-rows")
    assert [outcome.grade for outcome in found] == ["passed"] * 2


@pytest.mark.parametrize(
    "error",
    [
        RecursionError("maximum recursion depth exceeded"),
        UnboundLocalError("cannot access local variable 'boundary'"),
        ValueError("zero-size array to reduction operation maximum which has no identity"),
        ValueError("dirichlet_multinomial: alpha is NaN"),
    ],
)
def test_a_crash_is_not_taken_for_such_an_error(error):
    def crashes(rows):
        raise error

    assert len(failures("fit", crashes, "huge-alpha/*-rows")) == 2


@pytest.mark.parametrize(
    ("parameters", "rewrite"),
    [
        ("log-alpha", lambda fit: [a.log() for a in fit.alpha]),
        ("concentration", lambda fit: (fit.shares, fit.concentration)),
        ("rho", lambda fit: (fit.shares, fit.rho)),
    ],
)
def test_a_fit_may_be_in_other_parameters(parameters, rewrite):
    for pattern in "ordinary/*equal-totals", "huge-alpha/*identical*", "tiny-alpha/*vertices":
        assert not failures("fit", lambda r: rewrite(dmref.fit(r)), pattern, parameters=parameters)
    assert failures("fit", honest.fit, "ordinary/*equal-totals", parameters=parameters)


@pytest.mark.slow
def test_an_enormous_alpha_is_rejected_on_twins(data):
    rows = [list(row) for row in dmref.read_counts(data / "twins" / "Twins.csv").dense()]
    with open_target({"fit": enormous_alpha}, None, "float64", TIME_FACTORS) as target:
        outcome = judge_fit(Case("fit", "ordinary", "twins", {"rows": rows}), target, Settings())
    assert outcome.grade == "wrong" and "multinomial" in outcome.cause


def smoothed_step(rows, r, alpha):
    doubled = [2 * sum(map(bool, column)) or 1 for column in zip(*rows, strict=True)]
    beta = [len(alpha) * share for share in textbook.normalise(doubled)]
    return textbook.m_step_smoothed(rows, r, alpha, beta)


M_STEPS = {
    "ml": textbook.m_step_ml,
    "map": partial(textbook.m_step_map, shape=2, rate=3),
    "loo": textbook.m_step_loo,
    "smoothed": smoothed_step,
}


@pytest.mark.parametrize("claimed", METHODS)
def test_a_step_is_that_of_the_method_claimed(claimed):
    prior = GammaPrior(2, 3) if claimed == "map" else None
    options = {"method": claimed, "prior": prior, "cases": 3, "domain": Domain(max_n=20)}
    for used, m_step in M_STEPS.items():
        step = partial(textbook.em_step, m_step=m_step)
        grades = {o.grade for o in outcomes("em_step", step, "ordinary/seed0-?", **options)}
        assert grades == {"rounded"} if used == claimed else "wrong" in grades


def test_a_step_that_is_all_but_a_tie_is_rounded_rightly():
    """The first new alpha is the old total, which lies just above a tie."""
    arguments = [[1, 0, 0]], [1.0], [[1.0, 2.0**-53, 1e-200]]
    assert dmref.grade("em_step", arguments, ([1], [[1 + 2.0**-52, 0, 0]])).grade == "rounded"
    assert dmref.grade("em_step", arguments, ([1], [[1, 0, 0]])).grade == "stable"


def test_a_steps_sensitivities_are_bounds():
    settings, record = Settings(), OPERATIONS["em_step"]
    small = (c for c in cases("em_step", "*/seed0-?", cases=3) if len(c.arguments["rows"]) < 5)
    answers = [record.expected(case, settings) for case in small if len(case.alphas) < 10]
    assert sum(map(bool, answers)) > 8
    for answer in filter(None, answers):
        bounds = answer.__dict__.pop("sensitivities")
        assert all(map(lambda bound, true: bound >= true, bounds, answer.sensitivities))


def test_a_low_limit_on_n_keeps_a_corpus_small():
    found = list(cases("em_step", domain=Domain(max_n=60), cases=2))
    assert max(sum(map(sum, case.arguments["rows"])) for case in found) <= 240
