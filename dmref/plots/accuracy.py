"""The oracle's map of an implementation's correct digits."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dmref.oracle.accuracy import AccuracyMap
from dmref.plots.canvas import GREY, label, new_figure
from dmref.plots.fonts import fonts_for


def plot_accuracy(accuracy: AccuracyMap) -> Figure:
    """The correct decimal digits of logpmf, by concentration and n. Grey cells were not run."""
    figure = new_figure(7.6, 4.4)
    axes = figure.subplots()
    across, up = (
        [round(math.log10(value)) for value in values]
        for values in (accuracy.concentrations, accuracy.totals)
    )
    digits = np.floor(accuracy.digits).T
    colours = colormaps["RdYlBu"].with_extremes(bad=GREY)
    mesh = axes.pcolormesh(across, up, digits, cmap=colours, vmin=0, vmax=accuracy.most)
    for (j, i), value in np.ndenumerate(digits):
        if not math.isnan(value):
            ink = "black" if 0.2 < value / accuracy.most < 0.8 else "white"
            axes.text(across[i], up[j], str(int(value)), c=ink, ha="center", va="center", size=7)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True))
        axis.set_major_formatter("$10^{{{x:.0f}}}$")
    axes.set(xlabel="concentration A, the sum of alpha", ylabel="total count n")
    title = f"Correct digits of logpmf: {label(accuracy.name, 45)}, {accuracy.dtype}"
    axes.set_title(title, fontfamily=fonts_for([title]))
    figure.colorbar(mesh, aspect=30, pad=0.02, ticks=MaxNLocator(integer=True))
    return figure
