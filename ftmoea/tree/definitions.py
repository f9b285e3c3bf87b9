"""What files define, before one top event is chosen from it."""

from dataclasses import dataclass, field

from ftmoea.errors import InputError
from ftmoea.tree.model import FaultTree, Gate, Kind, check_event, check_gate
from ftmoea.tree.names import Namer, listing

MAX_NESTING = 100_000  # of brackets or XML elements, each of which is held in memory while open


@dataclass
class Definitions:
    """Gates and events, checked one by one as a reader adds them, so that it can give the line."""

    gates: dict[str, Gate] = field(default_factory=dict)
    events: set[str] = field(default_factory=set)
    probabilities: dict[str, float] = field(default_factory=dict)
    rates: dict[str, float] = field(default_factory=dict)
    tops: list[str] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)  # gates that only rename their one input

    def add_gate(self, name: str, gate: Gate) -> None:
        check_gate(name, gate)
        self.gates[name] = gate

    def add_event(
        self, name: str, probability: float | None = None, rate: float | None = None
    ) -> None:
        check_event(name, probability, rate)
        self.events.add(name)
        if probability is not None:
            self.probabilities[name] = probability
        if rate is not None:
            self.rates[name] = rate

    def tree(self, top: str | None = None) -> FaultTree:
        """The tree below `top`, which may be left out where there is just one top event."""
        if top is None and len(self.tops) != 1:
            self._check_no_cycle()
            raise InputError(
                f"there are {len(self.tops)} top gates ({listing(self.tops)}): "
                "choose one with --top"
                if self.tops
                else "there is no gate: give the file of the tree, then that of its probabilities"
            )
        top = self.tops[0] if top is None else top
        if top not in self.gates and top not in self.events:
            raise InputError(f"there is no gate {top!r}; at the top there is {listing(self.tops)}")
        tree = FaultTree(top, self.gates, self.probabilities, self.rates)
        if len(tree.gates) < len(self.gates):
            self._check_no_cycle()
        return self._without_aliases(tree) if self.aliases else tree

    def _check_no_cycle(self) -> None:
        """A cycle hides its gates from the top, so look below all of them."""
        root = Namer([*self.gates, *self.events])("root")
        FaultTree(root, {root: Gate(Kind.OR, tuple(self.gates)), **self.gates})

    def _without_aliases(self, tree: FaultTree) -> FaultTree:
        meaning: dict[str, str] = {}
        gates = {}
        for name, gate in tree.gates.items():
            inputs = tuple(meaning.get(child, child) for child in gate.inputs)
            if name in self.aliases:
                meaning[name] = inputs[0]
            else:
                gates[name] = Gate(gate.kind, inputs, gate.threshold)
        return FaultTree(meaning.get(tree.top, tree.top), gates, tree.probabilities, tree.rates)
