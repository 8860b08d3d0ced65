"""Take dates and times apart, however they are typed.

Cells that differ only in their digits share a shape, such as `00/00/0000`. A column has few shapes,
so each is matched once, and the digits of all its cells are then read together.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samefold.arrays import Floats, Ints
from samefold.datasets.reading.grid import Strings, fits
from samefold.messages import UserError

Times = NDArray[np.datetime64]
Parts = dict[str, NDArray[Any]]
"""For each cell its `kind`, the index of one of `KINDS` or -1, and the numbers in `FIELDS`."""
FIELDS = ("year", "month", "day", "is_short", "seconds", "offset")
NO_TIME = np.datetime64("NaT", "us")
DAY = 86_400
LONGEST = 80

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
_Y, _M, _D = "(?P<year>0000)", "(?P<month>00?)", r"(?P<day>00?)(?:st|nd|rd|th|er|\.)?"
_ANY_Y, _NAME, _GAP = "'?(?P<year>00|0000)", r"(?P<name>[^\W\d_]{3,})\.?", "(?:[-/, ]*| of | de )"
# A cell of these kinds has its day, month and year in the order of the others in its column.
EITHER = {f"either{mark}": mark for mark in "/-."}
DAYS = {
    "dates written year first": [
        rf"{_Y} ?[-/.年년 ] ?{_M} ?[-/.月월 ] ?{_D}[日일]?(?:/0000-00-00)?"
    ],
    "dates written as YYYYMMDD": [f"{_Y}(?P<month>00)(?P<day>00)"],
    "dates with the month's name": [
        f"{_D}{_GAP}{_NAME}{_GAP}{_ANY_Y}",
        f"{_NAME} ?{_D}[, ]+{_ANY_Y}",
        f"{_NAME}[-/]{_D}[-/]{_ANY_Y}",
        f"{_Y}{_GAP}{_NAME}{_GAP}{_D}",
    ],
    "months": [
        f"{_Y}[-/m年년] ?{_M}[月월]?",
        f"{_M}[-/]{_Y}",
        f"{_NAME}{_GAP}{_Y}",
        f"{_NAME}(?:-| ?')(?P<year>00)",
        f"{_Y}{_GAP}{_NAME}",
    ],
    "months written as YYYYMM": [f"{_Y}(?P<month>00)"],
    "quarters": [f"{_Y}[- ]?q(?P<quarter>0)", f"q(?P<quarter>0)[-/ ]{_Y}"],
    "weeks": [f"{_Y}[- ]?w(?P<week>00?)"],
    "years": [_Y],
    "times of day": [""],
    **{
        kind: [rf"(?P<day>00?)[{mark}] ?{_M}[{mark}] ?{_ANY_Y}\.?"] for kind, mark in EITHER.items()
    },
}
# What one count is in seconds, the first day, and the counts that are taken for dates.
COUNTS = {
    "a spreadsheet's serial dates": (DAY, "1899-12-30", 3654, 73_050),
    "seconds since 1970": (1, "1970-01-01", 3e8, 4e9),
    "milliseconds since 1970": (0.001, "1970-01-01", 3e11, 4e12),
}
KINDS = (*DAYS, *COUNTS, "dates in the given format")
CLOCK_ALONE = KINDS.index("times of day")

_HALF = r" ?(?P<half>[ap])\.? ?m\b\.?"
_ZONE = (
    r" ?(?P<utc>(?:z|utc|gmt)\b)? ?(?:(?P<sign>[-+])(?P<ahead>00?)(?::?(?P<more>00))?(?!0))?"
    r"(?: ?[a-z]{1,4}t(?= 0000$|$))?"
)
_SECONDS = "(?P<second>00)(?:[.,](?P<fraction>0+))?"
CLOCKS = [
    rf"(?<!0)(?P<hour>00?)[:h](?P<minute>00)(?::{_SECONDS})?(?![0:])(?:{_HALF})?{_ZONE}",
    rf"(?<![0.])(?P<hour>00?)(?:\.(?P<minute>00))?{_HALF}{_ZONE}",
    rf"(?<=^0{{8}})[t _]?(?P<hour>00)(?P<minute>00)(?:{_SECONDS})?{_ZONE}$",
    rf"(?<=\.0000 )(?P<hour>00?)\.(?P<minute>00)(?:\.{_SECONDS})?$",
]
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |[^\W\d_]+\.?, )?"
FILLER = r"(?:[ ,:t_@-]|\b(?:at|um|uhr)\b|[(\[]\D*[)\]])*"


def take_apart(text: Strings) -> Parts:
    parts: Parts = {name: np.full(len(text), np.nan) for name in FIELDS}
    parts["kind"] = np.full(len(text), -1)
    text = pc.if_else(pc.less_equal(pc.utf8_length(text), LONGEST), text, "")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.replace_substring_regex(pc.utf8_lower(text), r"^(\d+)[.,]00?$", r"\1")
    for shape, places, digits in _by_shape(text):
        if found := _matched(shape):
            kind, spans, words = found
            parts["kind"][places] = kind
            for name, values in _fields(digits, spans, words).items():
                parts[name][places] = values
    _add_counts(parts, text)
    return parts


def add_formatted(parts: Parts, text: Strings, form: str) -> None:
    """The cells that fit a format of `strptime` are read by it. Offsets are read without one."""
    cells = pd.Series(text, dtype="str")
    if re.fullmatch("(?:%[YymdHMS])+", form):  # As numbers, they have lost their first zero.
        cells = cells.str.zfill(len(form) + 2 * form.count("%Y"))
    try:
        times = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise UserError(f"date_format: {error}.") from None
    has_day = bool(re.search("%[YymdbBj]", form))
    places = times.notna().to_numpy() & np.isnan(parts["offset"])
    _put(parts, places, times[places].dt.tz_localize(None).to_numpy("datetime64[us]"))
    parts["is_short"][places] = "%y" in form
    parts["year"][places] %= 100 if "%y" in form else 10_000
    parts["kind"][places] = len(KINDS) - 1 if has_day else CLOCK_ALONE


def times_of(year: Floats, month: Floats, day: Floats, seconds: Floats | float = 0) -> Times:
    """NaT where there is no such day."""
    is_day = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & np.isfinite(seconds)
    months = np.where(is_day, (year - 1970) * 12 + month - 1, 0).astype("int64").view("M8[M]")
    days = months.astype("M8[D]") + np.where(is_day, day - 1, 0).astype("int64").view("m8[D]")
    clock = np.where(is_day, np.round(seconds * 1e6), 0).astype("int64").view("m8[us]")
    return np.where(is_day & (days.astype("M8[M]") == months), days + clock, NO_TIME)


def years_of(times: Times) -> Floats:
    return np.where(np.isnat(times), np.nan, times.astype("M8[Y]").view("int64") + 1970.0)


def _by_shape(text: Strings) -> Iterator[tuple[str, Ints, NDArray[np.uint8]]]:
    """Each shape, the places of its cells, and a row of digits for each of those."""
    shapes = text
    for digit in "123456789":
        shapes = pc.replace_substring(shapes, digit, "0")
    shapes = shapes.dictionary_encode()
    order = np.argsort(shapes.indices, kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(shapes.indices))[:-1])
    for shape, places in zip(shapes.dictionary.to_pylist(), groups, strict=False):
        if "0" in shape:
            signs = np.frombuffer(shape.encode(), np.uint8)
            cells = np.frombuffer(text.take(places).buffers()[2], np.uint8)
            rows = cells[: len(places) * len(signs)].reshape(len(places), -1)
            yield shape, places, rows[:, signs == ord("0")] - ord("0")


def _matched(shape: str) -> tuple[int, dict[str, slice], dict[str, str]] | None:
    """The kind, which of the shape's digits each number has, and the parts that are no numbers."""
    clock = next(filter(None, (re.search(pattern, shape) for pattern in CLOCKS)), None)
    start, end = clock.span() if clock else (0, 0)
    rest = shape[:start] + " " * (end - start) + shape[end:]
    for kind, patterns in enumerate(DAYS.values()):
        for pattern in patterns:
            day = re.fullmatch(f"[ ,]*{WEEKDAY}{pattern}{FILLER}", rest)
            if not day or ("name" in day.re.groupindex and not _month(day["name"])):
                continue
            found = {
                name: (text, shape.count("0", 0, match.start(name)))
                for match in filter(None, (day, clock))
                for name, text in match.groupdict().items()
                if text
            }
            if kind == CLOCK_ALONE and "sign" in found and "second" not in found:
                return None  # 08:00-09:00 is a range.
            spans = {n: slice(at, at + len(text)) for n, (text, at) in found.items() if "0" in text}
            return kind, spans, {name: text for name, (text, _) in found.items()}
    return None


@cache
def _month(word: str) -> int | None:
    starts = [at for at, names in enumerate(MONTHS, 1) if f" {word}" in f" {names}"]
    return starts[0] if len(starts) == 1 else None


def _fields(digits: NDArray[np.uint8], spans: dict[str, slice], words: dict[str, str]) -> Parts:
    def number(name: str, otherwise: float = 0) -> Any:
        if name not in spans:
            return np.full(len(digits), otherwise)
        return digits[:, spans[name]] @ 10.0 ** np.arange(len(words[name]))[::-1]

    fields = {"year": number("year", 1970), "month": number("month", 1), "day": number("day", 1)}
    fields["is_short"] = words.get("year") == "00"
    if "name" in words:
        fields["month"] = _month(words["name"])
    if "quarter" in words:
        fields["month"] = 3 * number("quarter") - 2
    hour, minute, second = number("hour"), number("minute"), number("second")
    if "half" in words:
        hour = np.where(hour <= 12, hour % 12 + 12 * (words["half"] == "p"), hour)
    second = second + number("fraction") / 10.0 ** len(words.get("fraction", ""))
    seconds = 3600 * hour + 60 * minute + second
    fields["seconds"] = np.where((seconds <= DAY) & (minute < 60) & (second < 61), seconds, np.nan)
    if "week" in words:  # The first has 4 January in it, and 1 January 1970 was a Thursday.
        fourth = times_of(fields["year"], fields["month"], 4 * fields["day"]).view("int64")
        monday = 7 * (number("week") - 1) + 3 - (fourth // (DAY * 10**6) + 3) % 7
        fields["seconds"] = np.where(number("week") <= 53, DAY * monday, np.nan)
    if "sign" in words or "utc" in words:
        ahead = 60 * number("ahead") + number("more")
        fields["offset"] = -ahead if words.get("sign") == "-" else ahead
    return fields


def _add_counts(parts: Parts, text: Strings) -> None:
    """Numbers that spell no date may count days or seconds. Their size says which."""
    is_spelt = ~np.isnat(times_of(parts["year"], parts["month"], parts["day"], parts["seconds"]))
    is_count = fits(text, r"\d{1,13}(?:[.,]\d+)?") & ~(is_spelt & (parts["year"] < 2900))
    if not is_count.any():
        return
    written = pc.replace_substring(pc.if_else(is_count, text, None), ",", ".")
    counts = np.asarray(written.cast(pa.float64()))
    for kind, (size, origin, least, most) in COUNTS.items():
        places = (counts >= least) & (counts <= most)
        # A fraction of a day is written with too few digits for a fraction of a second.
        seconds = np.round(counts[places] * size, 0 if size == DAY else 3)
        _put(parts, places, np.datetime64(origin, "us") + np.round(seconds * 1e6).astype("m8[us]"))
        parts["kind"][places], parts["is_short"][places] = KINDS.index(kind), False
        parts["offset"][places] = np.nan if size == DAY else 0


def _put(parts: Parts, places: NDArray[np.bool_], times: Times) -> None:
    index = pd.DatetimeIndex(times)
    for name in ("year", "month", "day"):
        parts[name][places] = getattr(index, name)
    parts["seconds"][places] = (index - index.normalize()).total_seconds()
