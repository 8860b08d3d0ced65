"""One model at a time: its score, its classes, its curve, its errors and its threshold."""

from collections.abc import Iterator

from samefold.drawing.blocks import Block, Chart, Fact, Facts, Leaf, Line, Paragraph
from samefold.drawing.numbers import capitalised, score, sentences, span
from samefold.drawing.palette import DASHES, class_colour, model_switch
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.curves import roc_curves
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import ModelResult
from samefold.report import advice
from samefold.report.answer import expected_score, tested_sentence
from samefold.report.model_tables import classes_table
from samefold.report.panels import confusion, roc
from samefold.report.panels.slider import slider
from samefold.report.panels.view import DatasetView


def draw(view: DatasetView) -> list[Block]:
    summary = view.result.summary
    guide = sentences(
        "The best score is slightly optimistic, so its score to expect is corrected for that. No "
        "other model's is put above it.",
        view.result.verdict.uncorrected
        and "Only the ensemble keeps its own score, as it is not chosen for having the highest "
        "score.",
        "Each class is scored against the rest, and each rate has its 95% interval below it.",
        tested_sentence(view.result),
        f"{roc.averaging(view)}: nearer the top left is better, and the diagonal is guessing.",
        "In a confusion matrix the mistakes lie off the diagonal, and a darker cell holds more "
        "of its actual class.",
        summary.resampling.repeats > 1
        and f"Its counts are summed over the {summary.resampling.repeats} repeats.",
        len(summary.classes) > confusion.MOST_WITH_COUNTS
        and f"{advice.table('confusion', view.in_python)} has the counts.",
        f"{advice.table('metrics', view.in_python)} has every model and rate.",
    )
    blocks = {model.name: _of_model(view, model) for model in view.result.complete}
    return [*model_switch(blocks, view.styles, view.final), Paragraph(guide, "muted")]


def _of_model(view: DatasetView, model: ModelResult) -> list[Leaf]:
    blocks: list[Leaf] = [
        Facts([*_facts(view, model)]),
        classes_table(view.result, model, view.styles),
    ]
    matrix = confusion.figure(view, model)
    if view.styles[model.name].is_baseline:
        return [*blocks, matrix]
    predictions = view.predictions(model.name)
    return [*blocks, *_roc(view, model, predictions), matrix, *slider(view, model, predictions)]


def _facts(view: DatasetView, model: ModelResult) -> Iterator[Fact]:
    verdict = view.result.verdict
    title = capitalised(METRICS[verdict.metric].title)
    if model.name in verdict.unranked:
        yield Fact(title, "Not ranked", verdict.unranked[model.name])
        return
    if expected := expected_score(verdict, model.name):
        yield expected
    standing, interval = verdict.standing(model.name), model.intervals.get(verdict.metric)
    bounds = f"95% interval {span(interval.low, interval.high)}" if interval else ""
    yield Fact(f"{title} as measured", score(standing.value), bounds)
    remarks = [
        "recommended" * (model.name == verdict.recommended),
        "" if standing.rank == 1 else "tied with the best" * standing.tied_with_best,
        "worse than the best" * (not standing.tied_with_best),
    ]
    place = f"{standing.rank} of {len(verdict.standings)}"
    yield Fact("Rank", place, ", ".join(filter(None, remarks)))


def _roc(view: DatasetView, model: ModelResult, predictions: Predictions) -> list[Chart]:
    curves, summary = roc_curves(predictions), view.result.summary
    if not curves:
        return []
    areas, caption = roc.hardest_classes(model), roc.by_class_caption(view, model)
    if summary.positive is not None:
        areas, caption = {summary.positive: model.value("auc")}, ""
    lines = [
        Line(
            f"{summary.classes[code]}: AUC {score(area)}",
            class_colour(code) if summary.positive is None else view.styles[model.name].colour,
            x=curves[code][0].round(3).tolist(),
            y=curves[code][1].round(3).tolist(),
            dashes=DASHES[code % 3] if summary.positive is None else "-",
        )
        for code, area in areas.items()
    ]
    return [Chart("ROC curve" + "s" * (len(lines) > 1), *roc.AXES, lines, caption)]
