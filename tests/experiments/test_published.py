"""What is committed: results/ and the notebooks."""

import nbformat
import pytest

from experiments.fingerprint import ROOT
from experiments.notebooks import NOTEBOOKS, executed


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum(any(kind.startswith("image/") for kind in out.get("data", {})) for out in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_runs_and_opens_with_its_figures(path):
    assert pictures(nbformat.read(path, as_version=4)) == pictures(executed(path)) > 0
    assert str(ROOT) not in path.read_text(encoding="utf-8")


def test_results_stay_under_10_mb():
    assert 0 < sum(path.stat().st_size for path in ROOT.glob("results/**/*.*")) < 10_000_000
