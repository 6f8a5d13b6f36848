"""What the pictures of a mixture share: its table of shares, and which categories to show."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from matplotlib import colormaps

from dmref.arithmetic import natural
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError
from dmref.estimation.mixture.telling import float_shares, telling
from dmref.plots.canvas import Array
from dmref.plots.fonts import fonts_for

TOP, MAX_LABELLED = 30, 100
FAINTEST = 0.01  # of a component's largest share; a smaller one would look blank
AMOUNTS = colormaps["YlGnBu"].with_extremes(bad="white")


def share_table(mixture: DirichletMixture) -> tuple[Array, Array]:
    """The shares, categories by components; and each category's share in the whole mixture."""
    shares = np.array(list(map(float_shares, mixture.alphas))).T
    return shares, shares @ list(map(float, mixture.weights))


def top_categories(mixture: DirichletMixture, top: int) -> list[int]:
    """The categories to show, grouped by the component in which each has its largest share.

    Each component in turn gives its commonest category, and then its most telling ones. The
    commonest in the whole mixture fill any room that is left. A few categories keep their order.
    """
    if natural(top, "top") < 1:
        raise InvalidValueError("top must be at least 1")
    if mixture.categories <= top:
        return list(range(mixture.categories))
    shares, overall = share_table(mixture)
    live = [m for m, weight in enumerate(mixture.weights) if weight]
    ranked = telling(mixture)
    visible = shares >= FAINTEST * shares.max(axis=0)
    preferences = [
        [int(shares[:, m].argmax()), *(k for k in ranked[m] if visible[k, m])] for m in live
    ]
    in_turn = [k for turn in islice(zip_longest(*preferences), top) for k in turn if k is not None]
    commonest = np.argsort(-overall, kind="stable")[:top].tolist()
    chosen = list(dict.fromkeys(in_turn + commonest))[:top]
    return sorted(chosen, key=lambda k: (shares[k, live].argmax(), -shares[k, live].max()))


def panel_size(labels: Sequence[str]) -> tuple[float, float]:
    """The inches that these labels take across, and the height of a figure with a row for each."""
    if len(labels) > MAX_LABELLED:
        return 0, 7
    return 0.075 * max(map(len, labels)), max(3, 1.3 + 0.16 * len(labels))


def label_rows(axes: Any, labels: Sequence[str]) -> None:
    """Row i, from 1, gets the i-th label, unless there are too many to read."""
    if len(labels) <= MAX_LABELLED:
        rows = range(1, len(labels) + 1)
        axes.set_yticks(rows, labels, fontsize="small", fontfamily=fonts_for(labels))
    else:
        axes.set_yticks([])
