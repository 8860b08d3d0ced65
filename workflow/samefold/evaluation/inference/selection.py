"""Correct the winner's score for selection bias (BBC-CV, Tsamardinos et al. 2018).

Each bootstrap draw chooses a winner on the units it holds, and scores it on the others.
"""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np

from samefold.arrays import Floats
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import interval_of, known_value
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.verdict import Corrected, Entry

DRAWS = 1000
# More units than this are bundled at random, which leaves the variance of their sum as it is.
MOST_BUNDLES = 256


def corrected_score(
    ranked: Sequence[Entry], estimates: Sequence[Estimate], design: Design, metric: str, seed: int
) -> Corrected | None:
    """The best model's."""
    if design.units < 2:
        return None
    best = ranked[0].predictions
    if (known := known_value(metric, estimates[0].value, best)) is not None:
        return Corrected(known, known, known)
    limits = METRICS[metric].bounds_for(best.classes)
    value, wins = corrected_value(estimates, design, METRICS[metric].direction, seed)
    value = float(np.clip(value, *limits))
    # Every model that can win adds its uncertainty.
    unsure = replace(best, is_prior=False)
    around = [interval_of(metric, replace(item, value=value), design, unsure) for item in estimates]
    below, above = wins @ [(value - item.low, item.high - value) for item in around]
    low, high = np.clip([value - below, value + above], *limits)
    return Corrected(value, float(low), float(high))


def expected_score(
    entry: Entry, own: Estimate, best: Corrected, design: Design, metric: str, is_picked: bool
) -> Corrected:
    """On new rows, once it is fitted on all rows.

    A model that `is_picked` for its score has as much selection bias as the best. The correction
    can overshoot, so the interval covers both the corrected and the measured one.
    """
    tested, direction = entry.predictions, METRICS[metric].direction
    if (known := known_value(metric, own.value, tested)) is not None:
        return Corrected(known, known, known)
    capped = direction * min(direction * own.value, direction * best.value)
    measured, corrected = (
        interval_of(metric, replace(own, value=value), design, tested)
        for value in (own.value, capped)
    )
    # An empirical allowance for the rows that each fit lacked, and that the final one has.
    lacking = design.is_cross_validated * (tested.repeat.max() + 1) / design.splits
    good_end = measured.high if direction > 0 else measured.low
    ends = [*astuple(measured), *astuple(corrected), good_end + lacking * (good_end - own.value)]
    low, high = np.clip([min(ends), max(ends)], *METRICS[metric].bounds_for(tested.classes))
    return Corrected(capped if is_picked else own.value, float(low), float(high))


def corrected_value(
    estimates: Sequence[Estimate], design: Design, direction: int, seed: int
) -> tuple[float, Floats]:
    """The value, and how often each model won. `estimates` are in rank order, of 2+ units."""
    random = np.random.default_rng(seed)
    values = np.array([estimate.value for estimate in estimates])
    # Where rows train each other's models, scores vary more than a bootstrap of the rows shows.
    dependence = np.mean([design.dependence(estimate) for estimate in estimates])
    effects = _bundled(estimates, random) * np.sqrt(1 + dependence)
    units = len(effects)
    drawn = random.integers(units, size=(DRAWS, units)) + units * np.arange(DRAWS)[:, None]
    weights = np.bincount(drawn.ravel(), minlength=DRAWS * units).reshape(DRAWS, units)
    weights = weights[(weights == 0).any(axis=1)]
    left_out = weights == 0
    inside = values + (weights - 1) @ effects
    outside = left_out @ effects / left_out.mean(axis=1, keepdims=True)
    # Over all possible draws these average zero. Making them do so here removes noise.
    outside += values - outside.mean(axis=0)
    winners = np.argmax(direction * inside, axis=1)
    corrected = outside[np.arange(len(winners)), winners].mean()
    wins = np.bincount(winners, minlength=len(values)) / len(winners)
    return direction * float(min(direction * corrected, direction * values[0])), wins


def _bundled(estimates: Sequence[Estimate], random: np.random.Generator) -> Floats:
    """Shape (bundles, models)."""
    bundle = random.permutation(len(estimates[0].by_unit)) % MOST_BUNDLES
    return np.column_stack([np.bincount(bundle, item.by_unit) for item in estimates]).astype(float)
