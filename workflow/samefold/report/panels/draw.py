"""Draw the panels of the data sets. Nothing here touches a file or pyplot."""

from collections.abc import Sequence
from pkgutil import resolve_name

from samefold.drawing.blocks import Panel
from samefold.drawing.canvas import Canvas, themed
from samefold.drawing.palette import model_styles
from samefold.evaluation.results import DatasetResult
from samefold.report.panels import ranks
from samefold.report.panels.view import DatasetView, PredictionsOf
from samefold.report.parts import PARTS
from samefold.studies.leaders import final_models
from samefold.studies.panel_settings import PanelSettings


def dataset_panel(
    settings: PanelSettings,
    part: str,
    result: DatasetResult,
    predictions: PredictionsOf,
    in_python: bool = False,
) -> Panel:
    name, styles = result.summary.name, model_styles(settings.models)
    final = final_models(settings, [result])[name]
    view = DatasetView(styles, settings.figures, name, result, final, predictions, in_python)
    with themed():
        return Panel(part, name, resolve_name(PARTS[part].draw)(view) if view.complete else [])


def ranks_panel(settings: PanelSettings, results: Sequence[DatasetResult]) -> Panel:
    canvas = Canvas(model_styles(settings.models), settings.figures, None)
    with themed():
        return Panel("ranks", None, ranks.draw(canvas, results))
