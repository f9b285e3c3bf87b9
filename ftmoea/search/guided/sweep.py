"""One sweep over a tree: propose the best edit at every node, then keep those that pay."""

import numpy as np

from ftmoea.search.bits import Floats, Stream, inner, kernel, uniform
from ftmoea.search.genome import AND, OR, Genome, is_gate, kind_of
from ftmoea.search.guided.cost import Code, tree_bits
from ftmoea.search.guided.edits import Edits, edits_for, rewrite, switch
from ftmoea.search.guided.evidence import Evidence, weigh
from ftmoea.search.guided.fit import ROUNDING, Fit, bits_of, fit_of, saving
from ftmoea.search.guided.growth import Effort, Scratch, grow, scratch_for
from ftmoea.search.guided.library import Library
from ftmoea.search.guided.rewriting import factor, subtree_hashes
from ftmoea.search.guided.signals import Signals, observe, propagate, site

_MOST_COPIES = 6  # a piece that occurs more often is not misplaced, but shared


@kernel
def sweep(
    evidence: Evidence, library: Library, code: Code, effort: Effort, tree: Genome, stream: Stream
) -> Fit:
    """A tree that costs no more than `tree`.

    Proposals are scored apart, so each is tried on top of those already kept. One that keeps
    little of its promise was overtaken by another, and waits for the next sweep.
    """
    signals = propagate(evidence, tree)
    fit = fit_of(evidence, tree, signals.values[0])
    edits, scratch, promises = (
        edits_for(library, signals),
        scratch_for(library),
        np.zeros(len(tree)),
    )
    _propose(evidence, library, code, effort, signals, fit, edits, promises, scratch, stream)
    hashes, floor = subtree_hashes(tree, signals.ends), ROUNDING
    while True:
        node = int(np.argmax(promises))
        promise, promises[node] = promises[node], 0.0
        floor = max(floor, promise * effort.floor)
        if promise <= floor:
            return Fit(factor(fit.tree, code), fit.hits, fit.alarms, fit.wrong)
        if edits.active[node] >= 0:
            continue
        # A piece may belong here instead of where it was, so try removing it from there.
        changes = [node]
        for piece in edits.pieces[edits.starts[node] : edits.ends[node]]:
            others = len(changes)
            for source in range(1, len(tree)):
                untouched = source != node and edits.active[source] < 0
                if untouched and hashes[source] == library.hashes[piece]:
                    changes.append(len(tree) + source)
            if len(changes) > others + _MOST_COPIES:
                del changes[others:]
        best = fit
        for edit in changes:
            switch(evidence, library, signals, edits, edit % len(tree), edit, scratch.rows)
            trial = fit_of(evidence, rewrite(library, tree, edits), signals.values[0])
            if edit == node or bits_of(code, trial) < bits_of(code, best):
                best = trial
            else:
                switch(evidence, library, signals, edits, edit % len(tree), -1, scratch.rows)
        if bits_of(code, fit) - bits_of(code, best) > max(floor, promise / 4):
            fit = best
            continue
        for edit in changes:
            if edits.active[edit % len(tree)] == edit:
                switch(evidence, library, signals, edits, edit % len(tree), -1, scratch.rows)


@inner
def _propose(
    evidence: Evidence,
    library: Library,
    code: Code,
    effort: Effort,
    signals: Signals,
    fit: Fit,
    edits: Edits,
    promises: Floats,
    scratch: Scratch,
    stream: Stream,
) -> None:
    """Fill in each node's best edit, and the bits that it promises to save."""
    tree, rows, fresh, used = signals.tree, scratch.rows, scratch.fresh, 0
    for node in range(len(tree)):
        observe(evidence, signals, node)
        kind, above = kind_of(tree[node]), kind_of(tree[signals.parents[node]]) if node else -1
        for way in range(4 if is_gate(tree[node]) and (effort.voting or kind > OR) else 2):
            rising, voting = way % 2 == 0, way >= 2
            if (kind if voting else above) == (OR if rising else AND):
                continue  # the plain edit of this gate, or of the gate above, is the same
            site(signals, node, rising, voting, rows)
            sign, length = 1 if rising else -1, 0
            failures, survivals = weigh(evidence, rows)
            saved = saving(code, fit, sign * failures, sign * survivals)
            saved += 0.0 if voting else tree_bits(code, tree[node : signals.ends[node]]) + code.gate
            for word in range(len(rows)):
                fresh[word] = rows[word] & fit.wrong[word] & ~effort.settled[word]
            failures, survivals = weigh(evidence, fresh)
            if saving(code, fit, failures, -survivals) > code.leaf:
                term = edits.pieces[used:]
                pieces, gain = grow(
                    evidence, library, code, effort, fit, rising, scratch, term, stream
                )
                if pieces and gain > saved:
                    length, saved = pieces, gain
            saved *= 1 - uniform(stream) / 4  # so that near ties fall differently each time
            if saved > promises[node]:
                promises[node], edits.rising[node], edits.voting[node] = saved, rising, voting
                edits.starts[node], edits.ends[node] = used, used + length
                used += length
