"""Classify new rows with the contents of a model file: a frame in, a frame out."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from samefold.datasets.reading.new_rows import read_as_trained
from samefold.datasets.schema import Schema
from samefold.messages import UserError
from samefold.models.prediction import FittedClassifier, score_method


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


def read_features(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """With the warnings that `samefold predict` prints."""
    try:
        new = read_as_trained(rows, schema)
    except UserError as error:
        raise BadRows(str(error)) from None
    for warning in new.warnings:
        warnings.warn(warning, stacklevel=4)
    return new.features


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

    def predict(self, model_input: pd.DataFrame) -> pd.DataFrame:
        return self.answer(read_features(model_input, self.schema)).set_axis(model_input.index)

    def answer(self, features: pd.DataFrame) -> pd.DataFrame:
        """For rows that have been read: `predicted`, and `score_<label>` if there are scores."""
        predicted, scores = np.empty(0, dtype=np.int64), None
        if len(features):  # scikit-learn refuses a table without rows.
            response = self.classifier.respond(features)
            predicted, scores = response.predicted, response.scores
        answer = pd.DataFrame(scores, features.index, self.score_columns, dtype=float)
        answer.insert(0, "predicted", self.classifier.classes_[predicted])
        return answer.astype({"predicted": "str"})
