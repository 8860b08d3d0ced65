"""The columns that `subgroups` names. They are looked up late, so naming one refits nothing."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from samefold.config import FileLayout
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import find_columns, matches
from samefold.datasets.reading.cells import GAPS
from samefold.datasets.reading.dates import read_dates
from samefold.datasets.reading.faults import Faults
from samefold.datasets.reading.kinds import classify
from samefold.datasets.reading.learning import schema_of
from samefold.datasets.reading.levels import unify
from samefold.datasets.reading.numbers import read_columns
from samefold.datasets.reading.settings import setting
from samefold.datasets.reading.table import read_table
from samefold.datasets.schema import Schema
from samefold.messages import UserError, quoted

NO_SUBGROUPS = {"target": "the target", "weight": "the weight", "follow_up": "the follow-up time"}


def subgroup_columns(
    dataset: Dataset,
    subgroups: Sequence[str],
    categorical: Sequence[str] = (),
    absent_ok: bool = False,
) -> pd.DataFrame:
    """By position and under the table's names: numbers, dates or categories, as features."""
    known = [column.name for column in dataset.columns]
    wanted = [name for name in subgroups if not absent_ok or matches(name, known)]
    names = find_columns(wanted, known, "subgroups")
    return pd.DataFrame({name: _values(dataset, name, categorical) for name in names})


def _values(dataset: Dataset, name: str, categorical: Sequence[str]) -> "pd.Series[Any]":
    [role] = [column.role for column in dataset.columns if column.name == name]
    if role in NO_SUBGROUPS:
        raise UserError(f"subgroups: {quoted(name)} is {NO_SUBGROUPS[role]}. Name another column.")
    if role in ("group", "centre"):
        return dataset.carried[role]
    if name in dataset.names("text"):
        raise _free_text(name)
    if name in dataset.features:
        return dataset.features[name]
    if name not in dataset.unused:
        raise UserError(f"subgroups: {quoted(name)} is left out of the generated data.")
    return _as_a_feature(dataset.unused[name], categorical, schema_of(dataset))


def _free_text(name: str) -> UserError:
    return UserError(
        f"subgroups: {quoted(name)} is free text, which has no subgroups to compare. Name another "
        f"column, or read this one as categories with {setting('categorical', [name])}."
    )


def _as_a_feature(
    text: "pd.Series[str]", categorical: Sequence[str], schema: Schema
) -> "pd.Series[Any]":
    """Typed as it would be if it were one. What is no number or date is a category."""
    name = str(text.name)
    # Its gaps are known, so what is left of the usual markers is a level.
    layout = FileLayout(not_missing=tuple(GAPS))
    [cells] = read_table(text.to_frame(), layout, ()).columns.values()
    is_named = any(matches(given, [name]) for given in categorical)
    role = "categorical" if is_named else classify(cells, None).role
    if role == "text":
        raise _free_text(name)
    if role == "date" and (dates := read_dates({name: cells}, {}, Faults())):
        return pd.Series(dates[name].values)
    if role == "numeric":
        numbers, _ = read_columns([cells], schema.layout.decimal, None, Faults())
        if numbers:
            return pd.Series(numbers[cells.name].values)
    return unify(cells.series(), schema.letter_case, cells)[0]
