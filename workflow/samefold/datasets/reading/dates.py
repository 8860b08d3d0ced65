"""Recognise dates, and put them in order."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from samefold.arrays import Floats, Ints
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.settings import setting
from samefold.messages import UserError

MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
ISO_DAY = r"\d{4}-\d\d(?:-\d\d)?"
DAY = (
    rf"{ISO_DAY}|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d|\d{{4}})|\d\d?/\d{{4}}"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?)?{MONTH}[- /,]*\d{{2,4}}"
    rf"|{MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?))?"
DATE = rf"(?:[a-z]+,? )?(?:{DAY})(?:(?:t|,? +){CLOCK})?|{CLOCK}"
# pandas guesses none of these.
SHORT_YEARS = [
    f"{day}{clock}"
    for day in ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y")
    for clock in ("", " %H:%M", " %H:%M:%S")
]
DATE_NAME = re.compile(r"\b(date|dates|datetime|timestamp|dob|dt|\w*datum|fecha)\b| (at|on)$")
# A spreadsheet counts days from 30 December 1899. These are 1910 to 2050, and 1990 to 2040.
ANY_DAYS, RECENT_DAYS = (3654, 54789), (32874, 51136)


def about_serial_dates(values: Floats, name: str, words: list[str]) -> str | None:
    """`words` are those of the column's name and label. Without their hint, more must fit."""
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    is_named, ends = DATE_NAME.search(" ".join(words)), [known.min(), known.max()]
    first, last = ANY_DAYS if is_named else RECENT_DAYS
    if ends[0] < first or ends[1] > last or not (is_named or len(np.unique(known)) > 5):
        return None
    start, end = pd.to_datetime(ends, unit="D", origin="1899-12-30").strftime("%Y-%m-%d")
    return (
        f"read as numbers, but they may be a spreadsheet's serial dates ({start} to {end}); "
        f"{setting('drop', [name])} leaves them out"
    )


def rank_dates(cells: Cells, date_format: str | None) -> Ints:
    """Each row's place among the distinct times. Day and month are never guessed."""
    text = cells.series()
    is_iso = cells.fits(f"{ISO_DAY}(?:[t ]{CLOCK})?").all()
    if is_iso and (cells.hint == "date" or not date_format):
        formats = ["ISO8601"]
    else:
        formats = [date_format] if date_format else _possible_formats(text.iloc[0])
    readings = {form: _parsed(text, form) for form in formats}
    ranks = {
        form: pd.factorize(times, sort=True)[0].astype(np.int64)
        for form, times in readings.items()
        if times.notna().all()
    }
    if not ranks:
        unread = min((times.isna().to_numpy() for times in readings.values()), key=np.sum)
        expected = f"written as {date_format}" if date_format else "that can be read"
        raise UserError(
            f"{cells.cite(unread)}, which is no date {expected}. Correct it, or give the format "
            "under `resampling`, as in `date_format: '%d/%m/%Y'`."
        )
    (first, order), *others = ranks.items()
    for other, other_order in others:
        if not np.array_equal(order, other_order):
            differing = (readings[first] != readings[other]).to_numpy()
            raise UserError(
                f"{cells.cite(differing)}, where day and month could be either way round. Under "
                f"`resampling`, set {setting('date_format', first)} or "
                f"{setting('date_format', other)}."
            )
    return order


def read_dates(cells: Cells, form: str | None = None) -> tuple["pd.Series[pd.Timestamp]", str]:
    """The dates, and their format."""
    text = cells.series()
    formats = ["ISO8601", *([form] if form else _possible_formats(text.dropna().iloc[0]))]
    readings = {each: _parsed(text, each) for each in formats}
    best = max(readings, key=lambda each: readings[each].count())
    return readings[best].dt.tz_localize(None).dt.as_unit("us"), best


def _possible_formats(example: str) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # It warns when only one order fits.
        guesses = [guess_datetime_format(example, dayfirst=first) for first in (True, False)]
    # Nobody writes the year, then the day, then the month.
    usual = [form for form in guesses if form and not (form[:2] == "%Y" and form[3:5] == "%d")]
    return list(dict.fromkeys(usual)) or SHORT_YEARS


def _parsed(text: "pd.Series[str]", form: str) -> "pd.Series[pd.Timestamp]":
    try:
        return pd.to_datetime(text, format=form, errors="coerce", utc=True)
    except ValueError as error:
        raise UserError(f"date_format: {error}.") from None
