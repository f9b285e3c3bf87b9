"""From a good tree to the best: shake it, mend it, and keep it if it is no dearer."""

import numpy as np

from ftmoea.search.bits import Stream, below, kernel
from ftmoea.search.genome import Genome, fingerprint
from ftmoea.search.guided.cost import Code, narrowed, tree_bits
from ftmoea.search.guided.evidence import Evidence, restrict
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, measure
from ftmoea.search.guided.growth import Effort
from ftmoea.search.guided.library import Library, stock
from ftmoea.search.guided.rewriting import links, tidy
from ftmoea.search.guided.shake import shake
from ftmoea.search.guided.sites import add_sample, evidence_at, sample_sites, weigh_sites
from ftmoea.search.guided.stage import STOCKING, Stage, Step, aside, work_of
from ftmoea.search.guided.sweep import sweep

_PART = 100  # nodes: the largest subtree that is refined by itself
_CORE = 24  # rows from each site
_PATIENCE = 3  # shakes in vain, for each node
_MOST_WASTE = 60_000_000  # work in vain, which is what ends it on a large tree
_MOST_SWEEPS = 24  # to mend one shake
_BATCH, _BATCH_NODES = 16, 3000  # shakes, or nodes swept, between pauses


def refine(evidence: Evidence, code: Code, fit: Fit, stream: Stream) -> Stage:
    """Refine the subtrees of a large tree one by one, which is far cheaper, and then the whole."""
    ends, parents = links(fit.tree)
    sizes = ends - np.arange(len(ends))
    largest = (sizes <= _PART) & (sizes[parents] > _PART) & (sizes > 6)
    for node in np.flatnonzero(largest)[::-1].tolist():  # so that a change moves none still to come
        spots = [2 * node, 2 * node + 1]
        if not weigh_sites(evidence, fit.tree)[spots].any():
            continue
        part = evidence_at(evidence, fit.tree, spots, stream)
        before, subtree, after = np.split(fit.tree, [node, ends[node]])
        stage = _shake_and_mend(part, narrowed(code, part), measure(part, subtree), stream)
        refined = yield from aside(stage, fit)
        rival = measure(evidence, np.concatenate([before, refined.tree, after]))
        fit = min(fit, rival, key=lambda fit: bits_of(code, fit))
    return (yield from _shake_and_mend(evidence, code, fit._replace(tree=tidy(fit.tree)), stream))


def _shake_and_mend(evidence: Evidence, code: Code, fit: Fit, stream: Stream) -> Stage:
    """Shake and mend until that has long been in vain.

    Most rows tell nothing about any one node, so the work is done on a core: a few rows from each
    site. A tree that wins there is checked on all rows. If it loses, the rows that it got wrong
    join the core.
    """
    chosen = sample_sites(evidence, fit.tree, np.full(2 * len(fit.tree), _CORE), stream)
    if 2 * np.bitwise_count(chosen).sum() > len(evidence.rows) or len(evidence.top) <= 64:
        chosen = evidence.present.copy()
    core, idle, wasted = restrict(evidence, chosen), 0, 0
    local, library = narrowed(code, core), stock(core, fit.tree, code)
    on_core = measure(core, fit.tree)
    while idle < _PATIENCE * (len(fit.tree) + 2) and wasted < _MOST_WASTE:
        tree, shakes, nodes = _explore(core, library, local, on_core, stream)
        work = work_of(core, nodes)
        idle, wasted = idle + shakes, wasted + work
        if len(tree):
            rival, work = measure(evidence, tree), work + work_of(evidence, len(tree)) // 4
            gain = bits_of(code, fit) - bits_of(code, rival)
            if gain > ROUNDING:
                # A large tree always has a little more to give, so patience returns by the gain.
                idle, wasted = 0, int(wasted * max(0.0, 1 - 50 * gain / tree_bits(code, tree)))
            if gain > -ROUNDING:
                fit = rival
            else:
                add_sample(chosen, (rival.wrong ^ fit.wrong) & ~chosen, _CORE, stream)
                core = restrict(evidence, chosen)
            local, library = narrowed(code, core), stock(core, fit.tree, code)
            on_core = measure(core, fit.tree)
            work += STOCKING + 3 * work_of(core, len(tree))
        yield Step(fit, work)
    return fit


@kernel
def _explore(
    evidence: Evidence, library: Library, code: Code, fit: Fit, stream: Stream
) -> tuple[Genome, int, int]:
    """Another tree that is no dearer, if a batch finds one; the shakes; and the nodes swept."""
    bits, nodes, own = library.bits.copy(), 0, _key(fit.tree)
    allowed = Library(
        library.nodes,
        library.starts,
        library.ends,
        library.hashes,
        bits,
        library.columns,
        library.rows,
    )
    for shakes in range(1, _BATCH + 1):
        tree, start, end = shake(fit.tree, stream)
        # Mending must not simply put back what was struck, nor, half of the time, its parts.
        parts_too = below(stream, 2) == 0
        for piece in range(len(bits)):
            first, last = library.starts[piece], library.ends[piece]
            banned = (
                first < end and last > start and (parts_too or (first <= start and last >= end))
            )
            bits[piece] = np.inf if banned else library.bits[piece]
        bargain = 2 * code.leaf if below(stream, 2) else np.inf
        effort = Effort(128, bargain, below(stream, 2) == 0, 0.2, fit.wrong)
        cost = np.inf
        for _ in range(_MOST_SWEEPS):
            if _key(tree) == own:
                break
            mended = sweep(evidence, allowed, code, effort, tree, stream)
            nodes += len(tree) + 8
            if bits_of(code, mended) > cost - ROUNDING:
                if cost < bits_of(code, fit) + ROUNDING:
                    return tree, shakes, nodes
                break
            tree, cost = mended.tree, bits_of(code, mended)
        if nodes > _BATCH_NODES:
            break
    return fit.tree[:0], shakes, nodes


@kernel
def _key(tree: Genome) -> np.uint64:
    return fingerprint(tree, np.empty(len(tree), np.uint64))
