"""Whether a fitted model holds training rows, as k-NN holds all of them and an SVM some."""

from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

# Where scikit-learn keeps rows. Inside a pipeline they are transformed, and only the name tells.
ATTRIBUTES = ("_fit_X", "support_vectors_", "X_train_", "X_fit_", "X_", "component_indices_")
MOST_COMPARED = 50
NOTE = (
    "This model holds rows of the table that it was fitted on. Share its file only where you "
    "would share the table."
)


def stores_rows(model: Any, given: Any = None) -> bool:
    """`given` is what it was fitted on, by which a class of the user's own is found out too."""
    for part in parts_in(model):
        if not _attributes_of(part).keys().isdisjoint(ATTRIBUTES):
            return True
        if given is not None and _holds_a_row(part, given):
            return True
    return False


def parts_in(item: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """The object and all that it holds, however deep in containers and in other objects."""
    seen = set() if seen is None else seen
    if item is None or isinstance(item, str | int | float | type | ModuleType) or id(item) in seen:
        return
    seen.add(id(item))
    yield item
    parts: Iterable[Any]
    if isinstance(item, list | tuple):
        parts = item
    elif isinstance(item, np.ndarray):
        parts = item.flat if item.dtype == object else ()
    else:
        parts = (item if isinstance(item, dict) else _attributes_of(item)).values()
    for part in parts:
        yield from parts_in(part, seen)


def _attributes_of(item: Any) -> dict[str, Any]:
    return {} if isinstance(item, pd.DataFrame | pd.Series) else getattr(item, "__dict__", {})


def _holds_a_row(part: Any, given: Any) -> bool:
    shape = getattr(part, "shape", None)
    if not isinstance(shape, tuple) or len(shape) != 2 or not min(shape):
        return False
    if shape == given.shape:  # However it was scaled.
        return True
    if shape[1] != given.shape[1] or issparse(part) or issparse(given):
        return False
    if isinstance(part, pd.DataFrame) and list(part) == list(getattr(given, "columns", ())):
        return True
    rows, table = np.asarray(part), np.asarray(given)
    if rows.dtype.kind != "f" or table.dtype.kind != "f":
        return False
    # A model may have made its copy in single precision.
    first = table[:, 0].astype(np.float32)
    for row in rows[:: 1 + len(rows) // MOST_COMPARED].astype(np.float32):
        alike = table[first == row[0]].astype(np.float32)
        # Weights of 0 and 1 equal some row of a table of such numbers by chance.
        if (alike == row).all(axis=1).any() and not np.isin(row, (0, 1)).all():
            return True
    return False
