"""A column as a few named levels, for the subgroups and for the characteristics."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import words_of
from samefold.datasets.rare import rare_values
from samefold.datasets.reading.kinds import is_named_like_an_identifier
from samefold.evaluation.periods import Calendar, is_date
from samefold.models.dates import days_of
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


def as_written(value: str | float) -> str:
    return value if isinstance(value, str) else np.format_float_positional(value + 0.0, trim="-")


def levels_of(frame: pd.DataFrame, dataset: Dataset | None = None) -> dict[str, Levels]:
    """Every row is in one level of each column. `dataset` has the rows' groups."""
    found = {}
    for name, column in frame.items():
        groups = groups_to_hide(dataset, name) if dataset else None
        found[str(name)] = _levels(column, groups).with_gaps_as_a_level()
    return found


def groups_to_hide(dataset: Dataset, column: Hashable) -> Ints | None:
    """Whoever asks for the scores of each group, such as a hospital, asks for their names."""
    return None if column in dataset.names("group") else dataset.groups


def is_category(column: "pd.Series[Any]") -> bool:
    """Also whole numbers under a name such as `userId`, whose size means nothing."""
    if column.dtype != "float64":
        return not is_date(column)
    return is_named_like_a_code(str(column.name)) and not (column % 1).any()


def is_named_like_a_code(name: str) -> bool:
    """Alone, a word such as `NO` or `index` may name a measurement."""
    return is_named_like_an_identifier(name) and len(words_of(name)) > 1


def _levels(column: "pd.Series[Any]", groups: Ints | None) -> Levels:
    if is_category(column):
        return categories(column, groups)
    return _of_dates(days_of(column), groups) if is_date(column) else _of_numbers(column.to_numpy())


def categories(
    column: "pd.Series[Any]",
    groups: Ints | None,
    most: int = MOST_LEVELS,
    written: Callable[[Any], str] = as_written,
) -> Levels:
    """In alphabetical order, but numbers by their size. Rare values share one level, unnamed."""
    codes, distinct = pd.factorize(column)
    sizes = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    kept = np.argsort(-sizes, kind="stable")
    kept = kept[~distinct.isin(rare_values(column, groups))[kept]][: most - (len(sizes) > most)]
    by_name = dict(sorted(zip(map(written, distinct[kept]), kept, strict=True), key=_reading_order))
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
        names, codes = list(map(as_written, distinct)), np.searchsorted(distinct, values)
    else:
        cuts = _cuts(values[~is_gap], distinct)
        inner = (f"over {as_written(low)} to {as_written(high)}" for low, high in pairwise(cuts))
        names = [f"up to {as_written(cuts[0])}", *inner, f"over {as_written(cuts[-1])}"]
        codes = np.searchsorted(cuts, values)
    return Levels(names, np.where(is_gap, -1, codes))


def _of_dates(days: Floats, groups: Ints | None) -> Levels:
    known = days[~np.isnan(days)]
    if len(np.unique(known)) <= MOST_CODES:
        calendar = Calendar.finest(days)
        return categories(pd.Series(calendar.start_of(days)), groups, written=calendar.written)
    quartiles = np.quantile(known, QUARTILES, method="inverted_cdf")
    calendar = Calendar.hiding_rows(days, quartiles, groups)
    starts = np.unique(calendar.start_of(quartiles))
    # Nothing lies before the first period.
    cuts = starts[starts > known.min()]
    ends = [f"before {calendar.written(cut)}" for cut in cuts]
    beginnings = [f"from {calendar.written(cut)}" for cut in cuts]
    inner = (f"{low} to {high}" for low, high in zip(beginnings, ends[1:], strict=False))
    names = [ends[0], *inner, beginnings[-1]] if ends else [f"from {calendar.written(starts[0])}"]
    return Levels(names, np.where(np.isnan(days), -1, np.searchsorted(cuts, days, "right")))


def _cuts(values: Floats, distinct: Floats) -> Floats:
    """The quartiles, rounded before they cut, so that a level's name is exactly true."""
    cuts = np.quantile(values, QUARTILES, method="inverted_cdf").clip(max=distinct[-2])
    spread = np.ptp(cuts) or np.ptp(distinct)
    rounded = np.unique(cuts.round(1 - int(np.floor(np.log10(spread)))))
    leaves_none_empty = np.diff(np.searchsorted(distinct, [-np.inf, *rounded, np.inf], "right"))
    return rounded if leaves_none_empty.all() else np.unique(cuts)


def _unused(name: str, taken: list[str]) -> str:
    return next(choice for choice in numbered(name) if choice not in taken)
