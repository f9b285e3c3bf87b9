"""A paper's claims, with verdicts computed from confidence intervals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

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

    `statistic` gets one array for each sample, with resamples on axis 0 and rows on axis 1.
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


def mean(sample: ArrayLike) -> Interval:
    """For paired samples, pass their differences."""
    return bootstrap(lambda a: a.mean(1), sample)


def difference(first: ArrayLike, second: ArrayLike) -> Interval:
    """The first mean minus the second."""
    return bootstrap(lambda a, b: a.mean(1) - b.mean(1), first, second)


def ratio(first: ArrayLike, second: ArrayLike) -> Interval:
    """The first mean over the second."""
    return bootstrap(lambda a, b: a.mean(1) / b.mean(1), first, second)


def proportion(successes: int, trials: int) -> Interval:
    """Wilson's interval, which has a width even when all trials agree."""
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, "wilson")
    return Interval(successes / trials, low, high)


def _judge(holds: bool, fails: bool) -> Verdict:
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.UNKNOWN
