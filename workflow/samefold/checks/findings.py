"""What a check of the data or of the results is given, and what every check gives back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from samefold.checks.subjects import Subjects, find_subjects
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.results import DatasetResult, ModelResult

Finding = tuple[Literal["passed", "warning", "skipped"], str | None, str]
"""The status, the column that it concerns, and the message."""


@dataclass(frozen=True)
class Setup:
    dataset: Dataset
    folds: Folds
    metric: str

    @property
    def scores(self) -> list[str]:
        """Columns of existing predictions, which no model learns from."""
        return [column.name for column in self.dataset.columns if column.is_score]

    @cached_property
    def subjects(self) -> Subjects | None:
        return None if self.dataset.is_screened else find_subjects(self.dataset)


@dataclass(frozen=True)
class Judged:
    result: DatasetResult
    titles: Mapping[str, str]
    final: ModelResult | None
    """The model that the user takes away, if its folds finished."""
    weighted: Collection[str]
    """The models that have balanced class weights."""
    tunable: Collection[str]
    """The models that are not tuned, and have values to search."""
