"""The best of many models on columns that say nothing: its corrected score must be chance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from samefold.config import ModelSpec, Tuning
from samefold.datasets.dataset import Dataset
from samefold.evaluation.cross_validation import fit_and_test
from samefold.evaluation.predictions import Predictions
from samefold.models.recipe import Recipe

from .learners import Learner, joined, linear, neighbour
from .summary import CASE, Summary, missed, percent
from .tables import NOISE, SETTINGS, SMALL
from .trials import DEFAULT_METHOD, Case, Record, Trial, cases

CHANCE = 0.5
LEAST_COVERAGE = 0.9
# A mean over the draws may stray from chance by this much, beyond two of its standard errors.
MOST_BIAS = 0.01
MOST_FALSE_SIGNALS = 0.07
RANKED_BY = ["balanced_accuracy", "auc"]
UNTUNED = [Learner(method, NOISE[at::6]) for method in (linear, neighbour) for at in range(4)]
TUNED = [
    ModelSpec(kind="knn", tune={"n_neighbors": [1, 5, 15]}),
    ModelSpec(kind="decision_tree", tune={"max_depth": [1, 3, 8]}),
]
CASES = [
    *cases([DEFAULT_METHOD], [SMALL]),
    Case(DEFAULT_METHOD, SETTINGS[4]),
    *(Case(method, SETTINGS[0]) for method in ("holdout", "leave-one-out", "time")),
]
# The workflow's own search is slow beside the learners above, so it gets one setting.
TUNED_CASES = [Case("3-fold", SETTINGS[0])]


def measure(trial: Trial) -> Iterator[Record]:
    return judge(trial, [learner.out_of_fold(trial.table, trial.folds) for learner in UNTUNED])


def measure_tuned(trial: Trial) -> Iterator[Record]:
    return judge(trial, [_tuned(spec, trial) for spec in TUNED], "2 tuned")


def judge(
    trial: Trial, models: Sequence[Predictions], field: str = "8 untuned"
) -> Iterator[Record]:
    entries = trial.entries(models)
    for metric in RANKED_BY:
        verdict = trial.verdict(entries, metric)
        if corrected := verdict.corrected:
            yield trial.record(
                models=field,
                metric=metric,
                best=verdict.standings[0].value,
                corrected=corrected.value,
                covered=corrected.low <= CHANCE <= corrected.high,
                beats_baseline=verdict.beats_baseline,
            )


def _tuned(spec: ModelSpec, trial: Trial) -> Predictions:
    """Trained by the workflow's own code, with the search inside each training fold."""
    table = trial.table
    features = pd.DataFrame(table.features[:, NOISE[:6]]).add_prefix("column_")
    rows = np.arange(len(features))
    dataset = Dataset(features, table.target, ("0", "1"), rows, columns=(), groups=table.groups)
    recipe = Recipe(model=spec, seed=trial.seed, tuning=Tuning(folds=2)).with_model(calibrate=False)
    parts = [fit_and_test(recipe, dataset, split)[1] for split in trial.folds]
    return joined([replace(part, positive=1) for part in parts], trial.folds)


def summarise(records: pd.DataFrame) -> Summary:
    groups = records.groupby([*CASE, "models", "metric"], sort=False)
    means = groups[["best", "corrected", "covered", "beats_baseline"]].mean()
    error = groups["corrected"].sem()
    table = pd.DataFrame(
        {
            "Best": means["best"].map("{:.3f}".format),
            "Corrected": means["corrected"].map("{:.3f}".format) + error.map(" ± {:.3f}".format),
            "Interval holds 0.5": percent(means["covered"]),
            "Baseline beaten": percent(means["beats_baseline"]),
        }
    )
    is_biased = (means["corrected"] - CHANCE).abs() > MOST_BIAS + 2 * error
    covered, signals = means["covered"], means["beats_baseline"]
    misses = [
        *missed(means["corrected"][is_biased], "The corrected score"),
        *missed(covered[covered < LEAST_COVERAGE], "Coverage"),
        *missed(signals[signals > MOST_FALSE_SIGNALS], "The rate of false signals"),
    ]
    return Summary({"Pure noise": table}, misses)
