from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ftmoea.errors import InputError
from ftmoea.tree import Kind
from ftmoea.tree.random import Shape, random_tree
from tests.oracles import probability

shares = st.floats(0, 1)
shapes = st.builds(
    Shape,
    events=st.integers(1, 60),
    widths=st.tuples(st.integers(2, 4), st.integers(4, 9)),
    repeated=st.floats(0, 3),
    voting=shares,
    shared=shares,
    depth_bias=st.floats(-1, 1),
    alternating=st.booleans(),
    and_share=shares,
    locality=shares,
    top_probability=shares,
)


def depth(tree):
    depths = {}
    for name, gate in tree.gates.items():
        depths[name] = 1 + max(depths.get(child, 0) for child in gate.inputs)
    return depths[tree.top]


def uses(tree):
    return Counter(child for gate in tree.gates.values() for child in gate.inputs)


@given(shapes, st.integers())
def test_any_shape_gives_a_tree_with_its_events(shape, seed):
    tree = random_tree(shape, seed)
    assert set(tree.events) == set(tree.probabilities) == {f"E{n + 1}" for n in range(shape.events)}
    for gate in tree.gates.values():
        assert 2 <= len(set(gate.inputs)) == len(gate.inputs) <= shape.widths[1] + 1


def test_a_seed_repeats_and_two_differ():
    assert random_tree(Shape(), 1) == random_tree(Shape(), 1) != random_tree(Shape(), 2)


def test_repeats_and_sharing_come_in_their_shares():
    assert max(uses(random_tree(Shape(500, repeated=0), 0)).values()) == 1
    tree = random_tree(Shape(2000, repeated=0.3, shared=0.2), 0)
    counts = uses(tree)
    assert sum(counts[event] - 1 for event in tree.events) == pytest.approx(600, rel=0.02)
    extra = sum(counts[gate] - 1 for gate in tree.gates if gate != tree.top)
    assert extra / len(tree.gates) == pytest.approx(0.2, abs=0.04)


def test_gate_kinds_follow_the_shape():
    gates = random_tree(Shape(200), 0).gates
    assert all(gates[c].kind != g.kind for g in gates.values() for c in g.inputs if c in gates)
    gates = random_tree(Shape(200, alternating=False, and_share=0, voting=1), 0).gates
    assert all(g.kind is (Kind.VOT if len(g.inputs) > 2 else Kind.OR) for g in gates.values())


def test_depth_bias_runs_from_balanced_to_a_chain():
    trees = [random_tree(Shape(1024, (2, 2), 0, depth_bias=bias), 0) for bias in (-1, 0, 1)]
    balanced, middling, chain = map(depth, trees)
    assert balanced == 10 < middling < chain == 1023


@pytest.mark.parametrize("wanted", [0.02, 0.5, 0.9])
def test_the_top_has_about_the_probability_asked_for(wanted):
    shape = Shape(10, repeated=0, voting=0.5, top_probability=wanted)
    found = [probability(random_tree(shape, seed)) for seed in range(5)]
    assert sum(found) / 5 == pytest.approx(wanted, rel=0.2)


@pytest.mark.parametrize(
    "bad", [{"events": 0}, {"widths": (1, 3)}, {"widths": (4, 3)}, {"voting": 2}, {"repeated": -1}]
)
def test_an_impossible_shape_is_refused(bad):
    with pytest.raises(InputError, match="needs"):
        Shape(**bad)
