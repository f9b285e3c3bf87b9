"""What the search is asked to minimise on a table."""

from dataclasses import dataclass
from math import log2

import numpy as np

from ftmoea.data import FailureTable
from ftmoea.errors import NoTreeFitsError
from ftmoea.search.guided.cost import Code
from ftmoea.search.guided.evidence import Evidence, lay_out, totals
from ftmoea.search.moea.cut_sets import is_monotone

_EXACT = 1e6  # bits an error: more than any edit costs


@dataclass(frozen=True)
class Problem:
    table: FailureTable
    evidence: Evidence
    code: Code  # by which trees are chosen
    lure: Code  # by which descents are led: it rewards a start, and taking out repeated events

    @classmethod
    def of(cls, table: FailureTable, seed: int) -> "Problem":
        """A complete, monotone table must be explained in full, so there its counts play no part."""
        events, dissent = len(table.events), int(table.dissent.sum())
        exact = table.is_complete and not dissent and is_monotone(table.top, events)
        weights = np.ones(table.rows, np.int64) if exact else table.counts - 2 * table.dissent
        if not weights.any():
            raise NoTreeFitsError(
                "no fault tree fits: the top event is unrelated to the events "
                "(in every row, it occurs as often as not)"
            )
        evidence = lay_out(table, weights, np.random.default_rng(seed))
        node = log2(events) + 2
        code = Code(node, node, _EXACT * exact, False, *totals(evidence), dissent)
        return cls(table, evidence, code, code._replace(gate=node / 3, toll=0.0, by_verdict=True))
