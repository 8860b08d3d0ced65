"""One comparison in memory: the functions that the workflow's steps call, in the same order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from samefold.checks import check_data
from samefold.checks.dataset_result import dataset_result
from samefold.checks.precautions import with_precautions
from samefold.config import Config
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading import read_dataset, schema_of
from samefold.datasets.reading.advice import for_python, reworded
from samefold.datasets.reading.frames import read_frame
from samefold.datasets.splits import Folds
from samefold.evaluation.results import DatasetResult, FinalModel, ScoredModel
from samefold.evaluation.scoring import score_model
from samefold.evaluation.tables import published_tables
from samefold.export.classifier import FinalClassifier
from samefold.library.results import Results, as_stored
from samefold.library.workers import Job, Workers, as_in_a_worker
from samefold.messages import UserError, reason_for
from samefold.models.recipe import Recipe
from samefold.report.notebook import notebook_summary
from samefold.report.page import Contents, render_page
from samefold.report.plain import plain_summary
from samefold.steps import external, final, studies, train, without_leaks
from samefold.steps.data import checked_folds
from samefold.steps.digests import content_digest
from samefold.steps.preflight import check_columns, check_models
from samefold.steps.tables import nothing_fitted
from samefold.steps.versions import library_versions
from samefold.studies.catalogue import STUDIES, planned_tasks
from samefold.studies.context import Findings, TaskContext
from samefold.studies.grouping import by_panel
from samefold.studies.task import Task


def run_comparison(
    frame: pd.DataFrame | None,
    cohort_frames: Sequence[pd.DataFrame | None],
    config: Config,
    workers: Workers,
) -> Results:
    [spec] = config.datasets
    resampling = config.resampling_of(spec)
    with as_in_a_worker():
        check_models(config)
        read = read_dataset if frame is None else partial(read_frame, frame)
        data = with_precautions(lambda amended: read(amended, resampling), spec, resampling)
        digest = content_digest(Path(spec.path)) if spec.path else None
        folds = checked_folds(data, spec, resampling, config.seed)
        check_columns(config, spec, data)
        cohorts = [
            external.cohort_of(entry, own, schema_of(data))
            for entry, own in zip(spec.external, cohort_frames, strict=True)
        ]
        scored = _cross_validate(config, data, folds, workers)
        checks = check_data(data, folds, config.metric)
        result = dataset_result(config, spec, data, folds, scored, checks, digest)
        result = _without_leaks(config, data, folds, result, workers)
        findings = _run_studies(config, data, folds, result, workers)
        record, model = _refit(config, data, result)
        if cohorts:
            tested = _test_on_cohorts(config, data, cohorts, workers)
            result = external.with_cohorts(result, config, spec, data, cohorts, tested)
    predictions = {item.result.name: item.predictions for item in scored}
    rows, carried = {spec.name: data.rows}, {spec.name: data.carried}
    tables = published_tables([result], rows, lambda _, name: predictions[name], carried)
    tables |= {name: [table] for name, table in studies.study_tables(findings).items()}
    result = reworded(result, for_python(has_cohorts=True))  # The tables stay the command's.
    contents = Contents(config, "", library_versions(), [result], [record], [], findings, True)
    return Results(
        summary=plain_summary([result], config, in_python=True, finals=[record]),
        tables={name: as_stored(parts) for name, parts in tables.items()},
        models={spec.name: model or UserError(f"There is no final model. {record.failure}")},
        page=partial(_page, contents, predictions),
        manuscript=partial(_manuscript, contents),
        html=notebook_summary([result], config, finals=[record]),
    )


def _cross_validate(
    config: Config, data: Dataset, folds: Folds, workers: Workers
) -> list[ScoredModel]:
    [spec] = config.datasets
    jobs: list[Job] = []
    recipes = [Recipe.of(config, spec, model) for model in config.models]
    allowed = {recipe.model.name: recipe.seconds_allowed(config.time_limit) for recipe in recipes}
    for model, recipe in zip(config.models, recipes, strict=True):
        fit = partial(train.fit_fold, recipe, data, folds)
        given = {"insist": model.insist, "time_limit": config.time_limit}
        jobs += [(model.name, partial(fit, number, **given)) for number in range(len(folds))]
    try:
        fitted = workers.run("Fitting", jobs, config.time_limit, allowed)
    finally:
        train.MEMORY.results.clear()
    scorings = []
    for number, model in enumerate(config.models):
        own = fitted[number * len(folds) : (number + 1) * len(folds)]
        fits, parts = [fit for fit, _ in own], [part for _, part in own if part is not None]
        shared = data, folds, spec.positive, config.seed
        scorings.append(partial(score_model, model.name, fits, parts, *shared))
    return workers.each(scorings)


def _without_leaks(
    config: Config, data: Dataset, folds: Folds, result: DatasetResult, workers: Workers
) -> DatasetResult:
    [spec] = config.datasets
    recipes = [Recipe.of(config, spec, model) for model in config.models]
    if not (trial := without_leaks.retrial(result, data, recipes, config.final_model_of(spec))):
        return result
    name, limit = trial.recipe.model.name, config.time_limit
    fit = partial(train.fit_fold, trial.recipe, trial.data, folds, insist=True, time_limit=limit)
    jobs: list[Job] = [(name, partial(fit, number)) for number in range(len(folds))]
    try:
        fitted = workers.run(
            "Without leaks", jobs, limit, {name: trial.recipe.seconds_allowed(limit)}
        )
    finally:
        train.MEMORY.results.clear()
    return trial.scored(result, fitted, folds, spec.positive)


def _test_on_cohorts(
    config: Config, data: Dataset, cohorts: Sequence[Dataset], workers: Workers
) -> list[external.Tested]:
    [spec] = config.datasets
    jobs: list[Job] = []
    allowed = {}
    for model in config.models:
        recipe = Recipe.of(config, spec, model).model_copy(update={"positive": spec.positive})
        given = recipe, data, cohorts, model.insist, config.time_limit
        jobs.append((model.name, partial(external.fit_and_test, *given)))
        allowed[model.name] = recipe.seconds_allowed(config.time_limit)
    return workers.run("Cohorts", jobs, config.time_limit, allowed)


def _run_studies(
    config: Config, data: Dataset, folds: Folds, result: DatasetResult, workers: Workers
) -> list[tuple[Task, Findings]]:
    findings: list[tuple[Task, Findings]] = []
    planned = planned_tasks(config)
    if data.groups is None:
        planned = [task for task in planned if not task.needs_groups]
    for runs_alone, pool in ((False, workers), (True, replace(workers, cores=1))):
        tasks = [task for task in planned if task.runs_alone == runs_alone]
        given = (
            TaskContext(task, lambda: (data, folds), time_limit=config.time_limit, result=result)
            for task in tasks
        )
        jobs = [(item.task.model, partial(studies.attempt_task, item)) for item in given]
        findings += zip(tasks, (found for found, _ in pool.run("Studies", jobs)), strict=True)
    return findings


def _refit(
    config: Config, data: Dataset, result: DatasetResult
) -> tuple[FinalModel, FinalClassifier | None]:
    [spec] = config.datasets
    record = final.chosen_model(result, named := config.final_model_of(spec))
    if failure := nothing_fitted([result], config) or record.failure:
        return replace(record, failure=failure), None
    [model] = [model for model in config.models if model.name == record.model]
    try:
        record, fitted = final.fit_on_all_rows(Recipe.of(config, spec, model), data, spec)
    except Exception as error:  # A user's estimator may raise anything.
        return replace(record, failure=reason_for(error)), None
    failure = final.unannounced_rows(record, result, spec, named)
    return replace(record, failure=failure), None if failure else fitted


def _manuscript(contents: Contents) -> bytes:
    from samefold.report.manuscript import render_manuscript

    return render_manuscript(contents)


def _page(contents: Contents, predictions: dict[str, Any]) -> str:
    # Drawing takes seconds, and many callers never ask for it.
    from samefold.report.panels.draw import comparison_panels
    from samefold.studies.view import study_panel

    config = contents.config
    panels = comparison_panels(config, contents.results, [predictions.__getitem__], in_python=True)
    for study, findings in by_panel(contents.findings):
        panels.append(study_panel(config, STUDIES[study].draw, findings, contents.results))
    return render_page(replace(contents, panels=panels))
