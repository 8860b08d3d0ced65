"""Turn dates into numbers. It is saved, and copied into MLflow models."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from samefold.arrays import Floats

# Each cycle's length in days, and the day on which one began. 1 January 1970 was a Thursday.
CYCLES = {"season": (365.2425, 0), "weekday": (7, -3), "hour": (1, 0)}
SATURDAY = 5
# Ranks jump at a value that many rows share, so equal parts must be equal on every machine.
DECIMALS = 8


def days_of(dates: "pd.Series[Any]") -> Floats:
    """Since 1970, with NaN for a missing date."""
    return np.asarray(
        (dates.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    )


def are_times_of_day(days: Floats) -> bool:
    """A time of day without a date is read as one on 1 January 1970."""
    return not ((days < 0) | (days >= 1)).any()


def part_of(days: Floats, cycle: str) -> Floats:
    """The day of the year or of the week, or the hour, each from 0."""
    length, start = CYCLES[cycle]
    return days % 1 * 24 if cycle == "hour" else (np.floor(days) - start) % length


class DateParts(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`parts` are (column, "trend"), (column, a cycle) or (column, "since", an earlier column).

    On a circle, December lies beside January and 23:00 beside 0:00, which a tree does not need.
    """

    def __init__(self, parts: Sequence[Sequence[Any]], on_circles: bool = False) -> None:
        self.parts = parts
        self.on_circles = on_circles

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.names_ = list(self._columns(X))
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        return np.column_stack(list(self._columns(X).values())).round(DECIMALS)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(self.names_, dtype=object)

    def _columns(self, X: pd.DataFrame) -> dict[str, Floats]:
        days, made = {name: days_of(column) for name, column in X.items()}, {}
        for name, part, *earlier in self.parts:
            if part == "trend":
                made[f"{name}"] = days[name]
            elif part == "since":
                made[f"days from {earlier[0]} to {name}"] = days[name] - days[earlier[0]]
            elif not self.on_circles:
                made[f"{part} of {name}"] = part_of(days[name], part)
            else:
                values = part_of(days[name], part)
                angles = 2 * np.pi * values / (24 if part == "hour" else CYCLES[part][0])
                made[f"{part} of {name} (sine)"] = np.sin(angles)
                made[f"{part} of {name} (cosine)"] = np.cos(angles)
                if part == "weekday":
                    made[f"weekend of {name}"] = np.floor(values / SATURDAY)
        return made
