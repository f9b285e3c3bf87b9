"""What it takes to work with an oxidd manager: a node limit, a deep stack, and bulk transfer."""

import threading
from array import array
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from operator import neg
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from bddnn.bdd.diagram import Diagram, Level
from ftmoea.errors import InputError

T = TypeVar("T")

NODE_LIMIT = 30_000_000
SMALL = 60_000  # oxidd sets up a manager within 2**16 nodes ten times faster than a larger one

_MEDIUM = 900_000
_LARGEST_CACHE = 1 << 23  # entries of 20 bytes, all written when a manager is made
_SHALLOW = 1000  # this many levels of oxidd's recursion fit any thread's stack
_DEEP_STACK = 255 << 20  # bytes; the most that Windows allows


class NodeLimitError(InputError):
    """A diagram outgrew the node limit."""

    @classmethod
    def at(cls, limit: int, what: str = "the BDD") -> "NodeLimitError":
        return cls(
            f"{what} needs more than {limit:,} nodes: raise --node-limit (about 60 bytes of "
            "memory a node), or analyse a part of the tree with --top"
        )


def new_manager(variables: int, limit: int) -> BDDManager:
    """A manager for `limit` nodes.

    At 95% of its capacity oxidd collects garbage in a background thread, at times that do not
    repeat. The capacity keeps that beyond the limit.
    """
    capacity = limit + limit // 12 + 200
    # With a cache far smaller than the diagram, an operation can take exponential time.
    manager = BDDManager(capacity, min(capacity, _LARGEST_CACHE), 1)
    manager.add_vars(variables)
    return manager


def within(limit: int, what: str, job: Callable[[int], T], depth: int) -> T:
    """The result of `job(nodes allowed)`, which is first tried with few."""
    for allowed in sorted({min(limit, SMALL), min(limit, _MEDIUM), limit}):
        try:
            return on_deep_stack(lambda: job(allowed), depth)  # noqa: B023
        except DDMemoryError:
            continue
    raise NodeLimitError.at(limit, what)


def on_deep_stack(job: Callable[[], T], depth: int) -> T:
    """Run a job in which oxidd may recurse `depth` levels deep."""
    if depth <= _SHALLOW:
        return job()
    from concurrent.futures import Future

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    usual = threading.stack_size(_DEEP_STACK)
    try:
        threading.Thread(target=run, daemon=True).start()  # a daemon, so that Ctrl-C ends it
    finally:
        threading.stack_size(usual)
    return outcome.result()


def export(manager: BDDManager, order: Sequence[str], roots: Mapping[str, BDDFunction]) -> Diagram:
    """Copy functions out of a manager whose variables are `order`, leaving out unused levels.

    oxidd's DDDMP export is its only bulk transfer. After the header and the two terminals, each
    line holds a node's number (from 1), its variable's place among the used ones, and its high
    and low child. The deepest level comes first.
    """
    table = array("i")
    with TemporaryDirectory() as folder:
        path = Path(folder, "diagram")
        manager.export_dddmp(path, [manager.false(), manager.true(), *roots.values()], ascii=True)
        with path.open("rb") as file:
            header = {
                key: words for key, *words in map(bytes.split, iter(file.readline, b".nodes\n"))
            }
            next(file), next(file)
            while lines := file.read(1 << 20) + file.readline():
                table.extend(map(int, lines.removesuffix(b".end\n").split()))

    false, true, *tops = map(int, header[b".rootids"])
    number = array("i", range(-1, len(table) // 4 + 2))
    number[false], number[true] = 0, 1
    highs, lows = (array("i", map(number.__getitem__, table[side::4])) for side in (2, 3))
    places, used = table[1::4], [order[int(variable)] for variable in header[b".ids"]]
    starts = [bisect_left(places, -place, key=neg) for place in range(len(used) - 1, -2, -1)]
    levels = [
        Level(variable, lows[start:end], highs[start:end])
        for variable, (start, end) in zip(reversed(used), pairwise(starts), strict=True)
    ]
    return Diagram(levels, {name: number[top] for name, top in zip(roots, tops, strict=True)})


def variables(manager: BDDManager, order: Sequence[str]) -> dict[str, BDDFunction]:
    return {name: manager.var(level) for level, name in enumerate(order)}
