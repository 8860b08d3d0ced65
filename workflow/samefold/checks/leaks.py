"""A single column, or the time between two dates, that gives the target away."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, gammaln
from sklearn.tree import DecisionTreeClassifier

from samefold.arrays import Bools, Floats, Ints
from samefold.checks.duplicates import find_copies
from samefold.checks.findings import Finding, Setup
from samefold.checks.overlap import units_per_class
from samefold.checks.phrases import find_telltale
from samefold.datasets.dataset import MOST_LEVELS
from samefold.datasets.reading.settings import setting
from samefold.messages import percent, quoted
from samefold.models.dates import days_of

# Iris's petal width, an honest and very strong feature, reaches 0.96.
ALMOST_PERFECT = 0.97
LEAST_CLASS_SIZE = 5
MOST_ROWS = 10_000
MOST_CODES = 200
MOST_WARNINGS = 10
MOST_DATES = 20
# Fewer values are judged whole.
LEAST_WORDY_VALUES = 20
CHANCE_OF_A_FLUKE = 1e-3
# A finer version of the target has this many values with this many rows or subjects each.
LEAST_FINER_VALUES, LEAST_OF_A_VALUE = 6, 8
# What its values must reach together, and each alone. A strong score is mixed in the middle.
MOSTLY_RIGHT, LEAST_PURE = 0.88, 0.75


class _Sample(NamedTuple):
    target: Ints
    units: Ints
    sizes: Ints
    """The units of each class."""
    classes: list[str]


class _Leak(NamedTuple):
    score: float
    evidence: str


def check_leaks(setup: Setup) -> list[Finding]:
    dataset, units = setup.dataset, _units(setup)
    rows = _sample(dataset.target, units)
    (target, classes), units = pd.factorize(dataset.target[rows]), units[rows]
    sizes = units_per_class(target, units)
    # The ways to order the classes along a column, against those that separate them.
    log_fluke = gammaln(len(sizes) + 1) + gammaln(sizes + 1).sum() - gammaln(sizes.sum() + 1)
    if len(sizes) < 2 or log_fluke > np.log(CHANCE_OF_A_FLUKE / dataset.features.shape[1]):
        message = "The classes are too small to tell a leak from chance."
        return [("skipped", None, message)]
    sample = _Sample(target, units, sizes, [dataset.classes[code] for code in classes])
    features = dataset.features.iloc[rows].drop(columns=setup.scores)
    dates = {
        name: pd.Series(days_of(features[name]), features.index) for name in dataset.names("date")
    }
    found: dict[str, _Leak] = {}
    for name in features.columns:
        column = dates.get(name, features[name])
        has_words = column.dtype != "float64" and column.nunique() > LEAST_WORDY_VALUES
        if leak := _alone(column, sample) or (_in_words(column, sample) if has_words else None):
            found[name] = leak
    for pair in combinations(list(dates)[:MOST_DATES], 2):
        start, end = sorted(pair, key=lambda name: dates[name].median())
        if found.keys().isdisjoint(pair):
            span = f"the time since {quoted(start)}"
            if leak := _alone(dates[end] - dates[start], sample, span):
                found[end] = leak
    gravest = sorted(found, key=lambda name: -found[name].score)[:MOST_WARNINGS]
    warnings: list[Finding] = [
        (
            "warning",
            name,
            f"{quoted(name)} is a likely leak: {found[name].evidence} If it is derived from the "
            "target, or not yet known when the prediction is needed, set "
            f"{setting('drop', [name])}.",
        )
        for name in gravest
    ]
    message = "No single feature predicts the target almost perfectly."
    return warnings or [("passed", None, message)]


def _alone(column: pd.Series, sample: _Sample, what: str = "alone, it") -> _Leak | None:
    target, units, sizes, _ = sample
    recalls = _recalls(column, target, units)
    is_finer = recalls.mean() >= MOSTLY_RIGHT and _is_finer(column, target, units)
    if not (is_finer or _is_almost_perfect(recalls, sizes)):
        return _by_recurring_codes(column, sample)
    finer = " Each of its values nearly always has one class, as in a finer version of the target."
    evidence = f"{what} predicts the target with a balanced accuracy of {percent(recalls.mean())}."
    return _Leak(recalls.mean(), evidence + finer * is_finer)


def _is_almost_perfect(recalls: Floats, sizes: Ints) -> bool:
    # Half a miss is added to each class, as a small one is easily hit by luck.
    cautious = (recalls * sizes + 0.5) / (sizes + 1)
    return bool(cautious.mean() >= ALMOST_PERFECT or recalls.min() == 1)


def _by_recurring_codes(column: pd.Series, sample: _Sample) -> _Leak | None:
    """Many of a code's values occur once. They hide that all the others have one class each."""
    if not _may_be_codes(column):
        return None
    codes, values = pd.factorize(column)
    if len(values) <= MOST_LEVELS:
        return None
    recurs = (codes >= 0) & (units_per_class(codes + 1, sample.units)[codes + 1] > 1)
    target, units = sample.target[recurs], sample.units[recurs]
    sizes = units_per_class(target, units)
    if (
        len(sizes) < len(sample.sizes)
        or (sizes < np.maximum(sample.sizes / 2, MOST_LEVELS / 2)).any()
    ):
        return None
    recalls = np.bincount(target, _hits_by_level(codes[recurs], target, units)) / np.bincount(
        target
    )
    evidence = (
        f"where its value recurs ({percent(recurs.mean())} of the rows), it predicts the target "
        f"with a balanced accuracy of {percent(recalls.mean())}."
    )
    return _Leak(recalls.mean(), evidence) if _is_almost_perfect(recalls, sizes) else None


def _may_be_codes(column: pd.Series) -> bool:
    return column.dtype != "float64" or not (column.to_numpy() % 1 > 0).any()


def _in_words(column: pd.Series, sample: _Sample) -> _Leak | None:
    """The words are not quoted, as a text may hold anything."""
    if (found := find_telltale(column, sample.target, sample.units)) is None:
        return None
    evidence = (
        f"the same few words are in {percent(found.inside)} of its rows of class "
        f"{quoted(sample.classes[found.code])}, and in {percent(found.outside)} of the others."
    )
    return _Leak((1 + found.inside - found.outside) / 2, evidence)


def _units(setup: Setup) -> Ints:
    """A subject's rows count once, and so do copies: being constant within them is no leak."""
    dataset, subjects = setup.dataset, setup.subjects
    units = subjects.codes if subjects and subjects.is_certain else dataset.groups
    if units is None and not dataset.is_screened:
        units = find_copies(dataset)
    return np.arange(len(dataset.target)) if units is None else units


def _is_finer(column: pd.Series, target: Ints, units: Ints) -> bool:
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    sizes = units_per_class(codes, units)
    is_common = sizes >= LEAST_OF_A_VALUE
    if is_common.sum() < max(LEAST_FINER_VALUES, target.max() + 2) or is_common[codes].mean() < 0.8:
        return False
    counts = pd.crosstab(codes, target).to_numpy()[is_common]
    is_commonest = np.isin(np.unique(target), counts.argmax(axis=1))
    most, rows = counts.max(axis=1), counts.sum(axis=1)
    is_mixed = (most < LEAST_PURE * rows) | (bdtr(most, rows, MOSTLY_RIGHT) < CHANCE_OF_A_FLUKE)
    return bool(is_commonest.all() and not is_mixed.any())


def _sample(target: Ints, units: Ints) -> Ints:
    """Rows in random order, up to an equal number of each class that is large enough."""
    sizes = units_per_class(target, units)
    order = np.random.default_rng(0).permutation(len(target))
    place_in_class = pd.Series(order).groupby(target[order]).cumcount().to_numpy()
    is_large = sizes[target[order]] >= LEAST_CLASS_SIZE
    rows: Ints = order[is_large & (place_in_class < max(MOST_ROWS // len(sizes), 100))]
    return rows


def _recalls(column: pd.Series, target: Ints, units: Ints) -> Floats:
    """For each class, the share of its rows that the best simple rule on the column finds."""
    counts = np.bincount(target)

    def per_class(hits: Bools) -> Floats:
        return np.bincount(target, weights=hits) / counts

    best = np.zeros(len(counts))
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if len(distinct) <= MOST_CODES or column.dtype != "float64":
        best = per_class(_hits_by_level(codes, target, units))
    if column.dtype == "float64":
        values = column.to_numpy()
        order = np.argsort(values, kind="stable")
        like_neighbour = np.empty(len(order), dtype=np.bool_)
        like_neighbour[order] = target[order] == np.roll(target[order], 1)
        # Only a column that sorts the classes fairly well is worth a tree.
        if per_class(like_neighbour).mean() >= 0.6:
            best = max(best, per_class(_hits_by_range(column, target)), key=np.mean)
    return best


def _hits_by_level(levels: Ints, target: Ints, units: Ints) -> Bools:
    """Predict each row from the other subjects' rows of its level."""
    classes = target.max() + 1
    weights = 1 / np.bincount(target)
    cells = pd.factorize(units * (levels.max() + 1) + levels)[0]

    def counts_by(keys: Ints) -> Ints:
        counts = np.bincount(keys * classes + target, minlength=(keys.max() + 1) * classes)
        return counts.reshape(-1, classes)[keys]

    votes = (counts_by(levels) - counts_by(cells)) * weights
    hits: Bools = (votes.argmax(axis=1) == target) & votes.any(axis=1)
    return hits


def _hits_by_range(column: pd.Series, target: Ints) -> Bools:
    """One range for each class and one for the gaps: too simple a rule to overfit much."""
    ranks = column.rank(method="dense").to_numpy()[:, None]
    leaves = target.max() + 1 + column.hasnans
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, class_weight="balanced", random_state=0)
    hits: Bools = tree.fit(ranks, target).predict(ranks) == target
    return hits
