import pandas as pd

from experiments.bench.guided import cases, run
from ftmoea.tree.random import Shape


def test_every_method_learns_a_small_tree_and_the_figure_is_drawn(tmp_path, monkeypatch):
    small = [cases.Case(g, Shape(6), 1000, group=g) for g in ("unlike", "events", "rows", "noise")]
    monkeypatch.setattr(cases, "CASES", small)
    assert run.main(["--repeats", "1", "--output", str(tmp_path)]) == 0
    runs = pd.read_csv(tmp_path / "guided.csv")
    assert runs.groupby("method").size().tolist() == [4] * 4
    assert runs.error.max() < 0.1
    assert (tmp_path / "guided.png").read_bytes().startswith(b"\x89PNG")
