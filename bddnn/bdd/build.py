"""Build a fault tree's BDD with oxidd."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_, xor

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from ftmoea.tree import FaultTree, Kind

_SMALL = 1 << 16  # oxidd sets up a manager of this many nodes ten times faster than a larger one


def count_nodes(tree: FaultTree, order: Sequence[str], limit: int = 1_000_000) -> int | None:
    """The inner nodes of the tree's BDD, or None if building it takes more than `limit` nodes."""
    for capacity in sorted({min(limit, _SMALL), limit}):
        try:
            top = _build(tree, order, capacity)
        except DDMemoryError:
            continue
        return max(top.node_count() - 2, 0)
    return None


def _build(tree: FaultTree, order: Sequence[str], capacity: int) -> BDDFunction:
    manager = BDDManager(capacity, capacity // 16 + 1, 1)
    manager.add_vars(len(order))
    built = {event: manager.var(level) for level, event in enumerate(order)}
    true, false = manager.true(), manager.false()
    for name, gate in tree.gates.items():
        inputs = [built[child] for child in gate.inputs]
        inputs.sort(key=lambda function: -(function.node_level() or 0))
        if gate.kind is Kind.AND:
            built[name] = reduce(and_, inputs, true)
        elif gate.kind is Kind.OR:
            built[name] = reduce(or_, inputs, false)
        elif gate.kind is Kind.XOR:
            built[name] = reduce(xor, inputs, false)
        elif gate.kind is Kind.NOT:
            built[name] = ~inputs[0]
        else:
            at_least = [true] + [false] * gate.threshold
            for function in inputs:
                for k in range(gate.threshold, 0, -1):
                    at_least[k] = function.ite(at_least[k - 1], at_least[k])
            built[name] = at_least[-1]
    return built[tree.top]
