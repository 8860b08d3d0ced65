"""Columns that come with a type: from a data frame, Parquet or a statistical package."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samefold.datasets.labels import tidy_name
from samefold.datasets.reading.grid import (
    Array,
    Declared,
    Grid,
    Hint,
    as_strings,
    is_filled,
    is_text,
    trimmed,
)

Typed = tuple[Array, Declared]
PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
# Lists and records are of no use to a model; only their gaps are kept.
UNREADABLE = "..."
# Of other objects, Arrow would convert some to the type of the first.
UNIFORM_OBJECTS = {"string", "floating", "integer", "mixed-integer-float", "boolean", "timedelta"}
NESTED = (list, dict, set, np.ndarray)
HINTS: dict[Hint, Any] = {"nested": NESTED, "number": float | np.floating | Decimal, "date": date}


def typed_grid(names: Sequence[str], columns: Sequence[Typed], skipped: Collection[int]) -> Grid:
    lines = np.arange(1, 1 + (len(columns[0][0]) if columns else 0))
    declared = {position: each for position, (_, each) in enumerate(columns)}
    widths = np.full(len(lines), len(columns))
    grid = Grid([stored for stored, _ in columns], lines, widths, names, declared)
    return grid.where(~np.isin(lines, list(skipped)))


def frame_grid(frame: pd.DataFrame) -> Grid:
    columns = [from_pandas(column) for _, column in frame.items()]
    grid = typed_grid([str(label) for label in frame.columns], columns, ())
    return replace(grid, lines=grid.lines - 1, is_frame=True)


def from_arrow(column: Array) -> Typed:
    """Whole numbers and doubles as they are, durations in seconds, and the rest as text."""
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        levels = as_strings(from_arrow(column.dictionary)[0])
        return levels.take(column.indices).fill_null(""), Declared("category")
    if types.is_integer(kind):
        return column, Declared()
    if types.is_floating(kind):
        # A float32 is the decimal that it prints as, so that 0.1 is the 0.1 of a CSV file.
        exact = column if types.is_float64(kind) else column.cast(pa.string()).cast(pa.float64())
        return exact, Declared("number")
    if types.is_duration(kind):
        ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, PER_SECOND[kind.unit]), Declared("duration")
    if types.is_boolean(kind):
        return pc.utf8_capitalize(as_strings(column)), Declared()
    if types.is_nested(kind):
        return as_strings(pc.if_else(column.is_valid(), UNREADABLE, "")), Declared("nested")
    if isinstance(kind, pa.BaseExtensionType) and kind.extension_name.startswith("pandas."):
        return from_pandas(column.to_pandas())
    if isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind):
        return _from_objects(column.to_pylist())
    if types.is_timestamp(kind) and "/" in (kind.tz or ""):
        return as_strings(column), Declared("date", zone=kind.tz)
    hint: Hint | None = "date" if types.is_temporal(kind) else None
    return trimmed(as_strings(column)), Declared("number" if types.is_decimal(kind) else hint)


def from_pandas(column: "pd.Series[Any]") -> Typed:
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = as_strings(from_pandas(column.cat.categories.to_series())[0])
        codes = column.cat.codes.to_numpy()
        return from_arrow(pa.DictionaryArray.from_arrays(codes, levels, mask=codes < 0))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    elif isinstance(column.dtype, pd.SparseDtype | pd.IntervalDtype):
        column = column.astype(object)
    if column.dtype != object or pd.api.types.infer_dtype(column) in UNIFORM_OBJECTS:
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return from_arrow(pa.array(column, from_pandas=True))
    return _from_objects(column.astype(object).where(column.notna(), None).tolist())


def with_labels(column: Typed, label: str | None, value_labels: Mapping[Any, str]) -> Typed:
    """Labels on most of its values make a category. A few special values do not."""
    stored, declared = column
    codes = [code for code in value_labels if isinstance(code, str) == is_text(stored)]
    written = as_strings(from_pandas(pd.Series(codes))[0]).to_pylist() if codes else []
    names = [tidy_name(value_labels[code]) for code in codes]
    uses = pd.Series(names).value_counts()
    levels = {
        # Codes that share a label stay apart.
        code: name if uses[name] == 1 else f"{name} ({code})"
        for code, name in zip(written, names, strict=True)
        if code and name
    }
    hint = declared.hint
    if levels:
        used = as_strings(stored.filter(is_filled(stored)).unique()).to_pylist()
        hint = "category" if 2 * len(levels.keys() & used) > len(used) else hint
    return stored, replace(declared, hint=hint, label=tidy_name(label or "") or None, levels=levels)


def _from_objects(values: list[Any]) -> Typed:
    """Each value as it prints, which is what a CSV file of them would hold."""
    found = set(map(type, values))
    hints = (hint for hint, kind in HINTS.items() if any(issubclass(met, kind) for met in found))
    text = pa.array(map(_printed, values), pa.large_string(), size=len(values))
    return trimmed(text), Declared(next(hints, None))


def _printed(value: object) -> str:
    if isinstance(value, NESTED):
        return UNREADABLE
    if isinstance(value, bytes):
        text = value.decode(errors="surrogateescape")
        visible = "".join(text.split())
        return text if not value or (visible and visible.isprintable()) else f"0x{value.hex()}"
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()
