"""Saying plainly where no fault tree fits, or where one fits only in part."""

from collections import defaultdict

import numpy as np

from ftmoea.data import FailureTable
from ftmoea.data.packing import transpose, unpack
from ftmoea.errors import NoTreeFitsError
from ftmoea.search.bits import Stream
from ftmoea.search.genome import decode
from ftmoea.search.guided.cost import dearer, error_bits
from ftmoea.search.guided.descent import sweep_once
from ftmoea.search.guided.fit import Fit, bits_of, errors_of, is_constant
from ftmoea.search.guided.problem import EXACT, Problem
from ftmoea.tree.names import listing, printable

_SHORT = 30  # nodes: the largest tree that a message spells out
_SWEEPS = 6  # enough to show that negated events help, if not to find their best tree


def check_monotone(problem: Problem, fit: Fit, stream: Stream) -> tuple[str, ...]:
    """Raise if the top event largely falls with an event. If it does so a little, return a note.

    The test is whether the tree gets much cheaper once it may also use events that did not occur.
    """
    evidence, names = problem.evidence, problem.table.events
    if not errors_of(problem.code, fit):
        return ()
    columns = np.concatenate([evidence.columns, ~evidence.columns])
    both = evidence._replace(columns=columns, rows=transpose(columns))
    code, free = dearer(problem.code, 1.5), fit  # dear enough that chance buys no node
    if is_constant(fit) and _is_small_truth_table(problem.table):
        code = code._replace(toll=EXACT)
    for _ in range(_SWEEPS):
        before = bits_of(code, free)
        free = sweep_once(both, code, free, stream, moving=False, voting=False).fit
        if bits_of(code, free) > before - code.leaf:
            break
    negated = [names[e - len(names)] for e in dict.fromkeys(free.tree.tolist()) if e >= len(names)]
    mended = errors_of(code, fit) - errors_of(code, free)
    if not negated or mended <= 0 or bits_of(code, free) > bits_of(code, fit) - code.leaf:
        return ()
    finding = f"the top event falls when {'one of ' * (len(negated) > 1)}{listing(negated)} occurs"
    if is_constant(fit) or mended >= min(code.failures, code.survivals) / 5:
        raise NoTreeFitsError(
            f"no fault tree fits: {finding}, and in a fault tree an event never prevents a "
            "failure. If 1 means working in such a column, swap its 0s and 1s; or ignore it"
        )
    return (
        f"In part of the table {finding}, which no fault tree can show. "
        f"That accounts for {mended:,} of the observations left unexplained.",
    )


def check_decisive(problem: Problem, chosen: Fit, hint: Fit) -> None:
    """Raise unless `chosen` tells about as much of the top event as `hint`, the most telling tree.

    Where events only raise the odds, the tree with the fewest errors is a constant or a fluke.
    """
    code, blind = problem.odds, error_bits(problem.odds, 0, 0)
    told = blind - bits_of(code, hint)
    if errors_of(code, chosen) and told > max(4 * code.leaf, 3 * (blind - bits_of(code, chosen))):
        tree = decode(hint.tree, problem.table.events)
        if len(hint.tree) > _SHORT:
            subject = f"a tree over {listing(tree.events)}"
        else:
            subject = printable(str(tree))
        fails = unpack(problem.table.predict(tree), problem.table.rows)
        inside, outside = (
            problem.table.failures[rows].sum() / problem.table.counts[rows].sum()
            for rows in (fails, ~fails)
        )
        raise NoTreeFitsError(
            "no fault tree fits: the events raise the odds of the top event but do not decide it, "
            f"so the table may lack an event. It occurs in {inside:.1%} of the observations where "
            f"{subject} fails, and in {outside:.1%} of the others"
        )
    if is_constant(chosen):
        guess = "occurs" if code.failures > code.survivals else "does not occur"
        raise NoTreeFitsError(
            f"no fault tree fits: none beats always guessing that the top event {guess}. It is "
            f"unrelated to the events, or {problem.table.observations:,} observations are too few "
            "to show how"
        )


def note_twins(problem: Problem, fit: Fit) -> tuple[str, ...]:
    """A note for each event of the tree whose column another event shares."""
    table, twins = problem.table, defaultdict(list)
    for event, column in enumerate(table.columns):
        twins[hash(column.tobytes())].append(event)
    used = set(fit.tree.tolist())
    return tuple(
        f"{listing([table.events[event] for event in alike])} are equal in every row, "
        "so the table cannot tell which belongs in the tree."
        for alike in twins.values()
        if len(alike) > 1 and used.intersection(alike)
    )


def _is_small_truth_table(table: FailureTable) -> bool:
    """Such a table states a function, though it has too few rows to pay for any tree."""
    return table.is_complete and table.rows <= 32 and not table.dissent.any()
