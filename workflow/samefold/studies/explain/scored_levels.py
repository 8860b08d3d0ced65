"""Bins for a column that has none of its own: those of a score that other rows' classes give."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import OneHotEncoder

from samefold.arrays import Ints
from samefold.datasets.dataset import Dataset
from samefold.models.target_encoding import SMOOTHING, keys_of
from samefold.models.words import recurring_terms

FOLDS = 5
RANGES = 10
LevelsFor = Callable[[Ints], Ints]
"""From the rows' classes, so that shuffled classes tell what chance alone gives."""


def scored_levels(dataset: Dataset, name: str, bins: int, seed: int) -> LevelsFor:
    """A row's score sums how far the classes of each of its terms depart from the usual ones."""
    terms = sparse.csr_array(_terms(dataset, name), dtype=float)
    units = np.arange(len(dataset.target)) if dataset.groups is None else dataset.groups
    folds = np.random.default_rng(seed).permutation(units.max() + 1)[units] % FOLDS
    # A long text is not surer for its length.
    scaled = terms.multiply(1 / np.sqrt(terms.sum(axis=1).clip(1))[:, None]).tocsr()
    parts = []
    for is_tested in (folds == fold for fold in np.unique(folds)):
        if (others := terms[~is_tested]).shape[0]:
            shares = others.multiply(1 / (others.sum(axis=0) + SMOOTHING)).T.tocsr()
            parts.append((is_tested, scaled[is_tested], shares))

    def levels_for(target: Ints) -> Ints:
        is_of = np.eye(len(dataset.classes))[target]
        scores = np.zeros_like(is_of)
        for is_tested, own, shares in parts:
            scores[is_tested] = own @ (
                shares @ (is_of[~is_tested] - is_of[~is_tested].mean(axis=0))
            )
        steps = max(1, bins // len(dataset.classes))
        strength = equal_bins(pd.Series(scores.max(axis=1)), steps).to_numpy(dtype=np.int64)
        return np.asarray(scores.argmax(axis=1) * steps + strength)

    return levels_for


def equal_bins(values: "pd.Series[Any]", bins: int) -> "pd.Series[float]":
    """Equally full, with equal values in the same."""
    return (values.rank() - 0.5) * bins // values.count()


def _terms(dataset: Dataset, name: str) -> Any:
    """Whether each row has each word of a text, each part of a date, or each value of a code."""
    column = dataset.features[name]
    if name in dataset.names("text"):
        return recurring_terms(column)
    parts: list[Any] = [pd.factorize(keys_of(column))[0]]
    if name in dataset.names("date"):
        parts += [column.dt.month, column.dt.day_of_week, column.dt.hour]
    if name not in dataset.names("categorical"):
        parts.append(equal_bins(column, RANGES))
    return OneHotEncoder().fit_transform(np.column_stack(parts))
