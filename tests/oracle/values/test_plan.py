"""The default cases leave no hole, keep to their limits, and are the same everywhere."""

import hashlib
import json
import math
from itertools import pairwise
from pathlib import Path

import pytest

from dmref.arithmetic import FORMATS
from dmref.oracle.cases.arguments import alpha_vectors, count_vectors, flattened
from dmref.oracle.cases.coverage import coverage
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.plan import named_cases, random_cases
from dmref.oracle.cases.regimes import REGIMES
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import VALUE_OPERATIONS
from tests.oracle import honest
from tests.oracle.values.asking import cases_of, failures_of

WIDE = Domain(max_categories=20_000)
# Version 0.1.0 made this file: for each operation, a digest of its cases' names and inputs.
RELEASED = json.loads(Path(__file__).with_name("released_cases.json").read_bytes())


@pytest.fixture(scope="module")
def default():
    return cases_of("logpmf", Settings(WIDE, seed=5))


def digest(cases, operation):
    named = [[f"{operation}/{case.regime}/{case.label}", case.arguments] for case in cases]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()[:16]


def widest_gap(values, low, high):
    inside = sorted({low, high, *(value for value in values if low < value < high)})
    return max(above / below - 1 for below, above in pairwise(inside))


def pairs(case):
    return zip(count_vectors(case.arguments)[0], alpha_vectors(case.arguments)[0], strict=True)


@pytest.mark.parametrize("old", RELEASED, ids=lambda old: old["dtype"])
def test_released_names_keep_their_inputs(old):
    domain = Domain(FORMATS[old["dtype"]], old["max_n"], old["max_alpha"], 20_000)
    for name, expected in old["sha256"].items():
        signature, own = VALUE_OPERATIONS[name].signature, VALUE_OPERATIONS[name].domain(domain)
        settings = Settings(own, cases=old["cases"], seed=old["seed"])
        cases = []
        for regime in (regime for regime in REGIMES if regime not in signature.skips):
            cases += named_cases(signature, regime, own)
            cases += random_cases(name, signature, regime, settings)
        assert digest([case for case in cases if case.released], name) == expected, name


def test_names_are_distinct_and_the_released_come_first(default):
    assert len({case.name for case in default}) == len(default) >= 15_000
    ordinary = [case.released for case in default if case.regime == "ordinary"]
    assert ordinary == [True] * 24 + [False] * (len(ordinary) - 24)


def test_the_inputs_are_the_same_on_every_platform(default):
    assert digest(default, "logpmf") == "2c30b176f355f205"


def assert_dense(cases, band):
    seen = [pair for case in cases for pair in pairs(case)]
    totals = [(math.fsum(case.alphas), case.n) for case in cases if case.n]
    # A count that stays inside the band would let a fault in both log-gammas cancel.
    assert widest_gap([a for count, a in seen if count > band * a], 0.01, 1e4) < band
    assert widest_gap([a for count, a in seen if count >= 40], 0.01, 1e4) < band
    assert widest_gap([a + count for count, a in seen if count], 1.01, 1e4) < band
    assert widest_gap([case.alphas[0] for case in cases], 0.01, 1e4) < band
    assert widest_gap([total for total, _ in totals], 0.01, 1e4) < band
    assert widest_gap([total + n for total, n in totals], 4, 1e4) < band


def test_every_band_is_met(default):
    assert_dense(default, 0.002)
    assert widest_gap([a for case in default for c, a in pairs(case) if not c], 0.01, 20) < 0.002


@pytest.mark.parametrize(
    ("name", "seed"), [("pmf", 1), ("betabinom_score", 2), ("betabinom_sf", 3)]
)
def test_costlier_operations_meet_every_wider_band(name, seed):
    assert_dense(cases_of(name, Settings(seed=seed)), 0.02)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10, 20))
def test_every_band_is_met_at_other_seeds(seed):
    assert_dense(cases_of("score", Settings(seed=seed)), 0.002)


def test_every_edge_is_met(default):
    counts = {count for case in default for count in case.arguments["x"]}
    near_powers = {2**e + gap for e in range(1, 53) for gap in (-1, 0, 1)}
    assert counts & {case.n for case in default} >= {*range(1_101), *near_powers}
    full = {case.categories for case in default if 0 not in case.arguments["x"]}
    assert full >= {*range(1, 71), *(size for size in near_powers if size <= 4_097), 16_385}


def test_regimes_describe_their_inputs(default):
    holds = {
        "ordinary": lambda case: min(case.alphas) >= 0.1 and max(case.alphas) <= 100,
        "tiny-alpha": lambda case: max(case.alphas) < 1e-4,
        "huge-alpha": lambda case: min(case.alphas) >= 1e5,
        "huge-n": lambda case: case.n >= 1_000,
        "sparse": lambda case: sum(map(bool, case.arguments["x"])) <= 8,
        "empty": lambda case: case.n == 0,
        "moderate": lambda case: max(case.alphas) < 1e5 and case.n <= 20_000,
        "many-categories": lambda case: case.categories > 70,
    }
    assert all(holds[case.regime](case) for case in default if case.regime in holds)


@pytest.mark.parametrize(
    "name", ["cov", "loglik", "betabinom_ppf", "dirichlet_logpdf", "predictive"]
)
def test_every_limit_holds(name):
    dtype = FORMATS["float32"]
    cases = cases_of(name, Settings(Domain(dtype, 50, 2e3, 7, 0.05), cases=2))
    assert len(cases) > 100
    for case in cases:
        assert case.n <= 50 and case.categories <= 7
        assert min(case.alphas) >= 0.05 and max(case.alphas) <= 2e3
        assert all(
            dtype.round(number) == number for number in flattened([*case.arguments.values()])
        )


def test_a_limit_on_n_leaves_the_bands_of_alpha():
    cases = cases_of("pmf", Settings(Domain(max_n=60)))
    assert widest_gap([a for case in cases for count, a in pairs(case) if count], 0.01, 1e4) < 0.02


@pytest.mark.parametrize("name", ["logpmf", "responsibilities", "loglik", "var_batch"])
def test_a_quick_check_has_few_cases_of_few_shapes(name):
    cases = cases_of(name, Settings(WIDE, quick=True))
    shapes = {tuple(len(flattened(value)) for value in case.arguments.values()) for case in cases}
    assert 20 < len(cases) < 500 and len(shapes) <= 6


@pytest.mark.parametrize(
    "key",
    [
        lambda x, alpha: tuple(alpha),
        lambda x, alpha: tuple(x),
        lambda x, alpha: (*alpha, sum(x)),
        lambda x, alpha: (*x, *sorted(alpha)),
        lambda x, alpha: (*x, sum(alpha)),
        lambda x, alpha: (*x, alpha[0], alpha[-1]),
        lambda x, alpha: (*x, *(f"{a:.6g}" for a in alpha)),
    ],
)
def test_a_cache_of_the_last_call_with_too_small_a_key_is_found(key):
    last = [None, None]

    def pmf(x, alpha):
        if key(x, alpha) != last[0]:
            last[:] = key(x, alpha), honest.pmf(x, alpha)
        return last[1]

    assert next(failures_of("pmf", pmf, Settings(cases=1)), None)


def test_coverage_is_measured_from_the_cases(default):
    reach = coverage(default, Settings()).operations["logpmf"]
    assert (
        reach.widest_gap < 0.002 and reach.every_n_to >= 1_100 and reach.most_categories == 16_385
    )
    narrow = Settings(Domain(max_n=60), regimes=["ordinary"], cases=0)
    text = " ".join(coverage(cases_of("pmf", narrow), narrow).lines())
    assert "n up to 7;" in text and "%" not in text
    assert "sequences" in text and "huge-alpha" in text
