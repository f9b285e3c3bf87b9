"""The usual names of the columns that are not events, and the order of those that are."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from ftmoea.data.cells import fold

_FAILURE = r"fail(ure|ures|ed|s)?"
_TOP = re.compile(
    rf"t|tl?e|top(level)?(event|{_FAILURE})?|(system|machine)({_FAILURE}|fault|down)|{_FAILURE}"
    r"|target|label|outcome"
)
_COUNT = re.compile(
    r"n|counts?|freq(uency)?|weights?|quantity|qty"
    r"|(n|no|num|number)?(of)?(observations|occurrences|obs|cases)"
)
_ROW_NUMBER = re.compile(
    r"|unnamed\d+|indexlevel\d+|cutsets?|index|idx|ud?id?"
    r"|(row|line|record|case|run|obs|observation|sample|s|sr|serial)?(id|no|nr|num|number)?"
)
_TOTAL = re.compile(r"(grand|column)?(totals?|sums?)|totaal|totale|summe|gesamt")
_FORMULA = re.compile(r"'*\s*[-+=@]")


def is_top(name: str) -> bool:
    return bool(_TOP.fullmatch(_letters(name)))


def is_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(_letters(name)))


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(_letters(name)))


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(_letters(label)))


def is_lettered(name: str, names: Sequence[str]) -> bool:
    """Whether `name` is just one of a run of letters, as T is among R, S, T or S, T, U."""
    runs = ((-2, -1), (-1, 1)) if len(name) == 1 else ()
    return any(all(chr(ord(name) + step) in names for step in run) for run in runs)


def top_name(events: Sequence[str]) -> str:
    """What to call the top event's column in a new table."""
    taken = set(map(fold, events))
    usual = ["top event"] if is_lettered("T", events) else ["T", "top event"]
    numbered = (f"top event {number}" for number in count(2))
    return next(name for name in chain(usual, numbered) if fold(name) not in taken)


def guarded(name: str) -> str:
    """`name` for a CSV file: behind an apostrophe, if a spreadsheet would take it for a formula."""
    return f"'{name}" if _FORMULA.match(name) else name


def unguarded(name: str) -> str:
    """The inverse of `guarded`."""
    return name.removeprefix("'") if _FORMULA.match(name) else name


def natural(names: Iterable[str]) -> list[str]:
    """The names sorted as people sort them: BE2 before BE10, in any letter case."""
    return sorted(
        names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), fold(name)), name)
    )


def _letters(name: str) -> str:
    """`name` without case, punctuation or a closing hint such as "(0/1)"."""
    return re.sub(r"[(\[](0/1|1/0|y/n|yes/no|-)[)\]]$|[\W_]", "", fold(name))
