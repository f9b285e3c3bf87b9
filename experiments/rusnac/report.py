"""What results/README.md and the notebook show of Rusnac's paper, in order."""

from collections.abc import Callable
from functools import partial

from experiments.claims import Claim
from experiments.exhibit import Exhibit
from experiments.results import Summaries
from experiments.rusnac import beyond, claims_cost, claims_main, claims_objectives, figures, tables
from experiments.rusnac.summary import Runs, summarise

__all__ = ["EXHIBITS", "TITLE", "claims", "summarise"]

TITLE = "Rusnac (2023), FT-MOEA-CM"

EXHIBITS: dict[str, Callable[[Summaries], Exhibit]] = {
    "table-1": tables.example,
    "table-2": tables.datasets,
    "figure-1": figures.inferred_tree,
    "figure-2": figures.error,
    "figure-3": figures.size,
    "figure-4": figures.time,
    "comparison": tables.comparison,
    "figure-5": figures.phases,
    "figure-6": figures.workers,
    "speed-ups": tables.speed_ups,
    "figure-7": partial(figures.subsets, dataset="COVID-19", number=7),
    "figure-8": partial(figures.subsets, dataset="MPPS", number=8),
    "figure-9": figures.metrics,
    "other-metrics": partial(beyond.objectives_figure, experiment="other-metrics"),
    "other-metrics-table": partial(beyond.objectives_table, experiment="other-metrics"),
    "future-metrics": partial(beyond.objectives_figure, experiment="future-metrics"),
    "future-metrics-table": partial(beyond.objectives_table, experiment="future-metrics"),
    "noise": beyond.noise,
    "savings": beyond.savings,
    "variants": beyond.variants_figure,
    "variants-table": beyond.variants_table,
}


def claims(summaries: Summaries) -> list[Claim]:
    runs = partial(Runs.of, summaries)
    return [
        *claims_objectives.subsets(runs("subsets")),
        *claims_main.accuracy(runs("main")),
        *claims_main.size(runs("main")),
        *claims_main.time(runs("main")),
        *claims_cost.scalability(runs("main"), runs("savings")),
        *claims_cost.phases(runs("main")),
        *claims_cost.workers(runs("workers")),
        *claims_objectives.other_metrics(runs("other-metrics")),
        *claims_objectives.future_work(runs("future-metrics"), runs("noise")),
    ]
