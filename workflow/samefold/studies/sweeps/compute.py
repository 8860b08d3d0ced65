"""Fit a model at each step of a sweep, for its scores and its decision surface."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from samefold.config import DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.datasets.generators import generate
from samefold.datasets.splits import NEVER_TESTED, Folds
from samefold.evaluation.inference.bounds import Interval, intervals
from samefold.messages import reason_for
from samefold.studies.context import Findings, TaskContext
from samefold.studies.sampling import learnable, with_rows
from samefold.studies.surfaces.compute import Surface, drawn_pair, surface_of, with_surfaces
from samefold.studies.validation import Outcome, Sample, load_sample

GENERATED_TEST_ROWS = 2000
FALLBACK_METRIC = "balanced_accuracy"
CROSS_VALIDATED, DRAWN = "all features", "surface"


@dataclass(frozen=True)
class Step:
    label: str
    outcome: Outcome | None
    surface: Surface | None = None
    failure: str | None = None
    intervals: dict[str, Interval] = field(default_factory=dict)
    """Of the cross-validated metrics."""


def on_generated(context: TaskContext) -> Findings:
    source = context.task.settings["source"]
    rows = source["training_rows"] + GENERATED_TEST_ROWS
    spec = DatasetSpec(generator=source["generator"], params=source["params"] | {"n_samples": rows})
    # The generators shuffle, so the first rows are a random sample.
    assignment = np.where(np.arange(rows) < source["training_rows"], NEVER_TESTED, 0)
    folds = Folds(assignment[None], "holdout")
    sample = Sample(context, "accuracy", generate(spec, context.recipe.seed), folds, None, rows, 1)
    parts = {DRAWN: list(_steps(sample, is_drawn=True))}
    return _findings(context, source["title"], parts, "accuracy", _drawn_facts(sample))


def on_dataset(context: TaskContext) -> Findings:
    sample, metric = load_sample(context), context.task.settings["metric"]
    own = learnable(sample.dataset, context.recipe)
    facts = sample.facts | {"columns": own.features.shape[1], "metric": metric}
    validated: list[Step] = []
    parts = {CROSS_VALIDATED: validated}

    def so_far() -> Findings:
        scores = [step.outcome.scores(metric)[1] for step in validated if step.outcome]
        if not scores:
            return Findings(failure=validated[0].failure)
        shown = FALLBACK_METRIC if all(map(isnan, scores)) else metric
        return _findings(context, str(context.task.dataset), parts, shown, facts)

    for step in _steps(sample, is_drawn=False):
        validated.append(step)
        context.keep(so_far())  # A value that runs into the time limit leaves those before it.
    if any(step.outcome for step in validated) and (plane := _plane(sample, own)):
        parts[DRAWN] = list(_steps(plane, is_drawn=True))
        facts |= _drawn_facts(plane)
    return so_far()


def _plane(sample: Sample, own: Dataset) -> Sample | None:
    """The pair is chosen without the test rows, or it would flatter their score."""
    named = sample.context.task.settings["features"]
    training = with_rows(sample.dataset if named else own, sample.splits[-1].train)
    pair = drawn_pair(training, named, sample.context.recipe.seed)
    return sample.on_pair(pair) if pair else None


def _drawn_facts(plane: Sample) -> dict[str, Any]:
    split = plane.splits[-1]
    return {
        "training_rows": len(split.train),
        "test_rows": len(split.test),
        "tested_classes": len(np.unique(plane.dataset.target[split.test])),
    }


def _steps(sample: Sample, is_drawn: bool) -> Iterator[Step]:
    """A surface shows one fit, that of the last split, and has that fit's scores."""
    seed, splits = sample.context.recipe.seed, sample.splits[-1:] if is_drawn else sample.splits
    for label, params in sample.context.task.settings["steps"]:
        try:
            outcome = sample.cross_validate(splits, params)
            if is_drawn:
                with sample.context.timed():
                    fitted = outcome.last_fit, sample.dataset, splits[0].train
                    step = Step(
                        label, outcome, surface_of(*fitted, seed, marks_support="C" in params)
                    )
            else:
                step = Step(label, outcome, intervals=intervals(outcome.test, sample.folds))
        except Exception as error:  # One value that this table cannot take leaves the others.
            step = Step(label, None, failure=reason_for(error))
        yield step


def _findings(
    context: TaskContext,
    dataset: str,
    parts: dict[str, list[Step]],
    metric: str,
    facts: dict[str, Any],
) -> Findings:
    settings = context.task.settings
    names = {"dataset": dataset, "model": context.task.model, "sweep": settings["sweep"]}
    names["built_in"] = settings["is_built_in"]
    table = pd.DataFrame(
        names | {"setting": step.label, "fitted_on": part} | _measured(step, metric)
        for part, steps in parts.items()
        for step in steps
    ).astype({"support_vectors": "Int64", "note": "str"})
    leading = table[table["fitted_on"] == next(iter(parts))]
    metrics = {f"{side}_{metric}": leading[side].tolist() for side in ("train", "test")}
    surfaces = {step.label: step.surface for step in parts.get(DRAWN, ()) if step.surface}
    return with_surfaces(Findings({"sweeps": table}, facts=facts, metrics=metrics), surfaces)


def _measured(step: Step, metric: str) -> dict[str, Any]:
    train, test = step.outcome.scores(metric) if step.outcome else (nan, nan)
    undefined = "undefined for this model on these rows" if isnan(train + test) else None
    interval = step.intervals.get(metric, Interval(nan, nan))
    return {
        "metric": metric,
        "train": train,
        "test": test,
        "ci_low": interval.low,
        "ci_high": interval.high,
        "support_vectors": step.surface and step.surface.support_vectors,
        "note": (undefined or step.outcome.note) if step.outcome else step.failure,
    }


def scores_of(found: Findings, fitted_on: str) -> pd.DataFrame:
    """One row per step."""
    table = found.tables["sweeps"]
    return table[table["fitted_on"] == fitted_on].reset_index(drop=True)
