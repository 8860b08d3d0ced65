"""What the functions that draw a data set's panels are given."""

from collections.abc import Callable
from dataclasses import dataclass

from samefold.drawing.canvas import Canvas
from samefold.drawing.labels import labels
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.report.subject import complete_models, subject_of

LONGEST_QUOTED = 80
PredictionsOf = Callable[[str], Predictions]
"""Gives a model's by its name, so that only one need be in memory."""


@dataclass(frozen=True)
class DatasetView(Canvas):
    result: DatasetResult
    predictions: PredictionsOf
    in_python: bool

    @property
    def complete(self) -> list[ModelResult]:
        """The best first."""
        return complete_models(self.result)

    @property
    def quoted_classes(self) -> list[str]:
        """For a sentence. Long ones are shortened, and stay distinct."""
        return [f"'{name}'" for name in labels(self.result.summary.classes, LONGEST_QUOTED)]

    @property
    def subject(self) -> ModelResult:
        return subject_of(self.result)
