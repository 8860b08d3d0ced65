"""Decide whether a column holds numbers, categories, dates or text, or is of no use to a model."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from samefold.datasets.dataset import Column, Role
from samefold.datasets.labels import words_of
from samefold.datasets.rare import LEAST_ROWS
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.dates import are_dates
from samefold.datasets.reading.grid import fits
from samefold.datasets.reading.measures import find_measures
from samefold.datasets.reading.numbers import are_durations, is_truth
from samefold.datasets.reading.settings import setting
from samefold.datasets.reading.texts import FEW, NEARLY_ALL, is_free_text, is_prose

CODE_NAME = re.compile(r"\b(\w*code|zip|postal|plz|icd\d*|sku|\w*phone)\b")
IDENTIFIER_WORDS = {"id", "uid", "uuid", "guid", "mrn", "identifier"}
NUMBERING_NAME = re.compile(
    r"(index( level \d+)?|idx|unnamed \d+|row( ?names?)?|obs|no|nr|#|s ?no|sl no|rowid|eid|pid"
    r"|(row|record|serial|sample|case|patient|subject|participant|customer|account|user)"
    r" ?(id|no|nr|num|number|code|code number)?)"
)
STORED_INDEX = re.compile(r"__index_level_\d+__")
WRITTEN_INDEX = re.compile(r"|Unnamed: \d+")
FRACTION = r".*[.,]\d+"
WHOLE_NUMBER = r"\d+(?:[.,]0+)?|\d{1,3}(?:[,' ]\d{3})+"
# Such as V45.1, A/5 21171, c168, 207a and 10115-2201. A later letter may be a unit, as in 5k.
CODE = r"(?-i:[A-Z][A-Z/.]*[-/ ]?\d[-\w/. ]*|[a-z]\d+|\d+-?[A-Fa-f]\d*|\d{4,}(?:[- ]\d+)+)"
BAND = r".*\d ?(?:[-–+]|to|or|and).*|(?:[<>≤≥]|over|under|above|below|more|less|up to).*\d.*"


def is_named_like_an_identifier(name: str) -> bool:
    words = words_of(name)
    at_an_end = IDENTIFIER_WORDS.intersection(words[:1] + words[-1:])
    return bool(at_an_end or NUMBERING_NAME.fullmatch(" ".join(words)))


def classify(cells: Cells, forced: Role | None, date_format: str | None = None) -> Column:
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
            return replace(column, note="one value and missing values, read as two categories")
        return replace(dropped, note="the same value in every row")
    may_be_dates = cells.hint != "duration" and (cells.hint != "category" or _distinct(cells) > FEW)
    is_numbering = not cells.is_word.any() and is_named_like_an_identifier(cells.heading)
    if may_be_dates and not is_numbering and are_dates(cells, date_format):
        return replace(column, role="date")
    if cells.hint == "category":
        return _as_words(cells, column)
    if is_truth(cells) or are_durations(cells):
        return replace(column, role="numeric")
    if cells.is_word.any():
        if _are_measurements(cells) and not _is_named_identifier(cells):
            return replace(column, role="numeric")
        column = _as_words(cells, column)
        if column.role == "categorical" and cells.is_number.any():
            return replace(column, note=_about_mixed_cells(cells))
        return column
    if kind := _kind_of_code(cells):
        note = f"{kind}; {setting('numeric', [cells.name])} reads them as numbers"
        return _as_words(cells, replace(column, note=note))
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


def _are_measurements(cells: Cells) -> bool:
    """Whether the words are units, limits or strays, and no bands, grades or codes."""
    if CODE_NAME.search(" ".join(words_of(cells.name))) or is_named_like_an_identifier(cells.name):
        return False
    if measures := find_measures(cells):
        # '1 month' and '1 year' are answers to choose from.
        if len(measures.distinct) > 1 and measures.are_periods and _distinct(cells) <= FEW:
            return False
        cells = measures.figures
    if not (cells.is_word.any() and cells.is_number.any()):
        return bool(cells.is_number.any())
    has_fractions = bool((cells.is_number & cells.fits(FRACTION)).any())
    are_many = len(cells.unique(cells.is_number)) > FEW
    share = cells.is_number.sum() / cells.present.sum()
    words = cells.unique(cells.is_word & ~cells.is_beyond)
    if not len(words):  # Beside a few whole numbers, 3+ is a band, and so may <5 be.
        is_band = share <= 0.5 or cells.share(r"\d+\+") > 0
        return has_fractions or are_many or not is_band
    if not (has_fractions or are_many):
        if cells.is_word.sum() >= LEAST_ROWS or fits(words, r".*\d.*").any():
            return False
    elif _are_codes(cells):
        return False
    if share >= 0.8 or (share > 0.5 and has_fractions):
        return True
    return len(words) <= 5 and bool(share > 0.5 or are_many)


def _are_codes(cells: Cells) -> bool:
    """Several words are made like codes, or one is and the numbers are as long as postcodes."""
    codes, numbers = cells.is_word & cells.fits(CODE), cells.unique(cells.is_number)
    if not codes.any():
        return False
    if fits(numbers, r"\d{4,}").all() and len(pc.utf8_length(numbers).unique()) == 1:
        return True
    are_whole = fits(numbers, r"\d+").all()
    return len(cells.unique(codes)) > 3 or bool(are_whole and codes.sum() >= LEAST_ROWS)


def _about_mixed_cells(cells: Cells) -> str:
    if (cells.is_beyond == cells.is_word).all():
        return f"bands; {setting('numeric', [cells.name])} reads each limit as a number"
    strays = cells.is_word & ~cells.fits(r".*\d.*")
    if not strays.any():
        return "bands" if cells.fits(BAND)[cells.is_word].all() else "codes of numbers and letters"
    words, fix = (
        cells.distinct(strays),
        "list the words under `missing` if they mean missing values",
    )
    if len(words) <= 5 and cells.are_common(strays):
        fix = f"if the words mean missing values, {cells.how_to_blank(words)}"
    return f"numbers and words, as in {cells.place(strays)}, all read as categories; {fix}"


def _kind_of_code(cells: Cells) -> str | None:
    """Digits that would not survive being read as a number."""
    if (numbers := cells.numbers) is not None and np.nanmax(numbers) < 1e15:
        return None
    if not (fits(cells.values[:1], r"\d+").all() and cells.share(r"\d+") == 1):
        return None
    if cells.share(r"0\d+") > 0:
        return "codes with leading zeros"
    return "codes of 16 digits or more" if cells.share(r"\d{16,}") == 1 else None


def _as_words(cells: Cells, column: Column) -> Column:
    is_named = _is_named_identifier(cells)
    if is_free_text(cells) and (not is_named or (cells.heading and is_prose(cells))):
        return replace(column, role="text", note=None)
    rows, distinct = int(cells.present.sum()), _distinct(cells)
    are_single = distinct > FEW and distinct >= NEARLY_ALL * rows and 2 * rows > len(cells.present)
    if is_named or are_single:
        note = f"an identifier; {column.note or _override('categorical', cells)}"
        return replace(column, role="dropped", note=note, is_identifier=True)
    return column
