"""What every source is turned into: named columns of raw cells, a batch of rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ftmoea.data.cells import Column, cell_at, flag, fold, text
from ftmoea.data.names import is_top
from ftmoea.errors import InputError

MAX_COLUMNS = 10_000
MAX_ROWS = 50_000_000
MAX_CELLS = 5_000_000_000
HEAD_ROWS = 100  # the header is looked for in this many rows
BATCH_CELLS = 2**23


@dataclass(frozen=True)
class Batch:
    """Some rows of a grid."""

    columns: Sequence[Column]
    numbers: NDArray[np.int64]  # [row]: where it stands in the source

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]], numbers: Iterable[int]) -> "Batch":
        return cls(list(np.array(rows, object).T), np.fromiter(numbers, np.int64))

    def cells(self, row: int) -> list[Any]:
        return [cell_at(column, row) for column in self.columns]


@dataclass(frozen=True)
class Grid:
    """A table whose header is known, and whose cells are yet to be understood."""

    names: Sequence[str]  # empty where the header is
    batches: Iterator[Batch]
    notes: tuple[str, ...] = ()
    labels: Sequence[Any] | None = None  # what to call each row, if not by its number

    @classmethod
    def of_columns(
        cls,
        names: Sequence[str],
        columns: Sequence[Column],
        labels: Sequence[Any] | None = None,
        notes: tuple[str, ...] = (),
    ) -> "Grid":
        """A grid of columns that are already in memory."""
        rows = len(columns[0]) if len(columns) else 0
        check_size(rows, len(names))
        step = BATCH_CELLS // max(len(names), 1)
        batches = (
            Batch(
                [c[start : start + step] for c in columns],
                np.arange(start, min(start + step, rows)) + 1,
            )
            for start in range(0, rows, step)
        )
        return cls(names, batches, notes, labels)


def read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """The same batches, each parsed on another thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as parser:
        coming = parser.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = parser.submit(next, batches, None)
            yield batch


def check_size(rows: int, columns: int) -> None:
    """Refuse a table past the stated limits."""
    for found, limit, unit in [
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if found > limit:
            raise InputError(
                f"the table has more than {limit:,} {unit}, which is the limit: "
                "keep fewer events, or merge equal rows and give a count column"
            )


def is_observation(row: Sequence[str]) -> bool:
    """Whether the row holds 0s and 1s, and not just names such as "No", "Y" and "N"."""
    values = [fold(cell) for cell in row if flag(cell) <= 1]
    if len(values) < 2:
        return False
    plain = any(value not in ("no", "si", "y", "n") for value in values)
    return plain or len(set(values)) < len(values) or len(values) == sum(map(bool, row))


def find_header(head: Sequence[Sequence[Any]], top: str | None) -> tuple[int, tuple[str, ...]]:
    """The index of the header among the first rows, and a note on any title above it.

    It is the row with the most distinct cells among those above the first observation.
    """
    rows: list[list[str]] = []
    merits: list[tuple[int, bool]] = []
    for cells in head:
        row = [text(cell) for cell in cells]
        names_top = any(fold(cell) == fold(top) if top else is_top(cell) for cell in row)
        # A header may be a row of numbers, if it is the first row to name the top event.
        if is_observation(row) and (not names_top or any(named for _, named in merits)):
            break
        rows.append(row)
        merits.append((len(set(row) - {""}), names_top))
    if not any(text(cell) for cells in head for cell in cells):
        raise InputError("there is no table in it: it is empty")
    if max(merits, default=(0,))[0] < 2:
        raise InputError(
            f"row {len(rows) + 1} has values, but no header names the columns: add one above it"
            if len(rows) < len(head)
            else f"its first {HEAD_ROWS} rows have no header of two or more columns: name the "
            "events and the top event, with commas, semicolons or tabs between them"
        )
    header = merits.index(max(merits))
    titles = [f"row {i + 1} ({quoted(row)})" for i, row in enumerate(rows[:header]) if any(row)]
    return header, (f"Left out above the header: {', '.join(titles)}.",) if titles else ()


def quoted(cells: Sequence[Any]) -> str:
    """The start of some cells, for a message."""
    joined = ", ".join(filter(None, map(text, cells)))
    return repr(joined if len(joined) <= 40 else joined[:37] + "...")
