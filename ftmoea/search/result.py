"""What every search returns."""

from dataclasses import dataclass

from ftmoea.tree import FaultTree


@dataclass(frozen=True)
class Candidate:
    """A tree, and the observations that it gets wrong."""

    tree: FaultTree
    errors: int

    @property
    def size(self) -> int:
        return self.tree.size


@dataclass(frozen=True)
class Result(Candidate):
    """The chosen tree, and how the search came to it."""

    front: tuple[Candidate, ...]  # by growing size, each with fewer errors than the last
    generations: int
    seconds: float  # the search alone, without reading, imports or compilation
    cut_short: bool = False  # by the time limit or Ctrl-C
    notes: tuple[str, ...] = ()  # what the user should know about the fit, as sentences


@dataclass(frozen=True)
class Progress:
    """What a callback is told after each generation."""

    generation: int
    size: int  # of the best tree so far
    errors: int  # the observations that it gets wrong
    fraction: float  # how near the closest stopping rule is, from 0 to 1; it may fall again
    seconds: float
