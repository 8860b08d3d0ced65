"""Gains and lift: what is found by acting on the share of the rows with the highest scores."""

import numpy as np

from samefold.arrays import Floats, Ints
from samefold.datasets.splits import Folds
from samefold.evaluation.inference.bounds import Interval, score_interval
from samefold.evaluation.inference.design import Design
from samefold.evaluation.metrics.outputs import Influence
from samefold.evaluation.predictions import Predictions

SHARES = np.arange(1, 101) / 100
PERCENTAGES = (5, 10, 20, 30, 50)
# The curve's slope is read over so many percentages to each side.
REACH = 4


def gains(tested: Predictions, folds: Folds) -> tuple[list[float], dict[int, Interval]]:
    """The share of the positive rows that each of `SHARES` holds, and intervals by percentage.

    Tied rows count in proportion, as if taken at random. It needs the scores of two classes.
    """
    repeats = [each for each in tested.by_repeat() if (each.actual == each.positive).any()]
    if tested.scores is None or not repeats:
        return [], {}
    curves = [_curve(each) for each in repeats]
    captured = np.mean([np.interp(SHARES, *curve[1:]) for curve in curves], axis=0).tolist()
    (places, taken, _), design = (
        _curve(tested) if repeats[1:] else curves[0],
        Design.of(tested, folds),
    )
    positive, every = (
        own / own.sum()
        for own in map(tested.weighted, (tested.actual == tested.positive, np.ones(len(places))))
    )
    intervals = {}
    for shown in PERCENTAGES:
        part = ((shown / 100 - taken[places]) / np.diff(taken)[places]).clip(0, 1)
        # The share is fixed, so each row that is taken pushes out one at the edge.
        at_edge = (captured[shown - 1 + REACH] - captured[shown - 1 - REACH]) / (2 * REACH / 100)
        effect = (part - part @ positive) * positive - at_edge * (part - part @ every) * every
        estimate = design.estimate(captured[shown - 1], Influence("tpr", effect, positive))
        intervals[shown] = score_interval(estimate, design, (0, 1), is_count=True)
    return captured, intervals


def _curve(tested: Predictions) -> tuple[Ints, Floats, Floats]:
    """Each entry's place among the scores, and the shares of all and of positive rows above it."""
    assert tested.scores is not None
    scores = np.nan_to_num(tested.scores[:, tested.positive] * (not tested.is_prior), nan=-np.inf)
    places = np.unique(-scores, return_inverse=True)[1]
    every, positive = (
        np.r_[0, np.bincount(places, tested.weighted(own)).cumsum()]
        for own in (np.ones(len(places)), tested.actual == tested.positive)
    )
    return places, every / every[-1], positive / positive[-1]
