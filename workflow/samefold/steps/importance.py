"""Measure which columns matter to the final model, on rows that it was not fitted on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import isnan
from typing import NamedTuple

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.config import Resampling
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds, Split, make_folds
from samefold.evaluation.cross_validation import (
    fit_classifier,
    predictions_of,
    shared_fits,
    training_rows,
)
from samefold.evaluation.importance import (
    Importance,
    advantage,
    donors_of,
    intact_and_shuffled,
    shuffles_for,
)
from samefold.evaluation.inference.design import Design
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.metrics import overall_value
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import DatasetResult
from samefold.messages import UserError
from samefold.models.columns import feature_names
from samefold.models.estimators import reproducibly
from samefold.models.recipe import Recipe
from samefold.models.selection import strongest_columns
from samefold.models.shared_fits import SharedFits
from samefold.steps.attempt import Attempt
from samefold.studies.sampling import sample_rows

MOST_FOLDS, ENOUGH_OF_A_CLASS, MOST_TESTED = 3, 100, 2000
MOST_COLUMNS = 40
# Up to the first size, the fold's own rows are quicker, as the run has made their inner fits.
LARGE_FOLD, SAMPLED_ROWS = 60_000, 20_000
# Neither depends on `metric`, so a new metric repeats no fit.
METRICS = ("auc", "balanced_accuracy")


def measure(
    data: Dataset,
    folds: Folds,
    result: DatasetResult,
    recipes: Sequence[Recipe],
    named: str | None,
    stored: Mapping[str, str],
    attempt: Attempt,
) -> Importance:
    """Empty if no model beats the baseline. `stored` names each model's file."""
    name, verdict = result.final_model(named), result.verdict
    if not verdict.beats_baseline or all(
        at.name != name or at.is_baseline for at in verdict.standings
    ):
        return Importance()
    [recipe] = [recipe for recipe in recipes if recipe.model.name == name]
    compute = partial(_importance, data, folds, recipe, attempt)
    seconds = MOST_FOLDS * recipe.seconds_allowed(attempt.time_limit)
    found, failure = attempt.run(
        partial(attempt.stored, stored[recipe.model.name], compute), seconds
    )
    return found or Importance(failure=failure)


def splits_to_refit(data: Dataset, folds: Folds) -> list[Split]:
    """The last folds, which in time order are the largest, until each class has enough rows."""
    splits: list[Split] = []
    for number in reversed(range(len(folds) if folds.method == "holdout" else folds.per_repeat)):
        splits.append(folds[number])
        tested = np.concatenate([split.test for split in splits])
        counts = np.bincount(
            data.target[tested[data.is_known[tested]]], minlength=len(data.classes)
        )
        if (
            len(splits) == MOST_FOLDS
            or counts.min() >= ENOUGH_OF_A_CLASS
            or len(tested) >= MOST_TESTED
        ):
            break
    return splits


def _importance(data: Dataset, folds: Folds, recipe: Recipe, attempt: Attempt) -> Importance:
    store = attempt.shelf
    if folds.method == "leave_one_out" and folds.per_repeat > MOST_FOLDS:
        fewer = Resampling(folds=MOST_FOLDS)
        folds, store = make_folds(data.target, fewer, recipe.seed, data.groups), None
    splits = splits_to_refit(data, folds)
    is_sampled = any(len(split.train) > LARGE_FOLD for split in splits)
    splits = [_sampled(split, data, is_sampled, recipe.seed) for split in splits]
    rows = sum(len(split.test) for split in splits)
    donors = [donors_of(folds.assignment, recipe.seed, at) for at in range(shuffles_for(rows))]
    tested = [
        _tested(data, split, recipe, shared_fits(recipe, data, folds, split.repeat, store), donors)
        for split in splits
    ]

    def joined(parts: Iterable[Predictions]) -> Predictions:
        return join_predictions([*parts], len(data.classes), data.positive(recipe.positive)).known()

    whole = joined(each.intact for each in tested)
    metric = next((name for name in METRICS if not isnan(overall_value(whole, name))), None)
    if metric is None:
        raise UserError("The test rows hold only one class.")
    design = Design.of(whole, folds) if splits[1:] else Design.of_fixed_model(whole, data.groups)
    losses = {}
    for name in dict.fromkeys(name for each in tested for name in each.shuffled):
        # A fold in which the column was not shuffled loses nothing.
        parts = (each.shuffled.get(name, [each.intact] * len(donors)) for each in tested)
        loss = advantage(whole, list(map(joined, zip(*parts, strict=True))), design, metric)
        losses[name] = Score(round(loss.value, 12), loss.interval().low, loss.interval().high)
    ranked = dict(sorted(losses.items(), key=lambda item: -item[1].value))
    columns = len({name for each in tested for name in each.columns})
    return Importance(
        ranked, metric, rows, len(splits), columns, SAMPLED_ROWS if is_sampled else None
    )


class _Tested(NamedTuple):
    columns: list[str]
    intact: Predictions
    shuffled: dict[str, list[Predictions]]


def _tested(
    data: Dataset, split: Split, recipe: Recipe, shared: SharedFits, donors: list[Ints]
) -> _Tested:
    model = fit_classifier(recipe, data, split.train, shared=shared)

    def predict(rows: Split, altered: pd.DataFrame) -> Predictions:
        with reproducibly(recipe.seed):
            return predictions_of(model.respond(altered), data, rows)

    columns = model.columns_ or feature_names(data)
    names = _candidates(columns, recipe, data, split.train)
    intact, *mixed = intact_and_shuffled(predict, data.features, split, names, donors)
    each = len(donors)
    return _Tested(columns, intact, {x: mixed[at * each :][:each] for at, x in enumerate(names)})


def _sampled(split: Split, data: Dataset, also_training: bool, seed: int) -> Split:
    def fewer(rows: Ints, most: int) -> Ints:
        return rows[sample_rows(data.strata[rows], most, seed)]

    # A rare class needs more rows.
    rarest = np.unique(data.strata[split.test], return_counts=True)[1].min() / len(split.test)
    tested = int(np.clip(ENOUGH_OF_A_CLASS / rarest, MOST_TESTED, SAMPLED_ROWS))
    train = fewer(split.train, SAMPLED_ROWS) if also_training else split.train
    return replace(split, train=train, test=fewer(split.test, tested))


def _candidates(names: list[str], recipe: Recipe, data: Dataset, train: Ints) -> list[str]:
    """Chosen on the training rows, as a choice on the test rows would flatter them."""
    if len(names) <= MOST_COLUMNS:
        return names
    rows = training_rows(recipe, data, train).for_a_fit(takes_follow_up=False)
    return strongest_columns(rows._replace(X=rows.X[names]), MOST_COLUMNS)
