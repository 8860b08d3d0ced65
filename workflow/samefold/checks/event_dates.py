"""Find the dates that say when each row happened, by which later rows can be told from earlier."""

import numpy as np
import pandas as pd
import pyarrow as pa

from samefold.arrays import Floats
from samefold.checks.end_dates import end_dates
from samefold.checks.values import dates_of, is_called
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.dates import BIRTH_NAME, are_dates, read_dates
from samefold.datasets.reading.faults import Faults
from samefold.datasets.summary import FOLLOW_UP
from samefold.models.dates import are_times_of_day, days_of

LEAST_DATED, NEARLY_ALL = 0.5, 0.9


def event_dates(dataset: Dataset) -> list[tuple[str, Floats]]:
    """Each with its days, the likeliest first: a purchase comes after the customer's signing up."""
    dates = dates_of(dataset)
    for column in dataset.columns:
        # A date that is no feature still orders the rows.
        if column.name in dataset.unused and column.missing < len(dataset.target):
            dates[column] = _days_in(column.name, dataset.unused[column.name])
    dates = {column: days for column, days in dates.items() if _dated(days) >= LEAST_DATED}
    # The outcome decides these, so their order is not that in which rows arrive.
    unfit = {each.column for each in dataset.precautions if each.check == FOLLOW_UP}
    unfit |= {each.column for each in end_dates(dates, dataset) if each.is_plain}
    found = [
        (column.name, days)
        for column, days in dates.items()
        if not (column.name in unfit or is_called(column, BIRTH_NAME) or are_times_of_day(days))
    ]
    return sorted(found, key=lambda date: (_dated(date[1]) < NEARLY_ALL, -np.nanmedian(date[1])))


def _days_in(name: str, texts: pd.Series) -> Floats:
    """All missing unless they are dates, and beyond doubt."""
    stored = pa.array(texts.fillna(""), pa.large_string())
    cells = Cells(name, stored, texts.notna().to_numpy(), np.arange(len(texts)))
    read = read_dates({name: cells}, {}, Faults()) if are_dates(cells) else {}
    return days_of(pd.Series(read[name].values)) if read else np.full(len(texts), np.nan)


def _dated(days: Floats) -> float:
    return float(np.mean(~np.isnan(days)))
