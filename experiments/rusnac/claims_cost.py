"""Sections 5.3 and 5.4: where the time goes, and what workers gain."""

from collections.abc import Iterator

from experiments.claims import Claim, Verdict, mean, paired_ratio, ratio
from experiments.rusnac.judging import (
    IMPLEMENTATION,
    all_above,
    all_below,
    all_similar,
    each_generation,
    each_tree,
    listed,
    ratios,
    similar,
    spread_ratio,
)
from experiments.rusnac.summary import CM, OLD, PHASES, Runs


def scalability(main: Runs, savings: Runs) -> Iterator[Claim]:
    cost = {key: each_tree(group) for key, group in main.by(["dataset", "setup"]).items()}
    growth = ratio(cost["GPT", OLD] / cost["GPT", CM], cost["MPPS", OLD] / cost["MPPS", CM])
    yield Claim(
        "5.3",
        "Cut sets scale worse with the number of events than the confusion matrix",
        f"Time to evaluate a tree, {OLD} / {CM}, grows from MPPS to GPT by a factor {growth:.2f}",
        growth.above(1),
        IMPLEMENTATION,
    )

    filtered, cached, faster = {}, {}, {}
    for dataset, runs in savings.by("dataset").items():
        groups = runs.by(["duplicate_filter", "cache"])
        neither, only_filter, both = groups[False, False], groups[True, False], groups[True, True]
        dropped = [group["duplicates"] / group["candidates"] for group in (only_filter, neither)]
        filtered[dataset] = mean(100 * (dropped[0] - dropped[1]))
        cached[dataset] = mean(100 * both["cache_hits"] / only_filter["evaluations"])
        faster[dataset] = paired_ratio(both["time"], only_filter["time"])
    yield Claim(
        "5.3",
        "Evaluations are wasted on trees that differ only in the order of their inputs",
        listed("Further candidates that the filter drops, in %", filtered, 1),
        all_above(filtered, 0),
    )
    yield Claim(
        "5.3",
        "Many trees are met again, and need not be evaluated again",
        listed("Evaluations that the cache saves, in %", cached, 1),
        all_above(cached, 0),
    )
    yield Claim(
        "5.3, 7",
        "A cache would save time",
        listed("Time of a run, with the cache / without", faster),
        all_below(faster),
        IMPLEMENTATION,
    )


def phases(main: Runs) -> Iterator[Claim]:
    small, large = (main.where(setup=OLD, dataset=dataset) for dataset in ("MPPS", "GPT"))
    growth = {p: ratio(large.per_generation(p), small.per_generation(p)) for p in PHASES}
    sorting = growth.pop("survival")
    what = f"Time in a generation of {OLD}, GPT (12 events) / MPPS (8)"
    yield Claim(
        "5.4",
        "NSGA-II's sorting takes constant time",
        f"{what}: {sorting:.2f}",
        similar(sorting),
        IMPLEMENTATION,
    )
    yield Claim(
        "5.4",
        "Variation and evaluation take longer with more events",
        listed(what, growth),
        all_above(growth),
        IMPLEMENTATION,
    )


def workers(runs: Runs) -> Iterator[Claim]:
    papers = Runs(runs.summaries, runs.rows[runs["dataset"] != "large"])
    pairs = {
        f"{dataset}, {method}": [group["time"] for group in compared.by("workers_asked").values()]
        for (dataset, method), compared in papers.by(["dataset", "setup"]).items()
    }
    used = runs["workers"].max()
    note = f"With {used} workers, where the paper had 16. {IMPLEMENTATION}"

    def given_cores(verdict: Verdict) -> Verdict:
        return verdict if used > 1 else Verdict.UNKNOWN

    gains = {name: paired_ratio(one, many) for name, (one, many) in pairs.items()}
    yield Claim(
        "5.4",
        "Workers make both methods faster on the paper's data sets",
        listed("Speed-up", gains),
        given_cores(all_above(gains)),
        note,
    )
    spreads = {name: spread_ratio(many, one) for name, (one, many) in pairs.items()}
    yield Claim(
        "5.4",
        "Workers make the time vary less between runs",
        listed("Standard deviation of time, with workers / without", spreads),
        given_cores(all_below(spreads)),
        note,
    )
    parallel = papers.where(workers_asked=runs["workers_asked"].max())
    gap = ratios(parallel, each_generation("time"), CM, OLD)
    yield Claim(
        "5.4",
        "With workers, the two methods differ little in time",
        listed(f"Time of a generation, {CM} / {OLD}", gap),
        given_cores(all_similar(gap)),
        note,
    )
