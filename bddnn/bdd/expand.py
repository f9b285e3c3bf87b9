"""The one BDD of a whole tree, from those of its modules."""

from array import array
from collections.abc import Generator, Mapping

from bddnn.bdd.diagram import FALSE, TRUE, Diagram, Level
from bddnn.bdd.manager import NodeLimitError

Exits = list[tuple[int, int]]  # the nodes that follow a variable when it works and when it fails


def expand(modules: Mapping[str, Diagram], top: str, limit: int) -> Diagram:
    """Put a copy of a module's BDD in place of each node that tests it, and reduce the result."""
    levels: list[Level] = []
    count = 2

    def test_event(event: str, exits: Exits) -> list[int]:
        nonlocal count
        distinct = dict.fromkeys(pair for pair in exits if pair[0] != pair[1])
        number = {pair: node for node, pair in enumerate(distinct, count)}
        if number:
            levels.append(Level(event, *(array("i", side) for side in zip(*number, strict=True))))
        count += len(number)
        return [number.get(pair, pair[0]) for pair in exits]

    def test_module(name: str, exits: Exits) -> Generator[tuple[str, Exits], list[int], list[int]]:
        """The entries of one copy for each pair of exits. It yields to have a variable tested."""
        module, copies = modules[name], len(exits)
        if count + copies * module.nodes > limit + 2:
            raise NodeLimitError.at(limit)
        number = [pair[side] for side in (FALSE, TRUE) for pair in exits]  # by node, then by copy
        for variable, lows, highs in module.levels:
            pairs = [
                (number[low * copies + copy], number[high * copies + copy])
                for low, high in zip(lows, highs, strict=True)
                for copy in range(copies)
            ]
            number += (
                (yield variable, pairs) if variable in modules else test_event(variable, pairs)
            )
        return number[module.roots[name] * copies :][:copies]

    # Modules nest as deeply as gates do, so the calls wait on a list and not on Python's stack.
    calls, entries = [test_module(top, [(FALSE, TRUE)])], None
    while True:
        try:
            calls.append(test_module(*calls[-1].send(entries)))  # type: ignore[arg-type]
            entries = None
        except StopIteration as finished:
            calls.pop()
            entries = finished.value
            if not calls:
                return Diagram(levels, {top: entries[0]})
