"""Equal rows on both sides of a split."""

import numpy as np
import pandas as pd

from samefold.arrays import Bools, Ints
from samefold.checks.findings import Finding, Setup, percent
from samefold.checks.overlap import met_in_training, row_keys
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.messages import counted

# Fewer copies than this cannot move a score visibly.
LEAST_ROWS = 3
LEAST_SHARE = 0.005
TIMES_CHANCE = 3
MOST_COARSE_VALUES = 100


def check_duplicates(setup: Setup) -> list[Finding]:
    dataset, folds = setup.dataset, setup.folds
    keys = example_keys(dataset.features, dataset.target)
    met = met_in_training(keys, folds)
    if not met.any():
        return [("passed", None, "No test row equals a training row.")]
    evidence = (
        f"For {counted(int(met.sum()), 'test row')} ({percent(met.mean())}), a training row has "
        "the same features and class"
    )
    if met.sum() < LEAST_ROWS or met.mean() < LEAST_SHARE:
        return [("passed", None, f"{evidence}: too few to matter.")]
    if (copy := suspect_copy(dataset, folds, keys)) is None:
        message = f"{evidence}, as is to be expected of features with so few values."
        return [("passed", None, message)]
    first, second = dataset.rows[[int((keys == keys[copy]).argmax()), copy]] + 1
    message = (
        f"{evidence}, so a model can score by remembering. Data rows {first} and {second}, counted "
        "from 1, are such a pair. Delete the copies, or keep rows of one source "
        "together with `group: COLUMN`."
    )
    return [("warning", None, message)]


def suspect_copy(dataset: Dataset, folds: Folds, keys: Ints) -> int | None:
    """A copy's position, unless features with few values explain the rows that are equal."""
    by_chance = met_in_training(example_keys(_shuffled(dataset), dataset.target), folds).sum()
    is_copy = pd.Series(keys).duplicated().to_numpy()
    is_suspect = is_copy & ~_has_near_twin(dataset.features)
    is_rare = met_in_training(keys, folds).sum() <= TIMES_CHANCE * by_chance
    return None if is_rare or 2 * is_suspect.sum() <= is_copy.sum() else int(is_suspect.argmax())


def example_keys(features: pd.DataFrame, target: Ints) -> Ints:
    keys: Ints = pd.factorize(row_keys(features) * (target.max() + 1) + target)[0]
    return keys


def _has_near_twin(features: pd.DataFrame) -> Bools:
    """Which rows differ from another in just one feature, in a table of coarse features.

    Related answers make rows equal far more often than shuffling predicts, but then they make
    rows nearly equal too. A copied row stands alone with its original.
    """
    keys = row_keys(features)
    distinct = features.iloc[np.unique(keys, return_index=True)[1]]
    # A row's hash is the sum of its cells', so one feature can be taken out by subtracting.
    random = np.random.default_rng(0)
    total = np.zeros(len(distinct), dtype=np.uint64)
    coarse = []
    for _, column in distinct.items():
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if len(values) > MOST_COARSE_VALUES:  # A fine measurement does not repeat by nature.
            return np.zeros(len(keys), dtype=np.bool_)
        hashes = random.integers(2**64, size=len(values), dtype=np.uint64)
        total += hashes[codes]
        coarse.append((hashes, codes.astype(np.uint8)))
    found = np.zeros(len(distinct), dtype=np.bool_)
    for hashes, small_codes in coarse:
        found |= pd.Index(total - hashes[small_codes]).duplicated(keep=False)
    return found[keys]


def _shuffled(dataset: Dataset) -> pd.DataFrame:
    """Each feature shuffled within the classes, so that only coincidence makes rows equal."""
    random = np.random.default_rng(0)
    places = np.argsort(np.argsort(dataset.target, kind="stable"))
    shuffled = {}
    for name, column in dataset.features.items():
        order = np.argsort(dataset.target + random.random(len(places)))
        shuffled[name] = pd.factorize(column)[0][order[places]]
    return pd.DataFrame(shuffled)
