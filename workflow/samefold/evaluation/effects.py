"""How a model's probabilities change with a column: partial dependence (Friedman, 2001)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.rare import rare_values
from samefold.datasets.usual_values import at_shares, middles, quantiles, sample_of, some_rows
from samefold.evaluation.levels import as_written, is_category
from samefold.evaluation.periods import Calendar, is_date
from samefold.models.dates import days_of
from samefold.models.selection import strongest_columns
from samefold.models.training import Training

MOST_COLUMNS, MOST_CANDIDATES = 12, 40
ROWS, RANKED_ROWS, POINTS = 250, 1000, 10
# In one call of the model, whose encoders copy them. A wide table therefore gets fewer rows.
MOST_CELLS, LEAST_ROWS = 2_000_000, 25
Probabilities = Callable[[pd.DataFrame], Floats]
Grid = tuple[Any, list[str], list[float]]
"""The values, their texts, and their places on an axis."""


@dataclass(frozen=True)
class Effect:
    column: str
    at: list[str]
    """The values that all rows were given in turn, as text."""
    places: list[float]
    """Those on an axis: numbers, or days since 1970. Categories have none."""
    probabilities: list[list[float]]
    """By value and class."""
    is_date: bool = False
    unit: str | None = None
    is_partial: bool = False
    """Whether the column has further categories."""


def effects_of(predict: Probabilities, data: Dataset) -> list[Effect]:
    """For the columns, other than texts, that move the probabilities most."""
    names = [name for name in data.features.columns if name not in data.names("text")]
    features, groups, weights = sample_of(data, places := some_rows(data.features))
    if len(names) > MOST_CANDIDATES:
        known = Training(features[names], data.target[places], groups)
        names = strongest_columns(
            known.take(np.flatnonzero(data.is_known[places])), MOST_CANDIDATES
        )
    rows = _spread_over_the_risks(predict, features, weights)
    if len(names) > MOST_COLUMNS:
        names = _most_moving(predict, rows, names)
    coded = {column.name for column in data.columns if column.role == "numeric" and column.made_of}
    effects = []
    for name in names:
        column = features[name]
        has_levels = name in coded or is_category(column)
        values, at, on_axis = (
            _levels(column, groups) if has_levels else _grid(column, groups, weights)
        )
        if len(values) > 1:
            copies = rows.iloc[np.tile(np.arange(len(rows)), len(values))].reset_index(drop=True)
            copies[name] = values.repeat(len(rows))
            means = predict(copies).reshape(len(values), len(rows), -1).mean(axis=1)
            unit = data.schema.columns[name].unit if data.schema else None
            about = is_date(column), unit, has_levels and column.nunique() > len(values)
            effects.append(Effect(name, at, on_axis, means.tolist(), *about))
    return effects


def _spread_over_the_risks(predict: Probabilities, features: Any, weights: Floats) -> Any:
    """So that a few rows have the whole table's mean probability, also of a rare class."""
    size = min(ROWS, max(LEAST_ROWS, MOST_CELLS // (POINTS * features.shape[1])))
    if len(features) <= size and not np.ptp(weights):
        return features
    some = some_rows(features, RANKED_ROWS)
    scores = predict(features.iloc[some])
    order = some[np.lexsort((scores[:, scores.mean(axis=0).argmin()], scores.argmax(axis=1)))]
    return features.iloc[order[at_shares(weights[order], middles(size))]]


def _most_moving(predict: Probabilities, rows: pd.DataFrame, names: list[str]) -> list[str]:
    donors = np.random.default_rng(0).permutation(len(rows))
    copies = [rows.copy(deep=False) for _ in range(len(names) + 1)]
    for name, copy in zip(names, copies[1:], strict=True):
        copy[name] = rows[name].array.take(donors)
    at_once = max(POINTS, MOST_CELLS // rows.size)
    batches = (copies[start : start + at_once] for start in range(0, len(copies), at_once))
    predicted = [predict(pd.concat(batch, ignore_index=True)) for batch in batches]
    scores = np.concatenate(predicted).reshape(len(copies), -1)
    moves = np.abs(scores[1:] - scores[0]).mean(axis=1)
    return [names[at] for at in np.sort(np.argsort(-moves, kind="stable")[:MOST_COLUMNS])]


def _levels(column: "pd.Series[Any]", groups: Ints | None) -> Grid:
    values = column.value_counts().drop(rare_values(column, groups)).index[:POINTS].array
    return values, list(map(as_written, values)), []


def _grid(column: "pd.Series[Any]", groups: Ints | None, weights: Floats) -> Grid:
    values = pd.Series(quantiles(column, middles(POINTS), groups, weights)).dropna()
    if is_date(column):
        days = days_of(column)
        calendar = Calendar.hiding_rows(days, days_of(values), groups)
        starts = np.unique(calendar.start_of(days_of(values)))
        dates = (starts * 86_400).round().astype("datetime64[s]").astype("datetime64[us]")
        return dates, list(map(calendar.written, starts)), starts.tolist()
    numbers = rounded(values.to_numpy(dtype=float))
    if column.nunique() <= POINTS:  # The 1 of a rare yes or no lies beyond the last quantile.
        numbers = np.setdiff1d(column.dropna(), rare_values(column, groups).astype(float))
    return numbers, list(map(as_written, numbers)), numbers.tolist()


def rounded(numbers: Floats) -> Floats:
    """To three digits of their range, or of their own size where that is smaller."""
    if not (len(numbers) and np.ptp(numbers)):
        return numbers[:1]
    sizes = np.minimum(np.where(numbers, np.abs(numbers), np.inf), np.ptp(numbers))
    digits = 2 - np.floor(np.log10(sizes)).astype(int)
    return np.unique([round(*each) for each in zip(numbers.tolist(), digits.tolist(), strict=True)])
