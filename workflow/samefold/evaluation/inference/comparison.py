"""Rank the models, and find those that cannot be told apart from the best."""

from collections.abc import Sequence
from itertools import combinations
from math import isnan, nan

import numpy as np

from samefold.datasets.splits import Folds
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.chance import p_of_guessing
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import Difference, holm, last_level
from samefold.evaluation.inference.methods import describe_methods
from samefold.evaluation.inference.multiplicity import AdjustedTest, against_the_best
from samefold.evaluation.inference.pairs import all_pairs
from samefold.evaluation.inference.recommendation import Candidates, with_recommendation
from samefold.evaluation.inference.selection import corrected_score, expected_score
from samefold.evaluation.inference.verdict import DIGITS, Entry, Standing, Verdict
from samefold.evaluation.metrics import overall


def compare(
    entries: Sequence[Entry], folds: Folds, metric: str, margin: float, seed: int
) -> Verdict:
    values = {entry.name: overall(entry.predictions, metric) for entry in entries}
    unranked = {name: str(item.note) for name, item in values.items() if isnan(item.value)}
    ranked = sorted(
        (entry for entry in entries if entry.name not in unranked),
        key=lambda entry: (
            -METRICS[metric].direction * round(values[entry.name].value, DIGITS),
            not entry.is_baseline,
            entry.complexity,
        ),
    )
    if not ranked:
        method = describe_methods(folds, metric, margin, models=0)
        return Verdict(metric, margin, (), unranked, None, False, None, method)
    design = Design.of(ranked[0].predictions, folds)
    estimates = [
        design.estimate_of(entry.predictions, metric, values[entry.name].value) for entry in ranked
    ]
    against_baseline, beat_baseline = _test_baseline(ranked, estimates, design, metric)
    tests = {worse: item for (better, worse), item in against_baseline.items() if better == 0}
    if not ranked[0].is_baseline:
        models = [place for place, entry in enumerate(ranked) if not entry.is_baseline]
        against_best = against_the_best([estimates[place] for place in models], design)
        tests |= dict(zip(models[1:], against_best, strict=True))
    limits = METRICS[metric].bounds_for(ranked[0].predictions.classes)
    span, rows = limits[1] - limits[0], folds.assignment.shape[1]
    scale = metric, margin, span, rows
    standings = tuple(
        _standing(entry, place, estimates[place].value, tests.get(place), *scale)
        for place, entry in enumerate(ranked)
    )
    corrected = corrected_score(ranked, estimates, design, metric, seed)
    ensembles = [entry.name for entry in ranked if entry.is_ensemble]
    # A sole ensemble is chosen for a tie with the best, and not for having the highest score.
    unpicked = ensembles[0] if len(ensembles) == 1 else None
    expected = {
        entry.name: expected_score(entry, own, corrected, design, metric, entry.name != unpicked)
        for entry, own in zip(ranked, estimates, strict=True)
        if corrected
    }
    verdict = Verdict(
        metric,
        margin,
        standings,
        unranked,
        None,
        bool(beat_baseline),
        corrected,
        describe_methods(folds, metric, margin, len(ranked), unpicked is not None),
        expected=expected,
        uncorrected=unpicked,
        pairs=all_pairs([entry.name for entry in ranked], estimates, design, span),
    )
    candidates = Candidates(ranked, estimates, design, METRICS[metric].direction, margin, tests)
    return with_recommendation(verdict, candidates, beat_baseline)


def _test(
    least_p: dict[tuple[int, int], float], estimates: Sequence[Estimate], design: Design
) -> dict[tuple[int, int], AdjustedTest]:
    """Holm's steps over pairs of places in the ranking, the better one first."""
    differences = {
        (better, worse): Difference.between(estimates[worse], estimates[better], design)
        for better, worse in least_p
    }
    adjusted = holm([max(item.p_value, least_p[pair]) for pair, item in differences.items()])
    level = last_level(adjusted)
    return {
        pair: AdjustedTest(difference, float(p_value), level)
        for (pair, difference), p_value in zip(differences.items(), adjusted, strict=True)
    }


def _test_baseline(
    ranked: Sequence[Entry], estimates: Sequence[Estimate], design: Design, metric: str
) -> tuple[dict[tuple[int, int], AdjustedTest], list[int]]:
    """Every model against the baseline, and the places of those that beat it, and guessing too."""
    guessing = {
        place: p_of_guessing(entry.predictions, metric, estimates[place], design)
        for place, entry in enumerate(ranked)
        if not entry.is_baseline
    }
    baselines = [place for place in range(len(ranked)) if place not in guessing]
    if not baselines:
        return {}, np.flatnonzero(holm(list(guessing.values())) < ALPHA).tolist()
    least_p = {
        (better, worse): guessing.get(better, 0.0)
        for better, worse in combinations(range(len(ranked)), 2)
        if better in baselines or worse in baselines
    }
    tests = _test(least_p, estimates, design)
    first = baselines[0]
    return tests, [place for place in range(first) if not tests[place, first].is_tied]


def _standing(
    entry: Entry,
    place: int,
    value: float,
    test: AdjustedTest | None,
    metric: str,
    margin: float,
    span: float,
    rows: int,
) -> Standing:
    model = (entry.name, entry.title, entry.is_baseline, value, place + 1)
    if test is None:
        return Standing(*model, True, nan, 0.0, 0.0, 0.0, nan, nan, nan)
    difference, is_tied = test.difference, test.is_tied
    interval = difference.interval(test.level)
    low, high = max(interval.low, -span), min(interval.high, span)
    if is_tied:  # The baseline also ties when the best is not shown to beat guessing.
        low, high = min(low, 0.0), max(high, 0.0)
    worse, equivalent, better = difference.probabilities(margin)[:: METRICS[metric].direction]
    needed = test.rows_needed(rows, margin) if is_tied else None
    return Standing(
        *model,
        is_tied,
        test.p_value,
        difference.value,
        low,
        high,
        better,
        equivalent,
        worse,
        needed,
    )
