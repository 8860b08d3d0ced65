"""Draw the panels of the data sets. Nothing here touches a file or pyplot."""

from collections.abc import Sequence
from pkgutil import resolve_name

from samefold.config import Config
from samefold.drawing.blocks import Panel
from samefold.drawing.canvas import Canvas, themed
from samefold.drawing.palette import model_styles
from samefold.evaluation.results import DatasetResult
from samefold.report.panels import ranks
from samefold.report.panels.view import DatasetView, PredictionsOf
from samefold.report.parts import DRAWN_PARTS, PARTS
from samefold.studies.leaders import final_models


def dataset_panel(
    config: Config,
    part: str,
    result: DatasetResult,
    predictions: PredictionsOf,
    in_python: bool = False,
) -> Panel:
    name, styles = result.summary.name, model_styles(config.models)
    final = final_models(config, [result])[name]
    view = DatasetView(styles, config.figures, name, result, final, predictions, in_python)
    with themed():
        return Panel(part, name, resolve_name(PARTS[part].draw)(view) if view.complete else [])


def ranks_panel(config: Config, results: Sequence[DatasetResult]) -> Panel:
    canvas = Canvas(model_styles(config.models), config.figures, None)
    with themed():
        return Panel("ranks", None, ranks.draw(canvas, results))


def comparison_panels(
    config: Config,
    results: Sequence[DatasetResult],
    predictions: Sequence[PredictionsOf],
    in_python: bool = False,
) -> list[Panel]:
    """All but those of the studies."""
    panels = [
        dataset_panel(config, part, *of_dataset, in_python)
        for of_dataset in zip(results, predictions, strict=True)
        for part in DRAWN_PARTS
    ]
    return [*panels, ranks_panel(config, results)] if len(results) > 1 else panels
