"""Rate a model's times against a reference fit, so that the machine's speed cancels out."""

from functools import partial
from timeit import repeat

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from samefold.messages import reason_for
from samefold.studies.context import Findings, TaskContext
from samefold.studies.strengths import problems
from samefold.studies.strengths.cells import UNFINISHED, Measured, findings_of
from samefold.studies.strengths.properties import PROPERTIES
from samefold.studies.timing.stopwatch import COMPARED_ROWS, Times, measure

SPEEDS = ("fit_speed", "predict_speed")
REFERENCE_ROWS = 1000


def speed(context: TaskContext) -> Findings:
    return rated_speed(context)[0]


def rated_speed(context: TaskContext) -> tuple[Findings, Times | None]:
    model = context.recipe.model
    context.keep(findings_of(model, dict.fromkeys(SPEEDS, UNFINISHED)))
    try:
        with context.timed():
            times = measure(context.recipe, COMPARED_ROWS)
    except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
        return findings_of(model, dict.fromkeys(SPEEDS, Measured(note=reason_for(error)))), None
    reference = _reference_seconds()
    cells = {name: _rated(name, own, reference) for name, own in zip(SPEEDS, times, strict=True)}
    return findings_of(model, cells), times


def _reference_seconds() -> float:
    problem = problems.tangled(np.random.default_rng(0), REFERENCE_ROWS)
    values, target = problem.features.to_numpy()[problem.training], problem.target[problem.training]
    grow = partial(DecisionTreeClassifier(random_state=0).fit, values, target)
    return min(repeat(grow, number=1, repeat=3))


def _rated(name: str, seconds: float, reference: float) -> Measured:
    ratio = seconds / reference
    return Measured(
        value=ratio,
        rating=PROPERTIES[name].rating(ratio),
        repeats=1,
        borderline=PROPERTIES[name].is_borderline(ratio),
        parts={"seconds": seconds, "reference_seconds": reference},
    )
