"""A mixture's alphas, as they are and with each category's mean over the components removed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import CenteredNorm, LogNorm, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from dmref.arithmetic import natural
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidTypeError, InvalidValueError, quote
from dmref.plots.canvas import Array, category_labels, new_figure

TOP, MAX_LABELLED = 30, 100
DECADES = 4  # of colour, below the largest alpha
TITLES = ("alpha", "alpha less the category's mean")


def plot_alphas(
    mixture: DirichletMixture,
    names: Sequence[str] | None = None,
    *,
    top: int = TOP,
    surface: bool = False,
) -> Figure:
    """Two heat maps, or surfaces, of the `top` categories that best tell the components apart."""
    if not isinstance(mixture, DirichletMixture):
        raise InvalidTypeError(f"expected a DirichletMixture, not {quote(mixture)}")
    if natural(top, "top") < 1 or max(alpha.total for alpha in mixture.alphas) > 1e300:
        raise InvalidValueError("top must be at least 1, and each concentration at most 1e300")
    if surface and min(len(mixture.weights), mixture.categories, top) < 2:
        raise InvalidValueError("a surface needs two components and two categories")
    labels = category_labels(names, mixture.categories)
    alphas = np.array([list(map(float, alpha)) for alpha in mixture.alphas]).T
    chosen = _telling(alphas, top)
    tables = [alphas[chosen], alphas[chosen] - alphas[chosen].mean(axis=1, keepdims=True)]
    draw = _surfaces if surface else _heat_maps
    figure = draw(tables[: len(mixture.weights)], [labels[k] for k in chosen])
    if len(chosen) < len(alphas):
        figure.suptitle(f"The {len(chosen):,} most telling of {len(alphas):,} categories")
    return figure


def _telling(alphas: Array, top: int) -> list[int]:
    """The categories whose share in some component most exceeds their mean share, by component."""
    categories, components = alphas.shape
    if categories <= top:
        return list(range(categories))
    shares = alphas / np.maximum(alphas.sum(axis=0), 5e-324)
    excess = shares - shares.mean(axis=1, keepdims=True) * (components > 1)
    chosen = np.argsort(-excess.max(axis=1), kind="stable")[:top].tolist()
    return sorted(chosen, key=lambda k: int(excess[k].argmax()))


def _heat_maps(tables: list[Array], labels: list[str]) -> Figure:
    categories, components = tables[0].shape
    is_labelled = categories <= MAX_LABELLED
    margin = 0.075 * max(map(len, labels)) * is_labelled
    width = 0.6 + margin + len(tables) * (3.2 + min(3, components / 25))
    figure = new_figure(width, max(3, 1.3 + 0.16 * categories) if is_labelled else 7)
    panels = figure.subplots(1, len(tables), sharey=True, squeeze=False)[0]
    extent = (0.5, components + 0.5, categories + 0.5, 0.5)
    for axes, table, title, colours in zip(panels, tables, TITLES, _colours(tables), strict=False):
        image = axes.imshow(table, aspect="auto", extent=extent, interpolation="nearest", **colours)
        bar = figure.colorbar(image, aspect=30, format="{x:g}")
        if isinstance(image.norm, LogNorm):
            bar.set_ticks(LogLocator(subs=(1, 3)))
            bar.minorticks_off()
        axes.set(title=title, xlabel="component")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if is_labelled:
        panels[0].set_yticks(range(1, categories + 1), labels, fontsize="small")
    return figure


def _colours(tables: list[Array]) -> list[dict[str, Any]]:
    """Logarithmic scales, since alphas span many orders of magnitude. An alpha of 0 is white."""
    highest = max(tables[0].max(), 1e-300)
    lowest = min(max(tables[0].min(), highest / 10**DECADES), highest / 10)
    reach = np.abs(tables[-1]).max() or 1
    is_wide = reach > 30 * np.median(np.abs(tables[-1]).max(axis=1))
    linear = 10 ** np.floor(np.log10(reach) - 2)
    centred = SymLogNorm(linear, vmin=-reach, vmax=reach) if is_wide else CenteredNorm(0, reach)
    return [
        {"cmap": colormaps["YlGnBu"].with_extremes(bad="white"), "norm": LogNorm(lowest, highest)},
        {"cmap": "RdBu_r", "norm": centred},
    ]


def _surfaces(tables: list[Array], labels: list[str]) -> Figure:
    categories, components = tables[0].shape
    across, along = np.meshgrid(np.arange(components) + 1, np.arange(categories) + 1)
    figure = new_figure(10, 4)
    reach = np.abs(tables[1]).max() or 1
    mesh = {"edgecolor": "0.25", "linewidth": 0.3 * (categories <= MAX_LABELLED)}
    colours: list[dict[str, Any]] = [
        {"cmap": "YlGnBu", **mesh},
        {"cmap": "RdBu_r", "norm": CenteredNorm(0, reach / 2), **mesh},
    ]
    for place, (table, title) in enumerate(zip(tables, TITLES, strict=True)):
        axes: Any = figure.add_subplot(1, 2, place + 1, projection="3d")
        # Every point is drawn: matplotlib would otherwise thin the grid, and lose the peaks.
        axes.plot_surface(along, across, table, rstride=1, cstride=1, **colours[place])
        axes.set(title=title, ylabel="component")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        if categories <= TOP:
            axes.set_xticks(along[:, 0], labels, fontsize="x-small", rotation=60, ha="right")
            axes.tick_params("x", pad=-5)
        else:
            axes.set_xlabel("categories, in the order chosen")
        axes.view_init(28, -72)
        axes.set_box_aspect((7, 4, 3), zoom=1.12)
    return figure
