"""Each operation contains the exact result at the ends of its operands, at any precision."""

from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dmref.arithmetic import Interval, TooWide

mantissas = st.integers(-(2**70), 2**70)
intervals = st.builds(
    lambda a, b, exponent: Interval(min(a, b), max(a, b), exponent),
    mantissas,
    mantissas,
    st.integers(-200, 200),
)
precisions = st.integers(2, 90)
thorough = settings(max_examples=max(200, settings().max_examples))


def contains(interval, value):
    low, high = interval.bounds()
    return low <= value <= high


@thorough
@given(st.fractions(), st.integers(-300, 300), precisions)
def test_a_rational_is_enclosed_tightly(value, scale, bits):
    value *= Fraction(2) ** scale
    low, high = Interval.of(value, bits).bounds()
    assert low <= value <= high
    assert high - low <= abs(value) / 2 ** (bits - 1)


@thorough
@given(st.lists(st.fractions(), min_size=2, max_size=2), precisions)
def test_between_holds_both_ends(pair, bits):
    interval = Interval.between(min(pair), max(pair), bits)
    assert all(contains(interval, end) for end in pair)


@thorough
@given(st.lists(intervals, max_size=5), precisions)
def test_sum(terms, bits):
    result = Interval.total(terms, bits)
    for side in (0, 1):
        assert contains(result, sum(term.bounds()[side] for term in terms))


@thorough
@given(intervals, intervals, precisions)
def test_product(a, b, bits):
    assert all(contains(a.times(b, bits), x * y) for x in a.bounds() for y in b.bounds())


@thorough
@given(intervals, st.integers(-9, 9), precisions)
def test_power(a, power, bits):
    assume(power >= 0 or not a.low <= 0 <= a.high)
    low, high = a.bounds()
    assert all(contains(a.power(power, bits), x**power) for x in (low, high, (low + high) / 2))


def test_an_interval_around_zero_has_no_reciprocal():
    with pytest.raises(TooWide):
        Interval(-1, 1, 0).reciprocal(50)


def test_terms_of_wildly_different_size_need_no_memory():
    low, high = Interval.total([Interval(1, 1, 0), Interval(1, 1, -(10**30))], 50).bounds()
    assert low == 1 < high <= 1 + Fraction(1, 2**48)
