"""Analyse a fault tree: its BDD, its probability, its minimal cut sets, and what matters most."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from bddnn import report
from bddnn.bdd.build import count_nodes
from bddnn.bdd.cutsets import cheapest_first, count_sets
from bddnn.bdd.manager import NODE_LIMIT, NodeLimitError
from bddnn.bdd.probability import root_probabilities
from bddnn.ordering.heuristics import ORDERINGS, Order
from bddnn.solution import ORDERING_NAMES, Solution, solve
from ftmoea.errors import InputError
from ftmoea.tree import FaultTree
from ftmoea.tree.files import read_tree
from ftmoea.tree.names import listing

if TYPE_CHECKING:
    from bddnn.bdd.importance import Importance

_EFFORTS = ("normal", "high")
_SORTS = ("probability", "order")
_LARGEST_LIMIT = 2_000_000_000  # node numbers have 31 bits
_LARGE = 100_000  # nodes; cut sets are found sooner by solving such a tree again, in modules
_COMPARED = 5_000_000  # nodes; an ordering that needs more has lost


class CutSet(NamedTuple):
    events: tuple[str, ...]
    probability: float | None  # that all of them fail


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """What `analyze` found. A value is None where it is unknown, and `notes` then says why."""

    tree: FaultTree
    ordering: str
    order: Order  # the events, first variable first
    nodes: int  # of the one reduced BDD of the whole tree under `order`
    probability: float | None
    cut_sets: int | None  # how many minimal ones there are
    seconds: float
    notes: tuple[str, ...]
    _solution: Solution
    _probabilities: Mapping[str, float] | None

    def __repr__(self) -> str:
        return "\n".join(report.as_lines(self, report.Parts()))

    def list_cut_sets(self, by: str | None = None) -> Iterator[CutSet]:
        """The minimal cut sets, each found only when it is asked for.

        `by` is "probability" (likeliest first; the default where there are probabilities) or
        "order" (fewest events first). Each breaks the other's ties.
        """
        by = by or ("order" if self._probabilities is None else "probability")
        _check_choice("sort", by, _SORTS)
        known = self._known("sorting by probability") if by != "order" else self._probabilities
        # Whole numbers add up exactly. An impossible event outweighs all possible ones together.
        events, unit = self.tree.events, 2**48
        never = 746 * unit * len(events)
        surprise = {e: round(-math.log(p) * unit) if p else never for e, p in (known or {}).items()}
        scale, step = (1, never * len(events) + 1) if by == "order" else (len(events) + 1, 1)
        costs = {event: scale * surprise.get(event, 0) + step for event in events}
        place = {event: at for at, event in enumerate(events)}
        found = cheapest_first(self._solution.cut_sets, self._solution.top, costs)
        return (
            CutSet(names, None if known is None else math.prod(known[name] for name in names))
            for names in (tuple(sorted(names, key=place.__getitem__)) for names in found)
        )

    def importance(self) -> dict[str, "Importance"]:
        """Each event's measures, the highest Fussell-Vesely importance first."""
        from bddnn.bdd.importance import fussell_vesely, measures

        known, solution = self._known("importance"), self._solution
        # The measures are the same under any order, and cost far less module by module.
        modular = solution if self.ordering == "auto" else solve(self.tree, "auto", solution.limit)
        try:
            shares = fussell_vesely(modular.cut_sets, modular.top, known, solution.limit)
        except NodeLimitError:
            shares = {}
        found = measures(modular.bdd, modular.top, known, shares)
        return dict(sorted(found.items(), key=lambda item: -shares.get(item[0], 0)))

    def compare(self) -> dict[str, int | None]:
        """The nodes under each static ordering and under this analysis's; None for too many."""
        limit = min(self._solution.limit, _COMPARED)
        orders = {name: ordering(self.tree) for name, ordering in ORDERINGS.items()}
        nodes: dict[Order, int | None] = {self.order: self.nodes}
        for order in orders.values():
            if order not in nodes:
                nodes[order] = count_nodes(self.tree, order, limit)
        return {
            name: nodes[order] for name, order in (orders | {self.ordering: self.order}).items()
        }

    def _known(self, purpose: str) -> Mapping[str, float]:
        if self._probabilities is None:
            raise InputError(f"{purpose} needs probabilities, and {_without_values(self.tree)}")
        return self._probabilities


def analyze(
    tree: FaultTree | str | PathLike[str],
    *more_paths: str | PathLike[str],
    top: str | None = None,
    mission_time: float | None = None,
    ordering: str = "auto",
    effort: str = "normal",
    node_limit: int = NODE_LIMIT,
) -> Analysis:
    """Analyse a tree, an expression, or the model in one or more files.

    `top` names the gate to analyse, and `mission_time` turns failure rates into probabilities.
    `effort="high"` searches for seconds, for the smallest BDD.
    """
    _check_choice("ordering", ordering, ORDERING_NAMES)
    _check_choice("effort", effort, _EFFORTS)
    if effort == "high" and ordering != "auto":
        raise InputError(f"--effort high searches for an order, so leave out --ordering {ordering}")
    if not 1 <= node_limit <= _LARGEST_LIMIT:
        raise InputError(f"the node limit must be from 1 to {_LARGEST_LIMIT:,}, not {node_limit}")
    tree = _chosen_tree(tree, more_paths, top)
    probabilities = tree.probabilities_at(mission_time)

    started, limit = time.perf_counter(), int(node_limit)
    solution = counted = solve(tree, ordering, limit, high_effort=effort == "high")
    notes, probability, cut_sets = [], None, None
    if all(v in probabilities or v in solution.bdd.roots for v in solution.bdd.order):
        probability = root_probabilities(solution.bdd, probabilities)[solution.top]
    else:
        notes.append(f"the probability is unknown, as {_without_values(tree)}")
    try:
        if ordering != "auto" and solution.nodes > _LARGE:
            counted = solve(tree, "auto", limit)
        cut_sets = count_sets(counted.cut_sets, counted.top)
    except NodeLimitError as error:
        notes.append(f"the cut sets are not counted, as {error}")
    return Analysis(
        tree=tree,
        ordering=ordering,
        order=solution.order,
        nodes=solution.nodes,
        probability=probability,
        cut_sets=cut_sets,
        seconds=time.perf_counter() - started,
        notes=tuple(notes),
        _solution=counted,
        _probabilities=probabilities if len(probabilities) == len(tree.events) else None,
    )


def _chosen_tree(
    source: FaultTree | str | PathLike[str], paths: tuple[str | PathLike[str], ...], top: str | None
) -> FaultTree:
    if not isinstance(source, FaultTree):
        return read_tree(source, *paths, top=top)
    if paths:
        raise InputError("further files can add to a file's model, but not to a FaultTree")
    if top is None:
        return source
    if top not in source.gates and top not in source.events:
        raise InputError(f"the tree has no gate {top!r}; its gates are {listing(source.gates)}")
    return FaultTree(top, source.gates, source.probabilities, source.rates)


def _without_values(tree: FaultTree) -> str:
    missing = [e for e in tree.events if e not in tree.probabilities and e not in tree.rates]
    return f"these events have none: {listing(missing)}"


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"there is no {option} {value!r}: choose from {', '.join(choices)}")
