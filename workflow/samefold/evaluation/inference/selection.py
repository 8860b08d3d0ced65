"""Correct the winner's score for selection bias (BBC-CV, Tsamardinos et al. 2018).

Each bootstrap draw chooses a winner on the units it holds, and scores it on the others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from samefold.arrays import Floats
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import interval_of, known_value
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.verdict import Corrected, Entry

DRAWS = 1000
# More units than this are bundled at random, which leaves the variance of their sum as it is.
MOST_BUNDLES = 256


def expected_scores(
    ranked: Sequence[Entry], estimates: Sequence[Estimate], design: Design, metric: str, seed: int
) -> dict[str, Corrected]:
    """By name. A leader that is chosen for its score has as much selection bias as the best."""
    if design.units < 2:
        return {}
    direction, best = METRICS[metric].direction, ranked[0].predictions
    limits = METRICS[metric].bounds_for(best.classes)
    value, wins = corrected_value(estimates, design, direction, seed)
    value = float(np.clip(value, *limits))
    expected, certain = {}, {}
    for entry, item in zip(ranked, estimates, strict=True):
        own = direction * min(direction * item.value, direction * value)
        interval = interval_of(metric, replace(item, value=own), design, entry.predictions)
        expected[entry.name] = Corrected(own, interval.low, interval.high)
        if (known := known_value(metric, item.value, entry.predictions)) is not None:
            certain[entry.name] = Corrected(known, known, known)
    # Every model that can win adds its uncertainty. The best may be a constant, which has none.
    unsure = replace(best, is_prior=False)
    around = [interval_of(metric, replace(item, value=value), design, unsure) for item in estimates]
    below, above = wins @ [(value - item.low, item.high - value) for item in around]
    low, high = np.clip([value - below, value + above], *limits)
    return expected | {ranked[0].name: Corrected(value, float(low), float(high))} | certain


def of_a_sole_ensemble(
    ranked: Sequence[Entry],
    estimates: Sequence[Estimate],
    design: Design,
    metric: str,
    corrected: Mapping[str, Corrected],
) -> dict[str, Corrected]:
    """It is chosen for a tie with the best and not for the highest score, so its own score stands.

    It must still beat the baseline, which favours a lucky sample, so its interval also covers the
    corrected one.
    """
    ensembles = [pair for pair in zip(ranked, estimates, strict=True) if pair[0].is_ensemble]
    if len(ensembles) != 1 or len(corrected) < 2:
        return {}
    [(entry, item)] = ensembles
    own, other = interval_of(metric, item, design, entry.predictions), corrected[entry.name]
    return {entry.name: Corrected(item.value, min(own.low, other.low), max(own.high, other.high))}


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
