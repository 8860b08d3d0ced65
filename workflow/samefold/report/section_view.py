"""A section of the page, and what the functions that write one are given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from samefold.config import Config, DatasetSpec
from samefold.drawing.blocks import Block, Leaf, Switch
from samefold.drawing.palette import ModelStyle, Styles, model_switch
from samefold.evaluation.results import DatasetResult, FinalModel, ModelResult
from samefold.studies.context import Findings
from samefold.studies.task import Task


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]
    about: str = ""
    parts: Mapping[str, str] = field(default_factory=dict)
    """If it sums up several sections, their names by their anchors."""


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

    @property
    def learners(self) -> list[ModelResult]:
        """The models that finished, the best first, without the baseline."""
        return [model for model in self.result.complete if not self.styles[model.name].is_baseline]

    def switch(self, blocks_of: Callable[[ModelResult, ModelStyle], list[Leaf]]) -> list[Switch]:
        blocks = {model.name: blocks_of(model, self.styles[model.name]) for model in self.learners}
        return model_switch(blocks, self.styles, self.final.model)
