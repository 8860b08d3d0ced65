"""Values that may name a person, as few rows have them. It is copied into MLflow models."""

from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Ints

LEAST_ROWS = 5
# In a table of 14 rows, a value of four is an ordinary category.
ORDINARY_SHARE = 0.1


def rare_values(column: "pd.Series[Any]", groups: Ints | None = None) -> "pd.Index[Any]":
    """Those of a few rows or of a single group, which no saved model or report may spell out."""
    codes, values = pd.factorize(column)
    is_known = codes >= 0
    rows = np.bincount(codes[is_known], minlength=len(values))
    is_rare = rows < LEAST_ROWS
    if groups is not None:
        pairs = np.unique(codes[is_known] * (groups.max() + 1) + groups[is_known])
        is_rare |= np.bincount(pairs // (groups.max() + 1), minlength=len(values)) == 1
    is_rare &= rows < ORDINARY_SHARE * len(codes)
    rare: pd.Index[Any] = pd.Index(np.asarray(values, dtype=object)[is_rare])
    return rare
