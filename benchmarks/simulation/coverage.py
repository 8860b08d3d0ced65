"""How often the 95% intervals hold the score on a huge test set, and how wide they are."""

from collections.abc import Iterator
from math import isnan

import numpy as np
import pandas as pd

from samefold.datasets.splits import Split
from samefold.evaluation.inference.bounds import intervals
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.metrics import overall_values
from samefold.evaluation.predictions import Predictions

from .learners import Learner, as_predictions, linear, neighbour, tree
from .summary import CASE, Summary, missed, percent
from .tables import NOISE, SIGNAL
from .trials import DEFAULT_METHOD, Record, Trial

MEAN_COVERAGE = (0.93, 0.975)
LEAST_COVERAGE = 0.92
"""Of a learner, over the settings and metrics."""
MOST_MEAN_WIDTH, MOST_WIDTH = 1.1, 1.2
LEARNERS = {
    "strong linear": Learner(linear, SIGNAL),
    "weak linear": Learner(linear, [*SIGNAL[:2], *NOISE[:8]]),
    "neighbour": Learner(neighbour, SIGNAL[:3]),
}
SLOW_LEARNERS = {"tree": Learner(tree, SIGNAL[:4])}
METRICS = [
    *("balanced_accuracy", "accuracy", "tpr", "ppv", "f1", "mcc"),
    *("auc", "average_precision", "log_loss", "brier"),
]


def measure(trial: Trial) -> Iterator[Record]:
    learners = LEARNERS | SLOW_LEARNERS if trial.case.method == DEFAULT_METHOD else LEARNERS
    for name, learner in learners.items():
        predictions = learner.out_of_fold(trial.table, trial.folds)
        yield from judge(trial, name, predictions, true_scores(learner, trial))


def judge(
    trial: Trial, learner: str, predictions: Predictions, truth: dict[str, float]
) -> Iterator[Record]:
    values = overall_values(predictions, METRICS)
    for metric, interval in intervals(predictions, trial.folds, METRICS).items():
        if not isnan(truth[metric]):
            scores = {"truth": truth[metric], "value": values[metric], **vars(interval)}
            yield trial.record(learner=learner, metric=metric, **scores)


def true_scores(learner: Learner, trial: Trial) -> dict[str, float]:
    """Of the model fitted on the whole table or, where the splits train on much less, of theirs."""
    features, target, new = learner.sees(trial.table), trial.table.target, trial.new
    training = [np.arange(len(target))]
    if trial.folds.method == "time" or (trial.folds.assignment < 0).any():
        training = [split.train for split in trial.folds]
    shares = np.array_split(np.arange(len(new.target)), len(training))
    parts = [
        as_predictions(
            learner.fit(features[rows], target[rows])(learner.sees(new)[share]),
            new,
            Split(0, fold, rows, share),
        )
        for fold, (rows, share) in enumerate(zip(training, shares, strict=True))
    ]
    return overall_values(join_predictions(parts, parts[0].classes, parts[0].positive), METRICS)


def cells(records: pd.DataFrame) -> pd.DataFrame:
    """One row for each case, learner and metric."""
    marked = records.assign(
        covered=records["truth"].between(records["low"], records["high"]),
        width=records["high"] - records["low"],
        error=(records["value"] - records["truth"]).abs(),
    )
    by_cell = marked.groupby([*CASE, "learner", "metric"], sort=False)
    # An oracle who knows how far the score strays from the truth needs this width for 95%.
    return by_cell[["covered", "width"]].mean().assign(oracle=2 * by_cell["error"].quantile(0.95))


def summarise(records: pd.DataFrame) -> Summary:
    every = cells(records).reset_index()
    every["ratio"] = every["width"] / every["oracle"]

    def by(keys: list[str]) -> pd.DataFrame:
        groups = every.groupby(keys, sort=False)
        return pd.DataFrame(
            {
                "Mean coverage": percent(groups["covered"].mean()),
                "Lowest": percent(groups["covered"].min()),
                "Width / oracle's": _widths(every, keys).map("{:.2f}".format),
            }
        )

    covered, widths = every.groupby("learner")["covered"].mean(), _widths(every, ["learner"])
    mean = every.groupby(CASE)["covered"].mean().mean()
    misses = [
        *missed(covered[covered < LEAST_COVERAGE], "Coverage"),
        *missed(widths[widths > MOST_WIDTH], "Width against the oracle's"),
    ]
    if not MEAN_COVERAGE[0] <= mean <= MEAN_COVERAGE[1]:
        misses.append(f"Mean coverage is {mean:.3f}.")
    if widths.mean() > MOST_MEAN_WIDTH:
        misses.append(f"The mean width is {widths.mean():.2f} times the oracle's.")
    keys = {"setting": CASE, "learner": ["learner"], "metric": ["metric"]}
    return Summary({f"Intervals by {name}": by(key) for name, key in keys.items()}, misses)


def _widths(cells: pd.DataFrame, keys: list[str]) -> "pd.Series[float]":
    """The median, as the oracle needs no width at all for a model that never calls a class."""
    return cells.groupby(keys, sort=False)["ratio"].median()
