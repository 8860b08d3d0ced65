"""Paint a surface pixel by pixel: the classes' shades, the rows, and above them the boundary.

As a picture it holds no row's coordinates, and costs a fraction of matplotlib's contours.
"""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D
from PIL import Image, ImageDraw
from scipy.ndimage import maximum_filter

from samefold.arrays import Bools, Floats, Ints
from samefold.drawing.palette import CLASS_COLOURS, class_marker
from samefold.studies.surfaces.compute import GRID, Surface

Size = tuple[int, int]

SHADES = np.linspace(0.1, 0.45, 8)
"""How much of a class's colour, from where two classes score the same to where one is certain."""
# The palette holds, for each colour, its shades and then its rows' colour.
PER_COLOUR = len(SHADES) + 1
WHITE = len(CLASS_COLOURS) * PER_COLOUR
INK = WHITE + 1
# Pixels.
BOUNDARY, HALO, RING = 3, 5, 8
MANY_POINTS, SMALL_DOT, LARGE_DOT = 250, 3.2, 4.2


def painted(surface: Surface, size: Size, shows_points: bool) -> Image.Image:
    predicted, lead = _classes(surface, size)
    shade = (lead.clip(0, 0.999) * len(SHADES)).astype(np.uint8)
    image = Image.fromarray((predicted % len(CLASS_COLOURS) * PER_COLOUR + shade).astype(np.uint8))
    if shows_points:
        _paint_points(image, surface)
    pixels, boundary = np.array(image), edges(predicted)
    if "is_support" in surface.points:
        pixels[edges(_enlarged(surface.grid["margin"].to_numpy(), size) > 1)] = INK
    pixels[maximum_filter(boundary, HALO)] = WHITE
    pixels[maximum_filter(boundary, BOUNDARY)] = INK
    return _coloured(Image.fromarray(pixels))


def points_alone(surface: Surface, size: Size) -> Image.Image:
    _paint_points(image := Image.new("L", size, WHITE), surface)
    return _coloured(image)


def _classes(surface: Surface, size: Size) -> tuple[Ints, Floats]:
    """Between two points of the grid, the class changes nearer to the one that is less sure."""
    predicted = surface.grid["predicted"].to_numpy()
    sureness = surface.grid["confidence"].to_numpy() + 1e-3
    winner, lead = np.zeros(size[::-1], np.int64), np.full(size[::-1], -np.inf, np.float32)
    for code in np.unique(predicted):
        own = _enlarged(np.where(predicted == code, sureness, -sureness), size)
        winner[own > lead] = code
        lead = np.maximum(lead, own)
    return winner, np.asarray(lead)


def _enlarged(values: Floats, size: Size) -> Floats:
    grid = Image.fromarray(values.reshape(GRID, GRID)[::-1].astype(np.float32))
    centres = (0.5, 0.5, GRID - 0.5, GRID - 0.5)
    return np.asarray(grid.resize(size, Image.Resampling.BILINEAR, centres))


def edges(regions: Ints | Bools) -> Bools:
    changes = np.zeros(regions.shape, bool)
    changes[1:] = regions[1:] != regions[:-1]
    changes[:, 1:] |= regions[:, 1:] != regions[:, :-1]
    return changes


def _paint_points(image: Image.Image, surface: Surface) -> None:
    """The commonest class first, so that it hides no rare one."""
    points, (left, right, bottom, top) = surface.points, surface.extent
    x = (points["x"].to_numpy() - left) / (right - left) * image.width
    y = (top - points["y"].to_numpy()) / (top - bottom) * image.height
    places, actual = np.column_stack([x, y]), points["actual"].to_numpy()
    pen = ImageDraw.Draw(image)
    for code in np.argsort(-np.bincount(actual), kind="stable").tolist():
        corners = _marker(code, SMALL_DOT if len(points) > MANY_POINTS else LARGE_DOT)
        colour = (code % len(CLASS_COLOURS) + 1) * PER_COLOUR - 1
        for outline in (places[actual == code, None].round() + corners).reshape(-1, corners.size):
            pen.polygon(outline.tolist(), colour)
    if "is_support" in points:
        for across, down in places[points["is_support"].to_numpy()].round().tolist():
            pen.ellipse((across - RING, down - RING, across + RING, down + RING), outline=INK)


def _marker(code: int, radius: float) -> Floats:
    """The corners of the class's marker in the key, about its centre."""
    marker = MarkerStyle(class_marker(code))
    outline = marker.get_path().to_polygons(
        marker.get_transform() + Affine2D().scale(2 * radius, -2 * radius)
    )
    return np.asarray(outline[0]).round()


def _coloured(image: Image.Image) -> Image.Image:
    colours = np.array([to_rgb(colour) for colour in CLASS_COLOURS])[:, None]
    shades = np.hstack([1 - SHADES[:, None] * (1 - colours), 0.85 * colours]).reshape(-1, 3)
    palette = np.vstack([shades, (1, 1, 1), (0.1, 0.1, 0.1)])
    image.putpalette((255 * palette).round().astype(np.uint8).tobytes())
    return image
