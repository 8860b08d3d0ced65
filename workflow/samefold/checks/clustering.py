"""Measure whether rows that share a value are alike as a subject's rows are.

An ordinary feature also makes its rows alike, but smoothly: age 50 is much like age 51. Patient 50
says nothing about patient 51. So numbers are compared with their neighbours, not just with chance.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import bdtrc, chdtrc, fdtrc

from samefold.arrays import Floats, Ints

MOST_VALUES = 2000
MOST_FEATURES = 30
SIGNIFICANCE = 1e-4
FURTHER_SIGNIFICANCE = 1e-3


@dataclass(frozen=True)
class Clusters:
    """The rows whose value occurs more than once."""

    rows: Ints
    codes: Ints
    counts: Floats
    """Shape (values, classes)."""

    @classmethod
    def of(cls, codes: Ints, target: Ints) -> Self:
        """A code of -1 leaves its row out. Of very many values, a fixed sample is taken."""
        repeated = np.flatnonzero(np.bincount(codes[codes >= 0]) > 1)
        if len(repeated) > MOST_VALUES:
            repeated = np.sort(np.random.default_rng(0).choice(repeated, MOST_VALUES, False))
        rows = np.flatnonzero(np.isin(codes, repeated))
        dense, classes = np.searchsorted(repeated, codes[rows]), target.max() + 1
        counts = np.bincount(dense * classes + target[rows], minlength=len(repeated) * classes)
        return cls(rows, dense, counts.reshape(-1, classes).astype(np.float64))

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.counts.sum(axis=1)
        return sizes

    @property
    def shares(self) -> Floats:
        return self.counts / self.sizes[:, None]

    @property
    def agreement(self) -> float:
        """How often two rows of one value have the same class. Each value counts once."""
        pairs = (self.counts * (self.counts - 1)).sum(axis=1)
        return float((pairs / (self.sizes * (self.sizes - 1))).mean())

    @property
    def chance(self) -> float:
        return float((self.shares.mean(axis=0) ** 2).sum())

    @property
    def constancy(self) -> float:
        """The agreement, on a scale from chance (0) to always (1)."""
        return self.beyond_chance(self.agreement)

    def beyond_chance(self, agreement: float) -> float:
        return (agreement - self.chance) / (1 - self.chance) if self.chance < 1 else 0.0

    def classes_differ(self) -> bool:
        """Whether the values differ in their classes by more than luck."""
        # Pearson's test is too cautious with two rows a value; there, each value is a coin toss.
        values = len(self.counts)
        tosses = bdtrc(int(self.agreement * values) - 1, values, self.chance)
        return bool(min(tosses, _pearson(self.counts[None])) < SIGNIFICANCE)

    def classes_jump(self) -> bool:
        """Whether the class changes back and forth between neighbouring values."""
        neighbours = float((self.shares[1:] * self.shares[:-1]).sum(axis=1).mean())
        commonest = self.shares.argmax(axis=1)
        changes = np.count_nonzero(np.diff(commonest))
        return bool(
            changes >= len(np.unique(commonest)) + 3
            and self.beyond_chance(neighbours) <= 0.4
            and 1 - self.agreement <= 0.5 * (1 - neighbours)
            and _pearson(np.stack([self.counts[1:], self.counts[:-1]], axis=1))
            < FURTHER_SIGNIFICANCE
        )

    def jumping_features(self, features: pd.DataFrame) -> int:
        """How many features are steady within a value, but unrelated to the neighbouring one."""
        numeric = features.select_dtypes("float64").iloc[self.rows, :MOST_FEATURES]
        sizes, found = self.sizes, 0
        for _, column in numeric.items():
            ranks = column.rank(na_option="bottom").to_numpy()
            means = np.bincount(self.codes, weights=ranks) / sizes
            spare = len(ranks) - len(sizes)
            within = ((ranks - means[self.codes]) ** 2).sum() / spare
            steps = np.diff(means) ** 2
            ratio = (steps / (1 / sizes[1:] + 1 / sizes[:-1])).mean() / max(within, 1e-9)
            # Successive steps overlap, which leaves two thirds of their degrees of freedom.
            is_significant = fdtrc(2 * len(steps) / 3, spare, ratio) < FURTHER_SIGNIFICANCE
            found += bool(ratio >= 2 and is_significant and steps.mean() >= means.var())
        return found

    def likeness(self, features: pd.DataFrame, target: Ints) -> Floats:
        """For each feature, the share of its variation within the classes that the values explain.

        This is the intraclass correlation of its ranks, or 0 where chance could account for it.
        """
        sizes, classes = self.sizes, target[self.rows]
        freedom, spare = len(sizes) - 1, len(classes) - len(sizes)
        found = []
        for _, column in features.iloc[self.rows, :MOST_FEATURES].items():
            ranks = column.rank(na_option="bottom")
            rest = (ranks - ranks.groupby(classes).transform("mean")).to_numpy()
            means = np.bincount(self.codes, weights=rest) / sizes
            within = max(((rest - means[self.codes]) ** 2).sum() / spare, 1e-9)
            ratio = sizes @ means**2 / freedom / within
            is_significant = fdtrc(freedom, spare, ratio) < FURTHER_SIGNIFICANCE
            found.append(is_significant * (ratio - 1) / (ratio - 1 + sizes.mean()))
        return np.array(found)


def _pearson(tables: Floats) -> float:
    """The p-value of chi-square, summed over tables of values by classes."""
    by_value, by_class = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    totals = by_value.sum(axis=1, keepdims=True)
    expected = by_value * by_class / totals
    terms = (tables - expected) ** 2 / np.maximum(expected, 1e-12) * (totals - 1) / totals
    freedom = (tables.shape[1] - 1) * ((by_class > 0).sum(axis=2) - 1).sum()
    return float(chdtrc(freedom, terms.sum())) if freedom else 1.0
