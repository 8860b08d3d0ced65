"""Pictures of few colours inside a figure. A page holds a hundred decision surfaces."""

import base64
import io
import re
from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.transforms import Bbox, BboxBase
from PIL.Image import Image

PLACE = re.compile(r'<g id="(picture_\d+)"/>')

BOX = re.compile(r'preserveAspectRatio="none" x="(\S+)" y="(\S+)" width="(\S+)" height="(\S+)"/>')


class Picture(Artist):
    """Fills a box. While it has a `gid`, it only marks its place in an SVG file."""

    def __init__(self, image: Image, box: BboxBase) -> None:
        super().__init__()
        self.image, self.box, self.element = image, box, ""

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox(self.box.get_points())

    def draw(self, renderer: RendererBase) -> None:
        if self.get_gid() is None:
            pixels = np.asarray(self.image.convert("RGB"))
            BboxImage(self.box, data=pixels, figure=self.figure).draw(renderer)
            return
        renderer.open_group("picture", self.get_gid())
        renderer.close_group("picture")
        self.image.save(png := io.BytesIO(), "png")
        box, height = self.box, renderer.get_canvas_width_height()[1]
        self.element = (
            f'<image xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"'
            f' preserveAspectRatio="none" x="{box.x0:.2f}" y="{height - box.y1:.2f}"'
            f' width="{box.width:.2f}" height="{box.height:.2f}"/>'
        )


def with_pictures(figure: Figure, as_svg: Callable[[], str]) -> str:
    """The SVG text gets each image as it is, where matplotlib would write it in RGBA."""
    artists = [*figure.artists, *(artist for axes in figure.axes for artist in axes.artists)]
    pictures = {f"picture_{at}": art for at, art in enumerate(artists) if isinstance(art, Picture)}
    for name, picture in pictures.items():
        picture.set_gid(name)
    svg = as_svg()
    for picture in pictures.values():
        picture.set(gid=None)
    return PLACE.sub(lambda place: pictures[place[1]].element, svg)


def boxes_in(svg: str) -> list[list[float]]:
    """Each picture's left, top, width and height, in points."""
    return [list(map(float, box)) for box in BOX.findall(svg)]
