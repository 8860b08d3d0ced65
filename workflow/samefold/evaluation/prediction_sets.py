"""The classes that cannot be ruled out: conformal prediction by class (Sadinle et al., 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samefold.arrays import Bools, Floats, Ints
from samefold.evaluation.predictions import Predictions

# A model keeps its cutoffs for these alone, and so no score that can be traced to a row.
COVERAGES = np.r_[np.arange(5, 1000, 5), 996:1000] / 1000
SHOWN = (0.8, 0.9, 0.95)
ROUNDING = 1e-9


@dataclass(frozen=True)
class Answers:
    """How the test rows fare at one coverage."""

    coverage: float
    single: float
    """The share of rows with one class left."""
    right: float
    """The share of those in which it is the true class."""
    never_ruled_out: list[int]


@dataclass(frozen=True)
class PredictionSets:
    cutoffs: list[list[float]]
    """By class and coverage: a lower score rules the class out."""
    answers: list[Answers]
    predicted: list[list[float]]
    """The classes' shares of the predictions, without the rows' weights and with them."""

    @classmethod
    def of(cls, tested: Predictions, groups: Ints | None) -> Self:
        """From out-of-fold predictions. `groups` is by position."""
        known = tested.known()
        scores = scores_or_votes(known.scores, known.predicted, known.classes)
        units = known.position if groups is None else groups[known.position]
        weights = known.weighted(np.ones(len(units)))
        cutoffs = [
            _cutoffs(scores[own, code], weights[own], units[own])
            for code in range(known.classes)
            for own in [known.actual == code]
        ]
        answers = []
        for coverage in SHOWN:
            at = cutoffs_at(cutoffs, coverage)
            is_single = sets_of(at, scores, known.predicted).sum(axis=1) == 1
            single, right = known.mean(is_single), known.predicted == known.actual
            share = known.mean(is_single & right) / single if single else np.nan
            answers.append(Answers(coverage, single, share, np.flatnonzero(np.isinf(at)).tolist()))
        totals = (np.bincount(tested.predicted, w, tested.classes) for w in (None, tested.weights))
        return cls(cutoffs, answers, [(each / each.sum()).tolist() for each in totals])


def scores_or_votes(scores: Floats | None, predicted: Ints, classes: int) -> Floats:
    """A model without scores gives its class 1 and the others 0."""
    return np.eye(classes)[predicted] if scores is None else np.nan_to_num(scores, nan=-np.inf)


def cutoffs_at(cutoffs: Sequence[Sequence[float]], coverage: float) -> Floats:
    """Each class's, for the next coverage that is stored."""
    place = int(np.searchsorted(COVERAGES, coverage - ROUNDING))
    return np.array([own[place] if place < len(COVERAGES) else -np.inf for own in cutoffs])


def sets_of(cutoffs: Floats, scores: Floats, predicted: Ints) -> Bools:
    """The predicted class always stays, so no set is empty or contradicts the prediction."""
    is_kept = scores >= cutoffs - ROUNDING
    is_kept[np.arange(len(scores)), predicted] = True
    return is_kept


def _cutoffs(scores: Floats, weights: Floats, units: Ints) -> list[float]:
    """The new row's whole unit counts as missed, which for plain rows is the usual n + 1."""
    if not len(scores):
        return [-np.inf] * len(COVERAGES)
    sizes, order = np.bincount(units, weights), np.argsort(scores)
    new, ordered = sizes @ sizes / sizes.sum(), weights[order]
    missed = (ordered.cumsum() - ordered + new) / (ordered.sum() + new)
    allowed = np.searchsorted(missed, 1 - COVERAGES + ROUNDING)
    return list(np.r_[-np.inf, scores[order]][allowed].tolist())
