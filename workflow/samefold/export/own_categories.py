"""Keep a data frame's rare and unused categories out of the types that a saved model stores."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from samefold.datasets.schema import Schema
from samefold.models.own_types import OwnTypes
from samefold.models.prediction import FittedClassifier
from samefold.models.stored_rows import parts_in

MOST_ROWS = 5000
NOTE = (
    "Your estimator needs all categories of the data frame's columns, so this model names the "
    "rare ones too."
)


def forget_rare_categories(
    classifier: FittedClassifier, features: pd.DataFrame, schema: Schema
) -> list[str]:
    """In place, unless the estimator goes by their numbers and would answer otherwise: see NOTE."""
    steps = [part for part in parts_in(classifier.pipeline_) if isinstance(part, OwnTypes)]
    listed = {name: schema.columns[name].levels for name in schema.names("categorical")}
    whole, reduced = [step.types for step in steps], [step.types_with(listed) for step in steps]
    if whole == reduced:
        return []
    rows = features.iloc[:: 1 + len(features) // MOST_ROWS]
    before = _answers(classifier, rows)
    for step, types in zip(steps, reduced, strict=True):
        step.types = types
    with suppress(Exception):  # A user's estimator may raise anything.
        # A category that is not stored is numbered as it is met.
        after = _answers(classifier, rows), _answers(classifier, rows[::-1])[::-1]
        if all(np.allclose(before, each, rtol=1e-9, atol=1e-12) for each in after):
            return []
    for step, types in zip(steps, whole, strict=True):
        step.types = types
    return [NOTE]


def _answers(classifier: FittedClassifier, rows: pd.DataFrame) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):
        response = classifier.respond(rows)
    return np.asarray(response.predicted if response.scores is None else response.scores)
