"""What the proofs start from holds Arb's values, even at an alpha that is not the best."""

from fractions import Fraction

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from dmref import GammaPrior, fit
from dmref.estimation.single.centre import Centre
from dmref.estimation.single.newton import BLOCK_DIGITS, Linearisation
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import UNUSED_BITS, Peak, _AtPeak
from dmref.estimation.single.proof import extent
from dmref.estimation.single.proof.bounds import Bounds
from dmref.estimation.single.proof.crossing import profile_excess
from dmref.estimation.single.proof.local import proved_box
from dmref.estimation.single.proof.tangents import Tangents
from dmref.estimation.single.statistics import Histogram
from tests.reference import ball, precision
from tests.single.reference import (
    ANY_COUNTS,
    FEWER,
    SMALL_COUNTS,
    best_at,
    loglik,
    objective_of,
    profile,
    profile_slope,
    sums,
    tables,
)

SIZES = st.floats(-4, 12).map(lambda power: 10**power)


def holds(bounds, truth):
    return ball(bounds[0]) <= truth <= ball(bounds[1])


def by_group(objective: Objective, rows, values):
    """From one value for each column that the objective has, one for each group."""
    columns = [column for column in zip(*rows, strict=True) if any(column) or objective.shape]
    keys = [sorted(filter(None, column)) for column in columns]
    groups = objective.statistics.groups
    return [values[keys.index([n for n, t in g.pairs for _ in range(t)])] for g in groups]


@given(st.dictionaries(ANY_COUNTS.filter(bool), st.integers(1, 10**6), min_size=1), SIZES)
@example({17: 1, 18: 1}, 0.001)
@example({3: 1}, 0.1)
def test_blocks_keep_to_their_error(times, a):
    blocks = Histogram.of(times).blocks
    (slope, curvature), error = blocks.harmonic_sums(a), blocks.error(a)
    with precision(300):
        parts = [[weight * part for part in sums(ball(a), [n])] for n, weight in times.items()]
        h, d = map(sum, zip(*parts, strict=True))
        assert abs(h / slope - 1) < error < 0.0011 and abs(d / curvature - 1) < 3 * error


def test_the_error_of_blocks_is_that_of_kantorovich():
    # Terms at j = 16 and 17 alone make up one block, at the worst weights.
    blocks = Histogram((18,), (1,)).blocks
    assert blocks.means[-1] == 16.5 and blocks.weights[-1] == 2
    assert blocks.error(1e-9) > (1 / 16 + 1 / 17) / (2 / 16.5) - 1 > 0.9 * blocks.error(1e-9)


@given(
    tables(SMALL_COUNTS | st.integers(0, 10**6), most_categories=3),
    SIZES,
    st.sampled_from([0, 1e-9, 1e-3, 0.05]),
    st.sampled_from([BLOCK_DIGITS, 17]),
    st.none() | st.just(GammaPrior(2, "1/4")),
)
def test_bounds_and_tangents_hold_the_truth(rows, concentration, offset, digits, prior):
    assume(any(map(any, rows)))
    objective = objective_of(rows, prior)
    with precision(300):
        shape, rate = ball(objective.shape), ball(objective.rate)
        best = by_group(objective, rows, best_at(rows, ball(concentration), shape)[0])
        alpha = [float(a) * (1 + offset * (-1) ** k) for k, a in enumerate(best)]
        bounds = Bounds.of(Linearisation(objective, alpha, digits))
        _, level, v = best_at(rows, ball(bounds.concentration), shape)
        h, d = sums(ball(bounds.concentration), list(map(sum, rows)))
        assert holds(bounds.gradient, level - h - rate) and holds(bounds.shared_curvature, d)
        if tangents := Tangents.of(bounds):
            assert holds(tangents.own.value, 1 / level)
            assert holds(tangents.own.slope, 1 / (level**2 * v))
            assert holds(tangents.shared.value, 1 / (h + rate))
            assert holds(tangents.shared.slope, d / (h + rate) ** 2)


@pytest.mark.parametrize("offset", [1e-5, 0.02, -0.02])
def test_the_profile_is_within_its_bounds_from_another_alpha(offset):
    rows = [[1, 0], [0, 1], [0, 1], [1, 1]]
    objective = objective_of(rows)
    with precision(300):
        first, second = map(float, best_at(rows, ball(2))[0])
        alpha = [first + offset, second - offset]
        bounds = Bounds.of(Linearisation(objective, by_group(objective, rows, alpha), 20))
        gain = profile(rows, ball(bounds.concentration)) - loglik(rows, list(map(ball, alpha)))
        low, high = profile_excess(bounds, (Fraction(0), Fraction(0)))
        assert low == 0 < gain < ball(high) < 20 * gain


@pytest.mark.parametrize("prior", [None, GammaPrior(5, 3)])
@pytest.mark.parametrize("offsets", [(1e-4, 1e-4), (-1e-4, -1e-4), (1e-4, -1e-4), (-1e-4, 0)])
def test_values_at_a_peak_are_enclosed_from_a_centre_on_any_side(offsets, prior):
    [peak] = fit([[9, 0], [2, 5], [0, 3], [1, 1]], prior=prior)._peaks
    alpha = [float(a) * (1 + offset) for a, offset in zip(peak.alpha, offsets, strict=True)]
    point = Linearisation(peak.objective, alpha, 20)
    centre = Centre(point, Bounds.of(point), proved_box(Bounds.of(point)))
    rough = Peak(peak.objective, centre.box.concentrations, [centre])
    assert holds(rough.bracket, ball(peak.concentration.to_decimal(30)))
    asked = [("alpha", 0), ("alpha", 1), ("curvatures", 0), ("shared_curvature", None)]
    asked += [("inverse_curvature", None), ("likelihood", None), ("posterior", None)]
    for quantity, k in asked:
        bits = centre.likelihood_bits if quantity in ("likelihood", "posterior") else centre.bits
        low, high = _AtPeak(rough, quantity, k)(bits + UNUSED_BITS).bounds()
        assert low < peak.value(quantity, k) < high
    assert rough._centres == [centre]


@FEWER
@given(tables(SMALL_COUNTS | st.integers(0, 10**6), most_categories=3))
@example([[0, 2], [4, 2]])
@example([[3, 0], [0, 2], [4, 5]])
def test_the_profile_has_its_last_direction_at_each_bound(rows):
    assume(any(sum(map(bool, row)) > 1 for row in rows))
    objective = objective_of(rows)
    first_term = next(filter(None, extent.limit_series(objective.statistics, 4)))
    with precision(600):
        assert profile_slope(rows, ball(extent.lowest_stationary(objective))) > 0
        assert (
            profile_slope(rows, ball(extent.highest_stationary(objective))) * ball(first_term) < 0
        )


@pytest.mark.parametrize("rows", [[[3, 0, 1], [0, 2, 1], [4, 5, 0]], [[7, 1], [1, 7], [2, 2]]])
def test_the_series_at_the_limit_is_that_of_the_best_alpha(rows):
    statistics = objective_of(rows).statistics
    series, s = extent.limit_series(statistics, 6), extent.scale(statistics)
    assert all(abs(c) <= 4 * s * (3 * s) ** i for i, c in enumerate(series))
    with precision(400):
        # A is the sum of the alphas that have this level, and the totals have it at A + gap.
        a, totals = ball(10**5), list(map(sum, rows))
        level = best_at(rows, a)[1]
        gap = sum(ball(c) * (level / sum(totals)) ** i for i, c in enumerate(series))
        assert abs(sums(a + gap, totals)[0] / level - 1) < 1e-27
