"""ROC and precision-recall curves of all models together."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from matplotlib.axes import Axes

from samefold.drawing.axes import legend_below, new_axes
from samefold.drawing.blocks import Block, Figure, Gallery, Paragraph
from samefold.drawing.labels import LONGEST_LABEL, labels
from samefold.drawing.numbers import score, sentences
from samefold.drawing.palette import DASHES, GREY, class_colour
from samefold.evaluation.curves import curve_weights, rankings_of, roc_curves
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.thresholds import precision_recall_curve
from samefold.messages import listing
from samefold.report.panels import roc
from samefold.report.panels.roc import Curve
from samefold.report.panels.view import DatasetView


def draw(view: DatasetView) -> list[Block]:
    models = [model for model in view.result.complete if not view.styles[model.name].is_baseline]
    curves, precision, guessing = {}, {}, 0.0
    for model in models:
        predictions = view.predictions(model.name)
        if found := roc_curves(predictions):
            curves[model.name] = found
            if (curve := precision_recall_curve(predictions)) is not None:
                precision[model.name], guessing = curve, guessing or _positive_share(predictions)
    figures = []
    if curves:
        figures.append(_roc(view, {name: found[None] for name, found in curves.items()}))
    if precision:
        figures.append(_precision_recall(view, precision, guessing))
    elif view.subject.name in curves:
        figures.append(_roc_by_class(view, curves[view.subject.name]))
    blocks: list[Block] = [Gallery(figures)] if figures else []
    if without := [model for model in models if model.name not in curves]:
        reasons = (f"{view.title(item.name)} ({item.overall('auc').note})" for item in without)
        blocks.append(Paragraph(f"There is no curve for {listing(reasons)}.", "muted"))
    return blocks


def _positive_share(predictions: Predictions) -> float:
    """Over the folds that have a curve, as the curves are averaged."""
    rankings = [x for x in rankings_of(predictions, [predictions.positive or 0]) if x.is_defined]
    shares = [each.tp[-1] / (each.tp[-1] + each.fp[-1]) for each in rankings]
    return fmean(shares, curve_weights(predictions, rankings).tolist())


def _unit_square(names: tuple[str, str], guide: tuple[float, float] = (0, 1)) -> Axes:
    """With a dotted line between these heights."""
    axes = new_axes(3.6)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=names[0], ylabel=names[1])
    axes.plot([0, 1], guide, ":", color=GREY, linewidth=1)
    return axes


def _overlay(view: DatasetView, axes: Axes, curves: Mapping[str, Curve], metric: str) -> str:
    """The subject is on top, and the sentence that is returned says so."""
    values, subject = (
        {model.name: model.value(metric) for model in view.result.complete},
        view.subject,
    )
    lines = []
    for place, (name, curve) in enumerate(curves.items()):
        style: dict[str, Any] = view.line(name) | {
            "zorder": 100 - place / len(curves),
            "linewidth": 1.1,
        }
        if name == subject.name:
            style |= {"zorder": 101, "linewidth": 2.6, "linestyle": "-"}
        lines += axes.plot(*curve, **style)
    # Many titles must fit in two columns.
    titles = labels(map(view.title, curves), 24 if len(curves) > 6 else LONGEST_LABEL)
    keys = [f"{title} {score(values[name])}" for title, name in zip(titles, curves, strict=True)]
    legend_below(axes.figure, lines, keys)
    is_told = subject.name in curves and len(curves) > 1
    return f"The thick line is {view.title(subject.name)}." * is_told


def _positive(view: DatasetView) -> str:
    return view.quoted_classes[view.result.summary.positive or 0]


def _roc(view: DatasetView, scored: Mapping[str, Curve]) -> Figure:
    axes = _unit_square(roc.AXES)
    classes = f", with {_positive(view)} as the positive class"
    if view.result.summary.positive is None:
        classes = ", averaged over the classes, each against the rest"
    caption = sentences(
        f"{roc.averaging(view)}{classes}. The key gives the area under each, the AUC. Look for a "
        "curve near the top left; the dotted diagonal is guessing.",
        _overlay(view, axes, scored, "auc"),
    )
    return view.finish(axes, "roc", "ROC curves", caption, f"ROC curves on {view.dataset}")


def _roc_by_class(view: DatasetView, curves: Mapping[int | None, Curve]) -> Figure:
    areas, classes = roc.hardest_classes(view.subject), view.result.summary.classes
    axes = _unit_square(roc.AXES)
    lines = [
        axes.plot(*curves[code], color=class_colour(code), linestyle=DASHES[code % 3])[0]
        for code in areas
    ]
    names = labels(classes, 24)
    legend_below(axes.figure, lines, [f"{names[code]}: {score(areas[code])}" for code in areas])
    title = f"ROC curves by class: {view.title(view.subject.name)}"
    return view.finish(axes, "roc_by_class", title, roc.by_class_caption(view, view.subject))


def _precision_recall(view: DatasetView, scored: Mapping[str, Curve], share: float) -> Figure:
    axes = _unit_square(("Sensitivity (recall)", "PPV (precision)"), (share, share))
    caption = sentences(
        f"{roc.averaging(view)}, and the key gives its average precision. Look for a curve near "
        f"the top right. Guessing gives about {score(share)}, the share of {_positive(view)} in "
        "those rows (dotted).",
        _overlay(view, axes, scored, "average_precision"),
    )
    alt = f"Precision-recall curves on {view.dataset}"
    return view.finish(axes, "precision_recall", "Precision and recall", caption, alt)
