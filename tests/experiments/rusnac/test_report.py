import re
import shutil

import numpy as np
import pandas as pd
import pytest

from experiments.claims import Interval, Verdict
from experiments.reproduce import Sweep
from experiments.results import Results
from experiments.rusnac import claims_main, report
from experiments.rusnac.summary import CM, OLD, Runs
from ftmoea.errors import InputError

HOLDS, FAILS, UNKNOWN = Verdict


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """Every experiment, on a tiny budget, drawn."""
    folder = tmp_path_factory.mktemp("runs")
    made = Sweep.of(["budget=tiny", "parallel=serial", f"runs={folder}"], "rusnac")
    made.run()
    made.publish()
    return made


def test_the_page_shows_every_figure_table_and_claim(sweep):
    page = (sweep.results / "README.md").read_text(encoding="utf-8")
    assert re.findall(r"### Figure (\d)", page) == list("123456789")
    assert re.findall(r"### Table (\d)", page) == list("12")
    for link in re.findall(r"!\[.*\]\((.*)\)", page):
        assert (sweep.results / link).read_bytes().startswith(b"\x89PNG")
    for section in "5.2.1", "5.2.2", "5.2.3", "5.2.4", "4.1, 5.2.5", "5.3", "5.4", "5.5", "5.5.2":
        assert f"| {section} |" in page
    assert "Means of 2 seeds, with ps = 12, mg = 3 and ug = 2" in page
    assert not re.search(r"\bnan\b", page)


def test_the_summaries_give_the_curves_in_the_records(sweep):
    chosen = [run for run in sweep.runs if run.experiment == "rusnac/main"]
    runs = Runs.of(Results("rusnac", sweep.results).summaries, "main")
    for curve, record in zip(runs.curves("phi_d", 5), sweep.store.complete(chosen), strict=True):
        errors = [step["metrics"]["phi_d"] for step in record.result["history"]]
        kept_after_it_stopped = [errors[-1]] * (6 - len(errors))
        assert curve == pytest.approx(errors + kept_after_it_stopped, rel=1e-5)


def test_a_missing_run_is_named_and_nothing_is_drawn(sweep, tmp_path):
    lost = sweep.runs[-1]
    before = {path: path.stat().st_mtime_ns for path in sweep.results.rglob("*")}
    shutil.move(sweep.store.path(lost), tmp_path / "kept")
    try:
        with pytest.raises(InputError, match=re.escape(str(lost))):
            sweep.publish()
    finally:
        shutil.move(tmp_path / "kept", sweep.store.path(lost))
    assert before == {path: path.stat().st_mtime_ns for path in sweep.results.rglob("*")}


def test_plotting_without_summaries_says_how_to_make_them(python, tmp_path):
    process = python("scripts/plot.py", "--results", tmp_path)
    assert "make reproduce" in process.communicate()[1]
    assert process.returncode == 2


@pytest.mark.parametrize(("faster", "verdict"), [(CM, HOLDS), (OLD, FAILS), (None, UNKNOWN)])
def test_verdicts_follow_the_runs(sweep, faster, verdict):
    summaries = dict(Results("rusnac", sweep.results).summaries)
    runs = summaries["runs"]
    cost = np.where(runs["setup"] == faster, 10, 100) + runs["seed"] / 10
    summaries["runs"] = runs.assign(time=cost, to_exact=cost, error=0.0)
    verdicts = pd.Series({claim.statement: claim.verdict for claim in report.claims(summaries)})
    affected = verdicts.filter(regex="fewer generations|in less time|is better than")
    assert list(affected) == [verdict] * 3


@pytest.mark.parametrize(
    ("time", "accuracy", "verdict"),
    [(0.5, 0, HOLDS), (1, 0, HOLDS), (2, 0.1, HOLDS), (2, 0, FAILS), (0.5, -0.1, FAILS)],
)
def test_better_than_is_the_relation_of_section_4_1(time, accuracy, verdict):
    assert claims_main.better_than(Interval(*[time] * 3), Interval(*[accuracy] * 3)) == verdict
