"""Rows and subjects that are both in the development table and in a cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samefold.checks.duplicates import LEAST_ROWS, example_keys, suspect_copy
from samefold.checks.overlap import met_in_training
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import folded
from samefold.datasets.splits import NEVER_TESTED, Folds
from samefold.evaluation.external.description import Overlap, SharedNames

# One file may write 7 where the other has 007 or 7.0.
WHOLE_NUMBER = r"^0*(\d+?)(\.0*)?$"


def overlap_of(development: Dataset, cohort: Dataset) -> Overlap:
    """Rows are compared in the cohort's features, and by the rule for copies within a table."""
    columns = cohort.features.columns
    joined = replace(
        development,
        features=pd.concat([development.features[columns], cohort.features], ignore_index=True),
        target=np.r_[development.target, cohort.target],
        rows=np.r_[development.rows, cohort.rows],
    )
    sizes = [len(development.target), len(cohort.target)]
    folds = Folds(np.repeat([[NEVER_TESTED, 0]], sizes, axis=1), "predefined")
    keys = example_keys(joined.features, joined.target)
    equal = int(met_in_training(keys, folds).sum())
    are_copies = equal >= LEAST_ROWS and suspect_copy(joined, folds, keys) is not None
    names = tuple(
        _shared(str(role), development.carried[role], own)
        for role, own in cohort.carried.items()
        if role in development.carried
    )
    return Overlap(equal, are_copies, names)


def _shared(role: str, first: "pd.Series[str]", second: "pd.Series[str]") -> SharedNames:
    known, new = _spellings(first), _spellings(second)
    return SharedNames(role, int(new.isin(known).sum()), len(new))


def _spellings(names: "pd.Series[str]") -> "pd.Series[str]":
    distinct = names.dropna().drop_duplicates().map(folded).astype("str")
    return distinct.str.replace(WHOLE_NUMBER, r"\1", regex=True)
