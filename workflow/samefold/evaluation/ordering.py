"""Number the distinct values of a long array in their order."""

import numpy as np

from samefold.arrays import Bools, Floats, Ints

LARGEST = np.finfo(float).max


def dense_ranks(values: Floats) -> tuple[Floats, Ints]:
    """As `np.unique(values, return_inverse=True)`, for values without NaN, but faster."""
    order = _nearly_rising(values)
    rising = values[order]
    if (rising[1:] < rising[:-1]).any():
        mended = np.argsort(rising, kind="stable")  # In linear time, as few are out of place.
        order, rising = order[mended], rising[mended]
    is_first = starts_of_runs(rising)
    ranks = np.empty(len(values), dtype=np.int64)
    ranks[order] = is_first.cumsum() - 1
    return rising[is_first], ranks


def starts_of_runs(values: Floats | Ints) -> Bools:
    is_first = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first


def _nearly_rising(values: Floats) -> Ints:
    """numpy sorts several times as fast as it argsorts, so the last bits carry each index."""
    index_bits = (1 << len(values).bit_length()) - 1
    keys = np.clip(values, -LARGEST, LARGEST, dtype=np.float64).view(np.int64)
    keys &= ~index_bits
    keys |= np.arange(len(values))
    keys.view(np.float64).sort()
    order: Ints = keys & index_bits
    return order
