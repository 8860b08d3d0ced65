"""Read a user's table into a data set."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.config import DatasetSpec, Resampling
from samefold.datasets.dataset import MOST_LEVELS, Column, Dataset, Role
from samefold.datasets.labels import find_column, find_columns, numbered
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.design import read_folds, read_groups, read_target, read_times
from samefold.datasets.reading.kinds import classify
from samefold.datasets.reading.levels import unify
from samefold.datasets.reading.numbers import Notation, find_notation, read_numbers
from samefold.datasets.reading.settings import setting
from samefold.datasets.reading.table import Table, read_table
from samefold.messages import UserError, counted, listing, quoted


def read_dataset(spec: DatasetSpec, resampling: Resampling) -> Dataset:
    table = read_table(Path(str(spec.path)), spec, [str(spec.target)], spec.categorical)
    return dataset_of(table, spec, resampling)


def dataset_of(table: Table, spec: DatasetSpec, resampling: Resampling) -> Dataset:
    names = list(table.columns)
    target_name = find_column(str(spec.target), names, "target")
    group_name = spec.group and _other_column(spec.group.column, names, "group", target_name)
    block_name = resampling.column and _other_column(
        resampling.column, names, "resampling", target_name
    )
    forced = _forced_roles(spec, names)

    all_targets = table.columns[target_name]
    target_notes = _about_missing_targets(all_targets)
    # Popping frees each column as soon as its shorter copy exists.
    cells = {name: table.columns.pop(name).where(all_targets.present) for name in names}
    is_categorical = forced.get(target_name) == "categorical"
    target, classes, note = read_target(cells[target_name], spec.letter_case, is_categorical)
    columns = {target_name: Column(target_name, "target", all_targets.missing, note)}

    groups, carried = None, {}
    if spec.group and group_name:
        carried["group"], note = read_groups(cells[group_name], spec.group, spec.letter_case)
        groups = numbered(carried["group"])[0]
        columns[group_name] = Column(group_name, "group", note=note)
    if spec.id:
        name = _other_column(spec.id, names, "id", target_name)
        carried["id"] = cells[name].series()
        columns.setdefault(
            name, Column(name, "dropped", cells[name].missing, "identifies the rows")
        )
    for score in spec.scores:
        name = _other_column(score, names, "score", target_name)
        note = "existing predictions, which no other model sees"
        columns[name] = Column(name, "numeric", note=note, is_score=True)
    if block_name:
        note = "orders the rows in time" if resampling.method == "time" else "names the folds"
        columns.setdefault(block_name, Column(block_name, "dropped", note=note))
    columns |= _candidate_features(cells, spec, forced, columns)

    numeric = [cells[name] for name in names if columns[name].role == "numeric"]
    if block_name and _is_timed_by_numbers(cells[block_name], resampling):
        numeric.append(cells[block_name])
    notation = find_notation(numeric, spec.decimal, table.separator)
    blocks = _read_blocks(cells[block_name], resampling, notation) if block_name else None

    features = {}
    for name in names:
        if columns[name].role in ("numeric", "categorical"):
            features[name], columns[name] = _read_feature(
                cells[name], columns[name], notation, spec
            )
    in_file_order = tuple(columns[name] for name in names)
    if not features:
        raise _nothing_to_learn_from(in_file_order)
    unused = {name: cells[name].series() for name in names if columns[name].role == "dropped"}
    if group_name and groups is not None and groups.max() + 1 == len(groups):
        unused[group_name] = cells[group_name].series()  # It may need a pattern.
    left_out = {"listed under `skip_rows`": table.skipped, "no target": all_targets.missing}
    return Dataset(
        features=pd.DataFrame(features),
        target=target,
        classes=classes,
        rows=np.flatnonzero(all_targets.present),
        columns=in_file_order,
        groups=groups,
        blocks=blocks,
        unused=pd.DataFrame(unused, index=pd.RangeIndex(len(target))),
        notes=(*table.notes, *notation.notes, *target_notes),
        carried=pd.DataFrame(carried),
        left_out={reason: count for reason, count in left_out.items() if count},
    )


def _other_column(name: str, names: list[str], key: str, target: str) -> str:
    found = find_column(name, names, key)
    if found == target:
        raise UserError(f"{key}: {quoted(found)} is the target. Name another column.")
    return found


def _forced_roles(spec: DatasetSpec, names: list[str]) -> dict[str, Role]:
    roles: dict[str, Role] = dict.fromkeys(
        find_columns(spec.categorical, names, "categorical"), "categorical"
    )
    for name in find_columns(spec.numeric, names, "numeric"):
        if roles.setdefault(name, "numeric") != "numeric":
            raise UserError(f"{quoted(name)} is under both `numeric` and `categorical`. Keep one.")
    return roles


def _about_missing_targets(target: Cells) -> list[str]:
    if not target.present.any():
        raise UserError(f"The target {quoted(target.name)} has no value in any row.")
    if not target.missing:
        return []
    lines = "by position, " * target.is_in_frame + listing(target.lines[~target.present], 5)
    note = f"Left out for having no target: {counted(target.missing, 'row')} ({lines})."
    if markers := [text for text in target.distinct(~target.present) if text]:
        note += f" If {quoted(markers[0])} is a class, set {setting('not_missing', markers[:1])}."
    return [note]


def _candidate_features(
    cells: Mapping[str, Cells],
    spec: DatasetSpec,
    forced: Mapping[str, Role],
    taken: Mapping[str, Column],
) -> dict[str, Column]:
    names = list(cells)
    wanted = set(find_columns(spec.features, names, "features") or names)
    wanted -= set(find_columns(spec.drop, names, "drop"))
    return {
        name: classify(cells[name], forced.get(name), spec.rare_levels == "keep")
        if name in wanted
        else Column(name, "dropped", cells[name].missing, "by the config")
        for name in names
        if name not in taken
    }


def _is_timed_by_numbers(cells: Cells, resampling: Resampling) -> bool:
    return resampling.method == "time" and not resampling.date_format and cells.is_mostly_numbers


def _read_blocks(cells: Cells, resampling: Resampling, notation: Notation) -> Ints:
    if resampling.method == "time":
        return read_times(cells, resampling.date_format, notation.marks.get(cells.name))
    return read_folds(cells)


def _read_feature(
    cells: Cells, column: Column, notation: Notation, spec: DatasetSpec
) -> tuple["Floats | pd.Series[str]", Column]:
    values: Floats | pd.Series[str]
    notes = [column.note]
    if column.role == "numeric":
        values, note = read_numbers(cells, notation.marks[cells.name])
        column = replace(column, missing=int(np.isnan(values).sum()))
    else:
        values, note = unify(cells.series(), spec.letter_case, cells)
        if (levels := values.nunique()) > MOST_LEVELS:
            is_kept = spec.rare_levels == "keep"
            fate = (
                "too many for a column each" if is_kept else "of which the rarest share one column"
            )
            notes.append(f"{levels:,} levels, {fate}")
        if cells.missing and (markers := list(filter(None, cells.distinct(~cells.present)))):
            notes.append(f"read as missing: {listing(map(quoted, markers))}")
    return values, replace(column, note="; ".join(filter(None, [*notes, note])) or None)


def _nothing_to_learn_from(columns: tuple[Column, ...]) -> UserError:
    if len(columns) == 1:
        return UserError("The table has only the target, and no column to learn from.")
    dropped = [f"{quoted(item.name)} ({item.note})" for item in columns if item.role == "dropped"]
    reasons = f" Left out: {listing(dropped, 5)}." if dropped else ""
    return UserError(f"No column is left to learn from.{reasons}")
