"""From a grid's rows to observations. Any other row is left out with a note, or refused."""

import shlex
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ftmoea.data.cells import (
    BLANK,
    MAX_COUNT,
    OTHER,
    Flags,
    counts,
    flag,
    flags,
    is_grouped,
    number,
    text,
)
from ftmoea.data.grid import Batch, check_size, quoted
from ftmoea.data.names import is_total
from ftmoea.data.packing import Words, pack, transpose, unpack, weighted_sums
from ftmoea.data.roles import Roles
from ftmoea.data.table import FailureTable
from ftmoea.errors import InputError

_MAX_FOOTER_ROWS = 20


def gather(
    batches: Iterable[Batch], roles: Roles, labels: Sequence[Any] | None
) -> tuple[FailureTable, list[str]]:
    """The table of the observations in `batches`, and notes on the rows that were left out."""
    rows = _Rows(roles, labels)
    for batch in batches:
        rows.add(batch)
    return rows.finish()


class _Rows:
    """The observations so far. An odd row is neither one nor blank, and may only follow them."""

    def __init__(self, roles: Roles, labels: Sequence[Any] | None) -> None:
        self.roles = roles
        self.labels = labels
        self.binary = [*roles.events.values(), roles.top]
        self.counted = [] if roles.count is None else [roles.count]
        self.parts: list[
            tuple[Words, NDArray[np.int64]]
        ] = []  # packed `binary` columns, and counts
        self.odd: dict[int, list[Any]] = {}  # cells by row number
        self.foreign: set[int] = set()  # columns that mostly hold something other than 0 and 1
        self.last = 0  # the row number of the last observation
        self.rows = 0
        self.blanks = 0

    def add(self, batch: Batch) -> None:
        self.rows += len(batch.numbers)
        check_size(self.rows, len(self.roles.names))
        values = np.array([flags(batch.columns[column]) for column in self.binary])
        weights = np.ones(len(batch.numbers), np.int64)
        if self.roles.count is not None:
            weights = counts(batch.columns[self.roles.count])
        good = (values.max(axis=0) <= 1) & (weights >= 0)
        for column in self.roles.empty:
            good &= flags(batch.columns[column]) == BLANK
        self.last = max(self.last, batch.numbers[good].max(initial=0))
        if not good.all():
            self._set_aside(batch, values, good)
        # A count of -1 marks what is no observation, as do the spare bits of the last word.
        weights = np.pad(np.where(good, weights, -1), (0, -len(good) % 64), constant_values=-1)
        self.parts.append((pack(values == 1), weights))
        if self.odd and (min(self.odd) < self.last or len(self.odd) > _MAX_FOOTER_ROWS):
            raise self._refusal(min(self.odd))

    def _set_aside(self, batch: Batch, values: Flags, good: NDArray[np.bool_]) -> None:
        blank = (values == BLANK).all(axis=0)
        if blank.any():
            for column in [*self.roles.ignored, *self.roles.empty, *self.counted]:
                blank &= flags(batch.columns[column]) == BLANK
            for column in self.roles.row_numbers:  # a form's unused rows may be numbered
                cells = batch.columns[column]
                blank &= (counts(cells) >= 0) | (flags(cells) == BLANK)
        self.blanks += int(blank.sum())
        if not self.parts:
            mostly = 2 * (values == OTHER).sum(axis=1) > max((~blank).sum(), 2)
            self.foreign = {self.binary[i] for i in np.flatnonzero(mostly)}
        for row in np.flatnonzero(~good & ~blank)[: _MAX_FOOTER_ROWS + 1].tolist():
            self.odd[int(batch.numbers[row])] = batch.cells(row)

    def finish(self) -> tuple[FailureTable, list[str]]:
        if not self.last:
            raise self._refusal(min(self.odd)) if self.odd else no_rows()
        columns, weights = map(np.hstack, zip(*self.parts, strict=True))
        self.parts.clear()
        notes = [self._footer(row, columns, weights) for row in sorted(self.odd)]
        if self.blanks:
            notes.append(f"Left out {self.blanks:,} blank row{'s' * (self.blanks > 1)}.")
        kept = weights >= 0
        if not 0 < weights[kept].sum(dtype=float) <= MAX_COUNT:
            raise InputError(f"the counts must add up to between 1 and {MAX_COUNT:,}")
        keys, failed = (
            transpose(columns[:-1]).compress(kept, axis=0),
            unpack(columns[-1], len(kept)),
        )
        return FailureTable.from_rows(
            list(self.roles.events), keys, failed[kept], weights[kept]
        ), notes

    def _footer(self, row: int, columns: Words, weights: NDArray[np.int64]) -> str:
        """The note for totals or a remark below the table."""
        cells = self.odd[row]
        if self._is_labelled_total(cells) or self._holds_sums(cells, columns, weights):
            return f"Left out row {self._label(row)}, which holds totals."
        if flag(cells[0]) == OTHER and np.isnan(number(cells[0])) and not any(map(text, cells[1:])):
            return f"Left out row {self._label(row)} ({quoted(cells)}), below the table."
        raise self._refusal(row)

    def _is_labelled_total(self, cells: list[Any]) -> bool:
        """Whether a word such as "Total" starts the row, or stands anywhere beside sums."""
        filled = [text(cell) for cell in cells if text(cell)]
        sums = any(number(cells[column]) > 1 for column in self.binary)
        return any(map(is_total, filled if sums else filled[:1]))

    def _holds_sums(self, cells: list[Any], columns: Words, weights: NDArray[np.int64]) -> bool:
        """Whether each of the row's numbers is its column's sum, with or without the counts."""
        stated = np.array([number(cells[column]) for column in self.binary + self.counted])
        known = ~np.isnan(stated)
        total = [weights.clip(0).sum()] * len(self.counted)
        return bool((stated[known] > 1).any()) and any(
            (stated == [*weighted_sums(columns, each), *total])[known].all()
            for each in ((weights >= 0).astype(np.int64), weights.clip(0))
        )

    def _label(self, row: int) -> str:
        return str(row if self.labels is None else self.labels[row - 1])

    def _refusal(self, row: int) -> InputError:
        """What is wrong with an odd row, and what to do about it."""
        cells, roles, where = self.odd[row], self.roles, f"row {self._label(row)}"
        if all(text(cells[column]) == roles.names[column] for column in self.binary):
            return InputError(
                f"{where} repeats the header, from column {roles.names[min(self.binary)]!r} on: "
                "delete that row"
            )
        if self._is_labelled_total(cells):
            return InputError(f"{where} holds totals, but is not the last row: delete it")
        bad = [column for column in sorted(self.binary) if flag(cells[column]) > 1]
        bad += [column for column in roles.empty if text(cells[column])]
        column = [*bad, *self.counted][0]
        cause = self._cause(column, cells[column], whole_row=len(bad) >= len(self.binary))
        return InputError(f"{where}, column {roles.names[column]!r}: {cause}")

    def _cause(self, column: int, cell: Any, whole_row: bool) -> str:
        roles, shown = self.roles, quoted([cell])
        if column in roles.empty:
            return f"{shown} stands in a column without a name: name the column, or clear the cell"
        if column == roles.count:
            if is_grouped(cell):
                return f"{shown} may have thousands or decimals: save counts as plain digits"
            found = f"{shown} is not a count" if text(cell) else "the count is empty"
            return f"{found}: write a whole number of observations, 0 or more"
        found = f"{shown} is not 0 or 1" if text(cell) else "the cell is empty"
        if column in self.foreign - roles.needed:
            names = [roles.names[c] for c in sorted(self.foreign - roles.needed)]
            options = " ".join(f"--ignore {shlex.quote(name)}" for name in names[:20])
            if roles.count is None and number(cell) >= 0 and number(cell).is_integer():
                options += ", or give --count if it counts observations"
            return (
                f"{found}, nor is most of the column: write it as 0/1, or leave out "
                f"what is no event with {options}"
            )
        if whole_row and not self.foreign:
            return f"{found}, and the row has no 0 or 1: delete it if it holds units or a remark"
        spare = "" if column in roles.needed else ", or --ignore the column"
        return f"{found}: write 0/1, true/false or yes/no, or delete the row{spare}"


def no_rows() -> InputError:
    return InputError("the table has a header but no rows: add one for each observation")
