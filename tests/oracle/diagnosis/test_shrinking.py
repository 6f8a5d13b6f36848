"""Shrinking, likely causes and the search."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dmref
from dmref.oracle.diagnosis.shrinking import shortened
from dmref.oracle.diagnosis.thresholds import thresholds
from dmref.oracle.inputs import given_case
from dmref.oracle.running.setup import Setup
from tests.oracle.documented import careful, textbook


@given(st.sets(st.integers(0, 3_000), min_size=1, max_size=4), st.integers(1, 3_000))
def test_a_list_is_shortened_to_the_items_that_matter(needed, more):
    length = max(needed) + more
    assert shortened(range(length), 1, lambda kept: needed <= set(kept)) == sorted(needed)


def raises(*arguments):
    raise ValueError


@pytest.mark.parametrize("parameters", ["alpha", "log-alpha", "rho"])
@pytest.mark.parametrize(
    "name", ["loglik", "cov", "betabinom_ppf", "dirichlet_logpdf", "predictive_batch"]
)
def test_every_shape_of_arguments_shrinks_to_the_least(name, parameters):
    options = {"regimes": "moderate", "cases": 1, "parameters": parameters}
    [finding] = dmref.check({name: raises}, **options).findings
    [single] = finding.smallest.case.singles()
    assert single.categories == 2 and single.n == 0
    assert all(len(single.arguments.get(axis, "1")) == 1 for axis in ("rows", "weights"))
    assert all(0.1 <= alpha <= 10 for alpha in single.alphas)


def test_a_batch_shrinks_to_the_rows_that_disturb_each_other():
    def mean_batch(alpha, n):
        total = sum(map(sum, alpha))
        return [[draws * a / total for a in row] for row, draws in zip(alpha, n, strict=True)]

    [finding] = dmref.check(mean_batch, regimes="ordinary", cases=3).findings
    assert len(finding.smallest.case.singles()) == 2
    assert finding.smallest.cause == "each row is right in a batch of its own"


def test_a_fault_past_ten_thousand_categories_is_shrunk_to_its_edge_in_few_calls():
    calls = []

    def logpmf(x, alpha):
        calls.append(None)
        return math.nan if len(x) > 10_000 else careful.logpmf(x, alpha)

    wide = [k % 3 for k in range(12_345)], [0.5 + k / 7 for k in range(12_345)]
    [finding] = dmref.check(logpmf, inputs=[("logpmf", wide)]).findings
    assert finding.smallest.case.categories == 10_001
    assert len(calls) < 100 and len(finding.snippet) < 100


def test_two_exceptions_are_two_findings():
    def logpmf(x, alpha):
        if len(x) == 3:
            raise KeyError
        raise ValueError(sum(x))

    report = dmref.check(logpmf, regimes="ordinary", cases=2)
    assert sorted(finding.smallest.case.categories for finding in report.findings) == [2, 3]


def causes(target, **options):
    return {finding.smallest.cause for finding in dmref.check(target, **options).findings}


def test_a_series_that_is_cut_short_is_not_blamed_on_log_gamma():
    def betabinom_sf(k, n, a, b):
        total = 0.0
        for j in range(k + 1, n + 1):
            total += (term := math.exp(careful.logpmf([j, n - j], [a, b])))
            if term < 1e-6 * total:
                break
        return total

    assert causes(betabinom_sf, inputs=[("betabinom_sf", (50, 100, 1, 100))]) == {""}


@pytest.mark.parametrize(
    "logpmf",
    [
        lambda x, alpha: careful.logpmf(x, alpha) * 1.01,
        lambda x, alpha: careful.logpmf(x, alpha) * (1 + 1e-6 * (min(alpha) > 1e14)),
        lambda x, alpha: math.nan if len(x) > 2 else careful.logpmf(x, alpha),
        lambda x, alpha: math.nan if 1_024 < sum(x) < 9_999 else careful.logpmf(x, alpha),
    ],
    ids=["scaled", "a rough limit", "nan", "a short table"],
)
def test_a_fault_is_not_given_the_cause_that_its_large_inputs_suggest(logpmf):
    options = {"regimes": ["ordinary", "huge-alpha", "moderate"], "cases": 2}
    assert causes({"logpmf": logpmf}, **options) == {""}


def test_the_few_bits_that_a_subtraction_leaves_are_not_taken_for_float32():
    def mean(alpha, n):
        first = [n * (a / sum(alpha)) for a in alpha[:-1]]
        return [*first, n - sum(first)]

    assert causes(mean, quick=True) == {""}


def test_integer_overflow_is_found_with_arrays_and_named():
    def mean(alpha, n):
        return n * alpha * sum(alpha) / (sum(alpha) * sum(alpha))

    inputs = [("mean", ([4e9, 4e9], 10))]
    assert dmref.check({"mean": lambda a, n: [n * v / sum(a) for v in a]}, inputs=inputs).ok
    with pytest.warns(RuntimeWarning):
        assert causes(mean, inputs=inputs, arrays="numpy") == {"integer arithmetic on whole alphas"}


def test_a_second_fault_is_not_shrunk_into_the_first():
    def logpmf(x, alpha):
        return textbook.logpmf(x, alpha) + 0.5 * (sum(alpha) > 4e9)

    inputs = [("logpmf", ([1, 1], [size, size])) for size in (1e9, 4e9)]
    assert causes(logpmf, inputs=inputs) == {"", "cancellation in log-gamma at large alpha"}


def test_the_search_climbs_from_a_pass_to_a_failure():
    start = [("logpmf", ([300, 20], [40.0, 2.5]))]
    assert dmref.check(textbook, inputs=start).ok
    report = dmref.check(textbook, inputs=start, search=0.6)
    assert report.failures and "cancellation" in report.findings[0].smallest.cause


def test_the_search_keeps_to_the_regimes_and_blames_no_right_target():
    report = dmref.check(textbook, regimes="ordinary", cases=1, search=0.5)
    assert report.ok and not report.thresholds


@pytest.mark.parametrize(
    ("quantity", "measure"),
    [
        ("alpha", lambda x, alpha: alpha[0]),
        ("alpha + x", lambda x, alpha: alpha[0] + x[0]),
        ("sum(alpha)", lambda x, alpha: sum(alpha)),
        ("sum(alpha) + n", lambda x, alpha: sum(alpha) + sum(x)),
        ("n", lambda x, alpha: sum(x)),
    ],
)
@pytest.mark.parametrize("error", [1e-5, 1e-10], ids=["fails", "passes"])
def test_a_threshold_is_named(quantity, measure, error):
    def logpmf(x, alpha):
        return careful.logpmf(x, alpha) * (1 + error * (measure(x, alpha) >= 37))

    with Setup(logpmf).judge() as judge:
        point = [40 if quantity == "n" else 7, 3], [41.3, 2.7]
        start = judge.outcome(given_case("logpmf", point, judge.settings))
        [jump] = thresholds(judge, [start], math.inf)
    assert (jump.quantity, jump.value) == (quantity, pytest.approx(37, rel=1e-14))
    assert jump.below < 1e-13 < jump.above
