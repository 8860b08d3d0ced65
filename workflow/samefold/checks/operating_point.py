"""A demanded rate, such as a sensitivity of 0.9, that the tested rows did not get."""

from math import isnan

from samefold.checks.findings import Finding, Judged
from samefold.config import OperatingPoint
from samefold.evaluation.results import ModelResult
from samefold.evaluation.thresholds import RATE_NAMES, RATES


def check_operating_point(judged: Judged) -> list[Finding]:
    result, model = judged.result, judged.final
    if result.summary.positive is None and (result.costs or result.operating_point):
        message = (
            f"`{'costs' if result.costs else 'operating_point'}` has no effect with more than two "
            f"classes, and this data set has {len(result.summary.classes)}. Remove it, or merge "
            "classes into two."
        )
        return [("warning", None, message)]
    if model is None:
        return []
    return operating_point_findings(model, judged.titles[model.name], result.operating_point)


def operating_point_findings(
    model: ModelResult, title: str, point: OperatingPoint | None
) -> list[Finding]:
    """None unless a rate is demanded. `model` is of two classes."""
    if point is None or point.threshold is not None:
        return []
    rate, least = point.demand
    name, value = RATE_NAMES[rate], model.value(RATES[rate])
    asked = f"the {name} of at least {least:g} that was asked for"
    if isnan(value):
        note = f"{model.overall(RATES[rate]).note}".removeprefix("undefined: ")
        return [("warning", None, f"{title} is not shown to reach {asked}, as {note}.")]
    # A near miss must not be rounded up to the demand.
    places = next(
        places for places in range(3, 18) if value >= least or round(value, places) < least
    )
    found = f"on the tested rows it is {value:.{places}f}"
    if interval := model.intervals.get(RATES[rate]):
        found += f" (95% interval {interval.low:.3f} to {interval.high:.3f})"
    if value >= least:
        return [("passed", None, f"{title} reaches {asked}: {found}.")]
    advice = "Chance could explain the miss. To be safer, ask for more than you need."
    if interval is None or interval.high < least:
        advice = "Do not rely on its labels for that rate."
    return [("warning", None, f"{title} misses {asked}: {found}. {advice}")]
