"""CSV and its relatives, streamed through Arrow."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv as arrow_csv

from ftmoea.data.cells import flag, text
from ftmoea.data.grid import (
    HEAD_ROWS,
    MAX_CELLS,
    Batch,
    Grid,
    check_size,
    find_header,
    is_observation,
    read_ahead,
)
from ftmoea.data.names import unguarded
from ftmoea.errors import InputError

_SEPARATORS = ",;\t|"
_HEAD_BYTES = 2**20
_SAMPLED_CELLS = 20  # at each end of the first rows, in choosing the separator


def csv_grid(path: Path, top: str | None, encoding: str) -> Grid:
    """The table in a text file, which may be compressed."""
    if path.stat().st_size > 4 * MAX_CELLS:
        raise InputError(f"it is larger than {4 * MAX_CELLS // 10**9} GB, which is the limit")
    source = path if path.is_file() else pa.py_buffer(path.read_bytes())  # a pipe is read once
    with pa.input_stream(source) as stream:
        start = _decode(stream.read(_HEAD_BYTES), encoding)
    separator = _separator(start)
    records = _records(start, separator)
    head = [cells for cells, _ in records]
    check_size(0, max(map(len, head), default=0))
    header, notes = find_header(head, top)
    names = [unguarded(text(cell)) for cell in head[header]]
    named = max(i + 1 for i, name in enumerate(names) if name)
    widths = Counter(len(row) for row in head[header + 1 :] if len(row) >= named and any(row))
    width = widths.most_common(1)[0][0] if widths else named
    body = _Body(separator, width, named, lines=records[header][1], rows=header + 1)
    empty = len(start.splitlines()) <= body.lines  # which Arrow would take for a damaged file
    batches = iter(()) if empty else body.batches(pa.input_stream(source), encoding)
    return Grid([*names, *[""] * width][:width], read_ahead(batches), notes)


def _decode(start: bytes, encoding: str) -> str:
    remedy = 'save it as "CSV UTF-8", or give --encoding (cp1252 or utf-16 for other Excel text)'
    try:
        decoded = codecs.getincrementaldecoder(encoding)().decode(start)
    except LookupError:
        raise InputError(f"{encoding!r} is not a known encoding") from None
    except UnicodeError:
        raise InputError(f"it is not {encoding} text: {remedy}") from None
    if "\0" in decoded:
        raise InputError(f"it is not {encoding} text: {remedy}")
    return decoded.removeprefix("\ufeff")


def _records(start: str, separator: str) -> list[tuple[list[str], int]]:
    """The first rows, each with the line that it ends on."""
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
    records = []
    try:
        for cells in islice(reader, HEAD_ROWS):
            records.append((cells, reader.line_num))
    except csv.Error:  # a cell too long to be one, as under the wrong separator
        pass
    return records


def _separator(start: str) -> str:
    """Names and remarks are full of spaces, so a space is tried only where nothing else serves."""
    merits = {candidate: _merit(start, candidate) for candidate in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return " " if not merits[best][0] and _has_spaced_values(start) else best


def _has_spaced_values(start: str) -> bool:
    return any(is_observation(cells) for cells, _ in _records(start, " "))


def _merit(start: str, separator: str) -> tuple[int, int]:
    """How well `separator` splits the first rows into 0s and 1s, or else into cells at all."""
    rows = [cells for cells, _ in _records(start, separator)]
    cells = Counter(cell for row in rows for cell in row[:_SAMPLED_CELLS] + row[-_SAMPLED_CELLS:])
    values = sum(times for cell, times in cells.items() if flag(cell) <= 1)
    return values, sum(map(len, rows))


class _Body:
    """The rows below the header. Arrow hands back those of another width, as strays."""

    def __init__(self, separator: str, width: int, named: int, lines: int, rows: int) -> None:
        self.separator = separator
        self.width = width
        self.named = named  # past this many columns, the header is empty
        self.lines = lines  # up to and with the header
        self.rows = rows  # the same, with a cell of several lines counted once
        self.strays: dict[int, str] = {}

    def batches(self, stream: pa.NativeFile, encoding: str) -> Iterator[Batch]:
        names = [str(column) for column in range(self.width)]
        # Wide tables need large blocks, or the work for each column of a block would dominate.
        block = min(max(self.width << 14, 2**20), 2**23)
        reader = arrow_csv.open_csv(
            stream,
            arrow_csv.ReadOptions(
                use_threads=False,  # with threads, a stray has no row number
                block_size=block,
                skip_rows=self.lines,
                column_names=names,
                encoding=encoding,
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=self._set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.binary())),
        )
        done = self.rows
        for batch in reader:
            numbers = done + 1 + np.arange(len(batch) + len(self.strays))
            numbers = numbers[~np.isin(numbers, list(self.strays))][: len(batch)]
            if len(batch):
                done = int(numbers[-1])
                self._check_quotes(batch, numbers)
                yield Batch(batch.columns, numbers)
                yield from self._fitted([number for number in self.strays if number < done])
        yield from self._fitted(list(self.strays))

    def _check_quotes(self, batch: pa.RecordBatch, numbers: NDArray[np.int64]) -> None:
        """A quote left open takes the next rows into its cell, unseen if that column is ignored."""
        for column in batch.columns:
            characters = column.buffers()[2]
            characters = characters.to_pybytes() if characters.size > len(batch) else b""
            if b"\n" not in characters and b"\r" not in characters:
                continue
            for number, cell in zip(numbers, column.to_pylist(), strict=True):
                lines = cell.decode(errors="replace").splitlines()[1:]
                rows = (line.split(self.separator) for line in lines)
                if any(len(row) >= self.named and is_observation(row) for row in rows):
                    raise InputError(
                        f'row {number} opens a quote (") that takes in the rows below it: close it'
                    )

    def _set_aside(self, row: arrow_csv.InvalidRow) -> str:
        self.strays[row.number - self.lines + self.rows] = row.text
        return "skip"

    def _fitted(self, numbers: list[int]) -> Iterator[Batch]:
        """Strays brought to the table's width, where no value can have slipped a column."""
        rows = []
        for number in numbers:
            records = _records(self.strays.pop(number), self.separator)
            cells = [cell.strip() for row, _ in records for cell in row]
            if any(cells[self.width :]) or (len(cells) < self.named and any(cells[1:])):
                raise InputError(
                    f"row {number} has {len(cells)} cells, but the header has {self.named}: "
                    "look for a missing or extra separator, or a file that was cut off"
                )
            rows.append([*cells, *[""] * self.width][: self.width])
        if rows:
            yield Batch.of_rows(rows, numbers)
