"""The error-size front, as a table and a plot."""

import csv
from pathlib import Path
from typing import TYPE_CHECKING

from ftmoea.errors import InputError
from ftmoea.output import atomic
from ftmoea.report.record import of_front

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ftmoea.inference import Inference

_PLOTS = (".png", ".svg", ".pdf")


def paths(name: Path) -> tuple[Path, Path]:
    """The table's file and the plot's, given either one, their common stem or their folder."""
    name = name / "front" if name.is_dir() else name
    suffix = name.suffix.lower()
    if suffix not in ("", ".csv", *_PLOTS):
        raise InputError(f"{name}: --front takes a name that ends in .csv, .png, .svg or .pdf")
    table = name if suffix == ".csv" else name.with_suffix(".csv")
    picture = name if suffix in _PLOTS else name.with_suffix(".png")
    # A file that was not named is replaced only as one of an earlier pair.
    for path, partner in [(table, picture), (picture, table)]:
        if path != name and path.exists() and not partner.exists():
            raise InputError(f"--front {name} would also replace {path}: choose another name")
    return table, picture


def write(result: "Inference", table: Path, picture: Path) -> None:
    entries = of_front(result)
    with atomic(table) as text_file, atomic(picture) as picture_file:
        # No cell can be a formula: an expression starts with a letter, "_" or a quote.
        plain = all(entry["tree"].isascii() for entry in entries)
        with text_file.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, list(entries[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(entries)
        plot(result).savefig(picture_file, format=picture.suffix[1:].lower(), dpi=150)


def plot(result: "Inference") -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    entries = of_front(result)
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots(
        subplot_kw={"xlabel": "Size (gates and events)", "ylabel": "Observations wrong"}
    )
    sizes = [entry["size"] for entry in entries]
    for key, label, style, colour in [
        ("error_rate", "searched data", "o-", "#0072b2"),
        ("holdout_error_rate", "held-out data", "s--", "#d55e00"),
    ]:
        if key in entries[0]:
            rates = [entry[key] for entry in entries]
            axes.step(
                sizes, rates, style, where="post", color=colour, ms=4, label=label, clip_on=False
            )
    chosen = result.size, result.confusion.error_rate
    axes.plot(*chosen, "ko", ms=11, mfc="none", label="chosen tree", clip_on=False)
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure
