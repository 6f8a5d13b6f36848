import decimal
import math
from decimal import Decimal

import pytest

from dmref.arithmetic import FORMATS
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.domain import Domain
from dmref.oracle.cases.settings import Settings
from dmref.oracle.grading.grades import Grade
from dmref.oracle.operations import OPERATIONS

U = 2.0**-53


def expected(operation, *values, dtype="float64"):
    case = Case(operation, "ordinary", "", OPERATIONS[operation].named(*values))
    return OPERATIONS[operation].expected(case, Settings(Domain(FORMATS[dtype])))[0]


def test_each_grade_ends_where_its_definition_says():
    # The mean is 2, and each alpha moves it by n p (1 - p) = 1, so stable ends at 16 u (2 + 2).
    mean = expected("mean", [1.0, 1.0], 4)
    errors = [0, 4 * U, 60 * U, 68 * U, 1.99 * U**0.5, 2.01 * U**0.5, math.inf, math.nan]
    grades = ["rounded", "stable", "stable", "close", "close", "wrong", "wrong", "wrong"]
    assert [mean.grade(2 + error) for error in errors] == grades
    assert [mean.grade(2 - error) for error in errors] == grades
    assert mean.errors(2 + 12 * U) == (6 * U, 3)


@pytest.mark.parametrize(("dtype", "u"), [("float32", 2**-24), ("float16", 2**-11)])
def test_a_narrow_format_is_graded_by_its_own_roundoff(dtype, u):
    mean = expected("mean", [1.0, 1.0], 4, dtype=dtype)
    errors = [60 * u, 68 * u, 2.01 * u**0.5]
    assert [mean.grade(2 + error) for error in errors] == ["stable", "close", "wrong"]


def test_a_log_probability_near_0_is_close_by_its_absolute_error():
    logpmf = expected("logpmf", [10, 0], [1.0, 1e-17])
    assert logpmf.grade(0.0) == logpmf.grade(-1e-9) == "close"
    assert logpmf.grade(-1e-7) == "wrong"


def test_a_probability_a_little_above_1_is_close_but_not_stable():
    logpmf, pmf = (expected(name, [10, 0], [1.0, 1e-17]) for name in ("logpmf", "pmf"))
    assert [logpmf.grade(log) for log in (2 * U, 100 * U, 1e-7)] == ["close", "close", "wrong"]
    assert [pmf.grade(1 + gap) for gap in (2 * U, 100 * U, 1e-7)] == ["stable", "close", "wrong"]


def test_a_negative_variance_is_wrong_however_small():
    assert expected("var", [1.0, 1.0], 0).grade(-5e-324) == "wrong"


def test_an_infinite_truth_must_be_matched():
    logpmf = expected("logpmf", [1, 1], [1.0, 0.0])
    results = [-math.inf, -1.7e308, math.inf, math.nan]
    assert [logpmf.grade(result) for result in results] == ["rounded", "wrong", "wrong", "wrong"]


def test_0_is_close_only_below_the_smallest_normal_number():
    assert expected("pmf", [1, 0], [1e-300, 1e10]).grade(0.0) == "close"
    assert expected("pmf", [1, 0], [1e-300, 1e7]).grade(0.0) == "wrong"


def test_a_result_that_rounding_the_inputs_explains_is_neither_pass_nor_failure():
    # 1/a - 1/(2a) - 1/(2a + 1) is about 1/(4 a^2), yet moves by 1/a with either alpha.
    score = expected("score", [1, 1], [1e20, 1e20])
    assert (score.grade(0.0), score.grade(1e-30)) == ("ill-conditioned", "wrong")
    assert not any(Grade.ILL_CONDITIONED.falls_short_of(grade) for grade in Grade)


def test_counts_are_never_perturbed():
    # At alpha = (1, 1) the derivatives are about log 2 each, though n is 10^15.
    sensitivity = expected("logpmf", [5 * 10**14] * 2, [1.0, 1.0]).sensitivity()
    assert float(sensitivity) == pytest.approx(2 * (1 - math.log(2)))


def test_a_quantile_is_exact_except_within_rounding_of_a_step():
    def grades(q):
        return [expected("betabinom_ppf", q, 9, 1.0, 1.0).grade(k) for k in (3.0, 4.0, 5.0, 6.0)]

    assert grades(0.5) == ["wrong", "rounded", "ill-conditioned", "wrong"]
    assert grades(0.5 + 2 * U) == ["wrong", "ill-conditioned", "rounded", "wrong"]
    assert grades(0.5 - 1e-12) == ["wrong", "rounded", "wrong", "wrong"]
    assert expected("betabinom_ppf", 1e-300, 9, 1.0, 1.0).grade(-1.0) == "wrong"


def test_a_truth_that_overflows_the_format_is_not_asked_for():
    case = Case("var", "huge-n", "", {"alpha": [1.0, 1.0], "n": 2_000})
    wide, narrow = (Settings(Domain(FORMATS[name])) for name in ("float32", "float16"))
    assert OPERATIONS["var"].expected(case, wide) and not OPERATIONS["var"].expected(case, narrow)


def test_the_users_decimal_context_does_not_matter():
    with decimal.localcontext(prec=2, traps=[decimal.Inexact, decimal.FloatOperation]):
        mean = expected("mean", [1.0, 2.0], 1)
        assert mean.grade(1 / 3 + 1e-12) == "close"
        assert mean.value == Decimal("0." + "3" * 40)
