"""A tree, and how it does on the evidence."""

from typing import NamedTuple

import numpy as np

from ftmoea.data.packing import Words
from ftmoea.search.bits import inner, kernel, lean
from ftmoea.search.genome import ALWAYS, NEVER, Genome
from ftmoea.search.guided.cost import Code, error_bits, tree_bits
from ftmoea.search.guided.evidence import Evidence, weigh
from ftmoea.search.guided.signals import propagate

ROUNDING = 0.01  # bits: costs that are closer count as equal


class Fit(NamedTuple):
    tree: Genome
    hits: int  # the weight of the failures that it explains
    alarms: int  # and of the survivals on which it fails
    wrong: Words


@kernel
def fit_of(evidence: Evidence, tree: Genome, value: Words) -> Fit:
    """The fit of a tree whose top is known to have this `value`."""
    rows = np.empty(len(value), np.uint64)
    for word in range(len(rows)):
        rows[word] = value[word] & evidence.present[word]
    hits, alarms = weigh(evidence, rows)
    for word in range(len(rows)):
        rows[word] = (value[word] ^ evidence.top[word]) & evidence.present[word]
    return Fit(tree, hits, alarms, rows)


@kernel
def measure(evidence: Evidence, tree: Genome) -> Fit:
    return fit_of(evidence, tree, propagate(evidence, tree).values[0])


@lean
def bits_of(code: Code, fit: Fit) -> float:
    return tree_bits(code, fit.tree) + error_bits(code, fit.hits, fit.alarms)


@inner
def saving(code: Code, fit: Fit, hits: int, alarms: int) -> float:
    """The bits of error that so many more hits and alarms would save."""
    after = error_bits(code, fit.hits + hits, fit.alarms + alarms)
    return error_bits(code, fit.hits, fit.alarms) - after


def errors_of(code: Code, fit: Fit) -> int:
    return code.failures - fit.hits + fit.alarms


def is_constant(fit: Fit) -> bool:
    return fit.tree[0] in (ALWAYS, NEVER)
