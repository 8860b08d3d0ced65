"""The part on net benefit: the decision curves, and their values at a few thresholds."""

from collections.abc import Sequence
from math import ceil

from samefold.drawing.blocks import Block, Cell, Chart, Leaf, Line, Paragraph, Table
from samefold.drawing.numbers import decimals
from samefold.drawing.palette import GREY, ModelStyle, Styles, model_cell
from samefold.evaluation.net_benefit import Band, DecisionCurve
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.messages import listing, quoted
from samefold.report.section_view import SectionView

USUAL_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5)
RARE_THRESHOLDS = (0.005, 0.01, 0.02, 0.05, 0.1)
MOST_STRETCHES = 4


def blocks(view: SectionView) -> list[Block]:
    models, summary = (
        [model for model in view.learners if model.decision_curve],
        view.result.summary,
    )
    if not models or summary.positive is None:
        return []
    about = (
        f"A row is treated when its probability of {quoted(summary.classes[summary.positive])} "
        "reaches the threshold. Net benefit is the true positives per row, less the false "
        "positives weighted by the threshold's odds: at 20%, one true positive is worth four "
        "false ones. Choose the threshold by that trade, and see which line is highest there. "
        "The band is the 95% interval at each threshold."
    )
    table = net_benefit_table(models, view.styles, set_threshold(view.result))
    return [*view.switch(decision_blocks), Paragraph(about, "muted"), table]


def set_threshold(result: DatasetResult) -> float | None:
    """The one that `costs` or `operating_point` fixes."""
    fits = (fit for model in result.models for fit in model.fits)
    return next((fit.threshold for fit in fits if fit.threshold_source == "fixed"), None)


def decision_blocks(model: ModelResult, style: ModelStyle) -> list[Leaf]:
    if not (curve := model.decision_curve):
        why = "gives no probabilities of two classes, so it has no decision curve"
        return [Paragraph(f"{style.title} {why}.")]
    return [Paragraph(decision_sentence(curve, style.title)), decision_chart(curve, style)]


def decision_sentence(curve: DecisionCurve, title: str) -> str:
    defaults = "both treating all and treating none"
    if not (stretches := curve.useful_thresholds()):
        return f"At no threshold is using {title} shown to beat {defaults}."
    spans = [" to ".join(dict.fromkeys(map(_percent, ends))) for ends in stretches]
    where = listing(spans, MOST_STRETCHES)
    return f"Using {title} is shown to beat {defaults} at these thresholds: {where}."


def decision_chart(curve: DecisionCurve, style: ModelStyle) -> Chart:
    thresholds, model = curve.thresholds, curve.model
    top = 1.1 * max(*model.value, *curve.treat_all.value, thresholds[0])
    gaining = [at for at, value in zip(thresholds, model.value, strict=True) if value > top / 20]
    last = min(1, ceil(10 * max(gaining, default=0.4) + 0.5) / 10)
    lines = [
        Line(style.title, style.colour, thresholds, model.value, "-", model.low, model.high),
        Line("Treat all", GREY, thresholds, curve.treat_all.value, "--"),
        Line("Treat none", GREY, [0, 1], [0, 0]),
    ]
    names = f"Decision curve: {style.title}", "Threshold probability", "Net benefit"
    return Chart(*names, lines, "", (0, last), (-0.2 * top, top), has_diagonal=False)


def net_benefit_table(
    models: Sequence[ModelResult], styles: Styles, threshold: float | None = None
) -> Table:
    """Of models that have a decision curve. The user's own `threshold` is shown too."""
    curves = {model.name: model.decision_curve for model in models if model.decision_curve}
    first = next(iter(curves.values()))
    grid = first.thresholds
    shown = [*(RARE_THRESHOLDS if RARE_THRESHOLDS[0] in grid else USUAL_THRESHOLDS)]
    shown += [min(grid, key=lambda at: abs(at - threshold))] if threshold else []
    places = sorted(set(map(grid.index, shown)))

    def cells(band: Band) -> list[Cell]:
        per_100 = (
            [decimals(100 * column[at], 2 if grid[0] < 0.01 else 1) for at in places]
            for column in (band.value, band.low, band.high)
        )
        return [Cell(value, f"{low} to {high}") for value, low, high in zip(*per_100, strict=True)]

    rows: list[Sequence[Cell | str]] = [
        *([model_cell(name, styles), *cells(curve.model)] for name, curve in curves.items()),
        ["Treat all", *cells(first.treat_all)],
        ["Treat none", *["0"] * len(places)],
    ]
    caption = "Net benefit in true positives per 100 rows at each threshold, with 95% intervals."
    return Table(["Model", *(_percent(grid[at]) for at in places)], rows, caption)


def _percent(threshold: float) -> str:
    return f"{100 * threshold:g}%"
