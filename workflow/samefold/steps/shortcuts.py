"""Answer at once two questions that scikit-learn asks for every tree and every batch.

On a small table they take a sixth of an ensemble's or a network's fit. The answers stay the same,
and only the workflow's own workers take these shortcuts: never the process of a library's user.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from narwhals.stable.v2 import dependencies
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier


def take_shortcuts() -> None:
    for name in ("is_into_dataframe", "is_into_series"):
        setattr(dependencies, name, _never_an_array(getattr(dependencies, name)))
    # Each member of an ensemble is cloned, and `get_params` works out this signature every time.
    for tree in (DecisionTreeClassifier, ExtraTreeClassifier):
        tree.__init__.__signature__ = inspect.signature(tree.__init__)


def _never_an_array(is_table: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: type(value) is not np.ndarray and is_table(value)
