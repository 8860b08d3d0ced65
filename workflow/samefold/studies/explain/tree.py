"""The nodes of a fitted decision tree, with thresholds in the data's own units."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.evaluation.periods import Calendar
from samefold.models.prediction import Response, adjusted
from samefold.studies.context import Findings, TaskContext
from samefold.studies.explain.inputs import DAYS_IN, Input
from samefold.studies.explain.whole_fit import WholeFit

NO_CHILD = -1
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
COLUMNS = {
    "node": "int64",
    "parent": "Int64",
    "depth": "int64",
    "feature": "str",
    "relation": "str",
    "threshold": "float64",
    "level": "str",
    "rows": "int64",
    "predicted": "str",
    "correct": "int64",
    "is_leaf": "bool",
}


def tree(context: TaskContext) -> Findings:
    fit, depth = WholeFit(context), context.task.settings["depth"]
    structure, prepared, inputs, target = fit.model.tree_, fit.prepared, fit.inputs, fit.target
    classes, votes = fit.whole.classes, _votes(fit)
    whole = votes[fit.model.apply(prepared)]
    nodes, counts, agreeing = [], [], 0
    pending: list[tuple[dict[str, Any], Ints]] = [({"node": 0, "depth": 0}, np.arange(len(target)))]
    while pending:
        node, rows = pending.pop()
        at, of_class = node["node"], np.bincount(target[rows], minlength=len(classes))
        is_leaf = structure.children_left[at] == NO_CHILD
        outcome = {"predicted": classes[votes[at]], "correct": of_class[votes[at]]}
        nodes.append(node | outcome | {"rows": len(rows), "is_leaf": is_leaf})
        if node["depth"] <= depth:
            counts += [(at, code, of_class[code]) for code in np.flatnonzero(of_class)]
            if is_leaf or node["depth"] == depth:
                agreeing += int((whole[rows] == votes[at]).sum())
        if not is_leaf:
            pending += reversed(_children(structure, node, rows, prepared, inputs))
    table = pd.DataFrame(nodes, columns=list(COLUMNS)).astype(COLUMNS)
    size = {"depth": int(structure.max_depth), "leaves": int(structure.n_leaves)}
    asked = set(table["feature"][table["depth"] <= depth])
    meanings = sorted({item.meaning for item in inputs if item.meaning and item.feature in asked})
    drawn = {"drawn_depth": depth, "agreeing": agreeing, "meanings": meanings}
    return Findings(
        tables={"tree": table},
        drawing={"counts": pd.DataFrame(counts, columns=["node", "class", "rows"])},
        facts=fit.facts | size | drawn | {"has_threshold": fit.classifier.threshold_ is not None},
        metrics={name: [value] for name, value in size.items()},
    )


def _votes(fit: WholeFit) -> Ints:
    """The class that each node would predict, with the model's calibration and threshold."""
    shares, classifier = fit.model.tree_.value[:, 0], fit.classifier
    rule = classifier.calibration_, classifier.positive_, classifier.threshold_, classifier.priors_
    return adjusted(Response(shares.argmax(axis=1), shares, True, 0), *rule).predicted


def _children(
    structure: Any, node: dict[str, Any], rows: Ints, prepared: Floats, inputs: list[Input]
) -> list[tuple[dict[str, Any], Ints]]:
    at = node["node"]
    column, cut = structure.feature[at], structure.threshold[at]
    source, values = inputs[column], prepared[rows, column]
    # scikit-learn's trees round their inputs to single precision.
    goes_left = values.astype(np.float32).astype(float) <= cut
    shared = {"parent": at, "depth": node["depth"] + 1, "feature": source.feature}
    if source.level is None:
        exact, below, above = (
            value * source.scale + source.centre
            for value in (cut, values[goes_left].max(), values[~goes_left].min())
        )
        if start := _start_in_words(source, below, above):
            relations, shared = ("before", "from"), shared | {"level": start}
        else:
            relations = ("<=", ">")
            shared |= {"threshold": shortest_cut(exact, below, above)}
    else:
        relations, shared = ("is not", "is"), shared | {"level": source.level}
    left = {"node": structure.children_left[at], "relation": relations[0]}
    right = {"node": structure.children_right[at], "relation": relations[1]}
    return [(shared | left, rows[goes_left]), (shared | right, rows[~goes_left])]


def _start_in_words(source: Input, below: float, above: float) -> str | None:
    """For a part of a date, a time after `below` and no later than `above`."""
    if source.origin == "wave" or source.part in (None, "since"):
        return None
    if source.part == "weekday":
        return WEEKDAYS[ceil(round(above, 6))]
    if source.part == "season":
        return f"{pd.Timestamp(0) + pd.Timedelta(days=min(round(above), 364)):%d %B}".lstrip("0")
    days = np.array([below, above]) * DAYS_IN[source.unit or "hours"]
    # To the second, as scaling leaves a whole day a little short.
    earlier, later = (days * 86_400).round() / 86_400
    return Calendar.parting(earlier, later).written(later)


def shortest_cut(exact: float, below: float, above: float) -> float:
    """Three digits, or more where those would move it by over a tenth of the gap between rows."""
    for digits in range(3, 17):
        rounded = float(f"{exact:.{digits}g}")
        if below < rounded < above and abs(rounded - exact) <= (above - below) / 10:
            return rounded
    return float(exact)
