"""How much each basic event matters to the top event."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from math import inf, nan

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from bddnn.bdd.diagram import Diagram
from bddnn.bdd.manager import export, new_manager, variables, within
from bddnn.bdd.probability import root_probabilities

# Birnbaum's measure is a difference of two probabilities that may agree in all of a float's
# digits. With this many, what cancels wrongly is smaller than any float.
_DIGITS = 360
_BATCH = 500_000  # nodes made between two exports


@dataclass(frozen=True)
class Importance:
    """With P the top event's probability, P1 that with the event failed, and P0 with it working.

    A ratio of 0 to 0 is NaN. Fussell-Vesely's measure is None where it passes the node limit.
    """

    birnbaum: float  # P1 − P0
    fussell_vesely: float | None  # P(a minimal cut set with the event has failed) / P(any has)
    raw: float  # risk achievement worth, P1 / P
    rrw: float  # risk reduction worth, P / P0


def measures(
    bdd: Diagram, top: str, probabilities: Mapping[str, float], shares: Mapping[str, float]
) -> dict[str, Importance]:
    """Each event's importance, with its Fussell-Vesely measure from `shares`."""
    with localcontext(prec=_DIGITS):
        chance = {event: Decimal(probability) for event, probability in probabilities.items()}
        total, slopes = _derivatives(bdd, top, chance)
        return {
            event: Importance(
                birnbaum=float(slopes[event]) + 0.0,  # never -0.0
                fussell_vesely=shares.get(event),
                raw=_ratio(total + (1 - p) * slopes[event], total),
                rrw=_ratio(total, total - p * slopes[event]),
            )
            for event, p in chance.items()
        }


def _ratio(above: Decimal, below: Decimal) -> float:
    return abs(float(above / below)) if below else inf if above else nan


def _derivatives(
    bdd: Diagram, top: str, events: Mapping[str, Decimal]
) -> tuple[Decimal, dict[str, Decimal]]:
    """The top event's probability, and its derivative by each variable's: one pass up, one down."""
    chance = dict(events)

    def rule(variable: str, values: list[Decimal]) -> Callable[[Decimal, Decimal], Decimal]:
        if variable not in chance:
            chance[variable] = values[bdd.roots[variable]]
        fails, works = chance[variable], 1 - chance[variable]
        return lambda low, high: works * low + fails * high

    values, nodes = bdd.fold(Decimal(0), Decimal(1), rule), bdd.unpacked()
    reach: dict[int, Decimal] = defaultdict(Decimal, {bdd.roots[top]: Decimal(1)})
    slopes: dict[str, Decimal] = defaultdict(Decimal)
    for node in range(len(nodes) - 1, 1, -1):
        variable, low, high = nodes[node]
        here = reach.pop(node, Decimal(0))
        reach[high] += here * chance[variable]
        reach[low] += here * (1 - chance[variable])
        slope = here * (values[high] - values[low])
        if variable in events:
            slopes[variable] += slope
        else:
            reach[bdd.roots[variable]] += slope
    return values[bdd.roots[top]], slopes


def fussell_vesely(
    zbdd: Diagram, top: str, probabilities: Mapping[str, float], limit: int
) -> dict[str, float]:
    """Each event's exact share: that of the union of its minimal cut sets, not of their sum.

    Modules are independent, so an event's share is its share of its module times the module's.
    """
    order = zbdd.order

    def job(allowed: int) -> dict[str, float]:
        manager = new_manager(len(order), allowed)
        function = variables(manager, order)
        unions = zbdd.fold(  # for each node: one of its sets has failed
            manager.false(),
            manager.true(),
            lambda name, _: lambda low, high: function[name].ite(low | high, low),
        )
        wholes = export(manager, order, {name: unions[root] for name, root in zbdd.roots.items()})
        chance = {**root_probabilities(wholes, probabilities), **probabilities}
        rests: dict[str, float] = {}
        module_of, batch, stored, made = {}, {}, 0, 0
        for module, variable, rest in _rests_of_sets(manager, zbdd, unions):
            module_of[variable], batch[variable] = module, rest
            if variable == order[0] or manager.approx_num_inner_nodes() > stored + _BATCH:
                if (made := made + manager.approx_num_inner_nodes()) > allowed:
                    raise DDMemoryError  # the limit bounds the work of all batches together
                rests |= root_probabilities(export(manager, order, batch), chance)
                batch.clear()
                manager.gc()
                stored = manager.approx_num_inner_nodes()

        shares = dict.fromkeys(chance, 0.0 if chance[top] else nan)
        shares[top] = 1.0 if chance[top] else nan
        for variable in order:
            if whole := chance[module := module_of[variable]]:
                shares[variable] = shares[module] * min(
                    chance[variable] * rests[variable] / whole, 1
                )
        return shares

    return within(limit, "the exact Fussell-Vesely importance", job, len(order))


def _rests_of_sets(
    manager: BDDManager, zbdd: Diagram, unions: list[BDDFunction]
) -> Iterator[tuple[str, str, BDDFunction]]:
    """Each variable's module, the variable, and when the rest of one of its sets has failed."""
    function, nodes, false = variables(manager, zbdd.order), zbdd.unpacked(), manager.false()
    modules = iter(sorted(zbdd.roots, key=zbdd.roots.__getitem__))
    first, root = 2, 0
    for variable, _, highs in zbdd.levels:
        while root < first:  # a module's root is its last node
            root = zbdd.roots[module := next(modules)]
        rest = {node: unions[high] for node, high in enumerate(highs, first)}
        first += len(highs)
        for node, (above, low, high) in enumerate(nodes[first : root + 1], first):
            if high in rest:
                without = rest.get(low, false)
                rest[node] = function[above].ite(without | rest[high], without)
            elif low in rest:
                rest[node] = rest[low]
        yield module, variable, rest[root]
