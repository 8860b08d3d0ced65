"""Read the files of SPSS, Stata and SAS."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from samefold.config import FileLayout
from samefold.datasets import limits
from samefold.datasets.compiled import Unreadable, in_own_process, readstat_columns
from samefold.datasets.reading.grid import Grid
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.typed import Typed, from_pandas, typed_grid, with_labels
from samefold.messages import UserError

# pyreadstat converts the usual display formats of dates. Under these others they stay numbers.
DATE_FORMATS = re.compile(
    r"%-?(t[cCdwmqhb]|d).*|(?:[AEJS]?DATE(?:TIME|AMPM)?|QYR|MOYR|WKYR|YMDHMS|MONYY|JULIAN"
    r"|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[BCDNPS]?|YYMON|WEEKDAT[EX]|WORDDAT[EX]"
    r"|[BE]8601D[ANTZ]|NLDAT[EM]\w*)[\d.]*"
)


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
    columns = [_column(each, name, about) for each, name in zip(values, names, strict=True)]
    return typed_grid([name or "" for name in names], columns, layout.skip_rows)


def _column(values: Any, name: str, about: dict[str, Any]) -> Typed:
    stored, declared = from_pandas(pd.Series(values, dtype=getattr(values, "dtype", object)))
    if DATE_FORMATS.fullmatch(about["original_variable_types"][name] or ""):
        declared = replace(declared, hint="date")
    label, value_labels = about["column_names_to_labels"][name], about["variable_value_labels"]
    return with_labels((stored, declared), label, value_labels.get(name, {}))
