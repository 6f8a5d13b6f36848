import copy
import decimal
import math
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dmref import (
    DmrefError,
    InvalidValueError,
    NotRationalError,
    Real,
    TooLargeError,
    UndecidedError,
)
from dmref.arithmetic import factorial, gamma, product, rising, total
from tests.reference import arb_decimal, ball, round_decimal

rationals = st.fractions(-100, 100, max_denominator=50)
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


@given(rationals, st.lists(st.tuples(st.sampled_from(OPERATIONS), rationals, st.booleans())))
def test_arithmetic_agrees_with_fractions(start, steps):
    real, truth = Real(start), start
    for operation, other, reflected in steps[:12]:
        assume(operation is not operator.truediv or (truth if reflected else other))
        real = operation(other, real) if reflected else operation(real, other)
        truth = operation(other, truth) if reflected else operation(truth, other)
    assert float(real) == float(truth)
    assert real.to_decimal(3) == round_decimal(truth, 3)
    assert (real.to_fraction(), hash(real), bool(real)) == (truth, hash(truth), bool(truth))
    for function in (math.floor, math.ceil, int, round, abs, lambda x: round(x, 2)):
        assert function(real) == function(truth)


@given(rationals, rationals, st.sampled_from(COMPARISONS))
def test_comparisons(a, b, compare):
    for left, right in (a, b), (a, a):
        assert compare(Real(left) / 7 * 7, right) == compare(left, right)
        assert compare(left, Real(right) / 3 * 3) == compare(left, right)


@given(st.floats(1e-300, 1e300), st.fractions(-3, 3, max_denominator=9), st.integers(1, 60))
def test_log_exp_and_powers_against_arb(x, power, digits):
    real = (Real(x) + 1).log() * power + Real(x) ** power + Real(power).exp()
    assume(power)
    assert real.to_decimal(digits) == arb_decimal(
        lambda: ball(x).log1p() * ball(power) + ball(x) ** ball(power) + ball(power).exp(), digits
    )


def test_logs_that_cancel_exactly():
    assert float((Real(1) / 3 * 3).log()) == 0
    assert Real(2).log() + Real(3).log() == Real(6).log()
    assert (Real(12).log() + Real(18).log() - 3 * Real(6).log()).to_decimal(5) == 0
    assert (Real(2).log() + Real(3).log()).exp().to_fraction() == 6
    assert Real(Fraction(25, 4)).sqrt().to_decimal(1) == 2
    assert Real(2).log() + Real(3).log() != Real(6 + Fraction(1, 10**500)).log()


def test_roots_and_exponentials_that_cancel_exactly():
    root = Real(2).sqrt()
    assert (root * root, Real(1).exp() * Real(-1).exp()) == (2, 1)
    assert Real(8).sqrt() - root == root == -2 / -root != Real(2 + Fraction(1, 10**500)).sqrt()
    assert (3 * root).log() * 2 == Real(18).log()


def test_a_hidden_zero_is_found_before_it_does_harm():
    zero = Real(1) / 3 * 3 - 1
    assert zero.log() == -math.inf
    with pytest.raises(ZeroDivisionError):
        1 / zero


def test_a_wide_enclosure_is_not_mistaken_for_a_huge_argument():
    huge = Real("1e10000") ** 2
    assert float((huge + 1 - huge).exp()) == math.e


def test_a_tie_behind_huge_factorials():
    n = 2**60 - 1
    tie = factorial(n) / factorial(n + 1)  # 2^-60 has 42 digits, the last a 5
    assert tie.to_decimal(41) == round_decimal(Fraction(1, 2**60), 41)
    assert tie.to_fraction() == Fraction(1, 2**60)


def test_a_sum_of_100_000_terms_does_not_recurse():
    real = sum(Real(Fraction(k, 7)) for k in range(100_000))
    assert pickle.loads(pickle.dumps(real)).to_fraction() == Fraction(99_999 * 50_000, 7)
    assert float(real) == 99_999 * 50_000 / 7


def test_a_long_product_and_a_shared_graph_stay_cheap():
    assert math.prod(rising(k, 1) / rising(k + 1, 1) for k in range(1, 3_000)) == Fraction(1, 3_000)
    doubled = Real(1).exp()
    for _ in range(200):
        doubled += doubled
    assert float(doubled) == math.e * 2.0**200


def test_totals_and_products():
    assert (total([]), product([])) == (0, 1)
    assert total(["1/2", 0.25, Real(1)]) == 1.75
    assert product(["1/2", 0.25, Real(3)]) == 0.375


def test_infinities():
    low = Real(0).log()
    assert (float(low), low.exp(), low + 5, -low, 3 / low) == (-math.inf, 0, low, math.inf, 0)
    assert low < -(10**400) and low * -2 > 10**400 and not low.is_finite()
    assert (low.to_decimal(5), f"{low:.3e}") == (Decimal("-Infinity"), "-inf")
    for undefined in (lambda: low - low, lambda: low * 0, low.log, low.to_fraction):
        with pytest.raises(ValueError):
            undefined()


def test_domains():
    for undefined in (Real(-1).log, Real(-1).sqrt, Real(-2).log1p, lambda: Real(math.nan)):
        with pytest.raises(InvalidValueError):
            undefined()
    assert (Real(0) ** 0, Real(0) ** 0.5, Real(-2) ** 3, 2 ** Real(3)) == (1, 0, -8, 8)
    assert Real(1) != "1" and Real(1) != math.nan and not Real(1) < math.nan
    with pytest.raises(TypeError):
        Real(1) + None


def test_fractions_that_cannot_be_given():
    with pytest.raises(TooLargeError, match="to_decimal"):
        rising(Fraction(0.1), 10**9).to_fraction()
    for irrational in (Real(2).log(), Real(2).sqrt(), Real(1).exp(), gamma(Fraction(1, 2))):
        with pytest.raises(NotRationalError, match="to_decimal"):
            irrational.to_fraction()


def test_what_cannot_be_decided_is_refused():
    zero = (Real(2).sqrt() + 1) * (Real(2).sqrt() - 1) - 1
    with pytest.raises(UndecidedError, match="tolerance"):
        zero.to_decimal(5)
    assert repr(zero) == "Real(undecided)"
    assert abs(zero) < 1e-300 and float(zero + 1) == 1
    assert abs(Real(0.5).log()) == Real(2).log()


def test_equality_needs_no_digits_of_huge_values():
    a = Fraction(0.1)
    assert rising(a, 10**9).log() == rising(a, 10**9).log()
    assert float((rising(a, 10**9) + 1).log() - (rising(a, 10**9) + 1).log()) == 0
    assert float(Real(1).log() * rising(a, 10**9).log()) == 0
    assert rising(a, 10**9) + 1 != rising(a, 10**9) * 2 + 1
    assert rising(a, 10**9) == rising(a, 10**8) * rising(a + 10**8, 9 * 10**8)


@pytest.mark.parametrize("real", [Real("1/3"), rising(Fraction(0.1), 10**9).log(), Real(0).log()])
def test_pickles_and_copies(real):
    for twin in (pickle.loads(pickle.dumps(real)), copy.deepcopy(real)):
        assert twin == real and hash(twin) == hash(real)
        assert twin.to_decimal(60) == real.to_decimal(60)


def test_reprs():
    assert repr(Real(1) / 3) == "Real('1/3')"
    assert repr(Real(2).log()) == "Real(~0.69314718055994531)"
    assert repr(Real(10**5000)) == "Real(~1.0000000000000000e+5000)"


def test_the_users_contexts_play_no_part():
    truth = arb_decimal(lambda: ball(3).log(), 40)
    with mpmath.workprec(5), decimal.localcontext(prec=2, rounding=decimal.ROUND_UP) as context:
        context.traps[decimal.Inexact] = context.traps[decimal.FloatOperation] = True
        assert Real(3).log().to_decimal(40) == truth
        assert f"{Real(3).log():.39f}" == str(truth)
        assert mpmath.mp.prec == 5


def test_threads_at_different_precisions():
    shared = rising(Fraction(0.3), 10**6).log()
    digits = list(range(10, 400, 13))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(shared.to_decimal, digits))
    a = Fraction(0.3)
    assert results == [
        arb_decimal(lambda: ball(a + 10**6).lgamma() - ball(a).lgamma(), d) for d in digits
    ]


@pytest.mark.parametrize("digits", [0, -1, 2.5, 10**9])
def test_bad_digits(digits):
    with pytest.raises(DmrefError, match="digits"):
        Real(1).to_decimal(digits)
