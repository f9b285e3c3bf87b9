"""The `bddnn` command. The analysis is imported only to run, so `--help` answers at once."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import islice

import ftmoea
from bddnn.ordering.heuristics import ORDERINGS
from ftmoea.command import print_json, run
from ftmoea.errors import InputError
from ftmoea.tree import Kind


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _tune_process()
    parser = ArgumentParser(prog="bddnn", description="Analyse fault trees exactly, with BDDs.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.set_defaults(handler=lambda given: _no_command(parser, given))
    commands = parser.add_subparsers(metavar="COMMAND")
    command = commands.add_parser(
        "analyze",
        help=_analyze.__doc__,
        description=_analyze.__doc__,
        epilog="To try it: bddnn analyze 'AND(OR(a,b),OR(a,c))' --cut-sets",
    )
    command.set_defaults(handler=_analyze)
    add = command.add_argument
    add(
        "tree",
        nargs="+",
        metavar="TREE",
        help="a .ft, .dft or .xml file, or an expression; more files hold the rest of the model",
    )
    add("--top", metavar="GATE", help="the gate to analyse; needed where there are several tops")
    add("--mission-time", type=float, metavar="HOURS", help="needed for failure rates")
    add("--json", action="store_true", help="print one JSON object")

    add = command.add_argument_group("the variable order").add_argument
    add("--ordering", metavar="NAME", help=f"auto (the default), network, {', '.join(ORDERINGS)}")
    add("--effort", choices=["normal", "high"], help="high: search for seconds, for fewer nodes")
    add("--node-limit", type=int, metavar="N", help="give up beyond it (default: 30 million)")
    add("--compare", action="store_true", help="show the nodes under each static ordering")

    add = command.add_argument_group("more results").add_argument
    add("--importance", action="store_true", help="Birnbaum, Fussell-Vesely, RAW and RRW")
    add("--cut-sets", action="store_true", help="list the leading minimal cut sets")
    add("--sort", choices=["probability", "order"], help="of the list (default: probability)")
    add("--max-cut-sets", type=int, metavar="N", help="of the list (default: 1000; 0 for all)")
    return run(parser, argv)


def _tune_process() -> None:
    """Most analyses take less time than starting and ending Python's libraries, so trim those."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here is worth a thread
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # spares the last collection


def _no_command(parser: ArgumentParser, given: Namespace) -> None:
    if not given.version:
        parser.error("give a command: analyze")
    print(f"bddnn {ftmoea.__version__}")


def _analyze(given: Namespace) -> None:
    """find a tree's exact probability, minimal cut sets and importance measures"""
    from bddnn import report
    from bddnn.analysis import analyze

    if given.max_cut_sets is not None and not 0 <= given.max_cut_sets <= sys.maxsize:
        raise InputError(f"--max-cut-sets must be a count, or 0 for all, not {given.max_cut_sets}")
    names = ("top", "mission_time", "ordering", "effort", "node_limit")
    analysis = analyze(*given.tree, **{n: v for n in names if (v := getattr(given, n)) is not None})

    notes, cut_sets = list(analysis.notes), None
    if given.cut_sets or given.sort or given.max_cut_sets is not None:
        most = 1000 if given.max_cut_sets is None else given.max_cut_sets or None
        cut_sets = islice(analysis.list_cut_sets(given.sort), most)
        if any(gate.kind in (Kind.NOT, Kind.XOR) for gate in analysis.tree.gates.values()):
            notes.append("with NOT or XOR gates, a cut set fails the top if all other events work")
        if most and (analysis.cut_sets or 0) > most:
            notes.append(f"only the first {most:,} cut sets are listed; --max-cut-sets gives more")
    parts = report.Parts(
        comparison=analysis.compare() if given.compare else None,
        importance=analysis.importance() if given.importance else None,
        cut_sets=cut_sets,
    )
    if any(found.fussell_vesely is None for found in (parts.importance or {}).values()):
        notes.append("the exact Fussell-Vesely importance needs a higher --node-limit")
    if given.json:
        print_json(report.as_dict(analysis, parts))
    else:
        sys.stdout.writelines(f"{line}\n" for line in report.as_lines(analysis, parts))
    sys.stdout.flush()
    for note in notes:
        print(f"Note: {note}.", file=sys.stderr)
