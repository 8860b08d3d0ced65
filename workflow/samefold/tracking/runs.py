"""What MLflow is told about a model, its folds and a study."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from time import time

from samefold.datasets.summary import Summary
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import CohortResult, DatasetResult, Fit, ModelResult
from samefold.evaluation.tables import choices
from samefold.models.description import parameters_of
from samefold.models.recipe import Recipe
from samefold.naming import file_stem
from samefold.studies.context import Findings
from samefold.studies.task import Task


@dataclass(frozen=True)
class Run:
    key: str
    """A digest of what it describes."""
    name: str
    began: float
    """In seconds since 1970."""
    seconds: float
    params: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """One value per step."""
    failure: str | None = None
    children: Sequence["Run"] = ()
    data: tuple[str, str] | None = None
    """The name and the digest of the data set."""


def run_name(*parts: str) -> str:
    return " / ".join(parts)


def model_run(
    key: str,
    recipe: Recipe,
    summary: Summary,
    result: ModelResult,
    ranking: str,
    versions: Mapping[str, str],
    external: Mapping[str, float],
) -> Run:
    scores = _scores(result, ranking) | {**external}
    names = {"dataset": summary.name, "model": result.name}
    if left := result.exit:  # Under names of their own, as they compare with no other run's.
        scores |= {f"race_{left.metric}": left.value, "race_rows": left.rows}
        key = f"{key}/{left.metric}/{left.rows}"
    per_fold = [
        metric
        for metric in result.by_fold
        if METRICS[metric].is_logged_per_fold or metric == ranking
    ]
    folds = [
        Run(
            key=f"{key}/{fit.repeat}/{fit.fold}",
            name=run_name(summary.name, result.name, f"fold {fit.fold}")
            + (f" of repeat {fit.repeat}" if summary.resampling.repeats > 1 else ""),
            began=fit.ended - _seconds(fit),
            seconds=_seconds(fit),
            params={**names, "repeat": fit.repeat, "fold": fit.fold, "data_digest": summary.digest}
            | {f"chosen.{name}": item for name, item in choices(fit.chosen, fit.threshold).items()}
            | _decisions(fit),
            metrics={metric: [result.by_fold[metric][index]] for metric in per_fold},
            failure=fit.failure,
        )
        for index, fit in enumerate(result.fits)
    ]
    return Run(
        key=key,
        name=run_name(summary.name, result.name),
        began=min((fold.began for fold in folds), default=time()),
        seconds=sum(fold.seconds for fold in folds),
        params=names
        | parameters_of(recipe)
        | _data_params(summary)
        | {f"version.{library}": version for library, version in versions.items()},
        metrics={name: [value] for name, value in scores.items()},
        failure=result.failures[0].failure if result.failures else None,
        children=folds,
        data=(summary.name, summary.digest),
    )


def _scores(result: ModelResult, ranking: str) -> dict[str, float]:
    scores = {item.metric: item.value for item in result.values if item.of_class is None}
    for metric in result.intervals:
        entry = METRICS[metric]
        if entry.is_logged_with_interval or entry.needs == "calibration" or metric == ranking:
            scores |= interval_of(result, metric)
    return scores


def _seconds(fit: Fit) -> float:
    return fit.measures.get("fit_seconds", 0.0) + fit.measures.get("predict_seconds", 0.0)


def interval_of(result: ModelResult, metric: str) -> dict[str, float]:
    found = result.intervals.get(metric)
    return {f"{metric}_ci_low": found.low, f"{metric}_ci_high": found.high} if found else {}


def expected_of(result: DatasetResult, name: str) -> dict[str, float]:
    """The score to expect, which depends on the other models of a comparison too."""
    if (found := result.verdict.expected.get(name)) is None:
        return {}
    key = f"{result.verdict.metric}_expected"
    return {key: found.value, f"{key}_low": found.low, f"{key}_high": found.high}


def external_key(cohort: CohortResult, metric: str) -> str:
    return f"external.{file_stem(cohort.about.name)}.{metric}"


def external_scores(result: DatasetResult, name: str) -> dict[str, float]:
    return {
        external_key(cohort, metric): value
        for cohort in result.external
        for model in cohort.models
        if model.name == name
        for metric, value in _scores(model, result.verdict.metric).items()
        if metric not in METRICS or METRICS[metric].needs != "fits"
    }


def standing_in_words(result: DatasetResult, name: str) -> str:
    verdict = result.verdict
    if (standing := next((each for each in verdict.standings if each.name == name), None)) is None:
        return "not ranked"
    if name == verdict.recommended:
        return f"#{standing.rank}, recommended"
    is_tied = standing in verdict.tied and name != verdict.best
    return f"#{standing.rank}" + ", tied with #1" * is_tied


def _decisions(fit: Fit) -> dict[str, object]:
    """The members' names are the user's text, which MLflow would refuse in a key."""
    decided = {
        "weights": fit.weights and json.dumps(fit.weights, ensure_ascii=False),
        "columns": fit.selected and json.dumps(fit.selected, ensure_ascii=False),
        "calibration": fit.calibration,
        "threshold_source": fit.threshold_source,
    }
    return {f"chosen.{name}": value for name, value in decided.items() if value}


def _data_params(summary: Summary) -> dict[str, object]:
    params: dict[str, object] = {
        "data_digest": summary.digest,
        "rows": summary.rows,
        "target": summary.names("target")[0],
        "classes": json.dumps(summary.classes, ensure_ascii=False),
        "resampling": summary.resampling.method,
        "folds": summary.folds,
        "repeats": summary.resampling.repeats,
    }
    if summary.positive is not None:
        params["positive"] = summary.classes[summary.positive]
    if summary.groups:
        params["groups"] = summary.groups
    design = {"weight": "sample_weight", "follow_up": "follow_up", "centre": "centre"}
    params |= {design[each.role]: each.name for each in summary.columns if each.role in design}
    if summary.weighing and summary.weighing.outcome:
        params["horizon"] = summary.weighing.outcome.horizon
    return params


def study_run(key: str, task: Task, findings: Findings) -> Run:
    names = {"study": task.study, "dataset": task.dataset, "model": task.model}
    given = {name: value for name, value in names.items() if value is not None}
    what = task.settings.get("sweep") or task.function.partition(":")[2]
    classes = task.settings.get("classes")
    parts: Sequence[str] = [*given.values(), what, f"{classes} classes" if classes else ""]
    began, ended = findings.facts["ran"]
    return Run(
        key=key,
        name=run_name(*dict.fromkeys(filter(None, parts))),
        began=began,
        seconds=ended - began,
        params={**given, **task.settings, **(parameters_of(task.recipe) if task.recipe else {})},
        metrics=findings.metrics,
    )
