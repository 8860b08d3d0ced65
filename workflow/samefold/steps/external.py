"""Read the external cohorts, and test on them each model as fitted to the whole data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from samefold.checks.cohort_result import Development, cohort_result
from samefold.checks.external import cohort_checks
from samefold.config import Cohort, Config, DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading import read_cohort, schema_of
from samefold.datasets.reading.advice import for_config, reworded
from samefold.datasets.schema import Schema
from samefold.evaluation.cross_validation import fit_classifier, skip_reason
from samefold.evaluation.external.profile import profile_of
from samefold.evaluation.external.scoring import predict_cohort
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import Check, DatasetResult, Fit, titles_of
from samefold.messages import UserError, quoted, reason_for
from samefold.models.recipe import Recipe
from samefold.steps import store
from samefold.steps.data import about
from samefold.steps.digests import content_digest
from samefold.steps.files import mark_failure, read_json, write_json
from samefold.steps.time_limits import Guard, ending_after, unlimited

Given = tuple[Cohort, pd.DataFrame | None]
"""A cohort's settings, and its frame unless they name a file."""
Tested = tuple[Predictions, Fit]
"""One model on all cohorts, each numbered as a fold."""


def read(dataset: Path, cohort: Path, spec: DatasetSpec, entry: Cohort, content: str) -> None:
    with about(spec):
        table = cohort_of(entry, None, schema_of(store.read_dataset(dataset)))
        if content_digest(Path(entry.path)) != content:
            raise UserError(f"The file '{entry.path}' changed while it was read. Run again.")
    store.write_dataset(cohort, table)


def cohort_of(entry: Cohort, frame: pd.DataFrame | None, schema: Schema) -> Dataset:
    try:
        cohort = read_cohort(Path(entry.path) if frame is None else frame, entry, schema)
    except UserError as error:
        raise UserError(_in(entry, for_config(entry)(str(error)))) from None
    return reworded(cohort, for_config(entry))


def _in(entry: Cohort, message: object) -> str:
    return f"Cohort {quoted(entry.name)}: {message}"


def as_set_for(known: Development, entry: Cohort) -> Development:
    """A cohort does not lack the group that the user has switched off."""
    if entry.group is not False:
        return known
    return replace(known, trained=replace(known.trained, group=None))


def reading_checks(cohort: Dataset) -> list[Check]:
    return [
        Check(f"external_{each.check}", "warning", each.column, each.message)
        for each in cohort.precautions
    ]


def source_of(entry: Cohort) -> str:
    return Path(entry.path).name or "a data frame"


def fit(
    dataset: Path,
    cohorts: list[Path],
    tested: Path,
    recipe: Recipe,
    insist: bool,
    time_limit: float,
    crash: str | None = None,
) -> None:
    data, tables = store.read_dataset(dataset), list(map(store.read_dataset, cohorts))
    predictions, record = fit_and_test(
        recipe, data, tables, insist, time_limit, crash, ending_after
    )
    mark_failure(tested, record.failure is not None, time_limit)
    store.write_predictions(tested, predictions, record)


def fit_and_test(
    recipe: Recipe,
    data: Dataset,
    cohorts: Sequence[Dataset],
    insist: bool,
    time_limit: float,
    crash: str | None = None,
    guard: Guard = unlimited,
) -> Tested:
    """The fit is the final model's: it is given the data set, and nothing of the cohorts."""
    skip = None if insist else skip_reason(recipe, data, time_limit)
    if not (failure := skip or crash):
        try:
            with guard(recipe.seconds_allowed(time_limit)):
                fitted = fit_classifier(recipe, data, np.arange(len(data.target)))
                parts = [
                    predict_cohort(fitted, cohort, recipe.seed, number)
                    for number, cohort in enumerate(cohorts)
                ]
            record = Fit(0, 0, threshold=fitted.threshold_)
            return join_predictions(parts, len(data.classes), fitted.positive_), record
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            failure = reason_for(error)
    return join_predictions([], len(data.classes)), Fit(0, 0, failure, is_skipped=skip is not None)


def judge(
    dataset: Path,
    judged: Path,
    cohorts: list[Path],
    tested: list[Path],
    result: Path,
    config: Config,
    spec: DatasetSpec,
) -> None:
    data, tables = store.read_dataset(dataset), list(map(store.read_dataset, cohorts))
    stored = [store.read_predictions(path, Fit) for path in tested]
    internal = read_json(judged, DatasetResult)
    write_json(result, with_cohorts(internal, config, spec, data, tables, stored))


def with_cohorts(
    result: DatasetResult,
    config: Config,
    spec: DatasetSpec,
    data: Dataset,
    cohorts: Sequence[Dataset],
    tested: Sequence[Tested],
) -> DatasetResult:
    """`tested` is in the order of the models. The verdict stands, and stays as it is."""
    known = Development(schema_of(data), result.summary.positive, profile_of(data), data)
    subject = result.final_model(config.final_model_of(spec))
    internal = next((model for model in result.models if model.name == subject), None)
    external, checks, titles = [], list(result.checks), titles_of(config.models)
    for number, (entry, cohort) in enumerate(zip(spec.external, cohorts, strict=True)):
        own = {
            model.name: (record, predictions.take(predictions.fold == number))
            for model, (predictions, record) in zip(config.models, tested, strict=True)
        }
        given = own, as_set_for(known, entry), spec, config.metric
        external.append(cohort_result(entry.name, source_of(entry), cohort, *given))
        found = cohort_checks(
            external[-1],
            subject,
            titles,
            config.metric,
            config.margin,
            internal,
            result.operating_point,
        )
        found = reading_checks(cohort) + found
        checks += [replace(check, message=_in(entry, check.message)) for check in found]
    return replace(result, checks=tuple(checks), external=tuple(external))
