"""The surface on the best pair of features, beside that on the worst."""

from typing import Any

from samefold.drawing.axes import HALF
from samefold.drawing.blocks import Block, Figure, Gallery
from samefold.drawing.numbers import capitalised, score, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.messages import quoted
from samefold.studies.captions import on_folds
from samefold.studies.context import Findings
from samefold.studies.surfaces.compute import Surface, surfaces_in
from samefold.studies.surfaces.planes import plane_axes, rows_drawn
from samefold.studies.task import Task
from samefold.studies.view import StudyView


def block(view: StudyView, task: Task, found: Findings) -> Block:
    facts = found.facts
    table, surfaces = found.tables["feature_pairs"], surfaces_in(found)
    best, worst = (table[table["role"] == role].iloc[0] for role in ("best", "worst"))
    tried = f"All {len(table)} pairs of numeric features were tried"
    if len(table) < facts["pairs"]:
        tried = (
            f"Of {facts['pairs']:,} pairs of numeric features, {len(table)} with the most and the "
            "least joint information were tried"
        )
    # Of the scores as the figures' titles print them.
    cost = abs(round(best["score"], 3) - round(worst["score"], 3))
    caption = sentences(
        f"{view.title(task.model)}, fitted on two features at a time.",
        f"Choosing {_pair(worst)} in place of {_pair(best)} costs {score(cost)} in "
        f"{METRICS[best['metric']].title}."
        if cost > 0
        else "Every pair scores the same, so they are ordered by their joint information.",
        f"With all its {facts['columns']:,} features it scores {score(best['score_with_all'])}.",
        f"{tried}, on {on_folds(facts)}.",
        "The two were picked by these scores, which exaggerates the difference between them.",
        rows_drawn(surfaces["best"], view.settings.points),
    )
    figures = [_plane(view, surfaces[row["role"]], row) for row in (best, worst)]
    return Gallery(figures, caption=caption)


def _pair(row: Any) -> str:
    return f"{quoted(row['first'])} and {quoted(row['second'])}"


def _plane(view: StudyView, surface: Surface, row: Any) -> Figure:
    axes = plane_axes(surface, view.settings.points, 3.3, HALF)
    title = capitalised(f"{row['role']} pair: {METRICS[row['metric']].title} {score(row['score'])}")
    return view.finish(
        axes, f"{row['role']}_pair", title, "", f"The decision surface on {_pair(row)}"
    )
