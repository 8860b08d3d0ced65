"""Columns that name or number the rows."""

import numpy as np
import pandas as pd

from samefold.checks.findings import Finding, Setup
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.settings import setting
from samefold.messages import quoted

LEAST_ROWS = 15
# Row numbers have gaps where rows were deleted.
WIDEST_SPAN = 1.5


def check_identifiers(setup: Setup) -> list[Finding]:
    dataset = setup.dataset
    found: list[Finding] = []
    for column in dataset.columns:
        if column.is_identifier:
            evidence = _variety(dataset.unused[column.name])
            message = "{} names the rows ({}), so no model sees it. Confirm with {}."
        elif (
            column.role in ("numeric", "categorical")
            and not column.is_score
            and (evidence := _identifies(dataset.features[column.name]) or "")
        ):
            message = (
                "{} seems to identify the rows ({}), yet it is a feature. Models can "
                "learn the order of the rows from it. Unless it is a measurement, set {}."
            )
        else:
            continue
        said = message.format(quoted(column.name), evidence, setting("drop", [column.name]))
        found.append(("warning", column.name, said))
    return found or [("passed", None, "No feature looks like a row identifier.")]


def row_numbers(dataset: Dataset) -> dict[str, str]:
    """The numeric features that only number the rows, each with the evidence."""
    numeric = (
        each.name for each in dataset.columns if each.role == "numeric" and not each.is_score
    )
    return {name: found for name in numeric if (found := _identifies(dataset.features[name]))}


def _variety(column: pd.Series) -> str:
    return f"{column.nunique():,} different values in {len(column):,} rows"


def _identifies(column: pd.Series) -> str | None:
    rows = len(column)
    if rows < LEAST_ROWS:
        return None
    if column.dtype != "float64":
        return _variety(column) if column.nunique() >= 0.9 * rows else None
    values = column.to_numpy()
    is_dense = rows - 1 <= np.ptp(values) < WIDEST_SPAN * rows
    if is_dense and (values == np.round(values)).all() and column.is_unique:
        return f"whole numbers from {values.min():.0f} to {values.max():.0f}, each used once"
    return None
