"""Refit the recommended, the best or the named model on all rows, and save it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from samefold.config import DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.evaluation.cross_validation import decisions_of, fit_classifier
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.export.classifier import FinalClassifier, final_classifier
from samefold.messages import reason_for
from samefold.models.recipe import Recipe
from samefold.steps import store
from samefold.steps.files import mark_failure, read_json, replacing, write_json
from samefold.steps.time_limits import ending_after


def refit(
    dataset: Path,
    result: Path,
    final: Path,
    spec: DatasetSpec,
    recipes: list[Recipe],
    files: list[str],
    named: str | None,
    time_limit: float,
    crash: str | None = None,
) -> None:
    judged = read_json(result, DatasetResult)
    record = chosen_model(judged, named)
    if not (failure := record.failure or crash):
        index = [recipe.model.name for recipe in recipes].index(str(record.model))
        try:
            with ending_after(recipes[index].seconds_allowed(time_limit)):
                record = _saved(recipes[index], dataset, spec, Path(files[index]))
            if failure := unannounced_rows(record, judged, spec, named):
                record = replace(record, file=None)
        except OSError:
            raise
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            failure = reason_for(error)
    mark_failure(final, failure is not None, time_limit)
    write_json(final, replace(record, failure=failure))


def chosen_model(result: DatasetResult, named: str | None) -> FinalModel:
    record = FinalModel(result.summary.name, result.final_model(named))
    if record.model is None:
        return replace(record, failure="No model has a score to recommend it.")
    if not next(model for model in result.models if model.name == record.model).is_complete:
        return replace(record, failure="It did not finish the cross-validation.")
    return record


def unannounced_rows(
    record: FinalModel, result: DatasetResult, spec: DatasetSpec, named: str | None
) -> str | None:
    """Why it is not kept, if only the fit on all rows turns out to store some."""
    if not record.stores_rows or spec.generator or record.model in (named, *result.verdict.storing):
        return None
    return (
        "Fitted on all rows, it holds some of them. Name it as the final model to keep it anyway."
    )


def fit_on_all_rows(
    recipe: Recipe, data: Dataset, spec: DatasetSpec
) -> tuple[FinalModel, FinalClassifier]:
    recipe = recipe.model_copy(update={"positive": spec.positive})
    fitted = fit_classifier(recipe, data, np.arange(len(data.target)))
    record = FinalModel(spec.name, recipe.model.name, None, None, fitted.chosen_, fitted.threshold_)
    return replace(record, **decisions_of(fitted)), final_classifier(fitted, recipe, data, spec)


def _saved(recipe: Recipe, dataset: Path, spec: DatasetSpec, file: Path) -> FinalModel:
    description = file.with_suffix(".json")
    if file.exists() and description.exists():
        return read_json(description, FinalModel)
    record, classifier = fit_on_all_rows(recipe, store.read_dataset(dataset), spec)
    with replacing(file) as temporary:
        classifier.save(temporary)
    record = replace(record, file=f"{file.parent.name}/{file.name}")
    write_json(description, record)
    return record
