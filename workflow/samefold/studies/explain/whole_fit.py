"""Fit a readable model on the whole data set, and trace its inputs back to the table's columns."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from samefold.arrays import Floats
from samefold.evaluation.cross_validation import fit_classifier, skip_reason, training_rows
from samefold.messages import UserError
from samefold.models.learner import Learner
from samefold.models.preprocessing import inputs_of
from samefold.studies.context import TaskContext
from samefold.studies.sampling import sample_rows, with_features, with_rows

MOST_ROWS = 50_000
GAP, RARE = "(missing)", "(rare levels)"


@dataclass(frozen=True)
class Input:
    """One column as the estimator sees it: a number less `centre` over `scale`, or a level's 1."""

    feature: str
    level: str | None = None
    centre: float = 0
    scale: float = 1
    is_from_classes: bool = False
    """Whether it was computed from the rows' own classes."""


class WholeFit:
    def __init__(self, context: TaskContext) -> None:
        recipe, whole = context.recipe, context.load()[0]
        if inputs_of(recipe.model) is None:
            raise UserError("The columns cannot be traced through a model's own preprocessing.")
        rows = sample_rows(whole.target, MOST_ROWS, recipe.seed)
        part = with_rows(whole, rows)
        if reason := skip_reason(recipe, part, context.time_limit):
            raise UserError(reason)
        with context.timed():
            self.classifier = fit_classifier(recipe, whole, rows)
        self.whole, self.target, self.groups = whole, part.target, part.groups
        part = with_features(part, self.classifier.columns_ or list(part.features.columns))
        prepare, self.model = (self.classifier.pipeline_[step] for step in ("prepare", "model"))
        # As in the fit: transformed again, a target-encoded column would hold each row's class.
        self.prepared: Floats = Learner(self.classifier.recipe).prepare(
            training_rows(recipe, whole, rows)
        )[0]
        self.inputs = _inputs(prepare)
        numeric = part.features[part.names("numeric")]
        self.facts = {
            "rows": len(rows),
            "all_rows": len(whole.target),
            "classes": whole.classes,
            "with_gaps": list(numeric.columns[numeric.isna().any()]),
            "is_weighted": self.model.class_weight is not None,
            "selected": part.features.shape[1] if recipe.model.select else None,
        }


def _inputs(prepare: Any) -> list[Input]:
    """In the order of the estimator's columns."""
    (_, steps, numeric), (_, encoder, categorical) = prepare.transformers_[:2]
    inputs, encoder = _numbers(numeric, steps), encoder["encode"]
    for place, name in enumerate(categorical):
        rare = encoder.infrequent_categories_[place]
        levels = pd.Index(encoder.categories_[place])
        own = levels if rare is None else levels[~levels.isin(rare)]
        inputs += [Input(name, GAP if pd.isna(level) else str(level)) for level in own]
        inputs += [] if rare is None else [Input(name, RARE)]
    if steps := prepare.named_transformers_.get("many_levels"):
        names = [f"{name} (target encoded)" for name in steps.get_feature_names_out()]
        inputs += [replace(item, is_from_classes=True) for item in _numbers(names, steps)]
    return inputs


def _numbers(names: list[str], steps: Any) -> list[Input]:
    if names and (scaler := steps.named_steps.get("scale")):
        scaling = zip(names, scaler.mean_, scaler.scale_, strict=True)
        return [Input(name, None, centre, scale) for name, centre, scale in scaling]
    return [Input(name) for name in names]
