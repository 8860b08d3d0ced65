"""The axes, labels and legends that many figures have."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from samefold.drawing.labels import labels
from samefold.drawing.numbers import number
from samefold.drawing.palette import CLASS_COLOURS, class_colour, class_marker

# Inches. At the first width the text is still readable on a phone.
HALF, THIRD = 4.9, 4.1
MOST_IN_KEY = len(CLASS_COLOURS)
LONGEST_CLASS = 22


class WholeFigure(Figure):
    """Its legend hangs below it, and must be in a file or a notebook's cell too."""

    def savefig(self, *arguments: Any, **named: Any) -> None:
        super().savefig(*arguments, **{"bbox_inches": "tight", "dpi": self.dpi, **named})

    def _repr_png_(self) -> bytes:
        self.savefig(file := BytesIO(), format="png")
        return file.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """Without a layout engine. Its canvas lets all measurements of text share one renderer."""
    return FigureCanvasAgg(WholeFigure((width, height), dpi=72)).figure


def new_axes(height: float, width: float = HALF) -> Axes:
    figure = new_figure(width, height)
    figure.set_layout_engine("constrained")
    return figure.add_subplot()


def row_axes(names: Sequence[str], row: float = 0.22, width: float = HALF) -> Axes:
    """A named row of this height for each, from the top down."""
    axes = new_axes(0.75 + row * len(names), width)
    axes.set_yticks(range(len(names)), labels(names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    return axes


def plain_log_ticks(axis: Axis) -> None:
    """Matplotlib writes powers of ten as formulas, and those are switched off."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    axis.set_minor_locator(NullLocator())
    low, high = sorted(axis.get_view_interval())
    if high < 100 * low:  # Powers of ten alone could leave a single tick.
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 20 * low else (1, 3)))


def legend_below(
    figure: FigureBase, handles: Iterable[Any], names: Iterable[str], columns: int = 2, **more: Any
) -> None:
    """In up to so many columns. It hangs under the figure, which grows to hold it when saved."""
    handles, names = list(handles), list(names)
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 0}
    style: dict[str, Any] = {"handlelength": 2.6, **place, **more}
    for fewer in range(columns, 0, -1):
        legend = figure.legend(handles, names, ncols=fewer, **style)
        if fewer == 1 or legend.get_window_extent().width <= figure.figure.bbox.width:
            return
        legend.remove()


def class_key(
    figure: FigureBase, classes: Sequence[str], columns: int = 3, marker: str = ""
) -> None:
    names = labels(classes, LONGEST_CLASS)[:MOST_IN_KEY]
    dots = [
        Line2D([], [], color=class_colour(code), marker=marker or class_marker(code), ms=6, ls="")
        for code in range(len(names))
    ]
    if len(classes) > MOST_IN_KEY:
        dots.append(Line2D([], [], linestyle=""))
        names.append(f"and {len(classes) - MOST_IN_KEY} more (colours repeat)")
    legend_below(figure, dots, names, columns, handlelength=2, handletextpad=0, columnspacing=0.6)
