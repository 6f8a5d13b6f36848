"""The search finds the generating model, and chooses a method and a strength that suit the data."""

import pytest

from dmref import DirichletMixture, fit_mixture
from dmref.counts import as_counts
from dmref.distributions.sampling.stream import Stream
from dmref.estimation.mixture.em.data import FOLDS, distinct_rows
from dmref.estimation.mixture.em.methods import default_method
from dmref.estimation.mixture.search.strength import choose_strength
from tests.mixture.cases import ROWS
from tests.mixture.corpora import drawn, tall, text, wide


@pytest.mark.parametrize(("kind", "method"), [(tall, "map"), (wide, "map"), (text, "smoothed")])
@pytest.mark.parametrize("size", [20, 2_000])
def test_the_default_method_follows_the_kind_of_rows_and_not_their_number(kind, method, size):
    data = distinct_rows(as_counts(drawn(kind, 6, size).rows[:, :400]))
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
