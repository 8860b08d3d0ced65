"""Choose parameters, calibration and threshold from out-of-fold predictions of training rows."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from samefold.arrays import Ints
from samefold.messages import UserError
from samefold.models.calibration import Calibration, fit_calibration, unfitted_calibration
from samefold.models.catalogue import grid_of
from samefold.models.class_weights import can_weigh, own_weights
from samefold.models.design_effect import design_effect
from samefold.models.estimators import build_estimator
from samefold.models.inner_folds import HeldOut, enough_splits, inner_splits, out_of_fold
from samefold.models.prediction import Response, adjusted, score_method
from samefold.models.rare_classes import needs_evidence
from samefold.models.recipe import Recipe
from samefold.models.threshold import Decision, decide
from samefold.models.training import Training

NOT_TUNED = "A training fold was too small to search in, so the model was not tuned there."
SOME_FAILED = "Some of the settings to search could not be fitted, and were left out."
FELL_BACK = "Tuning optimised {}, as {} does not exist for this model or these rows."
NOTHING_TO_CALIBRATE = "It was not calibrated: this model gives no scores."
NOT_CALIBRATED = (
    "A training fold was too small to fit the model on inner folds, so its probabilities are not "
    "calibrated there."
)


@dataclass(frozen=True)
class Scorer:
    title: str
    needs_scores: bool
    score: Callable[[Any, Ints, Response, Ints], float]
    """Of a classifier, the true classes, their out-of-fold response and each row's fold.
    Higher is better, and NaN is undefined."""


def _log_likelihood(classifier: Any, y: Ints, response: Response, folds: Ints) -> float:
    scores = np.asarray(response.scores)[np.arange(len(y)), y]
    return float(np.log(scores.clip(1e-15)).mean())


LOG_LOSS = Scorer("log loss", True, _log_likelihood)


@dataclass(frozen=True)
class Choice:
    params: dict[str, Any] = field(default_factory=dict)
    calibration: Calibration | None = None
    is_calibrated: bool = False
    """Whether the calibration was fitted, and is more than a floor or a softmax."""
    decision: Decision = field(default_factory=Decision)
    notes: tuple[str, ...] = ()
    """Beside those of the decision."""
    held_out: HeldOut | None = None
    """As the model answers with this calibration and decision."""
    seconds: float = 0


def search(classifier: Any, rows: Training, member_limit: float | None = None) -> Choice:
    """For a `Classifier` that knows its classes. A member of an ensemble has a time limit."""
    recipe = classifier.recipe
    scoring = classifier.scoring if recipe.model.tune else [LOG_LOSS]
    point = None if classifier.positive_ is None else recipe.operating_point
    candidates, demands_rate = candidates_of(recipe), bool(point and not point.threshold)
    is_tuned = len(candidates) > 1
    if is_tuned and not scoring:
        raise ValueError("Tuning needs `scoring`.")
    is_rare = (
        recipe.finds_rare_classes and not (point or recipe.is_weighted) and needs_evidence(rows)
    )
    splits = []
    if (is_tuned and recipe.model.tune) or demands_rate:
        splits = inner_splits(recipe, rows)
    elif is_tuned or member_limit or is_rare or calibrates(recipe.with_params(candidates[0])):
        splits = enough_splits(recipe, rows)
    if not splits:
        choice = settle(classifier, {} if is_tuned else candidates[0], rows, None)
        return replace(choice, notes=(NOT_TUNED,) * is_tuned + choice.notes)

    needs_scores = bool(member_limit or _is_adjusted(recipe) or scoring[0].needs_scores)
    outcomes = out_of_fold(classifier, candidates, rows, splits, needs_scores, member_limit)
    pairs = zip(candidates, outcomes, strict=True)
    fitted = [(params, held) for params, held in pairs if isinstance(held, HeldOut)]
    if not fitted and not (is_tuned or demands_rate or member_limit or recipe.model.calibrate):
        # The inner folds are smaller, so the fit itself may well succeed.
        return settle(classifier, candidates[0], rows, None)
    if not fitted:
        subject = "No setting could be" if is_tuned else "The model could not be"
        raise ValueError(f"{subject} fitted on the inner folds: {outcomes[0]}")
    # A candidate is judged as it would be used: calibrated, and at its own threshold.
    choices = [settle(classifier, params, rows, held) for params, held in fitted]
    best, notes = _best(classifier, choices, scoring, rows.y)
    notes += best.notes + (SOME_FAILED,) * (len(choices) < len(candidates))
    return replace(best, notes=notes, seconds=sum(held.response.seconds for _, held in fitted))


def settle(classifier: Any, params: dict[str, Any], rows: Training, held: HeldOut | None) -> Choice:
    """The calibration and the threshold for one setting."""
    recipe, positive, y = classifier.recipe, classifier.positive_, rows.y
    if not _is_adjusted(recipe):
        return Choice(params, held_out=held)
    counts = np.bincount(y, minlength=len(classifier.classes_))
    model = build_estimator(spec := recipe.with_params(params).model, recipe.seed)
    own = own_weights(model, len(np.unique(y)))
    # Weights among a kind's defaults serve its fit, and say nothing of the labels that are wanted.
    has_own_weights = own is not None and (spec.kind is None or own[0] in spec.params)
    are_probabilities = score_method(model) == "predict_proba"
    calibration, is_calibrated, notes = None, False, list[str]()
    if calibrates(recipe.with_params(params)):
        # Decision scores are no probabilities, and weighted ones overstate the rare class.
        must = recipe.model.calibrate or recipe.is_weighted or has_own_weights
        calibration = unfitted_calibration(counts, are_probabilities)
        if held is not None and len(np.unique(y[held.fair_rows])) > 1:
            scores, actual = held.fair_scores, y[held.fair_rows]
            per_unit = np.mean(design_effect(rows.groups_of(held.fair_rows), scores, actual))
            calibration = fit_calibration(
                scores, are_probabilities, actual, counts, not must, per_unit
            )
            is_calibrated = calibration["slopes"] is not None
        elif must or not are_probabilities:
            notes.append(NOT_CALIBRATED)
        if recipe.keeps_labels:
            calibration["keeps_labels"] = True
    elif recipe.model.calibrate:
        notes.append(NOTHING_TO_CALIBRATE)

    tested = held and replace(held, response=adjusted(held.response, calibration))
    decision = decide(
        recipe,
        positive,
        rows,
        counts,
        tested,
        has_probabilities=are_probabilities or calibration is not None,
        takes_weights=has_own_weights or bool(recipe.members) or can_weigh(model),
        fitted=calibration if is_calibrated else None,
        own_boundary=(1 / len(counts) if are_probabilities else 0) if has_own_weights else None,
    )
    if held is not None:
        rule = (positive, decision.threshold, decision.priors)
        held = replace(held, response=adjusted(held.response, calibration, *rule))
    return Choice(params, calibration, is_calibrated, decision, tuple(notes), held)


def candidates_of(recipe: Recipe) -> list[dict[str, Any]]:
    """Without tuning, the one candidate changes nothing."""
    grid = ParameterGrid(grid_of(recipe.model))
    count = min(len(grid), recipe.tuning.candidates) if recipe.model.tune else len(grid)
    sample = random.Random(recipe.seed).sample(range(len(grid)), count)
    return [grid[index] for index in sorted(sample)]


def _is_adjusted(recipe: Recipe) -> bool:
    return bool(recipe.may_calibrate or recipe.operating_point or recipe.finds_rare_classes)


def calibrates(recipe: Recipe) -> bool:
    """A custom estimator's own probabilities are what the user wants to compare."""
    if not recipe.may_calibrate:
        return False
    try:
        method = score_method(build_estimator(recipe.model, recipe.seed))
    except UserError:
        return False  # Its fits fail with that error, and the report must still be written.
    is_asked = recipe.model.kind or recipe.model.calibrate or recipe.is_weighted
    return method == "decision_function" or bool(method and is_asked)


def _best(
    classifier: Any, choices: list[Choice], scoring: Sequence[Scorer], y: Ints
) -> tuple[Choice, tuple[str, ...]]:
    held_out = [choice.held_out for choice in choices if choice.held_out]
    for scorer in scoring if len(choices) > 1 else ():
        values = np.array(
            [scorer.score(classifier, y[held.rows], held.response, held.folds) for held in held_out]
        )
        if not np.isnan(values).all():
            notes = (FELL_BACK.format(scorer.title, scoring[0].title),) * (scorer != scoring[0])
            # Rounding keeps the order of a sum from breaking a tie.
            return choices[np.nanargmax(values.round(12))], notes
    return choices[0], ()
