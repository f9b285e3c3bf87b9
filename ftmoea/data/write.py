"""Writing observations, one a row, in a form that `read` takes back without options."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ftmoea.data.grid import BATCH_CELLS
from ftmoea.data.names import guarded
from ftmoea.data.packing import Words, unpack
from ftmoea.errors import InputError
from ftmoea.output import atomic

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_table_suffix(path: Path) -> None:
    if path.suffix.lower() not in (*_SEPARATORS, ".parquet"):
        raise InputError(f"{path}: a table is written as .csv, .tsv or .parquet")


def write_observations(path: Path, names: Sequence[str], columns: Words, rows: int) -> None:
    """Write packed columns as 0s and 1s, in the format of the suffix."""
    check_table_suffix(path)
    with atomic(path) as temporary:
        if separator := _SEPARATORS.get(path.suffix.lower()):
            _write_text(temporary, names, _parts(columns, rows), separator)
        else:
            _write_parquet(temporary, names, _parts(columns, rows))


def _parts(columns: Words, rows: int) -> Iterator[NDArray[np.uint8]]:
    words = max(BATCH_CELLS // (64 * len(columns)), 1)
    for start in range(0, columns.shape[1], words):
        part = columns[:, start : start + words]
        yield unpack(part, min(64 * words, rows - 64 * start)).view(np.uint8)


def _write_text(
    path: Path, names: Sequence[str], parts: Iterator[NDArray[np.uint8]], separator: str
) -> None:
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(map(guarded, names))
    line = header.getvalue().removesuffix("\r\n") + "\n"
    with path.open("wb") as file:
        file.write(line.encode("utf-8" if line.isascii() else "utf-8-sig"))  # Excel needs the BOM
        for part in parts:
            characters = np.full((part.shape[1], 2 * len(names)), ord(separator), np.uint8)
            characters[:, ::2] = part.T + ord("0")
            characters[:, -1] = ord("\n")
            file.write(characters.data)


def _write_parquet(path: Path, names: Sequence[str], parts: Iterator[NDArray[np.uint8]]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    schema = pa.schema(dict.fromkeys(names, pa.uint8()))
    with parquet.ParquetWriter(path, schema) as writer:
        for part in parts:
            arrays = [
                pa.Array.from_buffers(pa.uint8(), len(column), [None, pa.py_buffer(column)])
                for column in part
            ]
            writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
