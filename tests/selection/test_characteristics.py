import pytest

from bddnn.selection.characteristics import CHARACTERISTICS, ELEVEN
from ftmoea.tree import FaultTree, Gate, Kind
from ftmoea.tree.expression import parse_expression


def described(tree):
    return {name: measure(tree) for name, measure in CHARACTERISTICS.items()}


def test_the_worked_example():
    found = described(parse_expression("OR(a,AND(b,OR(e,d)),AND(c,d))"))
    assert [found[name] for name in ELEVEN] == pytest.approx(
        [50, 20, 100 / 3, 0, 3, 3, 5, 2, 2, 0, 2]
    )


def test_a_shared_gate_counts_once_and_its_events_for_each_use():
    gates = {
        "T": Gate(Kind.AND, ("L", "R")),
        "L": Gate(Kind.OR, ("a", "S")),
        "R": Gate(Kind.OR, ("b", "S")),
        "S": Gate(Kind.VOT, ("c", "d", "e"), 2),
    }
    expected = {
        "top gate is AND": 1,
        "most occurrences": 2,
        "% occurrences repeated": 75,
        "gates with only events": 1,
        "gates with only gates": 1,
        "% gates shared": 25,
        "% voting gates": 25,
    }
    assert described(FaultTree("T", gates)).items() >= expected.items()


def test_modules():
    found = described(parse_expression("OR(VOT2(a,b,c),VOT2(d,e,f))"))
    assert (found["modules"], found["% in the largest module"]) == (3, 50)


def test_a_tree_of_one_event():
    found = described(FaultTree("a"))
    assert [found[name] for name in ELEVEN] == [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1]
