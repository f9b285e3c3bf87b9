"""The `auto` ordering: solve the simplified tree module by module, and reorder where it pays.

The selector and the search are imported only where they are used, since they load NumPy.
"""

from collections.abc import Mapping, Sequence

from bddnn.bdd.build import Construction, build
from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level
from bddnn.bdd.expand import expand
from bddnn.bdd.manager import SMALL
from bddnn.ordering.heuristics import ORDERINGS, Order
from ftmoea.tree import FaultTree, Kind

_FEW_EVENTS = 16  # up to here it is quicker to build under these orderings than to ask the selector
_USUAL = ("weighted-depth-first", "depth-first-repeated", "force")
_LAST_RESORT = "frugal-depth-first"  # the steadiest on large industrial trees

# The nodes allowed to each static order, and how many are still tried. Reordering while building
# comes last, as a whole BDD sifts to fewer nodes than its parts do.
_RACES = ((4_000, 5), (SMALL, 4), (400_000, 3), (3_000_000, 2))

# Weighted nodes beyond one for each variable, which is the most that sifting can gain.
_WORTH_SIFTING = 10
_WORTH_COMPILED = 5_000

# Work is counted in nodes handled by swaps, of which a core does about 150 million a second.
_INTERPRETED_WORK = 30_000  # for a whole tree; without Numba it takes about a tenth of a second
_SIFT_WORK = 200  # for each node of the BDD
_LEAST_SIFT_WORK, _MOST_SIFT_WORK = 12_000_000, 150_000_000
_HIGH_WORK = 500_000_000
_HIGH_WORK_A_NODE = 30_000  # where that is more
_MOST_HIGH_WORK = 3_000_000_000


def solve(modules: Sequence[FaultTree], limit: int) -> dict[str, Diagram]:
    """A small BDD for each module, by its top's name."""
    solved: dict[str, Diagram] = {}
    weights: dict[str, float] = {}
    interpreted_work = _INTERPRETED_WORK
    for module in modules:
        bdd = _chain(module) if _is_plain(module) else _solve(module, weights, limit)
        at_stake = _weighted_nodes(bdd, weights) - sum(weights.get(v, 1) for v in bdd.order)
        compiled = at_stake >= _WORTH_COMPILED and len(bdd.levels) > _FEW_EVENTS
        if compiled or (at_stake >= _WORTH_SIFTING and interpreted_work > 0):
            from bddnn.ordering.search import sift

            work = min(max(_SIFT_WORK * bdd.nodes, _LEAST_SIFT_WORK), _MOST_SIFT_WORK)
            allowed = work if compiled else min(40 * at_stake, interpreted_work)
            bdd, spent = sift(bdd, weights, allowed, compiled=compiled)
            interpreted_work -= 0 if compiled else spent
        solved[module.top], weights[module.top] = bdd, _weighted_nodes(bdd, weights)
    return solved


def minimise(modules: Sequence[FaultTree], solved: Mapping[str, Diagram], limit: int) -> Diagram:
    """The smallest BDD of the whole tree that high effort finds, given one for each module.

    Modules share the work by their size. Then all events are free to leave their modules.
    """
    from bddnn.ordering.search import explore

    hard = {m.top: m for m in modules if len(solved[m.top].levels) > 2 and not _is_plain(m)}
    nodes = sum(solved[top].nodes for top in hard)
    work = min(max(_HIGH_WORK, _HIGH_WORK_A_NODE * nodes), _MOST_HIGH_WORK)
    better, weights = dict(solved), dict[str, float]()
    for top, bdd in solved.items():
        if top in hard:
            better[top] = explore(bdd, weights, hard[top], 0.95 * work * bdd.nodes / nodes)
        weights[top] = _weighted_nodes(better[top], weights)
    whole = expand(better, modules[-1].top, limit)
    return explore(whole, {}, None, 0.05 * work) if whole.nodes > len(whole.levels) else whole


def _weighted_nodes(bdd: Diagram, weights: Mapping[str, float]) -> float:
    """A node that tests a module becomes a copy of the module's BDD, and weighs as much."""
    return sum(len(lows) * weights.get(variable, 1.0) for variable, lows, _ in bdd.levels) or 1.0


def _is_plain(module: FaultTree) -> bool:
    """Most modules are one AND or OR, whose BDD is a chain in any order."""
    return len(module.gates) == 1 and module.gates[module.top].kind in (Kind.AND, Kind.OR)


def _chain(module: FaultTree) -> Diagram:
    needs_all = module.gates[module.top].kind is Kind.AND
    levels, below = [], TRUE if needs_all else FALSE
    for node, event in enumerate(reversed(module.events), 2):
        low, high = (FALSE, below) if needs_all else (below, TRUE)
        levels.append(Level(event, [low], [high]))
        below = node
    return Diagram(levels, {module.top: below})


def _solve(module: FaultTree, weights: Mapping[str, float], limit: int) -> Diagram:
    orders = _candidates(module)
    for budget, count in _RACES:
        finished, orders = _race(module, orders[:count], min(budget, limit))
        if finished:
            return min(finished, key=lambda bdd: _weighted_nodes(bdd, weights))

    from bddnn.ordering.dynamic import build_reordering

    bdd = build_reordering(module, orders[0], limit)
    return bdd or build(module, ORDERINGS[_LAST_RESORT](module), limit).diagram()


def _candidates(module: FaultTree) -> list[Order]:
    if len(module.gates) == 1:
        return [module.events]
    if len(module.events) <= _FEW_EVENTS:
        return list(dict.fromkeys(ORDERINGS[name](module) for name in _USUAL))

    from bddnn.selection.selector import favourites

    return list(dict.fromkeys(favourites(module).values()))


def _race(module: FaultTree, orders: list[Order], budget: int) -> tuple[list[Diagram], list[Order]]:
    """The BDDs that can be built within the budget, and the orders by how far they got."""
    finished, steps = [], {}
    for order in orders:
        construction = Construction(module, order, budget)
        if construction.advance(garbage=budget):
            finished.append(construction.diagram())
            if finished[0].nodes > _WORTH_COMPILED or finished[0].nodes <= len(order):
                break  # sifting will gain more than another order would, or nothing can
        steps[order] = construction.done
    return finished, sorted(steps, key=steps.__getitem__, reverse=True)
