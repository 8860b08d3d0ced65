"""Replace each category by its classes' shares. It is saved, and copied into MLflow models."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from samefold.arrays import Floats, Ints

# A category's own shares count for half once it has this many rows.
SMOOTHING = 10.0


class TargetEncoding(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A category of a single row or group is not kept, as its shares would tell that one's class.

    scikit-learn's TargetEncoder takes no folds in time order, and before 1.9 none by group.
    """

    __metadata_request__fit: ClassVar = {"groups": True, "splits": True}

    def fit(self, X: pd.DataFrame, y: Ints, groups: Ints | None = None, splits: Any = ()) -> Self:
        self.fit_transform(X, y, groups, splits)
        return self

    def fit_transform(
        self, X: pd.DataFrame, y: Ints, groups: Ints | None = None, splits: Sequence[Any] = ()
    ) -> Floats:
        """The test rows of each split are encoded from its training rows, and others from none."""
        classes = np.unique(y)
        self.classes_ = classes[1:] if len(classes) == 2 else classes
        self.feature_names_in_ = np.asarray(X.columns, dtype=object)
        is_of = (y[:, None] == self.classes_).astype(float)
        units = np.arange(len(y)) if groups is None else groups
        self.shares_, self.categories_, self.departures_, encoded = is_of.mean(axis=0), [], [], []
        for _, column in X.items():
            codes, categories = pd.factorize(column, sort=True, use_na_sentinel=False)
            # Each fold's own shares would give its test rows' classes away, so only departures
            # from them are taken.
            crossed = np.zeros_like(is_of)
            for split in splits:
                seen = codes[split.train], is_of[split.train], units[split.train]
                crossed[split.test] = _departures(*seen, len(categories))[codes[split.test]]
            encoded.append(self.shares_ + crossed)
            departures = _departures(codes, is_of, units, len(categories))
            is_kept = departures.any(axis=1)
            self.categories_.append(np.asarray(categories, dtype=object)[is_kept])
            self.departures_.append(departures[is_kept])
        return np.hstack(encoded)

    def transform(self, X: pd.DataFrame) -> Floats:
        encoded = []
        for place, (_, column) in enumerate(X.items()):
            codes, met = pd.factorize(column, use_na_sentinel=False)
            known = pd.Index(self.categories_[place], dtype=object)
            found = known.get_indexer(pd.Index(np.asarray(met, dtype=object), dtype=object))
            # The index -1, of an unknown category, finds the added row of zeros.
            encoded.append(np.pad(self.departures_[place], [(0, 1), (0, 0)])[found[codes]])
        return np.hstack([self.shares_ + departures for departures in encoded])

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        endings = [f"_{code}" for code in self.classes_] if len(self.classes_) > 1 else [""]
        names = [f"{name}{ending}" for name in self.feature_names_in_ for ending in endings]
        return np.array(names, dtype=object)


def _departures(codes: Ints, is_of: Floats, units: Ints, categories: int) -> Floats:
    """Of each category's shares from those of all rows, drawn towards 0."""
    centred = is_of - is_of.mean(axis=0)
    sums = np.column_stack([np.bincount(codes, column, categories) for column in centred.T])
    any_unit = np.zeros(categories, dtype=units.dtype)
    any_unit[codes] = units
    is_shared = np.bincount(codes[units != any_unit[codes]], minlength=categories) > 0
    weights = is_shared / (np.bincount(codes, minlength=categories) + SMOOTHING)
    return np.asarray(sums * weights[:, None], dtype=float)
