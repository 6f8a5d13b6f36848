import math
import pickle
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import assume, example, given
from hypothesis import strategies as st

from dmref import DirichletMultinomial, GammaPrior, InvalidValueError, UndecidedError, fit
from dmref.arithmetic.special.normal import normal_quantile
from dmref.estimation.single import intervals
from dmref.estimation.single.proof.bounds import Range
from tests.reference import ball, precision
from tests.single.reference import FEWER, SMALL_COUNTS, is_rounding_of, profile, tables

TWO_PEAKS = [[5, 0], [0, 5], [108, 92], [92, 108]]


def assert_right_ends(rows, level, digits):
    """Arb's profile must cross the cutoff within half a unit of each end's last digit."""
    result = fit(rows)
    ends = result.concentration_interval(level)
    with precision(500):
        cutoff = ball(result.loglik.to_decimal(digits + 50)) - ball(level).erfinv() ** 2
        for end, outward in zip(ends, (-1, 1), strict=True):
            if 0 < end < math.inf:
                shown = end.to_decimal(digits)
                half = outward * ball(Fraction(10) ** shown.as_tuple().exponent) / 2
                assert (
                    profile(rows, ball(shown) + half) < cutoff < profile(rows, ball(shown) - half)
                )
        assert (profile(rows, arb(10) ** 45) > cutoff) == (ends[1] == math.inf)
    assert (ends[0] == 0) == (result.boundary == "vertices")
    return ends


@FEWER
@given(
    tables(SMALL_COUNTS | st.integers(0, 10**4), 3), st.sampled_from(["0.5", "0.95", "0.999999"])
)
@example([[5, 5]] * 6, "0.95")
@example([[3, 0], [0, 9], [4, 0]], "0.95")
@example([[2, 0], [0, 1]], "0.95")
def test_the_ends_agree_with_arb(rows, level):
    assume(fit(rows).boundary != "unidentified")
    assert_right_ends(rows, Fraction(level), digits=20)


@pytest.mark.parametrize("level", [Fraction(1, 10**9), 1 - Fraction(1, 10**30)])
def test_the_extreme_levels(level):
    assert_right_ends([[9, 0, 1], [2, 5, 1], [0, 3, 12]], level, digits=25)


def test_huge_counts():
    size = 10**12
    assert_right_ends(
        [[size + 10**7, size - 10**7], [size - 10**7, size + 10**7]], Fraction(19, 20), 8
    )


def test_the_interval_spans_every_peak_above_the_cutoff():
    result = fit(TWO_PEAKS)
    (best, height), (other, other_height) = result.peaks
    both = math.erf(math.sqrt(height - other_height))
    for level, has_both in (both * 0.99, False), (both * 1.01, True):
        low, high = assert_right_ends(TWO_PEAKS, Fraction(level), digits=6)
        assert low < best < high and (low < other < high) == has_both


def test_rho_has_the_same_interval():
    result = fit([[9, 0, 1], [2, 5, 1], [0, 3, 12]])
    low, high = map(float, result.concentration_interval(0.9))
    ends = pickle.loads(pickle.dumps(result.rho_interval(0.9)))
    assert list(map(float, ends)) == pytest.approx([1 / (1 + high), 1 / (1 + low)], rel=1e-14)
    assert fit([[5, 5]] * 6).rho_interval()[0] == 0 and fit([[3, 0], [0, 9]]).rho_interval()[1] == 1
    assert fit([[1, 0], [0, 1]]).rho_interval() == (0, 1)
    assert fit(TWO_PEAKS[:3]).rho_interval() == fit(TWO_PEAKS[2::-1]).rho_interval()


def test_bad_levels_and_priors_are_refused():
    for level in 0, 1, 95, -1:
        with pytest.raises(InvalidValueError, match="level"):
            fit(TWO_PEAKS[:3]).rho_interval(level)
    with pytest.raises(InvalidValueError, match="prior"):
        fit([[5, 5]], prior=GammaPrior()).concentration_interval()


@pytest.mark.parametrize("crossing", [None, Range(10**6, 10**6), Range(1e-9, 0.1)])
def test_an_end_that_is_unproved_misplaced_or_vague_is_refused(monkeypatch, crossing):
    monkeypatch.setattr(intervals, "crossing_within", lambda *_: crossing)
    monkeypatch.setattr(intervals, "MAX_STEPS", 5)
    with pytest.raises(UndecidedError):
        float(fit([[5, 0], [1, 6]]).concentration_interval()[0])


@pytest.mark.parametrize("tail", ["0.4999999995", "0.25", "0.025", "1e-30"])
def test_the_normal_quantile_agrees_with_arb(tail):
    with precision(400):
        truth = (2 * ball(Fraction(tail))).erfcinv() * arb(2).sqrt()
        assert is_rounding_of(normal_quantile(Fraction(tail)).to_decimal(45), truth)


@pytest.mark.slow
def test_the_coverage():
    truth, runs = DirichletMultinomial([2, 3, 5], 20), 1_000
    ends = (fit(truth.sample(100, seed)).concentration_interval() for seed in range(runs))
    assert 920 <= sum(low < 10 < high for low, high in ends) <= 975
