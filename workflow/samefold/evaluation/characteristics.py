"""The columns described by class: Table 1 of a paper."""

from collections.abc import Iterator, Mapping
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
    sizes = np.bincount(target, minlength=classes)
    totals = {"rows": _with_sum(sizes)}
    if dataset.groups is not None:
        # A group with rows of several classes counts in each.
        pairs = pd.unique(dataset.groups * classes + target)
        by_class = np.bincount(pairs % classes, minlength=classes)
        totals["groups"] = np.r_[by_class, len(pd.unique(dataset.groups))]
    found = [Characteristic(None, None, _as_lists(totals))]
    members = [np.flatnonzero(target == code) for code in range(classes)]
    for name in (column.name for column in dataset.columns):
        frame = dataset.features if name in dataset.features else also
        if name not in frame:
            continue
        if (column := frame[name]).dtype == "float64":
            found += _of_numbers(name, column.to_numpy(), members, positive)
        else:
            found += _of_levels(name, categories(column), target, sizes, positive)
    return tuple(found)


def _of_numbers(
    name: str, values: Floats, members: list[Ints], positive: int | None
) -> Iterator[Characteristic]:
    rising = [np.sort(values[rows]) for rows in members] + [np.sort(values)]
    present = [part[: np.searchsorted(part, nan)] for part in rising]
    statistics = dict(zip(NUMERIC, np.array(list(map(_summary, present))).T, strict=True))
    statistics["missing"] = np.array(list(map(len, rising))) - statistics["count"]
    smd = _smd(statistics["mean"], statistics["sd"] ** 2, positive)
    yield Characteristic(name, None, _as_lists(statistics), smd)
    # A yes/no column of 0 and 1 is told by its count, not by its quartiles.
    zeros, ones = (
        np.array(
            [np.searchsorted(part, at, "right") - np.searchsorted(part, at) for part in present]
        )
        for at in (0, 1)
    )
    if ones[-1] and zeros[-1] + ones[-1] == len(present[-1]):
        yield _of_level(name, "1", ones, zeros + ones, positive)


def _summary(rising: Floats) -> list[float]:
    if not (count := len(rising)):
        return [0, *[nan] * (len(NUMERIC) - 1)]
    places = np.multiply(QUARTILES, count - 1)
    below, above = rising[np.floor(places).astype(int)], rising[np.ceil(places).astype(int)]
    deviations = rising - (mean := rising.sum() / count)
    sd = np.sqrt(deviations @ deviations / (count - 1)) if count > 1 else nan
    return [count, mean, sd, *(below + (above - below) * (places % 1))]


def _of_levels(
    name: str, levels: Levels, target: Ints, sizes: Ints, positive: int | None
) -> Iterator[Characteristic]:
    shape = len(levels.names) + 1, len(sizes)
    cells = np.bincount((levels.codes + 1) * len(sizes) + target, minlength=shape[0] * shape[1])
    missing, *counts = map(_with_sum, cells.reshape(shape))
    present = _with_sum(sizes) - missing
    yield Characteristic(name, None, _as_lists({"count": present, "missing": missing}))
    for level, count in zip(levels.names, counts, strict=True):
        yield _of_level(name, level, count, present, positive)


def _of_level(
    name: str, level: str, count: Ints, present: Ints, positive: int | None
) -> Characteristic:
    share = ratio(count, present)
    statistics = _as_lists({"count": count, "percent": 100 * share})
    return Characteristic(name, level, statistics, _smd(share, share * (1 - share), positive))


def _smd(means: Floats, variances: Floats, positive: int | None) -> float:
    if positive is None:
        return nan
    return float(ratio(means[positive] - means[1 - positive], np.sqrt(variances[:2].mean())))


def _with_sum(counts: Ints) -> Ints:
    return np.append(counts, counts.sum())


def _as_lists(statistics: Mapping[str, Any]) -> dict[str, list[float]]:
    return {name: values.astype(float).tolist() for name, values in statistics.items()}
