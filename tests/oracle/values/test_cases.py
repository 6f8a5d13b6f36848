from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dmref
from dmref import strategies
from dmref.arithmetic import FORMATS
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.regimes import DEFAULT_REGIMES, REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import VALUE_OPERATIONS as OPERATIONS
from tests.oracle.documented import careful, textbook


def value_cases(operation, regime, domain, count, seed):
    return OPERATIONS[operation].cases(regime, Settings(domain, cases=count, seed=seed))


@pytest.mark.parametrize("dtype", FORMATS.values(), ids=FORMATS)
def test_default_cases_are_normal_supported_and_exact_in_the_format(dtype):
    for operation, regime in product(["logpmf", "betabinom_sf", "mixture_logpmf"], DEFAULT_REGIMES):
        cases = list(value_cases(operation, regime, Domain(dtype), 1, seed=1))
        assert (
            cases or regime in OPERATIONS[operation].signature.skips or not REGIMES[regime].released
        )
        for case in cases:
            assert all(dtype.round(a) == a >= dtype.smallest_normal for a in case.alphas)
            assert dtype.round(case.n) == case.n and case.categories <= 1_000
            assert min(case.arguments.get("x", [0])) >= 0
            assert abs(sum(case.arguments.get("weights", [1])) - 1) <= 12 * dtype.unit_roundoff**2


def test_a_seed_fixes_the_cases_and_more_cases_only_add_to_them():
    def cases(count, seed):
        drawn = value_cases("pmf", "sparse", Domain(), count, seed)
        return [case.arguments for case in drawn if case.released]

    assert cases(3, seed=5) == cases(6, seed=5)[:3] != cases(3, seed=6)


def test_limits_hold_for_the_search_and_for_shrinking():
    def logpmf(x, alpha):
        assert sum(x) <= 5_000 and max(alpha) <= 3e8
        return textbook.logpmf(x, alpha)

    report = dmref.check(logpmf, max_n=5_000, max_alpha=3e8, quick=True)
    assert {outcome.case.regime for outcome in report.outcomes} == set(DEFAULT_REGIMES)
    assert report.findings and "AssertionError" not in report.text(verbose=True)


def test_shrinking_finds_the_smallest_round_input():
    def logpmf(x, alpha):
        return careful.logpmf(x, alpha) - (max(alpha) > 5e6 and sum(x) > 0)

    finding, *_ = dmref.check(
        logpmf, regimes="mixed-scale", max_n=99, max_alpha=1e12, cases=2
    ).findings
    x, alpha = finding.smallest.case.arguments.values()
    assert (sorted(x), sorted(alpha)) == ([0, 1], [1.0, 1e7])
    assert eval(finding.snippet) == finding.smallest.got


def test_each_kind_of_failure_is_shrunk_apart():
    def logpmf(x, alpha):
        return 1 / 0 if sum(x) > 20 else float("nan") if len(x) > 3 else careful.logpmf(x, alpha)

    findings = dmref.check(logpmf, regimes="ordinary", cases=2).findings
    smallest = {f.smallest.problem: f.smallest.case for f in findings}
    assert smallest["nan"].arguments == {"x": [0] * 4, "alpha": [1.0] * 4}
    assert smallest["exception"].alphas == [1.0, 1.0] and 20 < smallest["exception"].n <= 100


@given(strategies.points("huge-alpha", dtype="float32"))
def test_a_strategy_keeps_to_its_regime_and_format(point):
    x, alpha = point
    assert len(x) == len(alpha) and all(1e3 <= a == FORMATS["float32"].round(a) for a in alpha)


@given(st.sampled_from(list(OPERATIONS)), st.data())
def test_strategies_give_valid_arguments(operation, data):
    assert OPERATIONS[operation].truth(*data.draw(strategies.arguments(operation))) is not None
    assert data.draw(strategies.distributions("empty")).n == 0


def test_a_strategy_refuses_unknown_names():
    with pytest.raises(dmref.InvalidValueError, match=", ".join(REGIMES)):
        strategies.points("huge")
    with pytest.raises(dmref.InvalidValueError, match="no cases"):
        strategies.arguments("mean", "tail")
