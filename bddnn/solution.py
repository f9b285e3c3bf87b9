"""A tree's BDD under the ordering that the user named."""

from dataclasses import dataclass
from functools import cached_property

from bddnn.bdd.build import build
from bddnn.bdd.cutsets import minimal_cut_sets
from bddnn.bdd.diagram import Diagram, stack
from bddnn.bdd.expand import expand
from bddnn.bdd.manager import NodeLimitError
from bddnn.ordering import auto
from bddnn.ordering.heuristics import ORDERINGS, Order
from bddnn.ordering.modules import split
from ftmoea.tree import FaultTree

ORDERING_NAMES = ("auto", "network", *ORDERINGS)


@dataclass(frozen=True)
class Solution:
    """A BDD, perhaps in modules, with the order and the size that it has in one piece."""

    bdd: Diagram
    top: str  # the name of its root
    order: Order
    nodes: int
    limit: int

    @cached_property
    def cut_sets(self) -> Diagram:
        return minimal_cut_sets(self.bdd, self.limit)


def solve(tree: FaultTree, ordering: str, limit: int, *, high_effort: bool = False) -> Solution:
    if ordering == "auto":
        return _by_modules(tree, limit, high_effort)
    if ordering == "network":
        from bddnn.selection.selector import favourites

        order = next(iter(favourites(tree).values()))
    else:
        order = ORDERINGS[ordering](tree)
    top = tree.top if tree.gates else f"{tree.top} alone"  # an event must not pass for a module
    try:
        bdd = build(tree, order, limit).diagram(top)
    except NodeLimitError:
        what = f"under the ordering {ordering} (auto may do better), the BDD"
        raise NodeLimitError.at(limit, what) from None
    return Solution(bdd, top, order, bdd.nodes, limit)


def _by_modules(tree: FaultTree, limit: int, high_effort: bool) -> Solution:
    modules = split(tree)
    top = modules[-1].top
    solved = auto.solve(modules, limit)
    whole = expand(solved, top, limit)
    if high_effort and whole.nodes > len(whole.levels):
        whole = min(whole, auto.minimise(modules, solved, limit), key=lambda bdd: bdd.nodes)
    order = tuple(dict.fromkeys([*whole.order, *tree.events]))  # events that never matter go last
    return Solution(stack(solved.values()), top, order, whole.nodes, limit)
