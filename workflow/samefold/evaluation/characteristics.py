"""The columns described by class: Table 1 of a paper."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.evaluation.counts import ratio
from samefold.evaluation.levels import QUARTILES, Levels, categories

NUMERIC = ("count", "mean", "sd", "q1", "median", "q3")


@dataclass(frozen=True)
class Characteristic:
    """A numeric column, a level of a categorical one, or without a column the table's size."""

    column: str | None
    level: str | None
    statistics: dict[str, list[float]]
    """Each has a value for each class, and last one for all rows."""
    smd: float = nan
    """The standardised mean difference: the positive class minus the other."""


def characteristics_of(
    dataset: Dataset, also: pd.DataFrame, positive: int | None
) -> tuple[Characteristic, ...]:
    """Of the features, and of the columns in `also`, in the table's order."""
    target, classes = dataset.target, len(dataset.classes)
    [totals] = _counts(np.zeros_like(target), 1, dataset)
    found = [Characteristic(None, None, _as_lists({"rows": totals.pop("count"), **totals}))]
    members = [np.flatnonzero(target == code) for code in range(classes)]
    for name in (column.name for column in dataset.columns):
        frame = dataset.features if name in dataset.features else also
        if name not in frame:
            continue
        if (column := frame[name]).dtype != "float64":
            found += _of_levels(name, categories(column), dataset, positive)
            continue
        values = column.to_numpy()
        found.append(_of_numbers(name, values, members, positive))
        # A yes/no column of 0 and 1 is told by its count, not by its quartiles.
        if found[-1].statistics["median"][-1] in (0, 0.5, 1) and _is_yes_or_no(values):
            levels = Levels(["0", "1"], np.where(np.isnan(values), -1, values == 1))
            found.append(_of_levels(name, levels, dataset, positive)[-1])
    return tuple(found)


def _is_yes_or_no(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def _of_numbers(
    name: str, values: Floats, members: list[Ints], positive: int | None
) -> Characteristic:
    rising = [np.sort(values[rows]) for rows in members]
    rising.append(np.sort(np.concatenate(rising), kind="stable"))  # This merges them.
    summaries = [_summary(part[: np.searchsorted(part, nan)]) for part in rising]
    statistics = dict(zip(NUMERIC, np.array(summaries, dtype=float).T, strict=True))
    statistics["missing"] = np.array(list(map(len, rising))) - statistics["count"]
    smd = _smd(statistics["mean"], statistics["sd"] ** 2, positive)
    return Characteristic(name, None, _as_lists(statistics), smd)


def _summary(rising: Floats) -> list[float]:
    if not (count := len(rising)):
        return [0, *[nan] * (len(NUMERIC) - 1)]
    places = np.multiply(QUARTILES, count - 1)
    below, above = rising[np.floor(places).astype(int)], rising[np.ceil(places).astype(int)]
    deviations = rising - (mean := rising.sum() / count)
    sd = np.sqrt(deviations @ deviations / (count - 1)) if count > 1 else nan
    return [count, mean, sd, *(below + (above - below) * (places % 1))]


def _of_levels(
    name: str, levels: Levels, dataset: Dataset, positive: int | None
) -> list[Characteristic]:
    missing, *counts = _counts(levels.codes + 1, len(levels.names) + 1, dataset)
    present = sum((of_level["count"] for of_level in counts), 0 * missing["count"])
    found = [Characteristic(name, None, _as_lists({"count": present, "missing": missing["count"]}))]
    for level, of_level in zip(levels.names, counts, strict=True):
        share = ratio(of_level["count"], present)
        statistics = _as_lists({**of_level, "percent": 100 * share})
        found.append(
            Characteristic(name, level, statistics, _smd(share, share * (1 - share), positive))
        )
    return found


def _counts(codes: Ints, levels: int, dataset: Dataset) -> list[dict[str, Ints]]:
    """For each level, its rows and the groups that have one: by class, and then in all."""
    classes = len(dataset.classes)
    cells, size = codes * classes + dataset.target, levels * classes
    rows = np.bincount(cells, minlength=size).reshape(levels, classes)
    tables = {"count": np.c_[rows, rows.sum(axis=1)]}
    if dataset.groups is not None:
        pairs = pd.unique(dataset.groups * size + cells)
        by_class = np.bincount(pairs % size, minlength=size).reshape(levels, classes)
        in_all = np.bincount(pd.unique(pairs // classes) % levels, minlength=levels)
        tables["groups"] = np.c_[by_class, in_all]
    return [{name: table[level] for name, table in tables.items()} for level in range(levels)]


def _smd(means: Floats, variances: Floats, positive: int | None) -> float:
    if positive is None:
        return nan
    return float(ratio(means[positive] - means[1 - positive], np.sqrt(variances[:2].mean())))


def _as_lists(statistics: Mapping[str, Any]) -> dict[str, list[float]]:
    return {name: values.astype(float).tolist() for name, values in statistics.items()}
