"""Values that stand for a column in a saved model or a report, and are no single row's."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.rare import LEAST_ROWS, are_rare

MOST_ROWS, MOST_CELLS, LEAST_SAMPLE = 20_000, 4_000_000, 200


def some_rows(features: pd.DataFrame, most: int = MOST_ROWS) -> Ints:
    """At random and in order, fewer of a wide table. The same table gives the same rows."""
    most = min(most, max(MOST_CELLS // max(features.shape[1], 1), LEAST_SAMPLE))
    if len(features) <= most:
        return np.arange(len(features))
    return np.sort(np.random.default_rng(0).choice(len(features), most, replace=False))


def sample_of(data: Dataset, rows: Ints) -> tuple[pd.DataFrame, Ints | None, Floats]:
    """The features, the groups and the sampling weights."""
    weights = np.ones(len(rows)) if data.sample_weights is None else data.sample_weights[rows]
    return data.features.iloc[rows], None if data.groups is None else data.groups[rows], weights


def at_shares(totals: NDArray[Any], shares: Floats) -> Ints:
    """The places at which the running total reaches each share."""
    return np.asarray(np.searchsorted(totals.cumsum()[:-1], shares * totals.sum()))


def middles(count: int) -> Floats:
    """Of so many equal parts of the range from 0 to 1."""
    return (np.arange(count) + 0.5) / count


def quantiles(
    column: "pd.Series[Any]", shares: Floats, groups: Ints | None, weights: Floats
) -> Any:
    """Of numbers or dates. A rare value gives way to the mean of the five values around it."""
    codes, distinct = pd.factorize(column, sort=True)
    if (is_known := codes >= 0).sum() < LEAST_ROWS:
        return column.array.take([-1] * len(shares), allow_fill=True)
    places = at_shares(np.bincount(codes[is_known], weights[is_known]), shares)
    is_rare = are_rare(codes, len(distinct), groups) | (np.bincount(codes[is_known]) < LEAST_ROWS)
    starts = (places - LEAST_ROWS // 2).clip(0, max(len(distinct) - LEAST_ROWS, 0))
    around = starts[:, None] + np.arange(min(LEAST_ROWS, len(distinct)))
    values: Any = distinct.to_numpy()
    means = values[starts] + (values[around] - values[starts, None]).mean(axis=1)
    if column.dtype.kind == "M":
        has_times = (values != values.astype("datetime64[D]")).any()
        means = means.astype("datetime64[s]" if has_times else "datetime64[D]")
    return pd.array(np.where(is_rare[places], means.astype(values.dtype), values[places]))
