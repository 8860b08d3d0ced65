"""What rows share with each other, and with the training rows of their fold."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from samefold.arrays import Bools, Ints
from samefold.datasets.splits import NEVER_TESTED, Folds


def row_keys(table: pd.DataFrame) -> Ints:
    """Equal rows get equal numbers."""
    keys = np.zeros(len(table), dtype=np.int64)
    for _, column in table.items():
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        keys, combinations = pd.factorize(keys * len(distinct) + codes)
        if len(combinations) == len(table):
            break
    return keys


def met_in_training(keys: Ints, folds: Folds) -> Bools:
    """For each row that the first repeat tests: does its fold train on a row with the same key?"""
    fold = folds.assignment[0]
    met = np.zeros(len(keys), dtype=np.bool_)
    if folds.method == "time":
        for split in folds:
            met[split.test] = np.isin(keys[split.test], keys[split.train])
    else:
        some_fold = np.empty(keys.max() + 1, dtype=np.int64)
        some_fold[keys] = fold
        met = np.bincount(keys, weights=fold != some_fold[keys])[keys] > 0
    return np.compress(fold != NEVER_TESTED, met)


def units_per_class(target: Ints, units: Ints) -> Ints:
    """How many units, such as groups, have a row of each class."""
    classes = target.max(initial=0) + 1
    return np.bincount(pd.unique(units * classes + target) % classes)


def joined(first: Ints, second: Ints) -> Ints:
    """The smallest groups that divide neither of two groupings."""
    offset = first.max() + 1
    nodes = offset + second.max() + 1
    links = coo_array((np.ones(len(first)), (first, offset + second)), shape=(nodes, nodes))
    groups: Ints = connected_components(links, directed=False)[1][first].astype(np.int64)
    return groups
