"""A BDD held for reordering: quasi-reduced, as one immutable array of nodes a level.

Every edge goes down exactly one level, so a function that ignores a level's variable has a node
there with two equal children. Swapping two neighbours then writes two new arrays and touches
nothing else: there are no reference counts, and to undo is to point at the old arrays again.
"""

from collections.abc import Mapping
from copy import copy

import numpy as np
from numba import njit

from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level

# A level is a row of `table`. Its nodes are pool[START : START + WIDTH], each low << 32 | high
# with the children numbered within the next level. NODES counts those whose children differ.
START, WIDTH, NODES, VARIABLE = range(4)
FREE, WORK = range(2)  # `tally`: where the pool's unused part begins, and nodes handled so far

_HIGH = 0xFFFFFFFF
_EMPTY = 2**31 - 1
_SWAP_WORK = 8  # what a swap costs beside its nodes
_SLIDE_WORK = 1000  # and a call from Python
_SPARE = 1 << 20  # the least room for new nodes


class Levels:
    """Variables are numbered as in `names`, and places count from the top."""

    def __init__(self, diagram: Diagram, weights: Mapping[str, float]) -> None:
        """A variable's weight is what each of its nodes costs, 1 by default."""
        self.names = diagram.order
        self._weights = np.array([weights.get(name, 1) for name in self.names], np.float64)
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
        self._costs = np.empty(len(rows))
        self._compact()

    def __len__(self) -> int:
        return len(self.names)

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
    def order(self) -> list[int]:
        return self._table[:, VARIABLE].tolist()

    @property
    def nodes(self) -> list[int]:
        """The nodes of the reduced BDD at each place."""
        return self._table[:, NODES].tolist()

    def probe(self, first: int, size: int, steps: int, slack: float) -> np.ndarray:
        """The changes in cost were the block of `size` places at `first` moved by 1, 2, ... places.

        Negative `steps` go up. It ends early once the cost is `slack` above the least on the way.
        """
        table, free = self._table.copy(), self._tally[FREE]
        taken = self._slide(first, size, steps, slack)
        self._table, self._tally[FREE] = table, free
        return self._costs[:taken].copy()

    def move(self, first: int, size: int, steps: int, slack: float = np.inf) -> int:
        """Move a block as `probe` would, and tell by how many places it went."""
        taken = self._slide(first, size, steps, slack)
        if self._tally[FREE] > self._crowded:
            self._compact()
        return taken

    def fork(self) -> "Levels":
        """A copy to try moves on. The two count their work apart."""
        twin = copy(self)
        twin._table, twin._tally = self._table.copy(), self._tally.copy()
        twin._compact()
        return twin

    def diagram(self) -> Diagram:
        number, levels, count = np.array([FALSE, TRUE]), [], 2
        for start, width, nodes, variable in reversed(self._table.tolist()):
            packed = self._pool[start : start + width]
            low, high = number[packed >> 32], number[packed & _HIGH]
            real = low != high
            levels.append(Level(self.names[variable], low[real].tolist(), high[real].tolist()))
            number = low
            number[real] = np.arange(count, count + nodes)
            count += nodes
        return Diagram(levels, {name: int(number[place]) for name, place in self._roots.items()})

    def _slide(self, first: int, size: int, steps: int, slack: float) -> int:
        arrays = self._pool, self._table, self._tally, self._slots, self._weights, self._costs
        return _slide(*arrays, first, size, steps, slack)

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


@njit(cache=True, nogil=True)
def _slide(pool, table, tally, slots, weights, costs, first, size, steps, slack):  # type: ignore[no-untyped-def]
    change = least = 0.0
    tally[WORK] += _SLIDE_WORK
    for taken in range(abs(steps)):
        # The neighbour passes through the block. Any order on the way is valid, if room runs out.
        done = 0
        while done < size:
            place = first + taken + size - 1 - done if steps > 0 else first - taken - 1 + done
            width = table[place, WIDTH]
            if tally[FREE] + 3 * width > len(pool) or 12 * width > len(slots):
                return taken
            change += _swap(pool, table, tally, slots, weights, place)
            done += 1
        costs[taken] = change
        least = min(least, change)
        if change > least + slack:
            return taken + 1
    return abs(steps)


@njit(cache=True, nogil=True, inline="never", _nrt=False, no_cpython_wrapper=True)
def _swap(pool, table, tally, slots, weights, place):  # type: ignore[no-untyped-def]
    """Exchange the variables at `place` and below it, and give the change in cost."""
    width = table[place, WIDTH]
    upper, lower = np.uint64(table[place, START]), np.uint64(table[place + 1, START])
    new_upper = np.uint64(tally[FREE])
    new_lower = new_upper + np.uint64(width)
    bits = 3
    while 1 << bits < 6 * width:
        bits += 1
    for cleared in range(1 << bits):
        slots[cleared] = _EMPTY
    shift, mask = np.uint64(64 - bits), np.uint64((1 << bits) - 1)

    count = upper_nodes = lower_nodes = 0
    for node in range(np.uint64(width)):
        packed = pool[upper + node]
        low = pool[lower + np.uint64(packed >> 32)]
        high = pool[lower + np.uint64(packed & _HIGH)]
        packed = 0
        for child in (low & ~_HIGH | high >> 32, low << 32 | high & _HIGH):
            # The child is written at the end, and stays there if the lookup finds no earlier copy.
            # Nothing branches on which it is, as that cannot be predicted.
            pool[new_lower + np.uint64(count)] = child
            slot = np.uint64(child) * np.uint64(0x9E3779B97F4A7C15) >> shift
            while pool[new_lower + np.uint64(min(slots[slot], count))] != child:
                slot = slot + np.uint64(1) & mask
            number = min(slots[slot], count)
            slots[slot] = number
            count += number == count
            packed = packed << 32 | number
        pool[new_upper + node] = packed
        upper_nodes += packed >> 32 != packed & _HIGH
    for node in range(np.uint64(count)):
        packed = pool[new_lower + node]
        lower_nodes += packed >> 32 != packed & _HIGH

    sinking, rising = table[place, VARIABLE], table[place + 1, VARIABLE]
    change = (lower_nodes - table[place, NODES]) * weights[sinking]
    change += (upper_nodes - table[place + 1, NODES]) * weights[rising]
    table[place, START], table[place + 1, START] = new_upper, new_lower
    table[place, NODES], table[place + 1, NODES] = upper_nodes, lower_nodes
    table[place, VARIABLE], table[place + 1, VARIABLE] = rising, sinking
    table[place + 1, WIDTH] = count
    tally[FREE] += width + count
    tally[WORK] += width + _SWAP_WORK
    return change
