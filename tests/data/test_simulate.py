from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from ftmoea import parse_expression, read_table
from ftmoea.data.packing import unpack
from ftmoea.data.read import read
from ftmoea.data.simulate import complete_table, draw, labelled_draw, simulate
from ftmoea.data.write import write_observations
from ftmoea.errors import InputError
from ftmoea.tree import FaultTree, Kind

TREE = parse_expression("OR(AND(BE10,BE2),BE1)")


@pytest.mark.parametrize("chance", [0, 1e-4, 1 / 256, 0.3, 0.999, 1])
def test_events_occur_with_their_probability(chance):
    table = simulate(FaultTree("a", probabilities={"a": chance}), 10**6, seed=1)
    assert binomtest(int(table.failures.sum()), 10**6, chance).pvalue > 1e-3


def test_noise_and_decoys():
    table = simulate(TREE, 100_000, noise=0.1, decoys=2, seed=1)
    assert table.events == ("BE1", "BE2", "BE10", "decoy1", "decoy2")
    assert table.errors(TREE) == pytest.approx(10_000, rel=0.03)
    assert list(table.frequencies().values()) == pytest.approx([0.5] * 3 + [0.3] * 2, abs=0.01)


def test_a_seed_repeats_and_two_differ():
    first, again, other = (draw(TREE, 500, seed=seed)[1] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
    assert (first == draw(TREE, 500, noise=0.2, decoys=3, seed=1)[1][:3]).all()


@pytest.mark.parametrize(
    ("tree", "options", "message"),
    [
        (TREE, {"rows": 0}, "rows must be 1 or more"),
        (TREE, {"rows": 10**12}, "the limit"),
        (TREE, {"rows": 9, "noise": 2}, "0.02 for 2%"),
        (TREE, {"rows": 9, "seed": -1}, "seed must be 0 or more"),
        (replace(TREE, rates={"BE1": 1e-3}), {"rows": 9}, "mission time"),
    ],
)
def test_impossible_draws(tree, options, message):
    with pytest.raises(InputError, match=message):
        draw(tree, **options)


@pytest.mark.parametrize(("observations", "total"), [(250_000, 250_000), (3, 8)])
def test_a_complete_table_has_every_row(observations, total):
    table = complete_table(TREE, observations)
    assert (table.is_complete, table.observations, table.errors(TREE)) == (True, total, 0)
    assert table.counts.min() >= 1


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet"])
def test_written_observations_are_read_back(tmp_path, suffix):
    events = ["=1+1", "-5 V rail", "'@x", 'a, "b"', "泵"]
    tree = FaultTree.assemble(0, [(Kind.VOT, events, 2)])
    path = tmp_path / f"log{suffix}"
    write_observations(path, *labelled_draw(tree, 1001, seed=3), 1001)
    table, expected = read_table(path), simulate(tree, 1001, seed=3)
    assert table.events == expected.events
    assert (table.outcomes == expected.outcomes).all()
    if suffix == ".csv":
        assert path.read_text("utf-8").startswith("\ufeff''@x,'-5 V rail,'=1+1,")


def test_the_top_column_takes_no_event_s_name(tmp_path):
    names, columns = labelled_draw(parse_expression("AND(S,T,U)"), 100)
    write_observations(tmp_path / "log.csv", names, columns, 100)
    assert read(tmp_path / "log.csv").top == "top event"
    assert (unpack(columns[3], 100) == np.all(unpack(columns[:3], 100), axis=0)).all()
