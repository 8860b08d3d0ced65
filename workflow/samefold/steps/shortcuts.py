"""Answer at once a question that scikit-learn asks for every tree and every batch.

Finding that an array is no data frame takes a tenth of a small ensemble's or network's fit. Only
the workflow's own workers take this shortcut, and never the process of a library's user.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from narwhals.stable.v2 import dependencies


def take_shortcuts() -> None:
    for name in ("is_into_dataframe", "is_into_series"):
        setattr(dependencies, name, _never_an_array(getattr(dependencies, name)))


def _never_an_array(is_table: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: type(value) is not np.ndarray and is_table(value)
