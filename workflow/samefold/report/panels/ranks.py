"""The critical-difference diagram across data sets (Demšar 2006)."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from samefold.drawing.axes import new_axes
from samefold.drawing.blocks import Block, Gallery, Paragraph
from samefold.drawing.canvas import Canvas
from samefold.drawing.labels import labels
from samefold.drawing.numbers import number, p_value
from samefold.evaluation.results import DatasetResult
from samefold.evaluation.tables import ranks_across


def draw(canvas: Canvas, results: Sequence[DatasetResult]) -> list[Block]:
    ranks, worded = ranks_across(results), ranks_across(results, by="title")
    if ranks is None or worded is None:
        return []
    names, cliques = list(ranks.mean_ranks), ranks.cliques
    top = -1.6 - 0.5 * len(cliques)
    axes = new_axes(0.8 + 0.22 * (len(names) - top))
    for row, (name, rank) in enumerate(ranks.mean_ranks.items()):
        colour = canvas.styles[name].colour
        axes.plot([rank, rank], [row, -0.7 - 0.5 * (len(cliques) - 1)], color=colour, linewidth=0.7)
        axes.plot(rank, row, "o", color=colour)
    for level, clique in enumerate(cliques):
        ends = [ranks.mean_ranks[clique[0]], ranks.mean_ranks[clique[-1]]]
        axes.plot(ends, [-0.7 - 0.5 * level] * 2, color="k", linewidth=3, solid_capstyle="round")
    reach = 1 + ranks.critical_difference
    axes.plot([1, reach], [top + 0.5] * 2, color="k", linewidth=1, marker="|")
    axes.text(1, top + 0.3, f" critical difference {number(ranks.critical_difference)}", size=8.5)
    titles = zip(labels(list(map(canvas.title, names))), ranks.mean_ranks.values(), strict=True)
    ticks = [f"{title}  {rank:.2f}" for title, rank in titles]
    axes.set_yticks(range(len(names)), ticks)
    axes.set(xlim=(0.7, max(len(names), reach) + 0.3), ylim=(len(names) - 0.4, top - 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("Mean rank (1 is best)")
    caption = (
        "A thick bar joins models whose ranks are not shown to differ (Nemenyi's test, at "
        f"5%). Friedman's χ² is {number(ranks.chi_square)}, with a p-value of "
        f"{p_value(ranks.p_value)}."
    )
    title = f"Mean rank over {ranks.datasets} data sets"
    figure = canvas.finish(axes, "ranks", title, caption)
    return [Paragraph(worded.sentence), Gallery([figure])]
