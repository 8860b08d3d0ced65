"""Probabilities that cannot be taken at face value."""

from collections.abc import Sequence
from math import isnan

from samefold.checks.findings import Finding, Judged
from samefold.evaluation.calibration import Calibration, Measure
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.results import ModelResult
from samefold.messages import quoted

# In a large table every flaw is beyond chance. This is a share of the prevalence.
LEAST_SHIFT = 0.1


def check_calibration(judged: Judged) -> list[Finding]:
    model = judged.final
    if model is None:
        return [("skipped", None, "There is no final model.")]
    classes = judged.result.summary.classes
    status, column, message = calibration_finding(model, judged.titles[model.name], classes)
    if status == "warning":
        message += f" {_advice(model, model.name in judged.weighted)}"
        if judged.result.summary.resampling.method in ("time", "predefined"):
            message += " If the tested rows differ from the training rows, calibrating cannot help."
    return [(status, column, message)]


def calibration_finding(model: ModelResult, title: str, classes: Sequence[str]) -> Finding:
    measured = [item for item in model.calibration if not isnan(item.intercept.p_value)]
    if not measured:
        reason = "could not be measured" if model.calibration else "needs probabilities"
        return "skipped", None, f"The calibration of {title} {reason}."
    level = ALPHA / (2 * len(measured))  # Each class has an intercept and a slope.
    far = [item for item in measured if _relative_shift(item) >= LEAST_SHIFT]
    off = [item for item in far if item.intercept.p_value < level or item.slope.p_value < level]
    if not off:
        verdict = (
            "may be off, but that is not significant after allowing for several tests"
            if far
            else "show no large miscalibration"
        )
        evidence = f": {_in_the_large(measured[0], classes)}" * (len(model.calibration) == 1)
        return "passed", None, f"The probabilities of {title} {verdict}{evidence}."
    worst = max(off, key=_relative_shift)
    faults = []
    if worst.intercept.p_value < level:
        intercept = f"calibration intercept {_with_interval(worst.intercept)}; 0 is ideal"
        faults.append(f"{_in_the_large(worst, classes)} ({intercept})")
    if worst.slope.p_value < level:
        fault = "too extreme" if worst.slope.value < 1 else "too cautious"
        fault = "unrelated or contrary to the outcome" if worst.slope.value <= 0 else fault
        which = f"those of {quoted(classes[worst.of_class])}" if len(measured) > 1 else "they"
        slope = f"calibration slope {_with_interval(worst.slope)}; 1 is ideal"
        faults.append(f"{which} are {fault} ({slope})")
    return "warning", None, f"The probabilities of {title} are off: {', and '.join(faults)}."


def _relative_shift(item: Calibration) -> float:
    return item.shift / min(item.observed, 1 - item.observed)


def _in_the_large(item: Calibration, classes: Sequence[str]) -> str:
    places = 0 if 0.1 <= item.observed <= 0.9 else 1 if 0.01 <= item.observed <= 0.99 else 2
    return (
        f"the mean probability of {quoted(classes[item.of_class])} is {item.expected:.{places}%}, "
        f"and the observed share is {item.observed:.{places}%}" + " (weighted)" * item.is_weighted
    )


def _with_interval(measure: Measure) -> str:
    return f"{measure.value:z.2f}, 95% interval {measure.low:z.2f} to {measure.high:z.2f}"


def _advice(model: ModelResult, is_weighted: bool) -> str:
    if all(fit.calibration for fit in model.fits):
        return "It was calibrated on its training rows already, so do not read them as risks."
    cause = "Balanced class weights raise the probability of a rare class. " * is_weighted
    return f"{cause}Before you read them as risks, set `calibrate: true` on the model."
