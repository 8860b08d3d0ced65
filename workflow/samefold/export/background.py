"""Made-up rows that stand for the training table, against which a row's reasons are measured.

Each column holds its quantiles. They are lined up by a Gaussian copula, so the columns go together
as in the table, and yet each row is a random blend of all the table's.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.schema import ColumnSchema, Schema
from samefold.datasets.usual_values import at_shares, middles, quantiles, sample_of, some_rows
from samefold.evaluation.effects import Probabilities
from samefold.evaluation.levels import OTHER

ROWS, DRAWS = 32, 20
# Below this share, the rare categories are left out, as a user's estimator may refuse a new one.
MANY_RARE = 0.25
TYPES = {"numeric": "float64", "categorical": "str", "text": "str", "date": "datetime64[us]"}


def make_background(
    predict: Probabilities, data: Dataset, schema: Schema, mean: Floats
) -> dict[str, list[Any]]:
    """Of several draws, the one whose mean probabilities are nearest to the table's `mean`."""
    features, groups, weights = sample_of(data, rows := some_rows(data.features))
    blend = np.random.default_rng(0).normal(size=(DRAWS, ROWS, len(rows))) * np.sqrt(weights)
    columns = {}
    for name, column in features.items():
        values, keys = _values(
            column, schema.columns[str(name)], data.target[rows], groups, weights
        )
        ranks = keys.rank(na_option="bottom").to_numpy()
        places = (blend @ (ranks - np.average(ranks, weights=weights))).argsort().argsort()
        columns[name] = values.take(places.ravel())
    drawn = pd.DataFrame(columns)
    errors = np.abs(predict(drawn).reshape(DRAWS, ROWS, -1).mean(axis=1) - mean).max(axis=1)
    best = drawn.iloc[ROWS * errors.argmin() :][:ROWS]
    return {str(name): _plain(column) for name, column in best.items()}


def background_of(stored: Mapping[str, list[Any]], schema: Schema) -> pd.DataFrame:
    return pd.DataFrame(
        {name: pd.Series(stored[name], dtype=TYPES[schema.columns[name].role]) for name in stored}
    )


def _values(
    column: "pd.Series[Any]", trained: ColumnSchema, y: Ints, groups: Ints | None, weights: Floats
) -> tuple[Any, "pd.Series[Any]"]:
    """In order and with the missing ones last, and what puts the table's rows in that order."""
    # No text may be stored, so a text is measured against having none.
    known = (
        0 if trained.role == "text" else round(ROWS * np.average(column.notna(), weights=weights))
    )
    values, keys = column.array[:0], column
    if known and trained.role == "categorical":
        named = column.where(column.isin(trained.levels) | column.isna(), OTHER)
        totals = pd.Series(weights, column.index).groupby(named).sum()
        if OTHER not in trained.levels and totals.get(OTHER, 0) < MANY_RARE * totals.sum():
            totals = totals.drop(OTHER, errors="ignore")
        risks = pd.Series(y, column.index).groupby(named).mean().rank(method="first")
        totals = totals[risks[totals.index].sort_values().index]
        values = totals.index.array.take(at_shares(totals.to_numpy(), middles(known)))
        keys = named.map(risks)
    elif known:
        values = quantiles(column, middles(known), groups, weights)
    places = np.where(np.arange(ROWS) < known, np.arange(ROWS), -1)
    return pd.Series(values, dtype=column.dtype).array.take(places, allow_fill=True), keys


def _plain(column: "pd.Series[Any]") -> list[Any]:
    values = column.astype("str") if column.dtype.kind == "M" else column
    return values.astype(object).where(column.notna(), None).tolist()
