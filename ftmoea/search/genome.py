"""The flat genome: a tree as an int32 array of its nodes in preorder.

A leaf is its event's column number. A gate is negative, and holds its kind and its number of
inputs, which follow it. A kind is AND, OR, or from 2 up the threshold of a voting gate. A subtree
is a slice, so an edit is a splice and at most a change to the parent's number of inputs.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ftmoea.search.bits import Ints, kernel, mix
from ftmoea.tree import FaultTree, Kind

Genome = NDArray[np.int32]

AND = 0
OR = 1
_KIND_BITS = 12
ALWAYS = ~AND  # an AND of no inputs
NEVER = ~OR


@kernel
def gate(kind: int, arity: int) -> int:
    return ~(arity << _KIND_BITS | kind)


@kernel
def is_gate(node: int) -> bool:
    return node < 0


def gate_mask(tree: Genome) -> NDArray[np.bool_]:
    return tree < 0


@kernel
def kind_of(node: int) -> int:
    return ~node & ((1 << _KIND_BITS) - 1)


@kernel
def arity_of(node: int) -> int:
    """The number of inputs, which is 0 for a leaf."""
    return ~node >> _KIND_BITS if is_gate(node) else 0


@kernel
def add_inputs(tree: Genome, at: int, number: int) -> None:
    """Change how many inputs the gate at `at` has, before or after splicing them in or out."""
    tree[at] -= number << _KIND_BITS


@kernel
def subtree_end(tree: Genome, start: int) -> int:
    """Where the subtree at `start` ends: its next sibling, if it has one."""
    missing = 1
    while missing:
        missing += arity_of(tree[start]) - 1
        start += 1
    return start


@kernel
def link(tree: Genome, ends: Ints, parents: Ints) -> None:
    """Fill in each node's `subtree_end` and parent. The root's parent is -1."""
    parents[0] = -1
    for node in range(len(tree) - 1, -1, -1):
        child = node + 1
        for _ in range(arity_of(tree[node])):
            parents[child] = node
            child = ends[child]
        ends[node] = child


@kernel
def fingerprint(tree: Genome, hashes: NDArray[np.uint64]) -> np.uint64:
    """A hash that ignores the order of inputs. `hashes` is scratch, as long as the tree."""
    depth = 0
    for node in tree[::-1]:
        total = np.uint64(np.uint32(node)) + np.uint64(0x9E3779B97F4A7C15)
        for _ in range(arity_of(node)):
            depth -= 1
            total += hashes[depth]
        hashes[depth] = mix(total)
        depth += 1
    return hashes[0]


def decode(tree: Genome, events: Sequence[str]) -> FaultTree:
    """The genome as a tree for users."""
    drafts: list[tuple[Kind, list[str | int], int]] = []
    root: list[str | int] = []
    slots = [root]  # the input list that each node still to come belongs in
    for node in tree.tolist():
        if not is_gate(node):
            slots.pop().append(events[node])
            continue
        slots.pop().append(len(drafts))
        kind = kind_of(node)
        named = {AND: Kind.AND, OR: Kind.OR}.get(kind, Kind.VOT)
        drafts.append((named, [], kind if named is Kind.VOT else 0))
        slots += [drafts[-1][1]] * arity_of(node)
    return FaultTree.assemble(root[0], drafts)
