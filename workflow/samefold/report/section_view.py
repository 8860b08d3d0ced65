"""What the functions that write a part of a data set's section are given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from samefold.config import Config, DatasetSpec
from samefold.drawing.palette import Styles
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.studies.context import Findings
from samefold.studies.task import Task


@dataclass(frozen=True)
class SectionView:
    config: Config
    spec: DatasetSpec
    result: DatasetResult
    final: FinalModel
    styles: Styles
    versions: Mapping[str, str]
    findings: Sequence[tuple[Task, Findings]]
    """Of the studies on this data set."""
    in_python: bool
    anchors: Mapping[str, str]
    """By name, those of the studies and of the earlier parts that the page shows."""
