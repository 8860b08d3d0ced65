"""Read a labelled table from elsewhere as the training table was read."""

from dataclasses import replace
from typing import Literal

import pandas as pd

from samefold.arrays import Ints
from samefold.config.datasets import Cohort
from samefold.datasets.dataset import Column, Dataset, Precaution
from samefold.datasets.labels import find_column, find_needed, namesakes, numbered
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.design import FoundGroup, labelled_rows, read_groups
from samefold.datasets.reading.levels import align
from samefold.datasets.reading.new_rows import read_features, read_new_table
from samefold.datasets.reading.table import Source
from samefold.datasets.schema import FEATURE_ROLES, ColumnSchema, Schema
from samefold.messages import UserError, listing, quoted


def read_cohort(source: Source, cohort: Cohort, schema: Schema) -> Dataset:
    """With training's features and classes. What `cohort` leaves unset is as in training.

    Training's group and identifier are left out where the table lacks them.
    """
    trained_target, needed = schema.columns[schema.target], schema.names(*FEATURE_ROLES)
    wanted = cohort.target or schema.target
    renamed = replace(schema, columns=schema.columns | {wanted: trained_target})
    table, warnings = read_new_table(source, renamed, cohort, [wanted, *needed])
    names = list(table.columns)
    target_name = find_column(wanted, names, "target")
    labelled = labelled_rows(table, target_name, schema)
    cells = labelled.cells
    target, target_notes = _read_classes(cells[target_name], trained_target)
    features, notes, doubts = read_features(table, cells, schema, is_kept=True)

    columns = {target_name: Column(target_name, "target", labelled.unlabelled)}
    carried = {}
    group = schema.group if cohort.group is None else cohort.group
    if group and schema.is_group_found and not cohort.group:
        group = FoundGroup(column=group.column, pattern=group.pattern)
    if group and (name := _found(group.column, names, "group", cohort)):
        carried["group"], note = read_groups(cells[name], group, schema.letter_case or "merge")
        columns[name] = Column(name, "group", note=note)
    if name := _found(cohort.id or schema.id, names, "id", cohort):
        carried["id"] = cells[name].series()
    for name, own in find_needed(needed, names).items():
        columns[own] = Column(name, schema.columns[name].role, int(features[name].isna().sum()))
    others = [name for name in names if name not in columns]
    columns |= {name: Column(name, "dropped", cells[name].missing) for name in others}
    misread = [Precaution("reading", None, warning) for warning in (*warnings, *doubts)]
    return Dataset(
        features=features,
        target=target,
        classes=trained_target.levels,
        rows=labelled.rows,
        columns=tuple(replace(columns[name], label=cells[name].declared.label) for name in names),
        groups=numbered(carried["group"])[0] if "group" in carried else None,
        unused=pd.DataFrame({name: cells[name].series() for name in others}, features.index),
        notes=(*notes, *target_notes, *labelled.notes),
        carried=pd.DataFrame(carried),
        left_out=labelled.left_out,
        precautions=(*labelled.precautions, *misread),
        schema=replace(schema, layout=table.layout, group=group or None),
    )


def _found(
    name: str | None, names: list[str], key: Literal["group", "id"], cohort: Cohort
) -> str | None:
    is_expected = name and (getattr(cohort, key) or name in names or namesakes(name, names))
    return find_column(name, names, key) if name and is_expected else None


def _read_classes(cells: Cells, trained: ColumnSchema) -> tuple[Ints, list[str]]:
    labels, notes, unknown = align(cells, trained)
    if unknown:
        is_unknown = labels.isin(unknown).to_numpy()
        raise UserError(
            f"{cells.cite(is_unknown)}, which is none of the model's classes: "
            f"{listing(map(quoted, trained.levels))}. Write it as one of them, or leave such rows "
            f"out with {cells.as_setting('missing', cells.distinct(is_unknown)[:10])}."
        )
    return pd.Index(trained.levels).get_indexer(pd.Index(labels)).astype("int64"), notes
