"""Enclosures against Arb, at low precisions too, where a missing unit of error would show."""

import math
import random
from fractions import Fraction

import mpmath
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from dmref.arithmetic import (
    Interval,
    Real,
    elementary,
    gamma,
    gauss_sum,
    harmonic,
    hypergeometric_sum,
    rising,
    stirling,
)
from dmref.arithmetic.expressions.refinement import enclose
from tests.reference import arb_decimal, ball, precision

positives = st.one_of(
    st.floats(5e-324, 1e308).map(Fraction),
    st.floats(1e-3, 1e3).map(Fraction),
    st.fractions(Fraction(1, 1000), 1000, max_denominator=1000),
)
lengths = st.one_of(st.integers(1, 700), st.integers(1, 10**18))
precisions = st.integers(40, 400)


def assert_encloses(interval, truth):
    scaled = truth * arb(2) ** -interval.exponent
    assert scaled.rad() < 2**-20, "the reference is too coarse to tell"
    assert not (scaled < interval.low or scaled > interval.high)


def hard_arguments():
    """Points a little off a power of two, where mpmath's interval functions are known to miss."""
    generator = random.Random(1)
    for _ in range(1_500):
        gap = generator.randrange(1, 300)
        offset = generator.choice([-1, 1]) * generator.choice([1, generator.getrandbits(gap) | 1])
        yield (2 << gap) + offset, generator.randrange(-4, 4) - gap, generator.randrange(20, 400)
        yield abs(offset), -gap - generator.randrange(60), generator.randrange(20, 400)


def test_the_one_assumption_about_mpmath():
    with precision(1_500):
        for mantissa, exponent, bits in hard_arguments():
            x = arb(mantissa) * arb(2) ** exponent
            for function, truth in (elementary._mpf_log, x.log()), (mpmath.libmp.mpf_exp, x.exp()):
                digits, scale = elementary._point(function, mantissa, exponent, bits)
                # Half of the guard bits are left over: the assumption is not a close call.
                error = abs(digits * arb(2) ** scale - truth)
                assert error <= abs(truth) * arb(2) ** (-bits - elementary.GUARD_BITS // 2)


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("exp", Fraction(1, 2**52)),
        ("log", 1 + Fraction(1, 2**42)),
        ("log", Fraction(1, 4) + Fraction(1, 2**150)),
        ("log1p", Fraction(-1, 2**3000)),
    ],
)
def test_arguments_that_trip_mpmath(name, x):
    for digits in (16, 40):
        truth = arb_decimal(lambda: getattr(ball(x), name)(), digits)
        assert getattr(Real(x), name)().to_decimal(digits) == truth


@given(st.integers(1, 2**80), st.integers(0, 2**20), st.integers(-300, -70), precisions)
def test_log_and_exp_hold_both_ends(low, width, exponent, bits):
    for sign in (1, -1):
        x = Interval(low, low + width, exponent)
        x = x if sign > 0 else x.negated()
        with precision(2_000):
            for end in map(ball, x.bounds()):
                assert_encloses(elementary.exp(x, bits), end.exp())
                if sign > 0:
                    assert_encloses(elementary.log(x, bits), end.log())
                if x.magnitude() < 0:
                    assert_encloses(elementary.log1p(x, bits), end.log1p())


@settings(max_examples=max(300, settings().max_examples))
@given(
    st.integers(1, 2**300),
    st.integers(1, 2**300),
    st.integers(-(10**20), 10**20) | st.integers(-3, 3),
    st.integers(1, 900),
)
def test_a_fixed_log_is_within_two_units(p, q, exponent, places):
    with precision(2_000):
        for top in p, q + 1:
            truth = ((arb(top) / q).log() + exponent * arb(2).log()) * arb(2) ** places
            assert abs(truth - elementary.fixed_log(top, exponent, places, q)) < 2


@given(positives, precisions, st.integers(0, 2))
def test_stirling_keeps_its_error_bound(offset, places, order):
    z = stirling.threshold(places) + offset
    with precision(4_000):
        x = ball(z)
        log_gamma = x.lgamma() - (2 * arb.pi()).log() / 2
        truth = (lambda: log_gamma, lambda: -x.digamma(), lambda: arb(2).zeta(x))[order]()
        value = stirling.stirling(order, z.numerator, z.denominator, places)
        assert abs(truth * arb(2) ** places - value) < stirling.ERROR_UNITS


@given(positives, lengths, precisions)
def test_rising_factorial(a, n, bits):
    interval = enclose(rising(a, n)._term, bits)
    with precision(4_000):
        assert_encloses(interval, (ball(a + n).lgamma() - ball(a).lgamma()).exp())
    assert (interval.high - interval.low) << bits - 16 < interval.low


@given(positives.filter(lambda a: a < 1e9), precisions)
def test_gamma(a, bits):
    with precision(4_000):
        assert_encloses(enclose(gamma(a)._term, bits), ball(a).gamma())


@given(positives, st.one_of(lengths, positives), precisions)
def test_harmonic_sums(a, n, bits):
    with precision(6_000):
        start, end = ball(a), ball(a + n)
        assert_encloses(enclose(harmonic(a, n)._term, bits), end.digamma() - start.digamma())
        second = arb(2).zeta(start) - arb(2).zeta(end)
        assert_encloses(enclose(harmonic(a, n, 2)._term, bits), second)


@given(st.lists(positives, min_size=4, max_size=4), st.integers(1, 60), precisions)
def test_hypergeometric_sum(parameters, terms, bits):
    a, b, c, d = parameters
    with precision(1_500):
        up, down = (ball(a), ball(b)), (ball(c), ball(d))
        truth = sum(
            up[0].rising(j) * up[1].rising(j) / (down[0].rising(j) * down[1].rising(j))
            for j in range(terms)
        )
        assert_encloses(enclose(hypergeometric_sum((a, b), (c, d), terms)._term, bits), truth)


@given(st.floats(0.01, 300), st.floats(0.01, 300), st.floats(0, 0.75), precisions)
def test_gauss_sum(a, c, x, bits):
    interval = enclose(gauss_sum(Fraction(a), Fraction(c), Real(x))._term, bits)
    with precision(3_000):
        assert_encloses(interval, ball(x).hypgeom_2f1(ball(a), 1, ball(c)))


@given(st.fractions(Fraction(1, 9), 30, max_denominator=9), st.integers(0, 60))
def test_exact_values(a, n):
    assert rising(a, n).to_fraction() == math.prod(a + j for j in range(n))
    for order in (1, 2):
        assert harmonic(a, n, order).to_fraction() == sum(1 / (a + j) ** order for j in range(n))


def test_a_rising_factorial_of_a_huge_number():
    assert rising(10**40, 2) == 10**40 * (10**40 + 1)


def test_a_thousand_digits():
    a, n = Fraction(0.1), 10**9
    truth = arb_decimal(lambda: ball(a + n).lgamma() - ball(a).lgamma(), 1_000)
    assert rising(a, n).log().to_decimal(1_000) == truth
    assert harmonic(a, n).to_decimal(1_000) == arb_decimal(
        lambda: ball(a + n).digamma() - ball(a).digamma(), 1_000
    )
