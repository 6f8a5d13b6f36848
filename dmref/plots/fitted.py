"""One category's observed counts, against what the fit and the multinomial expect."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dmref.arithmetic import Real
from dmref.counts import Counts, as_counts
from dmref.distributions import DirichletMixture, count_vectors
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.estimation.single import fit
from dmref.plots.canvas import BLUE, GREY, ORANGE, Array, label, new_figure, open_frame
from dmref.plots.fonts import fonts_for

BINS = 30
MAX_TOTAL, MAX_TERMS = 10**7, 10**9
NEARLY_ZERO = 1e-100  # a concentration that no picture can tell from 0


def plot_fitted(
    rows: Any, model: DirichletMixture | None = None, *, category: int | str | None = None
) -> Figure:
    """A histogram of one category, by default the first of two or else the commonest.

    Without a model, one distribution is fitted. Where totals differ, the axis is the share.
    """
    counts = as_counts(rows, categories=model.categories if model else None)
    pooled = Counter[int]()
    for row, times in zip(counts.rows, counts.frequencies, strict=True):
        pooled.update({k: x * times for k, x in row.items() if times})
    k = _category(counts, pooled, category)
    seen, totals = Counter[tuple[int, int]](), Counter[int]()
    for row, n, times in zip(counts.rows, counts.totals, counts.frequencies, strict=True):
        if n and times:
            seen[row.get(k, 0), n] += times
            totals[n] += times
    if max(totals) > MAX_TOTAL or sum(totals) > MAX_TERMS:
        raise TooLargeError(
            f"this picture's limit is a total of {MAX_TOTAL:,} in a row, and {MAX_TERMS:,} "
            "over the distinct totals; draw a subsample"
        )
    edges, bin_of = _bins(seen, totals)

    def expected(components: list[tuple[float, float, float]]) -> Array:
        histogram = np.zeros(len(edges) + 1)  # with a bin beyond each end
        for weight, share, concentration in components:
            pmf = _marginal(share, concentration, max(totals))
            for n, times in totals.items():
                places = bin_of(np.arange(n + 1), n)
                histogram += weight * times * np.bincount(places, pmf(n), len(histogram))
        return histogram[1:-1]

    places = [bin_of(np.array(x), n) - 1 for x, n in seen]
    observed = np.bincount(places, list(map(float, seen.values())), len(edges) - 1)
    name = f"mixture of {len(model.weights)}" if model else "Dirichlet-multinomial"
    curves = {
        name: expected(_components(counts, model, k)),
        "multinomial": expected([(1, pooled[k] / pooled.total(), np.inf)]),
    }
    what = label(counts.category_names[k]) if counts.category_names else f"category {k + 1}"
    axis = f"share of {what}" if len(totals) > 1 else f"{what}, out of {max(totals):,}"
    return _draw(edges, observed, curves, axis)


def _category(counts: Counts, pooled: Counter[int], wanted: int | str | None) -> int:
    if not pooled:
        raise InvalidValueError("every count is 0, so there is nothing to draw")
    if wanted is None:
        return 0 if counts.categories == 2 else pooled.most_common(1)[0][0]
    if not isinstance(wanted, str):
        return count_vectors.category(wanted, counts.categories)
    if wanted not in (names := counts.category_names or ()):
        raise InvalidValueError(f"no category is named {quote(wanted)}; there are {quote(names)}")
    return names.index(wanted)


def _bins(
    seen: Counter[tuple[int, int]], totals: Counter[int]
) -> tuple[Array, Callable[[Array, int], Array]]:
    """The edges of the bins, and the bin, from 1, of x out of n."""
    if len(totals) > 1:
        low, high = min(x / n for x, n in seen), max(x / n for x, n in seen)
        edges: Array = np.linspace(low, max(high * (1 + 1e-9), low + 1e-6), BINS + 1)
        return edges, lambda x, n: np.searchsorted(edges, x / n, "right")
    (n,) = totals
    first, last = (0, n) if n <= BINS else (min(seen)[0], max(seen)[0])
    width = 1 + (last - first) // (BINS + 1)
    edges = np.arange(first, last + width + 1, width) - 0.5
    return edges, lambda x, _: np.searchsorted(edges, x, "right")


def _components(
    counts: Counts, model: DirichletMixture | None, k: int
) -> list[tuple[float, float, float]]:
    """Each component's weight, share of category k, and concentration."""
    if model:
        pairs = zip(model.weights, model.alphas, strict=True)
        return [(float(w), float(a[k] / a.total), float(Real(a.total))) for w, a in pairs]
    result = fit(counts)
    # Where the data do not determine A, every A expects the same of them.
    concentration = 1 if result.boundary == "unidentified" else float(result.concentration)
    return [(1, float(result.shares[k]), concentration)]


def _marginal(share: float, concentration: float, largest: int) -> Callable[[int], Array]:
    """The beta-binomial's pmf for any n up to `largest`, from three running sums.

    P(x) = T_p(x) T_(1-p)(n - x) / T_1(n), with T_p(x) = prod_(j<x) (p + j/A) / (j + 1).
    An infinite A makes it the binomial.
    """
    j = np.arange(largest)
    steps = j / max(concentration, NEARLY_ZERO)
    with np.errstate(divide="ignore"):
        own, others, both = (
            np.append(0, np.cumsum(np.log((p + steps) / (j + 1)))) for p in (share, 1 - share, 1)
        )
    return lambda n: np.exp(own[: n + 1] + others[n::-1] - both[n])


def _draw(edges: Array, observed: Array, curves: dict[str, Array], axis: str) -> Figure:
    figure = new_figure(6.8, 4.8)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[5, 2])
    centres, width = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
    top.bar(centres, observed, 0.85 * width, color=GREY, label="observed")
    bottom.axhspan(-2, 2, color="0.93", linewidth=0)
    bottom.axhline(0, color="0.6", linewidth=0.8)
    styles = [{"color": BLUE, "marker": "o"}, {"color": ORANGE, "marker": "s", "linestyle": "--"}]
    for (name, expected), style in zip(curves.items(), styles, strict=True):
        top.plot(centres, expected, label=name, markersize=4, **style)
        # On the scale of square roots a Poisson count has a standard deviation near 1/2.
        bottom.plot(centres, 2 * (np.sqrt(observed) - np.sqrt(expected)), markersize=4, **style)
    top.set(ylabel="samples", ylim=(0, None))
    top.legend(frameon=False)
    bottom.set_xlabel(axis, fontfamily=fonts_for([axis]))
    bottom.set_ylabel("residual")
    bottom.xaxis.get_major_locator().set_params(integer=bool(width >= 1))
    for axes in (top, bottom):
        open_frame(axes)
    figure.align_ylabels()
    return figure
