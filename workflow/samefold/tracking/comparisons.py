"""Number the comparisons, give each a leaderboard, and tell earlier runs from current ones.

A model whose settings did not change keeps its run, so a run can be in several comparisons.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.tracking import views
from samefold.tracking.experiment import IS_PARENT, Experiment
from samefold.tracking.runs import external_key, interval_of, run_name, standing_in_words
from samefold.tracking.store import StoredRun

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


def mark_latest(experiment: Experiment, key: str, datasets: Sequence[LoggedDataset]) -> None:
    """`key` is a digest of what is compared. The same one again is the same comparison."""
    last, _, last_key = experiment.tags.get(COMPARISON, "0").partition(" ")
    number = int(last) + (key != last_key)
    experiment.tag(COMPARISON, f"{number} {key}")
    current = {run.id: run for dataset in datasets for run in dataset.runs.values()}
    taken = {_own_name(run) for run in current.values()}
    for run in experiment.parents():
        if run.id not in current and COMPARISON in run.tags:
            experiment.tag_run(run, {IS_LATEST: None, STANDING: None})
            if _own_name(run) in taken:
                _rename(experiment, run, _own_name(run), _earlier_name(run))
    for dataset in datasets:
        for model in dataset.result.models:
            if (run := dataset.runs.get(model.name)) is None:
                continue
            if COMPARISON in run.tags:
                _rename(experiment, run, _earlier_name(run), _own_name(run))
            standing = standing_in_words(dataset.result, model.name)
            tags = {STANDING: standing, f"{COMPARISON}.{number}": standing}
            if dataset.final.file and dataset.final.model:
                tags[FINAL_MODEL] = dataset.final.model
            experiment.tag_run(run, tags | {COMPARISON: str(number), IS_LATEST: "true"})
            # The run may be from a comparison by another metric.
            experiment.add_metrics(run, interval_of(model, dataset.result.verdict.metric))
    _save_views(experiment, number, datasets)


def _own_name(run: StoredRun) -> str:
    return run_name(run.params["dataset"], run.params["model"])


def _earlier_name(run: StoredRun) -> str:
    return f"{_own_name(run)} (comparison {run.tags[COMPARISON]})"


def _rename(experiment: Experiment, run: StoredRun, old: str, new: str) -> None:
    """A name that the user gave stays. The folds go first, so that an interruption is resumed."""
    if run.name != old:
        return
    for fold in experiment.children(run):
        if fold.is_active and fold.name.startswith(run_name(old, "")):
            experiment.store.rename(fold.id, new + fold.name.removeprefix(old))
    experiment.store.rename(run.id, new)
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
        view = views.leaderboard(metric, condition, [tag], external)
        view = views.by_dataset(view) if len(datasets) > 1 else view
        if views.VIEW + key not in experiment.tags or key != f"comparison-{number}":
            experiment.tag(views.VIEW + key, views.as_tag(name, view))
