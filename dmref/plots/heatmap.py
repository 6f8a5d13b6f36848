"""The samples themselves, grouped by component, after Holmes, Harris and Quince (2012)."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError
from dmref.estimation.mixture import score
from dmref.plots.canvas import category_labels, label, new_figure
from dmref.plots.composition import (
    AMOUNTS,
    TOP,
    label_rows,
    panel_size,
    share_table,
    top_categories,
)
from dmref.plots.fonts import fonts_for

MAX_COLUMNS, MAX_NAMED = 600, 50
NARROWEST_TITLED = 0.02  # a group with a smaller part of the width has no room for its title
IMAGE: dict[str, Any] = {"cmap": AMOUNTS, "aspect": "auto", "interpolation": "nearest"}


def plot_heatmap(rows: Any, model: DirichletMixture, *, top: int = TOP) -> Figure:
    """Each sample's shares of the `top` categories, with the samples grouped by their component.

    Beside them are the components' own shares. Empty samples are left out, and those that the
    model calls impossible come last. Of more than 600 samples, 600 are drawn, evenly spaced.
    """
    scored = score(model, rows)
    counts, chosen = scored.counts, top_categories(model, top)
    components, fitted = len(model.weights), share_table(model)[0][chosen]
    groups = [components if m is None else m for m in scored.assignments]
    order = _ordered(counts, groups, [chosen[k] for k in fitted.argmax(axis=0)] + [chosen[0]])
    drawn = _evenly_spaced(order, counts)
    shares = np.array(
        [[counts.rows[i].get(k, 0) / counts.totals[i] for i in drawn] for k in chosen]
    )
    names = category_labels(counts.category_names or model.category_names, model.categories)
    labels = [names[k] for k in chosen]

    margin, height = panel_size(labels)
    side = min(0.25 * components + 0.2, 2.5)
    is_named = bool(counts.sample_names) and len(drawn) <= MAX_NAMED
    figure = new_figure(margin + 8 + side, height + 0.4 + (0.6 if is_named else 0))
    main, beside = figure.subplots(1, 2, sharey=True, width_ratios=[6.5, side])
    scale = PowerNorm(0.5, 0, max(shares.max(), fitted.max()))
    bottom = len(chosen) + 0.5
    main.imshow(shares, norm=scale, extent=(0, len(drawn), bottom, 0.5), **IMAGE)
    image = beside.imshow(fitted, norm=scale, extent=(0.5, components + 0.5, bottom, 0.5), **IMAGE)
    figure.colorbar(image, aspect=30, label="share")
    beside.set(title="fitted", xlabel="component")
    beside.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    label_rows(main, labels)
    _mark_groups(main, [groups[i] for i in drawn], components)
    _label_samples(main, counts, drawn, sum(counts.frequencies[i] for i in order), is_named)
    return figure


def _ordered(counts: Counts, groups: list[int], leading: list[int]) -> list[int]:
    """The rows with draws, by group, and within one by their share of its leading category."""

    def place(i: int) -> tuple[int, float]:
        return groups[i], -counts.rows[i].get(leading[groups[i]], 0) / counts.totals[i]

    used = [i for i in range(len(counts)) if counts.totals[i] and counts.frequencies[i]]
    if not used:
        raise InvalidValueError("every count is 0, so there is nothing to draw")
    return sorted(used, key=place)


def _evenly_spaced(order: list[int], counts: Counts) -> list[int]:
    """The row for each column of the picture. A row stands for as many samples as its frequency."""
    ends = np.cumsum([float(counts.frequencies[i]) for i in order])
    columns = int(min(ends[-1], MAX_COLUMNS))
    middles = (np.arange(columns) + 0.5) * ends[-1] / columns
    return [order[place] for place in np.searchsorted(ends, middles)]


def _mark_groups(axes: Any, groups: list[int], components: int) -> None:
    """A line between groups, and each one's component above it."""
    start, titles = 0, {}
    for group, width in Counter(groups).items():
        if start:
            axes.axvline(start, color="black", linewidth=1)
        if width >= NARROWEST_TITLED * len(groups):
            titles[start + width / 2] = str(group + 1) if group < components else "none"
        start += width
    above = axes.secondary_xaxis("top")
    above.set_xticks(list(titles), list(titles.values()))
    above.tick_params(length=0)
    above.set_xlabel("component")


def _label_samples(axes: Any, counts: Counts, drawn: list[int], total: int, is_named: bool) -> None:
    axes.set_xticks([])
    if is_named and counts.sample_names:
        names = [label(counts.sample_names[i], 16) for i in drawn]
        style = {"rotation": 90, "fontsize": "x-small", "fontfamily": fonts_for(names)}
        axes.set_xticks(np.arange(len(drawn)) + 0.5, names, **style)
    some = f"{len(drawn):,} of " if len(drawn) < total else ""
    axes.set_xlabel(f"{some}{total:,} samples")
