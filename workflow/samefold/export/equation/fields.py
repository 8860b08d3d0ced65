"""A saved model's columns as the fields of a form."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats
from samefold.datasets.reading.gaps import gap_ranges, table_gaps
from samefold.evaluation.effects import rounded
from samefold.evaluation.levels import MISSING, OTHER
from samefold.export.equation.equation import Field
from samefold.export.predictor import Predictor
from samefold.models.dates import are_times_of_day, days_of
from samefold.naming import numbered

UNITS = {"%": "0.5 means 50%", "duration": "seconds"}


def fields_of(predictor: Predictor, background: pd.DataFrame) -> list[Field]:
    return [_field(str(name), column, predictor) for name, column in background.items()]


def as_rows(fields: Sequence[Field], cases: Floats) -> pd.DataFrame:
    """What the model itself takes for these cases."""
    columns: dict[str, Any] = {}
    for field, values in zip(fields, cases.T, strict=True):
        if field.kind == "category":
            levels = pd.array([*field.choices[:-2], None, field.choices[-1]], dtype="str")
            columns[field.name] = levels.take(values.astype(int))
        elif field.kind == "number":
            columns[field.name] = values
        else:
            columns[field.name] = pd.to_datetime((values * 86_400).round(), unit="s").as_unit("us")
    return pd.DataFrame(columns)


def as_cases(fields: Sequence[Field], rows: pd.DataFrame) -> Floats:
    def numbers(field: Field, column: "pd.Series[Any]") -> Any:
        if field.kind == "category":
            places = pd.Index(field.choices[:-2]).get_indexer(pd.Index(column))
            return np.where(column.isna(), -2, places) % len(field.choices)
        return column if field.kind == "number" else days_of(column)

    return np.column_stack([numbers(field, rows[field.name]) for field in fields]).astype(float)


def _field(name: str, column: "pd.Series[Any]", predictor: Predictor) -> Field:
    schema, known = predictor.schema, column.dropna()
    trained = schema.columns[name]
    if trained.role == "categorical":
        levels = trained.levels
        extra = (next(x for x in numbered(word) if x not in levels) for word in (MISSING, OTHER))
        counts = known[known.isin(levels)].value_counts()
        typical = levels.index(str(counts.index[0])) if len(counts) else len(levels) + 1
        return Field(name, "category", typical, [*levels, *extra])
    values = np.sort(days_of(known) if trained.role == "date" else known.to_numpy(dtype=float))
    values = values if len(values) else np.zeros(1)
    if trained.role == "date":
        middle = float(np.floor(values[len(values) // 2] * 1440 + 1e-6) / 1440)
        if not (values % 1).any():
            return Field(name, "date", middle)
        return Field(name, "time" if are_times_of_day(values) else "datetime", middle)
    short = rounded(values)
    middle = float(short[np.abs(short - values[len(values) // 2]).argmin()])
    unit = UNITS.get(trained.unit or "", trained.unit) or "0 or 1" * trained.is_truth
    limits = predictor.reference.columns[name].limits if predictor.reference else None
    gaps = gap_ranges(table_gaps(schema.layout).then(trained.gaps), trained.decimal)
    return Field(name, "number", middle, unit=unit, limits=limits, gaps=gaps)
