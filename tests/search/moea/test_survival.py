import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from ftmoea.search.moea.survival import fronts, survivors

points = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.tuples(*[st.integers(0, 3)] * width), min_size=1, max_size=30)
)


def ranked(vectors, push_back_ties, seed=0):
    return list(fronts(np.array(vectors, float), push_back_ties, np.random.default_rng(seed)))


@given(points)
def test_without_the_tie_rule_the_fronts_are_those_of_nsga_ii(vectors):
    expected = NonDominatedSorting().do(np.array(vectors))
    assert list(map(set, ranked(vectors, False))) == list(map(set, expected))


@given(points)
def test_a_front_takes_one_of_each_vector_that_nothing_left_dominates(vectors):
    left = set(range(len(vectors)))
    for front in ranked(vectors, True):
        rivals = {vectors[index] for index in left}
        best = [v for v in rivals if not any(all(np.less_equal(r, v)) for r in rivals - {v})]
        assert sorted(vectors[index] for index in front) == sorted(best)
        assert set(front) <= left
        left -= set(front)
    assert not left


def test_the_seed_alone_decides_which_tied_tree_goes_first():
    firsts = [ranked([(1, 1)] * 3, True, seed)[0][0] for seed in [*range(20), *range(20)]]
    assert firsts[:20] == firsts[20:]
    assert set(firsts) == {0, 1, 2}


def test_the_last_front_loses_its_most_crowded_trees():
    vectors = [(0, 0), (1, 10), (2, 9), (6, 5), (9, 2), (10, 1), (11, 11)]
    objectives, rng = np.array(vectors, float), np.random.default_rng(0)
    chosen = survivors(ranked(vectors, True), objectives, 4, rng)
    assert list(map(set, chosen)) == [{0}, {1, 3, 5}]
