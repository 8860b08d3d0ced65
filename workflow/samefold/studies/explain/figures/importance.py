"""Permutation importance as a heat map of features by models."""

from collections import Counter
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from samefold.drawing.axes import new_axes
from samefold.drawing.blocks import Figure
from samefold.drawing.labels import labels
from samefold.drawing.numbers import decimals, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.messages import counted, listing, quoted
from samefold.studies.captions import on_folds
from samefold.studies.view import Found, StudyView

MOST_FEATURES = 15
MOST_MODELS = 13
TITLE = "Permutation importance"
# The colours span at least this loss, so that noise alone does not look like a finding.
LEAST_SPAN = 0.05


def figures(view: StudyView, findings: Found) -> list[Figure]:
    """One figure, or several on one scale where the models are too many for one."""
    if not findings:
        return []
    tables = [found.tables["importance"].assign(model=task.model) for task, found in findings]
    table = pd.concat(tables, ignore_index=True)
    means = table.groupby("feature")["importance"].mean()
    order = list(means.sort_values(ascending=False, kind="stable").index[:MOST_FEATURES])
    span = max(LEAST_SPAN, table["importance"].max())
    # Figure and caption both read these cells.
    cells = table[table["feature"].isin(order)].assign(is_clear=lambda rows: rows["ci_low"] > 0)
    cells["text"] = [decimals(100 * loss, 1 if span < 0.1 else 0) for loss in cells["importance"]]
    models = list(dict.fromkeys(table["model"]))
    titles = dict(zip(models, labels(map(view.title, models)), strict=True))
    size = ceil(len(models) / ceil(len(models) / MOST_MODELS))
    alt, drawn = f"{TITLE} of the features of {view.dataset}, for each model", []
    for place, start in enumerate(range(0, len(models), size), 1):
        part = {model: titles[model] for model in models[start : start + size]}
        words = f"importance_{place}", f"{TITLE}, continued", ""
        if place == 1:
            words = "importance", TITLE, _caption(view, cells, findings, len(means))
        drawn.append(view.finish(_heat_map(cells, order, part, span), *words, alt))
    return drawn


def _heat_map(cells: pd.DataFrame, order: list[str], titles: dict[str, str], span: float) -> Axes:
    axes = new_axes(0.4 + 0.062 * max(map(len, titles.values())) + 0.26 * len(order))
    models, shades = list(titles), np.zeros((len(order), len(titles)))
    size = 7 if len(titles) > 9 and (span < 0.1 or span >= 1) else 8.5
    for cell in cells[cells["model"].isin(models)].to_dict("records"):
        row, column = order.index(cell["feature"]), models.index(cell["model"])
        shades[row, column] = np.clip(np.nan_to_num(cell["importance"]) / span, 0, 1)
        colour = "white" if shades[row, column] > 0.65 else "black"
        font = {"size": size, "weight": "bold" if cell["is_clear"] else "normal", "color": colour}
        middle = column + 0.5, row + 0.5
        axes.text(*middle, cell["text"], font, ha="center", va="center_baseline", in_layout=False)
    axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1.1, edgecolors="white", lw=0.5)
    axes.set_xticks(np.arange(len(titles)) + 0.5, titles.values(), rotation=90, size=8.5)
    names = labels(order, 20 if len(titles) > 9 else 28)
    axes.set_yticks(np.arange(len(names)) + 0.5, names, size=8.5)
    axes.invert_yaxis()
    axes.grid(False)
    return axes


def _caption(view: StudyView, cells: pd.DataFrame, findings: Found, features: int) -> str:
    task, widest = max(findings, key=lambda item: item[1].facts["columns"])
    facts, metric, most = widest.facts, METRICS[cells["metric"].iloc[0]], task.settings["columns"]
    shown = cells["feature"].nunique()
    return sentences(
        f"Each cell shows how much the {metric.title} "
        f"{'falls' if metric.higher_is_better else 'rises'} when a feature is shuffled among the "
        "test rows, in hundredths: 5 means 0.05. It is bold if its 95% interval lies above 0.",
        _finding(view, cells, len(findings)),
        "Related features can stand in for each other, so a small number does not show that a "
        "feature is useless.",
        f"Measured on {on_folds(facts)}, with {counted(facts['shuffles'], 'shuffle')}.",
        most < facts["columns"]
        and f"Only the {most} of {facts['columns']:,} features with the most mutual "
        "information were shuffled, which makes their importance look a little too high.",
        shown < features and f"The {shown} with the largest mean are shown.",
        len(cells) < shown * len(findings)
        and "A cell is empty if the feature was not shuffled for that model.",
        cells["importance"].isna().any()
        and f"A dash means that the shuffled rows have no {metric.title}.",
    )


def _finding(view: StudyView, cells: pd.DataFrame, models: int) -> str:
    clear = cells[cells["is_clear"]].sort_values("importance", ascending=False, kind="stable")
    if clear.empty:
        return "No model clearly depends on any single feature shown."
    top = clear[clear["text"] == clear["text"].iloc[0]]
    where = (f"{view.title(row.model)} with {quoted(row.feature)}" for row in top.itertuples())
    largest = (
        f"The largest clear loss is {top['text'].iloc[0]} hundredths, for {listing(where, 2)}."
    )
    # Two losses that print alike are both the largest.
    ordered = cells.sort_values("importance", ascending=False, kind="stable")
    is_first = ordered["text"] == ordered.groupby("model")["text"].transform("first")
    leading = ordered[is_first & (ordered["importance"] > 0)]
    feature, count = Counter(leading["feature"]).most_common(1)[0]
    which = (
        ("both" if count == 2 else f"all {count}")
        if count == models
        else f"{count} of the {models}"
    )
    first = f"{quoted(feature)} is the most important feature for {which} models."
    return f"{first} {largest}" if models > 1 else largest
