"""Figures with one row per model: the ranking, and training against test score."""

from collections.abc import Sequence
from math import nan

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from samefold.drawing.axes import legend_below, row_axes
from samefold.drawing.blocks import Block, Figure, Gallery
from samefold.drawing.numbers import capitalised, score
from samefold.drawing.palette import GREY
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import Interval
from samefold.evaluation.results import ModelResult
from samefold.report.panels.view import DatasetView

MOST_FOLD_DOTS = 20


def draw(view: DatasetView) -> list[Block]:
    ranking = [_ranking(view)] if view.result.verdict.standings else []
    return [Gallery([*ranking, _training_against_test(view)])]


def _rows(
    view: DatasetView, models: Sequence[ModelResult], keys: Sequence[str]
) -> tuple[Axes, list[str]]:
    """Axes with the models' names and a key to filled and hollow dots, and the models' colours."""
    axes = row_axes([view.title(model.name) for model in models])
    dots = [
        Line2D([], [], color=GREY, marker="o", linestyle="", markerfacecolor=fill)
        for fill in (GREY, "white")
    ]
    legend_below(axes.figure, dots, keys)
    return axes, [view.styles[model.name].colour for model in models]


def _dots(axes: Axes, values: Sequence[float], colours: list[str], filled: Sequence[bool]) -> None:
    fills = [colour if fill else "white" for colour, fill in zip(colours, filled, strict=True)]
    axes.scatter(values, range(len(values)), 36, fills, edgecolors=colours, lw=1.3, zorder=3)


def _ranking(view: DatasetView) -> Figure:
    verdict, metric = view.result.verdict, METRICS[view.result.verdict.metric]
    models = [model for model, standing in view.result.ranked() if standing]
    axes, colours = _rows(view, models, ["the best, or tied with it", "worse than the best"])
    folds = len(models[0].fits)
    shows_folds = view.result.summary.resampling.method != "leave_one_out" and folds > 1
    if shows_folds:
        ticks = [
            (value, row, colours[row])
            for row, model in enumerate(models)
            for value in model.by_fold[verdict.metric][:MOST_FOLD_DOTS]
        ]
        values, rows, shades = zip(*ticks, strict=True)
        axes.scatter(values, rows, 64, shades, marker="|", alpha=0.4)
    intervals = [model.intervals.get(verdict.metric, Interval(nan, nan)) for model in models]
    lows, highs = [item.low for item in intervals], [item.high for item in intervals]
    axes.hlines(range(len(models)), lows, highs, colours, linewidth=2)
    ties = [standing.tied_with_best for standing in verdict.standings]
    _dots(axes, [standing.value for standing in verdict.standings], colours, ties)
    axes.set_xlabel(capitalised(metric.title))
    direction = "higher" if metric.higher_is_better else "lower"
    which = f"the first {MOST_FOLD_DOTS} folds" if folds > MOST_FOLD_DOTS else "single folds"
    caption = (
        f"Dots are the {metric.title} on test rows ({direction}"
        f" is better), and bars its 95% interval{f'; faint ticks are {which}' * shows_folds}. "
        "Models are compared on the same rows, so two can differ although their bars overlap."
    )
    alt = f"The models on {view.dataset}, ranked by {metric.title}"
    return view.finish(axes, "ranking", "Scores and their intervals", caption, alt)


def _training_against_test(view: DatasetView) -> Figure:
    metric = "accuracy" if view.result.verdict.metric == "accuracy" else "balanced_accuracy"
    models = view.result.complete
    axes, colours = _rows(view, models, ["test rows", "training rows"])
    tests = [model.value(metric) for model in models]
    trains = [model.value(f"train_{metric}") for model in models]
    axes.hlines(range(len(models)), tests, trains, colours)
    _dots(axes, trains, colours, [False] * len(models))
    _dots(axes, tests, colours, [True] * len(models))
    axes.set_xlabel(capitalised(METRICS[metric].title))
    caption = (
        "A model overfits if its training score is far above its test score, and underfits if "
        "both are low."
    )
    drops = [
        (train - test, model.name)
        for model, train, test in zip(models, trains, tests, strict=True)
        if train > test
    ]
    if drops:
        drop, name = max(drops)
        caption += (
            f" The largest drop in {METRICS[metric].title} is {score(drop)}, for "
            f"{view.title(name)}."
        )
    alt = f"Each model's score on training and on test rows of {view.dataset}"
    return view.finish(axes, "training", "Training against test score", caption, alt)
