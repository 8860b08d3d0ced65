"""The classes as the user's own program knows them, which need not be text."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from samefold.datasets.dataset import Dataset

TRUTHS = {"True": True, "TRUE": True, "true": True, "False": False, "FALSE": False, "false": False}
# Leading zeros make a code, not a number.
WHOLE = r"[+-]?(0|[1-9][0-9]{0,17})"
READINGS: dict[str, Callable[[str], Any]] = {
    "|".join(TRUTHS): TRUTHS.get,
    WHOLE: int,
    rf"{WHOLE}(\.[0-9]+)?": float,
}


def own_labels(data: Dataset) -> list[Any]:
    """Text where a frame's labels are of mixed types, or of one that a file cannot hold."""
    if data.labels is None:
        return as_pandas_reads(data.classes)
    is_plain = set(map(type, data.labels)) in ({bool}, {int}, {float}, {str})
    return list(data.labels if is_plain else data.classes)


def as_pandas_reads(classes: Sequence[str]) -> list[Any]:
    """Truth values or numbers, where all labels are such and stay apart. Otherwise text."""
    for pattern, read in READINGS.items():
        if all(re.fullmatch(pattern, label) for label in classes):
            values = list(map(read, classes))
            return values if len(set(values)) == len(classes) else list(classes)
    return list(classes)
