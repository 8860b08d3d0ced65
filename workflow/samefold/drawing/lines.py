"""A `Chart`, which the page draws itself, as a figure of matplotlib's."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from samefold.drawing.axes import legend_below, new_axes
from samefold.drawing.blocks import Chart
from samefold.drawing.labels import labels
from samefold.drawing.palette import GREY


def figure_of(chart: Chart) -> Figure:
    axes, named = new_axes(3.6), dict[str, Line2D]()
    if chart.has_diagonal:
        axes.plot(chart.x_range, chart.x_range, ":", color=GREY, linewidth=1)
    for line in chart.lines:
        if line.low:
            axes.fill_between(line.x, line.low, line.high, color=line.colour, alpha=0.18, lw=0)
        [drawn] = axes.plot(line.x, line.y, color=line.colour, linestyle=line.dashes)
        named |= {line.label: drawn} if line.label else {}
    axes.set(xlim=chart.x_range, ylim=chart.y_range, xlabel=chart.x_label, ylabel=chart.y_label)
    figure = axes.get_figure(root=True)
    assert figure is not None
    if named:
        legend_below(figure, named.values(), labels(named))
    return figure
