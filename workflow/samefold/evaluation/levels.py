"""A column as a few named levels, for the subgroups and for the characteristics."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import words_of
from samefold.datasets.rare import LEAST_ROWS, rare_values
from samefold.datasets.reading.kinds import is_named_like_an_identifier
from samefold.evaluation.periods import Calendar, is_date
from samefold.evaluation.predictions import Predictions
from samefold.models.dates import days_of
from samefold.naming import numbered

MOST_LEVELS = 30
# Numbers with so few values are codes, stages or counts.
MOST_CODES = 12
QUARTILES = (0.25, 0.5, 0.75)
MISSING, OTHER, UP_TO = "(missing)", "(other)", "up to "
PLACE = re.compile(
    r"((study|trial|treating) )?(cent(re|er)|site|hosp(ital)?|clinic|inst(itution)?|practice|ward"
    r"|lab(oratory)?|school|region|district|county|state|country|province|branch|store|study)"
    r"( ?(no|nr|num|number))?|.* code|zip|(zip|post|site)code"
)
SCATTERED = 0.25
Cuts = Mapping[str, list[float] | None]


@dataclass(frozen=True)
class Levels:
    names: list[str]
    codes: Ints
    """By position: an index into `names`, or -1 for a gap."""
    dataset: Dataset | None = None
    """For its follow-up and weights."""

    def parts(self, predictions: Predictions) -> Iterator[tuple[str, Predictions, bool]]:
        """Each level's name and entries, and whether their follow-up is long enough for a score.

        They are weighted by the censoring among the level's own tested rows.
        """
        codes = self.codes[predictions.position]
        for code, name in enumerate(self.names):
            part = predictions.take(codes == code)
            if not (self.dataset and self.dataset.followed and len(part.position)):
                yield name, part, True
                continue
            rows, place = np.unique(part.position, return_inverse=True)
            weights, own = self.dataset.weights_among(rows), self.dataset.followed.take(rows)
            assert weights is not None
            yield name, replace(part, weights=weights[place]), not own.is_too_short

    def with_gaps_as_a_level(self) -> "Levels":
        is_gap = self.codes < 0
        if not is_gap.any():
            return self
        names = [*self.names, _unused(MISSING, self.names)]
        return Levels(names, np.where(is_gap, len(self.names), self.codes))


def as_written(value: str | float) -> str:
    return value if isinstance(value, str) else np.format_float_positional(value + 0.0, trim="-")


def levels_of(
    frame: pd.DataFrame, dataset: Dataset | None = None, cuts: Cuts | None = None
) -> dict[str, Levels]:
    """Every row is in one level of each column. `dataset` has the rows' groups and follow-up.

    A cohort is given the `cuts` of its development table.
    """
    found = {}
    for name, column in frame.items():
        groups = groups_to_hide(dataset, name) if dataset else None
        levels = _levels(column, groups, (cuts or {}).get(str(name))).with_gaps_as_a_level()
        found[str(name)] = replace(levels, dataset=dataset)
    return found


def cuts_of(column: "pd.Series[Any]") -> list[float] | None:
    """Where a column is cut: nowhere, if each value is a level. Dates have periods instead."""
    if column.dtype != "float64":
        return None if is_date(column) else []
    values = column.dropna().to_numpy()
    if len(distinct := np.unique(values)) <= MOST_CODES or is_category(column):
        return []
    return list(_cuts(values, distinct).tolist())


def groups_to_hide(dataset: Dataset, column: Hashable) -> Ints | None:
    """Whoever asks for the scores of each group, such as a hospital, asks for their names."""
    return None if column in (*dataset.names("group"), *dataset.names("centre")) else dataset.groups


def is_category(column: "pd.Series[Any]") -> bool:
    """Also whole numbers whose size means nothing, as those of `userId` or `hospital`."""
    if column.dtype != "float64":
        return not is_date(column)
    if (column % 1).any():
        return False
    if is_named_like_a_code(name := str(column.name)):
        return True
    distinct, counts = np.unique(column.dropna(), return_counts=True)
    if len(distinct) <= MOST_CODES:
        return False
    # A measurement fills its range, or has a step, and its extremes are rare.
    steps = np.ptp(distinct) / max(np.gcd.reduce(np.diff(distinct).clip(max=2**53).astype(int)), 1)
    is_scattered = counts.min() >= LEAST_ROWS and len(distinct) < SCATTERED * steps
    return bool(is_scattered or PLACE.fullmatch(" ".join(words_of(name))))


def is_named_like_a_code(name: str) -> bool:
    """Alone, a word such as `NO` or `index` may name a measurement."""
    return is_named_like_an_identifier(name) and len(words_of(name)) > 1


def _levels(column: "pd.Series[Any]", groups: Ints | None, cuts: list[float] | None) -> Levels:
    if is_date(column):
        return _of_dates(days_of(column), groups)
    if column.dtype == "float64" and (cuts := cuts_of(column) if cuts is None else cuts):
        return _between(column.to_numpy(), cuts)
    if is_category(column) or column.nunique() > MOST_CODES:
        return categories(column, groups)
    codes, distinct = pd.factorize(column, sort=True)
    return Levels(list(map(as_written, distinct)), codes.astype(np.int64))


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


def _between(values: Floats, cuts: list[float]) -> Levels:
    inner = (f"over {as_written(low)} to {as_written(high)}" for low, high in pairwise(cuts))
    names = [UP_TO + as_written(cuts[0]), *inner, f"over {as_written(cuts[-1])}"]
    return Levels(names, np.where(np.isnan(values), -1, np.searchsorted(cuts, values)))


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
