"""The numbers behind the threshold slider. templates/slider.js draws them."""

from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import isfinite
from statistics import median

import numpy as np

from samefold.arrays import Floats
from samefold.drawing.blocks import Slider
from samefold.drawing.numbers import sentences
from samefold.drawing.palette import class_colour
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import ModelResult
from samefold.evaluation.thresholds import (
    RATES,
    default_threshold,
    score_histograms,
    threshold_table,
)
from samefold.report import advice
from samefold.report.panels.view import DatasetView
from samefold.report.weighing import WEIGHTED_COUNTS

STEPS = 50
DIGITS = 3


def slider(view: DatasetView, model: ModelResult, predictions: Predictions) -> list[Slider]:
    """Thresholds are rounded first and counted then, so the counts are of the one that is shown."""
    histograms, positive = score_histograms(predictions), predictions.positive
    if histograms is None or predictions.scores is None or positive is None:
        return []
    scores, default = predictions.scores[:, positive], default_threshold(predictions)
    used = [default if fit.threshold is None else fit.threshold for fit in model.fits]
    start = _shortest_equivalent(median(used), scores)
    # Quantiles follow the rows. Even steps reach the tail, where a rare class has its scores.
    even = np.linspace(histograms.edges[0], histograms.edges[-1], STEPS + 1)
    quantiles = np.quantile(np.r_[scores[np.isfinite(scores)], start], np.linspace(0, 1, STEPS))
    stops = np.unique([start, *(float(f"{value:.{DIGITS}g}") for value in (*even, *quantiles))])
    table = threshold_table(predictions, stops)
    assert table is not None
    summary, place = view.result.summary, int(np.searchsorted(stops, start))
    data = {
        "classes": summary.classes,
        "colours": [class_colour(code) for code in (0, 1)],
        "positive": positive,
        "scale": "probability" if predictions.are_probabilities else "decision score",
        "start": place,
        "threshold": stops.tolist(),
        "edges": [float(f"{edge:.6g}") for edge in histograms.edges],
        "counts": histograms.counts.round(1).tolist(),
        **{name: table[name].round(1).tolist() for name in ("tp", "fp", "fn", "tn")},
        **{name: [round(at, 3) if isfinite(at) else None for at in table[name]] for name in RATES},
    }
    called = table.loc[place, ["tp", "fp"]].to_numpy(float) * summary.resampling.repeats
    agrees = np.allclose(
        called, np.array(model.scored_confusion)[[positive, 1 - positive], positive]
    )
    opens = f"The slider starts at {str(start).removesuffix('.0')}"
    opening = f"{opens}, the threshold of the model that was tested."
    if len(set(used)) > 1:
        opening = f"{opens}, the median of the folds' own thresholds"
        opening += "." if agrees else ", so its counts differ from the confusion matrix."
    elif not agrees:
        opening += (
            " The confusion matrix may count rows that lie exactly at the threshold differently."
        )
    caption = sentences(
        "Rows at or above the threshold are called positive.",
        opening,
        summary.resampling.repeats > 1 and "Counts are means over the repeats.",
        model.weighted_confusion and WEIGHTED_COUNTS,
        "These are test rows, so a threshold picked here looks better than it is.",
        view.result.operating_point is None
        and "For a fair score, ask for an operating point, which is chosen on the training rows.",
    )
    return [Slider(data, caption, advice.table("thresholds", view.in_python))]


def _shortest_equivalent(threshold: float, scores: Floats) -> float:
    """With as few digits as leave every row on its side."""
    called = np.count_nonzero(scores >= threshold)
    rounded = (
        float(Context(digits, rounding).create_decimal(str(threshold)))
        for digits in range(DIGITS, 18)
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR)
    )
    return next(value for value in rounded if np.count_nonzero(scores >= value) == called)
