"""Read a labelled table from elsewhere as the training table was read."""

from dataclasses import replace
from typing import Literal

import pandas as pd

from samefold.arrays import Ints
from samefold.config import Cohort
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.labels import find_column, namesakes, numbered
from samefold.datasets.reading.cells import Cells, with_gaps_found
from samefold.datasets.reading.design import labelled_rows, read_groups
from samefold.datasets.reading.levels import align
from samefold.datasets.reading.new_rows import find_needed, read_features
from samefold.datasets.reading.settings import setting
from samefold.datasets.reading.table import Source, read_table
from samefold.datasets.reading.trained import Trained
from samefold.messages import UserError, listing, quoted


def read_cohort(source: Source, cohort: Cohort, trained: Trained) -> Dataset:
    """With training's features and classes. What `cohort` leaves unset is as in training.

    Training's group and identifier are left out where the table lacks them.
    """
    trained = trained.with_layout(cohort)
    [trained_target] = trained.names("target")
    wanted, needed = cohort.target or trained_target, trained.names("numeric", "categorical")
    table = read_table(
        source,
        trained.layout,
        [wanted, *needed],
        trained.names("categorical"),
        has_fixed_roles=True,
    )
    names = list(table.columns)
    target_name = find_column(wanted, names, "target")
    all_targets = with_gaps_found(table.columns[target_name], trained.layout, trained.classes)
    table.columns[target_name] = all_targets
    labelled = labelled_rows(table, target_name)
    cells = labelled.cells
    target, target_notes = _read_classes(cells[target_name], trained, trained_target)
    found = find_needed(needed, cells)
    features, notes, warnings = read_features(found, trained, table.separator)

    columns = {target_name: Column(target_name, "target", labelled.unlabelled)}
    carried = {}
    group = trained.group if cohort.group is None else cohort.group
    if group and (name := _found(group.column, names, "group", cohort)):
        carried["group"], note = read_groups(cells[name], group, trained.letter_case or "merge")
        columns[name] = Column(name, "group", note=note)
    if name := _found(cohort.id or trained.id, names, "id", cohort):
        carried["id"] = cells[name].series()
    for name, each in found.items():
        columns[each.name] = Column(name, trained.roles[name], int(features[name].isna().sum()))
    others = [name for name in names if name not in columns]
    columns |= {name: Column(name, "dropped", cells[name].missing) for name in others}
    return Dataset(
        features=features,
        target=target,
        classes=tuple(trained.classes),
        rows=labelled.rows,
        columns=tuple(replace(columns[name], label=cells[name].declared.label) for name in names),
        groups=numbered(carried["group"])[0] if "group" in carried else None,
        unused=pd.DataFrame({name: cells[name].series() for name in others}, features.index),
        notes=(*warnings, *table.notes, *notes, *target_notes, *labelled.notes),
        carried=pd.DataFrame(carried),
        left_out=labelled.left_out,
    )


def _found(
    name: str | None, names: list[str], key: Literal["group", "id"], cohort: Cohort
) -> str | None:
    is_expected = name and (getattr(cohort, key) or name in names or namesakes(name, names))
    return find_column(name, names, key) if name and is_expected else None


def _read_classes(cells: Cells, trained: Trained, trained_name: str) -> tuple[Ints, list[str]]:
    labels, notes, unknown = align(cells, trained.classes, trained.codes.get(trained_name, {}))
    if unknown:
        is_unknown = labels.isin(unknown).to_numpy()
        raise UserError(
            f"{cells.cite(is_unknown)}, which is none of the model's classes: "
            f"{listing(map(quoted, trained.classes))}. Write it as one of them, or leave such rows "
            f"out with {setting('missing', cells.distinct(is_unknown)[:10])}."
        )
    return pd.Index(trained.classes).get_indexer(pd.Index(labels)).astype("int64"), notes
