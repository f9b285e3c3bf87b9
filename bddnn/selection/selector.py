"""Which orderings to try first."""

from bddnn.ordering.heuristics import ORDERINGS, Order
from ftmoea.tree import FaultTree


def favourites(tree: FaultTree) -> dict[str, Order]:
    """Each ordering's name with its order of the events, the most promising first."""
    names = ("weighted-depth-first", "force", "depth-first-repeated", *ORDERINGS)
    return {name: ORDERINGS[name](tree) for name in dict.fromkeys(names)}
