import numpy as np
import pytest
from hypothesis import given

from ftmoea.search.genome import decode, fingerprint, link, subtree_end
from tests.search.genomes import encode, genomes

EVENTS = "abcde"


def key(expression):
    tree = encode(expression, EVENTS)
    return fingerprint(tree, np.empty(len(tree), np.uint64))


@pytest.mark.parametrize("expression", ["a", "AND(a,b)", "OR(VOT2(a,b,AND(c,d)),OR(e),a)"])
def test_decoding_gives_the_tree_back(expression):
    tree = encode(expression, EVENTS)
    assert str(decode(tree, EVENTS)) == expression
    assert decode(tree, EVENTS).size == len(tree)


@given(genomes(5))
def test_links_nest(tree):
    ends, parents = np.empty((2, len(tree)), np.int64)
    link(tree, ends, parents)
    for node in range(len(tree)):
        assert ends[node] == subtree_end(tree, node)
        assert parents[node] == max((n for n in range(node) if ends[n] > node), default=-1)


def test_the_fingerprint_ignores_the_order_of_inputs():
    assert key("OR(AND(a,b),c,AND(d,e))") == key("OR(AND(e,d),AND(b,a),c)")


def test_the_fingerprint_tells_other_trees_apart():
    trees = ["AND(a,b)", "OR(a,b)", "AND(a,b,b)", "AND(a,AND(b))", "AND(AND(a),b)", "AND(a,d)"]
    trees += ["AND(b,c)", "OR(AND(a,b),AND(c,d))", "OR(AND(a,c),AND(b,d))", "VOT2(a,b)"]
    assert len(set(map(key, trees))) == len(trees)
