"""The estimator of a `score` model. It is saved, and copied into MLflow models."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from scipy.stats import mannwhitneyu, norm, rankdata
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from samefold.arrays import Floats, Ints
from samefold.messages import UserError
from samefold.models.design_effect import design_effect

# The one-sided p-value under which the training rows show that a probability is the other class's.
REVERSED_BELOW = 0.025
# Above 0, so that the rows keep the score's order, and a fold its AUC.
LEAST_SLOPE = 1e-3
# Probabilities that were rounded to two digits do not sum to 1 exactly.
ROUNDING = 0.005
MAPPED = (
    "The score is no probability, so a logistic regression on the training rows converted it. "
    "Good calibration here therefore does not validate the original score."
)
REVERSED = (
    "In the training rows lower scores meant the positive class, so the score was reversed. To "
    "fix its direction, name the class that high values mean, as in `score: {CLASS: COLUMN}`."
)
MISSING = (
    "Rows without a score got the classes' shares of the training rows, which counts against it."
)


def are_probabilities(values: Floats, classes: int) -> bool:
    """One column for two classes, or one for each. Only 0 and 1 are a rule's answers instead."""
    given = values[~np.isnan(values).any(axis=1)]
    if not (((given >= 0) & (given <= 1)).all() and ((given > 0) & (given < 1)).any()):
        return False
    if values.shape[1] == 1:
        return classes == 2
    sums_to_one = np.allclose(given.sum(axis=1), 1, rtol=0, atol=ROUNDING * classes + 1e-9)
    return values.shape[1] == classes and sums_to_one


class ExistingScore(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Probabilities stay as they are, and any other score is mapped to them by a logistic curve.

    Higher values of each column speak for its class in `speaks_for`. With `may_reverse`, the
    training rows can overrule that. A row without a score gets the classes' shares.
    """

    def __init__(
        self,
        classes: int = 2,
        speaks_for: Sequence[int] = (1,),
        as_probabilities: bool = False,
        may_reverse: bool = False,
    ) -> None:
        self.classes = classes
        self.speaks_for = speaks_for
        self.as_probabilities = as_probabilities
        self.may_reverse = may_reverse

    def fit(
        self, X: Any, y: Ints, groups: Ints | None = None, sample_weight: Floats | None = None
    ) -> Self:
        values = np.asarray(X, dtype=float)
        self.classes_ = np.arange(self.classes)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self.shares_ = np.bincount(y, weights, self.classes) / weights.sum()
        is_given = ~np.isnan(values).any(axis=1)
        values, y, self.has_gaps_ = values[is_given], y[is_given], not is_given.all()
        self.is_reversed_, self.curve_ = False, None
        if len(np.unique(y)) < 2:
            return self
        if self._is_single:
            is_own = y == self.speaks_for[0]
            test = mannwhitneyu(values[is_own, 0], values[~is_own, 0], alternative="less")
            # Points have no presumed direction, and a weak score would pass a test in some folds.
            level = REVERSED_BELOW if self.as_probabilities else 0.5
            groups = None if groups is None else groups[is_given]
            spread = np.sqrt(design_effect(groups, rankdata(values[:, 0]), is_own))
            self.is_reversed_ = bool(
                self.may_reverse and norm.ppf(test.pvalue) / spread < norm.ppf(level)
            )
            y = (is_own != self.is_reversed_).astype(np.int64)
        if not self.as_probabilities:
            spread = values.std(axis=0)
            self.centre_, self.spread_ = values.mean(axis=0), np.where(spread > 0, spread, 1)
            # The slight penalty keeps the slope finite where the score separates the classes.
            curve = LogisticRegression(C=100, max_iter=1000)
            self.curve_ = curve.fit(self._standard(values), y, weights[is_given])
        return self

    def predict_proba(self, X: Any) -> Floats:
        values = np.asarray(X, dtype=float)
        is_given = ~np.isnan(values).any(axis=1)
        scores = np.tile(self.shares_, (len(values), 1))
        if is_given.any() and (self.as_probabilities or self.curve_ is not None):
            scores[is_given] = self._probabilities(values[is_given])
        return scores

    def predict(self, X: Any) -> Ints:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def line(self) -> tuple[float, float]:
        """The slope and the intercept of the log odds, in the unit of a single score."""
        curve: Any = self.curve_
        slope = max(curve.coef_[0, 0], LEAST_SLOPE) / self.spread_[0]
        return float(slope), float(curve.intercept_[0] - slope * self.centre_[0])

    def notes(self) -> tuple[str, ...]:
        facts = (MAPPED, not self.as_probabilities), (REVERSED, self.is_reversed_)
        return tuple(note for note, holds in (*facts, (MISSING, self.has_gaps_)) if holds)

    @property
    def _is_single(self) -> bool:
        return self.classes == 2 and len(self.speaks_for) == 1

    def _standard(self, values: Floats) -> Floats:
        return np.asarray((values - self.centre_) / self.spread_)

    def _probabilities(self, values: Floats) -> Floats:
        if self.as_probabilities and len(outside := values[(values < 0) | (values > 1)]):
            raise UserError(
                f"The score held probabilities in training, and here it holds {outside[0]:g}. "
                "If it is in percent, divide it by 100."
            )
        curve: Any = self.curve_
        scores = np.zeros((len(values), self.classes))
        if self._is_single:
            own, risk = self.speaks_for[0] ^ self.is_reversed_, values[:, 0]
            if not self.as_probabilities:
                slope, intercept = self.line()
                risk = expit(slope * risk + intercept)
            scores[:, own], scores[:, 1 - own] = risk, 1 - risk
        elif self.as_probabilities:
            scores[:, list(self.speaks_for)] = values
            scores /= scores.sum(axis=1, keepdims=True).clip(1e-12)
        else:
            scores[:, curve.classes_] = curve.predict_proba(self._standard(values))
        return scores
