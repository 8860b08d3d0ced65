"""Read numbers as people write them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samefold.arrays import Floats
from samefold.datasets.reading.cells import (
    BEYOND,
    GROUPING,
    SIGNS,
    Cells,
)
from samefold.datasets.reading.grid import Declared, Strings, fits
from samefold.datasets.reading.notation import WITH_MARK, decimal_marks, fits_mark
from samefold.datasets.reading.settings import setting
from samefold.messages import UserError, counted, listing, quoted

TRUTH = "true|false"
DURATION = r"-?(?:\d{1,5} days?,? \+?)?\d{1,6}:[0-5]\d:[0-5]\d(?:\.\d{1,9})?"
GAP_CODES = (-9999, -999, -99, 999, 9999)
# scikit-learn's trees compute in single precision.
LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """With NaN for a gap."""
    unit: str | None
    """As in `Column`."""
    note: str | None


def read_columns(
    columns: Iterable[Cells], chosen: str | None, separator: str | None
) -> tuple[dict[str, Numbers], tuple[str, ...]]:
    """A table's numeric columns by name, and notes on its decimal mark. `chosen` is the user's."""
    pairs = [(cells, _in_seconds(at_limits(cells))) for cells in columns]
    marks, about_marks = decimal_marks([figures for _, figures in pairs], chosen, separator)
    read = {}
    for cells, figures in pairs:
        numbers = _read_numbers(figures, marks[cells.name])
        notes = [numbers.note, _about_limits(cells)]
        read[cells.name] = replace(numbers, note="; ".join(filter(None, notes)) or None)
    return read, about_marks


def at_limits(cells: Cells) -> Cells:
    """With 0.5 for <0.5."""
    if not cells.is_beyond.any():
        return cells
    bare = pc.replace_substring_regex(cells.written, f"^{BEYOND}", "")
    if cells.hint == "number":  # A workbook's real numbers have a point in any country.
        has_comma = cells.is_beyond & fits(bare, WITH_MARK[","])
        if (has_comma & ~fits(bare, WITH_MARK["."])).any():
            with_point = pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", ".")
            bare = pc.if_else(has_comma, with_point, bare)
    return replace(cells, stored=pc.if_else(cells.is_beyond, bare, cells.written))


def _in_seconds(cells: Cells) -> Cells:
    if are_durations(cells):
        seconds = pd.to_timedelta(cells.series(), errors="coerce").dt.total_seconds()
        if seconds.count() == cells.present.sum():
            return replace(cells, stored=pa.array(seconds), declared=Declared("duration"))
    return cells


def are_durations(cells: Cells) -> bool:
    """As a spreadsheet, Python or pandas writes them. Not 1:30, which may be minutes or hours."""
    return bool(cells.is_word.any()) and cells.share(DURATION) == 1


def _about_limits(cells: Cells) -> str | None:
    if not cells.is_beyond.any():
        return None
    count = counted(int(cells.is_beyond.sum()), "value")
    return f"{count} beyond a limit, such as {cells.first(cells.is_beyond)}, read as that limit"


def is_truth(cells: Cells) -> bool:
    return not cells.is_number.any() and cells.share(TRUTH) == 1


def _read_numbers(cells: Cells, mark: str) -> Numbers:
    values, unit = np.full(len(cells.present), np.nan), None
    if is_truth(cells):
        values[cells.present] = fits(cells.values, "true")
        return Numbers(values, None, "True is 1 and False is 0")
    if cells.is_word.any():
        raise _words_among_numbers(cells)
    if mark == "." and cells.plain_numbers is not None:
        values = cells.plain_numbers
    else:
        values[cells.present] = _parsed(cells.values, mark)
        unit = _apply_signs(cells, values)
    if cells.gap_numbers:
        values = np.where(np.isin(values, cells.gap_numbers), np.nan, values)
    if (too_large := np.abs(values) > LARGEST).any():
        raise UserError(
            f"{cells.cite(too_large)}, which is too large a number: models take up to "
            f"{LARGEST:.1e}. Correct it, or if it means a gap, set "
            f"{setting('missing', cells.distinct(too_large)[:1])}."
            + cells.or_set("categorical", " If the column holds codes, set {}.")
        )
    if cells.hint == "duration":
        return Numbers(values, "duration", "durations, read as seconds")
    if unit == "%":
        return Numbers(values, unit, "percentages, read as shares: 50% is 0.5")
    return Numbers(values, unit, f"amounts in {unit}" if unit else _about_labels(cells, values))


def _about_labels(cells: Cells, values: Floats) -> str | None:
    """A label on a few values often marks a code for 'unknown'."""
    codes = [code for code in cells.declared.levels if cells.numbers is not None]
    used = [code for code in codes if (values == float(code)).any()]
    if not used or cells.hint == "category":
        return _about_gap_codes(values)
    named = listing((f"{code} ({quoted(cells.declared.levels[code])})" for code in used), 5)
    return f"labelled, and read as numbers: {named}; list under `missing` any that means a gap"


def _about_gap_codes(values: Floats) -> str | None:
    """Such a code distorts the scaling of its whole column."""
    for code in GAP_CODES:
        is_code = values == code
        if is_code.any() and not (2 * np.abs(values[~is_code]) >= abs(code)).any():
            return f"{code} is read as a number; if it means a gap, set `missing: [{code}]`"
    return None


def magnitudes(cells: Cells) -> Floats:
    """The column's numbers alone, on a best guess of the mark: for comparing, not for keeping."""
    if (numbers := cells.plain_numbers) is not None:
        return numbers[cells.present]
    mark = "." if fits_mark(cells, ".")[cells.is_number].all() else ","
    readable = cells.is_number & fits_mark(cells, mark)
    return _parsed(cells.written.filter(readable), mark)


def _parsed(text: Strings, mark: str) -> Floats:
    thousands = "," if mark == "." else "."
    text = pc.replace_substring_regex(text, f"[{GROUPING}{SIGNS}{thousands})]", "")
    text = pc.replace_substring_regex(text, "[−–(]", "-")
    text = pc.replace_substring_regex(text, "^(.*)-$", r"-\1")
    return np.asarray(pc.replace_substring(text, ",", ".").cast(pa.float64()))


def _apply_signs(cells: Cells, values: Floats) -> str | None:
    if not cells.share(f".*[{SIGNS}].*"):
        return None
    signed = {sign: cells.fits(f".*[{sign}].*") & cells.present for sign in SIGNS}
    signs = [sign for sign in SIGNS if signed[sign].any()]
    others = np.zeros(len(values), dtype=np.bool_)
    if signs[0] == "%":
        others = cells.present & ~signed["%"] & (values != 0)
    if len(signs) > 1:
        others = signed[signs[1]]
    if others.any():
        raise UserError(
            f"{cells.cite(signed[signs[0]])} but {cells.first(others)}, so its units "
            f"differ. Correct it.{cells.or_set('drop')}"
        )
    if signs == ["%"]:
        values /= 100
    return signs[0]


def _words_among_numbers(cells: Cells) -> UserError:
    words = cells.distinct(cells.is_word)
    more = f" (as well as {listing(map(quoted, words[1:]), 4)})" if words[1:] else ""
    return UserError(
        f"{cells.cite(cells.is_word)}, which is not a number{more}. If that means a gap, set "
        f"{setting('missing', words[:10])}. If the row is no data, "
        f"{cells.how_to_skip(cells.is_word)}."
        + cells.or_set("categorical", " If the column holds categories, set {}.")
    )
