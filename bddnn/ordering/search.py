"""Search for a smaller BDD by moving variables. Budgets count nodes handled, never time."""

from collections.abc import Iterable

from bddnn.ordering.levels import Levels


def sift(levels: Levels, sizes: Iterable[int], work: float, growth: float = 0.15) -> None:
    """Rudell's sifting, for blocks: a pass for each of `sizes`, from the fullest level on.

    A block is not followed further once the BDD has grown by the fraction `growth`.
    """
    stop = levels.work + work
    for size in sizes:
        for _, variable in sorted(zip(levels.nodes, levels.order, strict=True), reverse=True):
            if levels.work > stop or size >= len(levels):
                break
            first = min(levels.order.index(variable), len(levels) - size)
            settle(levels, first, size, growth * levels.cost)


def settle(levels: Levels, first: int, size: int, slack: float) -> None:
    """Move a block to its best place."""
    best, steps = 0.0, 0
    for sign, room in ((1, len(levels) - size - first), (-1, first)):
        changes = levels.probe(first, size, sign * room, slack)
        if len(changes) and changes[at := int(changes.argmin())] < best:
            best, steps = changes[at], sign * (at + 1)
    if steps:
        levels.move(first, size, steps)
