"""Each closed form against a sum over the urn's law."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from flint import fmpq, fmpq_mpoly_ctx
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dmref import DirichletMultinomial, InvalidValueError, Multinomial, Real
from tests.distributions.small import alphas, dirichlet_multinomials, distributions, law, table
from tests.reference import arb_decimal, arb_logpmf, ball, expect, pushed, urn_law


def one_each(data, d, entries):
    return data.draw(st.lists(entries, min_size=len(d.weights), max_size=len(d.weights)))


def monomial(x, orders, power=pow):
    return math.prod(map(power, x, orders))


@given(distributions())
def test_mean_variance_and_covariance(d):
    chances, side = law(d), range(len(d.weights))
    mean = [expect(chances, lambda x, k=k: x[k]) for k in side]
    cov = tuple(
        tuple(expect(chances, lambda x, i=i, j=j: x[i] * x[j]) - mean[i] * mean[j] for j in side)
        for i in side
    )
    assert (d.mean(), d.cov(), d.var()) == (tuple(mean), cov, tuple(cov[k][k] for k in side))
    if 0 in d.var():
        with pytest.raises(InvalidValueError, match="constant"):
            d.corr()
        return
    for i, row in enumerate(d.corr()):
        for j, r in enumerate(row):
            assert r == Real(cov[i][j] ** 2 / (cov[i][i] * cov[j][j])).sqrt() * (
                1 if i == j else -1
            )


def test_two_counts_are_perfectly_anticorrelated():
    assert DirichletMultinomial([0.1, 7], 5).corr()[0][1].to_fraction() == -1


@given(distributions(), st.data())
def test_mixed_moments(d, data):
    orders, chances = one_each(data, d, st.integers(0, 4)), law(d)
    mean = [expect(chances, lambda x, k=k: x[k]) for k in range(len(orders))]
    assert d.moment(orders) == expect(chances, lambda x: monomial(x, orders))
    assert d.factorial_moment(orders) == expect(chances, lambda x: monomial(x, orders, math.perm))
    assert d.central_moment(orders) == expect(
        chances, lambda x: monomial([a - b for a, b in zip(x, mean, strict=True)], orders)
    )


@given(distributions(), st.data())
def test_generating_function(d, data):
    t = one_each(data, d, st.fractions(-3, 3, max_denominator=5))
    assert d.generating_function(t) == expect(law(d), lambda x: monomial(t, x))


@given(distributions(), st.data())
def test_sequences_share_their_counts_probability_equally(d, data):
    x = data.draw(st.sampled_from(sorted(law(d))))
    sequence = data.draw(st.permutations(list(Counter(dict(enumerate(x))).elements())))
    orders = math.factorial(d.n) // math.prod(map(math.factorial, x))
    assert d.sequence_probability(sequence) * orders == law(d)[x]


@given(distributions(), st.data())
def test_marginals_and_merging(d, data):
    homes = one_each(data, d, st.integers(0, 2))
    groups = [[k for k, home in enumerate(homes) if home == g] for g in sorted(set(homes))]
    merged = pushed(law(d), lambda x: tuple(sum(x[k] for k in group) for group in groups))
    assert table(d.merge(groups)) == merged
    marginal = d.marginal(0)
    pairs = marginal if isinstance(d, Multinomial) else marginal.joint
    assert table(pairs) == pushed(law(d), lambda x: (x[0], d.n - x[0]))


@given(distributions(least=3, zeros=False), st.data())
def test_conditioning(d, data):
    seen = data.draw(st.sampled_from(sorted(law(d))))
    known = {k: seen[k] for k in data.draw(st.sets(st.integers(0, 2), max_size=2))}
    kept = {x: p for x, p in law(d).items() if all(x[k] == known[k] for k in known)}
    rest = pushed(kept, lambda x: tuple(c for k, c in enumerate(x) if k not in known))
    assert table(d.conditional(known)) == {x: p / sum(kept.values()) for x, p in rest.items()}


@settings(max_examples=max(200, settings().max_examples))
@given(distributions())
def test_modes(d):
    chances = law(d)
    assert sorted(d.modes()) == sorted(x for x in chances if chances[x] == max(chances.values()))


def test_a_mode_at_huge_n_beats_its_neighbours():
    d = DirichletMultinomial([2.5, 7.25, 1.1], 10**18)
    (mode,) = d.modes()
    for i, j in [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)]:
        assert d.pmf(mode) > d.pmf([c + (k == i) - (k == j) for k, c in enumerate(mode)])


@given(distributions(st.integers(1, 6), least=3, most=3), alphas(3, 3, zeros=False), st.booleans())
def test_entropy_and_divergence(d, weights, limit):
    shares = [weight / sum(weights) for weight in weights]
    other = Multinomial(d.n, shares) if limit else DirichletMultinomial(weights, d.n)
    p, q = law(d), law(other)
    assume(len(p) > 1 and p != q)
    entropy = arb_decimal(lambda: -sum(ball(p[x]) * ball(p[x]).log() for x in p), 30)
    divergence = arb_decimal(lambda: sum(ball(p[x]) * ball(p[x] / q[x]).log() for x in p), 30)
    assert (d.entropy().to_decimal(30), d.kl(other).to_decimal(30)) == (entropy, divergence)


def test_information_that_is_exact():
    flat, sure = DirichletMultinomial([1, 1, 1], 20), DirichletMultinomial([0.1, 0, 0], 20)
    assert flat.entropy() == Real(math.comb(22, 2)).log()
    assert (sure.entropy(), flat.kl(flat), flat.kl(sure)) == (0, 0, math.inf)
    assert (
        DirichletMultinomial([0.1, 2], 900).entropy()
        == DirichletMultinomial([2, 0.1], 900).entropy()
    )
    assert sure.kl(flat) == flat.entropy()
    assert DirichletMultinomial([0.1, 0.3], 1).kl(DirichletMultinomial([0.2, 0.6], 1)) == 0
    with pytest.raises(InvalidValueError, match="same n"):
        flat.kl(DirichletMultinomial([1, 1, 1], 21))


def test_entropy_at_fifty_categories_and_a_thousand_draws():
    entropy = DirichletMultinomial([1] * 50, 1_000).entropy()
    assert entropy.to_decimal(40) == arb_decimal(lambda: ball(math.comb(1_049, 49)).log(), 40)


def derivatives(alpha, x):
    """The gradient and Hessian of log pmf, by differentiating its polynomials symbolically."""
    ring = fmpq_mpoly_ctx.get(("a", len(alpha)))
    point, side = [fmpq(*a.as_integer_ratio()) for a in alpha], range(len(alpha))
    one, symbols = ring.constant(1), ring.gens()
    above = math.prod((symbols[k] + j for k in side for j in range(x[k])), start=one)
    below = math.prod((sum(symbols) + j for j in range(sum(x))), start=one)

    def relative(polynomial, *variables):
        derived = polynomial
        for k in variables:
            derived = derived.derivative(k)
        ratio = derived(*point) / polynomial(*point)
        return Fraction(int(ratio.p), int(ratio.q))

    def second(f, i, j):
        return relative(f, i, j) - relative(f, i) * relative(f, j)

    return (
        tuple(relative(above, k) - relative(below, k) for k in side),
        tuple(tuple(second(above, i, j) - second(below, i, j) for j in side) for i in side),
    )


@given(dirichlet_multinomials(most=3), st.data())
def test_gradient_and_hessian(d, data):
    x = data.draw(st.sampled_from(sorted(law(d))))
    assert (d.score(x), d.hessian(x)) == derivatives(d.alpha, x)


@given(dirichlet_multinomials(most=3, zeros=False))
def test_the_gradient_has_mean_zero_and_the_fisher_information_as_covariance(d):
    chances, side = urn_law(d.alpha, d.n), range(len(d.alpha))
    scores = pushed(chances, lambda x: tuple(part.to_fraction() for part in d.score(x)))
    assert all(expect(scores, lambda s, k=k: s[k]) == 0 for k in side)
    assert d.fisher_information() == tuple(
        tuple(expect(scores, lambda s, i=i, j=j: s[i] * s[j]) for j in side) for i in side
    )


def test_the_gradient_at_huge_n_is_a_slope_of_logpmf():
    x, alpha, step = (3 * 10**17, 7 * 10**17), Fraction(0.3), Fraction(1, 2**150)
    slope = arb_decimal(
        lambda: (arb_logpmf(x, (alpha + step, 2)) - arb_logpmf(x, (alpha - step, 2))) * 2**149, 30
    )
    assert DirichletMultinomial([alpha, 2], 10**18).score(x)[0].to_decimal(30) == slope


@pytest.mark.parametrize(
    ("method", "argument"),
    [
        ("score", [1, 1, 1]),
        ("hessian", [1, 0, 0]),
        ("merge", [[0], [1]]),
        ("conditional", {0: 4}),
        ("conditional", {2: 1}),
        ("moment", [-1, 0, 0]),
        ("sequence_probability", [0, 1]),
        ("marginal", 3),
    ],
)
def test_questions_without_an_answer(method, argument):
    with pytest.raises(InvalidValueError):
        getattr(DirichletMultinomial([1, 2, 0], 3), method)(argument)
