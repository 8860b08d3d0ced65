"""Generated tables of two classes. Each signal column is as informative as any other."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from samefold.arrays import Bools, Floats, Ints

SIGNAL = range(18)
NOISE = range(18, 42)
SHIFT = 0.8
MEAN_GROUP_SIZE = 4
# The share of each column's variance that the rows of a group have in common.
GROUP_SHARE = 0.6
FEWEST_UNITS_OF_A_CLASS = 2
NEW_ROWS = 10_000


@dataclass(frozen=True)
class Table:
    features: Floats
    target: Ints
    groups: Ints | None

    def take(self, rows: Ints | Bools) -> "Table":
        groups = None if self.groups is None else self.groups[rows]
        return Table(self.features[rows], self.target[rows], groups)

    def units_by_class(self, classes: int) -> Ints:
        units = np.arange(len(self.target)) if self.groups is None else self.groups
        return np.array([len(np.unique(units[self.target == code])) for code in range(classes)])


@dataclass(frozen=True)
class Setting:
    rows: int
    prevalence: float
    is_grouped: bool

    def __str__(self) -> str:
        units = "grouped" if self.is_grouped else "independent"
        return f"{self.rows} {units}, {self.prevalence:.0%}"

    def draw(self, random: np.random.Generator) -> tuple[Table, Table]:
        """The table, and new rows."""
        return self._table(random), _new_rows(self.prevalence)

    def _table(self, random: np.random.Generator) -> Table:
        """A group is like a patient: one class, and a varying number of similar rows."""
        sizes = 1 + random.poisson((MEAN_GROUP_SIZE - 1) * self.is_grouped, self.rows)
        unit = np.repeat(np.arange(self.rows), sizes)[: self.rows]
        labels = (random.random(unit[-1] + 1) < self.prevalence).astype(np.int64)
        if np.bincount(labels, minlength=2).min() < FEWEST_UNITS_OF_A_CLASS:
            return self._table(random)
        shared, own = random.standard_normal((2, self.rows, len(SIGNAL) + len(NOISE)))
        features = GROUP_SHARE**0.5 * shared[unit] + (1 - GROUP_SHARE) ** 0.5 * own
        features[:, SIGNAL] += SHIFT * labels[unit, None]
        return Table(features, labels[unit], unit if self.is_grouped else None)


@cache
def _new_rows(prevalence: float) -> Table:
    """A single row has the same distribution with and without groups."""
    table = Setting(NEW_ROWS, prevalence, is_grouped=False)._table(np.random.default_rng(0))
    return Table(np.asfortranarray(table.features), table.target, None)


SMALL, LARGE = 120, 1000
SETTINGS = [Setting(*levels) for levels in product((SMALL, LARGE), (0.5, 0.1), (False, True))]
