"""Quantiles of numeric columns, and splines of them. It is saved, and copied into MLflow models."""

from typing import Any, Self

import numpy as np
from scipy.interpolate import BSpline
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import StandardScaler

from samefold.arrays import Floats
from samefold.models.single_rows import pooled

DEGREE, KNOTS, QUANTILES = 2, 4, 101
PIECES = KNOTS + DEGREE - 1


class Quantiles(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """scikit-learn's QuantileTransformer would keep single rows' values."""

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.n_features_in_, self.quantiles_ = X.shape[1], _quantiles(X)
        return self

    def transform(self, X: Floats) -> Floats:
        return np.column_stack(_ranks(X, self.quantiles_))


class QuantileSplines(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Each column with its outliers drawn in, and B-splines of its quantile if it has 3 values.

    scikit-learn's SplineTransformer holds SciPy objects, whose stored form changes with SciPy.
    """

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.scaler_ = StandardScaler().fit(X)
        self.curved_ = np.flatnonzero([len(np.unique(column)) > 2 for column in X.T])
        self.quantiles_ = _quantiles(X)[self.curved_]
        return self

    def transform(self, X: Floats) -> Floats:
        standard, ranks = self.scaler_.transform(X), _ranks(X[:, self.curved_], self.quantiles_)
        knots = np.arange(-DEGREE, KNOTS + DEGREE) / (KNOTS - 1)
        basis = BSpline(knots, np.eye(PIECES), DEGREE)
        # Halved, so that one penalty suits both the straight and the curved parts.
        return np.hstack([standard / np.hypot(1, standard / 3) / 2, *map(basis, ranks)])

    def get_feature_names_out(self, input_features: Any) -> Any:
        names = np.asarray(input_features, dtype=object)
        curves = [f"{name}_spline_{at}" for name in names[self.curved_] for at in range(PIECES)]
        return np.array([*names, *curves], dtype=object)


def _quantiles(X: Floats) -> Floats:
    return np.quantile(pooled(X), np.linspace(0, 1, QUANTILES), axis=0).T


def _ranks(X: Floats, quantiles: Floats) -> list[Floats]:
    levels = np.linspace(0, 1, QUANTILES)
    # From both sides, so that a value that many rows share gets their middle rank.
    return [
        (np.interp(column, at, levels) + 1 - np.interp(-column, -at[::-1], levels)) / 2
        for column, at in zip(X.T, quantiles, strict=True)
    ]
