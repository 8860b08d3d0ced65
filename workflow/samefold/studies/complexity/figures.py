"""Training and test error against complexity, with the three regions marked."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from samefold.arrays import Floats
from samefold.drawing.axes import THIRD, legend_below, new_axes
from samefold.drawing.blocks import Block, Figure, Gallery, Heading, Paragraph
from samefold.drawing.numbers import capitalised, number, score, sentences
from samefold.studies.captions import TEST, TRAINING, how_measured
from samefold.studies.complexity.compute import BEST, OVERFITTING, UNDERFITTING
from samefold.studies.context import Findings
from samefold.studies.task import Task
from samefold.studies.view import StudyView, not_shown

# Hatching would hide the curves. In grey print, the order and the borders tell the regions apart.
SHADES = {UNDERFITTING: "#d9e8f6", BEST: "#ffffff", OVERFITTING: "#fbe0c8"}
# The share of the axis that one character of a tick's label takes.
CHARACTER = 0.027


# The model's title, the parameter's symbol, and the key of its values in the config.
CURVES = {
    "kernel_scale": ("RBF SVM", "kernel scale", "kernel_scales"),
    "n_neighbors": ("k-nearest neighbours", "k", "neighbours"),
    "max_depth": ("Decision tree", "depth", "depths"),
}
GUIDE = (
    "Each model becomes more flexible from left to right. Where both errors are high, it "
    "underfits. Where the training error is low and the test error has risen, it overfits. The "
    "grey band is one standard error around the test error, and the best region is where that "
    "error is within one standard error of its lowest. The lowest point is slightly optimistic, "
    "because it is the best of many tries."
)


def draw(view: StudyView) -> list[Block]:
    blocks: list[Block] = [Paragraph(GUIDE)] if view.finished() else []
    for part in view.by_dataset():
        blocks.append(Heading(str(part.dataset)))
        if finished := part.finished():
            figures = [_figure(part, task, found) for task, found in finished]
            blocks += [Gallery(figures, caption=how_measured(finished[0][1].facts))]
        blocks += [
            not_shown(CURVES[task.settings["parameter"]][0], found.failure)
            for task, found in part.findings
            if found.failure is not None
        ]
    return blocks


def _figure(view: StudyView, task: Task, found: Findings) -> Figure:
    table, (title, symbol, key) = found.tables["complexity"], CURVES[task.settings["parameter"]]
    values, test, noise = table["value"], table["test_error"], table["standard_error"]
    # The logarithm, with its sign turned where small values make the model flexible.
    x = np.log(values.to_numpy()) * np.sign(values.iloc[-1] - values.iloc[0])
    axes, lowest = new_axes(2.85, THIRD), found.facts["lowest"]
    _shade_regions(axes, x, list(table["region"]))
    axes.fill_between(x, test - noise, test + noise, color=TEST["color"], alpha=0.15, linewidth=0)
    axes.plot(x, table["train_error"], clip_on=False, **TRAINING)
    axes.plot(x, test, clip_on=False, **TEST)
    axes.plot(x[lowest], test[lowest], "*", color="#117733", markersize=12, clip_on=False)
    legend_below(axes.figure, axes.lines, ["Training", "Test", "Lowest"], 3)
    ticks = _spread_out(x, [number(value) for value in values])
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlabel=f"{symbol} (more flexible to the right)", ylim=(0, None))
    axes.set_ylabel(capitalised(table["measure"][0]))
    axes.grid(False)
    if task.recipe and "C" in task.recipe.model.params:
        title += f" with C = {number(task.recipe.model.params['C'])}"
    caption = sentences(
        *_sentences(symbol, table, lowest, found.facts["guessing"]),
        len(table) < len(task.settings["values"])
        and "A k above the rows of the smallest training fold is left out.",
    )
    alt = f"Training and test error of {title} against {symbol}"
    return view.finish(axes, f"complexity_{key}", title, caption, alt)


def _shade_regions(axes: Axes, x: Floats, regions: list[str]) -> None:
    pad = 0.04 * (x[-1] - x[0])
    edges = [x[0] - pad, *((left + right) / 2 for left, right in pairwise(x)), x[-1] + pad]
    for region in dict.fromkeys(regions):
        start, name = regions.index(region), capitalised(region)
        ends = edges[start], edges[start + regions.count(region)]
        axes.axvspan(*ends, facecolor=SHADES[region], edgecolor="#999999", lw=0.6, label=name)
    axes.set_xlim(edges[0], edges[-1])
    tight: dict[str, Any] = {"columnspacing": 1, "handlelength": 1.2, "handletextpad": 0.4}
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, **tight)


def _spread_out(x: Floats, labels: list[str]) -> dict[float, str]:
    """The labels that have room, by their places."""
    kept, free_from = {}, -np.inf
    for place, text in zip(x, labels, strict=True):
        half = (len(text) + 0.5) / 2 * CHARACTER * (x[-1] - x[0])
        if place - half >= free_from:
            kept[float(place)], free_from = text, place + half
    return kept


def _sentences(symbol: str, table: pd.DataFrame, lowest: int, guessing: float) -> Iterator[str]:
    least, first, last = table.iloc[lowest], table.iloc[0], table.iloc[-1]
    best = table["value"][table["region"] == BEST]

    def at(row: "pd.Series[float]") -> str:
        return f"{symbol} = {number(row['value'])}"

    def errors(row: "pd.Series[float]") -> str:
        return f"training {score(row['train_error'])}, test {score(row['test_error'])}"

    yield f"The test error is lowest at {at(least)}, where it is {score(least['test_error'])}."
    if least["test_error"] + 2 * least["standard_error"] >= guessing:
        yield (
            f"That is not clearly below the {score(guessing)} of always predicting one class, so "
            "the regions say little."
        )
        return
    if len(best) > 1:
        yield f"Any {symbol} from {number(best.min())} to {number(best.max())} does about as well."
    if first["region"] == UNDERFITTING:
        yield f"It underfits at {at(first)} ({errors(first)})."
    if last["region"] == OVERFITTING:
        yield f"It overfits at {at(last)} ({errors(last)})."
    elif lowest < len(table) - 1:
        yield f"Even at {at(last)} the test error has not clearly risen ({errors(last)})."
    # No model is more flexible than one that fits every training row, or has k = 1.
    can_go_on = symbol != "k" and last["train_error"] > 0
    if lowest == len(table) - 1 and can_go_on:
        yield "The curve ends there, so a still more flexible model may do better."
