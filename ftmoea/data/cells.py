"""What the cells of a column mean, however they are spelled or stored."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Column = Any  # a NumPy or an Arrow array
Flags = NDArray[np.uint8]  # 0, 1, BLANK or OTHER

BLANK = 2
OTHER = 3
MAX_COUNT = 10**15  # so that a float holds every count, and their sum, exactly

_WORDS = {
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], 0),
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "waar"], 1),
    **dict.fromkeys(["no", "n", "nein", "non", "nee"], 0),
    **dict.fromkeys(["yes", "y", "ja", "oui", "si", "sí", "sì"], 1),
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+(?:[.,]0+)?")  # 1.200 is 1200 in Berlin


def text(cell: Any) -> str:
    """The cell as a person sees it, on one line. A missing value is empty."""
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    if cell is None or (isinstance(cell, float | np.floating) and math.isnan(cell)):
        return ""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        cell = int(cell)
    return re.sub(r"\s*[\r\n]\s*", " ", str(cell).strip())


def fold(name: str) -> str:
    """`name` without its differences of letter case and width."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def number(cell: Any) -> float:
    """The cell's value, with a decimal point or comma, or else NaN."""
    spelled = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", fold(text(cell)).strip('"'))
    try:
        return float(spelled.replace(",", "."))
    except ValueError:
        return math.nan


def flag(cell: Any) -> int:
    """0, 1, BLANK or OTHER."""
    spelled = fold(text(cell)).strip('"')
    value = _WORDS[spelled] if spelled in _WORDS else number(spelled)
    return int(value) if value in (0, 1) else OTHER if spelled else BLANK


def is_grouped(cell: Any) -> bool:
    """Whether the cell is text whose point or comma may set off either thousands or decimals."""
    return isinstance(cell, str | bytes) and bool(_GROUPED.fullmatch(text(cell)))


def flags(column: Column) -> Flags:
    """`flag` of each cell."""
    if _is_numeric(column):
        result = (column == 1).view(np.uint8)
        odd = np.flatnonzero(result != column)
        result[odd] = np.where(np.isnan(column[odd]), BLANK, OTHER)
        return result
    digits = _single_digits(column)
    return digits if digits is not None else _mapped(flag, column, np.uint8)


def counts(column: Column) -> NDArray[np.int64]:
    """Each cell as a whole number from 0 to MAX_COUNT, or else -1."""
    if not _is_numeric(column):
        column = _mapped(_plain_number, column, float)
    values = column.astype(float)
    valid = (values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values))
    return np.where(valid, values, -1).astype(np.int64)


def cell_at(column: Column, row: int) -> Any:
    """One cell, as a Python value."""
    return column[row] if isinstance(column, np.ndarray) else column[row].as_py()


def _plain_number(cell: Any) -> float:
    return math.nan if is_grouped(cell) else number(cell)


def _is_numeric(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "biuf"


def _single_digits(column: Column) -> Flags | None:
    """The flags of a CSV column that holds bare 0s and 1s, straight from Arrow's buffer."""
    if isinstance(column, np.ndarray) or str(column.type) != "binary" or column.null_count:
        return None
    _, offsets, characters = column.buffers()
    starts = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    if starts[-1] - starts[0] != len(column) or (starts[1:] == starts[:-1]).any():
        return None
    digits = np.frombuffer(characters, np.uint8, len(column), starts[0]) - np.uint8(ord("0"))
    return digits if digits.max() <= 1 else None


@cache
def _remembered(meaning: Callable[[Any], float]) -> Callable[[Any], float]:
    """`meaning` with a memory that all columns share, since they use the same few words."""
    return lru_cache(4096)(meaning)


def _mapped(meaning: Callable[[Any], float], column: Column, dtype: DTypeLike) -> NDArray[Any]:
    """`meaning` of each cell, worked out once for each distinct value."""
    if isinstance(column, np.ndarray):
        try:
            return np.fromiter(map(_remembered(meaning), column.tolist()), dtype, len(column))
        except TypeError:  # cells such as lists cannot be hashed
            return np.fromiter(map(meaning, column.tolist()), dtype, len(column))
    encoded = column.dictionary_encode(null_encoding="encode")
    # Arrow's own `to_numpy` imports pandas, which takes longer than reading most files.
    return np.array([*map(_remembered(meaning), encoded.dictionary.to_pylist())], dtype).take(
        np.from_dlpack(encoded.indices).view(np.int32)
    )
