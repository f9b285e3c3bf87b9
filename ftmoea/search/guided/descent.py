"""From a constant to a good tree: sweeps at a price that keeps junk out, and whole new branches."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ftmoea.search.bits import Stream
from ftmoea.search.genome import AND, OR, Genome, gate
from ftmoea.search.guided.cost import Code, dearer, entropy, error_bits, narrowed, tree_bits
from ftmoea.search.guided.evidence import Evidence, restrict
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, measure
from ftmoea.search.guided.growth import Effort
from ftmoea.search.guided.library import stock
from ftmoea.search.guided.rewriting import ALWAYS, NEVER, tidy
from ftmoea.search.guided.sites import sample_sites, weigh_sites
from ftmoea.search.guided.sweep import sweep

P = dict(alpha=0.3, eps=0.005, core=24, pat=3, cap=3e10, kf=0.3, G=12, Q=2e7, ks=128, L=4, up=0)
_SAMPLES = 1024, 8192  # rows of a stratum on which pieces are compared: at first, and at the end
_DEEPEST_BRANCH = 4
_OVERHEAD = 48  # words: what a node costs a sweep on however few rows


class Step(NamedTuple):
    """What a stage of the search reports each time that it can be paused."""

    fit: Fit  # its tree at present
    work: int  # since the last step, in nodes times words, which stands in for time


Stage = Generator[Step, None, Fit]


def work_of(evidence: Evidence, nodes: int) -> int:
    """The work of sweeping over so many nodes."""
    return (nodes + 8) * (len(evidence.top) + _OVERHEAD)


def constant(failing: bool) -> Genome:
    return np.array([ALWAYS if failing else NEVER], np.int32)


def sweep_once(
    evidence: Evidence,
    code: Code,
    fit: Fit,
    stream: Stream,
    *,
    turn: int,
    voting: bool,
    sample: int,
) -> Step:
    """A sweep with the tree's own subtrees as pieces: to be moved on odd turns, else copied."""
    bargain = 2 * code.leaf if turn % 2 else np.inf
    effort = Effort(sample, bargain, voting, 0.02, np.zeros_like(evidence.top))
    library = stock(evidence, fit.tree, code)
    work = 3 * work_of(evidence, len(fit.tree) + len(evidence.columns) // 2)
    return Step(sweep(evidence, library, code, effort, fit.tree, stream), work)


def descend(evidence: Evidence, code: Code, tree: Genome, stream: Stream, depth: int = 0) -> Stage:
    """Sweep until little is gained.

    While parts of the tree are missing, many edits pay by imitating them, and the tree would
    choke on those. A true node saves far more than such junk, so the price of a node rises with
    what the tree's nodes save on average. It comes down again each time that the sweeps stall.
    """
    fit, blind = measure(evidence, tree), error_bits(code, 0, 0)
    ceiling, sample, branching = np.inf, _SAMPLES[0], depth < _DEEPEST_BRANCH
    turn = stalls = 0
    while True:
        saved = blind - error_bits(code, fit.hits, fit.alarms)
        markup = max(1.0, min(ceiling, P["alpha"] * saved / tree_bits(code, fit.tree)))
        dear, turn = dearer(code, markup), turn + 1
        step = sweep_once(evidence, dear, fit, stream, turn=turn, voting=stalls > 0, sample=sample)
        gain, fit = bits_of(dear, fit) - bits_of(dear, step.fit), step.fit
        yield step
        little = ROUNDING + saved * P["eps"] / (1 if markup > 1 else 20)
        stalls = stalls + 1 if gain < little else 0
        if stalls < 2:
            continue
        stalls = 0
        if branching and (spot := _trouble_spot(evidence, dear, fit)) is not None:
            grafted = yield from _branch(evidence, code, fit, spot, stream, depth)
            if branching := bits_of(dear, grafted) < bits_of(dear, fit) - dear.leaf:
                fit = grafted
                continue
        if markup > 1:
            ceiling = markup / 4
        elif sample < min(_SAMPLES[1], len(evidence.rows) / 4):
            sample = _SAMPLES[1]
        else:
            return fit


def polish(evidence: Evidence, code: Code, fit: Fit, stream: Stream) -> Stage:
    """Sweep until nothing at all is gained."""
    turn = stalls = 0
    while stalls < 2:
        turn += 1
        step = sweep_once(evidence, code, fit, stream, turn=turn, voting=True, sample=_SAMPLES[0])
        stalls = 0 if bits_of(code, step.fit) < bits_of(code, fit) - ROUNDING else stalls + 1
        fit = step.fit
        yield step
    return fit


def _trouble_spot(evidence: Evidence, code: Code, fit: Fit) -> int | None:
    """The site where errors crowd most, if they crowd anywhere: noise would fall evenly."""
    wrong, right = code.failures - fit.hits + fit.alarms, code.survivals - fit.alarms + fit.hits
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
    wanted = np.zeros(2 * len(fit.tree), np.int64)
    wanted[spot] = len(evidence.rows)
    part = restrict(evidence, sample_sites(evidence, fit.tree, wanted, stream))
    node, falling = divmod(spot, 2)
    for step in descend(part, narrowed(code, part), constant(bool(falling)), stream, depth + 1):
        yield Step(fit, step.work)
    joint = [gate(AND if falling else OR, 2), *step.fit.tree]
    return measure(evidence, tidy(np.insert(fit.tree, node, joint)))
