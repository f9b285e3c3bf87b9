"""Which column is the top event, which the count, which a row number, and which are events."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ftmoea.data.cells import BLANK, counts, flags, fold
from ftmoea.data.grid import Batch
from ftmoea.data.names import is_count, is_lettered, is_row_number, is_top, natural
from ftmoea.errors import InputError

Name = str | int  # a column's name, or its position if no column has that name
_LISTED = 12


@dataclass(frozen=True)
class Roles:
    """Columns by position."""

    names: tuple[str, ...]  # of all columns; one without a name is called "column 3"
    events: dict[str, int]  # in natural order, so that the file's own order plays no part
    top: int
    count: int | None
    row_numbers: tuple[int, ...]
    empty: tuple[int, ...]  # without a name or values, as after a trailing separator
    ignored: tuple[int, ...]
    needed: frozenset[int]  # those that ignoring is no remedy for


def assign_roles(
    header: Sequence[str],
    sample: Batch,
    top: Name | None,
    count: Name | Literal[False] | None,
    ignore: Sequence[Name],
    events: Sequence[str] | None,
) -> Roles:
    """Find the roles that are not given, from the columns' names and a sample of their rows.

    If `events` are given, every other column without a role is ignored.
    """
    names = tuple(name or f"column {i + 1}" for i, name in enumerate(header))
    wanted = {event: _one(event, names, "the tree's event") for event in events or ()}
    ignored = {column for name in ignore for column in _ignored(name, names)}
    given = {
        option: _one(name, names, option)
        for option, name in [("--top", top), ("--count", count)]
        if name is not None and name is not False
    }
    claimed = Counter([*wanted.values(), *given.values(), *ignored])
    if twice := [names[column] for column, times in claimed.items() if times > 1]:
        raise InputError(
            f"column {twice[0]!r} has two roles: it can be an event, --top, --count or --ignore"
        )
    free = [column for column in range(len(names)) if column not in claimed]

    failure = given["--top"] if "--top" in given else _usual(is_top, names, free, "--top")
    if failure is None:
        raise InputError(
            f"no column has a usual name for the top event: give --top one of {listed(names)}"
        )
    free = [column for column in free if column != failure]
    observed = np.flatnonzero(flags(sample.columns[failure]) <= 1)
    weight = given.get("--count")
    if count is None and (weight := _usual(is_count, names, free, "--count")) is not None:
        _check_is_count(names[weight], counts(sample.columns[weight])[observed])
    free = [column for column in free if column != weight]

    empty = [c for c in free if not header[c] and (flags(sample.columns[c]) == BLANK).all()]
    free = [column for column in free if column not in empty]
    row_numbers = [
        column
        for column in free
        if (column == free[0] or is_row_number(header[column]))
        and _numbers_rows(header[column], counts(sample.columns[column])[observed])
    ]
    free = [column for column in free if column not in row_numbers]
    if events is None:
        _check_events(header, free)
        wanted = {names[column]: column for column in free}
    else:
        for column in free if count is None and weight is None else ():
            _check_is_no_count(names[column], counts(sample.columns[column])[observed])
        ignored.update(free)
    return Roles(
        names,
        {event: wanted[event] for event in natural(wanted)},
        failure,
        weight,
        tuple(row_numbers),
        tuple(empty),
        tuple(sorted(ignored)),
        frozenset([failure, *(wanted.values() if events else ())]),
    )


def listed(names: Sequence[str]) -> str:
    """Some names for a message: the first and last, if there are many."""
    shown = [repr(name) for name in names]
    if len(shown) > _LISTED:
        shown[_LISTED // 2 : -_LISTED // 2] = [f"... {len(shown) - _LISTED} more ..."]
    return ", ".join(shown)


def _matches(name: Name, names: Sequence[str]) -> list[int]:
    """The columns of that name, or else of that name in any letter case, or else that position."""
    if str(name) in names:
        return [column for column, other in enumerate(names) if other == str(name)]
    if not isinstance(name, str):
        return [name % len(names)] if -len(names) <= name < len(names) else []
    return [column for column, other in enumerate(names) if fold(other) == fold(name)]


def _one(name: Name, names: Sequence[str], role: str) -> int:
    found = _matches(name, names)
    if not found:
        raise _no_column(name, names, role)
    if len(found) > 1:
        raise _repeated(str(name), found)
    return found[0]


def _ignored(name: Name, names: Sequence[str]) -> list[int]:
    """The columns that a name, a pattern such as "Temp*", or a list with commas stands for."""
    found = _matches(name, names)
    if not found and isinstance(name, str):
        if "," in name:
            return [column for part in name.split(",") for column in _ignored(part, names)]
        pattern = fold(name).replace("[", "[[]")
        found = [column for column, other in enumerate(names) if fnmatchcase(fold(other), pattern)]
    if not found:
        raise _no_column(name, names, "--ignore")
    return found


def _usual(
    is_usual: Callable[[str], bool], names: Sequence[str], free: Sequence[int], option: str
) -> int | None:
    """The one free column with a usual name for a role."""
    found = [c for c in free if is_usual(names[c]) and not is_lettered(names[c], names)]
    if len({names[column] for column in found}) > 1:
        raise InputError(
            f"more than one column has a usual name for {option}: "
            f"give {option} one of {listed([names[column] for column in found])}"
        )
    if len(found) > 1:
        raise _repeated(names[found[0]], found)
    return found[0] if found else None


def _check_is_count(name: str, values: NDArray[np.int64]) -> None:
    if len(values) and values.max() <= 1 and values.min() == 0:
        raise InputError(
            f"column {name!r} is named like a count, but holds 0s and 1s like an event: "
            f"give --count {name!r} if it counts observations, or --no-count if it is an event"
        )
    if len(values) > 3 and _is_consecutive(values):
        raise InputError(
            f"column {name!r} is named like a count, but runs {values[0]}, {values[1]}, ... like a "
            f"row number: give --count {name!r} if it counts observations, or else --ignore it"
        )


def _check_is_no_count(name: str, values: NDArray[np.int64]) -> None:
    if len(values) and values.min() >= 0 and values.max() > 1:
        raise InputError(
            f"column {name!r} holds whole numbers, like a count: "
            f"give --count {name!r} if it counts observations, or else --no-count"
        )


def _numbers_rows(name: str, values: NDArray[np.int64]) -> bool:
    """Whether a column numbers the rows: one by one, or in any order under a usual name."""
    if len(values) > 3:
        values = values[:-1]  # which may be the totals
    if not len(values) or values.min() < 0 or (name and values.max() <= 1):
        return False
    if is_row_number(name):
        distinct = len(set(values.tolist()))
        return distinct == len(values) or distinct > max(len(values) // 2, 3)
    return len(values) > 2 and _is_consecutive(values)


def _is_consecutive(values: NDArray[np.int64]) -> bool:
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _check_events(header: Sequence[str], columns: Sequence[int]) -> None:
    if not columns:
        raise InputError("no column is left to be an event: the table needs one besides the top")
    seen: dict[str, int] = {}
    for column in columns:
        if not header[column]:
            raise InputError(
                f"column {column + 1} has values but no name: name it in the header, "
                f"or give --ignore 'column {column + 1}'"
            )
        if seen.setdefault(header[column], column) != column:
            raise _repeated(header[column], [seen[header[column]], column])


def _no_column(name: Name, names: Sequence[str], role: str) -> InputError:
    close = get_close_matches(str(name), names, n=1, cutoff=0.8)
    hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listed(names)}"
    return InputError(f"there is no column for {role} {name!r}: {hint}")


def _repeated(name: str, columns: Sequence[int]) -> InputError:
    return InputError(
        f"the header row names both column {columns[0] + 1} and column {columns[1] + 1} {name!r}: "
        "rename or delete one of them"
    )
