import math
from fractions import Fraction

import pytest

from dmref import DirichletMultinomial, GammaPrior, InvalidValueError, Multinomial, fit, fit_moments

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
CASES = [
    ([[5, 5]] * 6, "multinomial", (HALF, HALF)),
    ([[3, 6, 0]], "multinomial", (THIRD, 2 * THIRD, 0)),
    ([[10**15, 10**15]] * 2, "multinomial", (HALF, HALF)),
    ([[9, 0], [0, 1], [0, 2], [0, 0]], "vertices", (THIRD, 2 * THIRD)),
    ([[10**20, 0], [0, 5]], "vertices", (HALF, HALF)),
    ([[1, 0], [0, 1], [0, 1], [0, 0]], "unidentified", (THIRD, 2 * THIRD)),
    ([[0, 4], [0, 10**20]], "unidentified", (0, 1)),
    ([[4], [7]], "unidentified", (1,)),
]


@pytest.mark.parametrize(("rows", "boundary", "shares"), CASES)
def test_a_boundary_is_named_and_has_shares_but_no_alpha(rows, boundary, shares):
    result = fit(rows)
    assert (result.boundary, result.shares) == (boundary, shares)
    assert result.proof == (None if rows[0][0] == 10**15 else "global")
    assert fit_moments(rows).boundary == boundary and boundary in repr(result)
    for name in "alpha", "standard_errors", "concentration_error":
        with pytest.raises(InvalidValueError, match=boundary):
            getattr(result, name)
    rescored = sum(float(result.distribution(sum(row)).logpmf(row)) for row in rows)
    assert float(result.loglik) == pytest.approx(rescored, rel=1e-14)
    assert fit(rows, prior=GammaPrior()).boundary is None


def test_the_multinomial_limit():
    result = fit([[5, 5]] * 6)
    assert result.distribution(4) == Multinomial(4, [HALF, HALF])
    assert (result.concentration, result.rho) == (math.inf, 0)
    assert result.posterior_shares([9, 0]) == (HALF, HALF)


def test_the_vertices_are_the_limit_of_a_small_concentration():
    result = fit([[9, 0, 0], [0, 1, 0], [0, 2, 0]])
    limit = result.distribution(4)
    near = DirichletMultinomial.from_concentration(limit.shares, "1e-40", 4)
    assert all(abs(limit.pmf(x) - near.pmf(x)) < 1e-30 for x in near.support())
    assert list(limit.support()) == [(0, 4, 0), (4, 0, 0)]
    assert set(limit.sample(50, seed=1)) == set(limit.support())
    assert limit.mean() == near.mean()
    assert [*limit.var(), *limit.cov()[0]] == pytest.approx([*near.var(), *near.cov()[0]])
    assert (result.concentration, result.rho) == (0, 1)
    assert result.posterior_shares([1, 1, 0]) == (HALF, HALF, 0)


def test_what_depends_on_an_unidentified_concentration_is_refused():
    result = fit([[1, 0], [0, 1]])
    for question in lambda: result.distribution(2), lambda: result.posterior_shares([1, 0]):
        with pytest.raises(InvalidValueError, match="determine"):
            question()
    assert fit([[0, 3]]).posterior_shares([0, 3]) == (0, 1)


def test_empty_rows_alone_give_no_shares_or_else_the_prior():
    result = fit([[0, 0]])
    assert (result.boundary, result.loglik) == ("unidentified", 0)
    with pytest.raises(InvalidValueError, match="empty"):
        _ = result.shares
    mode = fit([[0, 0]], prior=GammaPrior(4, 2))
    assert mode.alpha == (2, 2) and mode.standard_errors == (1, 1)
