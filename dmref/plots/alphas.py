"""A mixture's components side by side: their shares, or their alphas."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import CenteredNorm, LogNorm, Normalize, PowerNorm, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError, quote
from dmref.estimation.mixture.em.methods import checked_mixture
from dmref.plots.canvas import Array, category_labels, new_figure
from dmref.plots.composition import (
    AMOUNTS,
    MAX_LABELLED,
    TOP,
    label_rows,
    panel_size,
    share_table,
    top_categories,
)
from dmref.plots.fonts import fonts_for

DECADES = 4  # of colour, below the largest alpha
DIFFERENCES = "RdBu_r"


class Panel(NamedTuple):
    title: str
    table: Array  # categories by components
    colours: Any
    scale: Normalize


def plot_alphas(
    mixture: DirichletMixture,
    names: Sequence[str] | None = None,
    *,
    top: int = TOP,
    surface: bool = False,
    view: str = "shares",
) -> Figure:
    """Heat maps, or surfaces, of the `top` categories that best tell the components apart.

    The first shows each component's shares, and the second their differences from the whole.
    With `view="alphas"` they show the alphas, which grow with a component's concentration.
    """
    if view not in ("shares", "alphas"):
        raise InvalidValueError(f"the view must be shares or alphas, not {quote(view)}")
    chosen = top_categories(checked_mixture(mixture), top)
    if surface and min(len(mixture.weights), len(chosen)) < 2:
        raise InvalidValueError("a surface needs two components and two categories")
    labels = category_labels(names or mixture.category_names, mixture.categories)
    panels = _share_panels(mixture, chosen) if view == "shares" else _alpha_panels(mixture, chosen)
    if len(mixture.weights) == 1:  # there are no differences to show
        panels = panels[:1]
    shown = [labels[k] for k in chosen]
    figure = _surfaces(panels, shown) if surface else _heat_maps(panels, shown)
    if len(chosen) < mixture.categories:
        figure.suptitle(f"The top {len(chosen):,} of {mixture.categories:,} categories")
    return figure


def _share_panels(mixture: DirichletMixture, chosen: list[int]) -> list[Panel]:
    """The shares and their differences. Colour follows the square root, so small shares show."""
    shares, overall = (table[chosen] for table in share_table(mixture))
    return [
        Panel("share", shares, AMOUNTS, PowerNorm(0.5, 0, shares.max())),
        _differences("share less that in the whole", shares - overall[:, None]),
    ]


def _alpha_panels(mixture: DirichletMixture, chosen: list[int]) -> list[Panel]:
    """The alphas, on a log scale with 0 in white, and their differences."""
    if max(alpha.total for alpha in mixture.alphas) > 1e300:
        raise InvalidValueError("a concentration is past 1e300; draw the shares")
    alphas = np.array([[float(alpha[k]) for alpha in mixture.alphas] for k in chosen])
    highest = max(alphas.max(), 1e-300)
    lowest = min(max(alphas.min(), highest / 10**DECADES), highest / 10)
    return [
        Panel("alpha", alphas, AMOUNTS, LogNorm(lowest, highest)),
        _differences("alpha less the category's mean", alphas - alphas.mean(axis=1)[:, None]),
    ]


def _differences(title: str, table: Array) -> Panel:
    """A panel of differences, on a log scale where a linear one would leave most rows blank."""
    largest = np.abs(table).max() or 1
    if largest <= 10 * np.median(np.abs(table).max(axis=1)):
        return Panel(title, table, DIFFERENCES, CenteredNorm(0, largest))
    linear_below = 10 ** np.floor(np.log10(largest) - 2)
    return Panel(title, table, DIFFERENCES, SymLogNorm(linear_below, vmin=-largest, vmax=largest))


def _heat_maps(panels: list[Panel], labels: list[str]) -> Figure:
    categories, components = panels[0].table.shape
    margin, height = panel_size(labels)
    figure = new_figure(0.6 + margin + len(panels) * (3.2 + min(3, components / 25)), height)
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    extent = (0.5, components + 0.5, categories + 0.5, 0.5)
    for axes, (title, table, colours, scale) in zip(row, panels, strict=True):
        image = axes.imshow(
            table, colours, scale, aspect="auto", extent=extent, interpolation="nearest"
        )
        bar = figure.colorbar(image, aspect=30, format="{x:g}")
        if isinstance(scale, LogNorm):
            bar.set_ticks(LogLocator(subs=(1, 3)))
            bar.minorticks_off()
        axes.set(title=title, xlabel="component")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    label_rows(row[0], labels)
    return figure


def _surfaces(panels: list[Panel], labels: list[str]) -> Figure:
    categories, components = panels[0].table.shape
    across, along = np.meshgrid(np.arange(components) + 1, np.arange(categories) + 1)
    figure = new_figure(10, 4)
    # Every point is drawn: matplotlib would otherwise thin the grid, and lose the peaks.
    mesh = {"rstride": 1, "cstride": 1, "edgecolor": "0.25"}
    mesh["linewidth"] = 0.3 if categories <= MAX_LABELLED else 0
    slanted = {"fontsize": "x-small", "rotation": 60, "ha": "right"}
    for place, (title, table, colours, scale) in enumerate(panels, 1):
        axes: Any = figure.add_subplot(1, 2, place, projection="3d")
        axes.plot_surface(along, across, table, cmap=colours, norm=scale, **mesh)
        axes.set(title=title, ylabel="component")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        if categories <= TOP:
            axes.set_xticks(along[:, 0], labels, fontfamily=fonts_for(labels), **slanted)
            axes.tick_params("x", pad=-5)
        else:
            axes.set_xlabel("categories, in the order chosen")
        axes.view_init(28, -72)
        axes.set_box_aspect((7, 4, 3), zoom=1.12)
    return figure
