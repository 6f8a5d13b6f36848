"""The Dirichlet prior and mixtures of it."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from flint import acb, arb
from hypothesis import given
from hypothesis import strategies as st

from dmref import Dirichlet, DirichletMixture, InvalidValueError, Multinomial, Real, TooLargeError
from tests.distributions.small import alphas, mixtures, shares
from tests.reference import arb_decimal, ball, expect, precision, urn_law

counts = st.lists(st.integers(0, 3), min_size=3, max_size=3)
priors = alphas(3, 3, zeros=False).map(Dirichlet)
moderate = st.floats(0.05, 200)


def unit(k, categories):
    return [int(j == k) for j in range(categories)]


def mixture_law(mixture, n):
    law = {}
    for weight, alpha in zip(mixture.weights, mixture.alphas, strict=True):
        for x, chance in urn_law(alpha, n).items() if weight else ():
            law[x] = law.get(x, 0) + weight * chance
    return law


@given(priors, counts)
def test_batch_and_one_by_one_updates_agree(prior, x):
    belief, chance = prior, Fraction(math.factorial(sum(x)), math.prod(map(math.factorial, x)))
    for k in (k for k, count in enumerate(x) for _ in range(count)):
        chance *= belief.mean()[k]
        belief = belief.update({k: 1})
    assert (belief, chance) == (prior.update(x), prior.evidence(x))


@given(st.lists(st.integers(1, 6), min_size=3, max_size=3), counts, alphas(3, 3, zeros=False))
def test_the_posterior_density_obeys_bayes_rule(alpha, x, point):
    prior, p = Dirichlet(alpha), shares(point)
    likelihood = Multinomial(sum(x), p).pmf(x)
    assert prior.update(x).pdf(p) == prior.pdf(p) * likelihood / prior.evidence(x)
    assert prior.bayes_factor(x, p) == prior.pdf(p) / prior.update(x).pdf(p)  # Savage and Dickey


@given(priors, counts)
def test_moments_are_chances_of_draws(prior, orders):
    n = sum(orders)
    ways = math.factorial(n) // math.prod(map(math.factorial, orders))
    assert prior.moment(orders) * ways == urn_law(prior.alpha, n)[tuple(orders)]
    mean = prior.mean()
    for i, row in enumerate(prior.cov()):
        assert row[i] == prior.var()[i]
        for j, value in enumerate(row):
            assert (
                value == prior.moment([(k == i) + (k == j) for k in range(3)]) - mean[i] * mean[j]
            )


@given(moderate, moderate, st.floats(0.01, 0.99))
def test_density_and_cdf_against_arb(a, b, x):
    prior, y = Dirichlet([a, b]), 1 - Fraction(x)

    def density():
        norm = (ball(a) + ball(b)).gamma() / (ball(a).gamma() * ball(b).gamma())
        return norm * ball(x) ** (ball(a) - 1) * ball(y) ** (ball(b) - 1)

    assert float(prior.pdf([x, y])) == float(arb_decimal(density, 300))
    cdf = arb_decimal(lambda: ball(x).beta_lower(ball(a), ball(b), regularized=True), 300)
    assert prior.share_cdf(0, x).to_decimal(300) == cdf


@given(moderate, moderate, st.sampled_from(["0.5", "0.95", "0.999999"]))
def test_credible_intervals_leave_the_right_tails(a, b, level):
    tail = (1 - Fraction(level)) / 2
    interval = Dirichlet([a, b / 2, b / 2]).credible_interval(0, level)
    for end, target in zip(interval, (tail, 1 - tail), strict=True):
        low, high = end.enclosure(80).bounds()
        with precision(1_000):
            under, over = (
                ball(min(x, 1)).beta_lower(ball(a), ball(b), regularized=True) for x in (low, high)
            )
            assert not (under > ball(target) or over < ball(target))
            assert under.rad() < 1e-100


@given(st.integers(1, 9), st.integers(1, 9), st.fractions(0, 1, max_denominator=16))
def test_the_cdf_of_whole_parameters_is_a_binomial_tail(a, b, x):
    n = a + b - 1
    tail = sum(math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(a, n + 1))
    assert Dirichlet([a, b]).share_cdf(0, x).to_fraction() == tail


def test_the_cdf_far_from_the_mean():
    def truth():
        return ball(0.9).beta_lower(ball(10**7), ball(2.5), regularized=True)

    tail = Dirichlet([10**7, 2.5]).share_cdf(0, 0.9)
    assert tail.log().to_decimal(30) == arb_decimal(lambda: truth().log(), 30)
    assert float(Dirichlet([2.5, 1e9]).share_cdf(0, 0.4)) == 1
    with pytest.raises(TooLargeError, match="limit"):
        Dirichlet([2.5, 1e300]).share_cdf(0, 1e-150)


def test_quantiles_at_extreme_parameters():
    assert Dirichlet([1, 1]).credible_interval(0) == (Fraction(1, 40), Fraction(39, 40))
    # As a shrinks, the share to the power a becomes uniform; as a grows, a (1 - share) is gamma.
    assert float(Dirichlet([1e-300, 2.5]).share_quantile(0, 0.25) ** 1e-300) == 0.25
    scaled = float((1 - Dirichlet([1e300, 2.5]).share_quantile(0, 0.25)) * 1e300)
    assert float(ball(scaled).gamma_upper(2.5, regularized=1)) == pytest.approx(0.25, rel=1e-13)


def test_entropy_by_quadrature():
    def integrand(p, _):
        density = 60 * p**3 * (1 - p) ** 2
        return -density * (acb(60).log() + 3 * p.log() + 2 * (1 - p).log())

    with precision(100):
        truth = acb.integral(integrand, 1e-9, 1 - 1e-9).real
    assert float(Dirichlet([4, 3]).entropy()) == pytest.approx(float(truth), rel=1e-15)


def test_edges_of_the_simplex():
    assert Dirichlet([1, 2]).pdf([0, 1]) == 2
    assert (Dirichlet([2, 2]).pdf([0, 1]), Dirichlet([0.5, 2]).pdf([0, 1])) == (0, math.inf)
    assert Dirichlet([0, 2]).credible_interval(0) == (0, 0)
    assert Dirichlet([1, 1]).bayes_factor([1, 1], [1, 0]) == math.inf
    assert Dirichlet([1, 1]).bayes_factor([1, 1], Dirichlet([2, 2])) == Fraction(5, 6)
    for call in (lambda: Dirichlet([0, 2]).pdf([0, 1]), lambda: Dirichlet([0, 2]).update([1, 0])):
        with pytest.raises(InvalidValueError):
            call()


@given(mixtures(), st.integers(0, 4))
def test_a_mixtures_pmf_and_moments(mixture, n):
    law, side = mixture_law(mixture, n), range(mixture.categories)
    assert all(mixture.pmf(x) == chance for x, chance in law.items())
    mean = tuple(expect(law, lambda x, k=k: x[k]) for k in side)
    cov = tuple(
        tuple(expect(law, lambda x, i=i, j=j: x[i] * x[j]) - mean[i] * mean[j] for j in side)
        for i in side
    )
    assert (mixture.mean(n), mixture.cov(n)) == (mean, cov)
    assert mixture.var(n) == tuple(cov[k][k] for k in side)
    assert mixture.moment({0: 3, 1: 1}, n) == expect(law, lambda x: x[0] ** 3 * x[1])


@given(mixtures(), st.integers(0, 4), st.data())
def test_bayes_rule_for_mixtures(mixture, n, data):
    law, longer = mixture_law(mixture, n), mixture_law(mixture, n + 1)
    x = data.draw(st.sampled_from(sorted(law)))
    posterior = mixture.update(x)
    for m, alpha in enumerate(mixture.alphas):
        truth = mixture.weights[m] * urn_law(alpha, n).get(x, 0) / law[x]
        assert mixture.responsibilities(x)[m] == truth == posterior.weights[m]
    for k, chance in enumerate(mixture.predictive(x)):
        step = unit(k, mixture.categories)
        y = tuple(a + b for a, b in zip(x, step, strict=True))
        # Of the orders that give y, a share y_k / (n + 1) end in k.
        assert chance == longer.get(y, 0) * Fraction(y[k], n + 1) / law[x] == posterior.pmf(step)
        if chance:
            assert posterior.update(step) == mixture.update(y)


def test_responsibilities_far_below_any_float():
    mixture = DirichletMixture([0.5, 0.5], [[1e9, 1.5], [1.5, 1e9]])
    first, second = mixture.responsibilities([10**9, 0])
    assert float(first) == 1 and 0 < second < Real(10) ** -(10**8)
    with pytest.raises(TooLargeError, match="responsibilities"):
        mixture.update([10**9, 0])


def test_bad_mixtures():
    for call in (
        lambda: DirichletMixture([0.5, 0.6], [[1, 1], [1, 1]]),
        lambda: DirichletMixture([0.5, 0.5], [[1, 1], [1, 1, 1]]),
        lambda: DirichletMixture([0.5, 0.5], [[1, 1]]),
        lambda: DirichletMixture([1], [[1, 0]]).responsibilities([0, 1]),
    ):
        with pytest.raises(InvalidValueError):
            call()


@pytest.mark.parametrize("alpha", [["0.0001"] * 2, [1e-12] * 3, [0.01] * 40, [1e15, 1e15]])
def test_a_dirichlet_has_a_density_at_its_own_draws(alpha):
    d = Dirichlet(alpha)
    [p] = d.sample(1, seed=5)

    def truth():
        shares, a = [arb(str(share)) for share in p], [ball(a) for a in d.alpha]
        logs = (
            (a_k - 1) * (s / sum(shares)).log() - a_k.lgamma()
            for a_k, s in zip(a, shares, strict=True)
        )
        return sum(a).lgamma() + sum(logs)

    assert d.logpdf(p).to_decimal(20) == arb_decimal(truth, 20)


def test_only_rounding_may_move_a_point_off_the_simplex():
    d = Dirichlet([2, 3, 4])
    for p in [0.1, 0.2, 0.7], np.array([0.1, 0.2, 0.7], dtype=np.float32):
        assert float(d.pdf(p)) == pytest.approx(3360 * 0.1 * 0.2**2 * 0.7**3)
    for p in [0.1, 0.2, 0.709], [0.1, 0.2, 0.7000001], [0.25, 0.25, 0.50390625], [-0.5, 0.5, 1]:
        with pytest.raises(InvalidValueError, match="p must"):
            d.pdf(p)


@given(st.lists(st.tuples(st.floats(0.01, 1e6), st.floats(0.01, 1e6)), min_size=2, max_size=8))
def test_the_divergence_between_dirichlets(pairs):
    first, second = (Dirichlet(alpha) for alpha in zip(*pairs, strict=True))
    assert first.kl(first) == 0
    if first != second:

        def truth():
            a, b = [ball(a) for a, _ in pairs], [ball(b) for _, b in pairs]
            return (sum(a).lgamma() - sum(b).lgamma()) + sum(
                y.lgamma() - x.lgamma() + (x - y) * (x.digamma() - sum(a).digamma())
                for x, y in zip(a, b, strict=True)
            )

        assert first.kl(second).to_decimal(20) == arb_decimal(truth, 20)


def test_the_mode_of_a_dirichlet():
    d, step = Dirichlet([2, 5, "3/2", 1]), Fraction(1, 1000)
    p = d.mode()
    for i, j in itertools.permutations(range(4), 2):
        moved = [share + step * ((k == i) - (k == j)) for k, share in enumerate(p)]
        assert min(moved) < 0 or d.pdf(moved) < d.pdf(p)
    for alpha in [0.5, 2], [1, 1]:
        with pytest.raises(InvalidValueError, match="no mode"):
            Dirichlet(alpha).mode()


@given(st.integers(1, 9), st.integers(1, 9), st.fractions(0, 1, max_denominator=1_000))
def test_a_quantile_that_is_a_short_fraction_is_exact(a, b, x):
    d = Dirichlet([a, b])
    assert d.share_quantile(0, d.share_cdf(0, x).to_fraction()) == x
