"""Training rows with their groups and times, which every split of them respects."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.config import Resampling
from samefold.datasets.splits import Split, make_folds


class Training(NamedTuple):
    X: pd.DataFrame
    y: Ints
    """Indices into the classes."""
    groups: Ints | None = None
    times: Ints | None = None

    def groups_of(self, rows: Ints) -> Ints | None:
        return None if self.groups is None else self.groups[rows]

    def times_of(self, rows: Ints) -> Ints | None:
        return None if self.times is None else self.times[rows]

    def splits(self, most: int, seed: int) -> list[Split]:
        """No group is on both sides, and training comes before testing. A tiny table has none."""
        if self.times is None:
            return _by_class(self.y, self.groups, most, seed)
        return _by_time(self.y, self.groups, self.times, most)


def _by_class(y: Ints, groups: Ints | None, most: int, seed: int) -> list[Split]:
    if len(y if groups is None else np.unique(groups)) < 2:
        return []
    once_per_unit = y if groups is None else np.unique([y, groups], axis=1)[0]
    # No more folds than can each hold two classes, which a curve needs.
    second_largest = np.sort(np.bincount(once_per_unit, minlength=2))[-2]
    count = int(np.clip(second_largest, 2, most))
    return list(make_folds(y, Resampling(folds=count), seed, groups))


def _by_time(y: Ints, groups: Ints | None, times: Ints, most: int) -> list[Split]:
    count = min(most, len(np.unique(times)) - 1)
    if count < 1:
        return []
    if count == 1:
        past, future = (np.flatnonzero(times == time) for time in np.unique(times))
        splits = [Split(0, 0, past, future)]
    else:
        splits = list(make_folds(y, Resampling(method="time", folds=count), 0, blocks=times))
    if groups is not None:
        splits = [
            replace(split, train=split.train[~np.isin(groups[split.train], groups[split.test])])
            for split in splits
        ]
    # Unlike an outer fold, an inner one that is left without a past is simply not used.
    return [split for split in splits if len(split.train)]
