"""The sweeps on a configured data set, or those of one family on generated data."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from samefold.drawing.axes import HALF, THIRD, class_key, legend_below, row_axes
from samefold.drawing.blocks import Block, Details, Figure, Gallery, Heading, Leaf, Paragraph, Step
from samefold.drawing.labels import labels
from samefold.drawing.numbers import capitalised, score, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.models.catalogue import kind_of
from samefold.studies.captions import TEST, TRAINING, how_measured
from samefold.studies.context import Findings
from samefold.studies.surfaces.compute import NO_PLANE, surfaces_in
from samefold.studies.surfaces.planes import key_of, plane_grid
from samefold.studies.sweeps import captions
from samefold.studies.sweeps.built_in import BUILT_INS, CREDIT, FAMILIES
from samefold.studies.sweeps.compute import CROSS_VALIDATED, DRAWN, scores_of
from samefold.studies.task import Task
from samefold.studies.view import Found, StudyView, not_shown

COLUMNS = 2
PER_FIGURE = 6
LONGEST_SETTING = 24


def draw(view: StudyView) -> list[Block]:
    (view,) = view.by_dataset()
    if view.dataset is not None:
        heading = f"On {view.dataset}"
        sweeps = [(task, _on_dataset(view, task, found)) for task, found in view.findings]
    else:
        heading = FAMILIES[view.findings[0][0].panel].title
        by_sweep = groupby(view.findings, lambda item: item[0].settings["sweep"])
        pairs = [list(pair) for _, pair in by_sweep]
        sweeps = [(pair[0][0], _on_generated(view, pair)) for pair in pairs]
    # What the user has written down is shown, and what came unasked is folded.
    shown = [task for task, _ in sweeps if not task.settings["is_built_in"]] or [sweeps[0][0]]
    blocks: list[Block] = [Heading(heading)]
    for task, leaves in sweeps:
        blocks += leaves if task in shown else [Details(_title(view, task), leaves)]
    return blocks


def _title(view: StudyView, task: Task) -> str:
    assert task.recipe is not None
    name, model = task.settings["sweep"], task.recipe.model
    if task.settings["is_built_in"]:
        return BUILT_INS[name].title
    return (
        f"{name} of {view.title(model.name) if model.name in view.styles else kind_of(model).title}"
    )


def _on_generated(view: StudyView, pair: Found) -> list[Leaf]:
    sweep = BUILT_INS[pair[0][0].settings["sweep"]]
    figures, notes, guide = [], [], ""
    for task, found in pair:
        source = task.settings["source"]["title"]
        if found.failure is not None or not surfaces_in(found):
            notes.append(not_shown(source, found.failure or "No setting could be fitted."))
            continue
        what = f"sweep_{sweep.name}_{task.settings['classes']}_classes"
        title = f"{sweep.title}: {source}"
        figures += _surfaces(view, found, what, title, captions.of_generated(found))
        guide = captions.guide(found, view.settings.points)
    caption = sentences(guide, sweep.follows_lecture and f"The settings follow {CREDIT}.")
    return [Paragraph(sweep.explanation), Gallery(figures, caption=caption), *notes]


def _on_dataset(view: StudyView, task: Task, found: Findings) -> list[Leaf]:
    title, name, points = _title(view, task), task.settings["sweep"], view.settings.points
    if not found.tables:
        return [not_shown(title, found.failure)]
    what, model = f"own_sweep_{name}", task.model
    opening = f"Only {name} changes. The model's other settings stay the same, and none is tuned."
    if task.settings["is_built_in"]:
        what, model, opening = f"sweep_{name}", None, BUILT_INS[name].explanation
    figures = [_scores(view, found, f"{what}_scores", title, model)]
    if found.failure is not None:
        text = f"The sweep ended early, so any later values are missing. {found.failure}"
    elif surfaces_in(found):
        caption, text = captions.of_plane(found, points), captions.guide(found, points)
        figures += _surfaces(view, found, what, f"{title}: surfaces", caption, model)
    else:
        text = captions.of_plane(found, points) if "test_rows" in found.facts else NO_PLANE
    caption = sentences(how_measured(found.facts), text)
    return [Paragraph(opening), Gallery(figures, caption=caption)]


def _surfaces(
    view: StudyView, found: Findings, what: str, title: str, caption: str, model: str | None = None
) -> list[Figure]:
    """A long sweep goes on in further figures."""
    table, surfaces = scores_of(found, DRAWN), surfaces_in(found)
    first, metric = next(iter(surfaces.values())), METRICS[table["metric"][0]].title
    cells, steps = [], []
    for name, row in zip(_settings(table), table.to_dict("records"), strict=True):
        scores = f"training {score(row['train'])}, test {score(row['test'])}"
        surface = surfaces.get(row["setting"])
        cells.append(([name, scores if surface else "not fitted"], surface))
        steps.append(Step(row["setting"], metric, row["train"], row["test"]) if surface else None)
    figures = []
    for part, start in enumerate(range(0, len(cells), PER_FIGURE), 1):
        shown = slice(start, start + PER_FIGURE)
        grid = plane_grid(cells[shown], view.settings.points, COLUMNS, HALF)
        class_key(grid, first.classes, 4)
        words = (f"{what}_{part}", f"{title}, continued", "") if start else (what, title, caption)
        figure = view.finish(grid, *words, f"Decision surfaces. {title}", model)
        if len(own := list(filter(None, steps[shown]))) > 1:
            figure = replace(figure, steps=own, key=key_of(first))
        figures.append(figure)
    return figures


def _scores(view: StudyView, found: Findings, what: str, title: str, model: str | None) -> Figure:
    """A row per setting, as values can be words or lists."""
    table = scores_of(found, CROSS_VALIDATED)
    axes, rows = row_axes(_settings(table), 0.28, THIRD), np.arange(len(table))
    axes.hlines(rows, table["ci_low"], table["ci_high"], color=TEST["color"], linewidth=1.2)
    dots: dict[str, Any] = {"linestyle": "", "markersize": 5.5}
    axes.plot(table["train"], rows - 0.2, **TRAINING | dots)
    axes.plot(table["test"], rows, **TEST | dots)
    axes.set_xlabel(capitalised(METRICS[table["metric"][0]].title))
    axes.locator_params("x", nbins=4)
    legend_below(axes.figure, axes.lines, ["Training", "Test, with 95% interval"])
    alt = f"Training and test scores. {title}"
    return view.finish(axes, what, title, captions.of_folds(found), alt, model)


def _settings(table: pd.DataFrame) -> list[str]:
    """Where room is short the parameter's name goes first, as the title has it too."""
    settings = table["setting"]
    if settings.str.len().max() > LONGEST_SETTING:
        settings = settings.str.removeprefix(f"{table['sweep'][0]} = ")
    return labels(settings, LONGEST_SETTING)
