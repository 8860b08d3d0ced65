"""Summaries of a column that are no single row's value. It is copied into MLflow models."""

import numpy as np

from samefold.arrays import Floats

# The mean and the variance of two values give both away.
LEAST_ROWS = 3
POOLED_ROWS = 5


def pooled(X: Floats, beyond: int = 0) -> Floats:
    """Microaggregation: each value becomes the mean of a run of neighbours in its column's order.

    A value that as many rows share stays, and so does a column of at most `beyond` values.
    """
    result = np.array(X, dtype=float)
    for column in result.T:
        order = np.argsort(column)[: np.count_nonzero(~np.isnan(column))]
        values = column[order]
        counts = np.unique(values, return_counts=True)[1]
        if len(counts) > beyond:
            # The last run also takes the rows that are left over.
            last = max(len(values) // POOLED_ROWS - 1, 0)
            runs = np.minimum(np.arange(len(values)) // POOLED_ROWS, last)
            means = np.bincount(runs, values) / np.bincount(runs)
            column[order] = np.where(np.repeat(counts, counts) < POOLED_ROWS, means[runs], values)
    return result
