"""Several peaks, the limits, and the proof."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, example, given
from scipy.optimize import brentq
from scipy.stats import betabinom

from dmref import GammaPrior, fit
from dmref.counts import as_counts
from dmref.estimation.single import search
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.proof import Box, is_proved
from dmref.estimation.single.statistics import sufficient_statistics
from tests.single.reference import ANY_COUNTS, SMALL_COUNTS, assert_right_digits, tables

FIRST_PEAK_WINS = [[5, 0], [0, 5], [28, 32], [35, 25]]
SECOND_PEAK_WINS = [[5, 0], [0, 4], [28, 32], [35, 25]]
PEAK_BEATS_LIMIT = [[19, 28], [4, 0], [0, 0]]
LIMIT_BEATS_PEAK = [[2, 2], [37, 17], [0, 3]]
FLAT_WITH_PEAK = [[3, 0], [0, 2], [4, 5]]
FLAT_WITHOUT_PEAK = [[2, 0], [1, 1], [1, 1], [0, 2]]


def objective_of(rows, prior=None):
    return Objective.of(sufficient_statistics(as_counts(rows))[0], prior)


def slope_at_the_limit(rows):
    return search.limit_slope(objective_of(rows).statistics)


def best_on_a_grid(rows):
    share, concentration = np.meshgrid(np.linspace(0.005, 0.995, 199), np.logspace(-2, 5, 100))
    a, b = share * concentration, (1 - share) * concentration
    return sum(betabinom.logpmf(x, x + y, a, b) for x, y in rows).max()


@given(tables(SMALL_COUNTS, most_categories=2))
@example(FIRST_PEAK_WINS)
@example(SECOND_PEAK_WINS)
@example(PEAK_BEATS_LIMIT)
@example(LIMIT_BEATS_PEAK)
@example(FLAT_WITH_PEAK)
@example(FLAT_WITHOUT_PEAK)
def test_no_point_of_a_grid_is_higher(rows):
    assert best_on_a_grid(rows) <= float(fit(rows).loglik) + 1e-8


@pytest.mark.parametrize(
    ("rows", "concentrations"),
    [(FIRST_PEAK_WINS, ["1.7547", "95.266"]), (SECOND_PEAK_WINS, ["352.61", "2.4599"])],
)
def test_two_peaks(rows, concentrations):
    result = fit(rows)
    assert [f"{a:.5g}" for a, _ in result.peaks] == concentrations
    assert result.loglik == result.peaks[0][1] > result.peaks[1][1]
    assert_right_digits(rows, result)


def test_peaks_eleven_orders_of_magnitude_apart():
    rows = [[10**15 + 10**8, 10**15 - 10**8], [10**15 - 10**8, 10**15 + 10**8], [900, 700]]
    assert [f"{a:.2e}" for a, _ in fit(rows, [2, 2, 1]).peaks] == ["1.05e+14", "6.66e+02"]


def test_a_peak_is_found_although_the_limit_is_a_local_maximum():
    assert slope_at_the_limit(PEAK_BEATS_LIMIT) < 0 and slope_at_the_limit(LIMIT_BEATS_PEAK) < 0
    assert fit(PEAK_BEATS_LIMIT).boundary is None
    result = fit(LIMIT_BEATS_PEAK)
    assert result.boundary == "multinomial" and result.peaks[0][1] < result.loglik


def test_a_slope_of_exactly_zero_at_the_limit_can_go_either_way():
    assert slope_at_the_limit(FLAT_WITH_PEAK) == slope_at_the_limit(FLAT_WITHOUT_PEAK) == 0
    assert fit(FLAT_WITHOUT_PEAK).boundary == "multinomial"
    assert_right_digits(FLAT_WITH_PEAK, fit(FLAT_WITH_PEAK))


def test_one_row_in_1e25_decides_the_boundary():
    rows, many = [[2, 0], [1, 1], [0, 2]], 10**25
    assert fit(rows, [many, 2 * many + 1, many]).boundary == "multinomial"
    assert fit(rows, [many, 2 * many - 1, many]).boundary is None


@given(tables(ANY_COUNTS))
def test_the_profile_keeps_its_direction_outside_the_bounds(rows):
    assume(fit(rows).boundary in (None, "multinomial") and slope_at_the_limit(rows))
    objective = objective_of(rows)
    for concentration, direction in [
        (search.lowest_peak(objective) * 0.999, 1),
        (float(search.highest_peak(objective)) * 1.001, -1 if slope_at_the_limit(rows) > 0 else 1),
    ]:
        alpha = [concentration / sum(objective.statistics.sizes)] * len(objective.statistics.sizes)
        assert search._probe(objective, alpha).direction() == direction


def test_under_a_prior_the_peaks_are_compared_with_the_prior_counted():
    result = fit(FIRST_PEAK_WINS, prior=GammaPrior("0.1", "1e-4"))
    (best, best_loglik), (other, other_loglik) = result.peaks
    assert best > other and best_loglik < other_loglik


def box_around(alpha, width):
    return Box(
        [Fraction(a) * (1 - width) for a in alpha], [Fraction(a) * (1 + width) for a in alpha]
    )


def test_the_proof_accepts_a_box_only_around_the_maximum():
    objective, width = objective_of([[2, 0], [1, 1], [0, 2]]), Fraction(1, 10**6)
    assert is_proved(objective, box_around([1], width), 100)
    assert not is_proved(objective, box_around([1 + 2 * width], width), 100)
    assert not is_proved(objective, box_around([1 - 2 * width], width), 100)


def test_the_proof_rejects_a_trough_and_a_box_that_holds_two_peaks():
    objective = objective_of([[5, 0], [0, 5], [108, 92], [92, 108]])

    def gradient(a):
        return float(objective.slope([Fraction(a)], 0) - objective.shared_slope([Fraction(a)]))

    assert gradient(0.1) > 0 > gradient(3) and gradient(40) > 0 > gradient(1e4)
    assert not is_proved(objective, Box([Fraction(1, 10)], [Fraction(10**4)]), 100)
    assert not is_proved(objective, box_around([brentq(gradient, 3, 40)], Fraction(1, 1000)), 100)
