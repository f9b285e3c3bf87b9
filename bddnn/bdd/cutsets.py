"""Minimal cut sets as a ZBDD: found, counted, and listed one at a time.

A cut set is a set of events whose failure, with all others working, fails the top event.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import chain, count
from math import inf
from typing import Any

from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level
from bddnn.bdd.manager import NodeLimitError

_STEP_WEIGHT = 3  # a remembered step takes the memory of this many of oxidd's nodes


def minimal_cut_sets(bdd: Diagram, limit: int) -> Diagram:
    """The ZBDD of each root's minimal cut sets, by Rauzy's algorithm (1993).

    oxidd's ZBDDs cannot drop supersets, and going round that takes millions of nodes where NOT
    gates are common.
    """
    nodes = [(-1, FALSE, FALSE), (-1, TRUE, TRUE)]  # height, low and high
    numbers: dict[tuple[int, int, int], int] = {}
    known: dict[int, int] = {}
    most_known = max(limit // _STEP_WEIGHT, 1000)

    def node(height: int, low: int, high: int) -> int:
        if high == FALSE:
            return low
        number = numbers.setdefault(key := (height, low, high), len(nodes))
        if number == len(nodes):
            nodes.append(key)
        return number

    def without(sets: int, smaller: int) -> int:
        """Those of `sets` that contain none of `smaller`."""
        if sets <= TRUE:
            return FALSE if smaller == TRUE else sets
        height, low, high = nodes[sets]
        while (other := nodes[smaller])[0] > height:
            smaller = other[1]
        if smaller <= TRUE or smaller == sets:
            return FALSE if smaller else sets
        result = known.get(key := sets << 32 | smaller)
        if result is None:
            if len(known) > most_known:
                raise NodeLimitError.at(limit, "the diagram of the cut sets")
            if other[0] == height:
                high, smaller = without(high, other[2]), other[1]
            result = known[key] = node(height, without(low, smaller), without(high, smaller))
        return result

    def rule(variable: str, sets: list[int]) -> Callable[[int, int], int]:
        if variable in bdd.roots and sets[bdd.roots[variable]] == FALSE:  # it can never fail
            return lambda low, _: low
        height = heights[variable]
        return lambda low, high: node(height, low, without(high, low))

    heights = {level.variable: height for height, level in enumerate(bdd.levels)}
    # `without` calls itself once a level, which since Python 3.11 takes no native stack.
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + len(heights))
    try:
        sets = bdd.fold(FALSE, TRUE, rule)
    finally:
        sys.setrecursionlimit(usual)
    return _reachable(nodes, [*heights], {name: sets[root] for name, root in bdd.roots.items()})


def _reachable(
    nodes: list[tuple[int, int, int]], variables: list[str], roots: Mapping[str, int]
) -> Diagram:
    needed = set(roots.values())
    rows: list[list[int]] = [[] for _ in variables]
    for old in range(len(nodes) - 1, TRUE, -1):
        if old in needed:
            height, *children = nodes[old]
            needed.update(children)
            rows[height].append(old)
    new = {old: at for at, old in enumerate(chain([FALSE, TRUE], *rows))}
    levels = [
        Level(variable, [new[nodes[old][1]] for old in row], [new[nodes[old][2]] for old in row])
        for variable, row in zip(variables, rows, strict=True)
        if row
    ]
    return Diagram(levels, {name: new[root] for name, root in roots.items()})


def count_sets(zbdd: Diagram, top: str) -> int:
    def rule(variable: str, counts: list[int]) -> Callable[[int, int], int]:
        ways = counts[zbdd.roots[variable]] if variable in zbdd.roots else 1
        return lambda low, high: low + ways * high

    return zbdd.fold(0, 1, rule)[zbdd.roots[top]]


def cheapest_first(zbdd: Diagram, top: str, costs: Mapping[str, int]) -> Iterator[list[str]]:
    """The sets by rising total cost of their events. Each takes one walk down the diagram.

    A walk follows the cheapest branch, and queues the other with what it would cost.
    """

    def price(variable: str, least: list[float]) -> float:
        return least[zbdd.roots[variable]] if variable in zbdd.roots else costs[variable]

    def rule(variable: str, least: list[float]) -> Callable[[float, float], float]:
        own = price(variable, least)
        return lambda low, high: min(low, own + high)

    least, nodes, tickets = zbdd.fold(inf, 0, rule), zbdd.unpacked(), count()
    root = zbdd.roots[top]
    # The nodes still to walk and the events chosen are linked lists, which walks can share.
    queue: list[tuple[float, int, Any, Any]] = [] if root == FALSE else [(0, 0, (root, None), None)]
    while queue:
        cost, _, todo, chosen = heappop(queue)
        while todo:
            node, todo = todo
            if node == TRUE:
                continue
            variable, low, high = nodes[node]
            if variable in zbdd.roots:
                branch = (zbdd.roots[variable], (high, todo)), chosen
            else:
                branch = (high, todo), (variable, chosen)
            other, detour = ((low, todo), chosen), least[low] - price(variable, least) - least[high]
            if detour < 0:
                branch, other = other, branch
            if low != FALSE:
                heappush(queue, (cost + abs(detour), next(tickets), *other))
            todo, chosen = branch
        events = []
        while chosen:
            event, chosen = chosen
            events.append(event)
        yield events
