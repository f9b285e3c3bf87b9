"""The failure table: which events occurred, whether the system failed, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ftmoea.data.evaluate import evaluate
from ftmoea.data.packing import Words, pack, transpose, unpack
from ftmoea.errors import InputError
from ftmoea.tree import FaultTree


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
        keys = transpose(columns)[: len(failed)]
        order = _ascending(keys)
        keys = keys[order]
        starts = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)])
        total = np.add.reduceat(weights[order], starts)
        failures = np.add.reduceat((weights * failed)[order], starts)
        ever_failed = np.logical_or.reduceat(failed[order], starts)
        majority = np.where(2 * failures == total, ever_failed, 2 * failures > total)
        return cls(
            tuple(events),
            transpose(keys[starts])[: len(events)],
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

    @property
    def failures(self) -> NDArray[np.int64]:
        """[row]: the observations in which the top event occurred."""
        return np.where(unpack(self.top, self.rows), self.counts - self.dissent, self.dissent)

    def predict(self, tree: FaultTree) -> Words:
        """The rows in which `tree` fails. Events are matched by name."""
        columns = dict(zip(self.events, self.columns, strict=True))
        if missing := [event for event in tree.events if event not in columns]:
            raise InputError(f"the table has no column for the tree's event {missing[0]!r}")
        return evaluate(tree, columns, self.rows)[tree.top]

    def errors(self, tree: FaultTree) -> int:
        """The observations that `tree` gets wrong."""
        wrong = unpack(self.predict(tree) ^ self.top, self.rows)
        return int(np.where(wrong, self.counts - self.dissent, self.dissent).sum())


def _ascending(keys: Words) -> NDArray[np.intp]:
    """The order of rows of words, each read as one number whose lowest word comes first."""
    if keys.shape[1] == 1:
        return np.argsort(keys[:, 0])
    return np.argsort(keys[:, ::-1].astype(">u8").view(f"S{8 * keys.shape[1]}")[:, 0])
