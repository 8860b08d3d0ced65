"""Numbers that are written with their unit, such as 5 kg."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from samefold.datasets.reading.cells import BEYOND, NUMBER, SPACES, Cells
from samefold.datasets.reading.grid import Strings, as_mask, fits, is_text
from samefold.datasets.units import unit_key
from samefold.messages import UserError

TIME_UNITS = r"(?:sec|second|min|minute|hr|hour|day|wk|week|mo|month|yr|year)s?|[mµ]?s|[hdy]"
# Only these are told from a code (12A), and only these can be mixed up (unlike 1 Low, 2 High).
UNITS = (
    r"(?:[kmµμnp]|mc)?(?:g|m|mol|l)s?|[cd][ml]|(?:lb|gram|kilo|mile|ton|acre|(?:met|lit)(?:er|re))s?"
    r"|oz|st|in|inch(?:es)?|ft|feet|yd|mi|°[cf]?|mmhg|k?pa|bar|psi|bpm|rpm|mph|kph|kmpl|mpg|cc|b?hp"
    rf"|k|kcal|kj|kwh?|[kmg]?hz|[kmgt]b|[mk]?iu|usd|eur|gbp|chf|sq\.? ?(?:ft|m)|{TIME_UNITS}"
)
KNOWN = rf"(?:{UNITS})[²³23]?(?:/\pL+[²³23]?)*\.?"
AMOUNT = rf"(?:{BEYOND})?(?:{NUMBER})\+?"
ANY_UNIT = r"[\pL°][\pL/²³^]*\.?"
WITH_UNIT = rf"{AMOUNT}(?:[{SPACES}]*(?:{KNOWN})|[{SPACES}]+{ANY_UNIT})"
UNIT_AT_END = rf"[{SPACES}]*[\pL°].*$"


@dataclass(frozen=True)
class Measures:
    figures: Cells
    """The column without its units."""
    cells: Cells
    units: Strings
    """As each row writes it, or empty."""

    @property
    def distinct(self) -> list[str]:
        """One spelling of each unit, the commonest first."""
        counts = sorted(pc.value_counts(self.units).to_pylist(), key=lambda each: -each["counts"])
        by_key: dict[str | None, str] = {}
        for each in counts:
            by_key.setdefault(unit_key(each["values"]), each["values"])
        return list(filter(None, by_key.values()))

    @property
    def are_periods(self) -> bool:
        return bool(fits(self.units, f"(?:{TIME_UNITS})?").all())

    def one_unit(self) -> str:
        first, *others = self.distinct
        if others:
            common, odd = (as_mask(pc.equal(self.units, unit)) for unit in (first, others[0]))
            raise UserError(
                f"{self.cells.cite(common)} but {self.cells.first(odd)}, so its units differ. "
                f"Write them in one unit.{self.cells.or_set('categorical')}"
            )
        return first


def find_measures(cells: Cells) -> Measures | None:
    """None unless most cells with a digit have a unit, and those are one or all well known."""
    if not (is_text(cells.stored) and cells.is_word.any()):
        return None
    if not cells.share(r"[^a-z]*\d.*"):  # The full pattern takes long to compile.
        return None
    has_unit = cells.is_word & cells.fits(WITH_UNIT) & ~cells.fits(r"\d*1st")
    if not has_unit.any() or 2 * has_unit.sum() < (cells.present & cells.fits(r".*\d.*")).sum():
        return None
    bare = pc.replace_substring_regex(cells.written, UNIT_AT_END, "")
    units = pc.replace_substring_regex(cells.written, r"^[^\pL°]*", "")
    figures = replace(cells, stored=pc.if_else(has_unit, bare, cells.written))
    found = Measures(figures, cells, pc.if_else(has_unit, units, ""))
    is_known = np.all(fits(found.units.unique(), f"(?:{KNOWN})?"))
    return found if is_known or len(found.distinct) == 1 else None


def require_unit(cells: Cells, trained: str | None) -> None:
    """Nothing is converted, so new rows in pounds must not pass for kilograms."""
    measures = find_measures(cells)
    if measures and unit_key(trained) not in map(unit_key, measures.distinct):
        then = f"in {trained}" if trained else "without a unit"
        raise UserError(
            f"{cells.cite(as_mask(pc.not_equal(measures.units, '')))}, but training's numbers "
            f"were {then}. Write them as in training."
        )
