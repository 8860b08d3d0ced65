"""Say when new rows have categories that training did not, or not so often."""

import re
from collections.abc import Sequence
from math import log

import pandas as pd

from samefold.datasets.dataset import MOST_LEVELS
from samefold.datasets.rare import ORDINARY_SHARE
from samefold.datasets.schema import ColumnSchema
from samefold.messages import counted, listing, quoted

# How rarely rows from training's source may have as many: if they all do, and if only some do.
FOR_ALL, FOR_SOME = 0.05, 0.001


def about_unseen(
    name: str, values: "pd.Series[str]", unseen: Sequence[str], trained: ColumnSchema, is_kept: bool
) -> str | None:
    """`unseen` are not among the listed categories. A warning that `is_kept` names no rare one."""
    if not unseen:
        return None
    counts = values[values.isin(unseen)].value_counts().sort_index()
    if not _is_surprising(counts, values.count(), trained):
        return None
    shown = counts.index[counts >= ORDINARY_SHARE * len(values)] if is_kept else counts.index
    noun, hidden = "other categor" if len(shown) else "categor", len(counts) - len(shown)
    new = listing(
        [*map(quoted, shown), *[counted(hidden, f"{noun}y", f"{noun}ies")] * bool(hidden)], 5
    )
    rows = f"({counts.sum():,} of {counted(len(values), 'row')})"
    if not trained.unlisted:
        had = listing(map(quoted, trained.levels), 5)
        return f"Column {quoted(name)}: training never saw {new} {rows}. It had {had}."
    usual = f" It mostly had {listing(map(quoted, trained.levels), 5)}." * bool(trained.levels)
    return f"Column {quoted(name)}: training rarely or never saw {new} {rows}.{usual}"


def _is_surprising(counts: "pd.Series[int]", rows: int, trained: ColumnSchema) -> bool:
    """The rows of training's rare categories show how many new rows to expect with other ones."""
    share, unlisted = counts.sum() / rows, trained.unlisted
    expected = unlisted.share if unlisted else 0
    if len(trained.levels) + (unlisted.count if unlisted else 0) > MOST_LEVELS:
        # New customers are normal, also many at once. Codes of another form are not.
        forms = set(map(_form, trained.levels))
        is_foreign = [_form(value) not in forms for value in counts.index]
        if 2 * counts[is_foreign].sum() <= rows or expected > 0.5:
            return False
    if not expected:
        return True
    if share == 1:
        return expected**rows < FOR_ALL
    if share < 2 * expected + FOR_ALL:
        return False
    # Chernoff's bound on the chance of so many.
    distance = share * log(share / expected) + (1 - share) * log((1 - share) / (1 - expected))
    return bool(rows * distance > -log(FOR_SOME))


def _form(value: str) -> str:
    """The same for U17 and U2045, and for Ohio and Texas, but not for Ohio and OH."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]", "a", re.sub(r"[^\W\d_]{3,}", "aaa", value)))
