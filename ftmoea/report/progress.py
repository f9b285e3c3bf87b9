"""A progress bar for a search, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ftmoea.search.result import Progress


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """Yield the callback that moves the bar, or None if standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task("reading (a first run also compiles the search)", total=None)

        def show(state: Progress) -> None:
            best = f"generation {state.generation}: size {state.size:,}, {state.errors:,} wrong"
            bar.update(task, total=1, completed=state.fraction, description=best)

        yield show
