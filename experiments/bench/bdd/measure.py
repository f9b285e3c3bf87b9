"""Run each tool on one tree, as a whole process."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer
from time import perf_counter
from typing import Any

from bddnn.ordering.heuristics import BARTLETT, ORDERINGS

BDDNN = [Path(sysconfig.get_path("scripts"), "bddnn"), "analyze", "--json"]
_OUR_TIMEOUT = 600.0  # seconds; bddnn should end by itself, at its node limit
_MAXRSS_A_MB = 1e6 if sys.platform == "darwin" else 1e3


@dataclass(frozen=True)
class Run:
    finished: bool
    seconds: float
    megabytes: float
    result: dict[str, Any]  # its JSON, if any
    message: str


def run(command: list[Any], timeout: float = _OUR_TIMEOUT) -> Run:
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        began = perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=errors)
        (alarm := Timer(timeout, child.kill)).start()
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = perf_counter() - began
        alarm.cancel()
        output.seek(0), errors.seek(0)
        finished = child.returncode == 0
        result = json.loads((finished and output.read()) or "{}")
        return Run(finished, seconds, usage.ru_maxrss / _MAXRSS_A_MB, result, errors.read().strip())


def measure(path: Path, timeout: float) -> dict[str, Any]:
    """One row of the table. A figure is None where its tool is absent or did not finish."""
    auto = run([*BDDNN, path])
    row = {
        "tree": path.stem,
        "events": len(auto.result.get("order", ())) or None,
        **{name: auto.result.get(name) for name in ("probability", "cut_sets", "nodes")},
        "seconds": round(auto.seconds, 3),
        "megabytes": round(auto.megabytes),
        "refusal": None if auto.finished else auto.message or "killed",
    }
    if path.suffix == ".xml" and shutil.which("scram"):
        scram = run(["scram", "--bdd", "--probability", "true", path, "-o", os.devnull], timeout)
        row["scram_seconds"] = round(scram.seconds, 3) if scram.finished else None
    if not auto.finished:
        return row

    high = run([*BDDNN, path, "--effort", "high"])
    row |= {"high_nodes": high.result.get("nodes"), "high_seconds": round(high.seconds, 3)}
    compared = run([*BDDNN, path, "--compare"]).result.get("compare", {})
    static = {name: compared[name] for name in ORDERINGS if compared.get(name) is not None}
    row["best_of_six_nodes"] = min((static[n] for n in BARTLETT if n in static), default=None)
    if find_spec("dd") and find_spec("dd.cudd"):
        cudd = [sys.executable, "-m", "experiments.bench.bdd.cudd", path]
        starts = {"cudd_dynamic_nodes": ["depth-first", "dynamic"]}
        if static:
            starts["cudd_best_start_nodes"] = [min(static, key=static.__getitem__), "static"]
        row |= {name: run(cudd + how, timeout).result.get("nodes") for name, how in starts.items()}
    return row
