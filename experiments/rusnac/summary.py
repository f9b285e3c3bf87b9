"""The compact tables that stand for the records in results/, and the way to read them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.records import Record
from experiments.results import Records, Summaries
from ftmoea.search.moea.settings import METHODS

OLD, CM = "FT-MOEA", "FT-MOEA-CM"
PHASES = ("variation", "evaluation", "survival")
CONFUSION = ("spec", "sens", "prec", "npv", "acc")

_TOTALS = ("candidates", "duplicates", "cache_hits", "evaluations")


def setup_name(objectives: Sequence[str]) -> str:
    """A method's name, or else the objectives beside size."""
    known = {frozenset(names): method.upper() for method, names in METHODS.items()}
    listed = ", ".join(name.replace("phi_", "φ_") for name in objectives if name != "phi_s")
    return known.get(frozenset(objectives), listed)


def summarise(records: Records) -> dict[str, pd.DataFrame]:
    """A row of `runs` is a run, of `steps` a new best tree, and of `times` a generation."""
    described = {
        record.config["dataset"]["name"]: record.result for _, record in records["datasets"]
    }
    excerpt = described.pop("example")["excerpt"]
    shown = max(record.config["seed"] for _, record in records["subsets"])
    searches = [(name, r) for name in records for _, r in records[name] if "history" in r.result]
    runs, steps, times = [], [], []
    for number, (experiment, record) in enumerate(searches):
        history = record.result["history"]
        row = {"run": number, "experiment": experiment, **_settings(record), **_outcome(record)}
        runs.append(row | {"shown": row["seed"] <= shown})
        if experiment in ("main", "subsets"):
            steps += [{"run": number, **step} for step in _steps(history)]
        if experiment in ("main", "workers") and row["seed"] <= shown:
            times += [(number, step["number"], 1000 * step["elapsed_seconds"]) for step in history]
    datasets = pd.DataFrame([{"dataset": name, **facts} for name, facts in described.items()])
    return {
        "example": pd.DataFrame(excerpt),
        "datasets": datasets.drop(columns="excerpt"),
        "runs": pd.DataFrame(runs),
        "steps": pd.DataFrame(steps),
        "times": pd.DataFrame(times, columns=["run", "generation", "elapsed"]).round(2),
    }


def _settings(record: Record) -> dict[str, Any]:
    config = record.config
    return {
        "dataset": config["dataset"]["name"],
        "setup": setup_name(config["objectives"]),
        "noise": config["noise"],
        "switched_off": " ".join(name for name, on in config["variant"].items() if not on)
        or "none",
        **config["search"],
        "workers_asked": config["workers"],
        "seed": config["seed"],
    }


def _outcome(record: Record) -> dict[str, Any]:
    """Times are in milliseconds."""
    result, limit = record.result, record.config["search"]["max_generations"]
    history = pd.DataFrame(result["history"])
    return {
        **{name: result[name] for name in ("generations", "size", "error", "workers", "tree")},
        "cores": record.cores,
        "exact": result["error"] == 0,
        "to_exact": history.number[history.errors == 0].min() if result["error"] == 0 else limit,
        "time": 1000 * result["seconds"],
        **{phase: 1000 * history[f"{phase}_seconds"].sum() for phase in PHASES},
        **{name: history[name].sum() for name in _TOTALS},
    }


def _steps(history: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    for _, same_tree in groupby(history, lambda step: step["tree"]):
        step = next(same_tree)
        metrics = {name: step["metrics"][name] for name in ("phi_d", "phi_c", *CONFUSION)}
        yield {"generation": step["number"], "size": step["size"], **metrics}


@dataclass(frozen=True)
class Runs:
    """Some rows of the summary `runs`. `runs["size"]` is a column, in order of seed."""

    summaries: Summaries
    rows: pd.DataFrame

    @classmethod
    def of(cls, summaries: Summaries, experiment: str, **values: object) -> "Runs":
        return cls(summaries, summaries["runs"]).where(experiment=experiment, **values)

    def where(self, **values: object) -> "Runs":
        rows = self.rows
        matches = np.all([rows[column] == value for column, value in values.items()], axis=0)
        return Runs(self.summaries, rows[matches])

    def by(self, column: str | list[str]) -> dict[Any, "Runs"]:
        """Split by the values of a column or of several, in the order of the sweep."""
        groups = self.rows.groupby(column, sort=False)
        return {value: Runs(self.summaries, rows) for value, rows in groups}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.rows[column].to_numpy()

    @property
    def seeds(self) -> int:
        return self.rows["seed"].nunique()

    @property
    def last_generation(self) -> int:
        return int(self["generations"].max())

    @property
    def exact_of_all(self) -> str:
        return f"{self['exact'].sum()}/{len(self)}"

    def per_generation(self, column: str) -> NDArray[np.float64]:
        return self[column] / self["generations"]

    def curves(self, measure: str, until: int | None = None) -> NDArray[np.float64]:
        """[run, generation]. A run that has stopped keeps its last value."""
        table = self.summaries["times" if measure == "elapsed" else "steps"]
        ours = table[table["run"].isin(self["run"])]
        wide = ours.pivot(index="run", columns="generation", values=measure)
        generations = range(1 + (self.last_generation if until is None else until))
        return wide.reindex(index=self["run"], columns=generations).ffill(axis=1).to_numpy(float)
