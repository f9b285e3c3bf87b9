"""The one list of runs, for laptop and cluster, made from conf/experiment/<part>/*.yaml."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import hydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ftmoea.errors import InputError
from ftmoea.search.workers import usable_cores

CONF = Path(__file__).parents[1] / "conf"
PARTS = ("rusnac", "bartlett")  # each has conf/experiment/<part>/ and experiments/<part>/report.py


def usable(workers: int) -> int:
    """As many of `workers` as there are cores that this process may use."""
    return max(1, min(workers, usable_cores()))


OmegaConf.register_new_resolver("usable", usable, replace=True)
OmegaConf.register_new_resolver("upto", lambda *ends: list(range(1, max(ends) + 1)), replace=True)


@dataclass(frozen=True)
class Run:
    """One call of one function. Runs with equal `config` and `needs` share a record."""

    experiment: str  # such as "rusnac/main"
    point: Mapping[str, Any]  # its place in the experiment's sweep
    config: Mapping[str, Any]  # the function, as `_target_`, and its arguments
    needs: tuple["Run", ...] = ()
    timed: bool = False

    @property
    def part(self) -> str:
        return self.experiment.partition("/")[0]

    def __str__(self) -> str:
        point = (f"{key}={value}".replace(" ", "") for key, value in self.point.items())
        return " ".join([f"experiment={self.experiment}", *point])


def compose(overrides: Sequence[str]) -> DictConfig:
    """conf/config.yaml under Hydra's command-line overrides."""
    try:
        with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
            return hydra.compose("config", list(overrides))
    except HydraException as error:
        raise InputError(str(error.__cause__ or error).split("\nConfig search path")[0]) from error


def experiments() -> list[str]:
    files = (file for part in PARTS for file in sorted(CONF.glob(f"experiment/{part}/*.yaml")))
    return [f"{file.parent.name}/{file.stem}" for file in files]


def plan(overrides: Sequence[str] = (), only: str | None = None) -> list[Run]:
    """Every run in a fixed order, or `only` those of one part or one experiment."""
    names = [name for name in experiments() if only in (None, name, name.partition("/")[0])]
    if not names:
        raise InputError(f"{only} is neither a part nor one of {', '.join(experiments())}")
    return [run for name in names for run in sweep(name, overrides)]


def sweep(experiment: str, overrides: Sequence[str] = ()) -> list[Run]:
    """The runs of one experiment. What it sweeps takes precedence over `overrides`."""
    chosen = [*overrides, f"experiment={experiment}"]
    base = compose(chosen)
    needs = needed(base, overrides)
    grids = plain(base.sweep)
    runs = []
    for grid in grids if isinstance(grids, list) else [grids]:
        groups = {key: values for key, values in grid.items() if (CONF / key).is_dir()}
        values = {key: values for key, values in grid.items() if key not in groups}
        # Composing is slow, so it is done for each choice of groups, and not for each seed.
        for options in _points(groups):
            config = compose([*chosen, *(f"{key}={name}" for key, name in options.items())])
            for point in _points(values):
                for key, value in point.items():
                    OmegaConf.update(config, key, value, merge=False)
                runs.append(Run(experiment, options | point, plain(config.run), needs, base.timed))
    return runs


def needed(config: DictConfig, overrides: Sequence[str]) -> tuple[Run, ...]:
    """The runs whose results an experiment takes as inputs."""
    return tuple(sweep(config.needs, overrides)) if config.needs else ()


def plain(node: Any) -> Any:
    """A config node as dicts and lists, with interpolations resolved."""
    try:
        return OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise InputError(str(error)) from error


def _points(grid: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
