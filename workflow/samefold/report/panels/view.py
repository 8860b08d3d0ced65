"""What the functions that draw a data set's panels are given."""

from collections.abc import Callable
from dataclasses import dataclass

from samefold.drawing.canvas import Canvas
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.messages import quoted
from samefold.report.subject import complete_models

PredictionsOf = Callable[[str], Predictions]
"""Gives a model's by its name, so that only one need be in memory."""


@dataclass(frozen=True)
class DatasetView(Canvas):
    result: DatasetResult
    final: str | None
    """The final model's name."""
    predictions: PredictionsOf
    in_python: bool

    @property
    def complete(self) -> list[ModelResult]:
        """The best first."""
        return complete_models(self.result)

    @property
    def quoted_classes(self) -> list[str]:
        return list(map(quoted, self.result.summary.classes))

    @property
    def subject(self) -> ModelResult:
        """The final model, or the best if that did not finish."""
        return min(self.complete, key=lambda model: model.name != self.final)
