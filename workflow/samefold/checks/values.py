"""Dates and texts in the forms that the checks compare."""

import pandas as pd

from samefold.datasets.dataset import Dataset

# A person's name or a title is shorter.
LEAST_PROSE = 40


def days_of(dates: pd.Series) -> "pd.Series[float]":
    """Since 1970, with NaN for a missing date."""
    days: pd.Series[float] = (dates - pd.Timestamp(0).as_unit("us")) / pd.Timedelta(days=1)
    return days


def is_prose(texts: pd.Series) -> bool:
    """Whether they say something, as notes do, and do not just name it."""
    return bool(texts.str.len().mean() >= LEAST_PROSE)


def without_dates(dataset: Dataset) -> pd.DataFrame:
    return dataset.features.select_dtypes(exclude="datetime")
