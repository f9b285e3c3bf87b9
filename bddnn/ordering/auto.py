"""The `auto` ordering: solve the simplified tree module by module, and reorder where it pays."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from bddnn.bdd.build import Construction
from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level
from bddnn.bdd.manager import SMALL, NodeLimitError
from bddnn.selection.selector import favourites
from ftmoea.tree import FaultTree, Kind

_FAVOURITES = 5  # distinct static orders that are tried
_BUDGETS = (3_000, 15_000, SMALL)  # nodes allowed to each, until one finishes
_WORTH_SIFTING = 5_000  # nodes; below this, loading Numba would take longer than all the rest
_SIFT_WORK = 200_000_000
_REORDER_WORK = 100  # for each node of the limit, on the way to a module's BDD


def solve_modules(modules: Sequence[FaultTree], limit: int) -> dict[str, Diagram]:
    """A small BDD for each module, by its top's name."""
    solved: dict[str, Diagram] = {}
    weights: dict[str, float] = {}
    for module in modules:
        bdd = _single_gate(module) or _solve(module, weights, limit)
        solved[module.top], weights[module.top] = bdd, weighted_nodes(bdd, weights)
    return solved


def weighted_nodes(bdd: Diagram, weights: Mapping[str, float]) -> float:
    """A node that tests a module becomes a copy of the module's BDD, and weighs as much."""
    return float(sum(len(lows) * weights.get(variable, 1) for variable, lows, _ in bdd.levels))


def _single_gate(module: FaultTree) -> Diagram | None:
    """Most modules are one AND or OR, whose BDD is a chain in any order."""
    kind = module.gates[module.top].kind
    if len(module.gates) > 1 or kind not in (Kind.AND, Kind.OR):
        return None
    levels, below = [], TRUE if kind is Kind.AND else FALSE
    for node, event in enumerate(reversed(module.events), 2):
        low, high = (FALSE, below) if kind is Kind.AND else (below, TRUE)
        levels.append(Level(event, [low], [high]))
        below = node
    return Diagram(levels, {module.top: below})


def _solve(module: FaultTree, weights: Mapping[str, float], limit: int) -> Diagram:
    tried = _race(module, islice(dict.fromkeys(favourites(module).values()), _FAVOURITES), limit)
    if finished := [construction for construction in tried if construction.finished]:
        bdd = min(finished, key=Construction.nodes).diagram()
    else:
        bdd = finish(max(tried, key=lambda construction: construction.done), weights, limit)
    if finished and weighted_nodes(bdd, weights) < _WORTH_SIFTING:
        return bdd

    from bddnn.ordering.levels import Levels
    from bddnn.ordering.search import sift

    levels = Levels(bdd, weights)
    sift(levels, (1, 3, 2, 5, 1), _SIFT_WORK)
    return levels.diagram()


def _race(module: FaultTree, orders: Iterable[Sequence[str]], limit: int) -> list[Construction]:
    """Build under each order, with a budget that grows until one finishes."""
    orders = list(orders)
    for budget in sorted({min(budget, limit) for budget in _BUDGETS}):
        tried = [Construction(module, order, budget) for order in orders]
        if sum(construction.advance() for construction in tried):
            break
    return tried


def finish(construction: Construction, weights: Mapping[str, float], limit: int) -> Diagram:
    """Build on, sifting the results so far and allowing more nodes each time a step does not fit."""
    from bddnn.ordering.levels import Levels
    from bddnn.ordering.search import sift

    work, sifted_at = _REORDER_WORK * limit, 0
    while not construction.finished:
        if construction.limit >= limit:
            raise NodeLimitError(limit)
        held = construction.held()
        if work > 0 and held.nodes and construction.done > sifted_at:
            levels = Levels(held, {})
            sift(levels, (1, 3), work, growth=0.1)
            held, work, sifted_at = levels.diagram(), work - levels.work, construction.done
            budget = max(construction.limit * 4 // 3, 4 * held.nodes)
        else:
            budget = 3 * construction.limit if work > 0 else limit
        construction.resume(held, _following(construction.order, held.order), min(budget, limit))
        construction.advance()
    return construction.diagram()


def _following(order: Sequence[str], moved: Sequence[str]) -> list[str]:
    """The variables as in `moved`, each still followed by the others that followed it in `order`."""
    followers: dict[str, list[str]] = {variable: [] for variable in moved}
    leading: list[str] = []
    run = leading
    for variable in order:
        run = followers.get(variable, run)
        run.append(variable)
    return leading + [variable for leader in moved for variable in followers[leader]]
