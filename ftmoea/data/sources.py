"""From a path, a DataFrame or arrays to a grid. Each format imports its library on first use."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ftmoea.data.cells import Column, flags, text
from ftmoea.data.grid import BATCH_CELLS, Batch, Grid, check_size, read_ahead
from ftmoea.errors import InputError

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TREES = (".ft", ".dft", ".xml")
_MAT_VARIABLES = ("D", "data_before_noise")  # as the authors of FT-MOEA name their tables


def is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def file_grid(path: Path, top: str | None, sheet: str | None, encoding: str) -> Grid:
    """The table in a file, by its suffix. Any other suffix means delimited text."""
    suffix = path.suffix.lower()
    if path.is_dir():
        raise InputError("it is a folder: name the file that holds the table")
    path.stat()  # so that a missing file is reported alike in every format
    if suffix in _TREES:
        raise InputError("it is a tree, where a table of observations is needed")
    if suffix in _WORKBOOKS:
        from ftmoea.data.workbook import workbook_grid

        return workbook_grid(path, top, sheet)
    if suffix == ".mat":
        return _mat_grid(path, sheet)
    if sheet is not None:
        raise InputError("it has no sheets: leave out --sheet")
    if suffix in (".parquet", ".pq"):
        return _parquet_grid(path)
    from ftmoea.data.delimited import csv_grid

    return csv_grid(path, top, encoding)


def memory_grid(source: Any, extra: Mapping[str, Any]) -> Grid:
    """A DataFrame, a mapping of columns or a matrix, with the `extra` columns after its own."""
    labels = None
    if hasattr(source, "iloc") and source.ndim == 2:
        named, labels = list(source.items()), source.index
    elif hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):  # Arrow, Polars
        import pyarrow

        table = pyarrow.table(source)
        named = list(zip(table.column_names, table.columns, strict=True))
    elif isinstance(source, Mapping):
        named = list(source.items())
    else:
        matrix = np.asarray(source, None if hasattr(source, "dtype") else object)
        if matrix.ndim != 2:
            raise InputError(
                "a table is a path, a DataFrame, a mapping of columns or a two-dimensional array, "
                f"not this {type(source).__name__}"
            )
        named = [(f"BE{e + 1}", column) for e, column in enumerate(matrix.T)]
    named += extra.items()
    names, columns = [text(name) for name, _ in named], [_column(c) for _, c in named]
    for name, column in zip(names, columns, strict=True):
        if column.shape != columns[0].shape or column.ndim != 1:
            raise InputError(
                f"column {name!r} has shape {column.shape}: give one value for each of the rows"
            )
    return Grid.of_columns(
        names, columns, range(len(columns[0]) if columns else 0) if labels is None else labels
    )


def _column(values: Any) -> Column:
    if isinstance(values, np.ma.MaskedArray):
        return np.array(values.tolist(), object)
    column = np.asarray(values, object if isinstance(values, list | tuple) else None)
    if column.dtype == object and hasattr(values, "isna"):
        return values.to_numpy(object, na_value=None)
    return column


def _parquet_grid(path: Path) -> Grid:
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(path)
    except ArrowException:
        raise InputError("it is not a whole Parquet file: export it again") from None
    names = [text(name) for name in file.schema_arrow.names]
    check_size(file.metadata.num_rows, len(names))

    def batches() -> Iterator[Batch]:
        done = 0
        for batch in file.iter_batches(BATCH_CELLS // max(len(names), 1)):
            yield Batch([*map(_from_arrow, batch.columns)], done + 1 + np.arange(len(batch)))
            done += len(batch)

    return Grid(names, read_ahead(batches()))


def _from_arrow(column: Column) -> Column:
    """The column in the form whose cells are quickest to read."""
    from pyarrow import types

    if types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if types.is_boolean(column.type):
        column = column.cast("uint8")
    if types.is_nested(column.type):
        return np.fromiter(column.to_pylist(), object)
    is_number = types.is_integer(column.type) or types.is_floating(column.type)
    return np.from_dlpack(column) if is_number and not column.null_count else column


def _mat_grid(path: Path, variable: str | None) -> Grid:
    """A MATLAB matrix of events, top event and, unless it is all 0s and 1s, count."""
    from scipy.io import loadmat, whosmat

    try:
        shapes = {name: shape for name, shape, _ in whosmat(path) if len(shape) == 2}
        matrices = [name for name, shape in shapes.items() if min(shape) > 1]
        usual = [name for name in _MAT_VARIABLES if name in matrices][:1]
        choice = [variable] if variable else usual or matrices
        if len(choice) != 1 or choice[0] not in matrices:
            raise InputError(f"name its table with --sheet: its matrices are {matrices}")
        check_size(*shapes[choice[0]])
        matrix = loadmat(path, variable_names=choice)[choice[0]]
    except InputError:
        raise
    except Exception as error:  # SciPy has no one type for a damaged file
        raise InputError(f"it cannot be read ({error}): save it from MATLAB with -v7") from None
    matrix = matrix.toarray() if hasattr(matrix, "toarray") else matrix
    last = flags(matrix[:, -1])
    roles = ["T"] if last.max() == 1 and last.min() == 0 else ["T", "N"]
    events = [f"BE{e + 1}" for e in range(matrix.shape[1] - len(roles))]
    note = f"Read matrix {choice[0]!r} as columns BE1 to BE{len(events)}, {' and '.join(roles)}."
    return Grid.of_columns([*events, *roles], list(matrix.T), notes=(note,))
