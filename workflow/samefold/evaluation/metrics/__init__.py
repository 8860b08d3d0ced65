"""Turn out-of-fold predictions into metrics, by the functions that the catalogue names."""

from collections.abc import Collection, Iterator
from math import nan
from pkgutil import resolve_name

from samefold.evaluation.catalogue import METRICS, Family
from samefold.evaluation.metrics.outputs import Influence
from samefold.evaluation.metrics.outputs import Value as Value
from samefold.evaluation.predictions import Predictions


def overall(predictions: Predictions, metric: str) -> Value:
    """One metric as `evaluate` gives it, without computing the others."""
    return next(evaluate(predictions, [metric], per_class=False))


def overall_value(predictions: Predictions, metric: str) -> float:
    return overall(predictions, metric).value


def overall_values(predictions: Predictions, metrics: Collection[str]) -> dict[str, float]:
    """Several metrics, with the work that they share done once."""
    return {item.metric: item.value for item in evaluate(predictions, metrics, per_class=False)}


def influences(predictions: Predictions, metrics: Collection[str]) -> Iterator[Influence]:
    """One at a time, as each is as long as the table. The metrics must have values."""
    for family, names in _by_family(metrics).items():
        if family.influences and not _lack(predictions, family):
            yield from resolve_name(family.influences)(predictions, names)


def no_values(metrics: Collection[str], reason: str, classes: int) -> Iterator[Value]:
    for name in metrics:
        for code in [None, *range(classes if METRICS[name].per_class else 0)]:
            yield Value(name, nan, reason, code)


def evaluate(
    predictions: Predictions, metrics: Collection[str] = METRICS, per_class: bool = True
) -> Iterator[Value]:
    """The metrics that come from predictions, overall and for each class."""
    for family, names in _by_family(metrics).items():
        if _lack(predictions, family):
            reason = f"the model gives no {family.needs}"
            yield from no_values(names, reason, predictions.classes if per_class else 0)
        elif family.values:
            yield from resolve_name(family.values)(predictions, names, per_class)


def _lack(predictions: Predictions, family: Family) -> bool:
    if predictions.scores is None:
        return family.needs in ("scores", "probabilities")
    return family.needs == "probabilities" and not predictions.are_probabilities


def _by_family(metrics: Collection[str]) -> dict[Family, list[str]]:
    names: dict[Family, list[str]] = {}
    for name in metrics:
        names.setdefault(METRICS[name].family, []).append(name)
    return names
