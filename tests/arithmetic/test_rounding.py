"""Python's own rounding and printing of floats are correct, and serve as the reference."""

import math
import struct
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmref import Real, TooLargeError
from dmref.arithmetic import FORMATS
from tests.reference import round_decimal

finite = st.floats(allow_nan=False, allow_infinity=False).filter(bool)
thorough = settings(max_examples=max(300, settings().max_examples))


def hidden(value):
    """The same number, behind arithmetic that no enclosure does exactly."""
    return Real(value) / 3 * 3


@thorough
@given(finite, st.sampled_from([-1, 0, 1]))
def test_floats_at_and_beside_a_tie(x, side):
    value = Fraction(x) - Fraction(math.copysign(math.ulp(x), x)) * (
        Fraction(1, 2) + Fraction(side, 2**200)
    )
    assert float(hidden(value)) == float(value)


def test_overflow_and_underflow():
    edge = Fraction(2**1024 - 2**970)
    assert (float(hidden(edge)), float(hidden(1 - edge))) == (math.inf, -1.7976931348623157e308)
    half = Fraction(1, 2**1075)
    assert (float(hidden(half)), float(hidden(half + half**2))) == (0, 5e-324)
    assert math.copysign(1, float(-Real(-(10**30)).exp())) == -1
    assert float(Real(10**30).exp()) == math.inf


@thorough
@given(st.floats(-65_519, 65_519), st.floats(-3.4e38, 3.4e38), st.integers(0, 40))
def test_narrow_formats_against_struct(small, large, scale):
    for name, code, x in ("float16", "e", small / 2**scale), ("float32", "f", large / 128**scale):
        assert hidden(x).to_float(FORMATS[name]) == struct.unpack(code, struct.pack(code, x))[0]


def test_format_constants():
    half, brain = FORMATS["float16"], FORMATS["bfloat16"]
    assert (half.largest, half.smallest_normal, half.smallest_subnormal) == (65504, 2**-14, 2**-24)
    assert (half.round(65520), brain.round(257), brain.round(259)) == (math.inf, 256, 260)
    assert FORMATS["float64"].ulp(0.1) == math.ulp(0.1)


@thorough
@given(
    finite | st.floats(-1e7, 1e7).filter(bool),
    st.sampled_from(["", ">", "*^", "<", "+=", "0=", "0>"]),
    st.from_regex(r"[-+ ]?z?#?0?([1-9]|[123][0-9])?[,_]?", fullmatch=True),
    st.sampled_from(["", ".0", ".1", ".3", ".17", ".40"]),
    st.sampled_from([*"eEfFgG", ""]),
)
def test_format_matches_a_floats(x, align, layout, places, style):
    specification = align + layout + places + (style if places else style or "g")
    assert format(hidden(x), specification) == format(x, specification)


@pytest.mark.parametrize("x", [1234.5, -0.04, 7.0, 100.0, 12.0])
@pytest.mark.parametrize("form", ["012,.1f", "08_.1f", "#.0g", "#.0f", "#.0e", "z.1f", ".3", "n"])
def test_the_rarer_formats(x, form):
    assert format(hidden(x), form) == format(x, form)


def test_other_formats():
    assert f"{Real('1/8'):.0%} {Real(0):.2e} {Real(0):g} {Real(5):#.3g}" == "12% 0.00e+00 0 5.00"
    assert (str(Real("1/3")), str(Real(2))) == ("0.33333333333333333", "2")
    with pytest.raises(ValueError, match="'d'"):
        format(Real(1), "d")


@thorough
@given(st.integers(1, 10**12), st.integers(-3_000, 3_000), st.integers(1, 13))
def test_decimals_with_ties_and_carries(whole, scale, digits):
    for leading in (10 * whole + 5, 10 ** len(str(whole)) - 1):
        value = leading * Fraction(10) ** scale
        result = hidden(value).to_decimal(digits)
        assert result == round_decimal(value, digits)
        assert len(result.as_tuple().digits) == digits


def test_exponents_past_every_range():
    tiny = Real(10) ** -(10**30) / 3
    assert f"{tiny:.3e}" == f"3.333e-{10**30 + 1}"
    assert (f"{tiny:.3f}", math.ceil(tiny)) == ("0.000", 1)
    assert (Real(10) ** -(10**17) / 3).to_decimal(2) == Decimal(f"3.3e-{10**17 + 1}")
    for refused in (lambda: tiny.to_decimal(5), lambda: f"{1 / tiny:f}", lambda: int(1 / tiny)):
        with pytest.raises(TooLargeError):
            refused()


def test_more_digits_than_python_prints():
    assert f"{Real(1) / 3:.5000f}" == "0." + "3" * 5_000


@given(st.fractions(), st.integers(2, 300))
def test_conversion_to_mpf(value, bits):
    with mpmath.workprec(bits):
        truth = mpmath.fdiv(value.numerator, value.denominator)
        assert mpmath.mpf(hidden(value)) == truth
    assert hidden(value).to_mpf(bits) == truth
