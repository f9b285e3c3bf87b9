"""The guided search on pymoo's loop: lineages that descend and refine side by side."""

from collections.abc import Callable, Iterator
from functools import cache
from time import perf_counter

import numpy as np
from pymoo.core.termination import Termination

from ftmoea.data import FailureTable
from ftmoea.data.packing import pack
from ftmoea.search.bits import Stream
from ftmoea.search.genome import arity_of, decode, is_gate
from ftmoea.search.guided import diagnosis
from ftmoea.search.guided.cost import dearer, error_bits
from ftmoea.search.guided.descent import P, Step, constant, descend, polish, work_of
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, errors_of, measure
from ftmoea.search.guided.front import Front, prunings
from ftmoea.search.guided.problem import Problem
from ftmoea.search.guided.refinement import refine
from ftmoea.search.loop import Listener, Search
from ftmoea.search.result import Candidate, Result

_LEAST_TURN = 1_000_000  # the work of a lineage in a generation: about 15 ms
_LARGE = 2**18  # words in all columns, from which there is memory and time for two lineages only


def search(
    table: FailureTable,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    jobs: int | None = None,
    callback: Listener | None = None,
) -> Result:
    """The tree with the shortest description of `table`. `callback` hears of each generation."""
    _load_kernels()
    guided = Guided(table, seed=seed, time_limit=time_limit, jobs=jobs, callback=callback)
    guided.solve()
    return guided.outcome()


class Lineage:
    """One search after another from a constant, each paused and resumed by its work."""

    def __init__(self, problem: Problem, stream: Stream, failing: bool) -> None:
        self.finished: list[float] = []  # the cost at which each search ended
        self._steps = self._live(problem, stream, failing)

    def advance(self, work: int, must_stop: Callable[[], bool]) -> list[Fit]:
        """The trees met in so much work."""
        fits: list[Fit] = []
        while work > 0 and not (fits and must_stop()):
            step = next(self._steps)
            fits.append(step.fit)
            work -= step.work
        return fits

    def _live(self, problem: Problem, stream: Stream, failing: bool) -> Iterator[Step]:
        evidence, code = problem.evidence, problem.code
        while True:
            # With few rows, no first part of a tree pays for itself at the full price.
            lure = dearer(problem.lure, (1.0, 0.7, 0.5)[len(self.finished) % 3])
            fit = yield from descend(evidence, lure, constant(failing), stream)
            for stage in (polish, refine, polish):
                fit = yield from stage(evidence, code, fit, stream)
            self.finished.append(bits_of(code, fit))
            failing = not failing


class Guided(Search):
    """Lineages have streams of their own and count work, not time, so threads change nothing."""

    champion: Fit  # the cheapest tree so far
    hint: Fit  # the cheapest by the descents' code, which sees what merely raises the odds

    def __init__(
        self,
        table: FailureTable,
        *,
        seed: int = 0,
        time_limit: float | None = None,
        jobs: int | None = 1,
        callback: Listener | None = None,
    ) -> None:
        super().__init__(
            _Converged(), seed=seed, time_limit=time_limit, jobs=jobs, callback=callback
        )
        self.table = table
        self.front = Front()
        self.improved = 0  # the generation that found the champion

    def start(self) -> None:
        self.task = Problem.of(self.table, self.seed)
        diagnosis.refuse_constant(self.task)
        evidence, code = self.task.evidence, self.task.code
        self.turn = max(_LEAST_TURN, 32 * work_of(evidence, len(evidence.columns)))
        count = 2 if evidence.columns.size >= _LARGE else int(P["L"])
        self.lineages = [Lineage(self.task, self._stream(), bool(n % 2)) for n in range(count)]
        self.champion = self.hint = measure(evidence, constant(code.failures > code.survivals))
        self.front.offer(self.champion)
        self._advance_lineages(1)

    def step(self) -> None:
        self._advance_lineages(self.turn)

    def best(self) -> tuple[int, int]:
        return len(self.champion.tree), self._errors(self.champion)

    def outcome(self) -> Result:
        """Fill in the front and check the fit, as far as time allows."""
        began, notes = perf_counter(), ()
        if not self.cut_short:
            for fit in prunings(self.task.evidence, self.champion.tree):
                self._consider(fit)
            notes = diagnosis.check_monotone(self.task, self.champion, self._stream())
        chosen = self.champion
        if _is_constant(chosen) and self.cut_short:
            chosen = self.hint
        elif _is_constant(chosen):
            chosen, notes = self._exact_on_few_rows(), (*notes, _FEW_ROWS)
        front = [fit for fit in self.front if not _is_constant(fit)]
        best = self._candidate(chosen)
        return Result(
            best.tree,
            best.errors,
            front=tuple(best if _same(fit, chosen) else self._candidate(fit) for fit in front)
            or (best,),
            generations=self.generations,
            seconds=self.seconds + perf_counter() - began,
            cut_short=self.cut_short,
            notes=notes,
        )

    def _advance_lineages(self, work: int) -> None:
        for fits in self.workers.map(
            lambda line: line.advance(work, self.must_stop), self.lineages
        ):
            for fit in fits:
                self._consider(fit)

    def _consider(self, fit: Fit) -> None:
        code, lure = self.task.code, self.task.lure
        self.front.offer(fit)
        if bits_of(code, fit) < bits_of(code, self.champion) - ROUNDING:
            self.champion, self.improved = fit, self.generations
        if bits_of(lure, fit) < bits_of(lure, self.hint):
            self.hint = fit

    def _exact_on_few_rows(self) -> Fit:
        """A tree without errors is still worth having if naming its events is shorter than the data."""
        code, fit = self.task.code, list(self.front)[-1]
        naming = (code.leaf - 2) * np.count_nonzero(~is_gate.py_func(fit.tree))
        if errors_of(code, fit) or naming > error_bits(code, 0, 0):
            raise diagnosis.refuse_unrelated(self.task, self.hint)
        return fit

    def _candidate(self, fit: Fit) -> Candidate:
        return Candidate(decode(fit.tree, self.table.events), self._errors(fit))

    def _errors(self, fit: Fit) -> int:
        if self.task.code.toll and errors_of(self.task.code, fit):  # the evidence counts rows
            return self.table.errors(decode(fit.tree, self.table.events))
        return errors_of(self.task.code, fit)

    def _stream(self) -> Stream:
        return self.random_state.integers(2**64, size=1, dtype=np.uint64)


_FEW_ROWS = "The tree explains every observation, but there are so few that this may be chance."


def _is_constant(fit: Fit) -> bool:
    return is_gate(int(fit.tree[0])) and not arity_of(int(fit.tree[0]))


def _same(one: Fit, other: Fit) -> bool:
    return len(one.tree) == len(other.tree) and one.hits - one.alarms == other.hits - other.alarms


class _Converged(Termination):
    """The champion has stood for a while, and searches that ran to their end found no better."""

    def _update(self, search: Guided) -> float:
        best = bits_of(search.task.code, search.champion)
        costs = [cost for lineage in search.lineages for cost in lineage.finished]
        agreeing = sum(cost < best + ROUNDING for cost in costs)
        idle = search.generations - search.improved
        needed = P["G"] * _LEAST_TURN / search.turn
        if agreeing < 2:
            needed = max(3 * needed, search.improved / 2)
        return min(
            idle / needed, 1.0 if agreeing or len(costs) >= 2 * len(search.lineages) else 0.9
        )


@cache
def _load_kernels() -> None:
    """Off the clock, and before threads could queue for the compiler."""
    rows = (np.arange(8) >> np.arange(3)[:, None]) % 2
    table = FailureTable.from_columns("abc", pack(rows), rows.sum(axis=0) >= 2)
    problem, stream = Problem.of(table, 0), np.zeros(1, np.uint64)
    lineage = Lineage(problem, stream, failing=False)
    while not lineage.finished:
        fits = lineage.advance(1, bool)
    list(prunings(problem.evidence, fits[0].tree))
