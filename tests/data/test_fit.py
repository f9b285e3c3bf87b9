from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import confusion_matrix

from ftmoea import parse_expression
from ftmoea.data.cut_sets import leading_cut_sets
from ftmoea.data.fit import Fit
from ftmoea.data.holdout import Split
from ftmoea.data.simulate import complete_table, simulate
from ftmoea.errors import InputError
from ftmoea.tree import FaultTree, Kind
from tests.oracles import evaluate, minimal_cut_sets
from tests.strategies import trees


def observed(table):
    return [(set(table.occurred(row)), *table.outcomes[:, row]) for row in range(table.rows)]


@given(trees(twice=True))
def test_cut_sets_agree_with_brute_force(tree):
    table = simulate(tree, 300, noise=0.1, decoys=1)
    cut_sets = minimal_cut_sets(tree)
    within = [
        ({cut for cut in cut_sets if cut <= row}, failed) for row, failed, _ in observed(table)
    ]
    alone = {cut: sum(failed for cuts, failed in within if cuts == {cut}) for cut in cut_sets}
    found = leading_cut_sets(tree, table, 100)
    for cut_set in found:
        cut = frozenset(cut_set.events)
        assert cut_set.alone == alone[cut]
        assert cut_set.explains == sum(failed for cuts, failed in within if cut in cuts)
    assert [c.alone for c in found if c.alone] == sorted(filter(None, alone.values()), reverse=True)


def test_cut_sets_of_a_tree_with_too_many_to_list():
    pairs = [(Kind.OR, [f"a{i}", f"b{i}"], 0) for i in range(200)]
    tree = FaultTree.assemble(200, [*pairs, (Kind.AND, range(200), 0)])
    tree = replace(tree, probabilities=dict.fromkeys(tree.events, 0.95))
    found = Fit(tree, simulate(tree, 2000)).cut_sets
    assert [len(cut_set.events) for cut_set in found] == [200] * 10
    assert all(evaluate(tree, cut_set.events) and cut_set.explains for cut_set in found)


def test_a_tree_with_negation_has_no_cut_sets():
    tree = parse_expression("AND(a,NOT(b))")
    assert Fit(tree, complete_table(tree)).cut_sets == ()


@given(trees(max_events=3, negation=True))
def test_confusion_and_unexplained_rows(tree):
    table = simulate(parse_expression("OR(e0,AND(e1,e2))"), 400, noise=0.2)
    rows, failed, worked = zip(*observed(table), strict=True)
    fails = [evaluate(tree, row) for row in rows]
    truth = [True] * len(rows) + [False] * len(rows)
    (tn, fp), (fn, tp) = confusion_matrix(truth, fails * 2, sample_weight=failed + worked)
    fit = Fit(tree, table)
    assert astuple(fit.confusion) == (tp, fp, fn, tn)
    assert sum(row.observations for row in fit.unexplained) == fp + fn == table.errors(tree)
    assert all(row.failed != evaluate(tree, row.events) for row in fit.unexplained)
    assert set(fit.unused) == {"e0", "e1", "e2"} - set(tree.events)


def test_a_split_deals_out_each_observation_once():
    tree = parse_expression("VOT4(a,b,c,d,e,f,g,h)")
    table = simulate(tree, 500, noise=0.1)
    split = Split.of(table, 0.2, seed=1)
    assert (split.training.observations, split.held_out.observations) == (400, 100)
    left = {frozenset(row): np.array(outcomes) for row, *outcomes in observed(table)}
    for row, *outcomes in observed(split.training) + observed(split.held_out):
        left[frozenset(row)] -= outcomes
    assert not np.any(list(left.values()))

    seen = [row for row, *_ in observed(split.training)]
    new = [entry for entry in observed(split.held_out) if entry[0] not in seen]
    held = split.measure(tree)
    assert held.errors == table.errors(tree) - split.training.errors(tree)
    assert held.new_observations == sum(failed + worked for _, failed, worked in new) > 0
    assert held.new_errors == sum(w if len(row) >= 4 else f for row, f, w in new)


@pytest.mark.parametrize("observations", [1000, 10**12])
def test_a_split_of_large_counts_has_no_new_rows(observations):
    tree = parse_expression("OR(a,b)")
    held = Split.of(complete_table(tree, observations), 0.25, seed=0).measure(tree)
    assert held.observations == pytest.approx(observations / 4, rel=1e-4)
    assert (held.errors, held.new_observations) == (0, 0)


@pytest.mark.parametrize("fraction", [0, 1, 20, 1e-9, float("nan")])
def test_an_empty_part_is_refused(fraction):
    with pytest.raises(InputError, match="between 0 and 1"):
        Split.of(complete_table(parse_expression("OR(a,b)")), fraction, seed=0)
