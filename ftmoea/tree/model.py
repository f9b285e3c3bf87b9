"""The one fault tree model that users and files see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import count

from ftmoea.errors import InputError


class Kind(StrEnum):
    """When a gate fails. The searches learn the first three; analysis takes all."""

    AND = "AND"
    OR = "OR"
    VOT = "VOT"  # at least `threshold` inputs fail
    NOT = "NOT"
    XOR = "XOR"  # an odd number of inputs fail


@dataclass(frozen=True, slots=True)
class Gate:
    """A gate over named inputs.

    An AND of nothing always fails and an OR of nothing never does, which is what a house event is.
    """

    kind: Kind
    inputs: tuple[str, ...]
    threshold: int = 0


# An unnamed gate: kind, inputs (an event's name, or another draft's index) and threshold.
Draft = tuple[Kind, Sequence[str | int], int]


@dataclass(frozen=True)
class FaultTree:
    """A top event over named gates, which may share inputs. Any other name is a basic event.

    Once made, `gates` holds just the gates below `top`, each after all of its inputs, so one loop
    over it works bottom-up and nothing needs to recurse. `top` may itself be a basic event.
    """

    top: str
    gates: Mapping[str, Gate] = field(default_factory=dict)
    probabilities: Mapping[str, float] = field(default_factory=dict)
    rates: Mapping[str, float] = field(default_factory=dict)  # failures an hour
    events: tuple[str, ...] = field(init=False)  # in order of first occurrence

    def __post_init__(self) -> None:
        names = list(_bottom_up(self.top, self.gates))
        gates = {name: self.gates[name] for name in names if name in self.gates}
        events = tuple(name for name in names if name not in gates)
        for name, gate in gates.items():
            _check_gate(name, gate)
        probabilities = {e: self.probabilities[e] for e in events if e in self.probabilities}
        rates = {e: self.rates[e] for e in events if e in self.rates}
        _check_events(probabilities, rates)
        vars(self).update(gates=gates, events=events, probabilities=probabilities, rates=rates)

    @classmethod
    def assemble(cls, top: str | int, drafts: Sequence[Draft]) -> "FaultTree":
        """Make a tree of unnamed gates, which are called G1, G2, ... unless an event is."""
        taken = {top, *(name for _, inputs, _ in drafts for name in inputs)}
        free = (name for number in count(1) if (name := f"G{number}") not in taken)
        names = [next(free) for _ in drafts]

        def named(reference: str | int) -> str:
            return reference if isinstance(reference, str) else names[reference]

        gates = {
            name: Gate(kind, tuple(map(named, inputs)), threshold)
            for name, (kind, inputs, threshold) in zip(names, drafts, strict=True)
        }
        return cls(named(top), gates)

    @cached_property
    def size(self) -> int:
        """Gates plus leaf occurrences, with shared gates written out: 3 for AND(a,b)."""
        sizes: dict[str, int] = {}
        for name, gate in self.gates.items():
            sizes[name] = 1 + sum(sizes.get(child, 1) for child in gate.inputs)
        return sizes.get(self.top, 1)

    def __str__(self) -> str:
        from ftmoea.tree.expression import format_expression

        return format_expression(self)


def _bottom_up(top: str, gates: Mapping[str, Gate]) -> Iterator[str]:
    """Each name below `top` once, after its inputs."""
    done: set[str] = set()
    path: dict[str, Iterator[str]] = {}
    name: str | None = top
    while True:
        if name is None:
            finished = path.popitem()[0]
            done.add(finished)
            yield finished
            if not path:
                return
        elif name in path:
            above = list(path)
            loop = [*above[above.index(name) :], name]
            shown = loop if len(loop) <= 8 else [*loop[:4], "...", *loop[-3:]]
            raise InputError(f"the gates form a cycle: {' -> '.join(shown)}")
        elif name not in done:
            path[name] = iter(gates[name].inputs if name in gates else ())
        name = next(next(reversed(path.values())), None)


def _check_gate(name: str, gate: Gate) -> None:
    inputs = len(gate.inputs)
    if gate.kind is Kind.NOT and inputs != 1:
        raise InputError(f"gate {name!r} is a NOT, which takes one input, but it has {inputs}")
    if gate.kind is Kind.VOT and not 1 <= gate.threshold <= inputs:
        raise InputError(
            f"gate {name!r} votes {gate.threshold} of {inputs}: "
            "the threshold must be from 1 to the number of inputs"
        )


def _check_events(probabilities: Mapping[str, float], rates: Mapping[str, float]) -> None:
    for name, probability in probabilities.items():
        if not 0 <= probability <= 1:
            raise InputError(f"event {name!r} has probability {probability}, outside 0 to 1")
    for name, rate in rates.items():
        if not 0 <= rate < float("inf"):
            raise InputError(f"event {name!r} has failure rate {rate}, which must be 0 or more")
        if name in probabilities:
            raise InputError(f"event {name!r} has both a probability and a failure rate")
