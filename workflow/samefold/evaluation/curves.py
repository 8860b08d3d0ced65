"""Metrics and curves that come from how scores order the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samefold.arrays import Bools, Floats, Ints
from samefold.evaluation.predictions import Predictions

MOST_CURVE_POINTS = 400


@dataclass(frozen=True)
class Ranking:
    """What is called positive at each distinct score, from the highest down."""

    thresholds: Floats
    tp: Floats
    fp: Floats
    places: Ints
    """Each row's index into the distinct scores."""

    @property
    def is_defined(self) -> bool:
        return bool(len(self.tp) and self.tp[-1] and self.fp[-1])

    def roc(self) -> tuple[Floats, Floats]:
        return np.r_[0, self.fp / self.fp[-1]], np.r_[0, self.tp / self.tp[-1]]

    def auc(self) -> float:
        if not self.is_defined:
            return np.nan
        heights = self.tp - np.diff(self.tp, prepend=0) / 2
        return float(np.diff(self.fp, prepend=0) @ heights / (self.tp[-1] * self.fp[-1]))

    def average_precision(self) -> float:
        if not self.is_defined:
            return np.nan
        return float(np.diff(self.tp, prepend=0) @ (self.tp / (self.tp + self.fp)) / self.tp[-1])


def rank_scores(is_positive: Bools, scores: Floats) -> Ranking:
    """A NaN score, for a class that the model never met, ranks below all others."""
    negated, places = np.unique(-np.fmax(scores, -np.inf), return_inverse=True)
    tp = np.bincount(places, weights=is_positive).cumsum(dtype=float)
    return Ranking(-negated, tp, np.bincount(places).cumsum() - tp, places)


def rankings_of(predictions: Predictions, classes: Sequence[int]) -> list[Ranking]:
    """One per curve. With several classes, each pair of a row and a class is ranked."""
    if (every := predictions.ranking_scores) is None:
        return []
    truth, scores = predictions.actual[:, None] == classes, every[:, classes]
    curves = predictions.curve_slices()
    return [rank_scores(truth[curve].ravel(), scores[curve].ravel()) for curve in curves]


def roc_curves(predictions: Predictions) -> dict[int | None, tuple[Floats, Floats]]:
    """The mean ROC curve of each class, and under None the one whose area is the overall AUC."""
    curves: dict[int | None, tuple[Floats, Floats]] = {}
    for code in range(predictions.classes):
        rankings = rankings_of(predictions, [code])
        if defined := [ranking.roc() for ranking in rankings if ranking.is_defined]:
            curves[code] = mean_curve(defined)
    if curves:
        positive = predictions.positive
        curves[None] = mean_curve(list(curves.values())) if positive is None else curves[positive]
    return curves


def mean_curve(curves: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Average ROC curves vertically, keeping their steps, so the area is the mean of theirs."""
    grid = np.unique(np.concatenate([fpr for fpr, _ in curves]))
    if len(grid) > MOST_CURVE_POINTS:
        grid = np.linspace(0, 1, MOST_CURVE_POINTS)
    # At a repeated x, np.interp takes the last y: the top of a step, or mirrored, its foot.
    tops = np.mean([np.interp(grid, fpr, tpr) for fpr, tpr in curves], axis=0)
    feet = np.mean([np.interp(-grid, -fpr[::-1], tpr[::-1]) for fpr, tpr in curves], axis=0)
    return np.repeat(grid, 2), np.column_stack([feet, tops]).ravel()
