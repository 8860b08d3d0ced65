"""A column as a few named levels, for the subgroups and for the characteristics."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.naming import numbered

MOST_LEVELS = 30
# Numbers with so few values are codes, stages or counts.
MOST_CODES = 12
QUARTILES = (0.25, 0.5, 0.75)
MISSING, OTHER = "(missing)", "(other)"


@dataclass(frozen=True)
class Levels:
    names: list[str]
    codes: Ints
    """By position: an index into `names`, or -1 for a gap."""

    def with_gaps_as_a_level(self) -> "Levels":
        is_gap = self.codes < 0
        if not is_gap.any():
            return self
        names = [*self.names, _unused(MISSING, self.names)]
        return Levels(names, np.where(is_gap, len(self.names), self.codes))


def levels_of(frame: pd.DataFrame) -> dict[str, Levels]:
    """Every row is in one level of each column."""
    return {
        str(name): (
            _of_numbers(column.to_numpy()) if column.dtype == "float64" else categories(column)
        ).with_gaps_as_a_level()
        for name, column in frame.items()
    }


def categories(column: "pd.Series[Any]") -> Levels:
    """In alphabetical order, but numbers by their size. The rarest of many share one level."""
    codes, distinct = pd.factorize(column)
    sizes = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    kept = np.argsort(-sizes, kind="stable")[: MOST_LEVELS - (len(sizes) > MOST_LEVELS)]
    by_name = dict(sorted(zip(map(str, distinct[kept]), kept, strict=True), key=_reading_order))
    place = np.full(len(distinct) + 1, len(kept))
    place[[*by_name.values(), -1]] = [*range(len(kept)), -1]
    rest = [_unused(OTHER, list(by_name))] * (len(kept) < len(sizes))
    return Levels([*by_name, *rest], place[codes])


def _reading_order(level: tuple[str, Any]) -> tuple[int, str]:
    return len(level[0]) if level[0].isdecimal() else 1_000, level[0].casefold()


def _of_numbers(values: Floats) -> Levels:
    is_gap = np.isnan(values)
    distinct = np.unique(values[~is_gap])
    if len(distinct) <= MOST_CODES:
        names, codes = list(map(_written, distinct)), np.searchsorted(distinct, values)
    else:
        cuts = _cuts(values[~is_gap], distinct)
        inner = (f"over {_written(low)} to {_written(high)}" for low, high in pairwise(cuts))
        names = [f"up to {_written(cuts[0])}", *inner, f"over {_written(cuts[-1])}"]
        codes = np.searchsorted(cuts, values)
    return Levels(names, np.where(is_gap, -1, codes))


def _cuts(values: Floats, distinct: Floats) -> Floats:
    """The quartiles, rounded before they cut, so that a level's name is exactly true."""
    cuts = np.quantile(values, QUARTILES, method="inverted_cdf").clip(max=distinct[-2])
    spread = np.ptp(cuts) or np.ptp(distinct)
    rounded = np.unique(cuts.round(1 - int(np.floor(np.log10(spread)))))
    leaves_none_empty = np.diff(np.searchsorted(distinct, [-np.inf, *rounded, np.inf], "right"))
    return rounded if leaves_none_empty.all() else np.unique(cuts)


def _written(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")


def _unused(name: str, taken: list[str]) -> str:
    return next(choice for choice in numbered(name) if choice not in taken)
