"""A model's confusion matrix."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from samefold.arrays import Ints
from samefold.drawing.axes import new_figure
from samefold.drawing.blocks import Figure
from samefold.drawing.labels import labels
from samefold.drawing.numbers import sentences
from samefold.evaluation.counts import ratio
from samefold.evaluation.results import ModelResult
from samefold.messages import listing
from samefold.report.panels.view import DatasetView
from samefold.report.weighing import WEIGHTED_COUNTS

MOST_FOR_A_SMALL_ONE = 4
MOST_WITH_COUNTS = 20
MOST_WITH_NAMES = 30
MOST_NAMED_ERRORS = 2
INCHES_PER_LETTER = 0.072
DARKEST = 0.55


def figure(view: DatasetView, model: ModelResult) -> Figure:
    """Every model has one, so it does without ticks and a layout engine, which are slow."""
    scored = np.array(model.scored_confusion)
    counts, classes = scored.round().astype(np.int64), view.result.summary.classes
    names = labels(classes, 22) if len(classes) <= MOST_WITH_NAMES else []
    side = 2.4 if len(classes) <= MOST_FOR_A_SMALL_ONE else 3.6
    widest = INCHES_PER_LETTER * max(map(len, names), default=0)
    is_upright = widest < side / len(classes)
    left, bottom = 0.36 + widest, 0.45 if is_upright else 0.42 + 0.72 * widest
    width, height = left + side + 0.08, bottom + side + 0.05
    drawing = new_figure(width, height)
    axes = drawing.add_axes((left / width, bottom / height, side / width, side / height))
    axes.set_axis_off()
    shares = np.nan_to_num(ratio(scored, scored.sum(axis=1, keepdims=True)))
    ink = 1 - np.array(to_rgb(view.styles[model.name].colour))
    axes.imshow(1 - (0.04 + DARKEST * shares[..., None]) * ink, interpolation="none")
    gap = 0.06 * len(classes) / side
    under: dict[str, Any] = {"ha": "center"}
    if not is_upright:
        under = {"ha": "right", "rotation": 45, "rotation_mode": "anchor"}
    for code, name in enumerate(names):
        axes.text(-0.5 - gap, code, name, size=8.5, ha="right", va="center")
        axes.text(code, len(classes) - 0.5 + gap, name, size=8.5, va="top", **under)
    drawing.text((left + side / 2) / width, 0.04 / height, "Predicted", ha="center", va="bottom")
    drawing.text(0.04 / width, (bottom + side / 2) / height, "Actual", rotation=90, va="center")
    if len(classes) <= MOST_WITH_COUNTS:
        size = min(11, 100 * side / len(classes) / len(f"{counts.max():,}"))
        for (row, column), count in np.ndenumerate(counts):
            if count or len(classes) <= MOST_FOR_A_SMALL_ONE:
                axes.text(column, row, f"{count:,}", ha="center", va="center", size=size, color="k")
    right = f"{np.trace(counts):,} of {counts.sum():,} predictions are right"
    if model.weighted_confusion:
        right = (
            f"With the weights, {np.trace(scored) / scored.sum():.0%} of the predictions are right"
        )
    caption = sentences(
        f"{right}.",
        _commonest_errors(counts, view.quoted_classes),
        model.weighted_confusion and WEIGHTED_COUNTS,
    )
    alt = f"Confusion matrix of {view.title(model.name)}: {right}"
    return view.finish(drawing, "confusion", "Confusion matrix", caption, alt, model.name)


def _commonest_errors(counts: Ints, classes: list[str]) -> str:
    errors = counts - np.diag(np.diag(counts))
    cells = np.argwhere(errors == errors.max())
    if not errors.any() or len(cells) > MOST_NAMED_ERRORS:
        return ""
    taken = listing(f"{classes[actual]} for {classes[predicted]}" for actual, predicted in cells)
    return f"Most often it mistakes {taken} ({errors.max():,}{' each' * (len(cells) > 1)})."
