"""Why a saved model gives a row its probability: as numbers, and in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.schema import Schema
from samefold.datasets.units import with_unit
from samefold.evaluation.periods import Calendar
from samefold.export.background import background_of
from samefold.export.predictor import Predictor
from samefold.export.shapley import shapley_values
from samefold.messages import UserError, quoted
from samefold.models.dates import days_of
from samefold.naming import numbered

MOST_COLUMNS = 1000
BASE = "base"
LONGEST_VALUE = 40
# It would be written as 0.0 points.
NEGLIGIBLE = 0.0005


@dataclass(frozen=True)
class Reasons:
    features: pd.DataFrame
    classes: Ints
    """For each row, the class whose probability is explained."""
    base: Floats
    values: Floats

    def as_frame(self) -> pd.DataFrame:
        names = list(self.features.columns)
        own = next(name for name in numbered(BASE) if name not in [BASE, *names])
        names = [own if name == BASE else name for name in names]
        return pd.DataFrame(np.c_[self.base, self.values], columns=[BASE, *names])

    def in_words(self, predictor: Predictor, count: int) -> pd.DataFrame:
        """The strongest first. A row with fewer reasons has missing values."""
        model, count = predictor.classifier, min(count, self.values.shape[1])
        leading = np.argsort(-np.abs(self.values), axis=1, kind="stable")[:, :count]
        words = np.full(leading.shape, None, dtype=object)
        for place, (name, column) in enumerate(self.features.items()):
            rows, ranks = np.nonzero(
                (leading == place) & (abs(self.values[:, [place]]) >= NEGLIGIBLE)
            )
            subjects = _subjects(str(name), column.iloc[rows], predictor.schema)
            for row, rank, subject in zip(rows, ranks, subjects, strict=True):
                code, change = self.classes[row], self.values[row, place]
                what = f"the probability of {quoted(model.classes_[code])}"
                what = "the risk" if code == model.positive_ else what
                words[row, rank] = f"{subject} {in_points(change, what)}"
        return pd.DataFrame(words, columns=[f"reason_{at + 1}" for at in range(count)], dtype="str")


def reasons_for(predictor: Predictor, features: pd.DataFrame, label: int | None = None) -> Reasons:
    """Of the class `label`, or else the positive one, or with more classes the predicted one."""
    if features.shape[1] > MOST_COLUMNS:
        raise UserError(
            f"Reasons are given for up to {MOST_COLUMNS:,} columns, and this model takes "
            f"{features.shape[1]:,}. A model with `select` keeps fewer."
        )
    model, background = predictor.classifier, made_up_rows(predictor)
    code = model.positive_ if label is None else label
    classes = np.full(len(features), code or 0)
    if code is None and len(features):
        classes = model.respond(features, needs_scores=False).predicted
    values = shapley_values(model.chances, features, background, classes)
    return Reasons(features, classes, model.chances(background).mean(axis=0)[classes], values)


def made_up_rows(predictor: Predictor) -> pd.DataFrame:
    if (stored := predictor.stored("background", "the made-up rows that reasons need")) is None:
        raise UserError(
            "This model refuses rows whose values come from several rows, and reasons need those."
        )
    return background_of(stored, predictor.schema)


def in_points(change: float, what: str) -> str:
    points = f"{abs(100 * change):.{int(abs(change) < 0.0095)}f}"
    return f"{'raises' if change > 0 else 'lowers'} {what} by {points} point{'s' * (points != '1')}"


def _subjects(name: str, column: "pd.Series[Any]", schema: Schema) -> list[str]:
    """Such as "age 71", in the column's own unit."""
    trained = schema.columns[name]

    def written(value: Any) -> str:
        if trained.role == "date":
            day = days_of(pd.Series([value]))
            return Calendar.finest(day).written(day[0])
        if trained.role != "numeric":
            return quoted(
                value if len(value) <= LONGEST_VALUE else f"{value[: LONGEST_VALUE - 1]}…"
            )
        return with_unit(value, trained.unit)

    return [f"a missing {name}" if pd.isna(x) else f"{name} {written(x)}" for x in column]
