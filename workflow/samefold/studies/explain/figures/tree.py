"""Draw a tree with one line per node, so that it stays readable on a narrow screen."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from samefold.drawing.axes import HALF, LONGEST_CLASS, class_key, new_figure
from samefold.drawing.blocks import Figure
from samefold.drawing.labels import labels
from samefold.drawing.numbers import sentences
from samefold.drawing.palette import class_colour
from samefold.messages import counted, percent, quoted
from samefold.studies.captions import on_whole_fit
from samefold.studies.context import Findings
from samefold.studies.task import Task
from samefold.studies.view import StudyView

# Inches.
LINE, INDENT, MARGIN, BAR = 0.37, 0.26, 0.1, 0.95
CHARACTER = 0.075
LONGEST_LEVEL = 16
BRANCH = "#7b8594"


def figure(view: StudyView, task: Task, found: Findings) -> Figure:
    table, facts = found.tables["tree"], found.facts
    nodes = table[table["depth"] <= facts["drawn_depth"]].reset_index(drop=True)
    room = int((HALF - BAR - MARGIN - INDENT * nodes["depth"].max() - 0.2) / CHARACTER)
    nodes["level"] = _shortened(nodes["level"], LONGEST_LEVEL)
    longest_test = max(len(_condition(node | {"feature": ""})) for node in nodes.to_dict("records"))
    nodes["feature"] = _shortened(nodes["feature"], max(12, room - longest_test))
    as_in_key = dict(zip(facts["classes"], labels(facts["classes"], LONGEST_CLASS), strict=True))
    nodes["class"] = nodes["predicted"].map(as_in_key)
    axes = new_figure(HALF, LINE * len(nodes)).add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, HALF), ylim=(len(nodes) - 0.35, -0.35))
    axes.set_axis_off()
    lines = {node: line for line, node in enumerate(nodes["node"])}
    _draw_bars(axes, found.drawing["counts"], lines)
    for node in nodes.to_dict("records"):
        _draw_node(axes, lines, node, found)
    class_key(axes.figure, facts["classes"], marker="s")
    title = f"{view.title(task.model)}, as fitted"
    alt = f"The rules of {title} on {view.dataset}"
    return view.finish(axes, "tree", title, _caption(table, found), alt, task.model)


def _shortened(names: "pd.Series[str]", longest: int) -> "pd.Series[str]":
    given = list(names.dropna())
    return names.map(dict(zip(given, labels(given, longest), strict=True)))


def _condition(node: Any) -> str:
    """What a row must meet to go from the node's parent to the node."""
    if node["depth"] == 0:
        return "All rows"
    if pd.isna(node["threshold"]):
        level = f"'{node['level']}'" if node["relation"].startswith("is") else node["level"]
        test = f"{node['relation']} {level}"
    else:
        threshold = f"{node['threshold']:,}".removesuffix(".0").replace("-", "−")
        test = f"{node['relation'].replace('<=', '≤')} {threshold}"
    return f"{node['feature']} {test}"


def _draw_node(axes: Axes, lines: dict[int, int], node: Any, found: Findings) -> None:
    left, line = MARGIN + INDENT * node["depth"], lines[node["node"]]
    if node["depth"]:
        elbow = [left - INDENT, left - INDENT, left], [lines[node["parent"]], line, line]
        axes.plot(*elbow, color=BRANCH, linewidth=0.9, zorder=1)
    is_end = node["is_leaf"] or node["depth"] == found.facts["drawn_depth"]
    colour = class_colour(found.facts["classes"].index(node["predicted"])) if is_end else BRANCH
    fill = colour if node["is_leaf"] or not is_end else "white"
    axes.plot(left, line, "o", ms=7 if is_end else 4, mfc=fill, mec=colour, mew=1.4)
    axes.text(left + 0.11, line, _condition(node), size=9.5, va="center")
    summary = counted(node["rows"], "row")
    if is_end:
        summary += f" → {node['class']} ({node['correct']:,} right)"
        summary += "" if node["is_leaf"] else ", splits further"
    axes.text(left + 0.11, line + 0.42, summary, size=8, va="center", color="#566070")


def _draw_bars(axes: Axes, counts: pd.DataFrame, lines: dict[int, int]) -> None:
    by_node = counts.groupby("node")["rows"]
    widths = BAR * counts["rows"] / by_node.transform("sum")
    ends = HALF - BAR - 0.02 + BAR * by_node.cumsum() / by_node.transform("sum")
    colours = [class_colour(code) for code in counts["class"]]
    axes.barh(counts["node"].map(lines), widths, 0.4, ends - widths, color=colours, linewidth=0)


def _caption(table: pd.DataFrame, found: Findings) -> str:
    facts = found.facts
    if len(table) == 1:
        return sentences("The tree makes no split: all rows get one class.", on_whole_fit(facts))
    size = f"The tree has {facts['leaves']:,} leaves and a depth of {facts['depth']}"
    if facts["depth"] > facts["drawn_depth"]:
        # Rounded down, so that 100% means every row.
        share = percent(100 * facts["agreeing"] // facts["rows"] / 100)
        size += (
            f". Its top {counted(facts['drawn_depth'], 'level')}, drawn here, "
            f"give{'s' * (facts['drawn_depth'] == 1)} {share} of its rows the same class as the "
            "whole tree"
        )
    return sentences(
        "Follow the conditions that a row meets, in the data's own units. A bar shows the classes",
        f"of the rows that get there. The first question is about {quoted(table['feature'][1])}.",
        f"{size}.",
        *facts["meanings"],
        on_whole_fit(facts),
        facts["has_threshold"] and "The classes follow the operating point.",
        "The counts are of those training rows, so they do not show how the tree does on new rows.",
    )
