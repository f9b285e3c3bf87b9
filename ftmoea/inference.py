"""What the commands do, as functions: `infer`, `score` and `sample`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from ftmoea.data import FailureTable
from ftmoea.data.fit import Fit
from ftmoea.data.holdout import Holdout, Split
from ftmoea.data.packing import unpack
from ftmoea.data.read import Reading, read
from ftmoea.data.roles import Name
from ftmoea.data.simulate import labelled_draw
from ftmoea.errors import InputError, NoTreeFitsError
from ftmoea.report import front, record, text
from ftmoea.search.result import Candidate, Progress, Result
from ftmoea.tree import FaultTree
from ftmoea.tree.files import read_tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

TreeSource = FaultTree | str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Score(Candidate, Fit):
    """A tree set against a table: `errors`, `confusion`, `cut_sets`, `unexplained` and `unused`."""

    reading: Reading

    @cached_property
    def metrics(self) -> dict[str, float]:
        """The objectives of FT-MOEA and FT-MOEA-CM that are defined on the table."""
        from ftmoea.search import moea

        return moea.score(self.tree, self.table)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return record.of_score(self)

    def __repr__(self) -> str:
        return text.of_score(self)

    def _repr_html_(self) -> str:
        return text.as_html(self.tree, repr(self))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Inference(Result, Score):
    """The tree that a search chose, with event probabilities estimated from the data.

    `table`, and all that is measured on it, is the part of the data that the search saw.
    """

    method: str
    seed: int
    split: Split | None

    @cached_property
    def holdout(self) -> Holdout | None:
        """The tree's results on the observations that were kept back, if any were."""
        return self.split.measure(self.tree) if self.split else None

    def plot_front(self) -> "Figure":
        """Error against size, for each tree of `front`."""
        return front.plot(self)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return record.of_inference(self)

    def __repr__(self) -> str:
        return "\n".join([text.of_inference(self), *self.notes])


def infer(
    data: Any,
    top: Any = None,
    count: Any = None,
    ignore: Name | Sequence[Name] = (),
    *,
    method: str = "guided",
    seed: int = 0,
    time_limit: float | None = None,
    jobs: int | None = None,
    holdout: float | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
    callback: Callable[[Progress], object] | None = None,
    **settings: Any,
) -> Inference:
    """Learn a fault tree from a path, a DataFrame or arrays, as `ftmoea.data.read.read` takes them.

    `holdout` is the fraction of the observations to keep back. `settings` are those of
    `ftmoea.search.moea.Settings`, for the methods "ft-moea" and "ft-moea-cm". Raises
    `NoTreeFitsError` if no fault tree explains the table.
    """
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    search = _searcher(method, settings, seed=seed, time_limit=time_limit, jobs=jobs)
    reading = read(data, top, count, ignore, sheet=sheet, encoding=encoding)
    split = None if holdout is None else Split.of(reading.table, holdout, seed)
    table = split.training if split else reading.table
    try:
        result = search(table, callback)
    except NoTreeFitsError as error:
        taken = "" if reading.top is None else f"with {reading.top!r} as the top event, "
        raise NoTreeFitsError(f"{taken}{error}") from None
    frequencies = reading.table.frequencies()

    def estimated(tree: FaultTree) -> FaultTree:
        return replace(tree, probabilities=frequencies)

    found = {field.name: getattr(result, field.name) for field in fields(Result)}
    found["tree"] = estimated(result.tree)
    found["front"] = tuple(Candidate(estimated(c.tree), c.errors) for c in result.front)
    return Inference(**found, table=table, reading=reading, method=method, seed=seed, split=split)


def score(
    tree: TreeSource,
    data: Any,
    top: Any = None,
    count: Any = None,
    ignore: Name | Sequence[Name] = (),
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Score:
    """Set a tree, its file or its expression against a table. Events are matched by name."""
    tree = _as_tree(tree)
    events = tree.events or None
    reading = read(data, top, count, ignore, sheet=sheet, encoding=encoding, events=events)
    return Score(tree=tree, table=reading.table, errors=reading.table.errors(tree), reading=reading)


def sample(
    tree: TreeSource,
    rows: int,
    *,
    noise: float = 0,
    decoys: int = 0,
    seed: int = 0,
    mission_time: float | None = None,
) -> "DataFrame":
    """Simulated observations, one a row: the tree's events, any decoys, and the top event `T`.

    An event without a probability gets 0.5. The top event is flipped at the rate `noise`.
    """
    from pandas import DataFrame

    names, columns = labelled_draw(
        _as_tree(tree), rows, noise=noise, decoys=decoys, seed=seed, mission_time=mission_time
    )
    return DataFrame(unpack(columns, rows).T.astype("int8"), columns=names, copy=False)


def _as_tree(tree: TreeSource) -> FaultTree:
    return tree if isinstance(tree, FaultTree) else read_tree(tree)


def _searcher(
    method: str, settings: Mapping[str, Any], **common: Any
) -> Callable[[FailureTable, Any], Result]:
    """The search of that name, whose settings are checked before any data is read."""
    if settings:
        from ftmoea.search.moea import Settings

        if unknown := sorted(settings.keys() - {field.name for field in fields(Settings)}):
            raise InputError(f"unknown option {unknown[0]!r}: see help(ftmoea.infer)")
    if method == "guided":
        if settings:
            raise InputError(
                f"{next(iter(settings))} is no setting of the guided search, which has nothing to "
                "tune: leave it out, or choose the method ft-moea or ft-moea-cm"
            )
        from ftmoea.search import guided

        return lambda table, callback: guided.search(table, callback=callback, **common)
    from ftmoea.search import moea

    if method not in moea.METHODS:
        raise InputError(f"unknown method {method!r}: choose guided, {' or '.join(moea.METHODS)}")
    chosen = moea.Settings(**{"objectives": moea.METHODS[method], **common, **settings})
    return lambda table, callback: moea.evolve(table, chosen, callback)
