"""How many rows are worth one independent row, where the rows of a group are alike.

This file is copied into MLflow models.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samefold.arrays import Ints


def design_effect(groups: Ints | None, *variables: NDArray[Any]) -> Any:
    """Kish's for the mean of one variable, and Moulton's for the association of two.

    Floats are numbers, and any others are categories. A matrix gets a value for each column.
    """
    if groups is None:
        return 1.0
    groups = pd.factorize(groups)[0]
    if not (pairs := _pairs(groups)):
        return 1.0
    excess = pairs / len(groups)
    for values in variables:
        correlation = _of_numbers if values.dtype.kind == "f" else _of_categories
        excess = excess * np.clip(correlation(values, groups, pairs), 0, 1)
    return 1 + excess


def _pairs(codes: Ints) -> float:
    """The ordered pairs of rows that have the same code."""
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1))


def _of_numbers(values: NDArray[Any], groups: Ints, pairs: float) -> Any:
    """The correlation between two rows of one group. A missing value correlates with nothing."""
    centred = pd.DataFrame(values) - pd.DataFrame(values).mean()
    squares = (centred**2).sum().to_numpy()
    products = (centred.groupby(groups).sum() ** 2).sum().to_numpy() - squares
    correlation = products / pairs * len(groups) / np.where(squares > 0, squares, 1)
    return correlation.reshape(values.shape[1:])


def _of_categories(values: NDArray[Any], groups: Ints, pairs: float) -> float:
    """Fleiss's kappa: how much more often than by chance two rows of one group agree."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    chance = float(((np.bincount(codes) / len(codes)) ** 2).sum())
    agreeing = _pairs(pd.factorize(groups * (codes.max() + 1) + codes)[0]) / pairs
    return (agreeing - chance) / (1 - chance) if chance < 1 else 1.0
