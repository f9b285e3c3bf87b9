from collections import Counter
from itertools import compress

import numpy as np
import pytest
from hypothesis import given

from ftmoea import parse_expression
from ftmoea.data import FailureTable
from ftmoea.data.packing import pack, transpose, unpack, weighted_sums
from ftmoea.data.simulate import complete_table
from ftmoea.errors import InputError
from tests.oracles import evaluate
from tests.strategies import trees


@pytest.mark.parametrize(
    "shape", [(1, 1), (64, 64), (65, 63), (130, 40_000), (33_000, 3), (40_001, 130), (5, 0)]
)
def test_transpose(shape):
    bits = np.random.default_rng(0).random(shape) < 0.5
    assert (transpose(pack(bits))[: shape[1]] == pack(bits.T)).all()


def test_weighted_sums():
    rng = np.random.default_rng(0)
    bits, weights = rng.random((5, 200)) < 0.5, rng.integers(0, 10**12, 200)
    assert (weighted_sums(pack(bits), weights) == bits @ weights).all()


@pytest.mark.parametrize("width", [1, 5, 64, 65, 200])
def test_equal_rows_merge_in_any_order(width):
    rng = np.random.default_rng(width)
    events = [f"e{i}" for i in range(width)]
    rows = rng.random((500, width)) < 1.5 / (width + 2)
    top, counts = rng.random(500) < 0.5, rng.integers(1, 9, 500)
    table = FailureTable.from_columns(events, pack(rows.T), top, counts)

    expected = Counter()
    for row, failed, count in zip(rows, top, counts, strict=True):
        expected[tuple(compress(events, row)), failed] += count
    assert table.rows == len({row for row, _ in expected})
    for row in range(table.rows):
        failed, worked = (expected[table.occurred(row), outcome] for outcome in (True, False))
        assert table.outcomes[:, row].tolist() == [failed, worked]
        assert unpack(table.top, table.rows)[row] == (failed >= worked)
    assert list(table.frequencies().values()) == pytest.approx(counts @ rows / counts.sum())

    again = FailureTable.from_columns(events, pack(rows[::-1].T), top[::-1], counts[::-1])
    assert (again.columns == table.columns).all()


def test_a_complete_table_is_in_binary_order():
    numbers = np.random.default_rng(0).permutation(256)
    bits = numbers >> np.arange(8)[:, None] & 1
    table = FailureTable.from_columns("abcdefgh", pack(bits), numbers > 9, numbers)
    assert table.is_complete
    assert table.counts.tolist() == list(range(256))


@given(trees(negation=True, xor=True, constants=True, twice=True))
def test_predictions_agree_with_plain_evaluation(tree):
    table = complete_table(parse_expression("VOT3(e0,e1,e2,e3,e4,e5,other)"), 1000)
    expected = [evaluate(tree, table.occurred(row)) for row in range(table.rows)]
    assert (table.predict(tree) == pack(expected)).all()
    wrong = [(len(table.occurred(row)) >= 3) != fails for row, fails in enumerate(expected)]
    assert table.errors(tree) == table.counts[wrong].sum()


def test_a_missing_event_is_named():
    with pytest.raises(InputError, match="event 'c'"):
        complete_table(parse_expression("OR(a,b)")).predict(parse_expression("OR(a,c)"))
