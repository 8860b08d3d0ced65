"""Place decision surfaces in a figure. Every study that shows a plane uses this."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from samefold.drawing.axes import MOST_IN_KEY, class_key, new_axes, new_figure
from samefold.drawing.labels import labels
from samefold.drawing.palette import SIGNS, class_colour
from samefold.drawing.rasters import Picture
from samefold.studies.surfaces.compute import Surface
from samefold.studies.surfaces.painting import painted, points_alone

PIXELS_PER_INCH = 220
# Inches.
PLANE_HEIGHT, TEXT_LINE, LETTER = 1.85, 0.17, 0.08
SHADING = (
    "The colour shows the predicted class, and is paler where the model is unsure. The black line "
    "is the boundary between the classes."
)


def plane_grid(
    cells: Sequence[tuple[Sequence[str], Surface | None]],
    shows_points: bool,
    columns: int,
    width: float,
) -> Figure:
    """Each surface under its lines of text. Placed by hand: axes would cost more than it does."""
    cell_height = PLANE_HEIGHT + TEXT_LINE * len(cells[0][0]) + 0.08
    height = ceil(len(cells) / columns) * cell_height
    figure = new_figure(width, height)
    for place, (lines, surface) in enumerate(cells):
        row, column = divmod(place, columns)
        left, top = column / columns + 0.005, height - row * cell_height
        for at, text in enumerate(lines, 1):
            weight = "bold" if at < len(lines) else "normal"
            figure.text(left, (top - 0.03 - at * TEXT_LINE) / height, text, size=9.5, weight=weight)
        if surface:
            box = left, (top - cell_height) / height, 1 / columns - 0.02, PLANE_HEIGHT / height
            _place(figure, box, surface, shows_points)
    return figure


def plane_tile(surface: Surface, shows_points: bool, side: float) -> Figure:
    """A square with the features' names and their scales, which are text without axes."""
    figure, line = new_figure(side, side), TEXT_LINE / side
    edge = 1.75 * line
    _place(figure, (edge, edge, 1 - edge, 1 - edge), surface, shows_points)
    first, second = labels(surface.features, int(side / LETTER))
    figure.text((1 + edge) / 2, 0, first, size=8, ha="center", va="bottom")
    figure.text(0, (1 + edge) / 2, second, size=8, rotation=90, va="center")
    style: dict[str, Any] = {"size": 7, "color": "#555555", "ha": "center", "va": "center"}
    for share, text in _ticks(*surface.extent[:2]):
        figure.text(edge + share * (1 - edge), 1.3 * line, text, **style)
    for share, text in _ticks(*surface.extent[2:]):
        figure.text(1.35 * line, edge + share * (1 - edge), text, rotation=90, **style)
    return figure


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round numbers that are clear of the corners, after their shares of the way."""
    shares = {
        at: (at - low) / (high - low)
        for at in MaxNLocator(5, steps=[1, 2, 5]).tick_values(low, high)
    }
    return [
        (share, f"{at:z.6g}".replace("-", "−"))
        for at, share in shares.items()
        if 0.05 < share < 0.95
    ]


def key_of(surface: Surface) -> list[tuple[str, str, str]]:
    classes = enumerate(surface.classes[:MOST_IN_KEY])
    return [(name, class_colour(code), SIGNS[code % len(SIGNS)]) for code, name in classes]


def plane_axes(
    surface: Surface, shows_points: bool, height: float, width: float, is_shaded: bool = True
) -> Axes:
    """With scales, the features' names and a key to the classes."""
    axes = new_axes(height, width)
    first, second = labels(surface.features, int((height - 0.4) / LETTER))
    axes.set(xlim=surface.extent[:2], ylim=surface.extent[2:])
    axes.set_xlabel(first, size=8.5)
    axes.set_ylabel(second, size=8.5)
    axes.tick_params(labelsize=8, length=0)
    axes.locator_params(nbins=4)
    axes.grid(False)
    class_key(axes.figure, surface.classes)
    size = _pixels(width - 0.5, height - 0.5)
    if is_shaded or shows_points:
        image = painted(surface, size, shows_points) if is_shaded else points_alone(surface, size)
        axes.add_artist(Picture(image, axes.bbox))
    return axes


def rows_drawn(surface: Surface, shows_points: bool) -> str:
    is_part = shows_points and len(surface.points) < surface.fitted_rows
    return f"{len(surface.points):,} of the {surface.fitted_rows:,} rows are drawn." * is_part


def _place(figure: Figure, bounds: Sequence[float], surface: Surface, shows_points: bool) -> None:
    box = TransformedBbox(Bbox.from_bounds(*bounds), figure.transFigure)
    size = _pixels(box.width / figure.dpi, box.height / figure.dpi)
    figure.add_artist(Picture(painted(surface, size, shows_points), box))


def _pixels(width: float, height: float) -> tuple[int, int]:
    return round(width * PIXELS_PER_INCH), round(height * PIXELS_PER_INCH)
