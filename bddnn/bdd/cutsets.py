"""Minimal cut sets as a ZBDD: found, counted, and listed one at a time.

A cut set is a set of events whose failure, with all others working, fails the top event.
"""

from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.zbdd import ZBDDFunction, ZBDDManager

from bddnn.bdd.diagram import FALSE, TRUE, Diagram
from bddnn.bdd.manager import export, new_manager, variables, within

_WHAT = "the diagram of the cut sets"


def minimal_cut_sets(bdd: Diagram, limit: int, *, coherent: bool) -> Diagram:
    """The ZBDD of each root's minimal cut sets. `coherent` promises that no failure repairs."""
    order = bdd.order

    def close(allowed: int) -> Diagram:
        manager = new_manager(BDDManager, len(order), allowed)
        closed = supersets(manager, bdd)
        return export(manager, order, {name: closed[root] for name, root in bdd.roots.items()})

    if not coherent:
        return minimal_cut_sets(within(limit, _WHAT, close, len(order)), limit, coherent=True)

    def minimise(allowed: int) -> Diagram:
        manager = new_manager(ZBDDManager, len(order), allowed)
        single = {name: manager.singleton(level) for level, name in enumerate(order)}

        # Rauzy's rule drops the high child's sets that contain one of the low child's. Where the
        # function is monotone such a set equals one, so the plain difference does it.
        def rule(variable: str, _: object) -> Callable[[ZBDDFunction, ZBDDFunction], ZBDDFunction]:
            make_node = single[variable].make_node
            return lambda low, high: make_node(high - low, low)

        sets = bdd.fold(manager.empty(), manager.base(), rule)
        return export(manager, order, {name: sets[root] for name, root in bdd.roots.items()})

    return within(limit, _WHAT, minimise, len(order))


def supersets(manager: BDDManager, diagram: Diagram) -> list[BDDFunction]:
    """For each node of a BDD or ZBDD, the function that is true once one of its sets has failed."""
    variable = variables(manager, diagram.order)
    return diagram.fold(
        manager.false(),
        manager.true(),
        lambda name, _: lambda low, high: variable[name].ite(low | high, low),
    )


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
