"""Tell categories apart without spelling them out. It is saved, and copied into MLflow models."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

PREFIX = "rare "


def digests(values: Any) -> NDArray[np.uint64]:
    """Of their text, as pandas's hash of a number can be reversed."""
    values = pd.Index(values)
    # A whole number may come as a float.
    texts = (
        (values.astype(float) if values.dtype.kind in "iuf" else values).astype("str").fillna("")
    )
    return pd.util.hash_array(texts.to_numpy(dtype=object), categorize=False)


class Pseudonyms(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """In each column of `readable`, all values but those listed become digests."""

    def __init__(self, readable: Mapping[Any, Sequence[Any]]) -> None:
        self.readable = readable

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.feature_names_in_, self.n_features_in_ = np.asarray(X.columns, object), X.shape[1]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = X.copy(deep=False)
        for name, readable in self.readable.items():
            codes, values = pd.factorize(X[name])
            names = np.array([*map(str, values), np.nan], dtype=object)
            hidden = np.flatnonzero(~pd.Index(values, dtype=object).isin(readable))
            names[hidden] = [
                f"{PREFIX}{each >> 32:08x}" for each in digests(values[hidden]).tolist()
            ]
            X[name] = pd.Series(names[codes], X.index, dtype=object)
        return X
