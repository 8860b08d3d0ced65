"""Refit the recommended, the best or the named model on all rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from samefold.config.models import printable
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.cross_validation import decisions_of, fit_classifier, shared_fits
from samefold.evaluation.effects import effects_of
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.prediction_sets import PredictionSets
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.export.classifier import FinalClassifier, final_classifier
from samefold.export.equation.building import equation_of
from samefold.export.equation.text import in_tables
from samefold.export.predictor import Predictor
from samefold.models.base import Classifier
from samefold.models.estimators import reproducibly
from samefold.models.recipe import Recipe
from samefold.steps.attempt import Attempt

UNANNOUNCED_ROWS = (
    "Fitted on all rows, it holds some of them. Name it as the final model to keep it anyway."
)


Final = tuple[FinalModel, FinalClassifier | None]
"""The classifier is absent if it failed, and if it is in the record's file."""


def refit(
    data: Dataset,
    folds: Folds,
    result: DatasetResult,
    recipes: Sequence[Recipe],
    named: str | None,
    saved: Mapping[str, str],
    attempt: Attempt,
) -> Final:
    """`saved` names each model's fit, which serves again when only the choice has changed."""
    record = chosen_model(result, named)
    if record.failure:
        return record, None
    [recipe] = [recipe for recipe in recipes if recipe.model.name == record.model]
    [scores] = [model.scores for model in result.models if model.name == record.model]
    fit = partial(
        fit_on_all_rows, data, folds, recipe, record.dataset, attempt, scores, result.sets
    )
    seconds = recipe.seconds_allowed(attempt.time_limit)
    final, failure = attempt.run(partial(attempt.stored, saved[recipe.model.name], fit), seconds)
    if final is None:
        return replace(record, failure=failure), None
    record, is_generated = final[0], data.schema is None
    if record.stores_rows and not (
        is_generated or record.model in (named, *result.verdict.storing)
    ):
        return replace(record, file=None, failure=UNANNOUNCED_ROWS), None
    return final


def chosen_model(result: DatasetResult, named: str | None) -> FinalModel:
    record = FinalModel(result.summary.name, result.final_model(named))
    if record.model is None:
        return replace(record, failure="No model has a score to recommend it.")
    if not any(model.name == record.model for model in result.complete):
        return replace(record, failure="It did not finish the cross-validation.")
    return record


def fitted_on_all_rows(data: Dataset, folds: Folds, recipe: Recipe, attempt: Attempt) -> Classifier:
    shared = shared_fits(recipe, data, folds, store=attempt.shelf)
    return fit_classifier(
        recipe, data, np.arange(len(data.target)), shared=shared, threads=attempt.threads
    )


def fit_on_all_rows(
    data: Dataset,
    folds: Folds,
    recipe: Recipe,
    dataset: str,
    attempt: Attempt,
    scores: Mapping[str, Score],
    sets: PredictionSets | None,
) -> Final:
    """`scores` and `sets` follow from the data, the folds and the recipe, and so are in no key."""
    fitted = fitted_on_all_rows(data, folds, recipe, attempt)
    record = FinalModel(dataset, recipe.model.name, None, None, fitted.chosen_, fitted.threshold_)
    classifier = final_classifier(fitted, recipe, data, dataset, scores, sets)
    by_members = printable(getattr(fitted, "chosen_by_members_", {}))
    record = replace(record, **decisions_of(fitted), chosen_by_members=by_members)
    saved = Predictor(classifier.contents_)
    # A user's estimator may refuse rows that it has not met, and is worth saving all the same.
    with suppress(Exception), reproducibly(recipe.seed):
        taken = list(saved.contents["features"])
        own = replace(data, features=data.features[taken])
        effects = (
            effects_of(saved.classifier.chances, own) if recipe.model.kind != "baseline" else []
        )
        record = replace(record, effects=effects)
    with suppress(Exception), reproducibly(recipe.seed):
        record = replace(record, equation=in_tables(equation_of(saved)))
    return record, classifier
