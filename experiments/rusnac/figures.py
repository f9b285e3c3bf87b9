"""The paper's nine figures."""

import seaborn as sns
from matplotlib.figure import Figure

from experiments.exhibit import Exhibit
from experiments.results import Summaries
from experiments.rusnac.plotting import ERROR, band, colour, error_scale, label, typeset
from experiments.rusnac.summary import CM, CONFUSION, OLD, PHASES, Runs
from experiments.style import BLACK, COLOURS, GREY, figure
from ftmoea.tree.expression import parse_expression

LOG_SCALE = "The scale is logarithmic down to 0.001."
METHODS = {method: COLOURS[method] for method in (OLD, CM)}


def inferred_tree(summaries: Summaries) -> Exhibit:
    run = Runs.of(summaries, "main", dataset="MPPS", setup=CM).rows.iloc[0]
    fit = "exact" if run["exact"] else f"wrong on {run['error']:.2%} of the observations"
    caption = f"Found by {CM} with seed {run['seed']}. It has size {run['size']}, and is {fit}."
    return Exhibit("Figure 1: the tree inferred from MPPS", caption, parse_expression(run["tree"]))


def error(summaries: Summaries) -> Exhibit:
    made, caption = _by_dataset(summaries, "phi_d", ERROR)
    error_scale(made.axes[0])
    caption = f"The best tree's φ_d, which the paper calls accuracy. {LOG_SCALE} {caption}"
    return Exhibit("Figure 2: error by generation", caption, made)


def size(summaries: Summaries) -> Exhibit:
    made, caption = _by_dataset(summaries, "size", "Size of the best tree (gates + leaves)")
    return Exhibit("Figure 3: size by generation", caption, made)


def time(summaries: Summaries) -> Exhibit:
    made, caption = _by_dataset(summaries, "elapsed", "Time since the start (ms)")
    return Exhibit("Figure 4: time by generation", f"One worker in each run. {caption}", made)


def phases(summaries: Summaries) -> Exhibit:
    runs = Runs.of(summaries, "main", shown=True)
    table = runs.rows.assign(**{phase: runs.per_generation(phase) for phase in PHASES})
    long = table.melt(["dataset", "setup"], PHASES, var_name="phase", value_name="ms")
    events = summaries["datasets"].set_index("dataset")["events"].sort_values()
    made, panels = figure(2, height=3.3, sharex=True, sharey=True)
    for axes, method in zip(panels, METHODS, strict=True):
        sns.barplot(
            long[long["setup"] == method],
            x="dataset",
            y="ms",
            hue="phase",
            order=events.index,
            palette=["0.35", "0.65", "0.95"],
            edgecolor=BLACK,
            linewidth=0.5,
            errorbar=("pi", 100),
            err_kws={"linewidth": 0.8, "color": BLACK},
            ax=axes,
        )
        axes.set(title=method, xlabel=None, ylabel=None)
        axes.get_legend().remove()
    axes.set_xticks(range(len(events)), [f"{name} ({count})" for name, count in events.items()])
    made.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    label(made, "Data set (basic events)", "Time in one generation (ms)")
    caption = (
        f"Mean, minimum and maximum of {runs.seeds} seeds. Variation includes the duplicate "
        "filter, and survival is NSGA-II's sorting. The paper's text and caption disagree on "
        "which method its figure shows, so both are here."
    )
    return Exhibit("Figure 5: time by phase", caption, made)


def workers(summaries: Summaries) -> Exhibit:
    runs = Runs.of(summaries, "workers")
    datasets = runs.by("dataset")
    asked, used, cores = (runs[column].max() for column in ("workers_asked", "workers", "cores"))
    made, panels = figure(len(datasets), 2, height=4.4, sharey="row", sharex="row")
    for row, (dataset, both) in zip(panels, datasets.items(), strict=True):
        for axes, (method, compared) in zip(row, both.by("setup").items(), strict=True):
            for count, group in compared.by("workers_asked").items():
                band(axes, group.curves("elapsed"), GREY if count == 1 else colour(method))
            axes.set_title(f"{dataset}, {method}", fontsize="small")
    legend = {"1 worker": GREY} | {f"{used} workers, {m}": ink for m, ink in METHODS.items()}
    label(made, "Generation", "Time since the start (ms)", legend)
    made.legends[0].set_title(f"{asked} workers asked for; cores available: {cores}")
    caption = (
        f"The paper had 16 cores. These runs asked for {asked} workers and had {cores} cores, so "
        f"they used {used}. They ran one at a time. *large* is not the paper's: it has 18 events, "
        f"and runs for {datasets['large'].last_generation} generations. {_spread(runs)}"
    )
    return Exhibit(f"Figure 6: one worker against {asked}", caption, made)


def subsets(summaries: Summaries, dataset: str, number: int) -> Exhibit:
    runs = Runs.of(summaries, "subsets", dataset=dataset)
    setups, until = runs.by("setup"), runs.last_generation
    reference = setups[CM].curves("phi_d", until)
    made, panels = figure(4, 4, height=4.7, sharex=True, sharey=True)
    made.get_layout_engine().set(w_pad=0.02, wspace=0)  # type: ignore[union-attr, call-arg]
    for axes, (setup, group) in zip(panels.flat, setups.items(), strict=True):
        axes.plot(reference.mean(axis=0), color=colour(CM), linewidth=1)
        band(axes, group.curves("phi_d", until), colour(setup), width=1, ticks=3)
        names = [name for name in CONFUSION[:-1] if setup == CM or name in setup] or ["none"]
        title = " ".join(names[:2]) + "\n" + " ".join(names[2:])
        axes.set_title(title.strip(), fontsize=7, pad=2)
        axes.annotate(group.exact_of_all, (1, 1), xycoords=axes, ha="right", va="top", fontsize=7)
    error_scale(axes)
    label(made, "Generation", ERROR, {f"the subset, on {dataset}": BLACK, CM: colour(CM)})
    caption = (
        "Each panel's objectives are those in its title, with accuracy and size. Its corner counts "
        f"the runs that end on an exact tree. {LOG_SCALE} {_spread(runs)}"
    )
    return Exhibit(f"Figure {number}: subsets of the confusion matrix on {dataset}", caption, made)


def metrics(summaries: Summaries) -> Exhibit:
    runs = Runs.of(summaries, "main", setup=CM, shown=True)
    shown = {name: rf"$E_\mathrm{{{name}}}$" for name in CONFUSION}
    shown |= {"phi_d": typeset("φ_d"), "phi_c": typeset("φ_c")}
    made, panels = figure(len(shown), 2, height=5.6, sharex="col", sharey="row")
    for column, dataset in zip(panels.T, ["MPPS", "COVID-19"], strict=True):
        column[0].set_title(dataset)
        for axes, metric in zip(column, shown, strict=True):
            band(axes, runs.where(dataset=dataset).curves(metric), colour(CM))
    for axes, name in zip(panels[:, 0], shown.values(), strict=True):
        axes.set_ylabel(name)
    label(made, "Generation", "Error of the best tree (0 is exact)")
    caption = f"φ_d and φ_c are measured, and are not among {CM}'s objectives. {_spread(runs)}"
    return Exhibit(f"Figure 9: each metric by generation, in {CM}", caption, made)


def _by_dataset(summaries: Summaries, measure: str, name: str) -> tuple[Figure, str]:
    runs = Runs.of(summaries, "main", shown=True)
    made, panels = figure(2, 2, height=3.3, sharey=measure == "phi_d")
    for axes, (dataset, both) in zip(panels.flat, runs.by("dataset").items(), strict=True):
        for method, group in both.by("setup").items():
            band(axes, group.curves(measure, both.last_generation), colour(method))
        axes.set_title(dataset)
        axes.set_ylim(0)
    label(made, "Generation", name, METHODS)
    return made, _spread(runs)


def _spread(runs: Runs) -> str:
    return (
        f"Lines are means of {runs.seeds} seeds, and dotted lines their minimum and maximum; "
        "a run that has stopped keeps its last value."
    )
