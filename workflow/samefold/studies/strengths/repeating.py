"""Repeat each experiment on fresh tables until its rating is clear."""

from collections.abc import Sequence
from functools import cache
from math import nan

import numpy as np
from scipy.special import stdtrit

from samefold.messages import reason_for
from samefold.models.recipe import Recipe
from samefold.studies.context import Findings, TaskContext
from samefold.studies.strengths.cells import UNFINISHED, Measured, findings_of
from samefold.studies.strengths.experiments import EXPERIMENTS, Draw, Incapable, Outcome
from samefold.studies.strengths.properties import (
    GROWS_WITH_ROWS,
    GROWTH_MARGIN,
    ONE_STEP_LOWER,
    PROPERTIES,
)

# One-sided: how sure the repeats must be that the value lies on its side of each cut-off.
CONFIDENCE = 0.95


def experiments(context: TaskContext) -> Findings:
    model = context.recipe.model
    cells = dict.fromkeys(EXPERIMENTS, UNFINISHED)
    tuned = cache(lambda: _tuned_once(context.recipe))
    draws = cache(lambda number: Draw(tuned(), number, context.memory))
    for name, experiment in EXPERIMENTS.items():
        context.keep(findings_of(model, cells))
        outcomes: list[Outcome] = []
        try:
            for number in range(context.task.settings["repeats"]):
                with context.timed():
                    outcomes.append(experiment(draws(number)))
                if _is_clear(name, outcomes):
                    break
            cells[name] = summarise(name, outcomes)
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            rating = "-" if isinstance(error, Incapable) else None
            cells[name] = Measured(rating=rating, note=reason_for(error))
    return findings_of(model, cells)


def summarise(name: str, outcomes: Sequence[Outcome], margins: float = 1) -> Measured:
    rated, values = PROPERTIES[name], np.array([outcome.value for outcome in outcomes])
    value, error, uncertainty = float(values.mean()), nan, 0.0
    if len(values) > 1:
        error = float(values.std(ddof=1) / np.sqrt(len(values)))
        uncertainty = error * stdtrit(len(values) - 1, CONFIDENCE)
    parts = {
        part: float(np.mean([outcome.parts[part] for outcome in outcomes if part in outcome.parts]))
        for part in outcomes[0].parts
    }
    rating, growth = rated.rating(value), parts.get("growth", 1)
    return Measured(
        value=value,
        rating=ONE_STEP_LOWER[rating] if growth >= GROWS_WITH_ROWS else rating,
        standard_error=error,
        repeats=len(values),
        borderline=rated.is_borderline(value, uncertainty, margins)
        or abs(growth - GROWS_WITH_ROWS) < margins * GROWTH_MARGIN,
        parts=parts,
    )


def _is_clear(name: str, outcomes: Sequence[Outcome]) -> bool:
    """The margin guards against repeats that agree by luck, which is rarer the more there are."""
    share = PROPERTIES[name].repeats / len(outcomes)
    return share <= 1 and not summarise(name, outcomes, margins=share).borderline


def _tuned_once(recipe: Recipe) -> Recipe:
    """A search inside each of some thirty fits would cost more than the whole comparison."""
    if not recipe.model.tune:
        return recipe
    return recipe.with_params(Draw(recipe, 0).clean.classifier.chosen_)
