"""One run of FT-MOEA or FT-MOEA-CM on a generated data set, as plain data for its record."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ftmoea.data import FailureTable
from ftmoea.data.packing import pack, unpack
from ftmoea.data.simulate import complete_table
from ftmoea.errors import InputError
from ftmoea.search.moea import Generation, Settings, evolve, score
from ftmoea.tree.expression import parse_expression

EXAMPLE_ROWS = (1, 2, 24, 128)  # those that Table 1 prints


def generate(dataset: Mapping[str, str]) -> FailureTable:
    """Section 3.2: every row, with p = 0.5 and N = 250,000. All seeds see the same table."""
    return complete_table(parse_expression(dataset["tree"]), seed=0)


def flip(table: FailureTable, noise: float, seed: int) -> FailureTable:
    """The table with the top event reversed in a share `noise` of its rows."""
    if not 0 <= noise <= 1:
        raise InputError(f"noise is a share of the rows, from 0 to 1, not {noise}")
    flipped = np.random.default_rng(seed).permutation(table.rows) < round(noise * table.rows)
    return replace(table, top=table.top ^ pack(flipped))


def run(
    dataset: Mapping[str, str],
    noise: float,
    objectives: Sequence[str],
    variant: Mapping[str, Any],
    search: Mapping[str, Any],
    workers: int,
    seed: int,
) -> dict[str, Any]:
    """`error` is φ_d against the clean table; the history's metrics are against the one seen."""
    clean = generate(dataset)
    settings = Settings(tuple(objectives), seed=seed, jobs=workers, **variant, **search)
    evolution = evolve(flip(clean, noise, seed), settings)
    if evolution.cut_short:
        raise KeyboardInterrupt  # the search caught Ctrl-C, and half a run must leave no record
    return {
        "tree": str(evolution.tree),
        "size": evolution.size,
        "error": score(evolution.tree, clean)["phi_d"],
        "generations": evolution.generations,
        "seconds": evolution.seconds,
        "workers": evolution.workers,
        "history": _plain(evolution.history),
    }


def describe(dataset: Mapping[str, str]) -> dict[str, Any]:
    """What Tables 1 and 2 say of a data set."""
    tree, table = parse_expression(dataset["tree"]), generate(dataset)
    kinds = Counter(gate.kind.value for gate in tree.gates.values())
    bits = np.array([unpack(column, table.rows) for column in [*table.columns, table.top]], int)
    in_papers_order = np.lexsort(bits[-2::-1])  # the first event changes slowest
    rows = np.column_stack(
        [np.arange(table.rows) + 1, np.c_[bits.T, table.counts][in_papers_order]]
    )
    return {
        "events": len(table.events),
        "gates": len(tree.gates),
        "and": kinds["AND"],
        "or": kinds["OR"],
        "rows": table.rows,
        "observations": table.observations,
        "size": tree.size,
        "excerpt": [
            dict(zip(["Ob.", *table.events, "TE", "Count"], row, strict=True))
            for row in rows[np.isin(rows[:, 0], EXAMPLE_ROWS)].tolist()
        ],
    }


def _plain(history: Sequence[Generation]) -> list[dict[str, Any]]:
    return [
        {**vars(step), "tree": str(step.tree), "size": step.size, "metrics": dict(step.metrics)}
        for step in history
    ]
