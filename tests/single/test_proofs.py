"""Each condition of each proof, on made-up numbers that just meet it and that just fail it."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from dmref import GammaPrior
from dmref.estimation.single.newton import Linearisation
from dmref.estimation.single.proof import extent
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.crossing import crossing_within, profile_excess
from dmref.estimation.single.proof.local import box_of_width, proved_box
from dmref.estimation.single.proof.tangents import (
    Tangent,
    Tangents,
    crosses_at_most_once,
    never_crosses,
)
from tests.single.reference import objective_of

TINY = F(1, 10**9)


def span(low, high=None):
    return Range(F(low), F(low if high is None else high))


def test_ranges():
    assert [span(*ends).sign for ends in [(1, 2), (0, 2), (-1, 2), (-1, 0), (-2, -1)]] == [
        1,
        0,
        0,
        0,
        -1,
    ]
    assert span(1, 2).minus(span(5, 9)) == (-8, -3)
    assert (span(-8, 3).magnitude, span(-1, 3).magnitude, span(-8, 3).width) == (8, 3, 11)
    assert [span(1, 4).holds(span(*ends)) for ends in [(1, 4), (0, 3), (2, 5)]] == [
        True,
        False,
        False,
    ]


def test_bounds_are_widened_by_the_error():
    point = Linearisation(objective_of([[1, 1], [0, 1]]), [0.5, 0.5], 3)
    point.error = 1 / 8
    assert Bounds.of(point) == Bounds(
        concentration=F(1),
        slopes=span(2 * F(7, 8), 4 * F(9, 8)),
        shared_slope=span(F(5, 2) * F(7, 8), F(5, 2) * F(9, 8)),
        shared_curvature=span(F(9, 4) * F(5, 8), F(9, 4) * F(11, 8)),
        inverse_curvature=span(F(3, 8) * F(5, 8), F(3, 8) * F(11, 8)),
        sensitivity=2 * F(5, 8),
    )


def test_floats_without_a_bound_on_their_error_prove_nothing():
    with pytest.raises(AssertionError):
        Bounds.of(Linearisation(objective_of([[1, 1], [0, 1]]), [0.5, 0.5], 16))


# At w = 1, the radius is (1/100 + 2/2) / (101/25) = 1/4, and m = 3/16 - (16/9) (9/128) = 1/16.
CENTRE = Bounds(
    concentration=F(50),
    slopes=span(7, "7.01"),
    shared_slope=span(7, "7.01"),
    shared_curvature=span(0, "9/128"),
    inverse_curvature=span(2, 3),
    sensitivity=F(101, 25),
)


def test_a_box_needs_a_radius_of_at_most_a_quarter():
    assert box_of_width(CENTRE, F(1)) == ((49, 51), F(1, 4))
    assert box_of_width(CENTRE, 1 + TINY) is None


@pytest.mark.parametrize("h", [span(7, 7 + F(1, 16)), span(F("7.01") - F(1, 16), 7)])
def test_a_box_needs_the_slope_to_change_sign(h):
    assert box_of_width(replace(CENTRE, shared_slope=h), F(1)) is None
    assert box_of_width(replace(CENTRE, shared_slope=span(h.low + TINY, h.high - TINY)), F(1))


def test_a_box_half_as_wide_allows_half_the_slope():
    centre = replace(CENTRE, sensitivity=F(51, 25))  # which keeps the radius at 1/4
    assert box_of_width(replace(centre, shared_slope=span(7, 7 + F(1, 32))), F(1, 2)) is None
    assert box_of_width(replace(centre, shared_slope=span(7, 7 + F(1, 33))), F(1, 2))


@pytest.mark.parametrize("d", ["1/3", "1/2", 9])
def test_a_trough_gets_no_box(d):
    assert proved_box(replace(CENTRE, shared_curvature=span(0, d))) is None
    assert proved_box(CENTRE)


def end(a, lower, lower_slope, upper, rises=True):
    """The upper curve's slope must play no part in `never_crosses`."""
    curves = Tangent(lower, lower_slope), Tangent(upper, span(-99, 99))
    return Tangents(F(a), *(curves if rises else curves[::-1]))


@pytest.mark.parametrize("rises", [True, False])
def test_the_tangents_must_meet_under_the_chord(rises):
    # The tangents 1 + 3 (A - 1) and 7 - (5 - A) meet at A = 2, at the height of 4.
    def ends(raised):
        return (
            end(1, span(0, 1), span(0, 3), span(F(5, 2) + raised, 99), rises),
            end(5, span(0, 7), span(1, 9), span(F(17, 2), 99), rises),
        )

    assert never_crosses(*ends(TINY)) and not never_crosses(*ends(0))


def test_a_tiny_overshoot_counts():
    left = end(1, span(1), span(2 * TINY), span(1 + TINY))
    assert not never_crosses(left, end(2, span(1), span(-2 * TINY), span(1 + TINY)))


@pytest.mark.parametrize(("left_slope", "right_slope"), [(1, -50), (50, 1), (-50, 50)])
def test_one_tangent_that_stays_under_the_chord_is_enough(left_slope, right_slope):
    left, right = (
        end(1, span(1), span(left_slope), span(2)),
        end(2, span(2), span(right_slope), span(3)),
    )
    assert never_crosses(left, right)


def test_ends_of_unlike_or_unknown_sign_never_pass():
    below = end(1, span(1), span(0), span(5))
    assert never_crosses(below, end(2, span(1), span(0), span(5)))
    assert not never_crosses(below, end(2, span(5), span(0), span(9), rises=False))
    assert not never_crosses(below, end(2, span(1, 6), span(0), span(5)))
    unknown = [end(a, span(1, 6), span(0), span(5)) for a in (1, 2)]
    assert not never_crosses(*unknown)


@pytest.mark.parametrize("falls", [True, False])
def test_one_crossing_needs_the_slopes_apart_all_along(falls):
    def at(a, steep, flat):
        curves = Tangent(span(1), steep), Tangent(span(1), flat)
        return Tangents(F(a), *(curves if falls else curves[::-1]))

    left = at(1, steep=span(8, 9), flat=span(3, 4))
    assert crosses_at_most_once(left, at(2, steep=span(4 + TINY, 6), flat=span(1, 2)))
    assert not crosses_at_most_once(left, at(2, steep=span(4, 6), flat=span(1, 2)))


def test_tangents_need_an_alpha_near_the_best():
    bounds = replace(
        CENTRE, slopes=span(1, 2), shared_slope=span(4, 5), shared_curvature=span(3, 7)
    )
    assert Tangents.of(replace(bounds, sensitivity=F(1))) is None
    assert Tangents.of(replace(bounds, sensitivity=F(2))) == Tangents(
        F(50),
        own=Tangent(span("1/2", 1), span(F(1, 4) / 12, 1 / F(1, 2))),
        shared=Tangent(span("1/5", "1/4"), span("3/25", "7/16")),
    )


def test_the_bounds_on_a_stationary_point():
    rows = [[3, 1], [0, 2]]  # 3 counts above 0 in 2 rows, with 6 draws
    assert extent.lowest_stationary(objective_of(rows)) == F(3 - 2, 2 * 3)
    with_prior = objective_of(rows, GammaPrior(5, 7))
    assert extent.lowest_stationary(with_prior) == F(3 - 2 + 2 * 5, 2 * 3 + 7)
    assert extent.highest_stationary(with_prior) == F(6 + 2 * 5, 7)
    # s = 3 / (1/2) and c_0 = 1 + 1/3 - 7/6. Twice 4s 3s / c_0 is 5,184, which is rounded up.
    assert extent.scale(objective_of(rows).statistics) == 6
    assert extent.highest_stationary(objective_of(rows)) == 8_192


@pytest.mark.parametrize(
    ("series", "bound"),
    [([1, 7], 16), ([1, -8], 32), ([0, -2, 1, 126], 16), ([0, 2, 1, 128], 32), ([1, 99, 1], 256)],
)
def test_the_first_term_dominates(series, bound):
    assert extent._dominance(list(map(F, series))) == bound


def test_the_profile_can_be_higher_than_the_objective():
    bounds = replace(CENTRE, slopes=span(1, 3), sensitivity=F(10))
    assert profile_excess(bounds, span(-1, 2)) == (-1, 2 + 2 * 50 * F(1, 4))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_crossing_needs_one_slope_and_a_step_that_stays_inside(sign):
    # Within 25 of 50 the factor is 1/2, so that the size of the slope is from 8/2 - 2 to 2 9 - 1/4.
    level, h = (span(8, 9), span("1/2", 1))[::sign]
    bounds = replace(CENTRE, slopes=level, shared_slope=h)
    crossing = crossing_within(bounds, span(F(71, 4), 50), F(25))
    assert crossing == tuple(sorted([50 - sign * 25, 50 - sign * 1]))
    assert crossing_within(bounds, span(F(71, 4), 50 + TINY), F(25)) is None
    assert crossing_within(bounds, span(0, TINY), F(40)) is None
    assert crossing_within(bounds, span(0, TINY), F(50)) is None
