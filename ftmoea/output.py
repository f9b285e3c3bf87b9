"""Writing files so that a failure loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ftmoea.errors import InputError

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, a path that cannot be written or that is one of `inputs`."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder; give a file name")
        if target.exists():
            # samefile sees through links, symbolic and hard, and case-blind file systems.
            if any(_is_same_file(target, source) for source in inputs):
                raise InputError(f"cannot write {path}: it is an input; choose another name")
            if not os.access(target, os.W_OK):
                raise InputError(f"cannot write {path}: it is read-only")
        if not _is_stream(target):
            with _draft(target) as draft:
                draft.touch()
    except FileNotFoundError:
        raise InputError(f"cannot write {path}: its folder does not exist") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path of the same name, which becomes `path` if the block succeeds."""
    target = Path(path)
    if _is_stream(target):
        yield target
        return
    try:
        with _draft(target) as draft:
            yield draft
            with draft.open("ab") as written:
                os.fsync(written.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(os.path.realpath(target))
    except OSError as error:
        if error.errno and (error.filename is None or _DRAFT_PREFIX in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


_DRAFT_PREFIX = ".unfinished-"


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A path beside the file that `target` leads to, so that renaming it is one step."""
    from tempfile import TemporaryDirectory

    folder = Path(os.path.realpath(target)).parent
    with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=folder) as scratch:
        yield Path(scratch, target.name)


def _is_stream(path: Path) -> bool:
    """Pipes and devices are written to, never replaced."""
    return path.is_fifo() or path.is_char_device()


def _is_same_file(target: Path, source: PathLike) -> bool:
    try:
        return target.samefile(source)
    except OSError:  # a missing input is its reader's to report
        return False
