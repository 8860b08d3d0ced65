"""Draw figures in one style, and turn them into blocks of the page."""

import base64
import io
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import matplotlib.figure
import matplotlib.style
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from samefold.config import Figures
from samefold.drawing.blocks import Figure
from samefold.drawing.labels import SHORTENED
from samefold.drawing.palette import Styles
from samefold.drawing.rasters import with_pictures
from samefold.naming import file_stem, printable

RASTER_DPI = 130
FILE_DPI = 200
KEY_POINTS = 7.5
INCHES_PER_LETTER = 0.095
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
THEME = {
    **sns.axes_style("whitegrid"),
    **sns.plotting_context("paper", font_scale=1.1),
    # The browser then draws the text, in any script, and `$10_$20` is no formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    # Text is measured as wide as a browser draws it.
    "text.hinting": "no_hinting",
    "svg.hashsalt": "samefold",
    "font.sans-serif": ["DejaVu Sans"],
    "grid.color": "#e6e6e6",
    "axes.edgecolor": "#bbbbbb",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "figure.constrained_layout.h_pad": 0.06,
}


@contextmanager
def themed() -> Iterator[None]:
    """A notebook's own settings neither reach the figures nor are changed by them."""
    with matplotlib.style.context(["default", THEME]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        token = SHORTENED.set({})
        try:
            yield
        finally:
            SHORTENED.reset(token)


@dataclass(frozen=True)
class Offer:
    """A figure that Python can have as matplotlib's own object."""

    name: str
    model: str | None
    title: str
    draw: Callable[[], matplotlib.figure.Figure]
    shortened: dict[str, str] = field(default_factory=dict)

    def figure(self) -> matplotlib.figure.Figure:
        """With the title that the page would set above it."""
        with themed():
            SHORTENED.get().update(self.shortened)
            figure = self.draw()
            letters = int(_laid_out(figure).width / INCHES_PER_LETTER)
            title = textwrap.fill(printable(self.title), letters)
            figure.text(0.01, 1.01, title, size=10.5, weight="bold", va="bottom")
            figure.set_dpi(RASTER_DPI)
            figure.draw_without_rendering()  # Ticks are made when they are first drawn.
        return figure


def with_model(title: str, model: str | None) -> str:
    """The page names the model above its figures."""
    return f"{title}: {model}" if model and model not in title else title


_OFFERS: ContextVar[list[Offer]] = ContextVar("offers")


@contextmanager
def collecting() -> Iterator[list[Offer]]:
    """Panels that are drawn meanwhile hand over their figures, and save none."""
    token = _OFFERS.set(offers := list[Offer]())
    try:
        yield offers
    finally:
        _OFFERS.reset(token)


@dataclass(frozen=True)
class Canvas:
    """All that a panel may know of the config. Other settings would not redraw it."""

    styles: Styles
    settings: Figures
    dataset: str | None
    """The data set that the figures are of, if it is one."""

    def title(self, model: str | None) -> str:
        return self.styles[model].title if model and model in self.styles else str(model)

    def line(self, model: str) -> dict[str, Any]:
        """Arguments of `Axes.plot` for a model's curve."""
        style = self.styles[model]
        return {"color": style.colour, "linestyle": style.dashes, "linewidth": 1.4}

    def offer(
        self,
        draw: Callable[[], matplotlib.figure.Figure],
        what: str,
        title: str,
        model: str | None = None,
    ) -> bool:
        """Hand a figure to whoever is `collecting`, and say whether anyone is."""
        if (offers := _OFFERS.get(None)) is not None:
            offers.append(
                Offer(
                    what,
                    model,
                    with_model(title, model and self.title(model)),
                    draw,
                    SHORTENED.get({}),
                )
            )
        return offers is not None

    def finish(
        self,
        drawing: Axes | matplotlib.figure.Figure,
        what: str,
        title: str,
        caption: str = "",
        alt: str = "",
        model: str | None = None,
    ) -> Figure:
        """`what` names the file, together with the data set and the model."""
        figure = drawing.get_figure(root=True)
        assert figure is not None
        name = ".".join(file_stem(part) for part in (self.dataset, what, model) if part)
        if self.offer(lambda: figure, what, title, model):
            return Figure(name, "", alt or title, title, caption, self.dataset, model)
        box = _laid_out(figure)
        svg = with_pictures(figure, lambda: _saved(figure, box, "svg", RASTER_DPI).decode())
        files = {
            str(form): base64.b64encode(_saved(figure, box, form, FILE_DPI)).decode()
            for form in self.settings.formats
            if form != "svg"
        }
        return Figure(name, svg, alt or title, title, caption, self.dataset, model, files)


def _laid_out(figure: matplotlib.figure.Figure) -> Bbox:
    """The inches to save: the figure and its legends. Left to `savefig`, this would draw twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    boxes = [figure.bbox, *(legend.get_window_extent() for legend in figure.legends)]
    box = Bbox.union(boxes)
    if key := _key(figure, letters=int(box.width / figure.dpi * 72 / (0.62 * KEY_POINTS))):
        x, y = figure.transFigure.inverted().transform((box.x0 + 4, box.y0 - 4))
        text = figure.text(x, y, key, size=KEY_POINTS, color="#444444", va="top")
        box = Bbox.union([box, text.get_window_extent().padded(4)])
    return box.transformed(figure.dpi_scale_trans.inverted()).frozen()


def _key(figure: matplotlib.figure.Figure, letters: int) -> str:
    """The whole names behind its shortened labels. It is in the figure, whose file travels."""
    if not (shortened := SHORTENED.get({})):
        return ""
    # A label may have been wrapped.
    shown = "|".join("".join(text.get_text().split()) for text in figure.findobj(Text))
    return "\n".join(
        textwrap.fill(f"{label} = {printable(name)}", letters, subsequent_indent="\xa0" * 4)
        for label, name in shortened.items()
        if "".join(label.split()) in shown
    )


def _saved(figure: matplotlib.figure.Figure, box: Bbox, form: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=form, dpi=dpi, metadata=UNDATED[form], bbox_inches=box)
    return buffer.getvalue()
