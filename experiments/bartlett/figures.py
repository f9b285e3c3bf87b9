"""What repeating the paper's experiment shows."""

import numpy as np
from matplotlib.axes import Axes

from bddnn.selection.characteristics import ELEVEN
from experiments.bartlett import paper
from experiments.bartlett.summary import Study, ordering_of, ranks
from experiments.bartlett.trial import HIDDEN, KEPT
from experiments.claims import mean
from experiments.exhibit import Exhibit
from experiments.results import Summaries
from experiments.style import BLACK, BLUE, GREY, PAGE, VERMILION, figure


def stability(summaries: Summaries) -> Exhibit:
    studies = Study.both(summaries)
    rows = np.argsort(-paper.AVERAGE)
    places = np.arange(1, len(ELEVEN) + 1)
    made, panels = figure(1, 2, width=PAGE, height=2.9, sharey=True)
    for axes, study in zip(panels, studies, strict=True):
        shares = 100 * (ranks(study.sensitivity())[:, rows, None].round() == places).mean(0)
        cells = axes.pcolormesh(places, places, shares, cmap="Blues", vmin=0, vmax=100)
        marks = axes.plot(places, places, "x", color=VERMILION, label="rank in the paper")
        axes.axvline(KEPT + 0.5, color=GREY, linewidth=0.8, linestyle=":")
        axes.set(title=f"{study.label}, {study.repeats}", xticks=places)
        axes.set_xlabel("Rank by mean |J| (1 is the most influential)")
    panels[0].set_yticks(places, [ELEVEN[row] for row in rows])
    panels[0].invert_yaxis()
    made.colorbar(cells, ax=panels, label="Trials with that rank (%)")
    made.legend(handles=marks, loc="outside lower right")
    firsts = [np.bincount(study.sensitivity().argmax(1)) for study in studies]
    caption = "Where each input ranks, in the paper's order. Left of the dotted line it is kept. "
    caption += " ".join(
        f"With {study.label}, “{ELEVEN[first.argmax()]}” comes first most often, in {first.max()} "
        f"of {study.repeats}."
        for study, first in zip(studies, firsts, strict=True)
    )
    return Exhibit("Stability of the ranking", caption, made)


def inputs_kept(summaries: Summaries) -> Exhibit:
    studies = Study.both(summaries)
    made, panels = figure(1, 2, width=PAGE, height=2.6, sharey=True)
    for axes, study in zip(panels, studies, strict=True):
        _draw_accuracy(axes, study)
    panels[0].set_ylabel("Correct choices (%)")
    made.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    singles = " and ".join(dict.fromkeys(ordering_of(study.best_single()) for study in studies))
    caption = (
        f"Networks with {HIDDEN} hidden nodes, retrained on each trial's highest-ranked inputs. "
        "Bars and bands are 95% intervals. The best single ordering, picked with hindsight on the "
        f"test trees, is {singles}."
    )
    return Exhibit("Accuracy against the number of inputs kept", caption, made)


def _draw_accuracy(axes: Axes, study: Study) -> None:
    counts = range(1, len(ELEVEN) + 1)
    single = mean(study.accuracy(study.best_single()))
    axes.axhspan(single.low, single.high, color=GREY, alpha=0.2, linewidth=0)
    axes.axhline(single.value, color=BLACK, linestyle="--", label="best single ordering")
    found = [mean(study.accuracy(f"top {count}")) for count in counts]
    values, margins = [i.value for i in found], [i.high - i.value for i in found]
    axes.errorbar(counts, values, margins, fmt="o-", color=BLUE, capsize=2, label="our network")
    reported = [100 * paper.CORRECT / paper.TESTED] * 2
    label = "the paper's, on its own trees"
    axes.plot([KEPT, len(ELEVEN)], reported, "x", color=VERMILION, markersize=6, label=label)
    axes.set(title=f"{study.label}, {study.repeats}", xlabel="Inputs kept", xticks=counts)
