"""Edits that wait on the nodes of a tree, so that trying one recomputes a single path.

A rising edit ORs a conjunction of pieces into its node, and a falling one ANDs a clause into it.
A voting edit makes the term a further input of the gate instead. With no pieces the term is a
constant, so the same edits prune a node and shift a threshold.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ftmoea.data.packing import Words
from ftmoea.search.bits import Ints, inner, kernel
from ftmoea.search.genome import AND, OR, Genome, arity_of, gate, kind_of
from ftmoea.search.guided.evidence import Evidence
from ftmoea.search.guided.growth import narrow
from ftmoea.search.guided.library import Library
from ftmoea.search.guided.rewriting import put, threshold_of, tidy, voting_gate
from ftmoea.search.guided.signals import Signals, fire, movable


class Edits(NamedTuple):
    """Two for each of a tree's n nodes: edit i is node i's proposal, and edit n + i removes it."""

    rising: NDArray[np.bool_]
    voting: NDArray[np.bool_]
    starts: Ints  # an edit's term is pieces[start : end]
    ends: Ints
    pieces: Ints
    active: Ints  # [node]: the edit in force there, or -1


@kernel
def edits_for(library: Library, signals: Signals) -> Edits:
    nodes = len(signals.tree)
    rising, voting = np.zeros(2 * nodes, np.bool_), np.zeros(2 * nodes, np.bool_)
    for node in range(1, nodes):
        rising[nodes + node] = kind_of(signals.tree[signals.parents[node]]) == AND
    starts, ends = np.zeros(2 * nodes, np.int64), np.zeros(2 * nodes, np.int64)
    pieces = np.empty(16 * nodes + 2 * len(library.bits), np.int64)
    return Edits(rising, voting, starts, ends, pieces, np.full(nodes, -1))


@inner
def switch(
    evidence: Evidence,
    library: Library,
    signals: Signals,
    edits: Edits,
    node: int,
    edit: int,
    flipped: Words,
) -> None:
    """Put `edit` in force at `node`, and recompute the values above. `flipped` is scratch."""
    edits.active[node] = edit
    while node >= 0:
        fire(evidence, signals, node)
        edit, value = edits.active[node], signals.values[node]
        if edit >= 0:
            movable(signals, node, edits.rising[edit], edits.voting[edit], flipped)
            for piece in edits.pieces[edits.starts[edit] : edits.ends[edit]]:
                narrow(flipped, library.columns[piece], edits.rising[edit])
            for word in range(len(value)):
                value[word] ^= flipped[word]
        node = signals.parents[node]


@kernel
def rewrite(library: Library, tree: Genome, edits: Edits) -> Genome:
    """The tree with the edits in force carried out."""
    room = len(tree)
    for edit in edits.active:
        if edit >= 0:
            room += 2
            for piece in edits.pieces[edits.starts[edit] : edits.ends[edit]]:
                room += library.ends[piece] - library.starts[piece]
    out, length = np.empty(room, np.int32), 0
    for node in range(len(tree)):
        edit = edits.active[node]
        if edit >= 0:
            rising, term = edits.rising[edit], edits.pieces[edits.starts[edit] : edits.ends[edit]]
            if edits.voting[edit]:
                threshold = threshold_of(tree[node]) + (not rising)
                out[length] = voting_gate(threshold, arity_of(tree[node]) + 1)
            else:
                out[length] = gate(OR if rising else AND, 2)
            out[length + 1] = gate(AND if rising else OR, len(term))
            length += 2
            for piece in term:
                length = put(
                    out, length, library.nodes[library.starts[piece] : library.ends[piece]]
                )
        if edit < 0 or not edits.voting[edit]:
            out[length] = tree[node]
            length += 1
    return tidy(out[:length])
