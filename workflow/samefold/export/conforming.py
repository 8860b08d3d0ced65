"""Give new rows the columns and types that training saw, whatever a reader has made of them."""

import re
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from samefold.messages import UserError

GAPS_TO_PANDAS = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"}
SWAP_MARKS = str.maketrans(",.", ".,")
TRUTHS = {"true": 1.0, "false": 0.0}
BEYOND = re.compile(r"^\s*(?:[<>]=?|[≤≥])")
LARGEST = float(np.finfo(np.float32).max)


class BadRows(UserError, ValueError):
    """The new rows are not what the model was trained on."""


def needed_columns(rows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    rows = rows.rename(columns=str).reset_index(drop=True)
    rows = rows.rename(columns=_as_told_apart(set(rows.columns), names))
    if absent := [name for name in names if name not in rows.columns]:
        raise BadRows(f"The rows lack {_columns(absent)}, which the model needs.")
    repeated = set(rows.columns[rows.columns.duplicated()])
    if twice := [name for name in names if name in repeated]:
        raise BadRows(f"The rows have {_columns(twice)} more than once.")
    return rows[list(names)]


def _as_told_apart(given: set[str], names: Sequence[str]) -> dict[str, str]:
    """Of two columns named x, pandas makes x and x.1, and training made x (1) and x (2)."""
    renamed = {}
    for name in set(names) - given:
        if (match := re.fullmatch(r"(.*) \((\d+)\)", name)) and f"{match[1]}.1" in given:
            earlier = int(match[2]) - 1
            renamed[f"{match[1]}.{earlier}" if earlier else match[1]] = name
    return renamed


def conformed(rows: pd.DataFrame, contents: Mapping[str, Any]) -> pd.DataFrame:
    """`contents` are a model file's."""
    levels, gaps, decimal = contents["levels"], set(contents["gaps"]), contents["layout"]["decimal"]
    codes = contents.get("codes", {})
    return pd.DataFrame(
        {
            name: _as_levels(column, levels[str(name)], codes.get(name, {}), gaps)
            if name in levels
            else _as_numbers(column, gaps, decimal)
            for name, column in needed_columns(rows, contents["features"]).items()
        }
    )


def with_lost_levels(rows: pd.DataFrame, contents: Mapping[str, Any]) -> pd.DataFrame:
    """For rows that may come from `pandas.read_csv`, which reads the level `None` as a gap."""
    rows = needed_columns(rows, contents["features"])
    for name, levels in contents["levels"].items():
        lost = [level for level in levels if level in GAPS_TO_PANDAS]
        if not (lost and rows[name].hasnans) or rows[name].isin(lost).any():
            continue
        is_level = len(lost) == 1 and name not in contents["with_gaps"]
        if is_level:
            rows[name] = rows[name].astype(object).fillna(lost[0])
        warnings.warn(
            f"The gaps in the column {name!r} may be its level {lost[0]!r}, and are taken as "
            f"{'that level' if is_level else 'gaps'}. Read the file with "
            "`keep_default_na=False` to tell them apart.",
            stacklevel=2,
        )
    return rows


def _columns(names: Sequence[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {', '.join(map(repr, names))}"


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return TRUTHS.get(str(value).strip().casefold())


def _gap_numbers(gaps: set[str]) -> list[float]:
    return [number for number in map(_number, gaps) if number is not None]


def _as_numbers(column: "pd.Series[Any]", gaps: set[str], decimal: str | None) -> Any:
    def read(value: Any) -> float:
        if isinstance(value, str) and value.strip() in gaps:
            return np.nan
        figures = BEYOND.sub("", value) if isinstance(value, str) else value
        # Beside a decimal comma, a point is no decimal mark: swapped, it fails to parse.
        is_swapped = isinstance(value, str) and decimal == ","
        number = _number(figures.translate(SWAP_MARKS) if is_swapped else figures)
        if number is None:
            raise BadRows(f"The column {column.name!r} holds {value!r}, which is no plain number.")
        return number

    if not pd.api.types.is_numeric_dtype(column):
        column = column.astype(object).map(read, na_action="ignore").astype("Float64")
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(numbers).any():
        raise BadRows(f"The column {column.name!r} holds an infinite number.")
    numbers = np.where(np.isin(numbers, _gap_numbers(gaps)), np.nan, numbers)
    if (too_large := np.abs(numbers) > LARGEST).any():
        raise BadRows(
            f"The column {column.name!r} holds {numbers[too_large][0]:g} in the row at position "
            f"{too_large.argmax()}, which is too large a number."
        )
    return numbers


def _as_levels(
    column: "pd.Series[Any]", levels: Sequence[str], codes: Mapping[str, str], gaps: set[str]
) -> Any:
    """pandas reads the level `007` as 7 or 7.0, and `TRUE` as True. Find the level again."""
    known, gap_numbers = set(levels), _gap_numbers(gaps)
    spellings: dict[float | str, list[str]] = {}
    for level in levels:
        spellings.setdefault(_meaning(level), []).append(level)
    for code, level in codes.items():
        spellings.setdefault(_meaning(code), [level])

    def read(value: Any) -> str | None:
        if isinstance(value, str) and value.strip() in known:
            return value.strip()
        if str(value).strip() in gaps or _number(value) in gap_numbers:
            return None
        found = spellings.get(_meaning(value), [])
        if len(found) > 1 and not isinstance(value, str):
            raise BadRows(
                f"In the column {column.name!r}, {value} could be the level {found[0]!r} or "
                f"{found[1]!r}. Read the column as text."
            )
        return found[0] if len(found) == 1 else str(value)

    places, values = pd.factorize(column)
    return pd.array([*map(read, values.tolist()), None], dtype="str")[places]


def _meaning(value: Any) -> float | str:
    text = " ".join(unicodedata.normalize("NFC", str(value)).casefold().split())
    # A float cannot tell long codes apart.
    number = int(text) if text.isdecimal() else _number(value)
    return text if number is None else number
