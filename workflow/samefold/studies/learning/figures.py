"""Learning curves, and whether more rows would still help."""

from math import ceil
from textwrap import wrap

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from samefold.drawing.axes import HALF, legend_below, new_figure, row_axes
from samefold.drawing.blocks import Block, Figure, Gallery, Heading, Paragraph
from samefold.drawing.labels import labels
from samefold.drawing.numbers import capitalised, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.messages import listing
from samefold.studies.captions import TEST, TRAINING, how_measured
from samefold.studies.learning import captions
from samefold.studies.view import StudyView

COLUMNS = 3
MOST_TICKS = 4
TITLE_LINE = 19
GUIDE = (
    "Each model is trained on more and more rows, and always tested on the same rows. If its "
    "test score is still improving at the right end, more data would probably help. Where "
    "training and test scores have met, more rows will do little, and only another model or "
    "better features can."
)


def draw(view: StudyView) -> list[Block]:
    view = view.where(lambda _, found: found.tables or found.failure)
    blocks: list[Block] = [Paragraph(GUIDE)] if view.finished() else []
    for part in view.by_dataset():
        figures = _of_dataset(part) if part.finished() else []
        blocks += [Heading(str(part.dataset)), *figures, *part.failure_notes()]
    return blocks


def _of_dataset(view: StudyView) -> list[Block]:
    task, example = view.finished()[0]
    facts, margin = example.facts, task.settings["margin"]
    curves = {str(task.model): found for task, found in view.final_first()}
    titled = {view.title(model): found for model, found in curves.items()}
    left_out = view.left_out()
    roles = view.leaders().items()
    text = sentences(
        *(f"{view.title(name)} is the {role} model." for name, role in roles if name in curves),
        how_measured(facts),
        "A smaller training set keeps the latest rows."
        if facts["method"] == "time"
        else facts["is_grouped"] and "A smaller training set has fewer groups.",
        left_out and f"These have no curve: {listing(left_out)}.",
    )
    figures = [
        _curves(view, curves, captions.of_curves(titled)),
        _gains(view, curves, margin, captions.of_gains(titled, margin)),
    ]
    final = view.title(view.final) if view.final in curves else None
    return [Paragraph(captions.answer(titled, margin, final)), Gallery(figures, caption=text)]


def _curves(view: StudyView, curves: captions.Curves, caption: str) -> Figure:
    """Placed by hand: a layout engine takes longer than the drawing."""
    tables = {model: found.tables["learning"] for model, found in curves.items()}
    every = pd.concat(tables.values())
    columns = min(COLUMNS, len(tables))
    rows = ceil(len(tables) / columns)
    plot_height, gap, foot, head = 0.75 if rows > 1 else 1.8, 0.42, 0.45, 0.36
    height = rows * (plot_height + gap) - gap + foot + head
    figure = new_figure(HALF, height)
    edges = {"left": 0.13, "right": 0.98, "bottom": foot / height, "top": 1 - head / height}
    grid = figure.add_gridspec(rows, columns, hspace=gap / plot_height, wspace=0.1, **edges)
    sizes = np.unique(every["rows"])
    ticks = sizes[:: -ceil(len(sizes) / (MOST_TICKS if sizes[-1] < 1000 else 2))]
    low, high = every[["train", "test"]].min().min(), every[["train", "test"]].max().max()
    pad = 0.08 * (high - low) or 0.01
    titles = labels(map(view.title, tables), 2 * TITLE_LINE)
    for place, (model, table) in enumerate(tables.items()):
        axes = figure.add_subplot(grid[place], xscale="log")
        coloured = {**TEST, "color": view.styles[model].colour}
        axes.plot(table["rows"], table["train"], **TRAINING)
        axes.plot(table["rows"], table["test"], **coloured)
        axes.set_title(_in_two_lines(titles[place]), size=8.5, pad=3, linespacing=1)
        axes.set(xlim=(sizes[0] / 1.3, sizes[-1] * 1.3), ylim=(low - pad, high + pad))
        axes.set_xticks(ticks, [f"{size:,.0f}" for size in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.locator_params("y", nbins=3)
        is_last = place + columns >= len(tables)
        axes.tick_params(labelleft=place % columns == 0, labelbottom=is_last, labelsize=8, pad=0)
    metric = capitalised(METRICS[every["metric"].iloc[0]].title)
    figure.supylabel(metric, size=9.5, x=0.005)
    figure.supxlabel("Training rows", size=9.5, y=0.03 / height)
    lines = [Line2D([], [], **style) for style in (TRAINING, TEST)]
    legend_below(figure, lines, ["Training", "Test"])
    return view.finish(figure, "learning", f"{metric} against training rows", caption)


def _in_two_lines(title: str) -> str:
    lines = wrap(title, TITLE_LINE)
    return "\n".join(lines if len(lines) <= 2 else (title[:TITLE_LINE], title[TITLE_LINE:]))


def _gains(view: StudyView, curves: captions.Curves, margin: float, caption: str) -> Figure:
    axes = row_axes([view.title(model) for model in curves], 0.26)
    axes.axvspan(0, margin, color="#e6e6e6", linewidth=0)
    axes.axvline(0, color="#555555", linewidth=0.8)
    for row, (model, found) in enumerate(curves.items()):
        gain, style = found.tables["learning_gain"].iloc[0], view.styles[model]
        axes.plot([gain["gain_low"], gain["gain_high"]], [row, row], color=style.colour)
        axes.plot(gain["gain"], row, color=style.colour, marker=style.marker, markersize=5)
    axes.set_xlabel("Gain, with 95% interval")
    axes.locator_params("x", nbins=4)
    axes.grid(False, axis="y")
    return view.finish(axes, "learning_gain", "What the last doubling gained", caption)
