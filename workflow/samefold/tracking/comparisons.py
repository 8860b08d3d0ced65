"""Number the comparisons, give each a leaderboard, and tell earlier runs from current ones.

A model whose settings did not change keeps its run, so a run can be in several comparisons.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from samefold.config import Tracking
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.tracking import views
from samefold.tracking.experiment import IS_PARENT, Experiment, StoredRun, find_experiment
from samefold.tracking.runs import (
    expected_of,
    external_key,
    interval_of,
    run_name,
    standing_in_words,
)

if TYPE_CHECKING:
    from mlflow import MlflowClient

COMPARISON = "samefold.comparison"
IS_LATEST = "samefold.latest"
STANDING = "samefold.standing"
FINAL_MODEL = "samefold.final_model"
ALL_MODELS, LATEST_MODELS = f"tags.`{IS_PARENT}` = '1'", f"tags.`{IS_LATEST}` = 'true'"


@dataclass(frozen=True)
class LoggedDataset:
    result: DatasetResult
    final: FinalModel
    runs: Mapping[str, StoredRun]
    """By model, without those that the user has deleted."""


def mark_latest(experiment: Experiment, key: str, datasets: Sequence[LoggedDataset]) -> int:
    """Return its number. `key` is a digest of what is compared: the same one keeps its number."""
    last, _, last_key = experiment.tags.get(COMPARISON, "0").partition(" ")
    number = int(last) + (key != last_key)
    experiment.tag(COMPARISON, f"{number} {key}")
    mark_current(experiment, number, [run for each in datasets for run in each.runs.values()])
    for dataset in datasets:
        for model in dataset.result.models:
            if (run := dataset.runs.get(model.name)) is None:
                continue
            standing = standing_in_words(dataset.result, model.name)
            tags = {STANDING: standing, f"{COMPARISON}.{number}": standing}
            if dataset.final.file and dataset.final.model:
                tags[FINAL_MODEL] = dataset.final.model
            experiment.tag_run(run, tags)
            # The run may be from a comparison by another metric.
            experiment.add_metrics(run, interval_of(model, dataset.result.verdict.metric))
            experiment.update_metrics(run, expected_of(dataset.result, model.name), number)
    _save_views(experiment, number, datasets)
    return number


def latest_tags(client: "MlflowClient", tracking: Tracking) -> dict[str, str]:
    """What `mark_current` will give the runs of the comparison that was marked last."""
    found = find_experiment(client, tracking.experiment)
    number = found and found.tags.get(COMPARISON, "").partition(" ")[0]
    return {COMPARISON: number, IS_LATEST: "true"} if number else {}


def mark_current(experiment: Experiment, number: int, current: Sequence[StoredRun]) -> None:
    """An earlier run gives up its name to a current one. Those of format 1 stay as they are."""
    for run in current:
        if COMPARISON in run.tags:
            _rename(experiment, run, run.name.removesuffix(_suffix(run)))
        experiment.tag_run(run, {COMPARISON: str(number), IS_LATEST: "true"})
    ids, names = {run.id for run in current}, {run.name for run in current}
    for run in experiment.parents():
        if run.id not in ids and COMPARISON in run.tags:
            experiment.tag_run(run, {IS_LATEST: None, STANDING: None})
            _rename(experiment, run, run.name + _suffix(run) * (run.name in names))


def _suffix(run: StoredRun) -> str:
    return f" (comparison {run.tags[COMPARISON]})"


def _rename(experiment: Experiment, run: StoredRun, new: str) -> None:
    """The folds go first, so that an interruption is resumed."""
    if (old := run.name) == new:
        return
    for fold in experiment.children(run):
        if fold.is_active and fold.name.startswith(run_name(old, "")):
            experiment.client.update_run(fold.id, name=new + fold.name.removeprefix(old))
    experiment.client.update_run(run.id, name=new)
    run.name = new


def _save_views(experiment: Experiment, number: int, datasets: Sequence[LoggedDataset]) -> None:
    metric, own = datasets[0].result.verdict.metric, f"{COMPARISON}.{number}"
    cohorts = [cohort for dataset in datasets for cohort in dataset.result.external]
    external = [external_key(cohort, metric) for cohort in cohorts]
    names = ", ".join(dataset.result.summary.name for dataset in datasets)
    title = f"Comparison {number}, {time.strftime('%Y-%m-%d %H:%M')}: {names}"[:200]
    saved = {
        "all": ("All comparisons", ALL_MODELS, COMPARISON),
        f"comparison-{number}": (title, f"tags.`{own}` != ''", own),
        views.LATEST_VIEW: ("Latest comparison", LATEST_MODELS, STANDING),
    }
    for key, (name, condition, tag) in saved.items():
        # A run that several comparisons share shows the score to expect of the last.
        expected = [f"{metric}_expected"] * (key == views.LATEST_VIEW)
        view = views.leaderboard(metric, condition, [tag], [*expected, *external])
        view = views.by_dataset(view) if len(datasets) > 1 else view
        if views.VIEW + key not in experiment.tags or key != f"comparison-{number}":
            experiment.tag(views.VIEW + key, views.as_tag(name, view))
