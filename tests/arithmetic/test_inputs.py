import math
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmref import InvalidTypeError, InvalidValueError, Real, TooLargeError
from dmref.arithmetic import Vector, exact, whole

with mpmath.workprec(200):
    WIDE = mpmath.mpf(2**150 + 1) / 2**150


@pytest.mark.parametrize(
    ("value", "truth"),
    [
        (0.1, Fraction(3602879701896397, 2**55)),
        ("0.1", Fraction(1, 10)),
        (" -1/3 ", Fraction(-1, 3)),
        ("1e400", 10**400),
        ("0e999999999", 0),
        (Decimal("0.1"), Fraction(1, 10)),
        (WIDE, 1 + Fraction(1, 2**150)),
        (mpmath.mpf(0), 0),
        (Real(1) / 3, Fraction(1, 3)),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (np.array(2.5), Fraction(5, 2)),
        (np.True_, 1),
        (Fraction(np.int64(4 * 10**9)), 4 * 10**9),
    ],
)
def test_numbers_are_taken_exactly(value, truth):
    result = exact(value)
    assert result == truth
    assert type(result.numerator) is type(result.denominator) is int


@pytest.mark.parametrize(
    "value", [math.nan, math.inf, "nan", "x", "1/0", "1/2/3", "", Decimal("inf"), mpmath.inf]
)
def test_what_is_not_a_finite_number_is_quoted(value):
    with pytest.raises(InvalidValueError) as error:
        exact(value)
    assert repr(value) in str(error.value)


@pytest.mark.parametrize("value", [None, [1], 1j, b"1", np.complex128(1), np.array([1, 2])])
def test_what_is_not_a_number_at_all(value):
    with pytest.raises(InvalidTypeError):
        exact(value)


@pytest.mark.parametrize(
    "value", ["1e999999999", Decimal("1e-999999999"), mpmath.mpf("1e99999999")]
)
def test_absurd_exponents_are_refused(value):
    with pytest.raises(TooLargeError, match="1e10000"):
        exact(value)


def test_whole_numbers():
    assert [whole(value) for value in (3.0, "1e3", np.int8(3))] == [3, 1000, 3]
    with pytest.raises(InvalidValueError, match=r"2\.5"):
        whole(2.5)


@given(st.lists(st.floats(5e-324, allow_infinity=False), min_size=1))
def test_the_total_of_floats_is_exact(values):
    assert Vector(values).total == sum(map(Fraction, values))


def test_a_vector_behaves_as_a_tuple_of_fractions():
    vector = Vector(np.array([0.5, 2, 0]))
    assert vector == (Fraction(1, 2), 2, 0) == tuple(vector) == vector[:]
    assert {type(value) for value in vector} == {Fraction}
    assert hash(vector) == hash(Vector(["1/2", 2, 0])) == hash((0.5, 2, 0))
    assert pickle.loads(pickle.dumps(vector)) == vector
    assert repr(Vector([0.1, "0.1", 3, 10**5000])).startswith("[0.1, '1/10', 3, <a number of")


@pytest.mark.parametrize(
    "values", [[], [0, 0], [1.0, -1.0], [1, -1], [1.0, math.nan], [math.inf, -math.inf]]
)
def test_bad_vectors(values):
    with pytest.raises(InvalidValueError, match="alpha"):
        Vector(values)


@pytest.mark.parametrize("values", [3, "12", {1, 2}, {0: 1}, [[1, 2]], np.array(3)])
def test_what_is_not_a_vector(values):
    with pytest.raises(InvalidTypeError, match="alpha"):
        Vector(values)
