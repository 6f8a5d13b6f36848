"""The progress of EM, and the criteria for the number of components."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dmref.arithmetic import as_list, natural
from dmref.errors import InvalidValueError, quote
from dmref.estimation.mixture.selection import Candidate, best
from dmref.plots.canvas import BLUE, ORANGE, new_figure, open_frame

# Each criterion's title, and how its best value is picked.
CRITERIA = {
    "laplace": ("Laplace: lowest", min),
    "aic": ("AIC: lowest", min),
    "bic": ("BIC: lowest", min),
    "held_out": ("held-out log-likelihood: highest", max),
}
ROUNDING = 1e-14  # a relative change below this is rounding error


def plot_trace(fit: Any) -> Figure:
    """The log-likelihood after each step of a `MixtureFit`, or of its `trace` alone.

    Beside it is each step's change on a log scale, where linear convergence is a straight line.
    """
    trace = np.array(list(map(_float, as_list(getattr(fit, "trace", fit), "the trace"))))
    if not np.isfinite(trace).any():
        raise InvalidValueError("the trace has no steps to draw")
    steps, changes = np.arange(1, len(trace) + 1), np.diff(trace)
    figure = new_figure(8, 3.3)
    loglik, change = figure.subplots(1, 2, sharex=True)
    loglik.plot(steps, trace, color=BLUE, marker="o" if len(trace) <= 60 else "", markersize=3)
    loglik.set(xlabel="iteration", ylabel="log-likelihood")
    _style_axes(loglik)
    _style_axes(change)
    for name, sizes, style, colour in ("rise", changes, "^", BLUE), ("fall", -changes, "v", ORANGE):
        shown = sizes > ROUNDING * np.abs(trace[1:])
        if shown.any():
            change.semilogy(steps[1:][shown], sizes[shown], style, c=colour, ms=4, label=name)
            change.legend()
    change.set(xlabel="iteration", ylabel="change in one step")
    return figure


def plot_selection(models: Iterable[Any], *, criteria: Iterable[str] | None = None) -> Figure:
    """Each criterion against the number of components, with its best marked.

    `models` is what `select` returns, or the "models" that `dmref select --json` prints.
    `criteria` names those to draw. For `select`'s result they are the ones valid for its method.
    """
    curves: dict[str, list[tuple[int, float]]] = {}
    given = as_list(models, "models")
    sizes = [natural(_field(model, "components"), "a model's components") for model in given]
    for name in _wanted(given, criteria):
        points = zip(sizes, (_float(_field(model, name)) for model in given), strict=True)
        if finite := sorted(point for point in points if math.isfinite(point[1])):
            curves[name] = finite
    if not curves:
        raise InvalidValueError("there are no models with a finite criterion to draw")
    rows, columns = (2, 2) if len(curves) == 4 else (1, len(curves))
    figure = new_figure(0.4 + 3.7 * columns, 0.5 + 2.3 * rows)
    panels = figure.subplots(rows, columns, sharex=True, squeeze=False)
    for axes, (name, curve) in zip(panels.flat, curves.items(), strict=True):
        title, best_of = CRITERIA[name]
        chosen = best_of(curve, key=lambda point: point[1])
        axes.plot(*zip(*curve, strict=True), color=BLUE, marker="o", markersize=4)
        axes.plot(*chosen, "o", c=ORANGE, mfc="none", ms=11, mew=1.5)
        axes.set_title(f"{title} at {chosen[0]}", fontsize="medium")
        axes.margins(0.08, 0.1)
        _style_axes(axes)
    for axes in panels[-1]:
        axes.set_xlabel("components")
    return figure


def _wanted(models: list[Any], criteria: Iterable[str] | None) -> list[str]:
    if criteria is None:
        are_fitted = models and all(isinstance(model, Candidate) for model in models)
        criteria = best(models) if are_fitted else CRITERIA
    if not isinstance(criteria, Iterable):
        raise InvalidValueError(f"the criteria must be names, not {quote(criteria)}")
    names = list(criteria)
    return [name for name in CRITERIA if name in names]


def _field(model: Any, name: str) -> Any:
    return model.get(name) if isinstance(model, Mapping) else getattr(model, name, None)


def _float(value: Any) -> float:
    """A value to draw, or NaN, which leaves a gap."""
    try:
        number = math.nan if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InvalidValueError(f"{quote(value)} is not a number to draw") from None
    return number if math.isfinite(number) else math.nan


def _style_axes(axes: Any) -> None:
    open_frame(axes)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.ticklabel_format(axis="y", useOffset=False, scilimits=(-5, 9))
