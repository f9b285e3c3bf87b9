"""Saying plainly where no fault tree fits, or where one fits only in part."""

import numpy as np

from ftmoea.data.packing import transpose
from ftmoea.errors import NoTreeFitsError
from ftmoea.search.bits import Stream
from ftmoea.search.genome import decode
from ftmoea.search.guided.cost import dearer, error_bits
from ftmoea.search.guided.descent import sweep_once
from ftmoea.search.guided.fit import Fit, bits_of, errors_of
from ftmoea.search.guided.problem import Problem
from ftmoea.tree.names import quote

_SWEEPS = 6  # enough to show that negated events help, if not to find their best tree


def refuse_constant(problem: Problem) -> None:
    """Raise unless some rows mostly fail and others mostly do not."""
    code = problem.code
    if code.failures and code.survivals:
        return
    if not code.dissent:
        extent = "every" if code.failures else "no"
        raise NoTreeFitsError(
            f"no fault tree fits: the top event is constant (it occurs in {extent} observation)"
        )
    raise NoTreeFitsError(
        f"no fault tree fits: whichever events occur, the top event is more likely "
        f"{'to occur than not' if code.failures else 'not to occur'}, so it is unrelated to them "
        "or needs an event that the table lacks"
    )


def check_monotone(problem: Problem, fit: Fit, stream: Stream) -> tuple[str, ...]:
    """Raise if the top event largely falls with an event. If it does so a little, return a note.

    The test is whether the tree gets much cheaper once it may also use events that did not occur.
    """
    evidence, names = problem.evidence, problem.table.events
    errors = errors_of(problem.code, fit) - problem.code.dissent
    if not errors:
        return ()
    columns = np.concatenate([evidence.columns, ~evidence.columns])
    both = evidence._replace(columns=columns, rows=transpose(columns))
    code, free = dearer(problem.code, 1.5), fit  # dear enough that chance buys no node
    for turn in range(_SWEEPS):
        before = bits_of(code, free)
        free = sweep_once(both, code, free, stream, turn=2 * turn, voting=False, sample=1024).fit
        if bits_of(code, free) > before - code.leaf:
            break
    negated = [names[e - len(names)] for e in dict.fromkeys(free.tree.tolist()) if e >= len(names)]
    mended = errors_of(code, fit) - errors_of(code, free)
    if not negated or mended <= 0 or bits_of(code, free) > bits_of(code, fit) - code.leaf:
        return ()
    shown = ", ".join(map(quote, negated[:5])) + (" or others" if len(negated) > 5 else "")
    finding = f"the top event falls when {'one of ' * (len(negated) > 1)}{shown} occurs"
    if mended >= errors / 2 and mended >= min(code.failures, code.survivals) / 5:
        raise NoTreeFitsError(
            f"no fault tree fits: {finding}, and in a fault tree an event never prevents a "
            "failure. If 1 means working in such a column, swap its 0s and 1s; or ignore it"
        )
    return (
        f"In part of the table {finding}, which no fault tree can show. "
        f"That accounts for {mended:,} of the observations left unexplained.",
    )


def refuse_unrelated(problem: Problem, hint: Fit) -> NoTreeFitsError:
    """The error for a table on which no tree beats a constant. `hint` came nearest."""
    guess = "occurs" if problem.code.failures > problem.code.survivals else "does not occur"
    lead = f"no fault tree fits: none beats always guessing that the top event {guess}"
    code = problem.lure._replace(gate=problem.lure.leaf)
    if bits_of(code, hint) > error_bits(code, 0, 0) - 2 * code.leaf:
        return NoTreeFitsError(
            f"{lead}. It is unrelated to the events, or {problem.table.observations:,} "
            "observations are too few to show how"
        )
    events = decode(hint.tree, problem.table.events).events
    return NoTreeFitsError(
        f"{lead}. Some events do raise its odds ({', '.join(map(quote, events[:5]))}"
        f"{' and others' * (len(events) > 5)}), but they do not decide it: "
        "the table may lack an event, or have too few rows"
    )
