"""Doing the runs that have no record yet, on this machine or as one task of an array job."""

import sys
import traceback
from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from experiments.plan import Run, usable
from experiments.records import Store, key


def distinct(runs: Sequence[Run]) -> list[Run]:
    """One run for each record. Experiments share their baselines."""
    return list({key(run): run for run in runs}.values())


def independent(runs: Sequence[Run]) -> list[Run]:
    """The runs that can go anywhere, in any order, beside any other."""
    return distinct([run for run in runs if not run.needs and not run.timed])


def share(runs: Sequence[Run], task: int, tasks: int) -> list[Run]:
    """The runs of one array task, dealt like cards so that slow neighbours are spread."""
    return independent(runs)[task::tasks]


def stages(runs: Sequence[Run]) -> list[list[Run]]:
    """Independent runs, then each layer of those that need others, then the timed ones."""

    def depth(run: Run) -> int:
        return 1 + depth(run.needs[0]) if run.needs else 0

    def with_needs(wanted: Sequence[Run]) -> list[Run]:
        needed = {run.needs[0].experiment: run.needs for run in wanted if run.needs}
        return [*(run for needs in needed.values() for run in with_needs(needs)), *wanted]

    untimed = [run for run in with_needs(runs) if not run.timed]
    deepest = max(map(depth, untimed), default=0)
    layers = [[run for run in untimed if depth(run) == level] for level in range(deepest + 1)]
    return [*layers, [run for run in runs if run.timed]]


def execute(runs: Sequence[Run], store: Store, workers: int) -> list[Run]:
    """Make the missing records of one stage, and return the runs that failed."""
    todo = [run for run in distinct(runs) if store.get(run) is None]
    if not todo:
        return []
    timed = any(run.timed for run in todo)
    workers = 1 if timed else min(usable(workers), len(todo))
    outcomes = Parallel(workers, return_as="generator_unordered", batch_size=1)(
        delayed(_attempt)(run, store) for run in todo
    )
    label = f"{'Timed runs' if timed else 'Runs'}, {workers} at a time"
    return list(filter(None, _with_progress(outcomes, len(todo), label)))


def _attempt(run: Run, store: Store) -> Run | None:
    """The run if it fails, so that the others go on. A full disk stops them all."""
    try:
        store.make(run)
    except OSError:
        raise
    except Exception:
        print(f"{run} failed:\n{traceback.format_exc()}", file=sys.stderr)
        return run
    return None


def _with_progress(outcomes: Iterator[Run | None], total: int, label: str) -> Iterator[Run | None]:
    """A bar on a terminal, and a line for each tenth in a log."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        for done, outcome in enumerate(bar.track(outcomes, total, description=label), 1):
            if not console.is_terminal and done * 10 // total > (done - 1) * 10 // total:
                print(f"{label}: {done}/{total}", file=sys.stderr)
            yield outcome
