"""What the figures of ROC curves share."""

from math import isnan

from samefold.arrays import Floats
from samefold.evaluation.results import ModelResult
from samefold.report.panels.view import DatasetView

AXES = ("False positive rate (1 − specificity)", "Sensitivity")
MOST_CLASS_CURVES = 12
Curve = tuple[Floats, Floats]


def averaging(view: DatasetView) -> str:
    summary = view.result.summary
    if summary.resampling.method == "leave_one_out":
        return "Each curve pools the scores of all folds"
    if len(view.subject.fits) == 1:
        return f"Each curve is that of the {summary.tested_rows:,} test rows"
    return "Each curve is the mean over the test folds"


def hardest_classes(model: ModelResult) -> dict[int, float]:
    """The AUC of as many as a figure holds, in the classes' order."""
    areas = _areas(model)
    return dict(sorted(sorted(areas.items(), key=lambda item: item[1])[:MOST_CLASS_CURVES]))


def by_class_caption(view: DatasetView, model: ModelResult) -> str:
    areas = _areas(model)
    which = "Each class"
    if len(areas) > MOST_CLASS_CURVES:
        which = f"The {MOST_CLASS_CURVES} hardest classes"
    caption = f"{which} against the rest, with its AUC."
    if len({round(area, 3) for area in areas.values()}) < 2:
        return caption
    hardest = view.quoted_classes[min(areas, key=areas.__getitem__)]
    return f"{caption} The lowest is that of {hardest}."


def _areas(model: ModelResult) -> dict[int, float]:
    return {
        item.of_class: item.value
        for item in model.values
        if item.metric == "auc" and item.of_class is not None and not isnan(item.value)
    }
