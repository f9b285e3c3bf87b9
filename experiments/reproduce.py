"""Do the runs that are missing, summarise them, and draw every figure and table."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from experiments.execute import distinct, execute, stages
from experiments.plan import PARTS, Run, compose, plan
from experiments.records import Store
from ftmoea import command


def sweep_parser(name: str, description: str | None) -> ArgumentParser:
    """The options that choose runs, which mean the same on a laptop and on a cluster."""
    parser = ArgumentParser(name, description=description)
    parser.add_argument("overrides", nargs="*", help="Hydra overrides, such as seeds=30")
    parser.add_argument(
        "--only", help=f"one paper ({' or '.join(PARTS)}), or one experiment, such as rusnac/noise"
    )
    return parser


def publish(runs: Sequence[Run], store: Store, root: Path) -> None:
    """Summarise and draw the parts that `runs` make up. If any is missing, change nothing."""
    from experiments.results import Results

    records = store.complete(list(runs))
    for part in dict.fromkeys(run.part for run in runs):
        print(f"Drawing {root / part}", file=sys.stderr)
        results = Results(part, root)
        results.summarise(runs, records)
        results.draw()
    print(root / "README.md")


def reproduce(options: Namespace) -> None:
    config = compose(options.overrides)
    runs, store = plan(options.overrides, options.only), Store(Path(config.runs))
    if options.list:
        for run in distinct(runs):
            print("done   " if store.get(run) else "missing", run)
        return
    for stage in [] if options.collect else stages(runs):
        if execute(stage, store, config.parallel.across):
            break
    if options.only in (None, *PARTS):
        publish(runs, store, Path(config.results))
    else:
        store.complete(runs)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = sweep_parser("experiments.reproduce", __doc__)
    parser.add_argument("--list", action="store_true", help="only list the runs, done or missing")
    parser.add_argument("--collect", action="store_true", help="draw from records; run nothing")
    parser.set_defaults(handler=reproduce)
    return command.run(parser, arguments)


if __name__ == "__main__":
    sys.exit(main())
