"""Growing a term, piece by piece, that picks out the wrong rows at one place in a tree."""

from collections.abc import Callable
from math import log2
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ftmoea.data.packing import Words
from ftmoea.search.bits import ALL, NONE, Floats, Ints, Stream, below, inner, kernel, popcount
from ftmoea.search.guided.cost import Code
from ftmoea.search.guided.evidence import Evidence, count, weigh
from ftmoea.search.guided.fit import Fit, saving
from ftmoea.search.guided.library import Library


class Effort(NamedTuple):
    """How a sweep goes about it."""

    sample: int  # the rows of a stratum on which pieces are compared; their counters have 16 bits
    bargain: float  # the most that a piece is taken to cost, in the hope that it can be moved
    voting: bool  # whether an AND or OR may become a voting gate
    floor: float  # the least that an edit must save, as a share of what the best one promises
    settled: Words  # wrong rows that earlier sweeps could not mend, and that draw no attention


class Scratch(NamedTuple):
    rows: Words
    fresh: Words
    counters: NDArray[np.uint16]  # [piece]
    kept: Floats  # [failures or survivals, piece]


@kernel
def scratch_for(library: Library) -> Scratch:
    words, pieces = library.columns.shape[1], 64 * library.rows.shape[1]
    rows, fresh = np.empty(words, np.uint64), np.empty(words, np.uint64)
    return Scratch(rows, fresh, np.empty(pieces, np.uint16), np.empty((2, pieces)))


@intrinsic
def _add_bits(context: Any, counters: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        lanes = ir.VectorType(ir.IntType(16), 64)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        place = builder.bitcast(data, lanes.as_pointer())
        bits = builder.zext(builder.bitcast(args[1], ir.VectorType(ir.IntType(1), 64)), lanes)
        builder.store(builder.add(builder.load(place, align=2, typ=lanes), bits), place, align=2)

    return types.void(counters, types.uint64), generate


# Add each of a word's bits to its own of 64 uint16 counters, as one vector operation.
add_bits = cast(Callable[[Any, Any], None], _add_bits)


@inner
def grow(
    evidence: Evidence,
    library: Library,
    code: Code,
    effort: Effort,
    fit: Fit,
    rising: bool,
    scratch: Scratch,
    term: Ints,
    stream: Stream,
) -> tuple[int, float]:
    """Fill `term` with the pieces that best pick the wrong rows out of `scratch.rows`.

    Pieces are chosen by Quinlan's FOIL gain on a sample, and the term is cut where it saves most
    on all rows. Returns its length, and the bits that it should save.
    """
    sign, length, best_length = 1 if rising else -1, 0, 0
    spent, best = code.gate / 2, 0.0
    failures, survivals = weigh(evidence, scratch.rows)
    while length < len(term):
        wrong, right = (failures, survivals) if rising else (survivals, failures)
        at_most = saving(code, fit, wrong, 0) if rising else saving(code, fit, 0, -wrong)
        if not wrong or not right or at_most - spent - code.leaf <= best:
            break
        _tally(evidence, library.rows, scratch, effort.sample, NONE if rising else ALL, stream)
        good, bad = scratch.kept[1 - rising], scratch.kept[int(rising)]
        piece = _foil(good, bad, wrong, right, library.bits, effort.bargain)
        if piece < 0:
            break
        narrow(scratch.rows, library.columns[piece], rising)
        failures, survivals = weigh(evidence, scratch.rows)
        term[length], length = piece, length + 1
        spent += min(library.bits[piece], effort.bargain) + (code.gate if length == 2 else 0.0)
        saved = saving(code, fit, sign * failures, sign * survivals) - spent
        if saved > best:
            best, best_length = saved, length
    return best_length, best


@inner
def narrow(rows: Words, column: Words, rising: bool) -> None:
    """Keep the rows where a piece lets its term act: an AND needs it failed, an OR working."""
    flip = NONE if rising else ALL
    for word in range(len(rows)):
        rows[word] &= column[word] ^ flip


@inner
def _tally(
    evidence: Evidence,
    pieces: Words,
    scratch: Scratch,
    sample: int,
    flip: np.uint64,
    stream: Stream,
) -> None:
    """Estimate the weights of the failures and the survivals that each piece would keep."""
    rows, counters, kept = scratch.rows, scratch.counters, scratch.kept
    for piece in range(len(counters)):
        kept[0, piece] = kept[1, piece] = counters[piece] = 0
    for stratum in range(len(evidence.weights)):
        first, last = evidence.borders[stratum], evidence.borders[stratum + 1]
        members, taken = count(rows[first:last]), 0
        if not members:
            continue
        word = first + below(stream, last - first)
        while taken < min(sample, members):
            left = rows[word]
            while left:
                rest = left & (left - np.uint64(1))
                row = 64 * word + popcount((left ^ rest) - np.uint64(1))
                for band in range(pieces.shape[1]):
                    add_bits(counters[64 * band :], pieces[row, band] ^ flip)
                left, taken = rest, taken + 1
            word = word + 1 if word + 1 < last else first
        weight = evidence.weights[stratum]
        side, scale = kept[int(weight < 0)], abs(weight) * (members / taken)
        for piece in range(len(side)):
            side[piece] += scale * counters[piece]
            counters[piece] = 0


@inner
def _foil(
    wrong_kept: Floats, right_kept: Floats, wrong: int, right: int, bits: Floats, bargain: float
) -> int:
    """The piece that best tells wrong rows from right ones, or -1 if none drops a right row."""
    chosen, best = -1, -np.inf
    share = wrong / (wrong + right)
    for piece in range(len(bits)):
        good, bad = wrong_kept[piece], right_kept[piece]
        if good == 0 or bad >= right * (1 - 1e-9) or bits[piece] == np.inf:
            continue
        lift, fee = good / (good + bad) / share, min(bits[piece], bargain)
        if good * (lift - 1) * 1.45 - fee > best:  # a bound that spares most logarithms
            gain = good * log2(lift) - fee
            if gain > best:
                chosen, best = piece, gain
    return chosen
