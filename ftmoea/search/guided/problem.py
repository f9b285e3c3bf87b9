"""What the search is asked to minimise on a table."""

from dataclasses import dataclass
from math import log2

import numpy as np

from ftmoea.data import FailureTable
from ftmoea.data.packing import unpack
from ftmoea.errors import NoTreeFitsError
from ftmoea.search.cut_sets import why_not_monotone
from ftmoea.search.guided.cost import Code
from ftmoea.search.guided.evidence import Evidence, lay_out, totals

EXACT = 1e6  # bits an error: more than any edit costs


@dataclass(frozen=True)
class Problem:
    table: FailureTable
    evidence: Evidence
    code: Code  # by which trees are chosen
    odds: Code  # the same prices, but any tree that raises the odds of failure saves bits
    lure: Code  # by which descents are led: `odds` with cheap gates, which favours factoring

    @classmethod
    def of(cls, table: FailureTable, seed: int) -> "Problem":
        """A complete, monotone table must be explained in full, so its counts play no part."""
        events, top = len(table.events), unpack(table.top, table.rows).astype(np.int64)
        exact = why_not_monotone(table) is None
        failures, survivals = (top, 1 - top) if exact else table.outcomes
        if not failures.any() or not survivals.any():
            raise NoTreeFitsError(
                "no fault tree fits: the top event is constant "
                f"(it occurs in {'every' if failures.any() else 'no'} observation)"
            )
        evidence = lay_out(table, failures, survivals, np.random.default_rng(seed))
        node = log2(events) + 2
        code = Code(node, node, EXACT * exact, False, *totals(evidence))
        odds = code._replace(toll=0.0, by_verdict=True)
        return cls(table, evidence, code, odds, odds._replace(gate=node / 3))
