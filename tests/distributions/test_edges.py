"""Shortcuts and refusals, each beside an input that must not take it."""

import math
from fractions import Fraction

import pytest

from dmref import (
    BetaBinomial,
    ChineseRestaurant,
    Dirichlet,
    DirichletMixture,
    DirichletMultinomial,
    DmrefError,
    Multinomial,
    PolyaUrn,
)

URN = DirichletMultinomial([1, 0, 2], 3)


def test_only_the_middle_of_a_symmetric_share_is_its_median():
    d = Dirichlet([2, 2])
    for x in map(Fraction, ["1/4", "1/3", "1/2", "2/3", "3/4"]):
        assert d.share_cdf(0, x) == 3 * x**2 - 2 * x**3
        assert d.share_quantile(0, 3 * x**2 - 2 * x**3) == x
    assert Dirichlet([1, "1/2"]).share_cdf(0, "3/4") == Fraction(1, 2)


def test_the_information_on_an_alpha_of_zero_is_infinite():
    information = URN.fisher_information()
    assert information[1][1] == math.inf
    assert information[0][0] == DirichletMultinomial([1, 2], 3).fisher_information()[0][0]


def test_a_multinomial_of_any_size_is_drawn():
    [x] = Multinomial(10**15, [0.25, 0.75]).sample(seed=1)
    assert sum(x) == 10**15 and abs(x[0] - 10**15 / 4) < 7 * math.sqrt(10**15 * 3 / 16)


def test_an_urn_gives_the_same_draws_as_its_distribution():
    assert PolyaUrn(URN.alpha).sample(3, 20, seed=4) == URN.sample(20, 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: DirichletMultinomial.from_rho([0.5, 0.5], 1, 3), "rho must"),
        (lambda: DirichletMultinomial.from_rho([0.5, 0.5], 0, 3), "rho must"),
        (lambda: URN.conditional({1: 1}), "probability 0"),
        (lambda: URN.conditional({0: 1, 2: 2}), "no category free"),
        (lambda: URN.conditional([1]), "mapping"),
        (lambda: URN.kl(BetaBinomial(3, 1, 2)), "count vectors"),
        (lambda: URN.kl(DirichletMultinomial([1, 1, 1], 4)), "same n"),
        (lambda: URN.sample(method="exact"), "method"),
        (lambda: BetaBinomial(3, 1, 0).skewness(), "constant"),
        (lambda: Dirichlet([0.5, 2, 1]).pdf([0, 0, 1]), "no limit"),
        (lambda: Dirichlet([1, 2]).kl([1, 2]), "another Dirichlet"),
        (lambda: ChineseRestaurant(1, 5_001).tables_pmf(2), "limit"),
        (lambda: DirichletMixture([1], [[1, 0]]).update([0, 1]), "probability 0"),
        (lambda: DirichletMixture([0.5] * 2, [[0.1, 0.7], [0.3, 2]]).update([10**6, 9]), "limit"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(DmrefError, match=cause):
        call()


def test_an_updated_mixture_keeps_its_names():
    named = DirichletMixture([1], [[1, 2]]).named(["oak", "ash"])
    assert named.update([3, 0]).category_names == ("oak", "ash")
