import json

import numpy as np
import pytest

from experiments.plan import compose, plain
from experiments.records import read_record
from experiments.rusnac import run as runner
from experiments.rusnac.run import describe, flip, generate
from ftmoea.data.read import read_table
from ftmoea.search.moea import Evolution
from ftmoea.tree.expression import parse_expression

PUBLISHED = [
    ("mpps", "MPPS.mat"),
    ("covid-19", "covid_19.mat"),
    ("ts1", "symlearn_tree.csv"),
    ("gpt", "GPT_12BE_10G.csv"),
    ("container-seal", "container_seal_design_noise_0_0sfv.mat"),
    ("pressure-tank", "presure_tank_noise_0_0sfv.mat"),
    ("spread-monitoring", "spread_monitoring_system_noise_0_0sfv.mat"),
    ("sc", "simple_case_OR.mat"),
]


def dataset(name):
    return plain(compose([f"dataset={name}"]).dataset)


def arguments(*overrides):
    config = plain(compose(["budget=tiny", *overrides]).run)
    return {name: value for name, value in config.items() if name != "_target_"}


@pytest.mark.parametrize(("name", "file"), PUBLISHED)
def test_a_generated_table_has_the_authors_top_event_on_every_row(shared, name, file):
    ours, theirs = generate(dataset(name)), read_table(shared / "published" / file)
    assert ours.events == theirs.events
    assert ours.is_complete
    assert ours.observations == 250_000
    np.testing.assert_array_equal(ours.columns, theirs.columns)
    np.testing.assert_array_equal(ours.top, theirs.top)


def test_the_example_has_the_rows_that_table_1_prints():
    rows = [list(row.values())[:-1] for row in describe(dataset("example"))["excerpt"]]
    assert rows == [
        [1, 0, 0, 0, 0, 0, 0, 0, 0],
        [2, 0, 0, 0, 0, 0, 0, 1, 0],
        [24, 0, 0, 1, 0, 1, 1, 1, 1],
        [128, 1, 1, 1, 1, 1, 1, 1, 1],
    ]


@pytest.mark.parametrize(("noise", "rows"), [(0, 0), (0.01, 3), (0.1, 26)])
def test_noise_flips_a_share_of_the_rows(noise, rows):
    clean = generate(dataset("mpps"))
    assert np.bitwise_count(flip(clean, noise, seed=1).top ^ clean.top).sum() == rows


def test_a_noisy_run_is_scored_against_the_clean_table():
    result = runner.run(**arguments("noise=0.1"))
    wrong = generate(dataset("mpps")).errors(parse_expression(result["tree"]))
    assert result["error"] == pytest.approx(wrong / 250_000)
    assert result["error"] != result["history"][-1]["metrics"]["phi_d"]


def test_an_interrupted_run_has_no_result(monkeypatch):
    half = Evolution(parse_expression("BE1"), 0, (), generations=1, seconds=0, cut_short=True)
    monkeypatch.setattr(runner, "evolve", lambda *_: half)
    with pytest.raises(KeyboardInterrupt):
        runner.run(**arguments())


def test_multirun_gives_the_same_runs_for_any_number_of_workers(store, python):
    options = ["budget=tiny", "dataset=gpt", "seed=1,2", "parallel.inside=16"]
    out, err = python(
        "-m", "experiments", "--multirun", *options, f"runs={store.folder}"
    ).communicate()
    lines = [json.loads(line) for line in out.splitlines()]
    assert len(lines) == 2, err
    for line in lines:
        record = read_record(store.folder / line["record"])
        serial = runner.run(**arguments("dataset=gpt", f"seed={record.config['seed']}"))
        for ours, theirs in zip(record.result["history"], serial["history"], strict=True):
            assert {"tree", "size", "metrics", "variation_seconds"} <= ours.keys()
            assert (ours["tree"], ours["metrics"]) == (theirs["tree"], theirs["metrics"])


def test_bad_input_gets_one_message(store, python):
    process = python("-m", "experiments", "noise=2", f"runs={store.folder}")
    assert process.communicate()[1].splitlines() == [
        "experiments: error: noise is a share of the rows, from 0 to 1, not 2.0"
    ]
    assert process.returncode == 2
