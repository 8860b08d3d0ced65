"""Rate a model's times."""

from samefold.messages import reason_for
from samefold.studies.context import Findings, TaskContext
from samefold.studies.strengths.cells import UNFINISHED, Measured, findings_of
from samefold.studies.strengths.properties import PROPERTIES
from samefold.studies.timing.stopwatch import COMPARED_ROWS, Times, measure

SPEEDS = ("fit_speed", "predict_speed")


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
    return findings_of(model, dict(zip(SPEEDS, map(_rated, SPEEDS, times), strict=True))), times


def _rated(name: str, seconds: float) -> Measured:
    rated, value = PROPERTIES[name], 1000 * seconds
    return Measured(
        value=value,
        rating=rated.rating(value),
        repeats=1,
        borderline=rated.is_borderline(value),
        parts={"seconds": seconds},
    )
