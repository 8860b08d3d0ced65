"""The entropy of the classes, and how much of it each feature removes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import entr

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.studies.context import Findings, TaskContext
from samefold.studies.explain.scored_levels import LevelsFor, equal_bins, scored_levels
from samefold.studies.sampling import learnable, sample_rows, with_rows

MOST_ROWS = 20_000
MOST_BINS = 20
SHUFFLES = 39
ROUNDING = 1e-9


@dataclass(frozen=True)
class Shuffles:
    """Counts information in bits, beside what the same count gives for shuffled classes."""

    target: Ints
    shuffled: list[Ints]
    shuffles_groups: bool

    @classmethod
    def of(cls, dataset: Dataset, seed: int, shuffles: int) -> Self:
        target, groups, random = dataset.target, dataset.groups, np.random.default_rng(seed)
        units, of_unit = np.arange(len(target)), target
        if groups is not None:
            _, first, members = np.unique(groups, return_index=True, return_inverse=True)
            # Where a group has one class, a feature that tells groups apart only seems to inform.
            if (target[first][members] == target).all():
                units, of_unit = members, target[first]
        shuffled = [random.permutation(of_unit)[units] for _ in range(shuffles)]
        return cls(target, shuffled, len(of_unit) < len(target))

    def count(self, levels: Ints | LevelsFor) -> Floats:
        """With the true classes, and then with each shuffle of them."""
        return np.array(
            [
                mutual_information(levels(target) if callable(levels) else levels, target)
                for target in (self.target, *self.shuffled)
            ]
        )

    def net_bits(self, levels: Ints) -> float:
        counts = self.count(levels)
        return float(counts[0] - counts[1:].mean())


def information(context: TaskContext) -> Findings:
    dataset, seed = learnable(context.load()[0]), context.task.settings["seed"]
    known = np.flatnonzero(dataset.is_known)
    rows = known[sample_rows(dataset.target[known], MOST_ROWS, seed)]
    sample = with_rows(dataset, rows)
    shuffles = Shuffles.of(sample, seed, SHUFFLES)
    table = by_feature(sample, shuffles, seed)
    bits = entropy(shuffles.target)
    return Findings(
        tables={"information": table.assign(entropy=bits)},
        facts={
            "entropy": bits,
            "classes": len(dataset.classes),
            "rows": len(rows),
            "all_rows": len(known),
            "has_row_weights": dataset.weights is not None,
            "bins": bins_for(len(rows)),
            "has_numbers": bool(dataset.names("numeric")),
            "scored": _scored(sample),
            "shuffles_groups": shuffles.shuffles_groups,
        },
        metrics={"entropy": [bits], "net_bits": table["net_bits"].tolist()},
    )


def by_feature(dataset: Dataset, shuffles: Shuffles, seed: int) -> pd.DataFrame:
    """The most informative first."""
    features, bins, scored = dataset.features, bins_for(len(dataset.target)), _scored(dataset)
    levels = [
        scored_levels(dataset, name, bins, seed)
        if name in scored
        else levels_of(features[name], bins)
        for name in features.columns
    ]
    sizes = [len(np.unique(item(dataset.target) if callable(item) else item)) for item in levels]
    counts = np.array([shuffles.count(item) for item in levels])
    bits, chance = counts[:, 0], counts[:, 1:].mean(axis=1)
    # The best of many columns of noise looks good, so each meets the best of every shuffle.
    spread = counts.std(axis=1, keepdims=True) + ROUNDING
    standard = (counts - counts.mean(axis=1, keepdims=True)) / spread
    as_high = standard.max(axis=0) >= standard[:, :1] - 1e-3
    table = pd.DataFrame({"feature": features.columns, "levels": sizes})
    table = table.assign(bits=bits, chance_bits=chance, net_bits=bits - chance)
    table["p_value"] = as_high.mean(axis=1)
    return table.sort_values("net_bits", ascending=False, kind="stable", ignore_index=True)


def _scored(dataset: Dataset) -> list[str]:
    """Dates, texts, and the codes of which the encoders make more than a column a value."""
    return [each.name for each in dataset.columns if each.role in ("date", "text") or each.made_of]


def bins_for(rows: int, columns: int = 1) -> int:
    """Rice's rule for one column. A pair gets fewer, so that its cells still hold some rows."""
    return int(np.clip(2 * rows ** (1 / 3) if columns == 1 else (rows / 6) ** 0.5, 2, MOST_BINS))


def levels_of(values: "pd.Series[float] | pd.Series[str]", bins: int) -> Ints:
    """Numbers fall into equally full bins, equal ones into the same. A gap is a level."""
    if values.dtype == "float64" and values.nunique() > bins:
        values = equal_bins(values, bins)
    return pd.factorize(values, use_na_sentinel=False)[0].astype(np.int64)


def entropy(codes: Ints) -> float:
    return float(entr(np.bincount(codes) / len(codes)).sum() / np.log(2))


def mutual_information(levels: Ints, target: Ints) -> float:
    joint = levels * (target.max() + 1) + target
    return max(0.0, entropy(levels) + entropy(target) - entropy(joint))
