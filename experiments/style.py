"""One look for every figure: sized for a two-column paper, in colours that all readers can tell."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from ftmoea.output import atomic

COLUMN, PAGE = 3.4, 7.0  # widths in inches
DPI = 200

# Okabe and Ito's palette.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
SKY, PURPLE, YELLOW, BLACK, GREY = "#56B4E9", "#CC79A7", "#F0E442", "#000000", "#8C8C8C"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, SKY, PURPLE, YELLOW, BLACK)

# A method keeps its colour in every figure.
COLOURS = {
    "FT-MOEA": VERMILION,
    "FT-MOEA-CM": BLUE,
    "guided search": GREEN,
    "decision tree": ORANGE,
    "boosting": PURPLE,
}


def figure(
    rows: int = 1, columns: int = 1, *, width: float = COLUMN, height: float = 2.3, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`, in the shared style and without pyplot."""
    mpl.rcParams.update(sns.axes_style("ticks"))
    mpl.rcParams.update(
        {
            "axes.prop_cycle": f"cycler(color={PALETTE})",
            "axes.spines.right": False,
            "axes.spines.top": False,
            "font.family": "DejaVu Sans",  # ships with matplotlib, so figures look alike anywhere
            "font.size": 8,
            "axes.titlesize": 8,
            "legend.frameon": False,
            "legend.title_fontsize": 7,
            "lines.linewidth": 1.3,
            "lines.markersize": 4,
            **dict.fromkeys(["legend.fontsize", "xtick.labelsize", "ytick.labelsize"], 7),
        }
    )
    made = Figure(figsize=(width, height), layout="constrained")
    return made, made.subplots(rows, columns, **options)


def save(made: Figure, path: Path) -> None:
    """Write a PNG whose bytes depend on the figure alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as temporary:
        made.savefig(temporary, format="png", dpi=DPI, metadata={"Software": None})
