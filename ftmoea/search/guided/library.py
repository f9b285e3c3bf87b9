"""The pieces that an edit can add to a tree: every event, and the subtrees of a known tree."""

from typing import NamedTuple

import numpy as np

from ftmoea.data.packing import Words, transpose
from ftmoea.search.bits import Floats, Ints
from ftmoea.search.genome import Genome, gate_mask
from ftmoea.search.guided.cost import Code
from ftmoea.search.guided.evidence import Evidence
from ftmoea.search.guided.rewriting import subtree_hashes
from ftmoea.search.guided.signals import propagate

_MOST_SUBTREES = 2048  # every step of growth looks at all pieces


class Library(NamedTuple):
    """Piece p is nodes[starts[p] : ends[p]]. `nodes` is the known tree, and then the events."""

    nodes: Genome
    starts: Ints
    ends: Ints
    hashes: Words
    bits: Floats  # the cost of a copy, which is infinite for a piece not to be used
    columns: Words  # [piece, word]
    rows: Words  # the same bits, as [row, pieces / 64]


def stock(evidence: Evidence, tree: Genome, code: Code) -> Library:
    events = np.arange(len(evidence.columns))
    signals = propagate(evidence, tree)
    nodes = np.concatenate([tree, events], dtype=np.int32)
    ends = np.concatenate([signals.ends, len(tree) + events + 1])
    hashes = subtree_hashes(nodes, ends)
    gates = np.flatnonzero(signals.ends > np.arange(len(tree)) + 1)
    gates = gates[np.unique(hashes[gates], return_index=True)[1][:_MOST_SUBTREES]]
    columns = np.concatenate([evidence.columns, signals.values[gates]])
    del signals
    # Bands of 64 pieces that hold events alone are in the evidence already.
    bands = len(events) // 64
    rows = np.hstack([evidence.rows[:, :bands], transpose(columns[64 * bands :])])
    starts = np.concatenate([len(tree) + events, gates])
    spent = np.append(0, np.cumsum(np.where(gate_mask(nodes), code.gate, code.leaf)))
    bits = spent[ends[starts]] - spent[starts]
    return Library(nodes, starts, ends[starts], hashes[starts], bits, columns, rows)
