"""The tests of the test: wrong implementations are rejected, and honest ones accepted."""

from itertools import product

import pytest

import dmref
from dmref.arithmetic import FORMATS
from dmref.oracle.operations import VALUE_OPERATIONS
from dmref.testing import assert_conforms
from tests.oracle import honest, second_opinion
from tests.oracle.documented import careful, textbook
from tests.oracle.impostors import IMPOSTORS

FLOATS = {name: getattr(honest, name) for name in VALUE_OPERATIONS if hasattr(honest, name)}
del FLOATS["score"]


def seeds(quick, slow):
    """The first few seeds always, and the rest with --slow."""
    rest = pytest.param(range(quick, slow), marks=pytest.mark.slow)
    return pytest.mark.parametrize("seeds", [range(quick), rest], ids=["quick", "slow"])


def test_every_operation_with_likely_causes_has_an_impostor():
    released = {name for name, record in VALUE_OPERATIONS.items() if record.released}
    assert {impostor.operation for impostor in IMPOSTORS} >= released
    assert len({impostor.name for impostor in IMPOSTORS}) >= 25


QUICKLY = {"cases": 0, "fail_fast": True}


def assert_rejected(impostor, seed):
    target = {impostor.operation: impostor.function}
    # Only the subtlest sampler needs many draws.
    draws = 20_000 if impostor.name == "slightly_too_spread" else 4_000
    # A sampler's or a fitter's failure has its cause at once, and is slow to shrink.
    effort = {"cases": 3} if impostor.operation in VALUE_OPERATIONS else QUICKLY
    report = dmref.check(target, regimes=impostor.regime, seed=seed, draws=draws, **effort)
    assert report.failures and not report.ok, impostor.name
    shown = [finding.smallest for finding in report.findings] or report.failures
    assert any(impostor.cause in failure.cause for failure in shown), report
    # Only two of them fail by raising; a slip in any other would otherwise pass for a catch.
    raises = impostor.name in ("divides_by_n", "flushes_to_zero")
    assert raises == any(failure.problem == "exception" for failure in report.failures), report


@pytest.mark.parametrize("impostor", IMPOSTORS, ids=lambda i: f"{i.name}-{i.regime}")
def test_an_impostor_is_rejected_and_its_cause_named(impostor):
    assert_rejected(impostor, seed=0)


@pytest.mark.slow
def test_impostors_are_rejected_on_other_seeds():
    for impostor, seed in product(IMPOSTORS, range(1, 4)):
        assert_rejected(impostor, seed)


@seeds(1, 10)
def test_the_careful_logpmf_is_close_in_every_regime(seeds):
    for seed in seeds:
        report = assert_conforms(careful, regimes="all", seed=seed, cases=20 if seed else 2)
        assert {outcome.grade for outcome in report.outcomes} <= {"rounded", "stable", "close"}


@seeds(1, 3)
def test_careful_floats_pass_every_operation(seeds):
    for seed in seeds:
        assert_conforms(FLOATS, seed=seed, cases=20 if seed else 0)


@seeds(1, 20)
def test_the_usual_formulas_pass_in_the_ordinary_regime(seeds):
    for seed in seeds:
        usual = {"logpmf": textbook.logpmf, "score": honest.score}
        assert_conforms(usual, regimes="ordinary", seed=seed, cases=20 if seed else 2)


@seeds(1, 2)
def test_arb_earns_the_top_grade_everywhere(seeds):
    target = second_opinion.as_target(VALUE_OPERATIONS)
    for seed, dtype in product(seeds, FORMATS):
        # Rounding to a double and then to a narrow format can miss the nearest number.
        options = {"dtype": dtype, "require": "rounded" if dtype == "float64" else "stable"}
        assert_conforms(target, regimes="all", seed=seed, cases=1 if seed else 0, **options)
