"""results/: records become compact summaries, and all that is shown is drawn from those alone.

Each part has a module `experiments.<part>.report` with
    TITLE                 the paper, in a few words
    summarise(records)    {experiment: [(point, Record)]} -> {name: DataFrame}
    EXHIBITS              {file name: function(summaries) -> Exhibit}, in the order shown
    claims(summaries)     -> list[Claim]
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from experiments.claims import Verdict
from experiments.exhibit import Exhibit, markdown_table
from experiments.fingerprint import ROOT
from experiments.plan import PARTS, Run
from experiments.records import Record
from ftmoea.errors import InputError
from ftmoea.output import atomic

Records = Mapping[str, Sequence[tuple[Mapping[str, Any], Record]]]
Summaries = Mapping[str, pd.DataFrame]

PREFACE = """\
# Results

`make reproduce` generates this page, and all that it shows, from runs. Brackets hold 95%
confidence intervals over seeds. A claim *holds* when its whole interval agrees with it, *does not
hold* when its whole interval disagrees, and otherwise *cannot be told*.
[docs/experiments.md](../docs/experiments.md) has the method.

Times are those of this implementation, on the machine that made this page. Where a claim about
time describes the authors' own program, a note says so, and the verdict tells only whether it
carries over.
"""


@dataclass(frozen=True)
class Results:
    """One paper's results. In a notebook, `Results("rusnac").show("figure-2")`."""

    part: str
    root: Path = ROOT / "results"

    @property
    def folder(self) -> Path:
        return self.root / self.part

    @cached_property
    def report(self) -> ModuleType:
        return import_module(f"experiments.{self.part}.report")

    @cached_property
    def summaries(self) -> Summaries:
        files = sorted(self.folder.glob("summaries/*.csv"))
        if not files:
            raise InputError(f"{self.folder} has no summaries: `make reproduce` makes them")
        return {f.stem: pd.read_csv(f, keep_default_na=False, na_values=[""]) for f in files}

    def summarise(self, runs: Sequence[Run], records: Sequence[Record]) -> None:
        """Replace the summaries with those of `records`, one for each of `runs`."""
        grouped = defaultdict(list)
        for run, record in zip(runs, records, strict=True):
            if run.part == self.part:
                grouped[run.experiment.partition("/")[2]].append((run.point, record))
        tables = self.report.summarise(dict(grouped)).items()
        options = {"index": False, "float_format": "%.6g", "lineterminator": "\n"}
        _write({self.folder / f"summaries/{name}.csv": t.to_csv(**options) for name, t in tables})

    def show(self, name: str) -> Exhibit:
        return self.report.EXHIBITS[name](self.summaries)

    def verdicts(self) -> Exhibit:
        table = _verdict_table([asdict(claim) for claim in self.report.claims(self.summaries)])
        return Exhibit("The paper's claims", _tally(table), table)

    def draw(self) -> None:
        """Draw every exhibit, judge every claim, and bring results/README.md up to date."""
        index = {
            "title": self.report.TITLE,
            "claims": [asdict(claim) for claim in self.report.claims(self.summaries)],
            "exhibits": [self.show(name).write(self.folder, name) for name in self.report.EXHIBITS],
        }
        _write({self.folder / "index.json": json.dumps(index, indent=1, ensure_ascii=False) + "\n"})
        _write({self.root / "README.md": _readme(self.root)})


def _readme(root: Path) -> str:
    """Made from each part's index, so that redrawing one paper leaves the other as it is."""
    files = filter(Path.exists, (root / part / "index.json" for part in PARTS))
    indexes = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    blocks = [PREFACE, "## Verdicts\n"]
    for index in indexes:
        table = _verdict_table(index["claims"])
        blocks.append(f"### {index['title']}\n\n{_tally(table)}\n\n{markdown_table(table)}\n")
    for index in indexes:
        blocks += [f"## {index['title']}: figures and tables\n", *index["exhibits"]]
    return "\n".join(blocks)


def _verdict_table(claims: Sequence[Mapping[str, str]]) -> pd.DataFrame:
    table = pd.DataFrame(claims).astype(str)
    return table.set_axis(["Section", "Claim", "Our measurement", "Verdict", "Note"], axis=1)


def _tally(table: pd.DataFrame) -> str:
    counts = table["Verdict"].value_counts()
    return " ".join(f"{verdict.capitalize()}: {counts.get(verdict, 0)}." for verdict in Verdict)


def _write(texts: Mapping[Path, str]) -> None:
    """No file is replaced until all are written, so that a full disk mixes no old with new."""
    with ExitStack() as drafts:
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts.enter_context(atomic(path)).write_text(text, encoding="utf-8", newline="\n")
