import csv

import pytest
from hypothesis import given

from bddnn.bdd.build import count_nodes
from bddnn.ordering.heuristics import BARTLETT, ORDERINGS
from ftmoea.tree import FaultTree, Gate, Kind
from ftmoea.tree.expression import parse_expression
from ftmoea.tree.files import read_tree
from tests.strategies import trees

EXAMPLE = "OR(a,AND(b,OR(e,d)),AND(c,d))"
each_ordering = pytest.mark.parametrize("ordering", ORDERINGS.values(), ids=ORDERINGS)


def order(name, expression):
    return "".join(ORDERINGS[name](parse_expression(expression)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("top-down", "abcde"),
        ("top-down-repeated", "adbce"),
        ("depth-first", "abedc"),
        ("depth-first-repeated", "abdec"),
        ("priority-depth-first", "acdbe"),
        ("priority-depth-first-repeated", "adcbe"),
        ("weighted-depth-first", "edbca"),
        ("frugal-depth-first", "acdeb"),
        ("overlap-depth-first", "edbca"),
    ],
)
def test_the_worked_example(name, expected):
    assert order(name, EXAMPLE) == expected


@pytest.mark.parametrize("name", ["force", "frugal-depth-first", "overlap-depth-first"])
def test_branches_that_share_events_end_up_together(name):
    links = [3, 7, 0, 5, 9, 2, 6, 1, 8, 4]
    tree = parse_expression(f"OR({','.join(f'AND(x{i},y{i},x{i + 1})' for i in links)})")
    nodes = {n: count_nodes(tree, ORDERINGS[n](tree)) for n in (name, "depth-first")}
    assert nodes[name] < 0.7 * nodes["depth-first"]


def test_an_event_under_a_shared_gate_is_repeated():
    gates = {
        "T": Gate(Kind.OR, ("a", "b", "L", "S")),
        "L": Gate(Kind.AND, ("a", "S")),
        "S": Gate(Kind.OR, ("b", "c")),
    }
    assert ORDERINGS["depth-first-repeated"](FaultTree("T", gates)) == ("b", "a", "c")


@each_ordering
@given(trees(negation=True, xor=True, constants=True, twice=True))
def test_every_event_is_listed_once(ordering, tree):
    assert sorted(ordering(tree)) == sorted(tree.events)


@each_ordering
def test_trees_without_gates_or_events(ordering):
    assert ordering(FaultTree("a")) == ("a",)
    assert ordering(FaultTree("T", {"T": Gate(Kind.AND, ())})) == ()


@each_ordering
def test_a_chain_of_10_000_gates_that_is_never_written_out(ordering):
    gates = {f"G{i}": Gate(Kind.OR, (f"G{i + 1}", f"e{i}", f"G{i + 2}")) for i in range(10_000)}
    tree = FaultTree("G0", gates)
    assert sorted(ordering(tree)) == sorted(tree.events)


@pytest.mark.parametrize("name", ["baobab1", "das9201", "edf9201", "isp9603", "isp9606"])
def test_node_counts_on_industrial_trees(shared, name):
    with (shared / "aralia.csv").open() as file:
        known = next(row for row in csv.DictReader(file) if row["tree"] == name)
    tree = read_tree(shared / "aralia" / f"{name}.xml")
    nodes = {n: count_nodes(tree, ORDERINGS[n](tree), 60_000) for n in BARTLETT}
    assert nodes["depth-first"] == int(known["depth_first_nodes"])
    assert min(filter(None, nodes.values())) == int(known["best_of_six_nodes"])
