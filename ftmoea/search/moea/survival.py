"""NSGA-II survival, on pymoo's sorting and crowding distance."""

from collections.abc import Iterable, Iterator

import numpy as np
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.util.nds.non_dominated_sorting import find_non_dominated

from ftmoea.search.bits import Floats, Ints

MAX_OBJECTIVES = 255  # what pymoo's sorting takes


def fronts(objectives: Floats, push_back_ties: bool, rng: np.random.Generator) -> Iterator[Ints]:
    """The indices in each front, best first. A front is worked out only when it is asked for.

    With `push_back_ties`, a front takes one tree of those with equal objectives, at random. The
    others wait for the next fronts, and so does all that they dominate.
    """
    # Equal vectors are sorted once between them, and pymoo is fastest on vectors in this order.
    order = rng.permutation(len(objectives))
    order = order[np.lexsort(objectives.take(order, axis=0).T)]
    ordered = objectives.take(order, axis=0)
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    ends = np.r_[starts[1:], len(order)]
    while len(left := np.flatnonzero(starts < ends)):
        best = left[find_non_dominated(ordered.take(starts[left], axis=0))]
        if push_back_ties:
            yield order[starts[best]]
            starts[best] += 1
        else:
            yield np.concatenate([order[starts[group] : ends[group]] for group in best])
            starts[best] = ends[best]


def survivors(
    ranked: Iterable[Ints], objectives: Floats, count: int, rng: np.random.Generator
) -> list[Ints]:
    """Whole fronts while they fit in `count`, and then the least crowded trees of the next."""
    chosen = []
    for front in ranked:
        if len(front) > count:
            front = rng.permutation(front)
            crowding = calc_crowding_distance(objectives[front])
            front = front[np.argsort(-crowding, kind="stable")[:count]]
        chosen.append(front)
        count -= len(front)
        if not count:
            break
    return chosen
