"""Rows as bits: row r is bit r % 64 of word r // 64, and the bits past the last row are 0."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Words = NDArray[np.uint64]


def pack(flags: ArrayLike) -> Words:
    """Pack the last axis into words."""
    packed = np.packbits(np.asarray(flags, dtype=bool), axis=-1, bitorder="little")
    padding = [(0, 0)] * (packed.ndim - 1) + [(0, -packed.shape[-1] % 8)]
    return np.ascontiguousarray(np.pad(packed, padding)).view(np.uint64)


def unpack(words: Words, rows: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=rows, bitorder="little").view(bool)
