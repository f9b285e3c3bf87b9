"""The `auto` ordering: solve the simplified tree module by module, and reorder where it pays.

The search is imported only where it is used, since loading Numba takes longer than a small tree.
"""

from collections.abc import Mapping, Sequence

from bddnn.bdd.build import Construction
from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level
from bddnn.bdd.expand import expand
from bddnn.bdd.manager import SMALL, NodeLimitError
from bddnn.ordering.heuristics import ORDERINGS, Order
from bddnn.ordering.search import explore, sift
from ftmoea.tree import FaultTree, Kind

_FEW_EVENTS = 16  # up to here it is quicker to build under these orderings than to ask the selector
_USUAL = ("weighted-depth-first", "depth-first-repeated", "force")

# The nodes allowed to each static order, how many orders are tried, and how many nodes are then
# allowed to reordering while building. Static orders go first, as they sift to smaller BDDs.
_STAGES = (
    (4_000, 5, 0),
    (SMALL, 4, 0),
    (400_000, 3, 300_000),
    (4_000_000, 2, float("inf")),
)
# Weighted nodes beyond one for each variable, which is the most that sifting can gain.
_WORTH_SIFTING = 10
_WORTH_COMPILED = 5_000

# Work is counted in nodes handled by swaps, of which a core does about 150 million a second.
_INTERPRETED_WORK = 30_000  # for a whole tree; without Numba it takes a twentieth of a second
_SIFT_WORK = 200  # for each node of the BDD
_BUILDING_WORK = 100  # for each node of the limit, in all the sifting on the way to one BDD
_HIGH_WORK = 450_000_000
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
        if at_stake >= _WORTH_COMPILED and len(bdd.levels) > _FEW_EVENTS:
            bdd, _ = sift(bdd, weights, _SIFT_WORK * max(bdd.nodes, SMALL))
        elif at_stake >= _WORTH_SIFTING and interpreted_work > 0:
            work = min(interpreted_work, 40 * at_stake)
            bdd, spent = sift(bdd, weights, work, compiled=False)
            interpreted_work -= spent
        solved[module.top], weights[module.top] = bdd, _weighted_nodes(bdd, weights)
    return solved


def minimise(modules: Sequence[FaultTree], solved: Mapping[str, Diagram], limit: int) -> Diagram:
    """The smallest BDD of the whole tree that high effort finds, given one for each module.

    Modules share the work by their size. Then all events are free to leave their modules.
    """
    hard = {m.top: m for m in modules if len(solved[m.top].levels) > 2 and not _is_plain(m)}
    nodes = sum(solved[top].nodes for top in hard)
    work = min(max(_HIGH_WORK, _HIGH_WORK_A_NODE * nodes), _MOST_HIGH_WORK)
    better, weights = dict(solved), dict[str, float]()
    for top, bdd in solved.items():
        if top in hard:
            better[top] = explore(bdd, weights, hard[top], 0.85 * work * bdd.nodes / nodes)
        weights[top] = _weighted_nodes(better[top], weights)
    whole = expand(better, modules[-1].top, limit)
    return explore(whole, {}, None, 0.15 * work) if whole.nodes > len(whole.levels) else whole


def _weighted_nodes(bdd: Diagram, weights: Mapping[str, float]) -> float:
    """A node that tests a module becomes a copy of the module's BDD, and weighs as much."""
    return float(sum(len(lows) * weights.get(variable, 1) for variable, lows, _ in bdd.levels))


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
    orders, reordering = _candidates(module), None
    for static_budget, count, reordering_budget in _STAGES:
        finished, orders = _race(module, orders[:count], min(static_budget, limit))
        if finished:
            return min(finished, key=lambda bdd: _weighted_nodes(bdd, weights))
        if reordering_budget:
            reordering = reordering or _Reordering(module, orders[0], limit)
            if bdd := reordering.build(min(reordering_budget, limit)):
                return bdd
    raise NodeLimitError(limit)


def _candidates(module: FaultTree) -> list[Order]:
    if len(module.events) <= _FEW_EVENTS:
        return list(dict.fromkeys(ORDERINGS[name](module) for name in _USUAL))

    from bddnn.selection.selector import favourites

    return list(dict.fromkeys(favourites(module).values()))


def _race(module: FaultTree, orders: list[Order], budget: int) -> tuple[list[Diagram], list[Order]]:
    """The BDDs that can be built within the budget, and the orders by how far they got."""
    finished, steps = [], {}
    for order in orders:
        construction = Construction(module, order, budget)
        if construction.advance():
            finished.append(construction.diagram())
            if finished[0].nodes > _WORTH_COMPILED or finished[0].nodes <= len(order):
                break  # sifting will gain more than another order would, or nothing can
        steps[order] = construction.done
    return finished, sorted(steps, key=steps.__getitem__, reverse=True)


class _Reordering:
    """Builds a BDD, and sifts the results so far whenever a step does not fit."""

    def __init__(self, module: FaultTree, order: Order, limit: int) -> None:
        self._construction = Construction(module, order, min(SMALL, limit // 4))
        self._construction.advance()
        self._work, self._stuck_at = _BUILDING_WORK * limit, -1

    def build(self, most: float) -> Diagram | None:
        """Go on until the BDD is finished, or a step does not fit in `most` nodes."""
        construction = self._construction
        while not construction.finished:
            budget, order = construction.limit, construction.order
            if budget >= most:
                return None
            held = construction.held()
            if construction.done == self._stuck_at:
                budget = int(min(2 * budget, most))
                construction.resume(held, order, budget)
                construction.sample()
                held = construction.held()
            held, spent = sift(held, {}, min(self._work, _SIFT_WORK * budget))
            self._work, self._stuck_at = self._work - spent, construction.done
            wanted = max(budget * 5 // 4 + 1, 3 * held.nodes) if self._work > 0 else most
            construction.resume(held, _following(order, held.order), int(min(wanted, most)))
            construction.advance()
        return construction.diagram()


def _following(order: Sequence[str], moved: Sequence[str]) -> list[str]:
    """The variables of `moved`, each still followed by the others that followed it in `order`."""
    followers: dict[str, list[str]] = {variable: [] for variable in moved}
    leading: list[str] = []
    run = leading
    for variable in order:
        run = followers.get(variable, run)
        run.append(variable)
    return leading + [variable for leader in moved for variable in followers[leader]]
