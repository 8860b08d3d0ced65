"""Read a data frame as the same table would be read from Parquet. Its index is ignored."""

from collections import Counter
from typing import Any

import pandas as pd

from samefold.config import DatasetSpec, Resampling
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import column_names
from samefold.datasets.reading.training_rows import read_source


def read_frame(frame: pd.DataFrame, spec: DatasetSpec, resampling: Resampling) -> Dataset:
    return read_source(frame, spec, resampling)


def class_labels(frame: pd.DataFrame, dataset: Dataset) -> tuple[Any, ...]:
    """The frame's own value for each class. Of several spellings, the commonest."""
    values = frame.iloc[dataset.rows, column_names(frame.columns).index(dataset.names("target")[0])]
    counts = Counter(zip(dataset.target.tolist(), values.tolist(), strict=True))
    labels = dict(pair for pair, _ in reversed(counts.most_common()))
    return tuple(labels[code] for code in range(len(dataset.classes)))
