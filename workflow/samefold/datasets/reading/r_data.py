"""Read a data frame that R saved. rdata parses it; its own conversion would lose the labels."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType, parse_data

from samefold.config.datasets import FileLayout
from samefold.datasets import limits
from samefold.datasets.labels import matches
from samefold.datasets.reading.cells import GAPS, is_number
from samefold.datasets.reading.date_parts import DAY
from samefold.datasets.reading.grid import Declared, Grid, as_text
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.kinds import FRACTION
from samefold.datasets.reading.settings import setting
from samefold.datasets.reading.texts import FEW
from samefold.datasets.reading.time_counts import as_dates
from samefold.datasets.reading.typed import (
    UNREADABLE,
    Typed,
    from_arrow,
    from_pandas,
    typed_grid,
    with_labels,
)
from samefold.datasets.schema import Gaps
from samefold.messages import UserError, listing, quoted, reason_for, suggestion

SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
ATOMIC = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


@dataclass(frozen=True)
class Vector:
    """An R object, whose strings are decoded when they are asked for."""

    parsed: RObject
    encoding: str

    def entries(self) -> Iterator[tuple[str, "Vector"]]:
        """Of a list of pairs, as attributes and a workspace are stored."""
        pair = self.parsed
        while pair.info.type is RObjectType.LIST and pair.tag:
            symbol = pair.tag.referenced_object or pair.tag
            value, pair = pair.value
            yield self._text(symbol.value) or "", replace(self, parsed=value)

    def attribute(self, name: str) -> "Vector | None":
        pairs = self.parsed.attributes
        return dict(replace(self, parsed=pairs).entries()).get(name) if pairs else None

    def listed(self, attribute: str) -> list[Any]:
        found = self.attribute(attribute)
        return found.values().to_pylist() if found and found.is_atomic else []

    @property
    def is_atomic(self) -> bool:
        return self.parsed.info.type in ATOMIC

    def values(self) -> Any:
        if self.parsed.info.type is RObjectType.STR:
            return pa.array(list(map(self._text, self.parsed.value)), pa.large_string())
        return pa.array(self.parsed.value, from_pandas=True)

    def _text(self, string: RObject) -> str | None:
        flags = string.info.gp
        marked = "latin-1" if flags & CharFlags.LATIN1 else flags & CharFlags.UTF8 and "utf-8"
        return None if string.value is None else str(string.value, marked or self.encoding)


def read_r(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    expanders = {name: partial(_expanded, name) for name in DEFAULT_ALTREP_MAP}
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern the file's name.
            parsed = parse_data(data, altrep_constructor_dict=expanders)
            own = parsed.extra.encoding if "ANSI" not in (parsed.extra.encoding or "") else None
            saved = Vector(parsed.object, layout.encoding or own or "utf-8")
            frame, notes = _data_frame(saved, layout.sheet, wanted)
            names, columns = _columns(frame)
    except UserError:
        raise
    except UnicodeError:
        raise UserError(
            "The R file does not state the encoding of its text. Name it, as in `encoding: cp1252`."
        ) from None
    except Exception as error:  # Any bytes may be in the file.
        raise UserError(
            f"The file cannot be opened as R data ({reason_for(error)}). It may be damaged."
        ) from None
    return replace(typed_grid(names, columns, layout.skip_rows), notes=notes)


def _expanded(name: bytes, state: RObject) -> Any:
    """R stores 1:n as three numbers, however large n is."""
    if name.startswith(b"compact"):
        limits.check_shape(int(state.value[0]), 1)
    return DEFAULT_ALTREP_MAP[name](state)


def _data_frame(
    saved: Vector, chosen: str | None, wanted: ExpectedNames
) -> tuple[Vector, tuple[str, ...]]:
    objects = dict(saved.entries()) or {"": saved}
    frames = {name: each for name, each in objects.items() if "data.frame" in each.listed("class")}
    if not frames:
        raise UserError("The R file holds no data frame. Save one, as in `saveRDS(table, file)`.")
    if len(frames) == 1:
        return next(iter(frames.values())), ()
    found = {name: len(wanted.positions(_names(each))) for name, each in frames.items()}
    best = [name for name in frames if found[name] == max(found.values())]
    if chosen and not (best := matches(chosen, list(frames))[:1]):
        hint = suggestion(chosen, frames)
        raise UserError(f"sheet: there is no data frame {quoted(chosen)}. {hint}")
    if len(best) > 1:
        raise UserError(
            f"The table could be the data frames {listing(map(quoted, best))}. "
            f"Pick one, as in {setting('sheet', best[0])}."
        )
    note = f"The table is the data frame {quoted(best[0])}; `sheet` picks another one."
    return frames[best[0]], (note,)


def _names(frame: Vector) -> list[str]:
    return [name or "" for name in frame.listed("names")]


def _columns(frame: Vector) -> tuple[list[str], list[Typed]]:
    names, row_names = _names(frame), frame.listed("row.names")
    # Without names of their own, n rows are stored as NA and -n.
    rows = abs(row_names[1]) if row_names[:1] == [None] else len(row_names)
    limits.check_shape(rows, len(names))
    vectors = zip(frame.parsed.value, names, strict=True)
    columns = [_column(replace(frame, parsed=each), rows) for each, _ in vectors]
    if row_names and isinstance(row_names[0], str):
        return [*names, "row.names"], [*columns, from_arrow(pa.array(row_names))]
    return names, columns


def _column(vector: Vector, rows: int) -> Typed:
    if not vector.is_atomic or len(vector.parsed.value) != rows:  # A list, or a matrix.
        return pa.repeat(pa.scalar(UNREADABLE, pa.large_string()), rows), Declared("nested")
    values, classes = vector.values(), vector.listed("class")
    label = next((str(text) for text in vector.listed("label") if text), None)
    if "factor" in classes:
        levels = [level or "" for level in vector.listed("levels")]
        stored = from_arrow(pa.array(["", *levels]).take(values))[0]
        names = from_arrow(pa.array(levels, pa.string()))[0].to_pylist()
        if _are_measurements([name for name in names if name not in GAPS], rows):
            return stored, Declared(label=label)
        return stored, Declared("category", label, dict(zip(names, names, strict=True)))
    if "integer64" in classes:  # Its bits lie in doubles, with the least number for NA.
        whole = vector.parsed.value.view(np.int64)
        column = from_arrow(pa.array(whole, mask=whole == np.iinfo(np.int64).min))
    else:
        column = _timed(_without_declared_gaps(values.to_pandas(), vector), vector, classes)
    labels = vector.attribute("labels")
    coded = zip(vector.listed("labels"), labels.listed("names") if labels else (), strict=False)
    codes, bounds = map(as_text, vector.listed("na_values")), tuple(vector.listed("na_range"))
    column = column[0], replace(column[1], gaps=Gaps((*codes,), ranges=(bounds,) if bounds else ()))
    return with_labels(column, label, {code: name for code, name in coded if code is not None})


def _are_measurements(levels: list[str], rows: int) -> bool:
    """One stray word makes R read a column of numbers as a factor."""
    numbers = list(filter(is_number, levels))
    if 2 * len(numbers) <= len(levels):
        return False
    if any(re.fullmatch(FRACTION, number) for number in numbers):
        return len(numbers) > FEW or len(numbers) < len(levels)
    return len(numbers) > FEW and (len(numbers) < len(levels) or 2 * len(numbers) > rows)


def _without_declared_gaps(values: "pd.Series[Any]", vector: Vector) -> "pd.Series[Any]":
    """haven keeps those of an SPSS file as attributes."""
    is_gap = values.isin(vector.listed("na_values"))
    if bounds := vector.listed("na_range"):
        is_gap |= values.between(*bounds)
    return values.mask(is_gap)


def _timed(values: "pd.Series[Any]", vector: Vector, classes: list[str]) -> Typed:
    if "difftime" in classes:
        seconds = values.astype(float) * SECONDS[vector.listed("units")[0]]
        return from_pandas(seconds)[0], Declared("duration")
    if "Date" in classes or "POSIXct" in classes:
        return as_dates(values.to_numpy(dtype=float), DAY if "Date" in classes else 1)
    return from_pandas(values)
