"""Rows and subjects that are both in the development table and in a cohort."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from samefold.arrays import Bools, Floats, Ints
from samefold.checks.overlap import row_keys
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import folded
from samefold.datasets.summary import groups_are_copies
from samefold.evaluation.external.description import Overlap, SharedNames

# One file may write 7 where the other has 007 or 7.0.
WHOLE_NUMBER = r"^0*(\d+?)(\.0*)?$"
LEAST_ROWS = 3
BY_CHANCE = 0.001
# A row that chance repeats has others that agree with it in this much of its information.
MOST_OF_A_ROW = 0.75
MOST_SEARCHED = 50


def overlap_of(development: Dataset, cohort: Dataset) -> Overlap:
    """Rows are compared in their class and in the cohort's features."""
    parts = development.features[cohort.features.columns], cohort.features
    features = pd.concat(parts, ignore_index=True)
    target = np.r_[development.target, cohort.target]
    keys = pd.factorize(row_keys(features) * (target.max() + 1) + target)[0]
    old, new = np.split(keys, [len(development.target)])
    in_old, in_new = _subjects_with(old, development, keys), _subjects_with(new, cohort, keys)
    names = tuple(
        _shared(str(role), development.carried[role], own)
        for role, own in cohort.carried.items()
        if role in development.carried
    )
    equal = int((in_old[new] > 0).sum())
    if equal < LEAST_ROWS:
        return Overlap(equal, False, names)
    # Two different subjects with equal rows are at least as likely to lie in one table as in
    # both, however coarse the features are and however the tables differ. A copy lies in both.
    across, within = (in_old == 1) & (in_new == 1), (in_old + in_new == 2) & (in_old != 1)
    if bdtrc(across.sum() - 1, across.sum() + within.sum(), 0.5) < BY_CHANCE:
        return Overlap(equal, True, names)
    # A few copies show in rows that are too detailed for chance, unless chance repeats those too.
    shared, repeated = _detailed(features, keys, (in_old > 0) & (in_new > 0), within)
    are_named_apart = bool(names) and not any(each.shared for each in names)
    least = 2 * LEAST_ROWS if are_named_apart else LEAST_ROWS
    return Overlap(equal, shared >= least * (1 + repeated), names)


def _subjects_with(own: Ints, table: Dataset, keys: Ints) -> Ints:
    """For each of the keys, how many of the table's groups, or else rows, have it."""
    if table.groups is not None and not groups_are_copies(table):
        own = np.unique(np.c_[own, table.groups], axis=0)[:, 0]
    return np.bincount(own, minlength=keys.max() + 1)


def _detailed(features: pd.DataFrame, keys: Ints, *chosen: Bools) -> Iterator[float]:
    """For each choice of keys, about how many of their rows are rare and like no other row."""
    alike = row_keys(features)
    distinct = features.iloc[np.unique(alike, return_index=True)[1]]
    codes = [pd.factorize(column, use_na_sentinel=False)[0] for _, column in distinct.items()]
    columns = [(code, _information(code)) for code in codes]

    def is_detailed(row: int) -> bool:
        in_common = np.zeros(len(distinct))
        for code, information in columns:
            in_common += (code == code[row]) * information[code[row]]
        own, in_common[row] = in_common[row], 0
        return bool(own > 2 * np.log(len(distinct)) and in_common.max() < MOST_OF_A_ROW * own)

    for choice in chosen:
        rows = np.unique(alike[choice[keys]])
        step = len(rows) // MOST_SEARCHED + 1
        yield step * sum(map(is_detailed, rows[::step]))


def _information(codes: Ints) -> Floats:
    """For each value, minus the log of the chance that another row has it (Good and Turing)."""
    counts = np.bincount(codes)
    unseen = (2 * (counts == 2).sum() + 1) / max((counts == 1).sum(), 1)
    return np.asarray(-np.log(np.where(counts > 1, counts - 1, min(unseen, 1)) / len(codes)))


def _shared(role: str, first: "pd.Series[str]", second: "pd.Series[str]") -> SharedNames:
    known, new = _spellings(first), _spellings(second)
    return SharedNames(role, int(new.isin(known).sum()), len(new))


def _spellings(names: "pd.Series[str]") -> "pd.Series[str]":
    distinct = names.dropna().drop_duplicates().map(folded).astype("str")
    return distinct.str.replace(WHOLE_NUMBER, r"\1", regex=True)
