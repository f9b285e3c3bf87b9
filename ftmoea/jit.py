"""Numba's compiler, with a disk cache that cannot go stale."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def jit(**options: Any) -> Callable[[F], F]:
    """`njit` with these options, kept on disk where possible, and free of the GIL."""

    def decorate(function: Any) -> Any:
        # Numba checks only the kernel's own file, though it compiles in the functions and constants
        # of others. It names the cache file after the kernel, so the name has to cover them all.
        function.__qualname__ += f"_{_digest(function.__module__)}"
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither the package's folder nor the home folder can be written
            _say_not_cached()
            return njit(nogil=True, **options)(function)

    return decorate


@cache
def _digest(name: str) -> str:
    """A hash of a module's source and of the project's modules that it imports, at any remove."""
    packages = {__package__, name.partition(".")[0]}
    sources: dict[str, bytes] = {}
    todo = [name]
    while todo:
        name = todo.pop()
        if name in sources or name not in sys.modules or name.partition(".")[0] not in packages:
            continue
        module = sys.modules[name]
        sources[name] = Path(module.__file__).read_bytes() if module.__file__ else b""
        todo += map(bytes.decode, re.findall(rb"(?m)^(?:from|import) ([\w.]+)", sources[name]))
        if not hasattr(module, "__path__"):  # a package also holds whatever others have loaded
            todo += [v.__name__ for v in vars(module).values() if isinstance(v, ModuleType)]
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:12]


@cache
def _say_not_cached() -> None:
    print(
        "note: no folder can keep compiled code, so it is compiled on every run; "
        "set NUMBA_CACHE_DIR to a folder that you can write",
        file=sys.stderr,
    )
