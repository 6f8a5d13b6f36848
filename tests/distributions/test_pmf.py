import dataclasses
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import acb
from hypothesis import given
from hypothesis import strategies as st

from dmref import (
    BetaBinomial,
    ChineseRestaurant,
    Dirichlet,
    DirichletMixture,
    DirichletMultinomial,
    DmrefError,
    Multinomial,
    PolyaUrn,
    TooLargeError,
)
from tests.distributions.small import distributions, law, table
from tests.reference import arb_decimal, arb_logpmf, ball, precision, round_decimal


@pytest.mark.parametrize(
    ("x", "alpha", "truth"),
    [
        ((1, 1), (1e16, 1e16), "-0.6931471805599453594172321"),
        ((3, 2), (1e15, 1e15), "-1.163150809805681863068169"),
        ((5e14, 5e14), (1.0, 1.0), "-34.53877639491068626026987"),
        ((10, 0), (1.0, 1e-17), "-2.928968253968254170050618e-17"),
        ((3, 2), (1e300, 1e300), "-1.163150809805680863068169"),
    ],
)
def test_values_that_doubles_get_wrong(x, alpha, truth):
    assert DirichletMultinomial(alpha, sum(x)).logpmf(x).to_decimal(25) == Decimal(truth)


@given(distributions())
def test_the_pmf_is_the_urns_law(d):
    assert table(d) == law(d)
    assert list(d.support()) == sorted(law(d))
    assert sum(d.pmf(x) for x in d.support()) == 1


@pytest.mark.parametrize(
    ("x", "alpha"),
    [
        ((10**18, 0), (1e308, 5e-324)),
        ((10**18, 0), (5e-324, 1e308)),
        ((10**18 - 7, 7), (5e-324, 5e-324)),
        ((10**17, 9 * 10**17), (10**1000, 9 * 10**1000)),
        ((5, 0, 0), (1, Fraction(1, 10**3000), 0)),
    ],
)
def test_the_corners_of_the_domain(x, alpha):
    truth = arb_decimal(lambda: arb_logpmf(x, alpha), 40)
    assert DirichletMultinomial(alpha, sum(x)).logpmf(x).to_decimal(40) == truth


def test_a_million_categories_with_sparse_counts():
    d = DirichletMultinomial([0.01] * 10**6, 12)
    lumped = (0.01, 0.01, Fraction(0.01) * (10**6 - 2))
    truth = arb_decimal(lambda: arb_logpmf((5, 7, 0), lumped), 40)
    assert d.logpmf({3: 5, 999_999: 7}).to_decimal(40) == truth
    assert len(repr(d)) < 200


@given(st.integers(1, 25), st.integers(0, 20), st.data())
def test_a_flat_prior_gives_exact_ties_at_any_n(twos, fives, data):
    n = 4**twos * 5**fives - 1
    k, truth = data.draw(st.integers(0, n)), Fraction(1, n + 1)
    p = DirichletMultinomial([1, 1], n).pmf([k, n - k])
    digits = max(1, len(round_decimal(truth, 99).as_tuple().digits) - 1)
    assert p.to_decimal(digits) == round_decimal(truth, digits)
    assert p.to_fraction() == truth


@pytest.mark.parametrize(("alpha", "x"), [([0.1, 0], [10**18, 0]), ([0.1, 0.3], [0, 0])])
def test_a_certain_outcome_has_a_log_of_exactly_zero(alpha, x):
    value = DirichletMultinomial(alpha, sum(x)).logpmf(x)
    assert (repr(float(value)), value.to_decimal(50), value.to_fraction()) == ("0.0", 0, 0)


@pytest.mark.parametrize("x", [[1, 1, 0], [4, -1, 0], [1, 1, 1]])
def test_outside_the_support(x):
    d = DirichletMultinomial([1, 2, 0], 3)
    assert (d.pmf(x), d.logpmf(x)) == (0, -math.inf)


@given(st.integers(2, 5), st.integers(2, 5), st.integers(0, 4), st.integers(0, 4))
def test_the_pmf_is_the_dirichlet_integral(twice_a, twice_b, successes, failures):
    # With p = sin(t)^2, a beta density of half-whole parameters has no singularity.
    def integral(k, m):
        def integrand(t, _):
            return t.sin() ** (twice_a - 1 + 2 * k) * t.cos() ** (twice_b - 1 + 2 * m)

        return acb.integral(integrand, 0, acb.pi() / 2).real

    n = successes + failures
    p = DirichletMultinomial([twice_a / 2, twice_b / 2], n).pmf([successes, failures])
    with precision(150):
        truth = math.comb(n, successes) * integral(successes, failures) / integral(0, 0)
        assert truth.rad() < 1e-35 and truth.overlaps(ball(p.to_fraction()))


def test_both_limits_of_the_concentration_are_approached():
    p = [Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)]
    vertices = {(4, 0, 0): p[0], (0, 4, 0): p[1], (0, 0, 4): p[2]}
    for scale in (10, 10**6, 10**300):
        for concentration, limit in (scale, law(Multinomial(4, p))), (Fraction(1, scale), vertices):
            near = table(DirichletMultinomial.from_concentration(p, concentration, 4))
            distance = sum(abs(chance - limit.get(x, 0)) for x, chance in near.items())
            assert Fraction(1, scale) < distance < Fraction(6, scale)


def test_shares_are_divided_by_their_exact_sum():
    assert Multinomial(3, [0.1, 0.2, 0.7]).p.total == 1
    assert DirichletMultinomial.from_rho([0.1, 0.2, 0.7], "1/4", 3).concentration == 3


def test_numpy_integers_do_not_wrap_around():
    d = DirichletMultinomial(np.array([4 * 10**9] * 2, dtype=np.int64), np.int64(10))
    assert round_decimal(d.cov()[0][1], 25) == Decimal("-2.500000002812499999648438")


def test_the_variance_when_one_alpha_dominates():
    variance = DirichletMultinomial([1e17, 1], 10).var()[0]
    assert round_decimal(variance, 18) == Decimal("1.00000000000000007e-16")


@pytest.mark.parametrize(
    ("call", "quoted"),
    [
        (lambda: DirichletMultinomial([1, math.nan], 3), "nan"),
        (lambda: DirichletMultinomial([1, -2], 3), "-2"),
        (lambda: DirichletMultinomial([1, 2], -3), "-3"),
        (lambda: DirichletMultinomial(3, [1, 2]), "3"),
        (lambda: DirichletMultinomial([1, 2], 3).pmf([0.5, 2.5]), "0.5"),
        (lambda: DirichletMultinomial([1, 2], 3).pmf([1, 1, 1]), "[1, 1, 1]"),
        (lambda: DirichletMultinomial([1, 2], 3).pmf({2: 3}), "2"),
        (lambda: DirichletMultinomial.from_rho([0.5, 0.5], 1, 3), "1"),
        (lambda: DirichletMultinomial.from_concentration([0.5, 0.5], -4, 3), "-4"),
        (lambda: Multinomial(3, [0.5, 0.25]), "0.25"),
    ],
)
def test_bad_input_is_quoted(call, quoted):
    with pytest.raises(DmrefError) as error:
        call()
    assert isinstance(error.value, ValueError | TypeError) and quoted in str(error.value)


@pytest.mark.parametrize(
    "call",
    [
        DirichletMultinomial([1, 2, 3], 10**15).support,
        DirichletMultinomial([1, 1, 1], 10**15).modes,
        DirichletMultinomial([1, 2, 3], 10**15).entropy,
        DirichletMultinomial([1, 2, 3], 10**15).fisher_information,
        DirichletMultinomial([1] * 10**4, 5).cov,
        DirichletMultinomial([0.1, 0.2], 10**9).pmf([10**8, 9 * 10**8]).to_fraction,
        lambda: DirichletMultinomial([1, 2], 10**15).generating_function([1, 2]),
        lambda: DirichletMultinomial([1, 2], 10**15).sample(method="urn"),
        lambda: DirichletMultinomial([1, 2], 5).sample(10**15),
        lambda: DirichletMultinomial([1, 2], 5).moment([10**9, 0]),
        lambda: BetaBinomial(10**15, 2.5, 3).cdf(4 * 10**14),
        lambda: BetaBinomial(10**15, 2.5, 3).ppf(0.3),
        lambda: PolyaUrn([1, 1]).paths(100),
        ChineseRestaurant(1, 1_000).support,
    ],
)
def test_work_that_cannot_finish_is_refused(call):
    with pytest.raises(TooLargeError, match="limit"):
        call()


@pytest.mark.parametrize(
    "d",
    [
        DirichletMultinomial([0.1, "1/3", 2], 5),
        BetaBinomial(5, 0.1, "1/3"),
        Multinomial(5, ["1/3", "2/3"]),
        Dirichlet([0.1, 2]),
        PolyaUrn([0.1, 2]),
        DirichletMixture([0.5, 0.5], [[1, 2], [0.1, 4]]),
        ChineseRestaurant(0.1, 5),
    ],
    ids=lambda d: type(d).__name__,
)
def test_objects_are_values(d):
    for twin in (pickle.loads(pickle.dumps(d)), eval(repr(d))):
        assert twin == d and hash(twin) == hash(d)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(d, dataclasses.fields(d)[0].name, 1)
