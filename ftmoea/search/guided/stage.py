"""A stage of the search is a generator, so that it can be paused after a set amount of work.

Work stands in for time, which would differ from run to run. Its unit is one node on one word of
rows, about 15 ns.
"""

from collections.abc import Generator
from typing import NamedTuple

from ftmoea.search.guided.evidence import Evidence
from ftmoea.search.guided.fit import Fit

STOCKING = 25_000  # the work of making a library, however small


class Step(NamedTuple):
    fit: Fit  # the stage's tree at present
    work: int  # since the last step


Stage = Generator[Step, None, Fit]


def work_of(evidence: Evidence, nodes: int) -> int:
    """The work of sweeping over so many nodes. Each has overheads, on however few rows."""
    return (nodes + 8) * (len(evidence.top) + 16 * len(evidence.weights) + 48)


def aside(stage: Stage, fit: Fit) -> Stage:
    """Run a stage on a part of the evidence, while reporting the `fit` on the whole."""
    while True:
        try:
            yield Step(fit, next(stage).work)
        except StopIteration as end:
            return end.value
