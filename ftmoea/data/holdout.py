"""Keeping observations back from the search, to measure a tree on them."""

from dataclasses import dataclass

import numpy as np

from ftmoea.data.fit import Confusion
from ftmoea.data.table import FailureTable
from ftmoea.errors import InputError
from ftmoea.tree import FaultTree

_EXACT_DRAW_LIMIT = 10**9  # NumPy's, for drawing without replacement


@dataclass(frozen=True)
class Holdout(Confusion):
    """A tree's results on the observations that were kept back."""

    new_observations: int  # those whose combination of events the search never saw
    new_errors: int


@dataclass(frozen=True)
class Split:
    """A table in two parts.

    Observations are drawn, not distinct rows: so a table with counts splits as its log would, and
    the error on the second part estimates the error in service.
    """

    training: FailureTable
    held_out: FailureTable
    new: FailureTable  # the part of `held_out` whose rows `training` lacks

    @classmethod
    def of(cls, table: FailureTable, fraction: float, seed: int) -> "Split":
        size = round(fraction * table.observations) if 0 < fraction < 1 else 0
        if not 0 < size < table.observations:
            raise InputError(
                f"a holdout of {fraction} leaves one part of the {table.observations:,} "
                "observations empty: give a fraction between 0 and 1, such as 0.2"
            )
        rng = np.random.default_rng(seed)
        whole = table.outcomes
        if table.observations < _EXACT_DRAW_LIMIT:
            held = rng.multivariate_hypergeometric(whole.ravel(), size).reshape(whole.shape)
        else:
            held = rng.binomial(whole, fraction)
        seen = (whole - held).sum(axis=0) > 0
        return cls(
            table.recounted(whole - held, seen | (table.counts == 0)),
            table.recounted(held, held.sum(axis=0) > 0),
            table.recounted(held, (table.counts > 0) & ~seen),
        )

    def measure(self, tree: FaultTree) -> Holdout:
        return Holdout(
            **vars(Confusion.of(tree, self.held_out)),
            new_observations=self.new.observations,
            new_errors=self.new.errors(tree),
        )
