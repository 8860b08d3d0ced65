"""Cross-validation inside the training rows, with the same care for groups and time as outside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from samefold.arrays import Bools, Floats, Ints
from samefold.config.models import printable
from samefold.datasets.splits import Split
from samefold.messages import UserError, past_time_limit
from samefold.models.design_effect import design_effect
from samefold.models.estimators import reproducibly
from samefold.models.feasibility import ENOUGH_ROWS
from samefold.models.prediction import Response
from samefold.models.preprocessing import Memory
from samefold.models.recipe import Recipe
from samefold.models.training import Training

ENOUGH_OF_A_CLASS = 100


@dataclass(frozen=True)
class HeldOut:
    """A model's response to training rows that it was not fitted on."""

    rows: Ints
    folds: Ints
    is_fair: Bools
    """Whether the model had met the row's class."""
    response: Response
    """Its seconds are those of the fits too."""

    @property
    def fair_rows(self) -> Ints:
        return self.rows[self.is_fair]

    @property
    def fair_scores(self) -> Floats:
        if self.response.scores is None:
            raise ValueError("the model gives no scores")
        return self.response.scores[self.is_fair]


def out_of_fold(
    classifier: Any,
    candidates: Sequence[dict[str, Any]],
    rows: Training,
    splits: list[Split],
    needs_scores: bool,
    time_limit: float | None = None,
) -> list[HeldOut | BaseException]:
    """For each setting of the classifier's bare estimator, or what kept it from an answer."""
    bare = {"operating_point": None, "finds_rare_classes": False}
    recipe = classifier.recipe.model_copy(update=bare).with_model(calibrate=False)
    recipes, memory = [recipe.with_params(params) for params in candidates], classifier.memory

    def responses() -> tuple[Ints, list[Response | BaseException]]:
        return tested, _responses(classifier, recipes, rows, splits, needs_scores, time_limit)

    tested = np.concatenate([split.test for split in splits])
    # An ensemble repeats its members' inner folds. Only plain settings tell whether two are equal.
    if memory and all(each.model.kind and _is_plain(each.model.params) for each in recipes):
        settings = [each.model_dump_json() for each in recipes], classifier.classes_.tolist()
        _, outcomes = memory.recall((settings, rows, tested, needs_scores), responses)
    else:
        _, outcomes = responses()
    folds = np.concatenate([np.full(len(split.test), split.fold) for split in splits])
    is_fair = np.concatenate([np.isin(rows.y[each.test], rows.y[each.train]) for each in splits])
    return [
        HeldOut(tested, folds, is_fair, outcome) if isinstance(outcome, Response) else outcome
        for outcome in outcomes
    ]


def _is_plain(params: dict[str, Any]) -> bool:
    return repr(printable(params)) == repr(params)


def _responses(
    classifier: Any,
    recipes: list[Recipe],
    rows: Training,
    splits: list[Split],
    needs_scores: bool,
    time_limit: float | None,
) -> list[Response | BaseException]:
    parts: list[list[Response]] = [[] for _ in recipes]
    errors: dict[int, BaseException] = {}
    labels, start = classifier.classes_[rows.y], perf_counter()
    for split in splits:
        train, test = rows.X.iloc[split.train], rows.X.iloc[split.test]
        design = rows.groups_of(split.train), rows.times_of(split.train)
        # Candidates share the preprocessing with each other, and a single one with other models.
        shared = classifier.memory if len(recipes) == 1 else None
        memory = replace(shared or Memory(most_cells=inf), order="C")
        for index, recipe in enumerate(recipes):
            if index in errors:
                continue
            model = classifier.alike(recipe, memory)
            try:
                with reproducibly(recipe.seed):
                    model.fit(train, labels[split.train], *design)
                    response = model.respond(test, needs_scores)
                parts[index].append(
                    replace(response, seconds=response.seconds + model.fit_seconds_)
                )
            except UserError:
                raise  # A misspelt label is the user's to fix, not a candidate's failure.
            except Exception as error:  # A user's estimator may raise anything.
                errors[index] = error.with_traceback(None)
            if time_limit and perf_counter() - start > time_limit:
                raise UserError(past_time_limit(time_limit))
    return [errors[index] if index in errors else _joined(part) for index, part in enumerate(parts)]


def _joined(parts: list[Response]) -> Response:
    scores = [part.scores for part in parts if part.scores is not None]
    return replace(
        parts[0],
        predicted=np.concatenate([part.predicted for part in parts]),
        scores=np.concatenate(scores) if scores else None,
        seconds=sum(part.seconds for part in parts),
    )


def enough_splits(recipe: Recipe, rows: Training) -> list[Split]:
    """A calibration or an ensemble has few parameters, so a large table's last folds will do."""
    splits, per_unit = inner_splits(recipe, rows), design_effect(rows.groups, rows.y)
    for first in range(len(splits) - 1, 0, -1):
        tested = np.concatenate([rows.y[split.test] for split in splits[first:]])
        counts = np.bincount(tested, minlength=rows.y.max() + 1)[np.unique(rows.y)]
        if len(tested) >= ENOUGH_ROWS and counts.min() >= ENOUGH_OF_A_CLASS * per_unit:
            return splits[first:]
    return splits


def inner_splits(recipe: Recipe, rows: Training) -> list[Split]:
    splits = rows.splits(recipe.tuning.folds, recipe.seed)
    # One class teaches nothing about parameters or thresholds.
    return [split for split in splits if np.ptp(rows.y[split.train])]
