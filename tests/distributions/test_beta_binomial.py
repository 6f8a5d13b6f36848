import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dmref import BetaBinomial, InvalidValueError, Real
from tests.distributions.small import alphas
from tests.reference import arb_decimal, arb_logpmf, ball, expect, pushed, urn_law

small = st.builds(lambda n, ab: BetaBinomial(n, *ab), st.integers(0, 12), alphas(2, 2))


def law(d):
    return pushed(urn_law([d.a, d.b], d.n), lambda x: x[0])


@pytest.mark.parametrize(
    ("value", "truth"),
    [
        (lambda: BetaBinomial(100, 2, 100).sf(50), "1.954222661882732085087476e-18"),
        (lambda: BetaBinomial(100, 2, 100).isf(1e-15), "45"),
        (lambda: BetaBinomial(9, 1, 1).ppf(0.5), "4"),
        (lambda: BetaBinomial(100, 50, 2).cdf(1), "8.559209737607458491279956e-38"),
        (lambda: BetaBinomial(10, 3, 1).cdf(8) * 26, "15"),
        (lambda: BetaBinomial(1000, 5e18, 5e18).logpmf(500), "-3.679918992094129391723266"),
        (lambda: BetaBinomial(100, 10000, 10000).kurtosis(), "-0.02019846276789824809860610"),
    ],
)
def test_values_that_other_libraries_get_wrong(value, truth):
    assert Real(value()).to_decimal(25) == Decimal(truth)


@given(small)
def test_pmf_and_tails(d):
    chances = law(d)
    assert list(d.support()) == sorted(chances)
    for k in range(-1, d.n + 2):
        below = sum(chance for j, chance in chances.items() if j <= k)
        assert (d.pmf(k), d.cdf(k), d.sf(k)) == (chances.get(k, 0), below, 1 - below)
        assert (d.logcdf(k).exp(), d.logsf(k).exp()) == (below, 1 - below)


@given(small)
def test_quantiles_at_and_beside_every_step(d):
    below, nudge = 0, Fraction(1, 10**600)
    for k, chance in sorted(law(d).items()):
        assert d.ppf(below + nudge) == k == d.isf(1 - below - nudge)
        below += chance
        assert d.ppf(below) == k == d.isf(1 - below)
    assert d.ppf(0) == min(law(d)) - 1


@given(small)
def test_shape(d):
    chances = law(d)
    mean = expect(chances, lambda k: k)
    second, third, fourth = (expect(chances, lambda k, r=r: (k - mean) ** r) for r in (2, 3, 4))
    assert (d.mean(), d.var(), d.moment(2)) == (mean, second, second + mean**2)
    assert d.modes() == sorted(k for k in chances if chances[k] == max(chances.values()))
    assume(second)
    assert d.kurtosis() == fourth / second**2 - 3
    assert (d.skewness() ** 2, d.skewness() > 0) == (third**2 / second**3, third > 0)


def test_both_tails_at_a_million_trials():
    # For a whole b, P(X <= k) is the chance that Beta(a, b) < Beta(k + 1, n - k): b terms.
    n, a, k = 10**6, Fraction(2.3), 500_000

    def truth():
        moments = [
            ball(k + 1).rising(ball(a)) * ball(n - k).rising(j) / ball(n + 1).rising(ball(a + j))
            for j in range(3)
        ]
        return sum(ball(a).rising(j) / math.factorial(j) * m for j, m in enumerate(moments))

    assert BetaBinomial(n, a, 3).cdf(k).to_decimal(40) == arb_decimal(truth, 40)
    assert BetaBinomial(n, 3, a).sf(n - k - 1).to_decimal(40) == arb_decimal(truth, 40)


def test_ties_at_huge_n():
    assert BetaBinomial(10**15 - 1, 1, 1).ppf("0.3") == 3 * 10**14 - 1
    assert BetaBinomial(10**6, 1e-300, 1e-300).median() == 500_000
    assert BetaBinomial(10**5 + 1, 0.1, 0.1).median() == 50_000


def test_a_short_tail_at_huge_n():
    n, alpha = 10**15, (1e-20, 2.5)
    truth = arb_decimal(lambda: 1 - sum(arb_logpmf((k, n - k), alpha).exp() for k in range(4)), 30)
    assert BetaBinomial(n, *alpha).sf(3).to_decimal(30) == truth


def test_a_log_cdf_that_is_all_but_zero():
    d = BetaBinomial(10**6, 1e9, 1e9)
    tail = d.sf(999_000).to_decimal(25)
    assert tail < Decimal("1e-200000")
    assert d.logcdf(999_000).to_decimal(25) == tail.copy_negate()


def test_bad_input():
    for call in (
        lambda: BetaBinomial(5, 1, 1).ppf(1.5),
        lambda: BetaBinomial(5, 1, 1).cdf(2.5),
        lambda: BetaBinomial(5, 0, 0),
        BetaBinomial(5, 0, 1).kurtosis,
    ):
        with pytest.raises(InvalidValueError):
            call()


def test_the_other_parameters():
    d = BetaBinomial(5, 2, 6)
    assert (
        BetaBinomial.from_concentration("1/4", 8, 5) == d == BetaBinomial.from_rho(0.25, "1/9", 5)
    )
