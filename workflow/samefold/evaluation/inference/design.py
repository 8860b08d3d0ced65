"""What the resampling means for the precision of a score."""

from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np

from samefold.arrays import Floats, Ints
from samefold.datasets.splits import Folds
from samefold.evaluation.metrics.outputs import Influence
from samefold.evaluation.predictions import Predictions

# Folds that were not drawn at random can differ by more than their rows suggest.
GIVEN_FOLDS = ("time", "predefined")
MOST_LEVERAGE = 0.75
LARGE_SHARE_OF_A_CLASS = 0.2


@dataclass(frozen=True)
class Estimate:
    """A metric's value, with its influences summed over what was sampled independently."""

    value: float
    by_unit: Floats
    by_split: Floats
    step: float
    """How far one more wrong unit typically moves the value."""


@dataclass(frozen=True)
class Variance:
    value: float
    freedom: float


@dataclass(frozen=True)
class Design:
    unit: Ints
    """For each entry, the number of its group, or of its row where there are no groups."""
    split: Ints
    leverage: Floats
    """Each unit's share of the entries of its classes."""
    splits: int
    tested_rows: int
    training_rows: float
    """The mean over the splits."""
    is_cross_validated: bool
    """Whether two rows can each help to train the model that tests the other."""
    uses_split_variance: bool
    """Whether the spread between splits can tell more than that between units."""

    @classmethod
    def of(cls, predictions: Predictions, folds: Folds) -> Self:
        rows = _numbered(predictions.position)
        unit = rows if folds.groups is None else _numbered(folds.groups[predictions.position])
        split = _numbered(predictions.repeat * folds.per_repeat + predictions.fold)
        splits = int(split.max()) + 1
        training_rows = folds.assignment.shape[1] - len(split) / splits
        if folds.method == "time":
            training_rows = float(np.mean([len(part.train) for part in folds]))
        return cls(
            unit=unit,
            split=split,
            leverage=_leverage(unit, predictions.actual),
            splits=splits,
            tested_rows=int(rows.max()) + 1,
            training_rows=training_rows,
            is_cross_validated=splits > 1 and folds.method != "time",
            uses_split_variance=uses_split_variance(folds),
        )

    @classmethod
    def of_fixed_model(cls, predictions: Predictions, groups: Ints | None = None) -> Self:
        """One model, tested on rows that it never saw. `groups` is by position."""
        unit = _numbered(predictions.position if groups is None else groups[predictions.position])
        leverage = _leverage(unit, predictions.actual)
        return cls(unit, np.zeros_like(unit), leverage, 1, len(unit), inf, False, False)

    @property
    def units(self) -> int:
        return len(self.leverage)

    @property
    def overlap(self) -> float:
        """Nadeau and Bengio's factor on the variance that independent test rows would give."""
        return 1 + self.tested_rows / self.training_rows

    @property
    def has_small_class(self) -> bool:
        """Whether testing one unit takes much of its class away from the training rows."""
        return self.is_cross_validated and bool(self.leverage.max() >= LARGE_SHARE_OF_A_CLASS)

    def estimate(self, value: float, influence: Influence) -> Estimate:
        costs = np.bincount(self.unit, influence.error_cost)
        return Estimate(
            value,
            np.bincount(self.unit, influence.effect) / np.sqrt(1 - self.leverage),
            np.bincount(self.split, influence.effect).astype(float, copy=False),
            float(costs @ costs / costs.sum()) if costs.any() else 0.0,
        )

    def variance(self, estimate: Estimate, unseen: float) -> Variance:
        """`unseen` imagined units guard against a sample that shows no variation by luck."""
        freedom = max(self.units - 1, 1)
        squares = float(estimate.by_unit @ estimate.by_unit) + unseen * estimate.step**2
        within = self.overlap * squares
        if not self.uses_split_variance:
            return Variance(within, freedom)
        test_rows = len(self.split) / self.splits
        between = across_splits(estimate.by_split * self.splits, test_rows / self.training_rows)
        excess = between.value - within
        if excess <= 0:
            return Variance(within, freedom)
        # Satterthwaite: the more the splits alone account for, the fewer degrees of freedom.
        combined = between.value**2 / (within**2 / freedom + excess**2 / between.freedom)
        return Variance(between.value, min(combined, freedom))


def uses_split_variance(folds: Folds) -> bool:
    return len(folds) > 1 and (folds.method in GIVEN_FOLDS or len(folds.assignment) > 1)


def across_splits(scores: Floats, test_to_training: float) -> Variance:
    """The variance of the mean of the splits' scores, by Nadeau and Bengio (2003)."""
    factor = 1 / len(scores) + test_to_training
    return Variance(factor * float(np.var(scores, ddof=1)), len(scores) - 1)


def _leverage(unit: Ints, actual: Ints) -> Floats:
    """A unit pulls its class's score towards itself, which hides part of its own deviation."""
    cell = _numbered(unit * (actual.max() + 1) + actual)
    share = np.bincount(cell)[cell] / np.bincount(actual)[actual]
    return np.minimum(np.bincount(unit, share) / np.bincount(unit), MOST_LEVERAGE)


def _numbered(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]
