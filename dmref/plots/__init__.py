"""Pictures. Each function returns a matplotlib `Figure`, and none touches pyplot's state.

A picture holds few digits, so this package computes in floats.
"""

from dmref.errors import DmrefError


class MissingExtraError(DmrefError, ImportError):
    """matplotlib is not installed."""


try:
    from dmref.plots.accuracy import plot_accuracy
    from dmref.plots.alphas import plot_alphas
    from dmref.plots.canvas import save
    from dmref.plots.curves import plot_selection, plot_trace
    from dmref.plots.fitted import plot_fitted
    from dmref.plots.heatmap import plot_heatmap
    from dmref.plots.simplex import plot_simplex
except ModuleNotFoundError as error:
    raise MissingExtraError("pictures need matplotlib: python -m pip install matplotlib") from error

__all__ = [
    "plot_accuracy",
    "plot_alphas",
    "plot_fitted",
    "plot_heatmap",
    "plot_selection",
    "plot_simplex",
    "plot_trace",
    "save",
]
