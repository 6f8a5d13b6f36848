"""A Real beside other libraries' numbers, and what is known of it by construction."""

import math
import numbers
import operator
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dmref import BetaBinomial, DirichletMixture, DirichletMultinomial, Multinomial, Real
from dmref.arithmetic import factorial, gamma, normalise, rising
from tests.reference import arb_decimal, arb_logpmf, ball

rationals = st.fractions(-100, 100, max_denominator=50)
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def hidden(value):
    return Real(value) / 3 * 3


@pytest.mark.parametrize("real", [Real("1/3"), Real(2).log(), Real(0).log(), Real(10) ** 200 / 7])
def test_pytest_and_numpy_compare_with_a_tolerance(real):
    near = float(real) * (1 + 1e-9)
    assert near == pytest.approx(real) and real == pytest.approx(near)
    assert [near, near] == pytest.approx([real, real]) and pytest.approx(real) != 0.34
    assert repr(pytest.approx(real)).startswith(str(real))
    np.testing.assert_allclose([near, near], [real, real])
    np.testing.assert_allclose(real, near)
    with pytest.raises(AssertionError):
        np.testing.assert_allclose(0.34, real)


def test_operators_with_numpy_stay_exact():
    third = Real("1/3")
    assert np.float64(1 / 3) != third and np.int64(3) * third == 1
    assert list(np.array([1, 2]) * third) == [third, Fraction(2, 3)]
    assert list(np.array([1 / 3, 1]) < third) == [True, False]
    assert np.array([third] * 3, dtype=object).sum() == 1


@given(rationals, rationals.filter(bool))
def test_the_rest_of_a_real_numbers_interface(a, b):
    real = hidden(a)
    assert isinstance(real, numbers.Real) and complex(real) == complex(a)
    assert (real.real, real.imag, real.conjugate()) == (a, 0, a)
    assert divmod(real, b) == divmod(a, b) == (a // hidden(b), a % hidden(b))


@given(st.fractions() | st.floats(-1e9, 1e9).map(Fraction), st.integers(2, 200), st.integers(-1, 1))
def test_an_mpf_on_the_left_compares_exactly(value, bits, side):
    with mpmath.workprec(bits):
        near = mpmath.fdiv(value.numerator, value.denominator)
        exactly = Real(near).to_fraction()
        for other in value, exactly * (1 + Fraction(side, 2**500)):
            assert [holds(near, hidden(other)) for holds in COMPARISONS] == [
                holds(exactly, other) for holds in COMPARISONS
            ]
            assert mpmath.sign(near - hidden(other)) == (exactly > other) - (exactly < other)


def test_mpmaths_functions_take_a_real():
    assert mpmath.log(Real("1/4") + Real("1e-100")) == mpmath.log(0.25)


def test_a_value_too_long_to_write_hashes_as_its_equal():
    power, tenth = 2**2**22, Fraction(0.1)
    assert hash(Real(2) ** 2**22) == hash(power)
    assert hash(1 - (Real(2) ** 2**22 + 5) / 3) == hash(1 - Fraction(power + 5, 3))
    assert hash(factorial(150_000)) == hash(math.factorial(150_000))
    assert hash(rising(tenth, 20_000)) == math.prod(
        (hash(tenth + j) for j in range(20_000)), start=1
    ) % (2**61 - 1)
    assert hash(gamma(tenth) * Real(2) ** 2**22) == hash(math.inf)


def test_a_distribution_with_a_huge_n_has_a_repr():
    n = 10**5000
    for d in DirichletMultinomial([1, 1], n), Multinomial(n, [0.5, 0.5]), BetaBinomial(n, 1, 1):
        assert "16,611 bits" in repr(d)


@given(
    st.lists(st.tuples(st.floats(0.1, 1e6), st.floats(0.1, 1e6)), min_size=1, max_size=20),
    st.tuples(st.integers(1, 10**12), st.integers(1, 10**12)),
)
@example([(0.1 + m, 0.7 * (m + 1)) for m in range(40)], (1, 1_484))
def test_responsibilities_are_probabilities_at_any_counts(alphas, x):
    mixture = DirichletMixture([Fraction(1, len(alphas))] * len(alphas), alphas)
    r = mixture.responsibilities(x)
    assert sum(r) == 1 == sum(mixture.predictive(x)) == sum(reversed(r))
    assert 0 < min(r) <= max(r) <= 1 and float(max(r).log()) <= 0


def test_a_responsibility_next_to_one_keeps_its_digits():
    alphas, x = [[1e6, 1.2, 50], [1.2, 1e6, 50]], [100_000, 3, 5_000]
    r = DirichletMixture([0.5, 0.5], alphas).responsibilities(x)
    odds = arb_decimal(lambda: (arb_logpmf(x, alphas[1]) - arb_logpmf(x, alphas[0])).exp(), 20)
    assert (1 - r[0]).to_decimal(20) == odds == (-r[0].log()).to_decimal(20)


def test_tied_responsibilities_are_exact():
    alphas = [[0.1, 0.7, 0.3], [0.7, 0.3, 0.1], [0.3, 0.1, 0.7]]
    r = DirichletMixture([0.25, 0.25, 0.5], alphas).responsibilities([50_000] * 3)
    assert r[0] == r[1] == r[2] / 2 and [each.to_fraction() for each in r] == [0.25, 0.25, 0.5]
    assert str(r[0].to_decimal(1)) == "0.2"


def test_a_long_pmf_sums_to_one():
    d = BetaBinomial(1_000, 0.1, 0.7)
    assert sum(map(d.pmf, d.support())) == 1 != sum(map(d.pmf, range(1_000)))
    assert BetaBinomial(10**5, 0.1, 0.7).cdf(300) + BetaBinomial(10**5, 0.1, 0.7).sf(300) == 1


@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=5),
    st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14), st.integers(-3, 3)), max_size=12),
)
def test_collecting_like_terms_keeps_the_value(lengths, steps):
    truths = [Fraction(math.prod(range(3, 3 + n))) for n in lengths]
    reals = [rising(3, n) for n in lengths]
    reals += [*normalise(reals), Real(1)]
    truths += [*(truth / sum(truths) for truth in truths), 1]
    for i, j, factor in steps:
        for values in reals, truths:
            values.append(values[-1 - i % len(values)] - values[-1 - j % len(values)] * factor + 1)
    for real, truth in reversed(list(zip(reals, truths, strict=True))):
        assert float(real - truth) == 0 and real.to_fraction() == truth
        assert float(real - truth + Fraction(1, 2**80)) == 2**-80


@pytest.mark.parametrize("x", [Fraction(1, 4) + Fraction(1, 10**9), Fraction(10**400 + 1, 7)])
def test_logs_to_thousands_of_digits(x):
    assert Real(x).log().to_decimal(3_000) == arb_decimal(lambda: ball(x).log(), 3_000)
