"""The digits of a fit, and how the result behaves."""

import math
import pickle
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dmref import (
    Counts,
    Dirichlet,
    DirichletMultinomial,
    GammaPrior,
    InvalidTypeError,
    InvalidValueError,
    NotRationalError,
    TooLargeError,
    fit,
    textbook,
)
from tests.single.reference import (
    ANY_COUNTS,
    FEWER,
    SAXONY_FAMILIES,
    SAXONY_ROWS,
    SMALL_COUNTS,
    assert_right_digits,
    tables,
)

ROWS = [[9, 0, 1], [2, 5, 1], [0, 3, 12], [1, 1, 0]]
SCALES = st.integers(-20, 20).map(lambda power: Fraction(10) ** power)


def test_saxony():
    result = fit(SAXONY_ROWS, SAXONY_FAMILIES)
    assert [a.to_decimal(30) for a in result.alpha] == [
        Decimal("34.1028576158015841710190617917"),
        Decimal("31.5782341550420650836215277349"),
    ]
    assert float(result.loglik) == pytest.approx(-12492.871358551332, rel=1e-15)


@FEWER
@given(tables(ANY_COUNTS))
def test_digits_agree_with_arb(rows):
    result = fit(rows)
    assume(result.boundary is None)
    assert_right_digits(rows, result)


@given(tables(ANY_COUNTS), st.builds(GammaPrior, SCALES, SCALES) | st.just(GammaPrior()))
def test_the_mode_under_any_prior_is_inside_and_agrees_with_arb(rows, prior):
    result = fit(rows, prior=prior)
    assert result.boundary is None and all(result.alpha)
    assert_right_digits(rows, result)


def test_hundreds_of_digits():
    assert_right_digits(ROWS, fit(ROWS), digits=250)


@pytest.mark.slow
def test_thousands_of_digits_make_the_gradient_vanish():
    rows = [[3, 0], [1, 1], [0, 2]]
    a, b = (Fraction(value.to_decimal(6_000)) for value in fit(rows).alpha)
    slope = sum(textbook.harmonic(a, x) - textbook.harmonic(a + b, x + y) for x, y in rows)
    assert 0 < abs(slope) * 10**5_998 < 1


@pytest.mark.parametrize("size", [10**9, 10**15, 10**24])
def test_huge_and_nearly_multinomial_counts(size):
    offset = 2 * math.isqrt(size)
    rows = [[size + offset, 3 * size - offset], [size - offset, 3 * size + offset + 7]]
    result = fit(rows)
    assert size / 10 < result.concentration < 10 * size
    assert_right_digits(rows, result)


@pytest.mark.parametrize("times", [1, 10**3, 10**12, 10**25])
def test_a_rational_answer_is_exact_however_near_the_multinomial(times):
    # With two draws the model fits perfectly: P(1, 1) = a / (2a + 1) is 2t / (4t + 2) at a = t.
    result = fit([[2, 0], [1, 1], [0, 2]], [times + 1, 2 * times, times + 1])
    assert result.alpha == (times, times)
    assert result.shares == (Fraction(1, 2), Fraction(1, 2))


def test_exact_answers_print_even_at_a_rounding_tie():
    result = fit([[2, 0], [1, 1], [0, 2]], [5, 2, 5])
    assert [f"{a:.1f}" for a in result.alpha] == ["0.2", "0.2"]
    assert result.alpha[0].to_fraction() == Fraction(1, 4)
    assert result.alpha[0].to_decimal(500) == Decimal("0.25")
    assert result.distribution(2) == DirichletMultinomial(["1/4", "1/4"], 2)
    assert result.loglik.exp() == Fraction(5, 12) ** 10 * Fraction(1, 6) ** 2
    assert math.floor(fit([[2, 0], [1, 1], [0, 2]]).alpha[0]) == 1


def test_symmetric_categories_are_equal_although_irrational():
    result = fit([[7, 0], [0, 7], [3, 4], [4, 3]])
    assert result.alpha[0] == result.alpha[1]
    assert f"{result.shares[0]:.0f}" == "0"
    with pytest.raises(NotRationalError):
        result.alpha[0].to_fraction()


@given(tables(SMALL_COUNTS), st.data())
def test_the_order_of_rows_and_categories_does_not_matter(rows, data):
    assume(any(map(any, rows)))
    order = data.draw(st.permutations(range(len(rows[0]))))
    shuffled = [[row[k] for k in order] for row in data.draw(st.permutations(rows))]
    before, after = fit(rows), fit(shuffled)
    assert (after.boundary, after.loglik) == (before.boundary, before.loglik)
    assert after.shares == tuple(before.shares[k] for k in order)
    assert before.boundary or after.alpha == tuple(before.alpha[k] for k in order)


def test_the_shares_are_known_to_sum_to_one():
    result = fit([[*row, row[0], 0] for row in ROWS])
    assert sum(result.shares) == 1 and sum(result.alpha) == result.concentration


def test_the_other_two_logs():
    prior = GammaPrior(2, 3)
    result = fit(ROWS, prior=prior)
    model = result.distribution(0)
    orders = math.prod(math.factorial(sum(x)) // math.prod(map(math.factorial, x)) for x in ROWS)
    assert float(result.loglik - result.sequence_loglik) == pytest.approx(math.log(orders))
    assert abs(result.objective - result.loglik - prior.log_density(model.alpha)) < 1e-35
    assert fit(ROWS).objective == fit(ROWS).loglik


def test_frequencies_and_empty_rows():
    repeated = [ROWS[0]] * 3 + ROWS[1:]
    assert fit([*ROWS, [0, 0, 0], [50, 1, 0]], [3, 1, 1, 1, 9, 0]) == fit(repeated)
    assert fit(repeated) != fit(ROWS)


def test_a_category_never_seen_has_alpha_zero():
    result = fit([[row[0], 0, *row[1:]] for row in ROWS])
    assert result.boundary is None
    assert result.alpha[1] == result.shares[1] == result.standard_errors[1] == 0
    assert result.alpha[2:] == fit(ROWS).alpha[1:]


def test_the_distribution_has_the_likelihood_of_the_fit():
    result = fit(ROWS)
    rescored = sum(result.distribution(sum(row)).logpmf(row) for row in ROWS)
    assert 0 < result.loglik - rescored < 1e-75


def test_posterior_shares_are_the_conjugate_update():
    result = fit(ROWS)
    updated = Dirichlet(result.distribution(0).alpha).update([4, 0, 1]).mean()
    assert list(map(float, result.posterior_shares({0: 4, 2: 1}))) == list(map(float, updated))
    assert sum(result.posterior_shares([4, 0, 1])) == 1
    assert result.posterior_shares([0, 0, 0]) == result.shares


def test_a_fit_is_an_immutable_value_with_names():
    result = fit(Counts(({0: 3}, {0: 1, 1: 1}, {1: 4}), 2, (1, 1, 1), None, ("boys", "girls")))
    assert result.category_names == ("boys", "girls")
    errors = result.standard_errors
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and hash(copy) == hash(result)
    assert copy.standard_errors == pickle.loads(pickle.dumps(errors)) == errors
    with pytest.raises(AttributeError):
        result.alpha = (1, 1)


def test_the_callers_decimal_context_plays_no_part():
    def digits():
        result = fit([[5, 0], [0, 4], [28, 32], [35, 25]])
        return [float(x) for x in (*result.alpha, result.loglik, *result.rho_interval())]

    expected = digits()
    with localcontext(Context(prec=1, Emax=1, Emin=-1, traps=list(Context().traps))):
        assert digits() == expected


def test_bad_input_and_limits():
    with pytest.raises(InvalidTypeError, match="GammaPrior"):
        fit(ROWS, prior=(1, 1))
    with pytest.raises(InvalidValueError, match="rate"):
        GammaPrior(1, 0)
    with pytest.raises(TooLargeError, match="1e30"):
        fit([[10**400, 1], [1, 5]])
    with pytest.raises(TooLargeError, match="fewer digits"):
        fit(ROWS).alpha[0].to_decimal(100_000)
