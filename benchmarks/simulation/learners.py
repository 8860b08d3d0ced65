"""Learners from stable to unstable, and their out-of-fold predictions as the product keeps them.

Those for generated tables fit in well under a millisecond. scikit-learn's estimators spend longer
than that on checking their input.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from samefold.arrays import Floats, Ints
from samefold.datasets.splits import Folds, Split
from samefold.evaluation.inference.stability import with_stability
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.training_sample import MOST_SPLITS, training_sample

from .tables import Table

Predictor = Callable[[Floats], Floats]
"""From features to the probability of each class, or of the positive one of two."""


@dataclass(frozen=True)
class Learner:
    method: Callable[[Floats, Ints], Predictor]
    columns: Sequence[int] | None = None

    def sees(self, table: Table) -> Floats:
        return table.features if self.columns is None else table.features[:, list(self.columns)]

    def fit(self, features: Floats, target: Ints) -> Predictor:
        return (self.method if np.ptp(target) else baseline)(features, target)

    def out_of_fold(self, table: Table, folds: Folds) -> Predictions:
        features, parts = self.sees(table), []
        for split in folds:
            predict = self.fit(features[split.train], table.target[split.train])
            part = as_predictions(predict(features[split.test]), table, split)
            if split.number < MOST_SPLITS:
                sample = replace(split, test=training_sample(table.target, split, 0))
                training = as_predictions(predict(features[sample.test]), table, sample)
                part = replace(part, training=training)
            parts.append(part)
        return joined(parts, folds)


def joined(parts: Sequence[Predictions], folds: Folds) -> Predictions:
    is_pooled = folds.method == "leave_one_out"
    whole = join_predictions(parts, parts[0].classes, parts[0].positive, is_pooled)
    return with_stability(whole, folds)


def as_predictions(scores: Floats, table: Table, split: Split) -> Predictions:
    """`scores` answer the split's test rows. A model may not have met the last classes."""
    scores = np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores
    classes = int(table.target.max()) + 1
    if scores.shape[1] < classes:
        scores = np.pad(scores, ((0, 0), (0, classes - scores.shape[1])))
    return Predictions(
        repeat=np.full(len(scores), split.repeat),
        fold=np.full(len(scores), split.fold),
        position=split.test,
        actual=table.target[split.test],
        predicted=scores.argmax(axis=1),
        scores=scores,
        are_probabilities=True,
        classes=classes,
        positive=1 if classes == 2 else None,
    )


def baseline(features: Floats, target: Ints) -> Predictor:
    return lambda new: np.full(len(new), target.mean())


def linear(features: Floats, target: Ints) -> Predictor:
    """Linear discriminant analysis, with the covariance shrunk a little."""
    is_class = np.eye(2)[target]
    sizes = np.bincount(target)
    means = is_class.T @ features / sizes[:, None]
    centred = features - means[target]
    prior = features.shape[1]
    covariance = (centred.T @ centred + prior * np.eye(prior)) / (len(target) + prior)
    weights = np.linalg.solve(covariance, means[1] - means[0])
    offset = log(sizes[1] / sizes[0]) - (means[0] + means[1]) @ weights / 2
    return lambda new: expit(new @ weights + offset)


def neighbour(features: Floats, target: Ints) -> Predictor:
    """The nearest row by the sum of the columns. Rows that predict each other err together."""
    sums = features.sum(axis=1)
    order = np.argsort(sums)
    borders = (sums[order][1:] + sums[order][:-1]) / 2
    return lambda new: target[order][np.searchsorted(borders, new.sum(axis=1))].astype(float)


def tree(features: Floats, target: Ints) -> Predictor:
    """Fully grown, so its probabilities are 0 or 1."""
    model = DecisionTreeClassifier(max_features=2, random_state=0)
    model.fit(features.astype(np.float32), target, check_input=False)
    return lambda new: model.predict_proba(new.astype(np.float32), check_input=False)[:, 1]


BASELINE = Learner(baseline, [])
