"""The rows whose label the leading models confidently contradict, for someone to check."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samefold.evaluation.inference.verdict import Entry, Verdict

MOST_MODELS = 5
# Lower odds list more rows of a table that is only noisy, and higher ones miss frequent errors.
LEAST_ODDS = 5


@dataclass(frozen=True)
class LabelIssues:
    """Each list has an entry for each row, the most doubtful first."""

    models: list[str]
    positions: list[int]
    actual: list[int]
    suggested: list[int]
    probability: list[float]
    """Of the suggested class."""


def label_issues(entries: Sequence[Entry], verdict: Verdict) -> LabelIssues | None:
    """None unless a model with probabilities is among the best, and they beat the baseline."""
    by_name = {at.name: at.predictions for at in entries if at.predictions.are_probabilities}
    names = [at.name for at in verdict.tied if at.name in by_name][:MOST_MODELS]
    if not (names and verdict.beats_baseline):
        return None
    first = by_name[names[0]]
    positions, once, place = np.unique(first.position, return_index=True, return_inverse=True)
    total = sum(np.asarray(by_name[name].scores) for name in names) / len(names)
    by_row = np.column_stack([np.bincount(place, own) for own in np.asarray(total).T])
    mean = by_row / np.bincount(place)[:, None]
    actual, suggested, rows = first.actual[once], mean.argmax(axis=1), np.arange(len(positions))
    # Any row of a rare class has low odds, so they count only as far as they fall below the usual.
    totals = first.totals().clip(np.finfo(float).tiny)
    own = mean[rows, actual] * np.maximum(totals[suggested] / totals[actual], 1)
    doubt = mean[rows, suggested] / own.clip(1e-12)
    found = np.flatnonzero(doubt >= LEAST_ODDS)
    found = found[np.argsort(-doubt[found], kind="stable")]
    columns = positions, actual, suggested, mean[rows, suggested]
    return LabelIssues(names, *(column[found].tolist() for column in columns))
