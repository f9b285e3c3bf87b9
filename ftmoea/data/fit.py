"""How well a tree accounts for a table's observations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ftmoea.data.cut_sets import CutSet, leading_cut_sets
from ftmoea.data.packing import unpack
from ftmoea.data.table import FailureTable
from ftmoea.tree import FaultTree

LEADING = 10  # cut sets, and unexplained rows


@dataclass(frozen=True)
class Confusion:
    """Observations, by whether the tree fails and whether the system did."""

    true_positives: int
    false_positives: int  # the tree fails, and the system did not
    false_negatives: int  # the system failed, and the tree does not
    true_negatives: int

    @classmethod
    def of(cls, tree: FaultTree, table: FailureTable) -> "Confusion":
        fails = unpack(table.predict(tree), table.rows)
        failed, worked = table.outcomes
        cells = failed[fails], worked[fails], failed[~fails], worked[~fails]
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def errors(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def observations(self) -> int:
        return self.errors + self.true_positives + self.true_negatives

    @property
    def error_rate(self) -> float:
        return self.errors / self.observations


@dataclass(frozen=True)
class Unexplained:
    """Observations of one row that the tree gets wrong."""

    events: tuple[str, ...]  # those that occurred
    failed: bool  # whether the system did
    observations: int
    out_of: int  # all observations of that row


@dataclass(frozen=True, eq=False)
class Fit:
    """A tree set against a table. Each part is worked out when it is first asked for."""

    tree: FaultTree
    table: FailureTable

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.tree, self.table)

    @cached_property
    def cut_sets(self) -> tuple[CutSet, ...]:
        """The leading minimal cut sets."""
        return leading_cut_sets(self.tree, self.table, LEADING)

    @cached_property
    def unexplained(self) -> tuple[Unexplained, ...]:
        """The rows with the most observations that the tree gets wrong."""
        table = self.table
        fails = unpack(table.predict(self.tree), table.rows)
        wrong = np.where(fails, table.counts - table.failures, table.failures)
        return tuple(
            Unexplained(
                table.occurred(row), not fails[row], int(wrong[row]), int(table.counts[row])
            )
            for row in np.argsort(-wrong, kind="stable")[:LEADING]
            if wrong[row]
        )

    @property
    def unused(self) -> tuple[str, ...]:
        """The table's events that the tree does without."""
        used = set(self.tree.events)
        return tuple(event for event in self.table.events if event not in used)
