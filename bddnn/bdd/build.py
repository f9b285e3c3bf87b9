"""Build a fault tree's BDD with oxidd, within a node limit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from operator import and_, invert, or_, xor

from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from bddnn.bdd.diagram import FALSE, TRUE, Diagram
from bddnn.bdd.manager import (
    NodeLimitError,
    export,
    new_manager,
    on_deep_stack,
    variables,
    within,
)
from ftmoea.tree import FaultTree, Kind

# An operation and the slots of its operands. The slots hold the two constants, then the events,
# then each step's result.
Step = tuple[Callable[..., BDDFunction], tuple[int, ...]]

_BINARY = {Kind.AND: (and_, TRUE), Kind.OR: (or_, FALSE), Kind.XOR: (xor, FALSE)}
_GARBAGE = 2_000_000  # nodes that may pile up between collections, however few are alive


def count_nodes(tree: FaultTree, order: Sequence[str], limit: int = 1_000_000) -> int | None:
    """The inner nodes of the tree's BDD, or None if building it takes more than `limit` at once."""
    try:
        return build(tree, order, limit).nodes()
    except NodeLimitError:
        return None


def build(tree: FaultTree, order: Sequence[str], limit: int) -> "Construction":
    """The finished construction of the tree's BDD under `order`."""

    def attempt(allowed: int) -> Construction:
        construction = Construction(tree, order, allowed)
        if not construction.advance():
            raise DDMemoryError
        return construction

    return within(limit, "the BDD", attempt, depth=0)


class Construction:
    """A BDD being built, step by step. It stops at its node limit, and can go on in a new order."""

    def __init__(self, tree: FaultTree, order: Sequence[str], limit: int) -> None:
        self.tree = tree
        self.steps, self._top = plan(tree, order)
        self.done = 0  # steps
        self._first = 2 + len(tree.events)  # the slot of the first step
        self._last_use = {slot: at for at, (_, slots) in enumerate(self.steps) for slot in slots}
        self._last_use[self._top] = len(self.steps)
        self.resume(Diagram([], {}), order, limit)

    @property
    def finished(self) -> bool:
        return self.done == len(self.steps)

    def resume(self, held: Diagram, order: Sequence[str], limit: int) -> None:
        """Take up the functions of `held()` again, reordered to agree with `order`."""
        self.order, self.limit = order, limit
        self._manager = manager = new_manager(len(order), limit + len(order))
        variable = variables(manager, order)
        constants = manager.false(), manager.true()
        nodes = held.fold(*constants, lambda v, _: lambda low, high: variable[v].ite(high, low))
        self._slots = dict(enumerate([*constants, *(variable[e] for e in self.tree.events)]))
        self._slots |= {int(slot): nodes[root] for slot, root in held.roots.items()}

    def advance(self, garbage: float = inf) -> bool:
        """Take steps until one does not fit, or more than `garbage` nodes have been thrown away.

        Tells whether the BDD is finished.
        """
        with suppress(DDMemoryError):
            on_deep_stack(lambda: self._take_steps(garbage), len(self.order))
        return self.finished

    def operands(self) -> list[str]:
        """The roots of `held()` that the next step takes."""
        return [str(slot) for slot in self.steps[self.done][1] if slot >= self._first]

    def held(self) -> Diagram:
        """The results that later steps need."""
        return self._export({str(slot): slot for slot in self._slots if slot >= self._first})

    def diagram(self, name: str | None = None) -> Diagram:
        """The finished BDD. Its root has the top event's name, unless another is given."""
        return self._export({name or self.tree.top: self._top})

    def nodes(self) -> int:
        return max(on_deep_stack(self._slots[self._top].node_count, len(self.order)) - 2, 0)

    def _export(self, slots: dict[str, int]) -> Diagram:
        roots = {name: self._slots[slot] for name, slot in slots.items()}
        return on_deep_stack(lambda: export(self._manager, self.order, roots), len(self.order))

    def _take_steps(self, garbage: float) -> None:
        manager, slots, variables = self._manager, self._slots, len(self.order)
        collections, collect_at = manager.gc_count(), min(_GARBAGE, self.limit // 2)
        for operation, operands in self.steps[self.done :]:
            result = operation(*[slots[slot] for slot in operands])
            stored = manager.approx_num_inner_nodes() - variables  # exact with one thread
            # A collection that nobody asked for also means that the limit was passed.
            if stored > self.limit or manager.gc_count() != collections:
                return
            slots[self._first + self.done] = result
            for slot in operands:
                if slot >= self._first and self._last_use[slot] == self.done:
                    slots.pop(slot, None)
            self.done += 1
            if stored > collect_at and not self.finished:
                alive, collections = stored - manager.gc(), manager.gc_count()
                collect_at = min(2 * alive + _GARBAGE, (alive + self.limit) // 2)
                if (garbage := garbage - (stored - alive)) < 0:
                    return


def plan(tree: FaultTree, order: Sequence[str]) -> tuple[list[Step], int]:
    """The steps that compute the top event, and its slot."""
    slot = {event: number for number, event in enumerate(tree.events, 2)}
    level = {event: number for number, event in enumerate(order)}
    steps: list[Step] = []

    def step(operation: Callable[..., BDDFunction], *operands: int) -> int:
        steps.append((operation, operands))
        return 1 + len(tree.events) + len(steps)

    for name, gate in tree.gates.items():
        # An operation copies the upper operand's nodes, so the deepest inputs are joined first.
        children = sorted(gate.inputs, key=level.__getitem__, reverse=True)
        level[name] = level[children[-1]] if children else len(order)
        inputs = [slot[child] for child in children]
        if gate.kind is Kind.NOT:
            slot[name] = step(invert, *inputs)
        elif gate.kind is Kind.VOT:
            at_least = [TRUE] + [FALSE] * gate.threshold
            for seen, failed in enumerate(inputs, 1):
                can_still_matter = max(gate.threshold - (len(inputs) - seen), 1)
                for k in range(min(seen, gate.threshold), can_still_matter - 1, -1):
                    at_least[k] = step(BDDFunction.ite, failed, at_least[k - 1], at_least[k])
            slot[name] = at_least[-1]
        else:
            operation, neutral = _BINARY[gate.kind]
            slot[name] = inputs[0] if inputs else neutral
            for other in inputs[1:]:
                slot[name] = step(operation, slot[name], other)
    return steps, slot[tree.top]
