"""Describe the training rows, so that a saved model can tell when new rows are unlike them."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.usual_values import sample_of, some_rows
from samefold.evaluation.external.profile import LEAST_VALUES, Profile
from samefold.export.drift import Reference, Shares, Usual, shares_of
from samefold.models.design_effect import design_effect


def make_reference(
    data: Dataset, profile: Profile, rows: Ints, predicted: Ints, tested: Sequence[Sequence[float]]
) -> Reference:
    """`predicted` is for those `rows`, and `tested` are the classes' shares in the test folds."""
    features, groups, weights = sample_of(data, some_rows(data.features))

    def shares(each: Sequence[Any], values: Any, groups: Ints | None) -> Shares:
        # A sample has fewer rows of each group.
        excess = (float(design_effect(groups, values)) - 1) * len(data.target) / len(values)
        return Shares(np.min(each, axis=0).tolist(), np.max(each, axis=0).tolist(), 1 + excess)

    columns = {}
    for name, column in features.items():
        about = profile.columns[str(name)]
        # New rows are meant to have later dates, other texts and other customers.
        is_compared = not (about.kind or about.calendar)
        cuts, levels = (about.cuts, about.levels) if is_compared else ([], [])
        each = [shares_of(column, cuts, levels, own) for own in (None, weights)]
        alike = shares(
            each, _comparable(column, cuts, levels) if groups is not None else column, groups
        )
        limits = _limits(data.features[name].to_numpy()) if cuts else None
        columns[str(name)] = Usual(cuts, levels, alike, limits)
    _, groups, weights = sample_of(data, rows)
    totals = (np.bincount(predicted, own, len(data.classes)) for own in (None, weights))
    each = [*(own / own.sum() for own in totals), *map(np.array, tested)]
    return Reference(len(features), columns, shares(each, predicted, groups))


def _comparable(column: "pd.Series[Any]", cuts: list[float], levels: list[str]) -> Any:
    if cuts:
        return column.rank(na_option="bottom").to_numpy()
    return pd.factorize(column if levels else column.isna())[0]


def _limits(numbers: Floats) -> tuple[float, float] | None:
    """Twice as far from the median as any row, and rounded so that they tell of no row."""
    known = numbers[~np.isnan(numbers)]
    least, median, most = float(known.min()), float(np.median(known)), float(known.max())
    if len(known) < LEAST_VALUES or not (width := most - least) > 1e-200:
        return None
    low, high = least - max(median - least, width / 2), most + max(most - median, width / 2)
    step = 10.0 ** floor(log10(width / 2))
    low, high = floor(low / step) * step, ceil(high / step) * step
    # Amounts in thousands lie near 0, which is within the width of most columns of amounts.
    if least > 0 and (ratio := least * min(least / most, 0.1)) > max(low, 1e-200):
        step = 10.0 ** floor(log10(ratio))
        low = floor(ratio / step) * step
    return low, high
