"""A table laid out so that weighing any set of rows is a few runs of popcounts."""

from typing import NamedTuple

import numpy as np

from ftmoea.data import FailureTable
from ftmoea.data.packing import Words, pack, transpose, unpack
from ftmoea.search.bits import Ints, inner, popcount


class Evidence(NamedTuple):
    """Rows in strata of whole words. The rows of a stratum share a top event and a weight.

    A row that failed 5 times and survived once is listed in the strata of weights 4, 1 and -1.
    Each stratum is shuffled, so any stretch of it is a fair sample.
    """

    columns: Words  # [event, word]
    rows: Words  # the same bits, as [row, events / 64]
    top: Words
    present: Words  # the rows that are no padding
    borders: Ints  # stratum s is the words from borders[s] to borders[s + 1]
    weights: Ints  # [stratum]: positive for failures, negative for survivals


def lay_out(
    table: FailureTable, failures: Ints, survivals: Ints, random: np.random.Generator
) -> Evidence:
    """The table's rows, each counted so many times as a failure and as a survival."""
    order = random.permutation(table.rows)
    strata = {
        sign << bit: order[(weights >> bit) % 2 == 1]
        for sign, weights in ((1, failures[order]), (-1, survivals[order]))
        for bit in range(int(weights.max()).bit_length())
    }
    return _stack(transpose(table.columns), len(table.events), strata)


def restrict(evidence: Evidence, rows: Words) -> Evidence:
    """The evidence of some of the rows alone."""
    chosen = np.flatnonzero(unpack(rows, len(evidence.rows)))
    parts = np.split(chosen, np.searchsorted(chosen, 64 * evidence.borders[1:-1]))
    strata = dict(zip(evidence.weights.tolist(), parts, strict=True))
    return _stack(evidence.rows, len(evidence.columns), strata)


def _stack(rows: Words, events: int, strata: dict[int, Ints]) -> Evidence:
    strata = {weight: members for weight, members in strata.items() if len(members)}
    padded = [np.r_[members, np.full(-len(members) % 64, -1)] for members in strata.values()]
    listed, lengths = np.concatenate(padded), [len(members) for members in padded]
    rows, weights = rows[listed], np.array(list(strata))
    return Evidence(
        transpose(rows)[:events],
        rows,
        pack(np.repeat(weights > 0, lengths)),
        pack(listed >= 0),
        np.cumsum([0, *lengths]) // 64,
        weights,
    )


def totals(evidence: Evidence) -> tuple[int, int]:
    """The weights of all failures and of all survivals."""
    members = np.add.reduceat(np.bitwise_count(evidence.present), evidence.borders[:-1], dtype=int)
    weights = members * evidence.weights
    return int(weights[weights > 0].sum()), -int(weights[weights < 0].sum())


@inner
def count(rows: Words) -> int:
    total = 0
    for word in range(len(rows)):
        total += popcount(rows[word])
    return total


@inner
def weigh(evidence: Evidence, rows: Words) -> tuple[int, int]:
    """The weights of the failures and of the survivals among `rows`, which holds no padding."""
    failures = survivals = 0
    for stratum, weight in enumerate(evidence.weights):
        members = count(rows[evidence.borders[stratum] : evidence.borders[stratum + 1]])
        failures += max(weight, 0) * members
        survivals += max(-weight, 0) * members
    return failures, survivals
