"""What is known about a model and a data set once they are scored. Tables and page read these."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any, Literal, NamedTuple

import numpy as np

from samefold.config import Costs, ModelSpec, OperatingPoint
from samefold.config.comparison import BEST
from samefold.datasets.summary import Summary
from samefold.evaluation.calibration import Calibration
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.centres import Centres
from samefold.evaluation.characteristics import Characteristic
from samefold.evaluation.effects import Effect
from samefold.evaluation.external.description import Description
from samefold.evaluation.inference.bounds import Interval
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.inference.verdict import Pair, Standing, Verdict
from samefold.evaluation.label_issues import LabelIssues
from samefold.evaluation.metrics import Value
from samefold.evaluation.net_benefit import DecisionCurve
from samefold.evaluation.prediction_sets import PredictionSets
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.risk_groups import RiskGroups
from samefold.evaluation.sample_size import SampleSize
from samefold.evaluation.subgroups import Subgroup
from samefold.models.catalogue import kind_of


@dataclass(frozen=True)
class Fit:
    """One model on one training fold."""

    repeat: int
    fold: int
    failure: str | None = None
    is_skipped: bool = False
    measures: dict[str, float] = field(default_factory=dict)
    """The metrics that need the fit itself: training scores and times."""
    sampled_rows: int | None = None
    """How many training rows were scored, if not all."""
    has_converged: bool = True
    chosen: dict[str, Any] = field(default_factory=dict)
    threshold: float | None = None
    notes: tuple[str, ...] = ()
    weights: dict[str, float] = field(default_factory=dict)
    """An ensemble's members, the heaviest first."""
    calibration: str | None = None
    """The method, if one was applied."""
    threshold_source: str | None = None
    """`Classifier.threshold_source_` or `own`, also for many classes, which have no threshold."""
    selected: tuple[str, ...] = ()
    """The columns that `select` chose."""
    stores_rows: bool = False
    is_readable: bool = False
    """Whether it is an existing score, a plain regression or a small tree."""
    ended: float = field(default_factory=time.time, compare=False)
    """When, in seconds since 1970."""


@dataclass(frozen=True)
class Round:
    """The models that were still in the race, each fitted on one sample."""

    rows: int
    tested_rows: int
    scores: dict[str, Score]
    leader: str
    left: dict[str, tuple[str, ...]]
    """Those that were shown to be behind, with their fits' notes."""


@dataclass(frozen=True)
class Exit:
    """Where a model left the race."""

    rows: int
    metric: str
    value: float
    leaders_value: float

    def __str__(self) -> str:
        return (
            f"was stopped at {self.rows:,} rows, with {self.value:.3f} against the leader's "
            f"{self.leaders_value:.3f}"
        )


@dataclass(frozen=True)
class Race:
    metric: str
    rounds: tuple[Round, ...] = ()

    def exit_of(self, name: str) -> Exit | None:
        for at in self.rounds:
            if name in at.left:
                return Exit(at.rows, self.metric, at.scores[name].value, at.scores[at.leader].value)
        return None


@dataclass(frozen=True)
class ModelResult:
    name: str
    fits: tuple[Fit, ...]
    values: tuple[Value, ...]
    intervals: dict[str, Interval] = field(default_factory=dict)
    by_fold: dict[str, list[float]] = field(default_factory=dict)
    """For each metric, one value per entry of `fits`."""
    confusion: list[list[int]] = field(default_factory=list)
    """Actual classes in rows, summed over repeats."""
    class_intervals: dict[str, dict[int, Interval]] = field(default_factory=dict)
    """By metric and class."""
    calibration: tuple[Calibration, ...] = ()
    decision_curve: DecisionCurve | None = None
    subgroups: tuple[Subgroup, ...] = ()
    exit: Exit | None = None
    """If it left the race. It has no fits then."""
    weighted_confusion: list[list[float]] = field(default_factory=list)
    """If the rows have weights. The rates are then this one's."""
    centres: Centres | None = None
    risk_groups: RiskGroups | None = None
    captured: list[float] = field(default_factory=list)
    """The gains curve, at `gains.SHARES`."""
    captured_intervals: dict[int, Interval] = field(default_factory=dict)
    """At a few percentages of the rows."""

    @property
    def scored_confusion(self) -> Sequence[Sequence[float]]:
        return self.weighted_confusion or self.confusion

    @property
    def scores(self) -> dict[str, Score]:
        return {metric: self.score(metric) for metric in self.intervals}

    @property
    def failures(self) -> list[Fit]:
        return [fit for fit in self.fits if fit.failure is not None]

    @property
    def is_complete(self) -> bool:
        return not (self.failures or self.exit)

    def overall(self, metric: str) -> Value:
        return next(item for item in self.values if item.metric == metric and item.of_class is None)

    def value(self, metric: str) -> float:
        return self.overall(metric).value

    def score(self, metric: str) -> Score:
        return Score(self.value(metric), self.intervals[metric].low, self.intervals[metric].high)

    def interval(self, item: Value) -> Interval | None:
        if item.of_class is None:
            return self.intervals.get(item.metric)
        return self.class_intervals.get(item.metric, {}).get(item.of_class)

    def spread(self, metric: str) -> float:
        """The sample standard deviation over the folds that define the metric."""
        values = np.array(self.by_fold.get(metric, []))
        defined = values[~np.isnan(values)]
        return float(defined.std(ddof=1)) if len(defined) > 1 else nan


class ScoredModel(NamedTuple):
    result: ModelResult
    predictions: Predictions


@dataclass(frozen=True)
class Check:
    """One row of the `checks` table."""

    check: str
    status: Literal["passed", "handled", "warning", "skipped"]
    """A trap is `handled` if samefold has avoided it unasked."""
    column: str | None
    message: str


@dataclass(frozen=True)
class CohortResult:
    """The models that were fitted on the whole table, tested on an external cohort."""

    about: Description
    models: tuple[ModelResult, ...]
    pairs: tuple[Pair, ...] = ()
    """Each two models' difference in the ranking metric."""


@dataclass(frozen=True)
class WithoutLeaks:
    """The final model's ranking metric on the same folds, without the suspected columns."""

    model: str
    columns: tuple[str, ...]
    value: float
    interval: Interval | None
    failure: str | None


@dataclass(frozen=True)
class TrialScores:
    """A model's scores by metric: on a harder split, and on a random one that trains on as few."""

    harder: dict[str, Score]
    control: dict[str, Score]


@dataclass(frozen=True)
class Retrial:
    """The final model's ranking metric on a harder split, where it is clearly worse."""

    model: str
    usual: str
    """The rows that the folds stand for, as in "for known users"."""
    harder: str
    score: Score


@dataclass(frozen=True)
class DatasetResult:
    summary: Summary
    models: tuple[ModelResult, ...]
    """In the config's order."""
    verdict: Verdict
    checks: tuple[Check, ...]
    operating_point: OperatingPoint | None = None
    costs: Costs | None = None
    characteristics: tuple[Characteristic, ...] = ()
    external: tuple[CohortResult, ...] = ()
    without_leaks: WithoutLeaks | None = None
    retrials: tuple[Retrial, ...] = ()
    race: Race | None = None
    sample_size: SampleSize | None = None
    sets: PredictionSets | None = None
    """The final model's."""
    label_issues: LabelIssues | None = None

    def ranked(self) -> list[tuple[ModelResult, Standing | None]]:
        """The best first, and at the end those that have no rank."""
        by_name = {model.name: model for model in self.models}
        placed = [(by_name.pop(standing.name), standing) for standing in self.verdict.standings]
        direction = METRICS[self.verdict.metric].direction

        def progress(model: ModelResult) -> tuple[float, float]:
            return (-model.exit.rows, -direction * model.exit.value) if model.exit else (0, 0)

        return [*placed, *((model, None) for model in sorted(by_name.values(), key=progress))]

    @property
    def complete(self) -> list[ModelResult]:
        """The models whose fits all finished, the best first."""
        return [model for model, _ in self.ranked() if model.is_complete]

    def final_model(self, named: str | None) -> str | None:
        """The model to save, given `final_model`. One that is named "best" wins that name."""
        if named == BEST and all(model.name != BEST for model in self.models):
            return self.verdict.strongest
        return named or self.verdict.recommended or self.verdict.fallback


@dataclass(frozen=True)
class FinalModel:
    """The model that was refitted on all rows."""

    dataset: str
    model: str | None
    file: str | None = None
    """Relative to the folder of the data set's folds."""
    failure: str | None = None
    chosen: dict[str, Any] = field(default_factory=dict)
    threshold: float | None = None
    weights: dict[str, float] = field(default_factory=dict)
    calibration: str | None = None
    threshold_source: str | None = None
    selected: tuple[str, ...] = ()
    """The columns that `select` chose."""
    stores_rows: bool = False
    chosen_by_members: dict[str, dict[str, Any]] = field(default_factory=dict)
    effects: Sequence[Effect] = ()
    equation: Sequence[Sequence[Sequence[str]]] = ()
    """Of an additive model: tables, each with its header first."""


def titles_of(models: Sequence[ModelSpec]) -> dict[str, str]:
    """What the report calls each model: the user's name for it, or else its kind in words."""
    names = {model.name for model in models}

    def title(model: ModelSpec) -> str:
        words = "Baseline" if model.kind == "baseline" else kind_of(model).title
        return words if model.name == model.kind and words not in names else model.name

    return {model.name: title(model) for model in models}
