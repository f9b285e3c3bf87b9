"""Fault tree inference as a scikit-learn classifier."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from ftmoea.data import FailureTable
from ftmoea.data.cells import MAX_COUNT
from ftmoea.data.evaluate import evaluate
from ftmoea.data.packing import Words, pack, unpack, weighted_sums
from ftmoea.errors import NoTreeFitsError
from ftmoea.inference import infer

_SHARES = 2**10  # fractional weights are added up in these shares of an observation


class NoTreeFitsWarning(UserWarning):
    """No fault tree explains the data, so the classifier predicts the majority class."""


class FaultTreeClassifier(ClassifierMixin, BaseEstimator):
    """A fault tree over binary features, which predicts one of two classes.

    Parameters
    ----------
    method : "guided", "ft-moea" or "ft-moea-cm"
    pos_label : the class that means failure. If None, the one that events make more likely.
    binarize : a feature above this threshold is an event. If None, features must be 0 or 1.
    time_limit : seconds, after which the best tree so far is used.
    n_jobs : threads. None is one, and -1 every usable core.
    random_state : the seed of the search.

    Attributes
    ----------
    tree_ : the `FaultTree`, or None if none fits.
    result_ : the `Inference` that it came from, with the front and cut sets, or None.
    pos_label_ : the class that the tree predicts when it fails.
    failure_probabilities_ : how often that class occurred when the tree held, and when it failed.
    """

    def __init__(
        self,
        method: str = "guided",
        *,
        pos_label: Any = None,
        binarize: float | None = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.method = method
        self.pos_label = pos_label
        self.binarize = binarize
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the tree. A whole `sample_weight` is a number of observations."""
        X, y = validate_data(self, X, y, accept_sparse="csc")
        check_classification_targets(y)
        if (kind := type_of_target(y, input_name="y")) != "binary":
            raise ValueError(f"Only binary classification is supported, and y is {kind}.")
        self.classes_ = np.unique(y)
        weights = _checked_weights(sample_weight, len(y))
        present = weights > 0
        names = self._names()
        columns = self._columns(X if present.all() else X[present], names)
        y, weights = y[present], weights[present]
        self.pos_label_ = self._failing_class(
            _table(names, columns, y == self.classes_[-1], weights)
        )
        table = _table(names, columns, y == self.pos_label_, weights)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        jobs = 1 if self.n_jobs is None else None if self.n_jobs < 0 else self.n_jobs
        try:
            result = infer(
                table, method=self.method, seed=int(seed), time_limit=self.time_limit, jobs=jobs
            )
        except NoTreeFitsError as error:
            warnings.warn(f"{error}. Predicting the majority class.", NoTreeFitsWarning, 2)
            self.result_ = self.tree_ = None
            self.failure_probabilities_ = np.full(
                2, np.average(y == self.pos_label_, weights=weights)
            )
            return self
        self.result_, self.tree_, seen = result, result.tree, result.confusion
        failures = np.array([seen.false_negatives, seen.true_positives])
        others = np.array([seen.true_negatives, seen.false_positives])
        # Half an observation of doubt, and never so much as to contradict the tree.
        self.failure_probabilities_ = np.clip(
            (failures + 0.5) / (failures + others + 1), [0, 0.5 + 1e-9], [0.5 - 1e-9, 1]
        )
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the training observations on which the tree said the same."""
        check_is_fitted(self)
        fails = self._fails(X)
        failure = self.failure_probabilities_[fails.astype(int), None]
        return np.where(self.classes_ == self.pos_label_, failure, 1 - failure)

    def predict(self, X: Any) -> NDArray[Any]:
        """`pos_label_` where the tree fails, and the other class elsewhere."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def _names(self) -> list[str]:
        default = (f"x{feature}" for feature in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", default))

    def _fails(self, X: Any) -> NDArray[np.bool_]:
        """Where the tree fails. A DataFrame needs just the tree's events, in any order."""
        named = hasattr(self, "feature_names_in_") and hasattr(X, "columns")
        if self.tree_ and named and set(self.tree_.events) <= set(X.columns):
            names = list(self.tree_.events)
            X = check_array(X[names], estimator=self)
        else:
            names = self._names()
            X = validate_data(self, X, accept_sparse="csc", reset=False)
        columns, rows = dict(zip(names, self._columns(X, names), strict=True)), X.shape[0]
        if self.tree_ is None:
            return np.zeros(rows, bool)
        return unpack(evaluate(self.tree_, columns, rows)[self.tree_.top], rows)

    def _columns(self, X: Any, names: Sequence[str]) -> Words:
        """The features as packed events, made a band of rows at a time to spare memory."""
        X = X.tocsr() if issparse(X) else X
        step = 64 * max(2**14 // X.shape[1], 1)
        bands = []
        for start in range(0, X.shape[0], step):
            band = X[start : start + step]
            band = band.toarray() if issparse(band) else band
            events = band == 1 if self.binarize is None else band > self.binarize
            if self.binarize is None and (events != band).any():
                row, feature = np.argwhere(events != band)[0]
                raise ValueError(
                    f"Features must be binary, 0 or 1, but {names[feature]!r} is "
                    f"{band[row, feature]} in row {start + row}: "
                    "encode it, or give a threshold as `binarize`."
                )
            bands.append(pack(np.ascontiguousarray(events.T)))
        return np.hstack(bands)

    def _failing_class(self, table: FailureTable) -> Any:
        """`pos_label`, or else what events favour, given the table whose top is the last class."""
        classes = self.classes_.tolist()
        if self.pos_label is not None:
            if len(classes) > 1 and self.pos_label not in classes:
                raise ValueError(
                    f"pos_label={self.pos_label!r} is not one of the classes {classes}."
                )
            return self.pos_label
        shares = np.array(list(table.frequencies().values()))
        excess = weighted_sums(table.columns, table.failures) - shares * table.failures.sum()
        # Signed squares of z-scores, so that a few causes outweigh many unrelated columns.
        evidence = excess * np.abs(excess) / np.maximum(shares * (1 - shares), 1e-300)
        return self.classes_[-1 if evidence.sum() >= 0 else 0]


def _checked_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    if sample_weight is None or np.isscalar(sample_weight):
        sample_weight = np.full(rows, 1 if sample_weight is None else sample_weight)
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {rows} rows.")
    if weights.min() < 0 or not 0 < weights.sum() <= MAX_COUNT / _SHARES:
        raise ValueError(
            "sample_weight must not be negative or all zero, "
            f"nor add up to more than {MAX_COUNT / _SHARES:.0e}."
        )
    return weights


def _table(
    names: Sequence[str], columns: Words, failed: NDArray[np.bool_], weights: NDArray[np.float64]
) -> FailureTable:
    """Weights as counts. Fractional ones keep their ratios, and average at least 1."""
    if (weights == weights.round()).all():
        return FailureTable.from_columns(names, columns, failed, weights)
    shares = np.ceil(weights * _SHARES / min(weights.mean(), 1))
    fine = FailureTable.from_columns(names, columns, failed, shares)
    # Rounding the running total loses nothing, where rounding each row could lose a whole class.
    outcomes = np.diff((fine.outcomes.cumsum(axis=1) + _SHARES // 2) // _SHARES, prepend=0)
    return fine.recounted(outcomes, np.ones(fine.rows, bool))
