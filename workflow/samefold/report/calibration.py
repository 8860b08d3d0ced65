"""The part on calibration: its numbers, and the smooth curve."""

from collections.abc import Sequence
from functools import partial
from math import ceil, isnan

from samefold.checks.calibration import calibration_finding
from samefold.drawing.blocks import (
    Block,
    Cell,
    Chart,
    Fact,
    Facts,
    Leaf,
    Line,
    Paragraph,
    Rows,
    Table,
)
from samefold.drawing.numbers import NONE, capitalised, decimals, span
from samefold.drawing.palette import ModelStyle, Styles, model_cell
from samefold.evaluation.calibration import Calibration, Measure
from samefold.evaluation.results import ModelResult
from samefold.messages import quoted
from samefold.report.section_view import SectionView
from samefold.report.weighing import share_in_words

MEASURES = ("Observed / expected", "Intercept", "Slope")
IDEALS = (1, 0, 1)
HOW_TO_READ = (
    "Observed / expected below 1, or an intercept below 0, means that the probabilities are too "
    "high on the whole. A slope below 1 means that they are too extreme, and above 1 too cautious. "
    "Intervals are 95%."
)
ABOUT_THE_CURVE = (
    "The curve shows how often the outcome happened at each predicted probability, and the band "
    "is its 95% interval. Where it follows the dotted diagonal, the probabilities can be taken "
    "at face value."
)


def blocks(view: SectionView) -> list[Block]:
    if not (models := [model for model in view.learners if model.calibration]):
        return []
    classes = view.result.summary.classes
    switch = view.switch(partial(calibration_blocks, classes=classes))
    if view.result.summary.positive is None:
        return [*switch, Paragraph(f"Each class is set against the rest. {HOW_TO_READ}", "muted")]
    table = calibration_table(models, view.styles, classes)
    return [*switch, Paragraph(ABOUT_THE_CURVE, "muted"), table]


def calibration_blocks(model: ModelResult, style: ModelStyle, classes: Sequence[str]) -> list[Leaf]:
    status, _, message = calibration_finding(model, style.title, classes)
    finding = Paragraph(message, "warning" if status == "warning" else "")
    if len(model.calibration) != 1:
        return [finding, *([class_calibration_table(model, classes)] if model.calibration else [])]
    [item] = model.calibration
    facts = [
        Fact(f"{name} (ideal {ideal})", cell.text, cell.below)
        for name, ideal, cell in zip(MEASURES, IDEALS, _cells(item), strict=True)
    ]
    return [finding, Facts(facts), *calibration_chart(item, style, classes)]


def calibration_chart(item: Calibration, style: ModelStyle, classes: Sequence[str]) -> list[Chart]:
    if not (curve := item.curve):
        return []
    # A rare class's probabilities would otherwise huddle in a corner.
    limits = 0, min(1, ceil(20 * max(*curve.predicted, *curve.observed)) / 20)
    line = Line("", style.colour, curve.predicted, curve.observed, "-", curve.low, curve.high)
    x_label = f"Predicted probability of {quoted(classes[item.of_class])}"
    title = f"Calibration: {style.title}"
    return [Chart(title, x_label, "Observed share", [line], "", limits, limits)]


def calibration_table(
    models: Sequence[ModelResult], styles: Styles, classes: Sequence[str]
) -> Table:
    """Of models that have probabilities of two classes."""
    rows: Rows = [
        [model_cell(model.name, styles), share_in_words(item.expected), *_cells(item)]
        for model in models
        for item in model.calibration
    ]
    first = models[0].calibration[0]
    observed = (
        f"{share_in_words(first.observed)} of the tested rows are {quoted(classes[first.of_class])}"
    )
    observed += " (weighted)" * first.is_weighted
    caption = f"Calibration of each model, where {observed}. {HOW_TO_READ}"
    return Table(["Model", "Mean probability", *MEASURES], rows, caption)


def class_calibration_table(model: ModelResult, classes: Sequence[str]) -> Table:
    rows: Rows = [
        [
            classes[item.of_class],
            share_in_words(item.observed),
            share_in_words(item.expected),
            *_cells(item),
        ]
        for item in model.calibration
    ]
    return Table(["Class", "Share of rows", "Mean probability", *MEASURES], rows)


def _cells(item: Calibration) -> list[Cell]:
    return [_cell(measure) for measure in (item.ratio, item.intercept, item.slope)]


def _cell(measure: Measure) -> Cell:
    note = capitalised((measure.note or "").removeprefix("undefined: "))
    if isnan(measure.value):
        return Cell(NONE, note, "muted")
    ends = span(measure.low, measure.high, partial(decimals, places=2)).strip(NONE)
    return Cell(decimals(measure.value, 2), ends, hint=note)
