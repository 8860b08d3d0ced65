"""Refit the recommended, the best or the named model on all rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np
import pandas as pd

from samefold.arrays import Floats
from samefold.config.models import printable
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.cross_validation import decisions_of, fit_classifier, shared_fits
from samefold.evaluation.effects import Probabilities, effects_of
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

SHARE_FOR_EFFECTS = 0.25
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
    with reproducibly(recipe.seed):
        return _described(record, Predictor(classifier.contents_), data, attempt), classifier


def _described(record: FinalModel, saved: Predictor, data: Dataset, attempt: Attempt) -> FinalModel:
    """A user's estimator may refuse made-up rows or be slow, and is worth saving all the same."""
    with suppress(Exception):
        own = replace(data, features=data.features[saved.contents["features"]])
        predict = _within(SHARE_FOR_EFFECTS * attempt.time_limit, saved.classifier.chances)
        record = replace(record, effects=effects_of(predict, own))
    with suppress(Exception):
        record = replace(record, equation=in_tables(equation_of(saved)))
    return record


def _within(seconds: float, predict: Probabilities) -> Probabilities:
    """It refuses the rows that would take it past that time, judged by its speed so far."""
    start, done = perf_counter(), 0

    def timed(rows: pd.DataFrame) -> Floats:
        nonlocal done
        if done and (perf_counter() - start) * (1 + len(rows) / done) > seconds:
            raise TimeoutError
        done += len(rows)
        return predict(rows)

    return timed
