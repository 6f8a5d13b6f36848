"""The pmf of three categories, on the triangle of count vectors that sum to n."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from dmref.arithmetic import natural
from dmref.distributions import DirichletMixture, DirichletMultinomial, Multinomial
from dmref.distributions.count_vectors import compositions
from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError, quote
from dmref.plots.canvas import category_labels, new_figure
from dmref.plots.fonts import fonts_for
from dmref.text import setting

Distribution = DirichletMultinomial | Multinomial | DirichletMixture

MAX_N, MAX_PANELS = 300, 6
HEIGHT = math.sqrt(3) / 2
# Hexagons of this size tile the plane around the count vectors, which lie 1 apart.
HEXAGON = [
    (math.sin(turn * math.pi / 3) / math.sqrt(3), math.cos(turn * math.pi / 3) / math.sqrt(3))
    for turn in range(6)
]


def plot_simplex(
    *distributions: Distribution, n: int | None = None, names: Sequence[str] | None = None
) -> Figure:
    """A triangle for each distribution. A mixture has no total of its own, so it needs `n`."""
    if not 1 <= len(distributions) <= MAX_PANELS:
        raise InvalidValueError(f"give 1 to {MAX_PANELS} distributions, not {len(distributions)}")
    corners = category_labels(names, 3, "x")
    figure = new_figure(max(4.2, 3.1 * len(distributions)), 3.7 if len(distributions) > 1 else 4.4)
    for place, distribution in enumerate(distributions, 1):
        axes = figure.add_subplot(1, len(distributions), place)
        cells = _draw(axes, distribution, _total(distribution, n), corners)
        bar = figure.colorbar(cells, location="bottom", shrink=0.8, aspect=25, label="probability")
        bar.ax.locator_params(nbins=3)
    return figure


def _total(distribution: Distribution, n: int | None) -> int:
    if not isinstance(distribution, Distribution):
        raise InvalidTypeError(f"expected a distribution of counts, not {quote(distribution)}")
    if isinstance(distribution, DirichletMixture):
        if n is None:
            raise InvalidValueError("a mixture needs the total n")
        categories, n = distribution.categories, natural(n, "n")
    else:
        categories, n = len(distribution.weights), distribution.n
    if categories != 3:
        raise InvalidValueError(f"the simplex shows 3 categories, not {categories:,}; merge some")
    if n > MAX_N:
        raise TooLargeError(f"n is past the limit of {MAX_N} for a picture of every count vector")
    return n


def _draw(axes: Any, distribution: Distribution, n: int, corners: list[str]) -> PolyCollection:
    vectors = list(compositions(n, [0, 1, 2], 3))
    centres = [(second + third / 2, third * HEIGHT) for _, second, third in vectors]
    cells = PolyCollection(
        [[(x + dx, y + dy) for dx, dy in HEXAGON] for x, y in centres],
        array=[float(distribution.pmf(x)) for x in vectors],
        cmap="YlGnBu",
        edgecolors="0.8" if n <= 30 else "face",
        linewidths=0.4,
    )
    cells.set_clim(0, None)
    axes.add_collection(cells)
    gap, fonts = 0.7 + n / 50, fonts_for(corners)
    axes.text(-0.5, -gap, f"all {corners[0]}", ha="left", va="top", fontfamily=fonts)
    axes.text(n + 0.5, -gap, f"all {corners[1]}", ha="right", va="top", fontfamily=fonts)
    axes.text(
        n / 2, n * HEIGHT + gap, f"all {corners[2]}", ha="center", va="bottom", fontfamily=fonts
    )
    axes.set(xlim=(-gap, n + gap), ylim=(-gap - n / 12, n * HEIGHT + gap + n / 10), aspect="equal")
    axes.set_title(f"{_title(distribution)}, n = {n}", fontsize="medium")
    axes.set_axis_off()
    return cells


def _title(distribution: Distribution) -> str:
    if isinstance(distribution, DirichletMixture):
        return f"a mixture of {len(distribution.weights)}"
    values = ", ".join(setting(value, 3) for value in distribution.weights)
    return f"{'p' if isinstance(distribution, Multinomial) else 'alpha'} = ({values})"
