"""Each data set's decision surfaces, and for the overview a few that differ."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import matplotlib.figure
import numpy as np

from samefold.drawing.axes import class_key
from samefold.drawing.blocks import Block, Figure, Gallery, Heading, Leaf, Overview, Paragraph
from samefold.drawing.labels import labels
from samefold.drawing.numbers import sentences
from samefold.messages import listing, quoted
from samefold.studies.surfaces.compute import GRID, ONLY, Surface, surfaces_in
from samefold.studies.surfaces.painting import edges
from samefold.studies.surfaces.planes import (
    SHADING,
    key_of,
    plane_axes,
    plane_grid,
    plane_tile,
    rows_drawn,
)
from samefold.studies.view import StudyView

SIDE, COLUMNS, LONGEST_TITLE = 2.5, 4, 32
# In the overview. Beside the tile with the key, they fill one row of the page, or two.
MOST_DATASETS, MODELS_IN_A_ROW, MODELS_IN_TWO_ROWS = 3, 3, 7
GUIDE = (
    "A good boundary follows the shape of the data. Islands around single points are a sign of "
    "overfitting."
)


def draw(view: StudyView) -> list[Block]:
    parts = [part for part in view.by_dataset() if part.finished()]
    if not parts:
        return [*view.failure_notes()]
    overview: list[Leaf] = []
    blocks: list[Block] = [Paragraph(sentences(SHADING, GUIDE, view.on_other_columns()))]
    for part in parts:
        surfaces = {str(task.model): surfaces_in(found)[ONLY] for task, found in part.finished()}
        roles = part.leaders()
        key = _key(part, next(iter(surfaces.values())))
        tiles = {model: _tile(part, model, surfaces[model], roles) for model in surfaces}
        caption = sentences(_refitted(part), _provenance(part))
        blocks += [Heading(str(part.dataset)), Gallery([key, *tiles.values()], "tile", caption)]
        across, up = map(quoted, next(iter(surfaces.values())).features)
        title = sentences(f"Decision surfaces: {across} runs across and {up} up.", _refitted(part))
        part.offer(partial(_all_in_one, part, surfaces), "surfaces", title)
        most = MODELS_IN_A_ROW if len(parts) > 1 else MODELS_IN_TWO_ROWS
        chosen = [tiles[model] for model in _varied(surfaces, list(roles), most)]
        overview.append(Gallery([key, *chosen], "tile", _refitted(part)))
    lead = Paragraph(f"{SHADING} {GUIDE}")
    return [Overview([lead, *overview[:MOST_DATASETS]]), *blocks, *view.failure_notes()]


def _varied(surfaces: Mapping[str, Surface], first: list[str], most: int) -> list[str]:
    """After the `first`, others at even steps from the longest boundary to the shortest."""

    def boundary(model: str) -> int:
        return int(edges(surfaces[model].grid["predicted"].to_numpy().reshape(GRID, GRID)).sum())

    chosen = [model for model in first if model in surfaces]
    others = sorted(
        (model for model in surfaces if model not in chosen), key=boundary, reverse=True
    )
    steps = np.linspace(0, len(others) - 1, min(most - len(chosen), len(others)))
    return chosen + [others[round(step)] for step in steps]


def _key(view: StudyView, surface: Surface) -> Figure:
    """The rows alone, and the classes, which the surfaces have no room for."""
    axes = plane_axes(surface, view.settings.points, SIDE - 0.2, SIDE, is_shaded=False)
    alt = f"The axes and classes of {view.dataset}"
    return view.finish(axes, "plane", str(view.dataset), alt=alt)


def _tile(view: StudyView, model: str, surface: Surface, roles: Mapping[str, str]) -> Figure:
    figure, title = plane_tile(surface, view.settings.points, SIDE), view.title(model)
    alt = f"The decision surface of {title} on {view.dataset}"
    role = f"The {roles[model]} model" if model in roles else ""
    return replace(view.finish(figure, "surfaces", title, role, alt, model), key=key_of(surface))


def _all_in_one(view: StudyView, surfaces: Mapping[str, Surface]) -> matplotlib.figure.Figure:
    titles, first = labels(map(view.title, surfaces), LONGEST_TITLE), next(iter(surfaces.values()))
    cells = [([title], surface) for title, surface in zip(titles, surfaces.values(), strict=True)]
    columns = min(len(cells), COLUMNS)
    grid = plane_grid(cells, view.settings.points, columns, columns * SIDE)
    class_key(grid, first.classes, 6)
    return grid


def _refitted(view: StudyView) -> str:
    """Says so where the drawn models are not the ranked ones."""
    found = view.finished()[0][1]
    pair = listing(map(quoted, surfaces_in(found)[ONLY].features))
    if (columns := found.facts["columns"]) > 2:
        return (
            f"{view.dataset} has {columns:,} features, and each model was refitted on {pair} "
            "alone: these are not the models that were ranked."
        )
    own = [
        view.title(task.model) for task, _ in view.finished() if task.settings["has_own_columns"]
    ]
    return f"Both features are given to {listing(own)} too, unlike in the ranking." if own else ""


def _provenance(view: StudyView) -> str:
    found = view.finished()[0][1]
    facts, surface = found.facts, surfaces_in(found)[ONLY]
    return sentences(
        facts["columns"] > 2
        and not facts["is_named"]
        and "These two features were chosen as they vary least within the classes, relative to "
        "their whole spread (Wilks' lambda).",
        f"Fitted on a sample of {surface.fitted_rows:,} of the {facts['rows']:,} rows."
        if surface.fitted_rows < facts["rows"]
        else f"Fitted on all {facts['rows']:,} rows.",
        rows_drawn(surface, view.settings.points),
    )
