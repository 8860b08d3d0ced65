"""Read numbers as people write them."""

from collections.abc import Iterable, Mapping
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
from samefold.datasets.reading.faults import Faults
from samefold.datasets.reading.grid import Declared, Strings, fits, is_text
from samefold.datasets.reading.levels import TRUTH_AS_NUMBER, TRUTH_WORDS
from samefold.datasets.reading.measures import find_measures
from samefold.datasets.reading.notation import WITH_MARK, decimal_marks, fits_mark
from samefold.datasets.reading.settings import setting
from samefold.datasets.schema import ColumnSchema
from samefold.messages import UserError, counted, excerpt, listing, quoted

TRUTH = "true|false"
DURATION = r"-?(?:\d{1,5} (?:days?,? \+?)?)?\d{1,6}:[0-5]\d:[0-5]\d(?:\.\d{1,9})?"
GAP_CODES = (-9999, -999, -99, 999, 9999)
# scikit-learn's trees compute in single precision.
LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """With NaN for a gap."""
    unit: str | None
    """As in `ColumnSchema`."""
    note: str | None
    decimal: str | None = None


def read_columns(
    columns: Iterable[Cells],
    chosen: str | None,
    separator: str | None,
    faults: Faults,
    trained: Mapping[str, str | None] | None = None,
    is_alike: bool = False,
) -> tuple[dict[str, Numbers], tuple[str, ...]]:
    """A table's numeric columns but the faulty, and notes on its decimal mark (`decimal_marks`)."""
    prepared = []
    for cells in columns:
        with faults.collected():
            measures = find_measures(cells)
            bare, unit = (measures.figures, measures.one_unit()) if measures else (cells, None)
            prepared.append((bare, _in_seconds(at_limits(bare)), unit))
    every = [figures for _, figures, _ in prepared]
    if wordy := [cells for cells in every if _has_words(cells)]:
        faults.add(_words_among_numbers(wordy))
    marks, about_marks = decimal_marks(every, chosen, separator, trained or {}, is_alike, faults)
    read = {}
    for cells, figures, unit in prepared:
        if cells.name in marks and not _has_words(figures):
            with faults.collected():
                numbers = _read_numbers(figures, marks[cells.name] or ".", unit)
                note = "; ".join(filter(None, [numbers.note, _about_limits(cells)])) or None
                read[cells.name] = replace(numbers, note=note, decimal=marks[cells.name])
    return read, about_marks


def _has_words(cells: Cells) -> bool:
    return bool(cells.is_word.any()) and not is_truth(cells)


def as_figures(cells: Cells, trained: ColumnSchema) -> Cells:
    """With numbers for the words that stood for them: truth values, and training's value labels."""
    if not is_text(cells.stored):
        return cells
    truths = TRUTH_WORDS if trained.is_truth else TRUTH_AS_NUMBER
    meant = truths | {label.lower(): code for code, label in trained.codes.items()}
    words = [word for word in cells.distinct(cells.is_word) if word.lower() in meant]
    if not words:
        return cells
    figures = pa.array([meant[word.lower()] for word in words], pa.large_string())
    places = pc.index_in(cells.written, pa.array(words, pa.large_string()))
    stored = pc.coalesce(figures.take(places), cells.stored)
    return replace(cells, stored=stored, declared=replace(cells.declared, levels={}))


def at_limits(cells: Cells) -> Cells:
    """With 0.5 for <0.5."""
    if not cells.is_beyond.any():
        return cells
    bare = pc.replace_substring_regex(cells.written, rf"^{BEYOND}|\+$", "")
    if cells.hint == "number":  # A workbook's real numbers have a point in any country.
        has_comma = cells.is_beyond & fits(bare, WITH_MARK[","])
        if (has_comma & ~fits(bare, WITH_MARK["."])).any():
            with_point = pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", ".")
            bare = pc.if_else(has_comma, with_point, bare)
    return replace(cells, stored=pc.if_else(cells.is_beyond, bare, cells.written))


def _in_seconds(cells: Cells) -> Cells:
    if are_durations(cells):
        # SPSS writes the days without the word.
        text = cells.series().str.replace(r"^(-?\d+) (\d)", r"\1 days \2", regex=True)
        seconds = pd.to_timedelta(text, errors="coerce").dt.total_seconds()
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
    return f"{count} beyond a limit, as in {cells.place(cells.is_beyond)}, read as that limit"


def is_truth(cells: Cells) -> bool:
    return not cells.is_number.any() and cells.share(TRUTH) == 1


def _read_numbers(cells: Cells, mark: str, unit: str | None) -> Numbers:
    values = np.full(len(cells.present), np.nan)
    if is_truth(cells):
        values[cells.present] = fits(cells.values, "true")
        return Numbers(values, None, "True is 1 and False is 0")
    if mark == "." and cells.plain_numbers is not None:
        values = cells.plain_numbers
    else:
        values[cells.present] = _parsed(cells.values, mark)
        unit = _apply_signs(cells, values) or unit
    if cells.gap_ranges:
        values = np.where(cells.are_gaps(values), np.nan, values)
    if (too_large := np.abs(values) > LARGEST).any():
        raise UserError(
            f"{cells.cite(too_large)}, which is too large a number: models take up to "
            f"{LARGEST:.1e}. Correct it, or if it means a missing value, "
            f"{cells.how_to_blank(cells.distinct(too_large)[:1])}."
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
        return _about_gap_codes(cells, values)
    named = listing((f"{code} ({quoted(cells.declared.levels[code])})" for code in used), 5)
    fix = cells.how_to_blank(used[:10])
    return f"labelled, and read as numbers: {named}; if they mean missing values, {fix}"


def _about_gap_codes(cells: Cells, values: Floats) -> str | None:
    """Such a code distorts the scaling of its whole column."""
    for code in GAP_CODES:
        is_code = values == code
        if is_code.any() and not (2 * np.abs(values[~is_code]) >= abs(code)).any():
            fix = cells.how_to_blank([code])
            return f"{code} is read as a number; if it means a missing value, {fix}"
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


def _words_among_numbers(columns: list[Cells]) -> str:
    """With one setting for all columns, as a second of the same name would replace the first."""
    first, words = columns[0], {cells.name: cells.distinct(cells.is_word) for cells in columns}
    facts = []
    for cells in columns:
        others = words[cells.name][1:]
        more = f" (as well as {listing(map(excerpt, others), 4)})" if others else ""
        facts.append(f"{cells.cite(cells.is_word)}, which is not a number{more}.")
    markers = setting("missing", {name: own[:10] for name, own in words.items()})
    blank = f"set {markers}" if first.takes_settings else "replace it with NaN"
    lines = sorted({int(cells.lines[cells.is_word.argmax()]) for cells in columns})
    skip = (
        f"drop the row{'s' * (len(lines) > 1)}"
        if first.is_in_frame
        else f"set {setting('skip_rows', lines)}"
    )
    those, rows, holds = ("that means a missing value", "row is", "column holds")
    if len(columns) > 1:
        those, rows, holds = ("those mean missing values", "rows are", "columns hold")
    fix = f"If {those}, {blank}. If the {rows} no data, {skip}."
    if not first.has_fixed_role:
        fix += f" If the {holds} categories, set {setting('categorical', [*words])}."
    return ("\n" if len(columns) > 1 else " ").join([*facts, fix])
