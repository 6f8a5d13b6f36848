"""The search finds the generating model, and chooses a method and a strength that suit the data."""

from fractions import Fraction

import pytest

from dmref import DirichletMixture, fit_mixture
from dmref.counts import as_counts
from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import FOLDS, distinct_rows
from dmref.estimation.mixture.em.kernel import Model, likeliest
from dmref.estimation.mixture.em.methods import Smoothed, default_method
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.search.clustering import as_points
from dmref.estimation.mixture.search.reassignment import annealed, moved_singly
from dmref.estimation.mixture.search.starts import from_labels, pooled
from dmref.estimation.mixture.search.strength import choose_strength
from tests.mixture.cases import ROWS
from tests.mixture.corpora import deep, dominated, drawn, tall, text, wide


@pytest.mark.parametrize(("kind", "method"), [(tall, "map"), (wide, "map"), (text, "smoothed")])
@pytest.mark.parametrize("size", [20, 800])
def test_the_default_method_follows_the_kind_of_rows_and_not_their_number(kind, method, size):
    data = as_counts(drawn(kind, 6, size).rows)
    assert default_method(data, None, None) == method


def test_short_rows_of_few_categories_are_not_text():
    assert default_method(distinct_rows(as_counts([[1, 0, 1], [0, 1, 0]])), None, None) == "map"


def two_topics(first, second):
    rows = DirichletMixture([0.5, 0.5], [first, second]).sample(40, 60, seed=1).rows
    return distinct_rows(as_counts(rows))


def test_the_strength_follows_how_alike_the_components_are_up_to_a_limit():
    alike, distinct = two_topics([1] * 40, [1] * 40), two_topics([2, 0.01] * 20, [0.01, 2] * 20)
    strength = choose_strength(alike, 2).strength
    assert 10 * choose_strength(distinct, 2).strength < strength <= alike.cells


def test_the_seed_plays_no_part_in_the_strength():
    fits = [fit_mixture(ROWS, 2, "smoothed", seed=seed, iterations=1) for seed in range(4)]
    assert len({fit.strength for fit in fits}) == 1


def test_the_folds_share_out_every_sample():
    data, held = distinct_rows(as_counts([[1, 2], [3, 0], [0, 4]], [1, 7, 13])), []
    for fold in range(FOLDS):
        kept, part = data.split(Stream(1), fold)
        assert kept.size + part.size == 21 and part.size in (4, 5)
        held += [row for row, f in zip(part.rows, part.frequencies, strict=True) for _ in range(f)]
    assert [held.count(row) for row in data.rows] == data.frequencies


def gain_over_the_truth(corpus, **options):
    """The digits and the proof come after the search, and can only add to this."""
    result = fit_mixture(corpus.rows, len(corpus.weights), digits=1, prove=False, **options)
    return result.trace[-1] - corpus.true_loglik()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 300))
def test_the_default_never_ends_below_the_generating_model(seed):
    corpus = drawn(deep, seed) if seed % 40 == 0 else drawn((tall, wide, text)[seed % 3], seed)
    assert gain_over_the_truth(corpus) > 0


@pytest.mark.parametrize("kind", [tall, dominated, text])
def test_the_least_effort_of_large_data_reaches_the_generating_model(kind):
    assert gain_over_the_truth(drawn(kind, 3, 150), starts=1, moves=1) > 0


@pytest.mark.parametrize("method", ["ml", "map"])
def test_split_and_merge_finds_a_rare_component_that_em_misses(method):
    alphas = [[9, 1, 1, 1], [1, 9, 1, 1], [1, 1, 1, 30]]
    rows = DirichletMixture(["0.5", "0.49", "0.01"], alphas).sample(60, 300, seed=4).rows
    start = DirichletMixture([0.25, 0.25, 0.5], [alphas[0], alphas[0], alphas[1]])
    stuck, mended = (
        fit_mixture(rows, 3, method, start=start, moves=moves, digits=1, prove=False)
        for moves in (0, 1)
    )
    truth = fit_mixture(rows, 3, method, start=DirichletMixture([0.5, 0.49, 0.01], alphas))
    assert (
        float(stuck.loglik) + 10 < float(mended.loglik) == pytest.approx(truth.trace[-1], abs=0.1)
    )


@pytest.mark.parametrize("move", ["annealed", "moved_singly"])
def test_a_row_that_holds_itself_in_the_wrong_component_is_moved(move):
    """The last row is like the first six, but for eight categories that no other row has."""
    rows = [{0: 6 + i, 1: 3} for i in range(6)] + [{0: 3, 1: 6 + i} for i in range(6)]
    rows = [row | {2 + i: 1} for i, row in enumerate(rows)]
    rows.append({0: 9, 1: 3} | dict.fromkeys(range(14, 22), 1))
    data = distinct_rows(as_counts(rows))
    em, odd = EM(data, Smoothed(strength=Fraction(1))), data.rows.index(rows[-1])
    right = [int(row[0] > row[1]) for row in data.rows]
    wrong = [0 if i == odd else label for i, label in enumerate(right)]
    model = Model([0.5, 0.5], [pooled(em)] * 2)
    for _ in range(8):
        model = from_labels(em, model.alphas, wrong)
    for _ in range(20):
        model = em.step(model).following
    assert likeliest(data, model) == wrong
    points = as_points(data, pooled(em))
    if move == "annealed":
        model = annealed(em, points, model, wrong, Stream(0))
    else:
        model = moved_singly(em, points, model)
    assert likeliest(data, model) == right


def test_the_search_ends_where_rounding_hides_the_objective():
    rows = [[9 * 10**9, 0, 7], [0, 4 * 10**9, 10**9], [10**9, 10**9, 3], [5, 0, 10**10]]
    result = fit_mixture(
        rows, 3, "smoothed", frequencies=[10**9, 1, 3, 10**9], iterations=9, moves=2
    )
    assert result.loglik.is_finite()


def test_the_strength_does_not_merge_clear_components_of_few_categories():
    corpus = drawn(dominated, 1, 60)
    assert choose_strength(distinct_rows(as_counts(corpus.rows)), len(corpus.weights)).strength < 20
