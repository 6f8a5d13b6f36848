"""Several peaks, the limits, and what `proof` says."""

import math
import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from scipy.stats import betabinom

from dmref import GammaPrior, UndecidedError, fit
from dmref.estimation.single import centre, peak, search
from dmref.estimation.single.proof import extent
from dmref.estimation.single.proof.bounds import Range
from tests.reference import ball, precision
from tests.single.reference import (
    FEWER,
    SMALL_COUNTS,
    assert_right_digits,
    objective_of,
    profile_slope,
    tables,
)

FIRST_PEAK_WINS = [[5, 0], [0, 5], [28, 32], [35, 25]]
SECOND_PEAK_WINS = [[5, 0], [0, 4], [28, 32], [35, 25]]
PEAK_BEATS_LIMIT = [[19, 28], [4, 0], [0, 0]]
LIMIT_BEATS_PEAK = [[2, 2], [37, 17], [0, 3]]
FLAT_WITH_PEAK = [[3, 0], [0, 2], [4, 5]]
FLAT_WITHOUT_PEAK = [[2, 0], [1, 1], [1, 1], [0, 2]]


def slope_at_the_limit(rows):
    """Its sign is that of the profile's slope in 1/A."""
    return extent.limit_series(objective_of(rows).statistics, 1)[0]


def best_on_a_grid(rows):
    share, concentration = np.meshgrid(np.linspace(0.005, 0.995, 199), np.logspace(-2, 5, 100))
    a, b = share * concentration, (1 - share) * concentration
    return sum(betabinom.logpmf(x, x + y, a, b) for x, y in rows).max()


@FEWER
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


def test_under_a_prior_the_peaks_are_compared_with_the_prior_counted():
    result = fit(FIRST_PEAK_WINS, prior=GammaPrior("0.1", "1e-4"))
    (best, best_loglik), (other, other_loglik) = result.peaks
    assert best > other and best_loglik < other_loglik


def drawn_table(generator):
    """Any small counts, or small rows that disagree beside large ones that nearly agree."""
    if generator.random() < 0.9:
        width, sizes = generator.randint(2, 5), (1, 3, 10, 60)
        rows = range(generator.randint(1, 7))
        return [[generator.randint(0, generator.choice(sizes)) for _ in range(width)] for _ in rows]
    n = generator.choice([20, 50, 150])
    large = [n + round(generator.gauss(0, 1.1 * math.sqrt(n))) for _ in range(3)]
    small = [[generator.randint(2, 9), 0], [0, generator.randint(2, 9)]]
    return small + [[k, 2 * n - k] for k in large]


@pytest.mark.parametrize("size", [100, pytest.param(5_000, marks=pytest.mark.slow)])
def test_small_tables_are_proved_global(size):
    generator = random.Random(size)
    assert {fit(drawn_table(generator)).proof for _ in range(size)} == {"global"}


@pytest.mark.parametrize(
    "rows", [FIRST_PEAK_WINS, PEAK_BEATS_LIMIT, LIMIT_BEATS_PEAK, FLAT_WITH_PEAK, [[9, 0], [2, 5]]]
)
def test_the_peaks_are_all_the_changes_of_slope_that_arb_sees(rows):
    grid = [2 ** (k / 2) for k in range(-8, 26)]
    with precision(200):
        rises = [profile_slope(rows, ball(a)) > 0 for a in grid]
    cells = [
        ends
        for ends, signs in zip(pairwise(grid), pairwise(rises), strict=True)
        if signs == (True, False)
    ]
    result = fit(rows)
    assert result.proof == "global"
    for (low, high), a in zip(cells, sorted(a for a, _ in result.peaks), strict=True):
        assert low < a < high


def test_a_peak_and_a_trough_within_one_percent_are_found():
    # The second peak meets the trough where the small rows are 2.1078655 times as frequent.
    rows, times = [[5, 0], [0, 5], [108, 92], [92, 108]], 210_786
    close, gone = (
        fit(rows, [times, times, 10**5, 10**5]),
        fit(rows, [times + 1, times + 1, 10**5, 10**5]),
    )
    assert (close.proof, len(close.peaks), gone.proof, len(gone.peaks)) == (
        "global",
        2,
        "global",
        1,
    )


@pytest.mark.parametrize(
    "rows", [[[0, 2], [4, 2]], [[0, 2], [2, 0], [2, 2]], [[4, 0], [4, 8], [8, 8]]]
)
def test_a_limit_that_is_flat_to_the_second_order_is_proved(rows):
    assert extent.limit_series(objective_of(rows).statistics, 2) == [0, 0]
    result = fit(rows)
    assert (result.boundary, result.proof) == ("multinomial", "global")


def test_the_mode_under_a_prior_is_proved_global():
    assert fit(FIRST_PEAK_WINS, prior=GammaPrior("0.1", "1e-4")).proof == "global"


def test_huge_and_nearly_multinomial_counts_are_not_called_global():
    size, offset = 10**9, 10**5
    inside = fit([[size + offset, size - offset], [size - offset, size + offset]])
    limit = fit([[size, size]] * 2)
    assert (inside.boundary, inside.proof) == (None, "local")
    assert (limit.boundary, limit.proof) == ("multinomial", None)


@pytest.mark.parametrize(
    ("module", "name", "refusal"),
    [
        (search, "never_crosses", False),
        (search, "crosses_at_most_once", False),
        (extent, "highest_stationary", None),
        (extent, "highest_stationary", 10**200),
    ],
)
def test_global_is_not_said_unless_every_part_of_the_proof_holds(
    monkeypatch, module, name, refusal
):
    monkeypatch.setattr(search, "MAX_POINTS", 100)
    rows = [[9, 0, 1], [2, 5, 1], [0, 3, 12]]
    proved = fit(rows)
    monkeypatch.setattr(module, name, lambda *_: refusal)
    unproved = fit(rows)
    assert (proved.proof, unproved.proof) == ("global", "local")
    assert float(proved.concentration) == float(unproved.concentration)


def test_no_peak_is_returned_without_its_proof(monkeypatch):
    monkeypatch.setattr(centre, "proved_box", lambda bounds: None)
    with pytest.raises(UndecidedError, match="prove"):
        fit(PEAK_BEATS_LIMIT)


def test_progress_counts_the_passes():
    calls = []
    fit(FIRST_PEAK_WINS, progress=lambda stage, steps, loglik: calls.append((stage, steps)))
    assert len(calls) > 5 and calls == [("proof", step + 1) for step in range(len(calls))]


def test_a_peak_outside_its_bracket_is_refused():
    [found] = fit(PEAK_BEATS_LIMIT)._peaks
    beyond = Range(found.bracket.high * 2, found.bracket.high * 3)
    with pytest.raises(UndecidedError):
        peak.Peak.within(beyond, found.centre(1).point)


def test_short_fractions_are_exact_only_if_they_are_this_stationary_point():
    [near] = fit([[2, 0], [1, 1], [0, 2]], [5, 2, 5])._peaks
    assert near.rational.alpha == (Fraction(1, 4),)
    other = fit([[2, 0], [1, 1], [0, 2]], [5, 3, 5])._peaks[0].objective
    near.centre(peak.RATIONAL_BITS)
    assert peak.Peak(other, near.bracket, near._centres).rational is None
    assert peak.Peak(near.objective, Range(1, 2), near._centres).rational is None
