"""Fit and predict time against the number of training rows."""

import pandas as pd

from samefold.drawing.axes import legend_below, new_axes, plain_log_ticks
from samefold.drawing.blocks import Block, Figure, Gallery, Overview, Paragraph, Rows, Table
from samefold.drawing.labels import labels
from samefold.drawing.numbers import number, seconds, sentences
from samefold.drawing.palette import model_cell
from samefold.drawing.speed import fastest_and_slowest
from samefold.messages import listing
from samefold.studies.timing.stopwatch import COMPARED_ROWS, PREDICTED_ROWS
from samefold.studies.view import StudyView

WORK = {"fit_seconds": "to fit", "predict_seconds": f"to classify {PREDICTED_ROWS:,} new rows"}
AT_A_SIZE = {
    "fit_seconds": "to fit {:,} rows",
    "predict_seconds": "to classify after a fit on {:,} rows",
}
HOW = (
    "Measured on generated moons with two features, with preprocessing and tuning, on one core, "
    "while no other job ran. On a table with other columns the order can differ."
)


def draw(view: StudyView) -> list[Block]:
    # A model that met the hard stop has a failure, and still the sizes before it.
    measured = view.where(lambda _, found: "timing" in found.tables).findings
    notes = view.where(lambda _, found: "timing" not in found.tables).failure_notes()
    if not measured:
        return [*notes]
    tables = {task.model: found.tables["timing"].set_index("rows") for task, found in measured}
    both = pd.concat(tables, axis=1).sort_index()
    times = {column: pd.DataFrame(both.xs(column, axis=1, level=1)) for column in WORK}
    stopped = [view.title(task.model) for task, found in measured if found.facts["was_stopped"]]
    budget = number(measured[0][0].settings["budget"])
    text = sentences(
        HOW,
        stopped
        and f"A line ends where the next size would take more than {budget} s, as for "
        f"{listing(stopped)}.",
        view.on_other_columns(),
    )
    figures = [_growth(view, times[column], column) for column in WORK]
    lead = Paragraph(
        "These times are for generated data. The steeper a model's line, the more it slows down "
        "as the table grows."
    )
    numbers = [_table(view, times[column], column) for column in WORK]
    return [Overview([lead, Gallery(figures)]), Paragraph(text), *numbers, *notes]


def _growth(view: StudyView, times: pd.DataFrame, column: str) -> Figure:
    """`times` has a row per size and a column per model."""
    axes, title = new_axes(2.6), f"Time {WORK[column]}"
    for model in times.columns:
        axes.plot(times[model].dropna(), marker=view.styles[model].marker, **view.line(model))
    axes.set(xscale="log", yscale="log", xlabel="Training rows", ylabel="Seconds")
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    legend_below(axes.figure, axes.lines, labels(map(view.title, times.columns)), 3)
    reached = times.dropna().index
    rows = COMPARED_ROWS if COMPARED_ROWS in reached else reached[-1]
    by_title = {view.title(model): times[model][rows] for model in times.columns}
    caption = fastest_and_slowest(by_title, AT_A_SIZE[column].format(rows))
    return view.finish(axes, column, title, caption, f"{title} against rows, on logarithmic axes")


def _table(view: StudyView, times: pd.DataFrame, column: str) -> Table:
    header = [f"Time {WORK[column]}", *(f"{rows:,} rows" for rows in times.index)]
    rows: Rows = [
        [model_cell(model, view.styles), *map(seconds, times[model])] for model in times.columns
    ]
    return Table(header, rows)
