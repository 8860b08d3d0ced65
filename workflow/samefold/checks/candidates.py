"""The ways in which a table's columns could name subjects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.checks.values import is_prose
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.dates import look_like_dates
from samefold.models.dates import days_of

LEAST_REPEATING_SHARE = 0.2
LEAST_NUMBERED_SHARE = 0.8
JOINERS = "_-./: "
MOST_PARTS = 6
SAMPLED_VALUES = 200
# P07V2 or 12b.
UNJOINED = r"^([A-Za-z]*\d+)[A-Za-z]+\d*$"


@dataclass(frozen=True)
class Candidate:
    column: str
    pattern: str | None
    codes: Ints
    """Each row's value as a number from 0, or -1 for a gap."""
    is_ordered: bool
    """Whether the values are numbers or hold one, like P07, and the codes follow that order."""
    is_name: bool = True
    """Whether they are short text or a numbering, and so no measurement."""


def candidates(dataset: Dataset) -> Iterator[Candidate]:
    dates, texts = dataset.names("date"), dataset.names("text")
    for name, column in dataset.features.items():
        values = pd.Series(days_of(column)) if name in dates else column
        if values.dtype == "float64" and not _repeats_enough(np.asarray(values, np.float64)):
            continue
        if name in dates or (name in texts and is_prose(column)):
            # Like a height, a date of birth or a history can reveal subjects, but names none.
            yield replace(_candidate(str(name), None, values), is_name=False)
        else:
            yield from _whole_and_parts(str(name), values)
    for name, column in dataset.unused.items():
        sample = column.dropna().head(SAMPLED_VALUES)
        if sample.empty or look_like_dates(sample):
            continue
        if pd.to_numeric(sample, errors="coerce").notna().all():
            numbers = pd.to_numeric(column, errors="coerce")
            # Long codes lose digits as numbers.
            is_faithful = numbers.nunique() == column.nunique()
            yield _candidate(str(name), None, numbers.astype(float) if is_faithful else column)
            continue
        yield from _whole_and_parts(str(name), column)


def _whole_and_parts(name: str, column: pd.Series) -> Iterator[Candidate]:
    yield _candidate(name, None, column)
    if column.dtype != "float64" and not column.hasnans and 2 * column.nunique() > len(column):
        for pattern in _patterns(column.head(SAMPLED_VALUES).tolist()):
            parts = column.str.extract(pattern, expand=False)
            if not parts.hasnans and (parts != "").all():
                yield _candidate(name, pattern, parts)


def _repeats_enough(numbers: Floats) -> bool:
    """A quick bound, which spares a fine measurement the slower numbering of its values."""
    copies = len(numbers) - len(np.unique(numbers, equal_nan=False))
    return bool(2 * copies >= LEAST_REPEATING_SHARE * len(numbers))


def _candidate(name: str, pattern: str | None, values: pd.Series) -> Candidate:
    if values.dtype == "float64":
        numbers = values.to_numpy()
        is_gap = np.isnan(numbers)
        found, ranks = np.unique(np.where(is_gap, np.inf, numbers), return_inverse=True)
        is_name = _are_a_numbering(found[np.isfinite(found)])
        return Candidate(name, pattern, np.where(is_gap, -1, ranks), True, is_name)
    (codes, distinct), is_ordered = pd.factorize(values), False
    if len(distinct) and distinct.str.contains(r"\d").all():
        # Shorter first, so that P10 follows P9.
        order = np.lexsort((distinct.argsort().argsort(), distinct.str.len()))
        codes, is_ordered = np.where(codes < 0, -1, order.argsort()[codes]), True
    return Candidate(name, pattern, codes.astype(np.int64), is_ordered)


def _are_a_numbering(distinct: Floats) -> bool:
    """Whether they count something off, with few numbers left out."""
    is_whole = len(distinct) and (distinct == np.round(distinct)).all()
    return bool(is_whole and len(distinct) >= LEAST_NUMBERED_SHARE * (np.ptp(distinct) + 1))


def _patterns(sample: list[str]) -> list[str]:
    """Patterns that cut a subject out of a row's name, the easiest to read first."""
    patterns = [UNJOINED]
    for joiner in JOINERS:
        mark = re.escape(joiner) if joiner == "." else joiner
        part = f"[^{joiner}]*"
        joints = min(text.count(joiner) for text in sample)
        if 0 < joints < MOST_PARTS:
            patterns += [rf"^(.*){mark}\d+$", f"^(.*){mark}", f"{mark}({part})$"]
            patterns += [f"^({mark.join([part] * count)}){mark}" for count in range(1, joints)]
    by_result: dict[tuple[str, ...], str] = {}
    for pattern in patterns:
        found = [match[1] for text in sample if (match := re.search(pattern, text))]
        if len(found) == len(sample):
            by_result.setdefault(tuple(found), pattern)
    return list(by_result.values())
