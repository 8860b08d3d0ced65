"""Draw one panel of the report."""

from collections.abc import Sequence

from samefold.drawing.blocks import Panel
from samefold.evaluation.results import DatasetResult, ScoredModel
from samefold.report.panels.draw import dataset_panel, ranks_panel
from samefold.studies.context import Findings
from samefold.studies.panel_settings import PanelSettings
from samefold.studies.task import Task
from samefold.studies.view import study_panel


def draw_dataset(
    result: DatasetResult,
    scores: Sequence[ScoredModel],
    settings: PanelSettings,
    part: str,
    in_python: bool,
) -> Panel:
    places = {model.name: place for place, model in enumerate(result.models)}
    return dataset_panel(
        settings, part, result, lambda name: scores[places[name]].predictions, in_python
    )


def draw_ranks(results: Sequence[DatasetResult], settings: PanelSettings) -> Panel:
    return ranks_panel(settings, list(results))


def draw_study(
    findings: Sequence[Findings],
    results: Sequence[DatasetResult],
    settings: PanelSettings,
    tasks: Sequence[Task],
    figures: str,
) -> Panel:
    return study_panel(settings, figures, list(zip(tasks, findings, strict=True)), list(results))
