"""Number the distinct values of a long array in their order."""

import numpy as np

from samefold.arrays import Bools, Floats, Ints


def dense_ranks(values: Floats) -> tuple[Floats, Ints]:
    return np.unique(values, return_inverse=True)


def starts_of_runs(values: Floats | Ints) -> Bools:
    is_first = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first
