"""Read a user's table into a data set."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samefold.config.datasets import DatasetSpec, FileLayout, Reading, Resampling
from samefold.datasets.dataset import MOST_LEVELS, Column, Dataset, Role
from samefold.datasets.labels import find_column, find_columns, numbered
from samefold.datasets.reading.advice import advising, for_config, reworded
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.dates import Dates, about_serial_dates, are_dates, read_dates
from samefold.datasets.reading.design import (
    FoundGroup,
    labelled_rows,
    read_folds,
    read_groups,
    read_target,
    read_times,
)
from samefold.datasets.reading.faults import Faults
from samefold.datasets.reading.gaps import column_gaps, learnt_gaps, table_gaps
from samefold.datasets.reading.kinds import classify
from samefold.datasets.reading.learning import with_values
from samefold.datasets.reading.levels import unify
from samefold.datasets.reading.numbers import Numbers, read_columns
from samefold.datasets.reading.table import Source, read_table
from samefold.datasets.schema import FEATURE_ROLES, ColumnSchema, DateStyle, Gaps, Schema
from samefold.messages import UserError, listing, quoted

# Row numbers and sheets describe one file. The other settings describe how such files are written.
CARRIED_OVER = {"header", "columns", "separator", "decimal", "encoding"}
ROLE_KEYS: dict[str, Role] = {
    "numeric": "numeric",
    "categorical": "categorical",
    "dates": "date",
    "text": "text",
}


def read_dataset(spec: DatasetSpec, resampling: Resampling) -> Dataset:
    return read_source(Path(str(spec.path)), spec, resampling)


def read_source(source: Source, spec: Reading, resampling: Resampling) -> Dataset:
    with advising(wording := for_config(spec)):
        return reworded(_read(source, spec, resampling), wording)


def _read(source: Source, spec: Reading, resampling: Resampling) -> Dataset:
    table = read_table(source, spec, [str(spec.target)], [*spec.categorical, *spec.text])
    names = list(table.columns)
    target_name = find_column(str(spec.target), names, "target")
    group_name = spec.group and _other_column(spec.group.column, names, "group", target_name)
    block_name = resampling.column and _other_column(
        resampling.column, names, "resampling", target_name
    )
    time_name = block_name if resampling.method == "time" else None
    forced = _forced_roles(spec, names)

    labelled = labelled_rows(table, target_name)
    cells, faults = labelled.cells, Faults()
    columns = {target_name: Column(target_name, "target", labelled.unlabelled)}
    with faults.collected():
        is_categorical = forced.get(target_name) == "categorical"
        target, classes, note = read_target(cells[target_name], spec.letter_case, is_categorical)
        columns[target_name] = _noted(columns[target_name], note)

    carried = {}
    if spec.group and group_name:
        with faults.collected():
            carried["group"], note = read_groups(cells[group_name], spec.group, spec.letter_case)
        columns[group_name] = Column(group_name, "group", note=note if carried else None)
    if spec.id:
        name = _other_column(spec.id, names, "id", target_name)
        carried["id"], note = cells[name].series(), "identifies the rows"
        columns.setdefault(name, Column(name, "dropped", cells[name].missing, note))
    for score in spec.scores:
        name = _other_column(score, names, "score", target_name)
        note = "existing predictions, which no other model sees"
        columns[name] = Column(name, "numeric", note=note, is_score=True)
    wanted = set(find_columns(spec.features, names, "features") or names)
    wanted -= set(find_columns(spec.drop, names, "drop"))
    formats: dict[str, str | None] = dict.fromkeys(names, spec.date_format)
    is_dated = bool(time_name and _is_timed_by_dates(cells[time_name], forced, spec, resampling))
    if block_name:
        formats[block_name] = resampling.date_format or spec.date_format
        # A date's season, weekday and hour come again in later rows. A running number does not.
        role: Role = "date" if is_dated and block_name in wanted else "dropped"
        note = "orders the rows in time" if time_name else "names the folds"
        columns.setdefault(block_name, Column(block_name, role, note=note))
    columns |= _namesakes(cells, columns)
    for name in (name for name in names if name not in columns):
        if name in wanted:
            columns[name] = classify(cells[name], forced.get(name), spec.date_format)
        else:
            columns[name] = Column(name, "dropped", cells[name].missing, "by the config")

    roles = {name: columns[name].role for name in names}
    roles |= {time_name: "date" if is_dated else "numeric"} if time_name else {}
    numeric = [cells[name] for name in names if roles[name] == "numeric"]
    numbers, number_notes = read_columns(numeric, spec.decimal, table.separator, faults)
    dates = read_dates({n: cells[n] for n in names if roles[n] == "date"}, formats, faults)
    blocks = None
    with faults.collected():
        if time_name in dates:
            blocks = read_times(cells[time_name], dates[time_name].instants)
        elif time_name in numbers:
            blocks = read_times(cells[time_name], numbers[time_name].values)
        elif block_name and not time_name:
            blocks = read_folds(cells[block_name])
    faults.refuse()

    features: dict[str, Any] = {}
    for name in names:
        column = replace(columns[name], label=cells[name].declared.label)
        if column.role == "numeric":
            features[name], column = numbers[name].values, _as_numeric(column, numbers[name])
        elif column.role == "categorical":
            features[name], column = _read_levels(cells[name], column, spec)
        elif column.role == "date":
            features[name] = dates[name].values
            missing = int(np.isnat(features[name]).sum())
            column = _noted(replace(column, missing=missing), dates[name].note)
        elif column.role == "text":
            features[name] = cells[name].series()
        columns[name] = column
    in_file_order = tuple(columns[name] for name in names)
    if not features:
        raise _nothing_to_learn_from(in_file_order)
    unused = {name: cells[name].series() for name in names if columns[name].role == "dropped"}
    groups = numbered(carried["group"])[0] if group_name else None
    if group_name and groups is not None and groups.max() + 1 == len(groups):
        unused[group_name] = cells[group_name].series()  # It may need a pattern.
    frame = pd.DataFrame(features)
    schema = _schema(spec, in_file_order, cells, numbers, dates)
    schema = replace(schema, separator=table.separator, is_frame=isinstance(source, pd.DataFrame))
    return Dataset(
        features=frame,
        target=target,
        classes=classes,
        rows=labelled.rows,
        columns=in_file_order,
        groups=groups,
        blocks=blocks,
        unused=pd.DataFrame(unused, index=pd.RangeIndex(len(target))),
        notes=(*table.notes, *number_notes, *labelled.notes),
        carried=pd.DataFrame(carried),
        left_out=labelled.left_out,
        precautions=labelled.precautions,
        schema=with_values(schema, frame, classes, groups),
    )


def _schema(
    spec: Reading,
    columns: tuple[Column, ...],
    cells: Mapping[str, Cells],
    numbers: Mapping[str, Numbers],
    dates: Mapping[str, Dates],
) -> Schema:
    everywhere, named = table_gaps(spec), column_gaps(spec, list(cells))
    learnt = {}
    for column in columns:
        name = column.name
        gaps = learnt_gaps(cells[name], everywhere, named.get(name, Gaps()))
        learnt[name] = ColumnSchema(column.role, gaps)
        # The labels of an identifier or a group would name people.
        if column.role in (*FEATURE_ROLES, "target"):
            labels = cells[name].declared.levels.items()
            learnt[name] = replace(
                learnt[name],
                codes={code: label for code, label in labels if code != label},
                decimal=numbers[name].decimal if name in numbers else None,
                unit=numbers[name].unit if name in numbers else None,
                dates=dates[name].style if name in dates else DateStyle(),
            )
    carried = spec.model_dump(include=CARRIED_OVER)
    layout = FileLayout(**carried, missing=everywhere.missing, not_missing=everywhere.not_missing)
    return Schema(
        learnt,
        layout,
        group=spec.group or None,
        is_group_found=isinstance(spec.group, FoundGroup),
        id=spec.id,
        letter_case=spec.letter_case,
    )


def _other_column(name: str, names: list[str], key: str, target: str) -> str:
    found = find_column(name, names, key)
    if found == target:
        raise UserError(f"{key}: {quoted(found)} is the target. Name another column.")
    return found


def _forced_roles(spec: Reading, names: list[str]) -> dict[str, Role]:
    keys: dict[str, str] = {}
    for key in ROLE_KEYS:
        for name in find_columns(getattr(spec, key), names, key):
            if keys.setdefault(name, key) != key:
                raise UserError(
                    f"{quoted(name)} is under both `{keys[name]}` and `{key}`. Keep one."
                )
    return {name: ROLE_KEYS[key] for name, key in keys.items()}


def _namesakes(cells: Mapping[str, Cells], taken: Mapping[str, Column]) -> dict[str, Column]:
    """A second column under the name of the target, or of the group, is likely to be its copy."""
    owners = {cells[name].heading: name for name in taken if cells[name].heading}
    return {
        name: Column(name, "dropped", each.missing, f"named as {quoted(owners[each.heading])} is")
        for name, each in cells.items()
        if name not in taken and each.heading in owners
    }


def _is_timed_by_dates(
    cells: Cells, forced: Mapping[str, Role], spec: Reading, resampling: Resampling
) -> bool:
    if resampling.date_format or cells.name in forced:
        return bool(resampling.date_format) or forced[cells.name] != "numeric"
    return not cells.is_mostly_numbers or are_dates(cells, spec.date_format)


def _as_numeric(column: Column, numbers: Numbers) -> Column:
    dates = None if numbers.unit else about_serial_dates(numbers.values, column.name)
    missing = int(np.isnan(numbers.values).sum())
    return _noted(replace(column, missing=missing), numbers.note, dates)


def _read_levels(cells: Cells, column: Column, spec: Reading) -> tuple["pd.Series[str]", Column]:
    values, note = unify(cells.series(), spec.letter_case, cells)
    notes = []
    if (levels := values.nunique()) > MOST_LEVELS:
        notes.append(f"{levels:,} categories")
    if cells.missing and (markers := list(filter(None, cells.distinct(~cells.present)))):
        notes.append(f"read as missing: {listing(map(quoted, markers))}")
    return values, _noted(column, *notes, note)


def _noted(column: Column, *notes: str | None) -> Column:
    return replace(column, note="; ".join(filter(None, [column.note, *notes])) or None)


def _nothing_to_learn_from(columns: tuple[Column, ...]) -> UserError:
    if len(columns) == 1:
        return UserError("The table has only the target, and no column to learn from.")
    dropped = [f"{quoted(item.name)} ({item.note})" for item in columns if item.role == "dropped"]
    reasons = f" Left out: {listing(dropped, 5)}." if dropped else ""
    return UserError(f"No column is left to learn from.{reasons}")
