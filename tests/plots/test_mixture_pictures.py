"""The pictures of a mixture's components and samples, read back from their artists."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import font_manager

from dmref import DirichletMixture, DmrefError, plots
from dmref.counts import as_counts

MIXTURE = DirichletMixture([0.25, 0.75], [[8, 2, 0], [2, 3, 5]])


def tables(figure):
    return [np.asarray(axes.images[0].get_array()) for axes in figure.axes if axes.images]


def rows_named(figure):
    return [text.get_text() for text in figure.axes[0].get_yticklabels()]


def test_shares_and_their_differences_from_the_whole():
    shares, differences = tables(plots.plot_alphas(MIXTURE))
    assert shares == pytest.approx(np.array([[0.8, 0.2], [0.2, 0.3], [0, 0.5]]))
    expected = [[0.45, -0.15], [-0.075, 0.025], [-0.375, 0.125]]
    assert differences == pytest.approx(np.array(expected))


def test_alphas_plain_and_less_their_means():
    plain, centred = tables(plots.plot_alphas(MIXTURE, view="alphas"))
    assert plain.tolist() == [[8, 2], [2, 3], [0, 5]]
    assert centred.tolist() == [[3, -3], [-0.5, 0.5], [-2.5, 2.5]]


def test_a_loose_components_top_category_is_as_dark_as_a_tight_ones():
    mixture = DirichletMixture([0.5, 0.5], [[9e6, 5e5, 5e5], ["0.005", "0.09", "0.005"]])
    image = plots.plot_alphas(mixture).axes[0].images[0]
    darkness = image.norm(image.get_array())
    assert darkness[0, 0] == pytest.approx(1) and darkness[1, 1] == pytest.approx(1)


def test_each_component_gives_its_commonest_and_its_most_telling_category():
    alphas = [[50, 1, 1, 20, 9, 1], [50, 1, 1, 1, 9, 20], [20, 1, 50, 1, 9, 1]]
    mixture = DirichletMixture([0.6, 0.39, 0.01], alphas)
    assert rows_named(plots.plot_alphas(mixture, "abcdef", top=4)) == ["a", "d", "f", "c"]
    one = DirichletMixture([1], alphas[:1])
    assert rows_named(plots.plot_alphas(one, "abcdef", top=3)) == ["a", "d", "e"]


def test_the_heat_map_groups_samples_by_component():
    rows = [(0, 1, 3), (4, 0, 0), (0, 0, 0), (1, 0, 1), (9, 1, 0)]
    counts = replace(as_counts(rows, [1, 1, 1, 2, 1]), sample_names=tuple("vwxyz"))
    figure = plots.plot_heatmap(counts, MIXTURE)
    samples, fitted = tables(figure)
    axes = figure.axes[0]
    assert [text.get_text() for text in axes.get_xticklabels()] == list("wzvyy")
    assert samples.T.tolist() == [[1, 0, 0], [0.9, 0.1, 0], [0, 0.25, 0.75], *[[0.5, 0, 0.5]] * 2]
    assert fitted[:, 1] == pytest.approx([0.2, 0.3, 0.5])
    assert [line.get_xdata()[0] for line in axes.lines] == [2]


def test_the_heat_map_of_many_samples_keeps_the_groups_in_proportion():
    never_third = DirichletMixture([0.5, 0.5], [[9, 1, 0], [1, 9, 0]])
    counts = as_counts([(0, 0, 2), (5, 0, 0), (0, 5, 0)], [10**9, 2 * 10**9, 3 * 10**9])
    axes = plots.plot_heatmap(counts, never_third).axes[0]
    assert [line.get_xdata()[0] for line in axes.lines] == [200, 500]
    assert [text.get_text() for text in axes.child_axes[0].get_xticklabels()] == ["1", "2", "none"]
    assert axes.get_xlabel() == "600 of 6,000,000,000 samples"


def test_japanese_names_are_drawn_in_a_font_that_has_them(tmp_path):
    fonts = map(font_manager.get_font, font_manager.findSystemFonts())
    if not any(font.get_char_index(ord("語")) for font in fonts):
        pytest.skip("no Japanese font is installed")
    names = ("日本語", "アメリカ", "café")
    counts = replace(
        as_counts([(3, 1, 0), (0, 2, 2)]), category_names=names, sample_names=names[:2]
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # matplotlib warns of each missing character
        for figure in (
            plots.plot_simplex(MIXTURE, n=2, names=names),
            plots.plot_alphas(MIXTURE, names),
            plots.plot_alphas(MIXTURE, names, surface=True),
            plots.plot_fitted(counts, MIXTURE),
            plots.plot_heatmap(counts, MIXTURE),
        ):
            plots.save(figure, tmp_path / "names.png", dpi=20)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.plot_alphas(MIXTURE, view="logs"), "shares or alphas"),
        (lambda: plots.plot_alphas(MIXTURE, top=0), "at least 1"),
        (lambda: plots.plot_alphas([[1, 2]]), "DirichletMixture"),
        (lambda: plots.plot_heatmap([(0, 0, 0)], MIXTURE), "nothing to draw"),
    ],
)
def test_refusals(draw, message):
    with pytest.raises(DmrefError, match=message):
        draw()
