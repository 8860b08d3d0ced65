"""Each data set's decision surfaces, and for the overview a few that differ."""

from collections.abc import Mapping

import numpy as np

from samefold.drawing.blocks import Block, Figure, Gallery, Heading, Leaf, Overview, Paragraph
from samefold.drawing.numbers import sentences
from samefold.messages import listing, quoted
from samefold.studies.surfaces.compute import GRID, ONLY, Surface, surfaces_in
from samefold.studies.surfaces.painting import edges
from samefold.studies.surfaces.planes import SHADING, plane_axes, plane_tile, rows_drawn
from samefold.studies.view import StudyView

SIDE = 2.5
# In the overview. Beside the tile with the key, they fill one row of the page, or two.
MOST_DATASETS, MODELS_IN_A_ROW, MODELS_IN_TWO_ROWS = 3, 3, 7
GUIDE = (
    "Look for a boundary that follows the shape of the data; islands around single points are "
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
    """The scales and the classes, which the surfaces have no room for."""
    axes = plane_axes(surface, view.settings.points, SIDE - 0.2, SIDE, is_shaded=False)
    alt = f"The axes and classes of {view.dataset}"
    return view.finish(axes, "plane", str(view.dataset), alt=alt)


def _tile(view: StudyView, model: str, surface: Surface, roles: Mapping[str, str]) -> Figure:
    figure, title = plane_tile(surface, view.settings.points, SIDE), view.title(model)
    alt = f"The decision surface of {title} on {view.dataset}"
    role = f"The {roles[model]} model" if model in roles else ""
    return view.finish(figure, "surfaces", title, role, alt, model)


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
        and "On that pair the class means lie furthest apart.",
        f"Fitted on a sample of {surface.fitted_rows:,} of the {facts['rows']:,} rows."
        if surface.fitted_rows < facts["rows"]
        else f"Fitted on all {facts['rows']:,} rows.",
        rows_drawn(surface, view.settings.points),
    )
