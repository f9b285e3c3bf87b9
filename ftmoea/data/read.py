"""Reading a failure table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ftmoea.data.packing import pack
from ftmoea.data.table import FailureTable


def read_table(
    source: Any, top: str | None = None, count: str | None = None, ignore: Sequence[str] = ()
) -> FailureTable:
    """The table in a CSV or .mat file."""
    if Path(source).suffix == ".mat":
        from scipy.io import loadmat

        variables = loadmat(source)
        matrix = variables["D" if "D" in variables else "data_before_noise"].T
        names = [*(f"BE{e + 1}" for e in range(len(matrix) - 2)), "T", "N"]
        columns = dict(zip(names, matrix, strict=True))
    else:
        from pyarrow.csv import read_csv

        table = read_csv(source)
        columns = {name: np.array(table[name].to_pylist()) for name in table.column_names}
    failed, counts = columns.pop(top or "T"), columns.pop(count or "N", None)
    events = [name for name in columns if name not in {"Cut sets", *ignore}]
    return FailureTable.from_columns(events, pack([columns[e] for e in events]), failed, counts)
