"""The seeded draws of a table and its folds that every experiment runs on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np

from samefold.config import Resampling
from samefold.datasets.splits import Folds, make_folds
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.verdict import Entry, Verdict
from samefold.evaluation.predictions import Predictions

from .learners import BASELINE
from .populations import Sample
from .tables import LARGE, SETTINGS, SMALL, Setting, Table

DEFAULT_METHOD = "10-fold"
METHODS = {
    DEFAULT_METHOD: Resampling(),
    "3-fold": Resampling(folds=3),
    "2 x 5-fold": Resampling(folds=5, repeats=2),
    "holdout": Resampling(method="holdout"),
    "5 x holdout": Resampling(method="holdout", test_size=0.25, repeats=5),
    "leave-one-out": Resampling(method="leave_one_out"),
    "time": Resampling(method="time", folds=5),
    "train and test": Resampling(method="predefined", column="part"),
    "5 given folds": Resampling(method="predefined", column="fold"),
}
OTHER_METHODS = ("2 x 5-fold", "holdout", "5 x holdout", "leave-one-out", "time")
MARGIN = 0.01

Record = dict[str, str | float]


@dataclass(frozen=True)
class Case:
    method: str
    setting: Setting | Sample


def cases(methods: Sequence[str], sizes: Sequence[int]) -> list[Case]:
    return [Case(method, item) for method in methods for item in SETTINGS if item.rows in sizes]


# Small tables are where approximations fail, so every method meets them.
CASES = cases([DEFAULT_METHOD], [SMALL, LARGE]) + cases(OTHER_METHODS, [SMALL])


@dataclass(frozen=True)
class Trial:
    case: Case
    draw: int
    seed: int
    table: Table
    new: Table
    """Other rows of the same population."""
    folds: Folds

    @classmethod
    def of(cls, case: Case, draw: int, seed: int) -> Self:
        random = np.random.default_rng([seed, crc32(str(case.setting).encode()), draw])
        table, new = case.setting.draw(random)
        own_seed = int(random.integers(2**31))
        # In time order a group's rows share a moment, so that new groups are predicted.
        blocks = table.groups
        if METHODS[case.method].method == "predefined":
            units = np.arange(len(table.target)) if table.groups is None else table.groups
            fold = random.permutation(units.max() + 1)[units]
            blocks = fold % 5 if case.method == "5 given folds" else (fold % 3 == 0) - 1
        folds = make_folds(table.target, METHODS[case.method], own_seed, table.groups, blocks)
        return cls(case, draw, own_seed, table, new, folds)

    def record(self, **values: str | float) -> Record:
        place: Record = {
            "method": self.case.method,
            "table": str(self.case.setting),
            "draw": self.draw,
        }
        return place | values

    def entries(self, models: Sequence[Predictions]) -> list[Entry]:
        """The models, named by their places, and the baseline."""
        entries = [Entry(str(place), "", place, model) for place, model in enumerate(models)]
        baseline = BASELINE.out_of_fold(self.table, self.folds)
        return [*entries, Entry("baseline", "", -1, baseline, is_baseline=True)]

    def verdict(self, entries: Sequence[Entry], metric: str) -> Verdict:
        return compare(entries, self.folds, metric, MARGIN, self.seed)
