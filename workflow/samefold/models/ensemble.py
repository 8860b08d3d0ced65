"""Weigh an ensemble's members by their out-of-fold probabilities for the training rows."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from samefold.arrays import Floats, Ints
from samefold.messages import UserError, quoted, reason_for
from samefold.models.inner_folds import HeldOut
from samefold.models.prediction import Response
from samefold.models.search import Choice, search, settle
from samefold.models.threshold import Decision
from samefold.models.training import Training
from samefold.models.weighted_mean import WeightedMean

STEPS = 25
LEFT_OUT = "Its member {} was left out. {}"
TOO_SLOW = "It is not expected to finish within `time_limit`."
NO_PROBABILITIES = "It gives no probabilities."
CALIBRATE = " With `calibrate: true` it would."
EQUAL_WEIGHTS = (
    "A training fold was too small for inner folds, so the members weigh the same there."
)


def fit_ensemble(ensemble: Any, rows: Training) -> tuple[WeightedMean, Choice, bool]:
    """For a `Classifier` that knows its classes. Also tells whether all members converged."""
    recipe, members, choices = ensemble.recipe, {}, {}
    left_out = dict.fromkeys(recipe.too_slow, TOO_SLOW)
    for each in recipe.members:
        if (name := each.model.name) in left_out:
            continue
        try:
            member = ensemble.alike(
                each.model_copy(update={"positive": recipe.positive}), ensemble.memory
            )
            if hasattr(member, "predict_proba"):
                choices[name] = search(member, rows, recipe.member_time_limit or np.inf)
                members[name] = member
            else:
                advice = CALIBRATE * hasattr(member, "decision_function")
                left_out[name] = NO_PROBABILITIES + advice
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            left_out[name] = _failed(error)
    seconds = sum(choice.seconds for choice in choices.values())

    # Only the members that get a weight are fitted on all rows, where one may still fail.
    fitted: dict[str, Any] = {}
    while choices:
        weights, held = _weigh(choices, rows.y)
        for name in [name for name in weights if name not in fitted]:
            try:
                # The ensemble takes a member's probabilities, and decides by itself.
                choice = replace(choices[name], decision=Decision(), seconds=0)
                fitted[name] = members[name].fit_chosen(rows, choice)
            except (Exception, SystemExit) as error:
                left_out[name] = _failed(error)
                del choices[name]
        if weights.keys() <= fitted.keys():
            break
    else:
        reasons = " ".join(f"{quoted(name)}: {reason}" for name, reason in left_out.items())
        raise UserError(f"None of its members can be used. {reasons}")

    choice = settle(ensemble, {}, rows, held)
    notes = (
        *(LEFT_OUT.format(quoted(name), reason) for name, reason in left_out.items()),
        *(f"Its member {quoted(name)}: {note}" for name in weights for note in fitted[name].notes_),
        *(EQUAL_WEIGHTS,) * (held is None),
        *choice.notes,
    )
    seconds += sum(member.fit_seconds_ for member in fitted.values())
    has_converged = all(fitted[name].has_converged_ for name in weights)
    mean = WeightedMean.of(fitted, weights)
    ensemble.stores_rows_ = any(fitted[name].stores_rows_ for name in weights)
    return mean, replace(choice, notes=notes, seconds=seconds), has_converged


def greedy_weights(likelihoods: Floats) -> Floats:
    """Caruana's ensemble selection: add the member that lowers the log loss most, and repeat.

    `likelihoods` has a row for each member: the probabilities that it gave to the true classes.
    """
    picks, total = np.zeros(len(likelihoods)), np.zeros(likelihoods.shape[1])
    for _ in range(STEPS):
        best = np.log(total + likelihoods + 1e-12).sum(axis=1).argmax()
        picks[best] += 1
        total += likelihoods[best]
    return picks / STEPS


def _weigh(choices: dict[str, Choice], y: Ints) -> tuple[dict[str, float], HeldOut | None]:
    """The weights above 0, the largest first, and the ensemble's own held-out response."""
    held_out = [choice.held_out for choice in choices.values() if choice.held_out]
    # On a large table, a member that runs no search has answered fewer rows.
    rows = reduce(np.intersect1d, (held.fair_rows for held in held_out), np.arange(len(y)))
    if not (held_out and len(rows)):
        return dict.fromkeys(choices, 1 / len(choices)), None
    scores = np.array([_at(held.fair_scores, held.fair_rows, rows) for held in held_out])
    shares = greedy_weights(scores[:, np.arange(len(rows)), y[rows]])
    ranked = sorted(zip(choices, shares.tolist(), strict=True), key=lambda pair: -pair[1])
    mean = np.average(scores, axis=0, weights=shares)
    folds = _at(held_out[0].folds, held_out[0].rows, rows)
    held = HeldOut(rows, folds, np.ones(len(rows), bool), Response(mean.argmax(1), mean, True, 0))
    return {name: share for name, share in ranked if share}, held


def _at(values: Any, their_rows: Ints, rows: Ints) -> Any:
    return values[np.intersect1d(their_rows, rows, return_indices=True)[1]]


def _failed(error: BaseException) -> str:
    return f"{reason_for(error).rstrip('.')}."
