"""The samplers' judge: its chances are right, right samplers pass, and faulty ones fail."""

import hashlib
import json
import math
import random
import threading
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy import stats

import dmref
from dmref.arithmetic import FORMATS
from dmref.oracle.cases.domain import Domain
from dmref.oracle.grading.samplers import SLOW, pace
from dmref.oracle.grading.samplers.chances import Chance, count_cdf, largest_density, share_cdf
from dmref.oracle.grading.samplers.evidence import MAX_CASES, Evidence
from tests.oracle import honest
from tests.oracle.judging import cases, failures, outcomes

right, right_shares = honest.two_stage, honest.shares_in_logs


def test_a_count_cdf_holds_the_exact_one():
    generator, widths = random.Random(1), []
    for _ in range(60):
        n = round(10 ** generator.uniform(3, 4.4))
        a, b = (Fraction(10 ** generator.uniform(-2, 6)) for _ in "ab")
        b = a * Fraction(generator.uniform(0.3, 3)) if generator.random() < 0.7 else b
        exact = dmref.BetaBinomial(n, a, b)
        k = round(exact.mean() + generator.uniform(-2, 2) * math.sqrt(exact.var()))
        if 0 <= k < n:
            low, high = count_cdf(k, n, a, b)
            assert low <= exact.cdf(k) <= high
            widths.append(high - low)
    assert sum(width > 1e-9 for width in widths) > 10 and max(widths) < 0.07


def test_a_share_cdf_holds_scipys():
    generator = random.Random(2)
    for _ in range(100):
        a, b = (10 ** generator.uniform(-1, 9) for _ in "ab")
        t = stats.beta.ppf(generator.random(), a, b)
        if 0 < t < 0.999:
            low, high = share_cdf(Fraction(t), Fraction(a), Fraction(b)).widened(1e-7)
            assert low <= stats.beta.cdf(t, a, b) <= high < low + 0.02
            mode = a / (a + b)  # of the log-odds
            assert stats.beta.pdf(mode, a, b) * mode * (1 - mode) <= largest_density(a, b)


@pytest.mark.parametrize("p", [1e-6, 0.02, 0.5, 0.9])
def test_a_divergence_is_as_rare_as_is_claimed(p):
    trials, limit = 400, 6
    past = [
        s for s in range(trials + 1) if Evidence("", s, trials, Chance(p, p)).divergence > limit
    ]
    assert 0 < stats.binom.pmf(past, trials, p).sum() <= 2 * math.exp(-limit)


def test_a_run_has_no_more_cases_than_share_the_false_alarms():
    domain = Domain(max_categories=20_000)
    names = [c.name for op in ("sample", "dirichlet_sample") for c in cases(op, domain=domain)]
    assert len(set(names)) == len(names) <= MAX_CASES


@pytest.mark.parametrize(
    ("options", "digest"),
    [
        ({}, "df3266763c77"),
        ({"seed": 5, "draws": 900, "domain": Domain(FORMATS["float32"], 50)}, "6a7cd7c2bf6d"),
    ],
)
def test_released_names_keep_their_inputs(options, digest):
    """The digests are of the cases that version 0.1.0 gives."""
    found = (c for op in ("sample", "fit", "fit_mixture") for c in cases(op, quick=True, **options))
    text = json.dumps(sorted((c.name, c.arguments) for c in found if c.released))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


def test_quick_has_few_cases():
    assert len(list(cases("sample", quick=True))) < 30
    assert 3 < len(list(cases("dirichlet_sample", quick=True))) < 12


def spawned_threads(alpha, n, size, seed):
    seeds = np.random.SeedSequence(seed).spawn(4)
    return np.vstack([right(alpha, n, -(-size // 4), own) for own in seeds])[:size]


def seed_for_each_draw(alpha, n, size, seed):
    seeds = np.random.default_rng(seed).integers(2**31, size=size)
    return [right(alpha, n, 1, own)[0] for own in seeds]


@pytest.mark.parametrize(
    ("sampler", "pattern"),
    [
        (right, "huge-n/*"),
        (right, "*-alpha/*mixed"),
        (right, "zeros/*"),
        (spawned_threads, "ordinary/*size?"),
        (seed_for_each_draw, "ordinary/*seed-*"),
        (honest.urn, "ordinary/*categories?"),
    ],
)
def test_a_right_sampler_passes(sampler, pattern):
    assert not failures("sample", sampler, pattern, draws=10_000)


@pytest.mark.parametrize("dtype", FORMATS)
def test_shares_may_be_rounded_and_may_underflow(dtype):
    def clamped(alpha, size, seed):
        least, rounded = FORMATS[dtype].smallest_normal, np.vectorize(FORMATS[dtype].round)
        return rounded(np.maximum(right_shares(alpha, size, seed), least))

    options = {"domain": Domain(FORMATS[dtype]), "draws": 5_000, "quick": True}
    assert not failures("dirichlet_sample", clamped, "*[!e]/*", **options)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_right_samplers_pass_a_whole_check(seed):
    target = {"sample": right, "dirichlet_sample": right_shares}
    dtype = list(FORMATS)[max(seed - 2, 0)]
    assert dmref.check(target, seed=seed, dtype=dtype).ok


def one_stream(alpha, n, size, seed, axis=0):
    part = right(alpha, n, -(-size // 4), seed)
    return np.stack([part] * 4, axis).reshape(-1, len(alpha))[:size]


def seed_plus_thread(alpha, n, size, seed):
    return np.vstack([right(alpha, n, -(-size // 4), seed + t) for t in range(4)])[:size]


def from_shares(change):
    def sample(alpha, n, size, seed):
        shares = change(right_shares(alpha, size, seed + 2**40), np.array(alpha))
        return np.random.default_rng(seed).multinomial(n, shares / shares.sum(1, keepdims=True))

    return sample


def one_uniform_for_two_categories(alpha, n, size, seed):
    generator = np.random.default_rng(seed)
    uniforms = generator.random((size, len(alpha)))
    uniforms[:, 9:] = uniforms[:, 2 : len(alpha) - 7]
    gammas = stats.gamma.ppf(uniforms, alpha)
    return generator.multinomial(n, gammas / gammas.sum(1, keepdims=True))


def wilson_hilferty(alpha, n, size, seed):
    generator, d = np.random.default_rng(seed), np.array(alpha) - 1 / 3
    gammas = d * np.abs(1 + generator.normal(size=(size, len(d))) / np.sqrt(9 * d)) ** 3
    return generator.multinomial(n, gammas / gammas.sum(1, keepdims=True))


def normal_binomials(alpha, n, size, seed):
    generator, left, columns = np.random.default_rng(seed), np.full(size, n), []
    shares = right_shares(alpha, size, seed + 2**40)
    for k in range(len(alpha) - 1):
        p = shares[:, k] / shares[:, k:].sum(1)
        near = np.rint(generator.normal(left * p, np.sqrt(left * p * (1 - p)))).clip(0, left)
        columns.append(np.where(left * p > 30, near, generator.binomial(left, p)).astype(int))
        left = left - columns[-1]
    return np.column_stack([*columns, left])


def through_float32(alpha, n, size, seed):
    rows = right(alpha, n, size, seed).astype(np.float32).astype(np.int64)
    rows[np.arange(size), rows[:, 1:].argmax(1) + 1] += n - rows.sum(1)
    return np.where((rows >= 0).all(1, keepdims=True), rows, right(alpha, n, size, seed))


def fixed_first_draw(alpha, n, size, seed):
    return np.vstack([right(alpha, n, 1, 0), right(alpha, n, size - 1, seed)])


def cached_on_length(alpha, n, size, seed, known={}):  # noqa: B006
    return right(known.setdefault(len(alpha), alpha), n, size, seed)


FAULTS = {
    "threads-in-turn": (one_stream, "ordinary/*-size100"),
    "threads-interleaved": (partial(one_stream, axis=1), "ordinary/*-two"),
    "seed-plus-thread": (seed_plus_thread, "ordinary/*-size1000"),
    "seed-ignored": (lambda a, n, size, seed: right(a, n, size, 1), "ordinary/*-n5"),
    "seed-cut": (lambda a, n, size, seed: right(a, n, size, seed % 2**16), "ordinary/*-size32"),
    "pool-of-shares": (
        from_shares(lambda p, _: p[np.arange(len(p)) % 777]),
        "moderate/*shape-tens",
    ),
    "sorted": (from_shares(lambda p, _: p[p[:, -1].argsort()]), "ordinary/*-size1000"),
    "byte-index": (
        from_shares(lambda p, _: p * (np.arange(p.shape[1]) < 256)),
        "many-categories/*s257",
    ),
    "swap": (from_shares(lambda p, a: p[:, np.argsort(a)]), "moderate/*categories37"),
    "no-spread": (from_shares(lambda p, a: p if min(a) < 1e7 else p * 0 + a), "huge-n/*first*"),
    "correlated": (one_uniform_for_two_categories, "ordinary/*-equal"),
    "no-rejection": (wilson_hilferty, "moderate/*near-1"),
    "normal-binomials": (normal_binomials, "huge-alpha/*mean35"),
    "float32": (through_float32, "huge-n/*-n1000000000"),
    "int32": (lambda *given: right(*given).astype(np.int32), "huge-n/*-n4294967296"),
    "first-draw": (fixed_first_draw, "ordinary/*-size5"),
    "never-none": (lambda a, n, size, seed: right(a, n, size or 1, seed), "ordinary/*-size0"),
    "cache": (cached_on_length, "ordinary/*sequence*"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_sampler_fails(name):
    sampler, pattern = FAULTS[name]
    found = failures("sample", sampler, pattern)
    assert found and all(failure.problem != "exception" for failure in found)


def test_released_cases_get_no_new_test():
    """Or a sampler that has not changed would fail its baseline."""
    assert not failures("sample", one_stream, "sparse/30")


def test_the_far_left_tail_of_a_share_is_tested():
    def floored(alpha, size, seed):
        return np.maximum(right_shares(alpha, size, seed), 1e-250)

    [failure] = failures("dirichlet_sample", floored, "tiny-alpha/seed0-1e-3")
    assert "<= 1e-300" in failure.detail and "its chance is 0.334" in failure.detail


def test_a_slow_urn_gets_a_smaller_case(monkeypatch):
    clock, asked = [0.0], []

    def urn(alpha, n, size, seed):
        asked.append(n * size)
        clock[0] += 1e-6 * n * size
        return right(alpha, n, size, seed)

    monkeypatch.setattr(pace, "perf_counter", lambda: clock[0])
    found = outcomes("sample", urn, "huge-n/*-n10000*")
    assert {(outcome.grade, outcome.problem) for outcome in found} == {("passed", SLOW)}
    assert max(asked) < 10**6


def test_a_hang_at_a_large_n_is_no_slowness(monkeypatch):
    release = threading.Event()

    def endless(alpha, n, size, seed):
        return release.wait() if n >= 2**31 else right(alpha, n, size, seed)

    monkeypatch.setattr(pace, "perf_counter", lambda: 0.0)
    [failure] = failures("sample", endless, "huge-n/*-n2147483648", timeout=0.3)
    release.set()
    assert failure.problem == "hang"


@pytest.mark.parametrize(
    ("parameters", "alpha_of"),
    [
        ("log-alpha", np.exp),
        ("concentration", np.multiply),
        ("rho", lambda shares, rho: np.multiply(shares, 1 / rho - 1)),
    ],
)
def test_a_sampler_may_take_other_parameters(parameters, alpha_of):
    def sampler(*given, scale=1):
        return right(scale * alpha_of(*given[:-3]), *given[-3:])

    assert not failures("sample", sampler, "near-certain/seed*", parameters=parameters, draws=9_000)
    assert failures("sample", partial(sampler, scale=2), "ordinary/*-two", parameters=parameters)
