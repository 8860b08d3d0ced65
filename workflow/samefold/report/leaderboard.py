"""The ranking at a glance, for one data set or several."""

from collections.abc import Sequence
from dataclasses import replace
from math import isfinite

from samefold.drawing.blocks import Cell, Rows, Table
from samefold.drawing.numbers import NONE, capitalised, score, sentences
from samefold.drawing.palette import model_cell
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.verdict import Verdict
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.report.cohort_blocks import estimate_cell
from samefold.report.section_view import SectionView

MOST_WITH_BARS = 4
STAR = "★"
Bar = tuple[float, float, float]


def leaderboard(views: Sequence[SectionView]) -> Table:
    verdicts = [view.result.verdict for view in views]
    metric = METRICS[verdicts[0].metric]
    direction = "higher" if metric.higher_is_better else "lower"
    has_bars = len(views) <= MOST_WITH_BARS
    caption = sentences(
        f"{capitalised(metric.title)} on the test rows ({direction} is better). The best of many "
        "scores is slightly optimistic, which the score to expect corrects.",
        "Shaded models are tied with the best.",
        any(map(_ties_skip, verdicts))
        and "A model can be tied while one above it is not, if its difference from the best is "
        "less certain.",
        any(model.exit for view in views for model in view.result.models)
        and "Models that fell clearly behind the leader on a sample were stopped, to save time. "
        "They have no rank, and may be better than some that have one.",
        has_bars and "Bars are 95% intervals.",
        any(verdict.recommended for verdict in verdicts) and f"{STAR} marks the model to use.",
    )
    if len(views) > 1:
        header = ["Model", *(view.spec.name for view in views)]
        return Table(header, _side_by_side(views, has_bars), caption)
    return Table(["Model", capitalised(metric.title), "95% interval"], _ranked(views[0]), caption)


def _ties_skip(verdict: Verdict) -> bool:
    ties = [standing.tied_with_best for standing in verdict.standings]
    return ties != sorted(ties, reverse=True)


def _ranked(view: SectionView) -> Rows:
    rows: list[list[Cell | str]] = []
    scores, metric = _scores(view), view.result.verdict.metric
    for model, standing in view.result.ranked():
        name, cell = model_cell(model.name, view.styles), scores[model.name]
        if standing:
            text = f"{standing.rank}. {name.text}"
            name = replace(name, text=text, tone=cell.tone, link=cell.link)
        rows.append([name, replace(cell, link=""), estimate_cell(model, metric).below or NONE])
    return rows


def _side_by_side(views: Sequence[SectionView], has_bars: bool) -> Rows:
    styles, columns = views[0].styles, [_scores(view) for view in views]
    orders = [list(column) for column in columns]
    return [
        [
            model_cell(name, styles),
            *(column[name] if has_bars else replace(column[name], bar=None) for column in columns),
        ]
        for name in sorted(styles, key=lambda name: sum(order.index(name) for order in orders))
    ]


def _scores(view: SectionView) -> dict[str, Cell]:
    """The best first. Each leads to its model in the switch, where the models stand by rank."""
    verdict, bars = view.result.verdict, _bars(view.result)
    return {
        model.name: Cell(
            f"{STAR} " * (model.name == verdict.recommended) + score(standing.value),
            tone="marked" if standing.tied_with_best else "",
            link=f"{view.anchors['models']}-{standing.rank}" if "models" in view.anchors else "",
            bar=bars[model.name],
        )
        if standing
        else _unranked(model, view)
        for model, standing in view.result.ranked()
    }


def _unranked(model: ModelResult, view: SectionView) -> Cell:
    hint = model.overall(view.result.verdict.metric).note or ""
    if model.exit is None:
        return Cell("not ranked", tone="muted", hint=hint)
    text = f"{score(model.exit.value)} on {model.exit.rows:,} rows, then stopped"
    return Cell(text, tone="muted", hint=hint, link=view.anchors.get("race", ""))


def _bars(result: DatasetResult) -> dict[str, Bar]:
    """On one scale, which the widest of them fill."""
    points = {}
    for model, standing in result.ranked():
        if standing:
            value, interval = standing.value, model.intervals.get(result.verdict.metric)
            ends = (interval.low, interval.high) if interval else (value, value)
            low, high = (end if isfinite(end) else value for end in ends)
            points[model.name] = low, value, high
    every = [point for bar in points.values() for point in bar]
    start = min(every, default=0)
    width = max(every, default=0) - start or 1
    return {
        name: ((low - start) / width, (value - start) / width, (high - start) / width)
        for name, (low, value, high) in points.items()
    }
