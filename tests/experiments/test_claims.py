import numpy as np
import pytest
from scipy import stats

from experiments.claims import Interval, Verdict, bootstrap, difference, mean, proportion, ratio

HOLDS, FAILS, UNKNOWN = Verdict
A, B = np.random.default_rng(0).gamma(9, size=(2, 30))


def ends(interval):
    return pytest.approx((interval.low, interval.high))


def test_intervals_agree_with_scipy():
    assert tuple(stats.ttest_1samp(A, 0).confidence_interval()) == ends(mean(A))
    assert tuple(stats.ttest_1samp(A, 0).confidence_interval(0.995)) == ends(mean(A, among=10))
    welch = stats.ttest_ind(A, B[:5], equal_var=False)
    assert tuple(welch.confidence_interval()) == ends(difference(A, B[:5]))
    theirs = stats.bootstrap([A], np.median, method="percentile", random_state=0)
    ours = bootstrap(lambda a: np.median(a, axis=1), A)
    assert tuple(theirs.confidence_interval) == pytest.approx((ours.low, ours.high), rel=0.05)


def test_the_interval_of_a_ratio_covers_the_truth_with_five_seeds():
    samples = np.random.default_rng(1).gamma(9, size=(1000, 2, 5))
    intervals = [ratio(2 * a, b) for a, b in samples]
    assert 0.93 < np.mean([i.low < 2 < i.high for i in intervals]) < 0.98


def test_one_seed_tells_nothing():
    assert mean([3]).above(0) == ratio([3], [1]).above(1) == UNKNOWN


def test_agreeing_trials_still_leave_doubt():
    assert proportion(5, 5).above(0.9) == UNKNOWN
    assert proportion(30, 30).above(0.5) == HOLDS


@pytest.mark.parametrize(
    ("bound", "above", "below"),
    [(0, HOLDS, FAILS), (1, UNKNOWN, FAILS), (2, UNKNOWN, UNKNOWN), (4, FAILS, HOLDS)],
)
def test_a_verdict_needs_the_whole_interval(bound, above, below):
    interval = Interval(2, 1, 3)
    assert (interval.above(bound), interval.below(bound)) == (above, below)


def test_similar_needs_a_narrow_interval_and_not_just_an_overlap():
    verdicts = [Interval(2, 1, 3).within(*span) for span in [(0, 4), (1.5, 2.5), (4, 5)]]
    assert verdicts == [HOLDS, UNKNOWN, FAILS]


def test_verdicts_combine_as_in_three_valued_logic():
    pairs = [(HOLDS, HOLDS), (HOLDS, UNKNOWN), (FAILS, UNKNOWN), (FAILS, FAILS)]
    assert list(map(Verdict.all, pairs)) == [HOLDS, UNKNOWN, FAILS, FAILS]
    assert list(map(Verdict.any, pairs)) == [HOLDS, HOLDS, UNKNOWN, FAILS]
