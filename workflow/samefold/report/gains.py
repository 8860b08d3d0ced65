"""The part on gains and lift, for those who can act on only a share of their rows."""

from samefold.drawing.blocks import Block, Cell, Chart, Leaf, Line, Paragraph, Rows, Table
from samefold.drawing.numbers import decimals, span
from samefold.drawing.palette import GREY, ModelStyle, model_cell
from samefold.evaluation.gains import PERCENTAGES, SHARES
from samefold.evaluation.results import ModelResult
from samefold.messages import percent, quoted
from samefold.report import advice
from samefold.report.section_view import SectionView

IN_WORDS = 10


def blocks(view: SectionView) -> list[Block]:
    summary, models = view.result.summary, [model for model in view.learners if model.captured]
    if not models or summary.positive is None:
        return []
    positive = quoted(summary.classes[summary.positive])
    subject = min(models, key=lambda model: model.name != view.final.model)
    rows: Rows = [[model_cell(model.name, view.styles), *_cells(model)] for model in models]
    caption = (
        f"The share of all {positive} rows that is found among the rows with the highest scores, "
        "and the lift, with the 95% interval of the share. "
        f"{advice.table('gains', view.in_python)} has every percentage."
    )
    table = Table(["Model", *(f"Top {shown}%" for shown in PERCENTAGES)], rows, caption)
    return [*_of_model(subject, view.styles[subject.name], positive), table]


def _of_model(model: ModelResult, style: ModelStyle, positive: str) -> list[Leaf]:
    found = model.captured[IN_WORDS - 1]
    text = (
        f"If you act on the {IN_WORDS}% of the rows that {style.title} scores highest, you find "
        f"{percent(found)} of all {positive} rows. That is {_lift(found, IN_WORDS)} times as many "
        "as in rows picked at random, which is called the lift."
    )
    lines = [
        Line(
            style.title, style.colour, [0, *(100 * SHARES)], [100 * x for x in (0, *model.captured)]
        ),
        Line("At random", GREY, [0, 100], [0, 100], ":"),
    ]
    names = f"Gains: {style.title}", "Rows acted on (%)", "Positive rows found (%)"
    return [Paragraph(text), Chart(*names, lines, "", (0, 100), (0, 100), has_diagonal=False)]


def _cells(model: ModelResult) -> list[Cell]:
    return [
        Cell(
            f"{percent(found)}, {_lift(found, shown)}×", span(interval.low, interval.high, percent)
        )
        for shown, interval in model.captured_intervals.items()
        for found in [model.captured[shown - 1]]
    ]


def _lift(found: float, percentage: int) -> str:
    return decimals(100 * found / percentage, 1)
