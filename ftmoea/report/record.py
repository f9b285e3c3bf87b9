"""Results as plain data, for `--json`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ftmoea.inference import Inference, Score


def of_score(score: "Score") -> dict[str, Any]:
    reading = score.reading
    return {
        "tree": str(score.tree),
        "size": score.size,
        "errors": score.errors,
        "observations": score.table.observations,
        "error_rate": score.confusion.error_rate,
        "confusion": asdict(score.confusion),
        "cut_sets": [asdict(cut_set) for cut_set in score.cut_sets],
        "unexplained": [asdict(row) for row in score.unexplained],
        "columns": {
            "top": reading.top,
            "count": reading.count,
            "row_numbers": reading.row_numbers,
            "ignored": reading.ignored,
            "events": score.table.events,
            "unused": score.unused,
        },
        "notes": reading.notes,
    }


def of_inference(result: "Inference") -> dict[str, Any]:
    held = result.holdout
    return of_score(result) | {
        "notes": (*result.reading.notes, *result.notes),
        "method": result.method,
        "seed": result.seed,
        "generations": result.generations,
        "seconds": result.seconds,
        "cut_short": result.cut_short,
        "probabilities": dict(result.tree.probabilities),
        "holdout": held
        and {
            "observations": held.observations,
            "errors": held.errors,
            "error_rate": held.error_rate,
            **asdict(held),
        },
        "front": of_front(result),
    }


def of_front(result: "Inference") -> list[dict[str, Any]]:
    """One entry for each tree of the front."""
    entries = []
    for candidate in result.front:
        entry: dict[str, Any] = {
            "size": candidate.size,
            "errors": candidate.errors,
            "error_rate": candidate.errors / result.table.observations,
        }
        if result.split:
            entry["holdout_errors"] = result.split.held_out.errors(candidate.tree)
            entry["holdout_error_rate"] = (
                entry["holdout_errors"] / result.split.held_out.observations
            )
        chosen = (candidate.size, candidate.errors) == (result.size, result.errors)
        entries.append(entry | {"chosen": chosen, "tree": str(candidate.tree)})
    return entries
