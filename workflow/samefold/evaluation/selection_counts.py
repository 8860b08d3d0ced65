"""How often `select` chose each column."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from samefold.evaluation.results import DatasetResult, ModelResult


def selection_rows(result: DatasetResult, model: ModelResult) -> Iterator[dict[str, Any]]:
    """The most often chosen first, over the folds that finished. None without `select`."""
    counts = Counter(name for fit in model.fits for name in fit.selected)
    folds = len(model.fits) - len(model.failures)
    in_table_order = (column.name for column in result.summary.columns if column.name in counts)
    for name in sorted(in_table_order, key=lambda name: -counts[name]):
        yield {
            "column": name,
            "chosen": counts[name],
            "folds": folds,
            "share": counts[name] / folds,
        }
