"""Draw one panel of the report."""

from collections.abc import Sequence
from pkgutil import resolve_name

from samefold.drawing.blocks import Panel
from samefold.drawing.canvas import Canvas, themed
from samefold.drawing.palette import model_styles
from samefold.evaluation.importance import Importance
from samefold.evaluation.inference.verdict import Verdict
from samefold.evaluation.results import DatasetResult, FinalModel, ScoredModel
from samefold.report.panels import effects, ranks
from samefold.report.panels.view import DatasetView
from samefold.report.parts import PARTS
from samefold.studies.context import Findings
from samefold.studies.panel_settings import PanelSettings
from samefold.studies.task import Task
from samefold.studies.view import StudyView


def draw_dataset(
    result: DatasetResult,
    scores: Sequence[ScoredModel],
    settings: PanelSettings,
    part: str,
    in_python: bool,
) -> Panel:
    name, styles = result.summary.name, model_styles(settings.models)
    final = result.final_model(settings.final_models[name])
    view = DatasetView(styles, settings.figures, name, result, final, scores, in_python)
    with themed():
        return Panel(part, name, resolve_name(PARTS[part].draw)(view) if result.complete else [])


def draw_effects(
    result: DatasetResult,
    final: tuple[FinalModel, object],
    importance: Importance,
    settings: PanelSettings,
    in_python: bool,
) -> Panel:
    canvas = Canvas(model_styles(settings.models), settings.figures, result.summary.name)
    with themed():
        blocks = effects.draw(canvas, result, final[0], importance, in_python)
    return Panel("effects", canvas.dataset, blocks)


def draw_ranks(results: Sequence[DatasetResult], settings: PanelSettings) -> Panel:
    canvas = Canvas(model_styles(settings.models), settings.figures, None)
    with themed():
        return Panel("ranks", None, ranks.draw(canvas, list(results)))


def draw_study(
    findings: Sequence[Findings],
    results: Sequence[DatasetResult],
    settings: PanelSettings,
    tasks: Sequence[Task],
    figures: str,
) -> Panel:
    """`figures` is the path in the study's entry."""
    found, styles = list(zip(tasks, findings, strict=True)), model_styles(settings.models)
    verdicts: dict[str | None, Verdict] = {}
    finals: dict[str | None, str | None] = {}
    for result in results:
        name = result.summary.name
        verdicts[name], finals[name] = (
            result.verdict,
            result.final_model(settings.final_models[name]),
        )
    view = StudyView(
        styles, settings.figures, None, found, verdicts, finals, settings.is_demonstration
    )
    with themed():
        return Panel(figures.split(".")[2], None, resolve_name(figures)(view))
