"""The two kinds of panel that the figures are made of."""

import re
from collections.abc import Mapping

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from experiments.rusnac.summary import Runs
from experiments.style import BLACK, COLOURS

ERROR = r"Error $\varphi_d$ (share of observations)"


def colour(setup: str) -> str:
    """A method's own colour. Every other set of objectives is black."""
    return COLOURS.get(setup, BLACK)


def typeset(text: str) -> str:
    return re.sub(r"φ_(\w)", r"$\\varphi_\1$", text)


def band(
    axes: Axes, curves: NDArray[np.float64], ink: str, width: float = 1.3, ticks: int = 5
) -> None:
    """The mean of [run, generation], between its dotted minimum and maximum."""
    axes.plot(curves.mean(axis=0), color=ink, linewidth=width)
    for extreme in curves.min(axis=0), curves.max(axis=0):
        axes.plot(extreme, color=ink, linestyle=":", linewidth=0.7 * width)
    axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 2.5, 5, 10]))


def error_scale(axes: Axes) -> None:
    """Logarithmic, so that the last few wrong rows show, and yet with room for zero."""
    axes.set_yscale("symlog", linthresh=0.001, linscale=0.6)
    axes.set_yticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.001", "0.01", "0.1", "1"])
    axes.set_ylim(-0.0003, 1)
    axes.minorticks_off()


def label(made: Figure, x: str, y: str, legend: Mapping[str, str] | None = None) -> None:
    """Labels that all panels share, and a legend of names and colours above them."""
    made.supxlabel(x, fontsize="medium")
    made.supylabel(y, fontsize="medium")
    if legend:
        handles = [Line2D([], [], color=ink, label=typeset(name)) for name, ink in legend.items()]
        made.legend(
            handles=handles, loc="outside upper center", ncols=2, columnspacing=1, handlelength=1.3
        )


def effort(axes: Axes, groups: Mapping[str, Runs]) -> None:
    """A row for each group: every run's generations to an exact tree, and their mean."""
    for place, runs in enumerate(groups.values()):
        ink, exact = colour(runs["setup"][0]), runs["exact"]
        x, y = runs["to_exact"], place + np.linspace(-0.25, 0.25, len(runs))
        axes.plot(x[exact], y[exact], "o", color=ink, markersize=2.5, markeredgewidth=0)
        axes.plot(x[~exact], y[~exact], "x", color=ink, markersize=2.5, markeredgewidth=0.6)
        axes.vlines(x.mean(), place - 0.4, place + 0.4, color=ink, linewidth=1)
        if place % 2:
            axes.axhspan(place - 0.5, place + 0.5, color="0.94", linewidth=0, zorder=0)
    axes.set_yticks(range(len(groups)), [typeset(name) for name in groups])
    limit = runs["max_generations"][0]
    axes.set(ylim=(len(groups) - 0.5, -0.5), xscale="symlog")
    axes.set_xticks(ticks := [limit // 10, 3 * limit // 10, limit], map(str, ticks))
    axes.set_xlim(min(limit / 25, axes.dataLim.xmin), 1.25 * limit)
    axes.minorticks_off()
    axes.tick_params(axis="y", length=0)
    sns.despine(ax=axes, left=True)
