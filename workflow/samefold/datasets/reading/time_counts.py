"""Dates and durations that a statistical package stores as counts of days or seconds."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from samefold.arrays import Floats
from samefold.datasets.reading.date_parts import DAY
from samefold.datasets.reading.grid import Declared
from samefold.datasets.reading.typed import Typed, from_arrow
from samefold.messages import counted

Calendar = tuple[str, dict[str, float]]
EARLIEST, LATEST = (np.datetime64(day, "s").astype(int) for day in ("0001-01-01", "9999-12-31"))
# By package, its first day, and then display formats, each with the seconds of one count.
SPSS: Calendar = "1582-10-14", {"[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR": 1}
STATA: Calendar = "1960-01-01", {"%-?t[cC].*": 0.001, "%-?t?d.*": DAY}
SAS: Calendar = (
    "1960-01-01",
    {
        r"DATETIME|(?:DATE|MDY)AMPM|DTDATE|(?:[BE]|IS)8601D[NTZ]|NLDATM\w*": 1,
        r"DATE|MONYY|JULIAN|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[BCDNPS]?|YYMON"
        r"|(?:WEEK|WORD)DAT[EX]|(?:[BE]|IS)8601DA|NLDATE\w*": DAY,
    },
)
DURATIONS = r"[DM]?TIME|HHMM|HOUR|MMSS"
CLOCKS = r"TOD|TIMEAMPM|(?:[BE]|IS)8601TM"
# Stata also counts weeks, months, quarters and half-years: so many a year.
PERIODS = {"%-?tw.*": 52, "%-?tm.*": 12, "%-?tq.*": 4, "%-?th.*": 2}


def as_displayed(column: Typed, display: str, calendar: Calendar) -> Typed:
    """`column` holds numbers, and `display` is their format, such as DATE11."""

    def is_one_of(formats: str) -> bool:
        return bool(re.fullmatch(rf"(?:{formats})[\d.]*", display))

    (stored, _), (origin, formats) = column, calendar
    for pattern, seconds in formats.items():
        if is_one_of(pattern):
            return as_dates(stored.to_numpy(zero_copy_only=False), seconds, origin)
    if is_one_of(DURATIONS):
        return stored, Declared("duration")
    for pattern, in_a_year in PERIODS.items():
        if is_one_of(pattern):
            return as_dates(_first_days(stored.to_numpy(zero_copy_only=False), in_a_year), DAY)
    if is_one_of(CLOCKS):
        ticks = (stored.to_numpy(zero_copy_only=False) % DAY * 1e6).round()
        return from_arrow(pa.array(ticks, from_pandas=True).cast(pa.int64()).cast(pa.time64("us")))
    return column


def _first_days(periods: Floats, in_a_year: int) -> Floats:
    """In days since 1970, from periods since 1960."""
    years, part = np.divmod(np.nan_to_num(periods).clip(-1e7, 1e7).astype("int64"), in_a_year)
    months, days = (0, 7 * part) if in_a_year == 52 else (part * 12 // in_a_year, 0)
    starts = (12 * (years - 10) + months).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(np.isnan(periods), np.nan, starts.astype("int64") + days)


def as_dates(counts: Floats, seconds_a_count: float, origin: str = "1970-01-01") -> Typed:
    """A count that lies outside the calendar is a missing value."""
    with np.errstate(over="ignore"):
        seconds = counts.astype(float) * seconds_a_count + np.datetime64(origin, "s").astype(int)
    is_date = (seconds >= EARLIEST) & (seconds < LATEST + DAY)
    known = np.where(is_date, seconds, 0)
    unit = "D" if not (known % DAY).any() else "ms" if (known % 1).any() else "s"
    times = (known * 1000).round().astype("int64").astype("datetime64[ms]")
    stored, declared = from_arrow(pa.array(times.astype(f"datetime64[{unit}]"), mask=~is_date))
    if not (absurd := counts[~is_date & ~np.isnan(seconds)]).size:
        return stored, declared
    note = f"{counted(absurd.size, 'date')} outside the years 1 to 9999, such as {absurd[0]:.15g}"
    return stored, replace(declared, note=f"{note}, read as missing")
