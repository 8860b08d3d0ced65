"""Decide whether a column is numeric, categorical, or of no use to a model."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from samefold.datasets.dataset import Column, Role
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.dates import DATE
from samefold.datasets.reading.grid import fits
from samefold.datasets.reading.numbers import are_durations, is_truth
from samefold.datasets.reading.settings import setting

IDENTIFIER_WORDS = {"id", "uid", "uuid", "guid", "mrn", "identifier"}
NUMBERING_NAME = re.compile(
    r"(index( level \d+)?|idx|unnamed \d+|row( ?names?)?|obs|no|nr|#|s ?no|sl no|rowid|eid|pid"
    r"|(row|record|serial|sample|case|patient|subject|participant|customer|account)"
    r" ?(id|no|nr|num|number|code|code number)?)"
)
STORED_INDEX = re.compile(r"__index_level_\d+__")
WRITTEN_INDEX = re.compile(r"|Unnamed: \d+")
FRACTION = r".*[.,]\d+"
WHOLE_NUMBER = r"\d+(?:[.,]0+)?|\d{1,3}(?:[,' ]\d{3})+"
WITH_UNIT = r"[-+]?\d+(?:(?:[.,]\d+ ?| )[\pL°][\pL/²³^23]{0,7}|[kmµ]?g|[ckm]m|ml|°[cf]?)"
# Fewer distinct values than this are too few to call a column an identifier or free text.
FEW = 10
NEARLY_ALL = 0.9


def words_of(name: str) -> list[str]:
    """The words of a name, however they are joined: PatientID, patient_id, patient.id."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_named_like_an_identifier(name: str) -> bool:
    words = words_of(name)
    at_an_end = IDENTIFIER_WORDS.intersection(words[:1] + words[-1:])
    return bool(at_an_end or NUMBERING_NAME.fullmatch(" ".join(words)))


def classify(cells: Cells, forced: Role | None) -> Column:
    """A column of numbers with a few words counts as numeric, so that reading it says so."""
    column = Column(cells.name, forced or "categorical", cells.missing)
    dropped = replace(column, role="dropped")
    if not cells.present.any():
        return replace(dropped, note="empty")
    if cells.hint == "nested":
        return replace(dropped, note="lists or records, not single values")
    if forced:
        return column
    key = "categorical" if cells.is_word.any() else "numeric"
    if _is_stored_index(cells) and not _is_named_identifier(cells):
        return replace(dropped, note=f"the index that pandas stored; {_override(key, cells)}")
    if not cells.heading and 2 * cells.missing > len(cells.present):
        note = f"no name and mostly empty, like remarks beside a table; {_override(key, cells)}"
        return replace(dropped, note=note)
    stored = cells.stored.filter(cells.present) if cells.missing else cells.stored
    if pc.all(pc.equal(stored, stored[0])).as_py():
        if cells.missing:  # This is how people tick a box.
            return replace(column, note="one value, told apart from the gaps")
        return replace(dropped, note="the same value in every row")
    if cells.hint == "category":
        return _as_text(cells, column)
    if is_truth(cells) or (cells.hint == "duration" and are_durations(cells)):
        return replace(column, role="numeric")
    if _are_dates(cells):
        return replace(column, role="date")
    if cells.is_word.any():
        if (_has_limits(cells) or _has_stray_words(cells)) and not _is_named_identifier(cells):
            return replace(column, role="numeric")
        if _distinct(cells) > FEW and cells.share(WITH_UNIT) >= 0.8:
            note = "numbers with a unit; remove it to use them as numbers"
            return replace(dropped, note=f"{note}; {_override('categorical', cells)}")
        column = _as_text(cells, column)
        if column.role == "categorical" and cells.is_number.any():
            return replace(column, note=_about_mixed_cells(cells))
        return column
    if kind := _kind_of_code(cells):
        note = f"{kind}; {setting('numeric', [cells.name])} reads them as numbers"
        return _as_text(cells, replace(column, note=note))
    if _is_named_identifier(cells) and cells.share(WHOLE_NUMBER) == 1:
        note = f"an identifier; {_override('numeric', cells)}"
        return replace(dropped, note=note, is_identifier=True)
    return replace(column, role="numeric")


def _override(key: str, cells: Cells) -> str:
    return f"{setting(key, [cells.name])} uses it anyway"


def _distinct(cells: Cells) -> int:
    return len(cells.unique(cells.present))


def _is_named_identifier(cells: Cells) -> bool:
    if cells.heading and not is_named_like_an_identifier(cells.heading):
        return False
    rows = int(cells.present.sum())
    if not cells.heading and not cells.is_word.any():
        return _distinct(cells) == len(cells.present)
    return _distinct(cells) >= (NEARLY_ALL * rows if rows > FEW else len(cells.present))


def _is_stored_index(cells: Cells) -> bool:
    """The index of joined tables starts again with each, and so is no identifier."""
    if WRITTEN_INDEX.fullmatch(cells.heading) and (numbers := cells.plain_numbers) is not None:
        return len(numbers) > FEW and bool(np.mean(np.diff(numbers) == 1) >= 0.8)
    return bool(STORED_INDEX.fullmatch(cells.name))


def _has_stray_words(cells: Cells) -> bool:
    share = cells.is_number.sum() / cells.present.sum()
    if (cells.is_word & cells.fits(r"\d+ ?- ?\d+")).any():
        return False
    if share == 0 or share >= 0.8:
        return bool(share)
    if share > 0.5 and (cells.is_number & cells.fits(FRACTION)).any():
        return True
    if (cells.is_word & cells.fits(r".*\d.*")).any():
        return False
    few_words = len(cells.distinct(cells.is_word)) <= 5
    return few_words and bool(share > 0.5 or len(cells.distinct(cells.is_number)) > FEW)


def _has_limits(cells: Cells) -> bool:
    """Beside measurements, <5 is a limit. Beside words or a few whole numbers, it may be a band."""
    if (cells.is_word & ~cells.is_beyond).any():
        return False
    has_fractions = (cells.is_number & cells.fits(FRACTION)).any()
    return bool(has_fractions) or len(cells.distinct(cells.is_number)) > FEW


def _are_dates(cells: Cells) -> bool:
    if not cells.is_word.any():
        return False
    # Also by distinct values, so that a frequent 'unknown' does not hide the dates.
    return bool(max(fits(cells.unique(cells.present), DATE).mean(), cells.share(DATE)) >= 0.8)


def _about_mixed_cells(cells: Cells) -> str:
    words = cells.distinct(cells.is_word)
    fix = "list the words under `missing` if they mean missing values"
    if len(words) <= 5:
        fix = f"if the words mean missing values, {cells.how_to_blank(words)}"
    if (cells.is_beyond == cells.is_word).all():
        fix = f"{setting('numeric', [cells.name])} reads each limit as a number"
    return f"numbers and words, such as {cells.first(cells.is_word)}, all read as categories; {fix}"


def _kind_of_code(cells: Cells) -> str | None:
    """Digits that would not survive being read as a number."""
    if (numbers := cells.numbers) is not None and np.nanmax(numbers) < 1e15:
        return None
    if not (fits(cells.values[:1], r"\d+").all() and cells.share(r"\d+") == 1):
        return None
    if cells.share(r"0\d+") > 0:
        return "codes with leading zeros"
    return "codes of 16 digits or more" if cells.share(r"\d{16,}") == 1 else None


def _as_text(cells: Cells, column: Column) -> Column:
    rows, distinct = int(cells.present.sum()), _distinct(cells)
    override = column.note or _override("categorical", cells)
    dropped = replace(column, role="dropped")
    if distinct > 5 * FEW and 4 * distinct > rows:
        if cells.share(r"(?s).*\pL\S*\s+\S*\pL.*") > 0.5:
            return replace(column, role="text")
        if distinct >= NEARLY_ALL * rows and 2 * rows > len(cells.present):
            return replace(dropped, note=f"an identifier; {override}", is_identifier=True)
    if _is_named_identifier(cells):
        return replace(dropped, note=f"an identifier; {override}", is_identifier=True)
    return column
