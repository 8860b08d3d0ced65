"""The columns that `subgroups` names. They are looked up late, so naming one refits nothing."""

from typing import Any

import pandas as pd

from samefold.config import DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import find_columns
from samefold.messages import UserError, quoted


def subgroup_columns(dataset: Dataset, spec: DatasetSpec) -> pd.DataFrame:
    """By position and under the table's names: float64 or str, with NaN for a gap."""
    names = find_columns(spec.subgroups, [column.name for column in dataset.columns], "subgroups")
    return pd.DataFrame({name: _values(dataset, name) for name in names})


def _values(dataset: Dataset, name: str) -> "pd.Series[Any]":
    if name in dataset.names("target"):
        raise UserError(f"subgroups: {quoted(name)} is the target. Name another column.")
    if name in dataset.names("group"):
        return dataset.carried["group"]
    if name in dataset.features:
        return dataset.features[name]
    if name not in dataset.unused:
        raise UserError(f"subgroups: {quoted(name)} is left out of the generated data.")
    return dataset.unused[name]
