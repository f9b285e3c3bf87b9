"""From a constant to a good tree: sweeps at a price that keeps junk out, and whole new branches."""

import numpy as np

from ftmoea.search.bits import Stream
from ftmoea.search.genome import ALWAYS, AND, NEVER, OR, Genome, gate
from ftmoea.search.guided.cost import Code, dearer, entropy, error_bits, narrowed, tree_bits
from ftmoea.search.guided.evidence import Evidence
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, errors_of, measure
from ftmoea.search.guided.growth import Effort
from ftmoea.search.guided.library import stock
from ftmoea.search.guided.rewriting import tidy
from ftmoea.search.guided.sites import evidence_at, weigh_sites
from ftmoea.search.guided.stage import STOCKING, Stage, Step, aside, work_of
from ftmoea.search.guided.sweep import sweep

_SAMPLE = 4096  # rows of a stratum on which pieces are compared
_MARKUP = 0.3  # a node's price, as a share of what the tree's nodes save on average
_DEEPEST_BRANCH = 4
_MOST_VALUES = 2**27  # words, or 1 GB: a tree whose nodes' values take more is not grown further


def constant(failing: bool) -> Genome:
    return np.array([ALWAYS if failing else NEVER], np.int32)


def sweep_once(
    evidence: Evidence, code: Code, fit: Fit, stream: Stream, *, moving: bool, voting: bool
) -> Step:
    """A sweep in which the tree's own subtrees are priced for `moving`, or else for copying."""
    full = len(fit.tree) * len(evidence.top) > _MOST_VALUES
    settled = evidence.present if full else np.zeros_like(evidence.top)
    effort = Effort(_SAMPLE, 2 * code.leaf if moving else np.inf, voting, 0.02, settled)
    library = stock(evidence, fit.tree, code)
    work = STOCKING + 3 * work_of(evidence, len(fit.tree) + len(evidence.columns) // 2)
    return Step(sweep(evidence, library, code, effort, fit.tree, stream), work)


def descend(evidence: Evidence, code: Code, tree: Genome, stream: Stream, depth: int = 0) -> Stage:
    """Sweep until little is gained.

    While parts of the tree are missing, many edits pay by imitating them, and the tree would
    choke on those. A true node saves far more than such junk, so the price of a node rises with
    what the tree's nodes save on average. It comes down again each time that the sweeps stall.
    Voting gates imitate too well, so they wait for a stall too.
    """
    fit, blind = measure(evidence, tree), error_bits(code, 0, 0)
    ceiling = least = np.inf  # of the markup; and the lowest cost so far, which a graft must beat
    stalls, moving, branching = 0, False, depth < _DEEPEST_BRANCH
    while True:
        saved = blind - error_bits(code, fit.hits, fit.alarms)
        markup = max(1.0, min(ceiling, _MARKUP * saved / tree_bits(code, fit.tree)))
        dear, moving = dearer(code, markup), not moving
        step = sweep_once(evidence, dear, fit, stream, moving=moving, voting=stalls > 0)
        yield step
        gain, fit = bits_of(dear, fit) - bits_of(dear, step.fit), step.fit
        least = min(least, bits_of(code, fit))
        stalls = stalls + 1 if gain < ROUNDING + saved / (200 if markup > 1 else 4000) else 0
        if stalls < 2:
            continue
        stalls = 0
        if branching and (spot := _trouble_spot(evidence, dear, fit)) is not None:
            grafted = yield from _branch(evidence, code, fit, spot, stream, depth)
            if branching := bits_of(code, grafted) < least - code.leaf:
                fit, ceiling, least = grafted, np.inf, bits_of(code, grafted)
                continue
        if markup == 1:
            return fit
        ceiling = markup / 4


def polish(evidence: Evidence, code: Code, fit: Fit, stream: Stream) -> Stage:
    """Sweep until nothing at all is gained."""
    stalls, moving = 0, False
    while stalls < 2:
        step = sweep_once(evidence, code, fit, stream, moving=(moving := not moving), voting=True)
        yield step
        stalls = 0 if bits_of(code, step.fit) < bits_of(code, fit) - ROUNDING else stalls + 1
        fit = step.fit
    return fit


def _trouble_spot(evidence: Evidence, code: Code, fit: Fit) -> int | None:
    """The site where errors crowd most, if they crowd anywhere: noise would fall evenly."""
    wrong = errors_of(code, fit)
    right = code.failures + code.survivals - wrong
    crowding = [
        entropy(wrong, right) - entropy(bad, good) - entropy(wrong - bad, right - good)
        if bad * right > good * wrong
        else 0.0
        for bad, good in weigh_sites(evidence, fit.tree).tolist()
    ]
    return int(np.argmax(crowding)) if max(crowding) > 10 * code.leaf else None


def _branch(
    evidence: Evidence, code: Code, fit: Fit, spot: int, stream: Stream, depth: int
) -> Stage:
    """Learn a tree from the rows of one site alone, and graft it in there.

    Where a large branch is missing, any small part of it makes the whole tree worse, so no sweep
    starts on it. On the site's own rows there is nothing to make worse.
    """
    part = evidence_at(evidence, fit.tree, [spot], stream)
    node, falling = divmod(spot, 2)
    stage = descend(part, narrowed(code, part), constant(bool(falling)), stream, depth + 1)
    branch = yield from aside(stage, fit)
    joint = [gate(AND if falling else OR, 2), *branch.tree]
    return measure(evidence, tidy(np.insert(fit.tree, node, joint)))
