"""One run of any combination of configs, or with --multirun a sweep of them."""

import json
import sys
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from experiments.plan import CONF, Run, needed, plain
from experiments.records import Store
from ftmoea.command import BAD_INPUT
from ftmoea.errors import InputError


@hydra.main(str(CONF), "config", version_base="1.3")
def main(config: DictConfig) -> None:
    """Print one line of JSON: the overrides, the record's file, and the result's single values."""
    job = HydraConfig.get()
    overrides = list(job.overrides.task)
    store = Store(Path(config.runs))
    try:
        name, needs = job.runtime.choices["experiment"], needed(config, overrides)
        run = Run(name, {}, plain(config.run), needs, config.timed)
        result = (store.get(run) or store.make(run)).result
    except (InputError, OSError) as error:
        print(f"experiments: error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    values = result.items() if isinstance(result, dict) else ()
    brief = {name: value for name, value in values if not isinstance(value, list | dict)}
    print(json.dumps({"overrides": overrides, **brief, "record": str(store.path(run))}))


if __name__ == "__main__":
    main()
