"""Rows as bits: row r is bit r % 64 of word r // 64, and the bits past the last row are 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Words = NDArray[np.uint64]

_CACHED_WORDS = 512  # 64 lines of this many words stay in the processor's cache


def pack(flags: ArrayLike) -> Words:
    """Pack the last axis into words."""
    packed = np.packbits(np.asarray(flags, dtype=bool), axis=-1, bitorder="little")
    padding = [(0, 0)] * (packed.ndim - 1) + [(0, -packed.shape[-1] % 8)]
    return np.ascontiguousarray(np.pad(packed, padding)).view(np.uint64)


def unpack(words: Words, rows: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=rows, bitorder="little").view(bool)


def transpose(words: Words) -> Words:
    """Turn a bit matrix of m x n bits, [m, n / 64], into [n, m / 64], with n rounded up to 64s."""
    result = np.empty((words.shape[1], 64, -(-len(words) // 64)), np.uint64)
    for band in range(result.shape[2]):
        lines = words[64 * band : 64 * band + 64]
        for start in range(0, words.shape[1], _CACHED_WORDS):
            part = slice(start, start + _CACHED_WORDS)
            result[part, :, band] = _transpose_squares(lines[:, part]).T
    return result.reshape(64 * words.shape[1], result.shape[2])


def _transpose_squares(lines: Words) -> Words:
    """Transpose each column of up to 64 words as a square, by swapping ever smaller corners."""
    squares = np.zeros((64, lines.shape[1]), np.uint64)
    squares[: len(lines)] = lines
    for side in (32, 16, 8, 4, 2, 1):
        upper, lower = squares.reshape(-1, 2, side, lines.shape[1]).swapaxes(0, 1)
        low_halves = np.uint64((2**64 - 1) // (2**side + 1))
        difference = ((upper >> np.uint64(side)) ^ lower) & low_halves
        lower ^= difference
        upper ^= difference << np.uint64(side)
    return squares


def weighted_sums(words: Words, weights: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each line of `words`, the sum of the weights of its set bits."""
    sums = np.zeros(words.shape[:-1], np.int64)
    for bit in range(int(weights.max(initial=0)).bit_length()):
        sums += np.bitwise_count(words & pack(weights >> bit & 1)).sum(-1, np.int64) << bit
    return sums
