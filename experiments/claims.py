"""A paper's claims, with verdicts computed from confidence intervals."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest, t

CONFIDENCE = 0.95
RESAMPLES = 2000


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "does not hold"
    UNKNOWN = "cannot be told"

    @classmethod
    def of(cls, fact: bool) -> "Verdict":
        """For what can be checked exactly."""
        return cls.HOLDS if fact else cls.FAILS

    @classmethod
    def all(cls, verdicts: Iterable["Verdict"]) -> "Verdict":
        """For a claim about every case, which one counter-example refutes."""
        found = set(verdicts)
        return next((v for v in (cls.FAILS, cls.UNKNOWN) if v in found), cls.HOLDS)

    @classmethod
    def any(cls, verdicts: Iterable["Verdict"]) -> "Verdict":
        """For a claim about some case, which one example proves."""
        found = set(verdicts)
        return next((v for v in (cls.HOLDS, cls.UNKNOWN) if v in found), cls.FAILS)


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% confidence interval. Format it like a number: f"{interval:.2f}"."""

    value: float
    low: float
    high: float

    @property
    def point(self) -> "Interval":
        """The estimate, taken as certain."""
        return Interval(self.value, self.value, self.value)

    def above(self, bound: float) -> Verdict:
        """Whether the true value is greater than `bound`."""
        return _judge(self.low > bound, self.high <= bound)

    def below(self, bound: float) -> Verdict:
        """Whether the true value is less than `bound`."""
        return _judge(self.high < bound, self.low >= bound)

    def within(self, low: float, high: float) -> Verdict:
        """Whether the true value is from `low` to `high`: the test for "about the same"."""
        return _judge(low <= self.low and self.high <= high, self.high < low or self.low > high)

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


@dataclass(frozen=True)
class Claim:
    """One row of the table of verdicts."""

    section: str
    statement: str
    measurement: str
    verdict: Verdict
    note: str = ""


def bootstrap(statistic: Callable[..., ArrayLike], *samples: ArrayLike) -> Interval:
    """The percentile interval of `statistic` over independent samples, each resampled by row.

    Use it from about 20 rows: with fewer it is too narrow. `statistic` gets one array for each
    sample, with resamples on axis 0 and rows on axis 1.
    """
    arrays = [np.asarray(sample, float) for sample in samples]
    value = float(np.asarray(statistic(*(array[None] for array in arrays)))[0])
    if min(map(len, arrays)) < 2:
        return Interval(value, -np.inf, np.inf)
    random = np.random.default_rng(0)
    resampled = [
        array[random.integers(len(array), size=(RESAMPLES, len(array)))] for array in arrays
    ]
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(np.asarray(statistic(*resampled)), [tail, 1 - tail], method="nearest")
    return Interval(value, float(low), float(high))


def mean(sample: ArrayLike, *, among: int = 1) -> Interval:
    """Student's interval. For paired samples, pass their differences.

    With `among`, so many intervals hold together with 95% confidence (Bonferroni).
    """
    values = np.asarray(sample, float)
    return _around(values.mean(), [values], among)


def difference(first: ArrayLike, second: ArrayLike, *, among: int = 1) -> Interval:
    """The first mean minus the second, with Welch's interval."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    return _around(a.mean() - b.mean(), [a, b], among)


def ratio(first: ArrayLike, second: ArrayLike, *, among: int = 1) -> Interval:
    """The first mean over the second, both positive: Welch's interval for its logarithm."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    log = _around(np.log(a.mean() / b.mean()), [a / a.mean(), b / b.mean()], among)
    return Interval(*np.exp(astuple(log)))


def paired_ratio(first: ArrayLike, second: ArrayLike) -> Interval:
    """The geometric mean of each pair's ratio."""
    return Interval(*np.exp(astuple(mean(np.log(np.divide(first, second))))))


def proportion(successes: int, trials: int) -> Interval:
    """Wilson's interval, which has a width even when all trials agree."""
    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, "wilson")
    return Interval(successes / trials, low, high)


def _around(value: float, samples: list[NDArray[np.float64]], among: int) -> Interval:
    """The interval of a sum or difference of the samples' means."""
    if min(map(len, samples)) < 2:
        return Interval(value, -np.inf, np.inf)
    variances = np.array([sample.var(ddof=1) / len(sample) for sample in samples])
    if not variances.any():
        return Interval(value, value, value)
    shares = variances / variances.sum()
    freedom = 1 / (shares**2 / [len(sample) - 1 for sample in samples]).sum()
    margin = t.isf((1 - CONFIDENCE) / 2 / among, freedom) * np.sqrt(variances.sum())
    return Interval(value, value - margin, value + margin)


def _judge(holds: bool, fails: bool) -> Verdict:
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.UNKNOWN
