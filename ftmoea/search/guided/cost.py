"""Description length: the bits that spell out a tree, and then the rows that it gets wrong."""

from math import log2
from typing import NamedTuple

from ftmoea.search.bits import inner, lean
from ftmoea.search.genome import Genome, is_gate
from ftmoea.search.guided.evidence import Evidence, totals


class Code(NamedTuple):
    """What things cost, in bits."""

    leaf: float
    gate: float
    toll: float  # for each error, on top of the entropy; high where the tree must be exact
    by_verdict: bool  # whether errors are coded apart for the rows that fail the tree and the rest
    failures: int  # the weight of the evidence on each side
    survivals: int


def dearer(code: Code, factor: float) -> Code:
    return code._replace(leaf=factor * code.leaf, gate=factor * code.gate)


def narrowed(code: Code, part: Evidence) -> Code:
    """The code for a part of the evidence."""
    failures, survivals = totals(part)
    return code._replace(failures=failures, survivals=survivals)


@inner
def entropy(some: float, others: float) -> float:
    """The bits that tell which of `some + others` things are the `some`."""
    if some <= 0 or others <= 0:
        return 0.0
    return some * log2(1 + others / some) + others * log2(1 + some / others)


@lean
def error_bits(code: Code, hits: int, alarms: int) -> float:
    """The cost of a tree that fails on `hits` of the failures and `alarms` of the survivals.

    Coding by verdict rewards a tree that merely raises the odds of failure, which leads a search
    towards a rare top event long before it saves a single error.
    """
    misses, quiet = code.failures - hits, code.survivals - alarms
    errors = float(misses + alarms)
    if not code.by_verdict:
        half = (code.failures + code.survivals) / 2
        return entropy(min(errors, half), max(2 * half - errors, half)) + code.toll * errors
    if float(hits) * quiet < float(misses) * alarms:  # a tree that lowers the odds says nothing
        return entropy(float(code.failures), float(code.survivals))
    return entropy(float(hits), float(alarms)) + entropy(float(misses), float(quiet))


@lean
def tree_bits(code: Code, tree: Genome) -> float:
    gates = 0
    for node in range(len(tree)):
        gates += is_gate(tree[node])
    return gates * code.gate + (len(tree) - gates) * code.leaf
