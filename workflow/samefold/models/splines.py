"""Quantiles of numeric columns, and splines of them. It is saved, and copied into MLflow models."""

from typing import Any, Self

import numpy as np
from scipy.interpolate import BSpline
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from samefold.arrays import Floats
from samefold.models.scaling import Standardised
from samefold.models.single_rows import pooled_in_order

DEGREE, KNOTS, QUANTILES = 2, 4, 101
PIECES = KNOTS + DEGREE - 1
LEVELS = np.linspace(0, 1, QUANTILES)
BASIS = BSpline(np.arange(-DEGREE, KNOTS + DEGREE) / (KNOTS - 1), np.eye(PIECES), DEGREE)
CELLS_AT_ONCE = 1_000_000
# 200 MB. Beyond it, the training rows are given in single precision.
MOST_DOUBLES = 25_000_000


class Quantiles(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """scikit-learn's QuantileTransformer would keep single rows' values."""

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.n_features_in_, self.quantiles_ = X.shape[1], _quantiles(X)
        return self

    def transform(self, X: Floats) -> Floats:
        return _ranks(X, self.quantiles_)


class QuantileSplines(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Each column with its outliers drawn in, and B-splines of its quantile if it has 3 values.

    scikit-learn's SplineTransformer holds SciPy objects, whose stored form changes with SciPy.
    """

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.scaler_ = Standardised().fit(X)
        self.curved_ = np.flatnonzero(((X.min(axis=0) < X) & (X.max(axis=0) > X)).any(axis=0))
        self.quantiles_ = _quantiles(X)[self.curved_]
        return self

    def fit_transform(self, X: Floats, y: Any = None) -> Floats:
        self.fit(X)
        is_large = X.size + len(X) * PIECES * len(self.curved_) > MOST_DOUBLES
        return self._made(X, np.float32 if is_large else np.float64)

    def transform(self, X: Floats) -> Floats:
        return self._made(X, np.float64)

    def _made(self, X: Floats, dtype: Any) -> Floats:
        """Some columns at a time, as the result alone is six times the table."""
        width, step = X.shape[1], 1 + CELLS_AT_ONCE // (len(X) + 1)
        made = np.empty((len(X), width + PIECES * len(self.curved_)), dtype)
        straight, curves = made[:, :width], made[:, width:]
        for start in range(0, width, step):
            own = slice(start, start + step)
            standard = (X[:, own] - self.scaler_.mean_[own]) / self.scaler_.scale_[own]
            # Halved, so that one penalty suits both the straight and the curved parts.
            straight[:, own] = standard / np.hypot(1, standard / 3) / 2
            pieces = BASIS(_ranks(X[:, self.curved_[own]], self.quantiles_[own]))
            curves[:, start * PIECES : own.stop * PIECES] = pieces.reshape(len(X), -1)
        return made

    def get_feature_names_out(self, input_features: Any) -> Any:
        names = np.asarray(input_features, dtype=object)
        curves = [f"{name}_spline_{at}" for name in names[self.curved_] for at in range(PIECES)]
        return np.array([*names, *curves], dtype=object)


def _quantiles(X: Floats) -> Floats:
    places = (len(X) - 1) * LEVELS
    below, above = np.floor(places).astype(int), np.ceil(places).astype(int)
    low, high = np.empty((2, X.shape[1], QUANTILES))
    for at, column in enumerate(X.T):
        ordered = np.sort(pooled_in_order(np.sort(column)), kind="stable")  # Nearly in order.
        low[at], high[at] = ordered[below], ordered[above]
    # From the nearer side, so that rounding misses no value that many rows share.
    share, width = places - below, high - low
    return _as_typed(np.where(share < 0.5, low + width * share, high - width * (1 - share)))


def _as_typed(values: Floats) -> Floats:
    """A mean of 5.1000000000000005 becomes 5.1, which a spreadsheet and a reader take it for."""
    scale = 10.0 ** (11 - np.floor(np.log10(np.abs(values).clip(1e-11, 1e11))))
    short = np.round(values * scale) / scale
    return np.where(np.abs(short - values) <= 1e-14 * np.abs(values), short, values)


def _ranks(X: Floats, quantiles: Floats) -> Floats:
    ranks = np.empty(X.shape, order="F")
    for at, column in enumerate(X.T):
        ranks[:, at] = np.interp(column, quantiles[at], LEVELS)
    # From both sides, so that a value that many rows share gets their middle rank.
    for at in np.flatnonzero((quantiles[:, 1:] <= quantiles[:, :-1]).any(axis=1)).tolist():
        falling = np.interp(-X[:, at], -quantiles[at, ::-1], LEVELS)
        ranks[:, at] = (ranks[:, at] + 1 - falling) / 2
    return ranks
