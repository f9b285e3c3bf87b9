"""The `ftmoea` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ftmoea
from ftmoea import options
from ftmoea.command import print_json, run
from ftmoea.errors import InputError
from ftmoea.output import atomic, check_writable
from ftmoea.tree import FaultTree
from ftmoea.tree.files import check_tree_output, read_tree, write_tree
from ftmoea.tree.names import listing

_SETTINGS = ("objectives", "population_size", "max_generations", "unchanged_generations")


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(
        prog="ftmoea",
        description="Learn fault trees from failure data.",
        epilog="To try it: ftmoea example && ftmoea infer cooling.csv",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.set_defaults(handler=lambda given: _no_command(parser, given))
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, handler, add_options in [
        ("infer", _infer, options.infer),
        ("score", _score, options.score),
        ("sample", _sample, options.sample),
        ("convert", _convert, options.convert),
        ("example", _example, options.example),
    ]:
        command = commands.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        command.set_defaults(handler=handler)
        add_options(command)
    return run(parser, argv)


def _no_command(parser: ArgumentParser, given: Namespace) -> None:
    if not given.version:
        parser.error("give a command: infer, score, sample, convert or example")
    print(f"ftmoea {ftmoea.__version__}")


def _infer(given: Namespace) -> None:
    """learn a fault tree from a table of observations"""
    from ftmoea.report import front, text
    from ftmoea.report.progress import progress_bar

    front_files = front.paths(given.front) if given.front else ()
    for path in given.output:
        check_tree_output(path, [given.data])
        if path.resolve() in map(Path.resolve, front_files):
            raise InputError(f"-o and --front would both write {path}: choose another name")
    for path in front_files:
        check_writable(path, [given.data])

    with progress_bar() as callback:
        result = ftmoea.infer(
            given.data,
            **_table_choices(given),
            method=given.method,
            seed=given.seed,
            time_limit=given.time_limit,
            jobs=given.jobs,
            holdout=given.holdout,
            callback=callback,
            **{name: getattr(given, name) for name in _SETTINGS if name in given},
        )
    # Files come first, as a closed pipe ends the command; and a file that fails loses no result.
    try:
        for path in given.output:
            write_tree(result.tree, path)
        if front_files:
            front.write(result, *front_files)
    finally:
        if given.json:
            print_json(result.to_dict())
        else:
            print(text.of_inference(result), flush=True)
        for note in result.notes:
            _note(note)
    if written := [*given.output, *front_files]:
        _note(f"Wrote {', '.join(map(str, written))}.")


def _score(given: Namespace) -> None:
    """set a tree against a table, with events matched by name"""
    try:
        tree = read_tree(given.tree, top=given.gate)
    except InputError as error:  # here --top is the table's
        raise InputError(str(error).replace("--top", "--gate")) from None
    result = ftmoea.score(tree, given.data, **_table_choices(given))
    if given.json:
        print_json(result.to_dict() | ({"metrics": result.metrics} if given.metrics else {}))
        return
    print(result)
    if given.metrics:
        print("\nObjectives, where lower is better")
        print(*(f"  {name:<18}{value:.6g}" for name, value in result.metrics.items()), sep="\n")


def _sample(given: Namespace) -> None:
    """simulate a table of observations from a tree"""
    from ftmoea.data.simulate import DEFAULT_PROBABILITY, labelled_draw
    from ftmoea.data.write import check_table_suffix, write_observations

    check_table_suffix(given.output)
    check_writable(given.output, given.tree)
    tree = read_tree(*given.tree, top=given.top)
    options = {name: getattr(given, name) for name in ("noise", "decoys", "seed", "mission_time")}
    names, columns = labelled_draw(tree, given.rows, **options)
    write_observations(given.output, names, columns, given.rows)
    if unknown := _without_probability(tree):
        _note(f"There is no probability for {unknown}: took {DEFAULT_PROBABILITY}.")
    _note(
        f"Wrote {given.rows:,} rows to {given.output}, with the top event in column {names[-1]!r}."
    )


def _convert(given: Namespace) -> None:
    """write a tree in another format, or draw it"""
    check_tree_output(given.output, given.tree)
    tree = read_tree(*given.tree, top=given.top)
    write_tree(tree, given.output)
    suffix = given.output.suffix.lower()
    if suffix in (".ft", ".txt") and (tree.probabilities or tree.rates):
        _note("An expression holds no probabilities: write .xml or .dft to keep them.")
    elif suffix in (".dft", ".xml") and (unknown := _without_probability(tree)):
        _note(f"There is no probability for {unknown}, which Storm and SCRAM will ask for.")


def _example(given: Namespace) -> None:
    """copy out a small example: a log, cooling.csv, and its true tree, cooling.dft"""
    example = ftmoea.example()
    files = {given.folder / path.name: path.read_bytes() for path in (example.table, example.tree)}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} exists and is not the example: name another folder")
    given.folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        with atomic(path) as temporary:
            temporary.write_bytes(content)
        print(path)


def _table_choices(given: Namespace) -> dict[str, Any]:
    return {name: getattr(given, name) for name in ("top", "count", "ignore", "sheet", "encoding")}


def _without_probability(tree: FaultTree) -> str:
    return listing([e for e in tree.events if e not in tree.probabilities and e not in tree.rates])


def _note(note: str) -> None:
    print(note, file=sys.stderr)
