"""One of the searches that run side by side."""

from collections.abc import Callable, Iterator

from ftmoea.search.bits import Stream
from ftmoea.search.guided.cost import dearer
from ftmoea.search.guided.descent import constant, descend, polish
from ftmoea.search.guided.fit import Fit, bits_of
from ftmoea.search.guided.problem import Problem
from ftmoea.search.guided.refinement import refine
from ftmoea.search.guided.stage import Step

# With few rows, no first part of a tree pays for itself at the full price.
_DISCOUNTS = (1.0, 0.7, 0.5)


class Lineage:
    """Life after life from a constant to a refined tree, paused and resumed by the work done."""

    def __init__(self, problem: Problem, stream: Stream, number: int) -> None:
        self.finished: list[float] = []  # the cost at which each life ended
        self._steps = self._live(problem, stream, number)

    def advance(self, work: int, must_stop: Callable[[], bool]) -> list[Fit]:
        """The trees met in so much work: at least one."""
        fits: list[Fit] = []
        while not fits or (work > 0 and not must_stop()):
            step = next(self._steps)
            fits.append(step.fit)
            work -= step.work
        return fits

    def _live(self, problem: Problem, stream: Stream, number: int) -> Iterator[Step]:
        evidence, code = problem.evidence, problem.code
        while True:
            lives = len(self.finished)
            lure = dearer(problem.lure, _DISCOUNTS[(number // 2 + lives) % len(_DISCOUNTS)])
            fit = yield from descend(evidence, lure, constant((number + lives) % 2 == 1), stream)
            for stage in (polish, refine, polish):
                fit = yield from stage(evidence, code, fit, stream)
            self.finished.append(bits_of(code, fit))
