"""A table in counts and shares. A saved model carries this, so it holds no row and no identifier.

Nor does it hold their hashes: whoever knows a patient's number could look it up among those.
"""

from dataclasses import dataclass, field
from math import floor, log10, nan

import numpy as np
import pandas as pd

from samefold.arrays import Floats
from samefold.datasets.dataset import MOST_LEVELS, Dataset

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
# A summary of fewer values comes too close to the values themselves.
LEAST_VALUES = 10


@dataclass(frozen=True)
class Distribution:
    missing: float
    """The share of the rows that have no value. The other shares are of those that have one."""
    mean: float = nan
    sd: float = nan
    cuts: list[float] = field(default_factory=list)
    """For numbers: round values near the quantiles."""
    levels: list[str] = field(default_factory=list)
    """For categories: the commonest."""
    shares: list[float] = field(default_factory=list)
    """Of the values above each cut, or of each level."""


@dataclass(frozen=True)
class Profile:
    counts: list[int]
    """The rows of each class."""
    groups: int | None
    units: float
    """How many independent rows it is worth if a group's rows are all alike (Kish)."""
    columns: dict[str, Distribution]

    @property
    def rows(self) -> int:
        return sum(self.counts)


def profile_of(dataset: Dataset) -> Profile:
    return Profile(
        counts=class_counts(dataset),
        groups=group_count(dataset),
        units=independent_units(dataset),
        columns={str(name): distribution(column) for name, column in dataset.features.items()},
    )


def class_counts(dataset: Dataset) -> list[int]:
    return list(np.bincount(dataset.target, minlength=len(dataset.classes)).tolist())


def group_count(dataset: Dataset) -> int | None:
    return None if dataset.groups is None else len(np.unique(dataset.groups))


def independent_units(dataset: Dataset) -> float:
    if dataset.groups is None:
        return float(len(dataset.target))
    sizes = np.bincount(dataset.groups).astype(float)
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def distribution(
    column: "pd.Series[float | str]", like: Distribution | None = None
) -> Distribution:
    """At the cuts or levels of `like`, so that the two can be compared."""
    values, missing = column.dropna(), float(column.isna().mean())
    if len(values) < (1 if like else LEAST_VALUES):
        return Distribution(missing)
    if column.dtype != "float64":
        shares = values.value_counts(normalize=True)
        levels = like.levels if like else list(shares.index[:MOST_LEVELS])
        return Distribution(
            missing, levels=levels, shares=shares.reindex(levels).fillna(0).tolist()
        )
    numbers: Floats = np.asarray(values, dtype=np.float64)
    cuts = like.cuts if like else _round_cuts(numbers)
    above = [float((numbers > cut).mean()) for cut in cuts]
    sd = float(numbers.std(ddof=1)) if len(numbers) > 1 else nan
    return Distribution(missing, float(numbers.mean()), sd, cuts, shares=above)


def _round_cuts(numbers: Floats) -> list[float]:
    quantiles = np.quantile(numbers, QUANTILES)
    if spread := quantiles[-1] - quantiles[0]:
        quantiles = quantiles.round(1 - floor(log10(spread)))
    return list(np.unique(quantiles).tolist())
