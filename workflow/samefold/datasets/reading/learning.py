"""Learn the schema of a table that has been read."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import in_order
from samefold.datasets.reading.scale import usual_range
from samefold.datasets.schema import ColumnSchema, Schema


def schema_of(dataset: Dataset) -> Schema:
    """Generated data was never read, so there its values say all."""
    roles = {column.name: ColumnSchema(column.role) for column in dataset.columns}
    return dataset.schema or with_values(Schema(roles), dataset.features, dataset.classes)


def with_values(schema: Schema, features: pd.DataFrame, classes: tuple[str, ...]) -> Schema:
    columns = dict(schema.columns)
    for name in schema.names("target"):
        columns[name] = replace(columns[name], levels=classes)
    for name in features.columns:
        columns[name] = _described(columns[name], features[name])
    return replace(schema, columns=columns)


def _described(column: ColumnSchema, values: "pd.Series[Any]") -> ColumnSchema:
    column = replace(column, has_missing=bool(values.hasnans))
    if column.role == "categorical":
        return replace(column, levels=tuple(in_order(pd.Series(values.unique()).dropna().tolist())))
    if column.role != "numeric":
        return column
    numbers = values.to_numpy()
    is_truth = ((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all()
    return replace(column, is_truth=bool(is_truth), usual=usual_range(numbers))
