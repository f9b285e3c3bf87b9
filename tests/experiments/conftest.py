import subprocess
import sys

import pytest

from experiments.fingerprint import ROOT
from experiments.plan import Run
from experiments.records import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "runs")


@pytest.fixture
def echo():
    """Makes runs that cost nothing, and return their arguments."""
    return lambda **arguments: Run(
        "toy/echo", arguments, {"_target_": "builtins.dict", **arguments}
    )


@pytest.fixture
def python():
    """Starts Python in the repository, as the Makefile does."""

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)], cwd=ROOT, **pipes, **options
        )

    return start
