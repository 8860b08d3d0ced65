"""A model's scores within the levels of chosen columns, and how each differs from the others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np

from samefold.arrays import Bools, Ints
from samefold.datasets.censoring import effective_rows
from samefold.evaluation.calibration import calibration_metrics, calibration_of, ratio_influence
from samefold.evaluation.inference.bounds import Interval, intervals_under
from samefold.evaluation.inference.design import Design
from samefold.evaluation.inference.differences import Difference, holm
from samefold.evaluation.levels import Levels
from samefold.evaluation.metrics import Value, evaluate, influences
from samefold.evaluation.metrics.outputs import Influence
from samefold.evaluation.predictions import Predictions
from samefold.messages import counted

METRICS = ("auc", "accuracy", "balanced_accuracy", "brier")
BINARY_METRICS = ("tpr", "tnr", "ppv", "npv")
RATIO = "observed_to_expected"
LEAST_ROWS = 10
LEAST_PER_CLASS = 10
UNFOLLOWED = "not scored: none of its rows is followed to the horizon"
DesignOf = Callable[[Predictions], Design]


@dataclass(frozen=True)
class Gap:
    """A level against the other levels of its column that are large enough."""

    others: float
    """The mean of their values, weighted by their rows. For a ratio it is geometric."""
    p_value: float
    """Corrected by Holm's method for all the gaps of the model."""


@dataclass(frozen=True)
class Subgroup:
    column: str
    level: str
    counts: list[int]
    """The tested rows of each class."""
    groups: int | None
    values: tuple[Value, ...]
    intervals: dict[str, Interval]
    too_small: str | None
    """Why the level is compared with no other."""
    gaps: dict[str, Gap] = field(default_factory=dict)
    """In the ranking metric, and in the ratio of observed to expected."""
    censored: int = 0
    share: float = nan
    """Of the positive class, with any weights."""
    risk: float = nan
    """Its mean predicted probability."""
    evenness: float = 1.0
    """Kish's effective share of the rows, which is 1 for equal weights."""

    @property
    def rows(self) -> int:
        return sum(self.counts) + self.censored

    def item(self, metric: str) -> Value:
        return next((item for item in self.values if item.metric == metric), Value(metric, nan))

    def value(self, metric: str) -> float:
        return self.item(metric).value


def subgroups_of(
    predictions: Predictions, design_of: DesignOf, columns: Mapping[str, Levels], metric: str
) -> tuple[Subgroup, ...]:
    """`metric` is the one that ranks the models. `design_of` must also take a part of the rows."""
    if not columns:
        return ()
    known = predictions.known()
    design, is_tested = design_of(known), known.totals() > 0
    extra = BINARY_METRICS if predictions.positive is not None else ()
    metrics = list(dict.fromkeys([metric, *METRICS, *extra]))
    found: list[Subgroup] = []
    tests: list[_Test] = []
    for column, levels in columns.items():
        codes, large = levels.codes[known.position], []
        for code, (level, part, is_followed) in enumerate(levels.parts(predictions)):
            least = LEAST_ROWS if is_followed else inf
            subgroup = scored_level(column, level, part, design_of, metrics, least)
            subgroup = _sized(subgroup, known, design, codes == code, is_tested)
            if not is_followed:
                subgroup = replace(subgroup, too_small=UNFOLLOWED, share=nan)
            found.append(subgroup)
            large += [_Level(subgroup, codes == code, part.known())] * (not subgroup.too_small)
        for name in (metric, RATIO):
            tests += _tests(name, [x for x in large if not isnan(x.scores.value(name))], design)
    for test, p_value in zip(tests, holm([test.p_value for test in tests]), strict=True):
        for subgroup, others in test.levels:
            subgroup.gaps[test.metric] = Gap(others, float(p_value))
    return tuple(found)


def _sized(
    subgroup: Subgroup, predictions: Predictions, design: Design, is_in: Bools, is_tested: Bools
) -> Subgroup:
    units = _by_class(design.unit[is_in], predictions.actual[is_in], predictions.classes)
    groups = len(np.unique(design.unit[is_in])) if design.units < design.tested_rows else None
    reason = None
    if (rows := sum(subgroup.counts)) < LEAST_ROWS:
        reason = f"too small to score: {counted(rows, 'row')}" + " with a known class" * bool(
            subgroup.censored
        )
    elif (least := units[is_tested].min()) < LEAST_PER_CLASS:
        unit = "row" if groups is None else "group"
        reason = f"too small to compare: its rarest class has only {counted(least, unit)}"
    return replace(subgroup, groups=groups, too_small=reason)


def _by_class(keys: Ints, actual: Ints, classes: int) -> Ints:
    """How many different keys each class has."""
    return np.bincount(np.unique(keys * classes + actual) % classes, minlength=classes)


def scored_level(
    column: str,
    level: str,
    tested: Predictions,
    design_of: DesignOf,
    metrics: Sequence[str],
    least_rows: float,
) -> Subgroup:
    """`tested` are the level's predictions, with those of its censored rows."""
    part = tested.known()
    counts = _by_class(part.position, part.actual, part.classes).tolist()
    censored = len(np.unique(tested.position)) - sum(counts)
    share = part.mean(part.actual == part.positive) if sum(counts) else nan
    sizes = Subgroup(column, level, counts, None, (), {}, None, {}, censored, share)
    if sum(counts) < least_rows:
        return replace(sizes, values=tuple(Value(name, nan) for name in metrics))
    design, values = design_of(part), list(evaluate(part, metrics, per_class=False))
    # One group says nothing of how groups vary.
    intervals = intervals_under(design, part, metrics) if design.units > 1 else {}
    if part.positive is not None:
        if part.are_probabilities and part.scores is not None:
            sizes = replace(sizes, risk=part.mean(part.scores[:, part.positive]))
        if (weights := part.weights) is not None:
            sizes = replace(sizes, evenness=effective_rows(weights) / len(weights))
        for item, interval in calibration_metrics(calibration_of(part, design, with_curve=False)):
            values.append(item)
            intervals |= {item.metric: interval} if interval else {}
    return replace(sizes, values=tuple(values), intervals=intervals)


@dataclass(frozen=True)
class _Test:
    metric: str
    p_value: float
    levels: list[tuple[Subgroup, float]]
    """Each with the value of the others. Two levels share one test."""


class _Level(NamedTuple):
    scores: Subgroup
    entries: Bools
    predictions: Predictions


def _tests(metric: str, levels: Sequence[_Level], design: Design) -> Iterator[_Test]:
    """The other levels are averaged, not pooled: an AUC would gain from their unlike risks.

    The influences are summed over the whole table's units, as a group can be in several levels.
    """
    if len(levels) < 2:
        return
    effects, costs = np.zeros((2, len(design.unit)))
    values = np.array([level.scores.value(metric) for level in levels])
    level_of = np.full(len(design.unit), -1)
    for place, (_, is_in, part) in enumerate(levels):
        if metric == RATIO:
            values[place], influence = ratio_influence(part, int(part.positive or 0))
        else:
            influence = next(influences(part, [metric]))
        effects[is_in], costs[is_in] = influence.effect, influence.error_cost
        level_of[is_in] = place
    rows = np.array([level.scores.rows for level in levels])
    contrasts = np.where(np.eye(len(rows)), 1, -rows / (rows.sum() - rows[:, None]))
    others = values - contrasts @ values
    named = [
        (subgroup, float(np.exp(other) if metric == RATIO else other))
        for (subgroup, *_), other in zip(levels, others, strict=True)
    ]
    for place in range(len(levels) if len(levels) > 2 else 1):
        weights = np.r_[contrasts[place], 0][level_of]
        contrast = Influence(influence.metric, effects * weights, costs * np.abs(weights))
        gap = Difference.of(design.estimate(values[place] - others[place], contrast), design)
        yield _Test(metric, gap.p_value, [named[place]] if len(levels) > 2 else named)
