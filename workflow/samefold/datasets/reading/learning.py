"""Learn the schema of a table that has been read."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import in_order
from samefold.datasets.rare import rare_values
from samefold.datasets.reading.cells import GAPS
from samefold.datasets.reading.levels import TRUTH_WORDS, describe_unlisted
from samefold.datasets.reading.scale import usual_range
from samefold.datasets.schema import ColumnSchema, Schema

# They name nobody, and new rows would be misread without them.
ALWAYS_LISTED = {*(marker.lower() for marker in GAPS), "none", *TRUTH_WORDS}


def schema_of(dataset: Dataset) -> Schema:
    """Generated data was never read, and groups may have been found since the table was."""
    if dataset.schema and dataset.groups is None:
        return dataset.schema
    roles = {column.name: ColumnSchema(column.role) for column in dataset.columns}
    schema = dataset.schema or Schema(roles)
    return with_values(schema, dataset.features, dataset.classes, dataset.groups)


def with_values(
    schema: Schema, features: pd.DataFrame, classes: tuple[str, ...], groups: Ints | None
) -> Schema:
    columns = dict(schema.columns)
    for name in schema.names("target"):
        columns[name] = replace(columns[name], levels=classes)
    for name in features.columns:
        columns[name] = _described(columns[name], features[name], groups)
    return replace(schema, columns=columns)


def _described(column: ColumnSchema, values: "pd.Series[Any]", groups: Ints | None) -> ColumnSchema:
    column = replace(column, has_missing=bool(values.hasnans))
    if column.role == "categorical":
        return _with_levels(column, values, groups)
    if column.role != "numeric":
        return replace(column, codes={})
    numbers = values.to_numpy()
    is_truth = ((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all()
    return replace(column, is_truth=bool(is_truth), usual=usual_range(numbers))


def _with_levels(
    column: ColumnSchema, values: "pd.Series[str]", groups: Ints | None
) -> ColumnSchema:
    rare = {value for value in rare_values(values, groups) if value.lower() not in ALWAYS_LISTED}
    listed = set(pd.Series(values.unique()).dropna().tolist()) - rare
    return replace(
        column,
        levels=tuple(in_order(listed)),
        codes={code: label for code, label in column.codes.items() if label in listed},
        unlisted=describe_unlisted(values, rare) if rare else None,
    )
