"""Read the files of SPSS, Stata and SAS."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from samefold.config.datasets import FileLayout
from samefold.datasets import limits
from samefold.datasets.compiled import Unreadable, in_own_process, readstat_columns
from samefold.datasets.reading.grid import Grid, as_text, is_text
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.time_counts import SAS, SPSS, STATA, Calendar, as_displayed
from samefold.datasets.reading.typed import Typed, from_pandas, typed_grid, with_labels
from samefold.datasets.schema import Gaps
from samefold.messages import UserError

CALENDARS = {"read_sav": SPSS, "read_dta": STATA, "read_sas7bdat": SAS, "read_xport": SAS}


def read_spss(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    return _read("read_sav", "an SPSS file", data, layout)


def read_stata(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    return _read("read_dta", "a Stata file", data, layout)


def read_sas(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    return _read("read_sas7bdat", "a SAS data set", data, layout)


def read_sas_transport(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    # The format states no number of rows, so only its size shows that a file was cut short.
    if len(data) % 80:
        raise UserError("The SAS transport file ends within a record. It may be damaged.")
    return _read("read_xport", "a SAS transport file", data, layout)


def _read(function: str, kind: str, data: bytes, layout: FileLayout) -> Grid:
    try:
        values, about = in_own_process(readstat_columns, data, function, layout.encoding)
    except Unreadable as error:
        advice = "It may be damaged."
        if re.search("codec|encoding|character set", str(error)):
            advice = "If it is sound, name the encoding of its text, as in `encoding: cp1252`."
        raise UserError(f"The file cannot be opened as {kind} ({error}). {advice}") from None
    names = about["column_names"]
    limits.check_shape(len(values[0]) if values else 0, len(names))
    calendar = CALENDARS[function]
    columns = [
        _column(each, name, about, calendar) for each, name in zip(values, names, strict=True)
    ]
    return typed_grid([name or "" for name in names], columns, layout.skip_rows)


def _column(values: Any, name: str, about: dict[str, Any], calendar: Calendar) -> Typed:
    stored, declared = from_pandas(pd.Series(values, dtype=getattr(values, "dtype", object)))
    labels = about["variable_value_labels"].get(name, {})
    ends = [(each["lo"], each["hi"]) for each in about["missing_ranges"].get(name, ())]
    codes = [as_text(low) for low, high in ends if low == high]
    if not is_text(stored):
        display = about["original_variable_types"][name] or ""
        stored, declared = as_displayed((stored, declared), display, calendar)
        if calendar is not SPSS:  # Stata and SAS write a point, or one of .a to .z or its label.
            lettered = [code for code in labels if isinstance(code, str)]
            codes += [".", *(text for code in lettered for text in (f".{code}", labels[code]))]
    gaps = Gaps(tuple(codes), ranges=tuple((low, high) for low, high in ends if low != high))
    label = about["column_names_to_labels"][name]
    return with_labels((stored, replace(declared, gaps=gaps)), label, labels)
