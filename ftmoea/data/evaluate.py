"""A tree's value on bit-packed rows."""

from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from ftmoea.data.packing import Words, pack
from ftmoea.tree import FaultTree, Gate, Kind


def evaluate(tree: FaultTree, columns: Mapping[str, Words], rows: int) -> dict[str, Words]:
    """The rows in which each event and gate of `tree` fails, given those of its events."""
    every = pack(np.ones(rows, bool))
    values = {event: columns[event] for event in tree.events}
    for name, gate in tree.gates.items():
        values[name] = output(gate, [values[child] for child in gate.inputs], every)
    return values


def output(gate: Gate, inputs: Sequence[Words], every: Words) -> Words:
    """The rows in which a gate fails. `every` has a bit set for each row."""
    none = np.zeros_like(every)
    match gate.kind:
        case Kind.AND:
            return reduce(np.bitwise_and, inputs, every)
        case Kind.OR:
            return reduce(np.bitwise_or, inputs, none)
        case Kind.XOR:
            return reduce(np.bitwise_xor, inputs, none)
        case Kind.NOT:
            return inputs[0] ^ every
        case Kind.VOT:
            at_least = np.array([every, *[none] * gate.threshold])
            for failed in inputs:
                at_least[1:] |= at_least[:-1] & failed
            return at_least[-1].copy()
