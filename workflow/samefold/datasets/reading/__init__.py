"""Read a user's table. Every source becomes a grid of cells, whose columns then get their roles."""

from samefold.datasets.reading.cohorts import read_cohort
from samefold.datasets.reading.learning import schema_of
from samefold.datasets.reading.new_rows import NewRows, read_as_trained
from samefold.datasets.reading.training_rows import read_dataset

__all__ = [
    "NewRows",
    "read_as_trained",
    "read_cohort",
    "read_dataset",
    "schema_of",
]
