"""The paper's tables beside ours, and those that one split cannot give."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bddnn.selection.characteristics import ELEVEN
from bddnn.selection.network import Array
from experiments.bartlett import paper
from experiments.bartlett.corpus import FEWEST_EVENTS, MOST_EVENTS
from experiments.bartlett.summary import SCHEMES, Study, ordering_of, ranks, spearman
from experiments.bartlett.trial import HIDDEN, KEPT
from experiments.claims import mean
from experiments.exhibit import Exhibit
from experiments.results import Summaries

LEARNERS = {
    "all": f"network, all {len(ELEVEN)} inputs",
    f"top {KEPT}": f"{KEPT}-{HIDDEN}-{len(SCHEMES)} network, top {KEPT} inputs",
    "bottom": f"{KEPT}-{HIDDEN}-{len(SCHEMES)} network, bottom {KEPT} inputs",
    "forest": f"random forest, all {len(ELEVEN)} inputs",
}


def corpus(summaries: Summaries) -> Exhibit:
    orderings = summaries["corpus"]
    trees = orderings.trees.iloc[0]
    tied = 1 - orderings.best_alone[:-1].sum() / trees
    table = {
        "Scheme": [*range(1, len(SCHEMES) + 1), ""],
        "Ordering": orderings.ordering,
        "Best or tied": (orderings.best / trees).map("{:.1%}".format),
        "Best alone": (orderings.best_alone / trees).map("{:.1%}".format),
        "Median nodes": orderings.median_nodes.map("{:g}".format),
        "Regret": orderings.regret.map("{:.3f}".format),
    }
    caption = (
        f"The paper's trees are unpublished, so ours differ: {trees:,} random trees of "
        f"{FEWEST_EVENTS} to {MOST_EVENTS} events, with AND and OR gates and repeated events. "
        "A choice is correct when no other ordering gives fewer nodes. Trees on which all six tie "
        f"are left out; on {tied:.0%} of the rest, two or more tie for best. "
        "Regret is the geometric mean of nodes over the fewest. The orderings and "
        "characteristics are our reading of the paper, which defines them only by reference. "
        "The last row is not in the paper: it chooses among the six, with no training, by the "
        "[size estimate](../docs/orderings.md#estimating-the-size-of-a-bdd)."
    )
    return Exhibit("The trees, and where each ordering wins", caption, pd.DataFrame(table))


def jacobians(summaries: Summaries) -> Exhibit:
    study, _ = Study.both(summaries)
    ours = np.array([*(study.by_input(scheme)[0] for scheme in SCHEMES), study.sensitivity()[0]])
    theirs = [*paper.BY_SCHEME.T, paper.AVERAGE]
    table = {"Input": [f"{number}: {name}" for number, name in enumerate(ELEVEN)]} | {
        heading.capitalize(): [f"{a:.4f} ({b:.4f})" for a, b in zip(own, other, strict=True)]
        for heading, own, other in zip([*SCHEMES, "average"], ours, theirs, strict=True)
    }
    caption = (
        f"Mean |J| by equation 5 over the first seed's {study.label}, with the paper's in "
        f"parentheses. Validation chose {study.trials.hidden.iloc[0]} hidden nodes. Our inputs are "
        "standardised on the training trees, so J is the change in an output for one standard "
        "deviation of an input. The paper does not say how it scaled its inputs, nor which "
        "ordering has which scheme number, so compare ranks and not values."
    )
    return Exhibit("Table 1. Average Jacobian values", caption, pd.DataFrame(table))


def ranking(summaries: Summaries) -> Exhibit:
    study, large = Study.both(summaries)

    def ranked(values: Array) -> list[str]:
        return [f"{i}: {ELEVEN[i]} ({values[i]:.4f})" for i in np.argsort(-values, kind="stable")]

    columns = {
        "The paper": paper.AVERAGE,
        "Ours, first seed": study.sensitivity()[0],
        f"Ours, mean of {study.repeats}": study.sensitivity().mean(0),
        f"Ours, {large.label}": large.sensitivity().mean(0),
    }
    table = {"Rank": range(1, len(ELEVEN) + 1)} | {k: ranked(v) for k, v in columns.items()}
    first, seeds, folds = (spearman(ours, paper.AVERAGE) for ours in [*columns.values()][1:])
    caption = (
        "Inputs by their mean |J| over all outputs. Spearman's correlations of our three rankings "
        f"with the paper's are {first:.2f}, {seeds:.2f} and {folds:.2f}."
    )
    return Exhibit("Table 2. Ranked Jacobian results", caption, pd.DataFrame(table))


def choices(summaries: Summaries) -> Exhibit:
    study, large = Study.both(summaries)
    tested = study.trials.test_trees.iloc[0]
    names = LEARNERS | {scheme: f"always {ordering_of(scheme)}" for scheme in SCHEMES}
    reported = dict.fromkeys(["all", f"top {KEPT}"], f"{paper.CORRECT} of {paper.TESTED}")
    rows = [
        {
            "Chooser": name,
            "The paper": reported.get(chooser, ""),
            "First seed": f"{study.chosen(chooser, 'correct')[0]} of {tested}",
            f"Of {tested}, {study.repeats}": f"{mean(study.chosen(chooser, 'correct')):.1f}",
            f"%, {large.label}": f"{mean(large.accuracy(chooser)):.1f}",
            f"Regret, {large.label}": f"{mean(large.chosen(chooser, 'regret')):.3f}",
        }
        for chooser, name in names.items()
    ]
    correct = study.chosen("all", "correct")
    caption = (
        f"Each seed has its own {study.label} and {tested} test trees; with all inputs, one "
        f"seed's score is anywhere from {correct.min()} to {correct.max()}. The last two columns "
        f"cross-validate over all the trees in {large.repeats}; folds share training trees, so "
        "their intervals are somewhat narrow. A fifth of the training trees decide when to stop "
        "and, for the first row, the hidden size. Each trial ranks the inputs anew, and no test "
        "tree takes part in training, scaling, ranking or those decisions. The bottom inputs "
        "and the forest are controls, which the paper does not have."
    )
    return Exhibit("Correct choices", caption, pd.DataFrame(rows))


def agreement(summaries: Summaries) -> Exhibit:
    def in_own_units(study: Study) -> Array:
        return study.sensitivity() / study.by_input("deviation")

    def by_range(study: Study) -> Array:
        return in_own_units(study) * study.by_input("range")

    def with_another(study: Study) -> Array:
        half = len(study.trials) // 2
        return spearman(study.sensitivity()[:half], study.sensitivity()[-half:])

    def in_common(study: Study) -> Array:
        return ((ranks(study.sensitivity()) <= KEPT) & (ranks(paper.AVERAGE) <= KEPT)).sum(1)

    measures: dict[str, Callable[[Study], Array]] = {
        "ρ with another trial's ranking": with_another,
        "ρ with permutation importance": lambda s: spearman(
            s.sensitivity(), s.by_input("permutation")
        ),
        "ρ with the paper's": lambda s: spearman(s.sensitivity(), paper.AVERAGE),
        f"Inputs shared with the paper's top {KEPT}": in_common,
        "J for an input's range: ρ with ours": lambda s: spearman(by_range(s), s.sensitivity()),
        "J for an input's range: ρ with the paper's": lambda s: spearman(
            by_range(s), paper.AVERAGE
        ),
        "J for one unit: ρ with ours": lambda s: spearman(in_own_units(s), s.sensitivity()),
        "J for one unit: ρ with the paper's": lambda s: spearman(in_own_units(s), paper.AVERAGE),
    }
    table = {"Our Jacobian ranking": list(measures)} | {
        f"{study.label}, {study.repeats}": [f"{mean(f(study)):.2f}" for f in measures.values()]
        for study in Study.both(summaries)
    }
    caption = (
        "Means over trials; ρ is Spearman's rank correlation. Permutation importance is the growth "
        "of the same network's squared error when one input is shuffled among its training trees. "
        "The last four rows differentiate the same networks in other units: inputs scaled from 0 "
        "to 1, and inputs as they are. Folds share most of their training trees, which makes their "
        "rankings agree more than independent ones would."
    )
    return Exhibit("How far the ranking can be trusted", caption, pd.DataFrame(table))
