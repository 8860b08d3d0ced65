"""Dates as a report may show them: by a period that several rows share, such as a month."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.datasets.rare import rare_values
from samefold.models.dates import are_times_of_day, days_of

# By pandas's name, from the finest.
OF_A_DAY = {"min": "%H:%M", "h": "%H:%M"}
WITHIN_DAYS = {unit: f"%Y-%m-%d {form}" for unit, form in OF_A_DAY.items()}
WHOLE_DAYS = {"D": "%Y-%m-%d", "M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}


@dataclass(frozen=True)
class Calendar:
    """Its methods take and give days since 1970."""

    unit: str
    form: str

    @classmethod
    def finest(cls, days: Floats) -> Self:
        return cls(*next(iter(_units(days).items())))

    @classmethod
    def hiding_rows(cls, days: Floats, shown: Floats, groups: Ints | None) -> Self:
        """The finest in which no `shown` day has a rare period: a median is somebody's birthday."""
        for calendar in (cls(*each) for each in _units(days).items()):
            rare = rare_values(pd.Series(calendar.start_of(days)), groups)
            if not rare.isin(calendar.start_of(shown)).any():
                break
        return calendar

    @classmethod
    def parting(cls, earlier: float, later: float) -> Self:
        """The coarsest that tells the two apart."""
        days = np.array([earlier, later])
        calendars = [cls(*each) for each in _units(days).items()]
        seconds = cls("s", f"{calendars[0].form}:%S")
        return next((each for each in calendars[::-1] if np.ptp(each.start_of(days))), seconds)

    @property
    def is_time_of_day(self) -> bool:
        return self.form in OF_A_DAY.values()

    def start_of(self, days: Floats) -> Floats:
        return days_of(pd.Series(self._periods(days).start_time))

    def written(self, day: float) -> str:
        return str(self._periods(np.array([day])).strftime(self.form)[0])

    def _periods(self, days: Floats) -> pd.PeriodIndex:
        # To the second, as a fraction of a day may fall just short of its minute.
        return pd.DatetimeIndex((days * 86_400).round().astype("datetime64[s]")).to_period(
            self.unit
        )


def is_date(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "M"


def _units(days: Floats) -> dict[str, str]:
    known = days[~np.isnan(days)]
    if not (known % 1).any():
        return WHOLE_DAYS
    return OF_A_DAY if are_times_of_day(known) else WITHIN_DAYS | WHOLE_DAYS
