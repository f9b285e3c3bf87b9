"""The guided search on pymoo's loop: a population of lineages, and the best that any has found."""

from functools import cache
from time import perf_counter

import numpy as np
from pymoo.core.termination import Termination

from ftmoea.data import FailureTable
from ftmoea.data.packing import pack
from ftmoea.search.bits import Stream
from ftmoea.search.genome import decode, gate_mask
from ftmoea.search.guided import diagnosis
from ftmoea.search.guided.cost import error_bits
from ftmoea.search.guided.descent import constant, polish
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, errors_of, is_constant, measure
from ftmoea.search.guided.front import Front, in_order, prunings
from ftmoea.search.guided.lineage import Lineage
from ftmoea.search.guided.problem import EXACT, Problem
from ftmoea.search.guided.refinement import refine
from ftmoea.search.guided.sites import add_sample
from ftmoea.search.guided.stage import work_of
from ftmoea.search.loop import Listener, Search
from ftmoea.search.result import Candidate, Result

_LARGE = 2**16  # words in all columns, from which two lineages do instead of four
_LEAST_TURN = 300_000  # the work of a lineage in a generation
# Unless lives agree, the search waits for a better tree for so many generations, or so much work.
_PATIENCE, _PATIENT_WORK = 60, 120_000_000
_FEW_ERRORS = 10  # nodes' worth of bits: up to here, a tree without errors is looked for too
_FEW_ROWS = "The tree explains every observation, but there are so few that part may be chance."


def search(
    table: FailureTable,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    jobs: int | None = None,
    callback: Listener | None = None,
) -> Result:
    """The tree with the shortest description of `table`. `callback` hears of each generation."""
    guided = Guided(table, seed=seed, time_limit=time_limit, jobs=jobs, callback=callback)
    load_kernels()
    guided.solve()
    return guided.outcome()


class Guided(Search):
    """Lineages have streams of their own and count work, not time, so threads change nothing."""

    champion: Fit  # the cheapest tree so far
    hint: Fit  # the cheapest where raising the odds of failure counts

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
        evidence, code = self.task.evidence, self.task.code
        self.turn = max(_LEAST_TURN, 16 * work_of(evidence, len(evidence.columns)))
        count = 2 if evidence.columns.size >= _LARGE else 4
        self.lineages = [Lineage(self.task, self._stream(), number) for number in range(count)]
        self.champion = self.hint = measure(evidence, constant(code.failures > code.survivals))
        self.front.offer(self.champion)
        self._advance_lineages(0)

    def step(self) -> None:
        self._advance_lineages(self.turn)

    def best(self) -> tuple[int, int]:
        return len(self.champion.tree), self._errors(self.champion)

    def outcome(self) -> Result:
        """Unless the search was cut short, fill in the front and check that a tree fits at all."""
        began = perf_counter()
        notes: tuple[str, ...] = ()
        if self.cut_short:
            chosen = self.hint if is_constant(self.champion) else self.champion
        else:
            for fit in prunings(self.task.evidence, self.champion.tree):
                self._consider(fit)
            chosen = self._exact_on_few_rows() or self.champion
            notes = diagnosis.check_monotone(self.task, chosen, self._stream())
            notes += () if chosen is self.champion else (_FEW_ROWS,)
            diagnosis.check_decisive(self.task, chosen, self.hint)
        notes += diagnosis.note_twins(self.task, chosen)
        self.front.offer(chosen, wins_ties=True)
        front = [fit for fit in self.front if not is_constant(fit)] or [chosen]
        best = self._candidate(chosen)
        return Result(
            best.tree,
            best.errors,
            front=tuple(map(self._candidate, front)),
            generations=self.generations,
            seconds=self.seconds + perf_counter() - began,
            cut_short=self.cut_short,
            notes=notes,
        )

    def _advance_lineages(self, work: int) -> None:
        met = self.workers.map(lambda line: line.advance(work, self.must_stop), self.lineages)
        for fits in met:
            for fit in fits:
                self._consider(fit)

    def _consider(self, fit: Fit) -> None:
        code, odds = self.task.code, self.task.odds
        self.front.offer(fit)
        if bits_of(code, fit) < bits_of(code, self.champion) - ROUNDING:
            self.champion, self.improved = fit, self.generations
        if bits_of(odds, fit) < bits_of(odds, self.hint):
            self.hint = fit

    def _exact_on_few_rows(self) -> Fit | None:
        """A tree without errors, if naming its further events is shorter than listing the errors.

        On a handful of rows, the 2 bits a node for the tree's shape outweigh all the evidence.
        """
        evidence, code, champion = self.task.evidence, self.task.code, self.champion
        listing = error_bits(code, champion.hits, champion.alarms)
        if not 0 < listing < _FEW_ERRORS * code.leaf:
            return None
        exact = champion
        for stage in (polish, refine):
            *_, (exact, _) = stage(evidence, code._replace(toll=EXACT), exact, self._stream())
        self.front.offer(exact)
        further = (~gate_mask(exact.tree)).sum() - (~gate_mask(champion.tree)).sum()
        naming = further * np.log2(len(self.table.events))
        return exact if not errors_of(code, exact) and naming <= listing else None

    def _candidate(self, fit: Fit) -> Candidate:
        return Candidate(decode(in_order(fit.tree), self.table.events), self._errors(fit))

    def _errors(self, fit: Fit) -> int:
        if self.task.code.toll and errors_of(self.task.code, fit):  # the evidence counts rows
            return self.table.errors(decode(fit.tree, self.table.events))
        return errors_of(self.task.code, fit)

    def _stream(self) -> Stream:
        return self.random_state.integers(2**64, size=1, dtype=np.uint64)


class _Converged(Termination):
    """Lives that began apart have ended at the champion's cost, or it has long stood unbeaten.

    Several lives can end in one wrong place, so cheap lives must agree more often than dear ones.
    """

    def _update(self, search: Guided) -> float:
        best = bits_of(search.task.code, search.champion)
        costs = [cost for lineage in search.lineages for cost in lineage.finished]
        agreeing = sum(cost < best + ROUNDING for cost in costs)
        idle = search.generations - search.improved
        patience = min(_PATIENCE, _PATIENT_WORK / search.turn)
        agreed = min(agreeing / 2, max(agreeing / 8, 8 * idle / patience))
        stood = idle / max(patience, search.improved / 2)
        return max(agreed, stood if agreeing or len(costs) >= 2 * len(search.lineages) else 0.0)


@cache
def load_kernels() -> None:
    """Load or compile them off the clock, and before threads could queue for the compiler."""
    rows = (np.arange(8) >> np.arange(3)[:, None]) % 2
    problem = Problem.of(FailureTable.from_columns("abc", pack(rows), rows.sum(axis=0) >= 2), 0)
    stream = np.zeros(1, np.uint64)
    lineage = Lineage(problem, stream, 0)
    while not lineage.finished:
        fit = lineage.advance(0, bool)[0]
    add_sample(fit.wrong, fit.wrong, 1, stream)  # so small a table needs no core
    list(prunings(problem.evidence, fit.tree))
