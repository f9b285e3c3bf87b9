"""A BDD held for reordering: quasi-reduced, as one immutable array of nodes a level.

Every edge goes down exactly one level, so a function that ignores a level's variable has a node
there with two equal children. Swapping two neighbours then writes two new arrays and touches
nothing else: there are no reference counts, and to undo is to point at the old arrays again.
"""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level

Array = Any  # NumPy's when compiled, and a memoryview when interpreted

# A level is a row of `table`. Its nodes are pool[START : START + WIDTH], each low << 32 | high
# with the children numbered within the next level. NODES counts those whose children differ.
START, WIDTH, NODES, VARIABLE = range(4)
FREE, WORK = range(2)  # `tally`: where the pool's unused part begins, and nodes handled so far

_HIGH = 0xFFFFFFFF
_EMPTY = 2**31 - 1
_SWAP_WORK = 4  # what a swap costs beside its nodes
_SLIDE_WORK = 1000  # and a call from Python
_FORK_WORK = 20_000
_SPARE = 1 << 20  # the least room for new nodes


class Levels:
    """Places count from the top."""

    def __init__(self, diagram: Diagram, weights: Mapping[str, float], compiled: bool) -> None:
        """A variable's weight is what each of its nodes costs, 1 by default.

        Compiled swaps are hundreds of times faster, but first have to load Numba.
        """
        self._compiled = compiled
        self._names = diagram.order
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._weights = np.array([weights.get(name, 1) for name in self._names], np.float64)
        children = np.zeros((2, diagram.nodes + 2), np.int64)
        children[0, 2:] = np.concatenate([level.lows for level in diagram.levels])
        children[1, 2:] = np.concatenate([level.highs for level in diagram.levels])

        alive, places = np.unique([*diagram.roots.values()], return_inverse=True)
        self._roots = dict(zip(diagram.roots, places.tolist(), strict=True))
        arrays, rows, start, first = [], [], 0, diagram.nodes + 2
        for variable, level in enumerate(reversed(diagram.levels)):
            first -= len(level.lows)
            rows.append((start, len(alive), len(level.lows), variable))
            start += len(alive)
            below = np.where(alive >= first, children[:, alive], alive)
            alive, places = np.unique(below.ravel(), return_inverse=True)
            low, high = places.reshape(2, -1)
            arrays.append(low << 32 | high)
        self._pool, self._table = np.concatenate(arrays), np.array(rows, np.int64)
        self._tally = np.zeros(2, np.int64)
        self._compact()

    def __len__(self) -> int:
        return len(self._names)

    @property
    def cost(self) -> float:
        """The weighted nodes of the reduced BDD."""
        return float(self._table[:, NODES] @ self._weights[self._table[:, VARIABLE]])

    @property
    def size(self) -> int:
        """The nodes held, which is about the work of moving one variable past all others."""
        return int(self._table[:, WIDTH].sum())

    @property
    def work(self) -> int:
        return int(self._tally[WORK])

    @property
    def order(self) -> list[str]:
        return [self._names[variable] for variable in self._table[:, VARIABLE].tolist()]

    @property
    def nodes(self) -> list[int]:
        """The nodes of the reduced BDD at each place."""
        return self._table[:, NODES].tolist()

    def place(self, name: str) -> int:
        return int((self._table[:, VARIABLE] == self._numbers[name]).argmax())

    def best_move(self, first: int, size: int, way: int, slack: float) -> tuple[float, int]:
        """The least change in cost from moving a block down (`way` 1) or up (-1), and its steps.

        The block is the `size` places from `first`. It is followed until the cost is `slack` above
        the least on the way, and left where it was. Of equal places the furthest is given.
        """
        table, free = self._table.copy(), self._tally[FREE]
        room = len(self) - size - first if way > 0 else first
        _, change, steps = self._slide(first, size, way * room, slack)
        self._table, self._tally[FREE] = table, free
        return change, way * steps

    def move(self, first: int, size: int, steps: int, slack: float = np.inf) -> int:
        """Move a block, and tell how far it went before `slack` or the room ran out."""
        taken, _, _ = self._slide(first, size, steps, slack)
        if self._tally[FREE] > self._crowded:
            self._compact()
        return taken

    def fork(self) -> "Levels":
        """A copy to try moves on. It counts its work from 0."""
        twin = copy(self)
        twin._table, twin._tally = self._table.copy(), np.array([0, self.size + _FORK_WORK])
        twin._compact()
        return twin

    def diagram(self) -> Diagram:
        number, levels, count = np.array([FALSE, TRUE]), [], 2
        for start, width, nodes, variable in reversed(self._table.tolist()):
            packed = self._pool[start : start + width]
            low, high = number[packed >> 32], number[packed & _HIGH]
            real = low != high
            levels.append(Level(self._names[variable], low[real].tolist(), high[real].tolist()))
            number = low
            number[real] = np.arange(count, count + nodes)
            count += nodes
        return Diagram(levels, {name: int(number[place]) for name, place in self._roots.items()})

    def _slide(self, first: int, size: int, steps: int, slack: float) -> tuple[int, float, int]:
        arrays: Any = self._pool, self._table, self._tally, self._slots, self._weights
        move: Any = first, size, steps, float(slack)
        if not self._compiled:
            return _slide(*[array.data for array in arrays], *move)
        self._tally[WORK] += _SLIDE_WORK + len(self)
        return _compiled_slide()(*arrays, *move)

    def _compact(self) -> None:
        """Copy the levels in use to a new pool, with room for them to grow."""
        size, widths = self.size, self._table[:, WIDTH]
        starts = np.cumsum(widths) - widths
        pool = np.empty(8 * size + 4 * _SPARE, np.int64)
        pool[:size] = self._pool[
            np.repeat(self._table[:, START] - starts, widths) + np.arange(size)
        ]
        self._pool, self._table[:, START], self._tally[FREE] = pool, starts, size
        self._slots = np.empty(64 * int(widths.max()) + _SPARE, np.int32)
        self._crowded = 2 * size + _SPARE // 16


@cache
def _compiled_slide() -> Callable[..., tuple[int, float, int]]:
    from numba import version_info
    from numba.extending import register_jitable

    from ftmoea.jit import jit

    register_jitable(_nrt=False)(_swap)
    kernel: Any = jit(_nrt=False)(_slide)
    # Before it reads its cache, Numba loads the whole of its compiler, which takes longer than most
    # analyses. A kernel that allocates nothing needs none of it, in the releases that were tried.
    if version_info.short <= (0, 68) and hasattr(kernel._cache, "_load_overload"):
        kernel._cache.load_overload = kernel._cache._load_overload
    return kernel


def _slide(
    pool: Array,
    table: Array,
    tally: Array,
    slots: Array,
    weights: Array,
    first: int,
    size: int,
    steps: int,
    slack: float,
) -> tuple[int, float, int]:
    """Move a block. Gives the steps taken, the least change in cost, and the step that had it."""
    change, least, best = 0.0, np.inf, 0
    for taken in range(abs(steps)):
        # The neighbour passes through the block. If room runs out, any order on the way is valid.
        for done in range(size):
            place = first + taken + size - 1 - done if steps > 0 else first - taken - 1 + done
            width = table[place, WIDTH]
            if tally[FREE] + 3 * width > len(pool) or 12 * width > len(slots):
                return taken, least, best
            change += _swap(pool, table, tally, slots, weights, place)
        if change <= least:
            least, best = change, taken + 1
        if change > min(least, 0.0) + slack:
            return taken + 1, least, best
    return abs(steps), least, best


def _swap(pool: Array, table: Array, tally: Array, slots: Array, weights: Array, at: int) -> float:
    """Exchange the variables at a place and below it, and give the change in cost."""
    width, free = table[at, WIDTH], tally[FREE]
    upper, lower = pool[table[at, START] :], pool[table[at + 1, START] :]
    new_upper, new_lower = pool[free:], pool[free + width :]
    mask = 7
    while mask < 6 * width - 1:
        mask += mask + 1
    for slot in range(mask + 1):
        slots[slot] = _EMPTY

    # `& _HIGH` on an index also tells the compiler that it is not negative.
    count = upper_nodes = lower_nodes = 0
    for node in range(width):
        low, high = lower[upper[node] >> 32 & _HIGH], lower[upper[node] & _HIGH]
        packed = 0
        for left, right in ((low >> 32, high >> 32), (low & _HIGH, high & _HIGH)):
            # The child is written at the end, and stays there if the lookup finds no earlier copy.
            # Nothing branches on which it is, as that cannot be predicted.
            new_lower[count & _HIGH] = child = left << 32 | right
            slot = (left * 0x4F1BBCDD + right * 0x6A09E667) >> 12 & mask & _HIGH
            while new_lower[min(slots[slot], count) & _HIGH] != child:
                slot = slot + 1 & mask & _HIGH
            slots[slot] = number = min(slots[slot], count)
            lower_nodes += (number == count) & (left != right)
            count += number == count
            packed = packed << 32 | number
        new_upper[node] = packed
        upper_nodes += packed >> 32 != packed & _HIGH

    sinking, rising = table[at, VARIABLE], table[at + 1, VARIABLE]
    change = (lower_nodes - table[at, NODES]) * weights[sinking]
    change += (upper_nodes - table[at + 1, NODES]) * weights[rising]
    table[at, START], table[at + 1, START] = free, free + width
    table[at, NODES], table[at + 1, NODES] = upper_nodes, lower_nodes
    table[at, VARIABLE], table[at + 1, VARIABLE] = rising, sinking
    table[at + 1, WIDTH] = count
    tally[FREE] += width + count
    tally[WORK] += width + _SWAP_WORK
    return change
