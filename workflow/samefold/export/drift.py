"""Whether new rows are like the training rows, without labels. It is copied into MLflow models.

The model keeps shares of rows: without a value, above a few round values, in each common category,
and of each predicted class. Each share is a range, as a table's weights or the refit can move it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc, rel_entr

from samefold.arrays import Bools, Floats, Ints
from samefold.datasets.usual_values import some_rows
from samefold.messages import counted, listing, percent, quoted

LEAST_ROWS = 20
# How often rows from the training table's source may show a change, in any of the shares.
CHANCE = 0.001
# Cohen's h, such as from 50% to 62%, or from 5% to 12%. In many rows, any change is beyond chance.
LEAST_CHANGE = 0.25
MOST_NAMED = 3


class DriftWarning(UserWarning):
    """The new rows differ from those that the model was fitted on."""


@dataclass(frozen=True)
class Shares:
    low: list[float]
    high: list[float]
    rows_per_unit: float
    """How many rows are worth one independent row."""


@dataclass(frozen=True)
class Usual:
    """A column. Its first share is of the missing values, and the others are of the known ones."""

    cuts: list[float]
    levels: list[str]
    shares: Shares
    limits: tuple[float, float] | None
    """A number beyond them is far outside the training range."""

    @property
    def parts(self) -> list[str]:
        above = (f"above {cut:z,.12g}" for cut in self.cuts)
        return ["missing", *above, *map(quoted, self.levels)]


@dataclass(frozen=True)
class Reference:
    rows: int
    columns: dict[str, Usual]
    predicted: Shares

    def changed_columns(self, features: pd.DataFrame, spared: Collection[str] = ()) -> str | None:
        if len(features) < LEAST_ROWS:
            return None
        tests, found = sum(len(usual.shares.low) for usual in self.columns.values()), []
        for name, column in features.iloc[some_rows(features)].items():
            usual = self.columns[str(name)]
            now = shares_of(column, usual.cuts, usual.levels)
            sizes = np.array([[self.rows], [len(column)]], float).repeat(len(now), axis=1)
            sizes[:, 1:] *= 1 - np.array([[usual.shares.high[0]], [now[0]]])
            if name not in spared and (change := _clearest(usual.shares, now, sizes, tests)):
                size, place, before = change
                shares = f"{percent(now[place])} of them ({percent(before)} in training)"
                found.append((-size, f"{quoted(name)} is {usual.parts[place]} in {shares}"))
        if not found:
            return None
        said = [words for _, words in sorted(found)[:MOST_NAMED]]
        said += [f"{counted(len(found) - len(said), 'more column')} changed"] * (
            len(found) > len(said)
        )
        return (
            f"The new rows differ from the training rows: {listing(said)}. Check the units and the "
            "coding. If those are right, the model's scores may not hold for these rows."
        )

    def changed_predictions(self, predicted: Ints, classes: Sequence[Any]) -> str | None:
        if len(predicted) < LEAST_ROWS:
            return None
        now = np.bincount(predicted, minlength=len(classes)) / len(predicted)
        sizes = np.array([[self.rows], [len(predicted)]], float).repeat(len(now), axis=1)
        if not (change := _clearest(self.predicted, now, sizes, len(classes))):
            return None
        _, code, before = change
        return (
            f"The share of rows that are classified as {quoted(classes[code])} has changed: it is "
            f"{percent(now[code])}, and was {percent(before)} in training."
        )

    def far_outside(self, features: pd.DataFrame) -> pd.DataFrame:
        """Truth values, for each row and each column of numbers."""
        return pd.DataFrame(self._far(features), features.index, self._limits[0])

    def far_rows(self, features: pd.DataFrame, spared: Collection[str] = ()) -> str | None:
        """A new row is a column's most extreme now and then, so a few among many are no news."""
        if not (is_far := self._far(features)).any():
            return None
        names = np.array(self._limits[0], dtype=object)
        units = self.rows / np.array([self.columns[name].shares.rows_per_unit for name in names])
        chances = bdtrc(is_far.sum(axis=0) - 1, len(features), 1 / (units + 1))
        is_news = is_far.all(axis=0) | (chances < CHANCE / len(names))
        is_news &= ~np.isin(names, list(spared))
        if not (rows := int(is_far[:, is_news].any(axis=1).sum())):
            return None
        columns = listing(map(quoted, names[is_news]), MOST_NAMED)
        return (
            f"{rows:,} of {counted(len(features), 'row')} {'lies' if rows == 1 else 'lie'} far "
            f"outside the training range of {columns}, where the model is untested."
        )

    def _far(self, features: pd.DataFrame) -> Bools:
        _, places, low, high = self._limits
        numbers = features.take(places, axis=1).to_numpy(dtype=float)
        return np.asarray((numbers < low) | (numbers > high))

    @cached_property
    def _limits(self) -> tuple[list[str], list[int], Floats, Floats]:
        own = [
            (name, at, x.limits) for at, (name, x) in enumerate(self.columns.items()) if x.limits
        ]
        low, high = np.reshape([limits for *_, limits in own], (-1, 2)).T
        return [name for name, *_ in own], [at for _, at, _ in own], low, high


def shares_of(
    column: "pd.Series[Any]", cuts: list[float], levels: list[str], weights: Floats | None = None
) -> Floats:
    weights, is_known = np.ones(len(column)) if weights is None else weights, ~pd.isna(column.array)
    totals: Any = np.empty(0)
    if cuts:
        totals = weights @ (column.to_numpy()[:, None] > cuts)
    elif levels:
        places = pd.Index(levels).get_indexer(pd.Index(column)) + 1
        totals = np.bincount(places, weights, len(levels) + 1)[1:]
    known = weights @ is_known
    return np.append(1 - known / weights.sum(), totals / (known or 1)).clip(0, 1)


def _clearest(
    usual: Shares, now: Floats, sizes: Floats, tests: int
) -> tuple[float, int, float] | None:
    """The size of the largest change beyond chance, its place, and the share in training."""
    before = now.clip(usual.low, usual.high)
    change = 2 * np.abs(np.arcsin(np.sqrt(now)) - np.arcsin(np.sqrt(before)))
    if change.max() < LEAST_CHANGE:
        return None
    both = np.array([before, now])
    pooled = (sizes * both).sum(axis=0) / sizes.sum(axis=0).clip(1)
    # Half the G statistic. Chernoff's bound on its chance also holds for a share near 0.
    evidence = (sizes * (rel_entr(both, pooled) + rel_entr(1 - both, 1 - pooled))).sum(axis=0)
    change[~(evidence / usual.rows_per_unit > log(tests / CHANCE))] = 0
    # Of two classes, whose changes are alike, the rarer one is named.
    place = int(np.lexsort((before, -change.round(9)))[0])
    return (
        (float(change[place]), place, float(before[place]))
        if change[place] >= LEAST_CHANGE
        else None
    )
