"""One column's cells, and what they look like."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samefold.arrays import Bools, Floats, Ints
from samefold.datasets.rare import ORDINARY_SHARE
from samefold.datasets.reading.grid import (
    Array,
    Declared,
    Hint,
    Strings,
    as_mask,
    as_strings,
    fits,
    is_text,
    select,
)
from samefold.datasets.reading.settings import setting
from samefold.messages import excerpt, quoted

# Letter case counts: Na is sodium.
GAPS = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "?", "NULL", "null", "<NA>", "\\N", "NaT"}
    | {"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
)
SPACES = " \u00a0\u2009\u202f"
SIGNS = "%$€£¥₹"
GROUPING = f"{SPACES}'’"


def digits_pattern(decimal: str) -> str:
    """An unsigned number with this decimal mark. Thousands may be grouped, also as in India."""
    other = "," if decimal == "." else r"\."
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{GROUPING}]\d{{3}})+|[1-9]\d{{0,2}}(?:{other}\d{{3}})+"
    if decimal == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"
    return rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+−]?\d+)?"


def number_pattern(digits: str) -> str:
    sign = f"[{SPACES}]*[{SIGNS}][{SPACES}]*"
    amount = f"(?:{sign})?(?:{digits})(?:{sign})?"
    # Accountants write a negative amount in brackets, or with the minus last.
    return rf"[-+−–]?{amount}|{sign}[-−–](?:{digits})|(?:{sign})?\({amount}\)|(?:{digits})-"


NUMBER = number_pattern(f"{digits_pattern('.')}|{digits_pattern(',')}")
is_number = re.compile(NUMBER, re.IGNORECASE).fullmatch
PLAIN_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
# A laboratory writes what lies beyond its range as <0.5 or >1000, and a register an age as 90+.
BEYOND = f"(?:[<>]=?|[≤≥])[{SPACES}]*"
FULL_WIDTH_NUMBER = r"[-+\x{ff0b}\x{ff0d}]?[\d.,\x{ff0c}\x{ff0e}\x{ff10}-\x{ff19}]+"


@dataclass(frozen=True)
class Cells:
    name: str
    stored: Array
    """The trimmed text as it stands in the file, or the numbers of a typed source."""
    present: Bools
    """False for an empty cell and for a missing marker."""
    lines: Ints
    declared: Declared = field(default_factory=Declared)
    heading: str = ""
    """The name in the file, which may be empty or shared with another column."""
    gap_ranges: tuple[tuple[float, float], ...] = ()
    """Numbers that mean 'missing', however they are written."""
    no_gaps: tuple[float, ...] = ()
    """Numbers within those ranges that are values all the same."""
    is_in_frame: bool = False
    has_fixed_role: bool = False
    """New rows take their roles from training, so no message may advise another."""
    takes_settings: bool = True
    """False for the rows that are handed to a model's `predict`."""

    @property
    def hint(self) -> Hint | None:
        return self.declared.hint

    @cached_property
    def written(self) -> Strings:
        """Typed numbers are written out only to serve as names: of levels, classes or groups."""
        text, levels = as_strings(self.stored), self.declared.levels
        if not levels:
            return text
        codes, names = (pa.array(each, text.type) for each in zip(*levels.items(), strict=True))
        return pc.coalesce(names.take(pc.index_in(text, codes)), text)

    @cached_property
    def _encoded(self) -> Array:
        return self.written.dictionary_encode()

    def fits(self, pattern: str) -> Bools:
        """Which cells match the whole pattern. Each different text is matched once."""
        return fits(self._encoded.dictionary, pattern).take(np.asarray(self._encoded.indices))

    def share(self, pattern: str) -> float:
        """Of the cells that are present, those that match."""
        return float((self.fits(pattern) & self.present).sum() / max(self.present.sum(), 1))

    @property
    def numbers(self) -> Floats | None:
        """Those of a typed source."""
        return None if is_text(self.stored) else np.asarray(self.stored, dtype=np.float64)

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """With NaN for a gap, if a cast gives them. That spares matching each cell."""
        if (numbers := self.numbers) is not None:
            return np.where(self.present, numbers, np.nan)
        with suppress(pa.ArrowInvalid):
            if fits(self.written[:100].filter(self.present[:100]), PLAIN_NUMBER).all():
                numbers = np.array(self._with_nulls().cast(pa.float64()))
                return numbers if np.isfinite(numbers[self.present]).all() else None
        return None

    @cached_property
    def is_plain(self) -> Bools:
        """Which cells are numbers as a program writes them."""
        if (numbers := self.plain_numbers) is not None:
            return np.isfinite(numbers) & self.present
        return self.fits(PLAIN_NUMBER) & self.present

    @cached_property
    def is_number(self) -> Bools:
        """Which cells are numbers in any spelling."""
        others = self.present & ~self.is_plain
        return self.is_plain | (others & self.fits(NUMBER)) if others.any() else self.is_plain

    @cached_property
    def is_beyond(self) -> Bools:
        """Which cells give only a limit. Among words they may be bands, so they count as words."""
        if not (self.is_word.any() and is_text(self.stored)):
            return np.zeros_like(self.present)
        return self.present & self.fits(rf"{BEYOND}(?:{NUMBER})|\d+\+")

    @property
    def is_word(self) -> Bools:
        return self.present & ~self.is_number

    @property
    def is_mostly_numbers(self) -> bool:
        return bool(self.is_number.sum() > self.is_word.sum())

    @property
    def missing(self) -> int:
        return int((~self.present).sum())

    @property
    def values(self) -> Strings:
        """The cells that are present."""
        return self.written.filter(self.present) if self.missing else self.written

    def spread(self, values: NDArray[Any], otherwise: Any) -> NDArray[Any]:
        """A value for each row, from one for each of `unique(present)`."""
        indices = self._encoded.indices
        places = pc.index_in(indices, indices.filter(self.present).unique()).fill_null(-1)
        return np.append(values, otherwise)[np.where(self.present, places, -1)]

    def unique(self, among: Bools) -> Strings:
        return self._encoded.dictionary.take(self._encoded.indices.filter(among).unique())

    def distinct(self, among: Bools) -> list[str]:
        return list(self.unique(among).to_pylist())

    def series(self) -> "pd.Series[str]":
        """As pandas text, with NaN for a gap."""
        return pd.Series(self._with_nulls(), dtype="str", name=self.name)

    def _with_nulls(self) -> Strings:
        return pc.if_else(self.present, self.written, None) if self.missing else self.written

    def where(self, keep: Bools) -> Self:
        if keep.all():
            return self
        stored = select(self.stored, np.flatnonzero(keep))
        return replace(self, stored=stored, present=self.present[keep], lines=self.lines[keep])

    def are_gaps(self, numbers: Floats) -> Bools:
        found = np.zeros(len(numbers), dtype=np.bool_)
        for low, high in self.gap_ranges:
            found |= (low <= numbers) & (numbers <= high)
        return found & ~np.isin(numbers, self.no_gaps)

    def place(self, among: Bools) -> str:
        """Where the first such cell is."""
        line = self.lines[among.argmax()]
        return f"the row at position {line}" if self.is_in_frame else f"row {line}"

    def first(self, among: Bools) -> str:
        """The first such cell and its place, for a message."""
        text = self.written[int(among.argmax())].as_py()
        return f"{excerpt(text) if text else 'no value'} in {self.place(among)}"

    def are_common(self, among: Bools) -> bool:
        """Whether each such value has so many rows that a note, which is kept, may quote it."""
        counts = np.bincount(np.asarray(self._encoded.indices)[among])
        return bool((counts[counts > 0] >= ORDINARY_SHARE * len(among)).all())

    def cite(self, among: Bools) -> str:
        return f"Column {quoted(self.name)} has {self.first(among)}"

    def how_to_skip(self, among: Bools) -> str:
        if self.is_in_frame:
            return "drop the row"
        return f"set {setting('skip_rows', [int(self.lines[among.argmax()])])}"

    def as_setting(self, key: str, markers: Sequence[object]) -> str:
        """`missing` or `not_missing`, for this column alone."""
        return setting(key, {self.name: list(markers)})

    def how_to_blank(self, markers: Sequence[object]) -> str:
        if self.takes_settings:
            return f"set {self.as_setting('missing', markers)}"
        return "replace it with NaN"

    def or_set(self, key: str, sentence: str = " Or set {}.") -> str:
        """Advice to give the column another role, where that is possible."""
        return "" if self.has_fixed_role else sentence.format(setting(key, [self.name]))


def with_ascii_digits(written: Array) -> Array:
    """Chinese and Japanese keyboards type full-width digits. Words are left as they are."""
    if not is_text(written) or as_mask(pc.string_is_ascii(written)).all():
        return written
    is_wide = fits(written, FULL_WIDTH_NUMBER)
    if not is_wide.any():
        return written
    return pc.if_else(is_wide, pc.utf8_normalize(written, "NFKC"), written)
