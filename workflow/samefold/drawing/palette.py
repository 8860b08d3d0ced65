"""One style per model throughout the report. Colour is never the only difference between two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from samefold.config import ModelSpec
from samefold.drawing.blocks import Cell, Leaf, Option, Switch
from samefold.evaluation.results import titles_of

# The first 13 are Paul Tol's, for readers with colour blindness. The others fill their gaps.
MODEL_COLOURS = (
    *("#332288", "#CC6677", "#117733", "#33BBEE", "#882255", "#EE7733", "#0077BB"),
    *("#999933", "#AA4499", "#44AA99", "#CC3311", "#DDAA33", "#222222"),
    *("#EE3377", "#6699CC", "#664400", "#66BB44", "#8866DD", "#225555", "#EE99AA"),
)
# The first 7 are Okabe and Ito's.
CLASS_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A900"),
    *(MODEL_COLOURS[index] for index in (0, 4, 12, 2, 1)),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
SIGNS = "●■▲◆▼✚✖"
"""The markers, as letters."""
DASHES = ("-", "--", "-.", ":")
GREY = "#888888"


@dataclass(frozen=True)
class ModelStyle:
    title: str
    colour: str
    marker: str
    dashes: str
    is_baseline: bool = False


def model_styles(models: Sequence[ModelSpec]) -> dict[str, ModelStyle]:
    titles = titles_of(models)
    styles = {model.name: ModelStyle(titles[model.name], GREY, "o", ":", True) for model in models}
    for index, model in enumerate(model for model in models if model.kind != "baseline"):
        styles[model.name] = ModelStyle(
            titles[model.name],
            MODEL_COLOURS[index % len(MODEL_COLOURS)],
            MARKERS[index % len(MARKERS)],
            DASHES[index % 3],
        )
    return styles


def class_colour(code: int) -> str:
    return CLASS_COLOURS[code % len(CLASS_COLOURS)]


def class_marker(code: int) -> str:
    return MARKERS[code % len(MARKERS)]


Styles = Mapping[str, ModelStyle]


def titles_in(styles: Styles) -> dict[str, str]:
    return {name: style.title for name, style in styles.items()}


def model_cell(name: str, styles: Styles) -> Cell:
    style = styles[name]
    return Cell(style.title, colour=style.colour, hint=name)


def model_switch(
    blocks: Mapping[str, list[Leaf]], styles: Styles, final: str | None
) -> list[Switch]:
    """It opens on the final model. A model without blocks is not offered."""
    names = [name for name in blocks if blocks[name]]
    options = [
        Option(name, styles[name].title, styles[name].colour, blocks[name]) for name in names
    ]
    return [Switch(options, min(names, key=lambda name: name != final))] if names else []
