"""The method of moments, the test of overdispersion, and the recovery of known parameters."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dmref import (
    DirichletMultinomial,
    GammaPrior,
    InvalidValueError,
    Multinomial,
    Real,
    fit,
    fit_moments,
)
from dmref.arithmetic.special.normal import normal_tail
from tests.reference import ball, precision
from tests.single.reference import FEWER, SAXONY_FAMILIES, SAXONY_ROWS, is_rounding_of

FALSE_ALARM = 1e-6  # of one case below, by the normal approximation, if its seed were changed


def test_moments_match_the_mean_and_variance_of_saxony():
    fitted = fit_moments(SAXONY_ROWS, SAXONY_FAMILIES).distribution(12)
    first, second = (
        Fraction(sum(boys**power * times for boys, times in enumerate(SAXONY_FAMILIES)), 6115)
        for power in (1, 2)
    )
    assert (fitted.mean()[0], fitted.var()[0]) == (first, second - first**2)


@given(st.lists(st.integers(1, 5), min_size=2, max_size=3), st.sets(st.integers(0, 4)))
def test_both_estimators_are_exact_on_a_whole_population(alpha, totals):
    models = [DirichletMultinomial(alpha, n) for n in {2, *totals}]
    rows, chances = zip(*((x, d.pmf(x)) for d in models for x in d.support()), strict=True)
    common = int(np.lcm.reduce([p.to_fraction().denominator for p in chances]))
    frequencies = [int(p.to_fraction() * common) for p in chances]
    assert fit_moments(rows, frequencies).alpha == fit(rows, frequencies).alpha == tuple(alpha)


def moment_covariance(d):
    """One row's share of the covariance of the moment estimate, by the delta method."""
    support = np.array(list(d.support()), dtype=float)
    chances = np.array([float(d.pmf(x)) for x in d.support()])
    matches = (support * (support - 1)).sum(axis=1) / (d.n * (d.n - 1))
    features = np.column_stack([support / d.n, matches])

    def estimate(means):
        p, match = means[:-1], means[-1]
        return p * (1 - match) / (match - p @ p)

    steps = 1e-20j * np.eye(features.shape[1])
    slopes = np.array([estimate(chances @ features + step).imag * 1e20 for step in steps]).T
    return slopes @ np.cov(features.T, aweights=chances, ddof=0) @ slopes.T


@FEWER
@given(
    st.lists(st.floats(-1.2, 0.7), min_size=2, max_size=3), st.integers(6, 16), st.integers(0, 999)
)
def test_known_parameters_are_recovered_within_the_information_bound(powers, n, seed):
    alpha = [round(10**power, 3) for power in powers]
    truth, size = DirichletMultinomial(alpha, n), 5_000
    rows, expected = truth.sample(size, seed), np.array(alpha)
    bound = np.linalg.inv(np.array(truth.fisher_information(), dtype=float))
    limit, result = stats.chi2.isf(FALSE_ALARM / 2, len(alpha)), fit(rows)
    for found, covariance in (result, bound), (fit_moments(rows), moment_covariance(truth)):
        error = np.array(found.alpha, dtype=float) - expected
        assert size * error @ np.linalg.solve(covariance, error) < limit
    errors = [float(error) for error in result.standard_errors]
    assert errors == pytest.approx(np.sqrt(np.diag(bound) / size), rel=0.25)


def test_overdispersion_in_saxony():
    result = fit(SAXONY_ROWS, SAXONY_FAMILIES)
    boys = np.average(range(13), weights=SAXONY_FAMILIES) / 12
    gain = float(result.loglik) - stats.binom.logpmf(range(13), 12, boys) @ SAXONY_FAMILIES
    statistic, p_value = map(float, result.overdispersion_test())
    assert statistic == pytest.approx(2 * gain, rel=1e-10)
    assert p_value == pytest.approx(stats.chi2.sf(2 * gain, 1) / 2, rel=1e-8, abs=0)


def test_overdispersion_on_the_boundaries():
    assert fit([[5, 5]] * 6).overdispersion_test() == (0, 1)
    assert fit([[1, 0], [0, 1]]).overdispersion_test() == (0, 1)
    assert fit([[5, 0], [0, 5]]).overdispersion_test().statistic == 16 * Real(2).log()
    with pytest.raises(InvalidValueError, match="prior"):
        fit([[5, 5]], prior=GammaPrior()).overdispersion_test()


@pytest.mark.slow
def test_the_level_of_the_test():
    runs, null = 2_000, Multinomial(10, ["0.2", "0.3", "0.5"])
    tests = (fit(null.sample(300, seed)).overdispersion_test() for seed in range(runs))
    rejected = sum(test.p_value < 0.05 for test in tests)
    # The usual chi-squared p-value would reject 50 times.
    low, high = stats.binom.interval(1 - 1e-4, runs, 0.05)
    assert low <= rejected <= high


@pytest.mark.parametrize("z", ["1e-30", "0.5", "3", "16.2", "16.4", "40", "1e6"])
def test_the_normal_tail_agrees_with_arb(z):
    with precision(400):
        truth = (ball(z) ** 2 / 2).gamma_upper(0.5) / (2 * arb.pi().sqrt())
        power = int((truth.log() / arb(10).log()).floor().unique_fmpz())
        digits = (normal_tail(Real(z)) / Real(10) ** power).to_decimal(30)
        assert is_rounding_of(digits, truth / arb(10) ** power)
