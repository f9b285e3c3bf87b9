"""A tree's leading minimal cut sets, found from the observed failures.

A tree may have too many cut sets to list, but each failure leads to one: take its events away one
by one for as long as the tree still fails. That is done for all rows at once.
"""

from dataclasses import dataclass

import numpy as np

from ftmoea.data.evaluate import evaluate, output
from ftmoea.data.packing import Words, pack, unpack, weighted_sums
from ftmoea.data.table import FailureTable
from ftmoea.tree import FaultTree, Kind


@dataclass(frozen=True)
class CutSet:
    """A minimal cut set, and the observed failures in which all its events occurred."""

    events: tuple[str, ...]
    explains: int
    alone: int  # those of them in which no other minimal cut set occurred


def leading_cut_sets(tree: FaultTree, table: FailureTable, limit: int) -> tuple[CutSet, ...]:
    """Up to `limit` cut sets, by the failures that each alone explains. None under NOT or XOR."""
    explained = unpack(table.predict(tree), table.rows) & (table.failures > 0)
    coherent = all(gate.kind not in (Kind.NOT, Kind.XOR) for gate in tree.gates.values())
    if not (coherent and tree.events and explained.any()):
        return ()
    rows, weights = int(explained.sum()), table.failures[explained]
    used = set(tree.events)
    observed = {
        event: pack(unpack(column, table.rows)[explained])
        for event, column in zip(table.events, table.columns, strict=True)
        if event in used
    }
    events, columns = list(observed), np.array(list(observed.values()))
    failures = _Failures(tree, observed, rows)

    # A row has just one minimal cut set if the events that it cannot do without form a cut set.
    needed = {event: ~failures.without(event)[tree.top] & observed[event] for event in events}
    sole = unpack(evaluate(tree, needed, rows)[tree.top], rows)
    for rarest in np.argsort(weighted_sums(columns, weights), kind="stable"):
        failures.take_away(events[rarest])
    reduced = np.array([failures.values[event] for event in events])
    found = FailureTable.from_columns(events, reduced, sole, weights)

    leading = []
    for row in np.lexsort((-found.counts, -found.failures))[:limit]:
        members = found.occurred(row)
        contained = np.bitwise_and.reduce([failures.every, *(observed[e] for e in members)])
        explains = int(weighted_sums(contained, weights))
        leading.append(CutSet(members, explains, int(found.failures[row])))
    return tuple(sorted(leading, key=lambda cut_set: (-cut_set.alone, -cut_set.explains)))


class _Failures:
    """Rows in which the tree fails, with the value of each of its events and gates."""

    def __init__(self, tree: FaultTree, columns: dict[str, Words], rows: int) -> None:
        self.tree = tree
        self.every = pack(np.ones(rows, bool))
        self.values = evaluate(tree, columns, rows)
        self.inputs = {name: set(gate.inputs) for name, gate in tree.gates.items()}

    def without(self, event: str) -> dict[str, Words]:
        """The values of `event` and of the gates above it, had it not occurred."""
        changed = {event: np.zeros_like(self.every)}
        for name, gate in self.tree.gates.items():
            if not changed.keys().isdisjoint(self.inputs[name]):
                inputs = [changed.get(child, self.values[child]) for child in gate.inputs]
                changed[name] = output(gate, inputs, self.every)
        return changed

    def take_away(self, event: str) -> None:
        """Clear `event` in the rows where the tree fails without it."""
        changed = self.without(event)
        needed = ~changed[self.tree.top]
        for name, value in changed.items():
            self.values[name] = self.values[name] & (value | needed)
