import hashlib
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dmref import (
    BetaBinomial,
    ChineseRestaurant,
    Dirichlet,
    DirichletMixture,
    DirichletMultinomial,
    Multinomial,
    PolyaUrn,
)
from dmref.distributions.sampling.stream import Stream
from tests.distributions.small import alphas, positives, table
from tests.reference import assert_frequencies, every_stream, expect, pushed, urn_law

halves = st.integers(0, 4).map(lambda k: Fraction(k, 2))


def counted(path, categories):
    return tuple(path.count(k) for k in range(categories))


def partition(sizes):
    return tuple(sorted(filter(None, sizes), reverse=True))


@given(alphas(most=3), st.integers(0, 4))
def test_paths_are_exchangeable_and_add_up_to_the_pmf(alpha, n):
    paths = dict(PolyaUrn(alpha).paths(n))
    assert all(chance == paths[tuple(sorted(path))] for path, chance in paths.items())
    assert pushed(paths, lambda p: counted(p, len(alpha))) == table(DirichletMultinomial(alpha, n))


@given(st.lists(halves, min_size=1, max_size=3).filter(any), st.integers(0, 3))
@example([Fraction(1), Fraction(2)], 5)
def test_the_urn_fed_every_stream_gives_exactly_the_pmf(alpha, n):
    urn, unit = PolyaUrn(alpha), math.lcm(*(a.denominator for a in alpha))
    bounds = [int((sum(alpha) + drawn) * unit) for drawn in range(n)]
    paths = every_stream(lambda below: tuple(urn.run(n, below)), bounds)
    assert paths == dict(urn.paths(n))
    assert pushed(paths, lambda path: counted(path, len(alpha))) == urn_law(alpha, n)


def test_the_stream_follows_its_specification():
    blocks = [int.from_bytes(hashlib.sha256(f"7:{i}".encode()).digest()) for i in range(2)]
    number, stream = blocks[0] + (blocks[1] << 256), Stream(7)
    groups = [number >> 3 * place & 7 for place in range(170)]
    accepted = [group for group in groups if group < 5]
    assert [stream.below(5) for _ in accepted] == accepted


def test_a_seed_gives_the_same_draws_for_good():
    assert PolyaUrn([0.1, 2, "1/3"]).draw(12, seed=1) == [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    assert DirichletMultinomial([0.1, 2, "1/3"], 10**9).sample(1, seed=1) == [
        (432725632, 558867431, 8406937)
    ]
    assert PolyaUrn([1, 1]).draw(200) != PolyaUrn([1, 1]).draw(200)


@pytest.mark.parametrize("method", ["urn", "two-stage"])
@pytest.mark.parametrize("alpha", [(0.5, 2, 0, 1), (1e-300, 3e-300), (1e300, 2e300)])
def test_frequencies(alpha, method):
    draws = DirichletMultinomial(alpha, 3).sample(1_500, seed=1, method=method)
    assert_frequencies(draws, urn_law(alpha, 3))


def test_tiny_alpha_rarely_mixes_categories():
    d = DirichletMultinomial([1e-4, 2e-4, 3e-4], 5)
    mixed = pushed(table(d), lambda x: max(x) < 5)
    assert round(float(mixed[True]), 5) == 0.00076
    assert_frequencies([max(x) < 5 for x in d.sample(40_000, seed=1)], mixed)


@pytest.mark.parametrize(("n", "a", "b"), [(300, 4e6, 6e6), (10**18, 2, 3), (20_000, 0.3, 0.7)])
def test_the_two_stage_sampler_at_large_n(n, a, b):
    d = BetaBinomial(n, a, b)
    cuts = [d.ppf(q) for q in ("0.05", "0.3", "0.7", "0.95")]
    levels = [0, *(float(d.cdf(cut)) for cut in cuts), 1]
    draws = d.sample(500, seed=2, method="two-stage")
    law = {i: levels[i + 1] - levels[i] for i in range(5)}
    assert_frequencies([sum(k > cut for cut in cuts) for k in draws], law)
    if n > 2**60 // 2:  # a float would leave only multiples of 64
        assert_frequencies([k % 4 for k in draws], dict.fromkeys(range(4), 0.25))


@pytest.mark.parametrize("method", ["urn", "two-stage"])
def test_multinomial_draws(method):
    p = [Fraction(1, 6), 0, Fraction(5, 6)]
    assert_frequencies(Multinomial(3, p).sample(1_500, 1, method=method), urn_law(p, 3, 0))


def test_dirichlet_draws():
    draws = Dirichlet([0.5, 1]).sample(2_000, seed=1)  # the first share's cdf is its square root
    assert_frequencies([int(4 * p.sqrt()) for p, _ in draws], dict.fromkeys(range(4), 0.25))


def test_a_corpus_comes_with_its_labels():
    mixture = DirichletMixture([0.25, 0.75], [[3, 1], [0.5, 2]])
    rows, labels = mixture.sample(2, 4_000, seed=1)
    law = {
        (m, x): weight * chance
        for m, weight in enumerate(mixture.weights)
        for x, chance in urn_law(mixture.alphas[m], 2).items()
    }
    assert_frequencies(list(zip(labels, rows, strict=True)), law)
    assert [sum(x) for x in mixture.sample([0, 3, 10**9], seed=1).rows] == [0, 3, 10**9]


@given(halves.filter(bool), st.integers(0, 5))
def test_the_restaurant_fed_every_stream_gives_ewens_formula(concentration, n):
    d = ChineseRestaurant(concentration, n)
    bounds = [concentration.numerator + i * concentration.denominator for i in range(n)]
    assert every_stream(lambda below: partition(Counter(d.run(below)).values()), bounds) == table(d)


@given(positives, st.integers(0, 8))
def test_the_number_of_tables(concentration, n):
    d = ChineseRestaurant(concentration, n)
    tables = pushed(table(d), len)
    assert all(d.tables_pmf(t) == tables.get(t, 0) for t in range(n + 2))
    assert d.expected_tables() == expect(tables, lambda t: t)


def test_many_categories_approach_the_restaurant():
    limit = ChineseRestaurant(2, 4)
    assert_frequencies(limit.sample(2_000, seed=1), table(limit))
    for categories in (10, 1_000, 10**5):
        d = DirichletMultinomial([Fraction(2, categories)] * categories, 4)
        distance = 0
        for sizes, chance in table(limit).items():
            repeats = math.prod(map(math.factorial, Counter(sizes).values()))
            vectors = math.perm(categories, len(sizes)) // repeats
            distance += abs(vectors * d.pmf(dict(enumerate(sizes))) - chance)
        # The two differ only when a pair of tables is given the same category.
        pairs = expect(table(limit), lambda sizes: math.comb(len(sizes), 2))
        assert 0 < distance <= 2 * pairs / categories
