"""Results for people to read. It is plain text, so no name can be taken for markup."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ftmoea.data.fit import Confusion, Fit
from ftmoea.data.holdout import Holdout
from ftmoea.data.read import Reading
from ftmoea.tree import FaultTree
from ftmoea.tree.names import listing, printable
from ftmoea.tree.text import outline

if TYPE_CHECKING:
    from ftmoea.inference import Inference, Score

_SHOWN_EVENTS = 16
_NO_COUNT = "none, each row counts once"


def of_score(score: "Score") -> str:
    heading = f"Tree of size {score.size:,}"
    return _sections(_source(score.reading), [heading, outline(score.tree)], *_fit(score))


def of_inference(result: "Inference") -> str:
    state = "the best so far, as the search was cut short" if result.cut_short else "found"
    heading = (
        f"Tree of size {result.size:,}, {state} after {result.seconds:.2f} s "
        f"({result.method}, seed {result.seed}, {_many(result.generations, 'generation')})"
    )
    return _sections(
        _source(result.reading),
        [heading, outline(result.tree), "", str(result.tree)],
        *_fit(result, result.holdout),
    )


def as_html(tree: FaultTree, report: str) -> str:
    """The tree's picture above a report, for a notebook."""
    return f"<div>{tree._repr_svg_() or ''}</div><pre>{html.escape(report)}</pre>"


def _sections(*sections: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines).rstrip() for lines in sections if lines)


def _source(reading: Reading) -> list[str]:
    table = reading.table
    lines = [
        f"{_many(table.observations, 'observation')} of {_many(len(table.events), 'event')} in "
        f"{_many(table.rows, 'distinct row')}, with {_many(int(table.failures.sum()), 'failure')}"
    ]
    columns = {
        "Top event": reading.top and listing([reading.top]),
        "Count": listing([reading.count]) if reading.count else reading.top and _NO_COUNT,
        "Row number": listing(reading.row_numbers),
        "Ignored": listing(reading.ignored),
    }
    lines += [f"  {role + ':':<12}{names}" for role, names in columns.items() if names]
    return [*lines, *(f"  {note}" for note in reading.notes)]


def _fit(fit: Fit, holdout: Holdout | None = None) -> list[list[str]]:
    sections = [_confusion(fit.confusion, "searched observations" if holdout else "observations")]
    if holdout:
        sections.append(_confusion(holdout, "held-out observations"))
        sections[-1].append(
            f"  Of the {holdout.new_observations:,} in rows that the search never saw, "
            f"it gets {holdout.new_errors:,} wrong."
            if holdout.new_observations
            else "  Each of their rows also occurs among the searched observations."
        )
    unused = [f"Not in the tree: {listing(fit.unused)}"] if fit.unused else []
    return [*sections, _cut_sets(fit), _unexplained(fit), unused]


def _confusion(confusion: Confusion, observations: str) -> list[str]:
    cells = [
        ["", "system failed", "system worked"],
        ["tree fails", f"{confusion.true_positives:,}", f"{confusion.false_positives:,}"],
        ["tree holds", f"{confusion.false_negatives:,}", f"{confusion.true_negatives:,}"],
    ]
    return [
        f"The tree gets {confusion.errors:,} of {confusion.observations:,} {observations} wrong "
        f"({100 * confusion.error_rate:.3g}%)",
        *_aligned(cells),
    ]


def _cut_sets(fit: Fit) -> list[str]:
    if not fit.cut_sets:
        return []
    cells = [[f"{cut_set.alone:,}", f"{cut_set.explains:,}"] for cut_set in fit.cut_sets]
    events = [_events(cut_set.events) for cut_set in fit.cut_sets]
    return [
        "Leading cut sets, by the failures that each explains",
        *_aligned([["alone", "in all"], *cells], ["events", *events]),
    ]


def _unexplained(fit: Fit) -> list[str]:
    rows, errors = fit.unexplained, fit.confusion.errors
    if not rows:
        return []
    cells = [
        [f"{r.observations:,}", f"{r.out_of:,}", "failed" if r.failed else "worked"] for r in rows
    ]
    events = [_events(row.events) for row in rows]
    rest = errors - sum(row.observations for row in rows)
    return [
        f"{_many(errors, 'observation')} unexplained",
        *_aligned([["times", "out of", "system"], *cells], ["events", *events]),
        *([f"  and {rest:,} in other rows"] if rest else []),
    ]


def _aligned(cells: Sequence[Sequence[str]], endings: Sequence[str] | None = None) -> list[str]:
    """Columns flush right. Names go in `endings`, where their width on screen does not matter."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(["", *map(str.rjust, row, widths), ending]).rstrip()
        for row, ending in zip(cells, endings or [""] * len(cells), strict=True)
    ]


def _events(names: Sequence[str]) -> str:
    shown, rest = ", ".join(map(printable, names[:_SHOWN_EVENTS])), names[_SHOWN_EVENTS:]
    return f"{shown} and {len(rest):,} more" if rest else shown or "(none)"


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
