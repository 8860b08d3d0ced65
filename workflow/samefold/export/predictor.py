"""Classify new rows with the contents of a model file: a frame in, a frame out."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from traceback import walk_stack
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from samefold.arrays import Ints
from samefold.datasets.reading.new_rows import NewRows, read_as_trained
from samefold.datasets.schema import Schema
from samefold.export.drift import DriftWarning, Reference
from samefold.messages import UserError, quoted
from samefold.models.prediction import FittedClassifier, Response, score_method


class BadRows(UserError, ValueError):
    """The new rows are not what the model was trained on."""


def classifier_of(contents: Mapping[str, Any]) -> FittedClassifier:
    classes, positive = contents["classes"], contents["positive"]
    return FittedClassifier.from_parts(
        contents["pipeline"],
        classes,
        contents["threshold"],
        None if positive is None else classes.index(positive),
        contents.get("calibration"),
        contents.get("priors"),
    )


def _warn_of_drift(found: list[str], stacklevel: int) -> None:
    """Not under scikit-learn's partial dependence and the like, which make up their rows."""
    callers = (
        (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(None)) if found else ()
    )
    if not any(name.startswith("sklearn.inspection") for name in callers):
        for warning in found:
            warnings.warn(warning, DriftWarning, stacklevel=stacklevel)


@dataclass(frozen=True)
class Predictor:
    """For the commands and MLflow. Python programs get a `FinalClassifier`."""

    contents: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    """What the user should be told before relying on the predictions."""

    @cached_property
    def schema(self) -> Schema:
        return Schema.from_json(self.contents["schema"])

    @cached_property
    def classifier(self) -> FittedClassifier:
        return classifier_of(self.contents)

    @property
    def score_columns(self) -> list[str]:
        has_scores = score_method(self.contents["pipeline"]["model"])
        return [f"score_{label}" for label in self.contents["classes"] if has_scores]

    @cached_property
    def reference(self) -> Reference | None:
        """A file of an earlier release has none."""
        stored = self.contents.get("reference")
        return TypeAdapter(Reference).validate_python(stored) if stored else None

    def stored(self, key: str, what: str) -> Any:
        if key not in self.contents:
            raise UserError(
                f"This model was saved by samefold {self.contents['versions']['samefold']}, "
                f"without {what}. Run the comparison again to save it with them."
            )
        return self.contents[key]

    def read(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With the warnings that `samefold predict` prints."""
        try:
            new = read_as_trained(rows, self.schema)
        except UserError as error:
            raise BadRows(str(error)) from None
        for warning in new.warnings:
            warnings.warn(warning, stacklevel=4)
        _warn_of_drift(self.about_rows(new), stacklevel=5)
        return new.features

    def about_rows(self, new: NewRows) -> list[str]:
        """How they are unlike the training rows, in columns that reading has not warned of."""
        if not (known := self.reference):
            return []
        said = "".join(new.warnings)
        told = {name for name in known.columns if f"Column {quoted(name)}" in said} if said else ()
        found = known.changed_columns(new.features, told), known.far_rows(new.features, told)
        return list(filter(None, found))

    def about_predictions(self, predicted: Ints) -> list[str]:
        known, classes = self.reference, self.contents["classes"]
        return list(filter(None, [known.changed_predictions(predicted, classes)] if known else []))

    def warn_of(self, predicted: Ints) -> None:
        _warn_of_drift(self.about_predictions(predicted), stacklevel=4)

    def respond(self, features: pd.DataFrame, needs_scores: bool = True) -> Response:
        if len(features):
            return self.classifier.respond(features, needs_scores)
        # scikit-learn refuses a table without rows.
        scores = np.empty((0, len(self.score_columns))) if self.score_columns else None
        return Response(np.empty(0, dtype=np.int64), scores, False, 0)

    def predict(self, model_input: pd.DataFrame) -> pd.DataFrame:
        response = self.respond(self.read(model_input))
        self.warn_of(response.predicted)
        return self.answer(response).set_axis(model_input.index)

    def answer(self, response: Response) -> pd.DataFrame:
        """`predicted`, and `score_<label>` if there are scores."""
        rows = pd.RangeIndex(len(response.predicted))
        answer = pd.DataFrame(response.scores, rows, self.score_columns, dtype=float)
        answer.insert(0, "predicted", self.classifier.classes_[response.predicted])
        return answer.astype({"predicted": "str"})
