import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest

from experiments import records
from experiments.records import key, read_record
from ftmoea.errors import InputError

SAMPLE = Path(__file__).with_name("record-format-1.json.gz")


def test_a_record_comes_back_as_it_was_made(store, echo):
    made = store.make(echo(seed=1))
    assert store.get(echo(seed=1)) == made
    assert made.result == {"seed": 1}
    assert {"python", "numba", "pymoo"} <= made.versions.keys()


def test_another_config_code_or_library_has_no_record(store, echo, monkeypatch):
    run = echo(seed=1)
    store.make(run)
    assert store.get(replace(run, experiment="toy/other", point={})) is not None
    for other in echo(seed=2), replace(run, timed=True), replace(run, needs=(echo(seed=2),)):
        assert store.get(other) is None
    for name in "fingerprint", "versions":
        with monkeypatch.context() as patch:
            patch.setattr(records, name, lambda *_: "changed")
            assert store.get(run) is None


def test_the_order_of_keys_does_not_matter(echo):
    assert key(echo(a=1, b=2)) == key(echo(b=2, a=1))


@pytest.mark.parametrize("kept", [0, 1, 20, -1])
def test_a_record_cut_short_by_a_copy_counts_as_missing(store, echo, kept):
    store.make(echo(seed=1))
    path = store.path(echo(seed=1))
    path.write_bytes(path.read_bytes()[:kept])
    assert store.get(echo(seed=1)) is None


def test_missing_runs_are_named(store, echo):
    store.make(echo(seed=1))
    with pytest.raises(InputError, match=r"1 of 2 runs(.|\n)*experiment=toy/echo seed=2") as error:
        store.complete([echo(seed=1), echo(seed=2)])
    assert "seed=1" not in str(error.value)


def test_format_1_stays_readable():
    record = read_record(SAMPLE)
    assert record.config["dataset"]["name"] == "SC"
    assert record.result["history"][-1]["tree"] == record.result["tree"]


def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "new.json.gz"
    path.write_bytes(gzip.compress(json.dumps({"format": 2}).encode()))
    with pytest.raises(InputError, match="format 2"):
        read_record(path)
