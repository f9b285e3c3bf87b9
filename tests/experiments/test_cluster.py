import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from experiments import cluster
from experiments.cluster import count_tasks, independent, share
from experiments.fingerprint import ROOT
from experiments.plan import plan
from experiments.records import key
from ftmoea.errors import InputError

SBATCH = """#!/bin/bash
# Notes its arguments, and runs the job at once.
echo "$*" >>submitted
while [[ $1 == --* ]]; do
    [[ $1 == --array=* ]] && last=${1##*-}
    [[ $1 == --output=* && ! -d $(dirname "${1#*=}") ]] && exit 1
    shift
done
for index in $(seq 0 "${last:-0}"); do SLURM_ARRAY_TASK_ID=$index "$@" >&2; done
echo "$((40 + $(wc -l <submitted)));some-cluster"
"""


@pytest.fixture(scope="module")
def runs():
    return plan(["budget=tiny"])


@pytest.mark.parametrize("tasks", [1, 2, 7, 1000])
def test_every_run_belongs_to_one_task_or_to_the_last_job(runs, tasks):
    runs = runs if tasks < 1000 else runs[:9]
    shares = [share(runs, task, tasks) for task in range(tasks)]
    dealt = [key(run) for runs_of_task in shares for run in runs_of_task]
    left = {key(run) for run in runs if run.timed or run.needs}
    assert sorted([*dealt, *left]) == sorted({key(run) for run in runs})
    assert max(map(len, shares)) - min(map(len, shares)) <= 1


def test_the_array_is_sized_from_the_list_and_within_slurms_limit(echo, monkeypatch):
    runs = [echo(seed=seed) for seed in range(1200)]
    assert count_tasks(runs[:51]) == 2
    assert count_tasks([replace(run, timed=True) for run in runs[:51]]) == 1
    monkeypatch.setattr(cluster, "RUNS_IN_A_TASK", 1)
    assert count_tasks(runs) == 1000


def test_a_task_outside_the_array_is_refused(runs):
    with pytest.raises(InputError, match="no task 3 of 3"):
        share(runs, 3, 3)


def test_the_last_job_names_the_runs_of_a_failed_task(store, capsys):
    options = ["--only=rusnac/datasets", "parallel=serial", f"runs={store.folder}"]
    assert cluster.main(["task", "--task=0", "--tasks=2", *options]) == 0
    assert cluster.main(["finish", *options]) == 2
    named = [line.strip() for line in capsys.readouterr().err.splitlines() if "dataset=" in line]
    assert named == list(map(str, share(plan(only="rusnac/datasets"), 1, 2)))
    assert cluster.main(["task", "--task=1", "--tasks=2", *options]) == 0
    assert cluster.main(["finish", *options]) == 0


def test_tasks_that_start_together_leave_intact_records(store, python):
    options = ["--only=rusnac/datasets", "parallel=serial", f"runs={store.folder}"]
    same = ["-m", "experiments.cluster", "task", "--task=0", "--tasks=1", *options]
    for process in [python(*same), python(*same)]:
        assert process.communicate()[1].count("Traceback") == 0
        assert process.returncode == 0
    records = store.complete(independent(plan(only="rusnac/datasets")))
    assert len(records) == len(list(store.folder.iterdir())) == 5


def sbatch(folder, *arguments):
    """sweep.sh as SLURM starts it: a copy, in a job that was submitted from `folder`."""
    environment = os.environ | {
        "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
        "SLURM_SUBMIT_DIR": str(folder),
        "SLURM_JOB_PARTITION": "short",
        "SLURM_JOB_ACCOUNT": "lab",
    }
    command = [shutil.copy(ROOT / "slurm/sweep.sh", folder / "spooled"), *arguments]
    return subprocess.run(command, env=environment, cwd="/", capture_output=True, text=True)


def test_sweep_sh_submits_the_array_and_the_job_that_waits_for_it(tmp_path):
    (tmp_path / "slurm").symlink_to(ROOT / "slurm")
    programs = {
        ".venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"',
        "bin/sbatch": SBATCH,
        "bin/sinfo": "#!/bin/sh\necho 4; echo 12",
    }
    for name, text in programs.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    outcome = sbatch(tmp_path, "--only", "rusnac/datasets", "parallel=serial")
    assert outcome.returncode == 0, outcome.stderr
    array, finish = (
        set(line.split()) for line in (tmp_path / "submitted").read_text().splitlines()
    )
    assert {"--partition=short", "--account=lab", "parallel=serial"} <= array & finish
    assert "--array=0-0" in array
    assert {"--dependency=afterany:41", "--cpus-per-task=12"} <= finish
    assert len(list(tmp_path.glob("runs/*.json.gz"))) == 5


def test_sweep_sh_checks_its_environment(tmp_path):
    assert "repository's root" in sbatch(tmp_path).stderr
    (tmp_path / "slurm").symlink_to(ROOT / "slurm")
    outcome = sbatch(tmp_path)
    assert outcome.returncode == 2
    assert "make install" in outcome.stderr


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="shellcheck is not installed")
def test_the_scripts_pass_shellcheck():
    subprocess.run(["shellcheck", *ROOT.glob("slurm/*.sh")], check=True)
