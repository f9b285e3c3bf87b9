"""The benchmark's headline figures, and its picture."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from experiments.style import BLUE, GREEN, GREY, ORANGE, PAGE, VERMILION, figure, save

LARGE = 5_000  # nodes under the best of the six orderings
_CUDD = {"cudd_dynamic_nodes": "sifting while it builds", "cudd_best_start_nodes": "best start"}


def headlines(table: pd.DataFrame) -> Iterator[str]:
    solved = table[table.refusal.isna()]
    yield f"Solved {len(solved)} of {len(table)} trees, within {table.megabytes.max():,} MB."
    for row in table[table.refusal.notna()].itertuples():
        yield f"  {row.tree}, after {row.seconds:.0f} s: {row.refusal}"
    if len(checked := table.dropna(subset="right")):
        wrong = checked.tree[~checked.right.astype(bool)]
        yield f"Known values: {len(checked)} trees checked; wrong: {', '.join(wrong) or 'none'}."
    if len(both := table.dropna(subset="scram_seconds")):
        ours, theirs = both.seconds.sum(), both.scram_seconds.sum()
        yield (
            f"Time over the {len(both)} trees that SCRAM finishes: {ours:.1f} s against "
            f"{theirs:.1f} s, a ratio of {ours / theirs:.2f}."
        )
    if len(small := solved[solved.best_of_six_nodes < LARGE]):
        yield (
            f"The {len(small)} small trees take a median of {small.seconds.median():.2f} s, "
            f"and at most {small.seconds.max():.2f} s."
        )
    yield f"Auto against the best of six: {_ratio(solved.nodes, solved.best_of_six_nodes)}."
    yield f"High effort takes a median of {solved.high_seconds.median():.1f} s."
    large = solved[~(solved.best_of_six_nodes < LARGE)]
    for column, title in _CUDD.items():
        if solved[column].notna().any():
            yield (
                f"High effort against CUDD, {title}: larger on "
                f"{(solved.high_nodes > solved[column]).sum()} of {solved[column].count()} trees; "
                f"on the large ones, {_ratio(large.high_nodes, large[column])}."
            )


def _ratio(ours: pd.Series, theirs: pd.Series) -> str:
    ratios = (ours.clip(lower=1) / theirs.clip(lower=1)).dropna()
    if ratios.empty:
        return "no tree to compare"
    return f"a geometric mean of {np.exp(np.log(ratios).mean()):.2f} over {len(ratios)} trees"


def draw(table: pd.DataFrame, timeout: float, path: Path) -> None:
    """Each tree's nodes and time. A peer that was stopped is drawn at its time-out."""
    table = table[table.refusal.isna()].sort_values("high_nodes")
    made, (nodes, seconds) = figure(2, width=PAGE, height=4.6, sharex=True)
    for column, label, colour, marker in [
        ("best_of_six_nodes", "best of the six orderings", GREY, "s"),
        ("cudd_dynamic_nodes", "CUDD, sifting while it builds", VERMILION, "^"),
        ("cudd_best_start_nodes", "CUDD, sifting from the best start", ORANGE, "v"),
        ("nodes", "auto", BLUE, "o"),
        ("high_nodes", "--effort high", GREEN, "D"),
    ]:
        if table[column].notna().any():
            nodes.plot(table.tree, table[column], marker, color=colour, label=label)
    seconds.plot(table.tree, table.seconds, "o", color=BLUE, label="auto")
    if table.scram_seconds.notna().any():
        stopped = table.tree[table.scram_seconds.isna()]
        seconds.plot(table.tree, table.scram_seconds, "^", color=VERMILION, label="SCRAM")
        seconds.plot(stopped, [timeout] * len(stopped), "x", color=VERMILION, label="unfinished")
    nodes.set(yscale="log", ylabel="BDD nodes")
    seconds.set(yscale="log", ylabel="seconds, whole process")
    seconds.tick_params("x", rotation=90)
    for axes in (nodes, seconds):
        axes.legend(loc="upper left")
    save(made, path)
