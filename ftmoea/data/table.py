"""The failure table: which events occurred, whether the system failed, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ftmoea.data.packing import Words, pack, unpack


@dataclass(frozen=True, eq=False)
class FailureTable:
    """Distinct rows, bit-packed, in an order that does not depend on the order they came in.

    In a complete table, row r has event e exactly when bit e of r is set.
    """

    events: tuple[str, ...]
    columns: Words  # [event, word]
    top: Words  # [word]: the top event in most of a row's observations
    counts: NDArray[np.int64]  # [row]: its observations; a listed row may have none
    dissent: NDArray[np.int64]  # [row]: those of them that disagree with `top`

    @classmethod
    def from_columns(
        cls, events: Sequence[str], columns: Words, top: ArrayLike, counts: ArrayLike | None = None
    ) -> "FailureTable":
        """Merge equal rows. `columns` is packed; `top` and `counts` have one value a row."""
        failed = np.asarray(top, dtype=bool)
        weights = np.ones(len(failed), np.int64) if counts is None else np.asarray(counts, np.int64)
        keys = np.zeros((-(-len(events) // 64), len(failed)), np.uint64)
        for e, column in enumerate(columns):
            keys[e // 64] |= unpack(column, len(failed)).astype(np.uint64) << np.uint64(e % 64)
        order = np.lexsort(keys)
        keys = keys[:, order]
        starts = np.flatnonzero(np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
        total = np.add.reduceat(weights[order], starts)
        failures = np.add.reduceat((weights * failed)[order], starts)
        ever_failed = np.logical_or.reduceat(failed[order], starts)
        majority = np.where(2 * failures == total, ever_failed, 2 * failures > total)
        kept = order[starts]
        return cls(
            tuple(events),
            np.array([pack(unpack(column, len(failed))[kept]) for column in columns]),
            pack(majority),
            total,
            np.minimum(failures, total - failures),
        )

    @property
    def rows(self) -> int:
        return len(self.counts)

    @property
    def observations(self) -> int:
        return int(self.counts.sum())

    @property
    def is_complete(self) -> bool:
        """Whether every combination of events is listed."""
        return self.rows == 2 ** len(self.events)
