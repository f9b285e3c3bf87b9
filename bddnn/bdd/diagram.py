"""A finished decision diagram as plain data, and the one bottom-up pass that evaluates it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")

FALSE, TRUE = 0, 1  # in a ZBDD: no set at all, and the empty set alone


class Level(NamedTuple):
    """The nodes that test one variable: their children when it works, and when it fails."""

    variable: str
    lows: Sequence[int]
    highs: Sequence[int]


@dataclass(frozen=True)
class Diagram:
    """A BDD or ZBDD with named roots.

    Levels run from the bottom up, and nodes are numbered in that order after the two terminals.
    A variable that is also a root's name is a module: it stands for that root's function, whose
    nodes all come earlier and which is false when no event fails.
    """

    levels: Sequence[Level]
    roots: Mapping[str, int]

    @property
    def nodes(self) -> int:
        return sum(len(level.lows) for level in self.levels)

    @property
    def order(self) -> list[str]:
        """The variables from the top down."""
        return [level.variable for level in reversed(self.levels)]

    def fold(
        self, false: T, true: T, rule: Callable[[str, list[T]], Callable[[T, T], T]]
    ) -> list[T]:
        """A value for every node.

        `rule(variable, values so far)` gives the function from a low and a high child's values
        to the value of a node on that variable's level.
        """
        values = [false, true]
        value = values.__getitem__
        for variable, lows, highs in self.levels:
            values += map(rule(variable, values), map(value, lows), map(value, highs))
        return values

    def unpacked(self) -> list[tuple[str, int, int]]:
        """Each node's variable, low child and high child, by its number."""
        inner = [
            (v, low, high) for v, *sides in self.levels for low, high in zip(*sides, strict=True)
        ]
        return [("", FALSE, FALSE), ("", TRUE, TRUE), *inner]


def stack(diagrams: Iterable[Diagram]) -> Diagram:
    """One diagram of several that share no variable, the first at the bottom."""
    levels: list[Level] = []
    roots: dict[str, int] = {}
    below = 0
    for diagram in diagrams:
        number = [FALSE, TRUE, *range(below + 2, below + 2 + diagram.nodes)]
        levels += (
            Level(variable, [number[n] for n in lows], [number[n] for n in highs])
            for variable, lows, highs in diagram.levels
        )
        roots |= {name: number[root] for name, root in diagram.roots.items()}
        below += diagram.nodes
    return Diagram(levels, roots)
