"""Pictures of few colours inside a figure. A page holds a hundred decision surfaces."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.image import BboxImage
from matplotlib.transforms import BboxBase
from PIL.Image import Image


class Picture(Artist):
    """Fills a box. An SVG file gets the image as it is, where matplotlib would write it in RGBA."""

    def __init__(self, image: Image, box: BboxBase) -> None:
        super().__init__()
        self.image, self.box = image, box
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        if not hasattr(renderer, "writer"):
            pixels = np.asarray(self.image.convert("RGB"))
            BboxImage(self.box, data=pixels, figure=self.figure).draw(renderer)
            return
        self.image.save(png := io.BytesIO(), "png")
        box = self.box
        place = {"x": box.x0, "y": renderer.height - box.y1, "width": box.width}
        renderer.writer.element(
            "image",
            attrib={
                "xlink:href": f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
            },
            preserveAspectRatio="none",
            **{name: f"{value:.2f}" for name, value in (place | {"height": box.height}).items()},
        )
