"""Threads for kernels, which release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from typing import Any, Self, TypeVar

from ftmoea.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def usable_cores() -> int:
    """The cores that this process may use, by its affinity, its cgroup and its SLURM job."""
    from joblib import cpu_count

    cores = cpu_count()
    granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE", "")
    return max(1, min(cores, int(granted))) if granted.isdecimal() else cores


class Workers:
    """Up to `jobs` threads, the caller's among them. `None` asks for every usable core.

    Calls go straight to joblib's threading backend, because `joblib.Parallel` looks for results
    every 10 ms, which is longer than a generation. Outside a `with` block the caller works alone.
    """

    def __init__(self, jobs: int | None = 1) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"the number of jobs must be 1 or more, not {jobs}")
        self.count = 1 if jobs == 1 else min(usable_cores(), jobs or usable_cores())
        self._backend: Any = None

    def __enter__(self) -> Self:
        if self.count > 1:
            from joblib.parallel import ThreadingBackend

            self._backend = ThreadingBackend(nesting_level=0)
            self._backend.configure(n_jobs=self.count)
        return self

    def __exit__(self, *_: object) -> None:
        if self._backend:
            self._backend.terminate()
            self._backend = None

    def split(self, length: int, worthwhile: int, at_least: int = 1) -> list[slice]:
        """`range(length)` in `at_least` parts, the same number for each `worthwhile` thread."""
        threads = max(1, min(self.count, worthwhile))
        parts = min(length, -(-at_least // threads) * threads)
        return [slice(length * i // parts, length * (i + 1) // parts) for i in range(parts)]

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """`function` of each item, in order. A thread that is free takes the next item."""
        tasks = list(enumerate(items))
        waiting = iter(tasks)
        results: dict[int, R] = {}

        def work() -> None:
            for index, item in waiting:
                results[index] = function(item)

        helpers = min(self.count, len(tasks)) - 1 if self._backend else 0
        running = [self._backend.submit(work) for _ in range(helpers)]
        try:
            work()
        finally:
            tasks.clear()  # after an error, the other threads start nothing new
            for helper in running:
                helper.wait()
        for helper in running:
            self._backend.retrieve_result_callback(helper.get())
        return [results[index] for index in range(len(results))]
