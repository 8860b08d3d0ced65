"""Read rows to predict, with each column in the role that it had in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.config import FileLayout
from samefold.datasets.dataset import Role
from samefold.datasets.labels import find_column, matches, namesakes
from samefold.datasets.reading.cells import Cells, with_gaps_found
from samefold.datasets.reading.levels import align
from samefold.datasets.reading.numbers import read_columns
from samefold.datasets.reading.table import Source, read_table
from samefold.datasets.reading.trained import Trained
from samefold.datasets.units import about_unit
from samefold.messages import UserError, counted, listing, quoted


@dataclass(frozen=True)
class NewRows:
    """The rows that hold anything."""

    features: pd.DataFrame
    """Typed and ordered as in training."""
    rows: Ints
    """Each row's number among the table's rows, from 0. Empty ones count."""
    table: pd.DataFrame
    """All the file's columns, as the text that stands in them."""
    notes: tuple[str, ...]
    empty_rows: int = 0
    warnings: tuple[str, ...] = ()
    """What may make the predictions wrong."""


def read_new_rows(
    path: Source, layout: FileLayout, roles: Mapping[str, Role], levels: Mapping[str, Sequence[str]]
) -> NewRows:
    """Of `roles`, only the numeric and categorical columns are needed. A frame will do too."""
    return read_as_trained(path, Trained(layout, roles, levels))


def read_as_trained(source: Source, trained: Trained) -> NewRows:
    needed, categorical = trained.names("numeric", "categorical"), trained.names("categorical")
    table = read_table(source, trained.layout, needed, categorical, has_fixed_roles=True)
    cells = find_needed(needed, table.columns)
    features, notes, warnings = read_features(cells, trained, table.separator)
    text = {name: pd.Series(column.written, dtype="str") for name, column in table.columns.items()}
    rows = np.flatnonzero(table.filled)
    empty_rows = len(table.filled) - len(rows)
    return NewRows(features, rows, pd.DataFrame(text), (*table.notes, *notes), empty_rows, warnings)


def read_features(
    cells: Mapping[str, Cells], trained: Trained, separator: str | None
) -> tuple[pd.DataFrame, list[str], tuple[str, ...]]:
    """Of cells by their names in training: the features, notes, and warnings."""
    layout = trained.layout
    numeric = [cells[name] for name in trained.names("numeric")]
    numbers, number_notes = read_columns(numeric, layout.decimal, separator)
    notes, warnings = list(number_notes), []
    if (layout.columns or not layout.header) and not any(c.is_in_frame for c in cells.values()):
        notes.append("Columns are matched by position, so they must stand as they did in training.")
    features: dict[str, Any] = {}
    for name, column in cells.items():
        if trained.roles[name] == "numeric":
            read = numbers[column.name]
            features[name] = read.values
            notes += [f"Column {quoted(name)}: {read.note}."] if read.note else []
            if trained.units is not None and column.present.any():
                warnings.append(about_unit(name, trained.units.get(name), read.unit))
            continue
        levels = trained.levels.get(name, ())
        column = with_gaps_found(column, layout, levels)
        features[name], changes, unseen = align(column, levels, trained.codes.get(name, {}))
        notes += changes
        if unseen:
            unseen_levels = listing(map(quoted, unseen), 5)
            notes.append(f"Column {quoted(name)}: training never saw {unseen_levels}.")
    if empty := [quoted(name) for name, values in features.items() if pd.isna(values).all()]:
        notes.append(f"No row has a value for {listing(empty)}.")
    return pd.DataFrame(features), notes, tuple(filter(None, warnings))


def find_needed(needed: Sequence[str], columns: Mapping[str, Cells]) -> dict[str, Cells]:
    # A column that bears one needed name exactly cannot stand in for another.
    spare = sorted(columns.keys() - set(needed))
    if absent := [name for name in needed if name not in columns and not matches(name, spare)]:
        if len(same := namesakes(absent[0], spare)) > 1:
            raise UserError(
                f"{len(same)} columns are named {quoted(absent[0])}, and the model needs just one. "
                "Rename the others."
            )
        near = get_close_matches(absent[0], spare, n=1)
        hint = f" Is {quoted(near[0])} meant to be {quoted(absent[0])}?" if near else ""
        raise UserError(
            f"The table lacks {counted(len(absent), 'column')} that the model needs: "
            f"{listing(map(quoted, absent))}.{hint}"
        )
    return {
        name: columns[name if name in columns else find_column(name, spare, "table")]
        for name in needed
    }
