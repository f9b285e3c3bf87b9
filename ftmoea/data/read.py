"""Reading a failure table from a file, a DataFrame or arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ftmoea.data.grid import Grid
from ftmoea.data.roles import Name, assign_roles
from ftmoea.data.rows import gather, no_rows
from ftmoea.data.sources import file_grid, is_path, memory_grid
from ftmoea.data.table import FailureTable
from ftmoea.errors import InputError


@dataclass(frozen=True)
class Reading:
    """A table, and how its source was understood."""

    table: FailureTable
    top: str | None = None  # the top event's column, unless its values were given apart
    count: str | None = None
    row_numbers: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # on what was left out, as sentences


def read_table(
    source: Any,
    top: Any = None,
    count: Any = None,
    ignore: Name | Sequence[Name] = (),
    **options: Any,
) -> FailureTable:
    """The table that `read` finds, without the account of how."""
    return read(source, top, count, ignore, **options).table


def read(
    source: Any,
    top: Any = None,
    count: Any = None,
    ignore: Name | Sequence[Name] = (),
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    events: Sequence[str] | None = None,
) -> Reading:
    """Read a path, a DataFrame, a mapping of columns, a matrix, or a pair (events, top).

    `top` and `count` are columns' names or positions, found by their usual names if None. For a
    table in memory they may also be the values themselves. `count=False` says that there is none.
    If `events` are given, only those are read.
    """
    if isinstance(source, FailureTable):
        return Reading(source)
    ignore = [ignore] if _is_name(ignore) else list(ignore)  # type: ignore[arg-type, list-item]
    if not is_path(source):
        if isinstance(source, tuple) and len(source) == 2 and np.ndim(source[0]) == 2:
            source, top = source
        extra = {}
        if not _is_name(top):
            extra["(top)"], top = top, "(top)"
            count = False if count is None else count  # every column of the source is an event
        if not _is_name(count):
            extra["(count)"], count = count, "(count)"
        reading = _understand(memory_grid(source, extra), top, count, ignore, events)
        return replace(reading, top=None) if "(top)" in extra else reading
    if not (_is_name(top) and _is_name(count)):
        raise InputError("for a file, `top` and `count` are the names of its columns")
    try:
        grid = file_grid(
            Path(source).expanduser(), top if isinstance(top, str) else None, sheet, encoding
        )
        return _understand(grid, top, count, ignore, events)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except (ValueError, OSError) as error:  # Arrow finds damage only when it streams that far
        if getattr(error, "filename", None):
            raise
        raise InputError(f"{source}: it cannot be read to its end ({error})") from None


def _is_name(column: Any) -> bool:
    return column is None or isinstance(column, str | int | np.integer)


def _understand(
    grid: Grid, top: Any, count: Any, ignore: Sequence[Name], events: Sequence[str] | None
) -> Reading:
    sample = next(grid.batches, None)
    if sample is None:
        raise no_rows()
    roles = assign_roles(grid.names, sample, top, count, ignore, events)
    table, notes = gather(chain([sample], grid.batches), roles, grid.labels)
    return Reading(
        table,
        roles.names[roles.top],
        None if roles.count is None else roles.names[roles.count],
        tuple(roles.names[column] for column in roles.row_numbers),
        tuple(roles.names[column] for column in roles.ignored),
        (*grid.notes, *notes),
    )
