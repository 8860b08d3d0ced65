"""Decide which cells are missing values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samefold.config.datasets import FileLayout
from samefold.config.markers import by_column, for_all
from samefold.datasets.labels import YAML_BOOLEANS, find_column
from samefold.datasets.reading.cells import GAPS, PLAIN_NUMBER, Cells
from samefold.datasets.reading.grid import as_mask, as_strings, fits, is_text
from samefold.datasets.schema import Gaps

GAPS_TO_PANDAS = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"}


def table_gaps(layout: FileLayout) -> Gaps:
    return Gaps(for_all(layout.missing), for_all(layout.not_missing))


def column_gaps(layout: FileLayout, names: Sequence[str]) -> dict[str, Gaps]:
    """Of the settings that name a column, by the table's own name for it."""
    found: dict[str, Gaps] = {}
    for key in ("missing", "not_missing"):
        for given, markers in by_column(getattr(layout, key)).items():
            name = find_column(given, names, key)
            own = Gaps(missing=markers) if key == "missing" else Gaps(not_missing=markers)
            found[name] = found.get(name, Gaps()).then(own)
    return found


def with_gaps_found(cells: Cells, gaps: Gaps, decimal: str | None, levels: Iterable[str]) -> Cells:
    """The usual markers are no gaps where they are known `levels`. A code counts as its label."""
    stored, labels = cells.stored, cells.declared.levels
    if not (is_text(stored) or gaps.missing or gaps.ranges):
        return replace(cells, present=~as_mask(stored.is_null(nan_is_null=True)))
    missing = [marker for marker in gaps.missing if marker not in gaps.not_missing]
    markers = {*GAPS.difference(levels, gaps.not_missing), *missing, ""}
    markers |= {code for code, level in labels.items() if level in missing}
    text = as_strings(stored)
    absent = as_mask(pc.is_in(text, pa.array(markers, pa.large_string())))
    for marker in missing:
        if marker in YAML_BOOLEANS:
            absent = absent | fits(text, "|".join(YAML_BOOLEANS[marker]))
        elif re.fullmatch(r"-?\d+", marker):
            # -999,000 must wait until the decimal mark is known.
            absent = absent | fits(text, f"{marker}[.,]00?")
    ranges, spared = tuple(gap_ranges(gaps, decimal)), _numbers(gaps.not_missing, decimal)
    cells = replace(cells, present=~absent, gap_ranges=ranges, no_gaps=spared)
    # Here too, as the codes of categories and classes are never read as numbers.
    if (codes := cells.numbers) is not None:
        return replace(cells, present=~(absent | np.isnan(codes) | cells.are_gaps(codes)))
    if gaps.ranges:
        whole = pc.if_else(fits(text, r"-?\d+(?:[.,]00?)?"), text, None)
        codes = np.asarray(pc.replace_substring(whole, ",", ".").cast(pa.float64()))
        return replace(cells, present=~(absent | cells.are_gaps(codes)))
    return cells


def gap_ranges(gaps: Gaps, decimal: str | None) -> list[tuple[float, float]]:
    """The numbers that stand for a missing value."""
    missing = [marker for marker in gaps.missing if marker not in gaps.not_missing]
    return [*gaps.ranges, *((number, number) for number in _numbers(missing, decimal))]


def _numbers(markers: Iterable[str], decimal: str | None) -> tuple[float, ...]:
    written = (marker.replace(decimal or ".", ".") for marker in markers)
    return tuple(float(marker) for marker in written if re.fullmatch(PLAIN_NUMBER, marker))


def learnt_gaps(cells: Cells, everywhere: Gaps, own: Gaps) -> Gaps:
    """A file without value labels has either the codes or the labels, so both are kept."""
    gaps, labels = cells.declared.gaps.then(own), cells.declared.levels
    listed = set(everywhere.then(gaps).missing)
    pairs = [
        pair for pair in labels.items() if listed.intersection(pair) or _is_within(pair[0], gaps)
    ]
    return Gaps(tuple(text for pair in pairs for text in pair)).then(gaps)


def _is_within(code: str, gaps: Gaps) -> bool:
    is_number = re.fullmatch(PLAIN_NUMBER, code)
    return bool(is_number) and any(low <= float(code) <= high for low, high in gaps.ranges)
