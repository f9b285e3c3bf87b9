"""The one list of runs, for laptop and cluster, made from conf/experiment/<part>/*.yaml."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import BooleanNode, DictConfig, FloatNode, IntegerNode, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ftmoea.errors import InputError
from ftmoea.search.workers import usable_cores

CONF = Path(__file__).parents[1] / "conf"
PARTS = ("rusnac", "bartlett")  # each has conf/experiment/<part>/ and experiments/<part>/report.py


def usable(workers: int) -> int:
    """As many of `workers` as there are cores that this process may use."""
    return max(1, min(workers, usable_cores()))


def upto(*ends: int) -> list[int]:
    """The seeds from 1 to the greatest of `ends`."""
    if min(ends) < 1:
        raise InputError(f"the number of seeds must be 1 or more, not {min(ends)}")
    return list(range(1, max(ends) + 1))


OmegaConf.register_new_resolver("usable", usable, replace=True)
OmegaConf.register_new_resolver("upto", upto, replace=True)

# Typed nodes refuse a mistyped override at once, and make 0 and 0.0 the same noise.
_TYPES = {
    "seed": IntegerNode(),
    "seeds": IntegerNode(),
    "noise": FloatNode(),
    "parallel": {"across": IntegerNode(), "inside": IntegerNode()},
    "search": {
        "population_size": IntegerNode(),
        "max_generations": IntegerNode(),
        "unchanged_generations": IntegerNode(),
        "duplicate_filter": BooleanNode(),
        "cache": BooleanNode(),
    },
}
ConfigStore.instance().store("types", OmegaConf.create(_TYPES))


@dataclass(frozen=True)
class Run:
    """One call of a function. Runs that differ only in their first two fields share a record."""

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
    base = compose([*overrides, f"experiment={experiment}"])
    needs = needed(base, overrides)
    grids = plain(base.sweep) if base.sweep else {}
    runs = []
    for grid in grids if isinstance(grids, list) else [grids]:
        config = deepcopy(base)
        for values in product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            for key, value in point.items():
                is_group = (CONF / key).is_dir()
                node = _option(key, value, tuple(overrides)) if is_group else value
                OmegaConf.update(config, key, node, merge=False)
            runs.append(Run(experiment, point, plain(config.run), needs, base.timed))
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


@cache
def _option(group: str, name: str, overrides: tuple[str, ...]) -> DictConfig:
    """Composing takes as long as a run, so each option is composed once for all sweeps."""
    return compose([*overrides, f"{group}={name}"])[group]
