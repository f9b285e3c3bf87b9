"""Slow, obviously right answers about small trees, to check the fast ones against."""

import math
from itertools import combinations

from ftmoea.tree import Kind


def evaluate(tree, failed):
    """Whether the top event occurs when just the events in `failed` do."""
    state = {event: event in failed for event in tree.events}
    for name, gate in tree.gates.items():
        count = sum(state[child] for child in gate.inputs)
        state[name] = {
            Kind.AND: count == len(gate.inputs),
            Kind.OR: count > 0,
            Kind.VOT: count >= gate.threshold,
            Kind.NOT: count == 0,
            Kind.XOR: count % 2 == 1,
        }[gate.kind]
    return state[tree.top]


def subsets(events):
    """Every set of the events, smallest first."""
    return [frozenset(c) for size in range(len(events) + 1) for c in combinations(events, size)]


def minimal_cut_sets(tree):
    """The smallest sets of events that cause the top event while all others work."""
    found = set()
    for failed in subsets(tree.events):
        if not any(cut <= failed for cut in found) and evaluate(tree, failed):
            found.add(failed)
    return found


def probability(tree, probabilities=None):
    """The probability of the top event, summed over every state of the events."""
    p = tree.probabilities if probabilities is None else probabilities
    return math.fsum(
        math.prod(p[event] if event in failed else 1 - p[event] for event in tree.events)
        for failed in subsets(tree.events)
        if evaluate(tree, failed)
    )


def equivalent(one, other):
    """Whether two trees have the same top event in every state, with events matched by name."""
    states = subsets({*one.events, *other.events})
    return all(evaluate(one, failed) == evaluate(other, failed) for failed in states)
