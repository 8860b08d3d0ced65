from dataclasses import replace

import numpy as np
import pytest
from made_predictions import folds_for, noisy_scores, predictions_of

from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.verdict import Entry
from samefold.evaluation.predictions import Stability

ACTUAL = np.arange(400) // 2 % 2


def verdict_on(skills, draw, method="train and test", metric="accuracy", seed=0, stability=None):
    folds = folds_for(ACTUAL, method)
    scores = [noisy_scores(ACTUAL, skill, [draw, place]) for place, skill in enumerate(skills)]
    models = [predictions_of(ACTUAL, scores=item, folds=folds) for item in scores]
    models = [replace(model, stability=stability) for model in models]
    entries = [Entry(str(place), "", place, model) for place, model in enumerate(models)]
    return compare(entries, folds, metric, 0.01, seed), models


def test_the_correction_agrees_with_the_algorithm_as_published():
    """Tsamardinos et al. (2018), algorithm 5, without the linearisation."""
    verdict, models = verdict_on([0.5] * 10, 0)
    is_right = np.array([model.predicted == model.actual for model in models])
    rows = np.arange(is_right.shape[1])
    scores = []
    for drawn in np.random.default_rng(1).choice(rows, (3000, len(rows))):
        winner = is_right[:, drawn].sum(axis=1).argmax()
        scores.append(np.delete(is_right[winner], drawn).mean())
    assert verdict.standings[0].value - np.mean(scores) > 0.02
    assert verdict.corrected.value == pytest.approx(np.mean(scores), abs=0.005)


@pytest.mark.parametrize("stability", [None, Stability({}, {}, memorised=1.0)])
def test_the_best_of_twelve_guessers_is_corrected_to_chance(stability):
    """On one test set, guessers that memorised their training rows are no luckier than others."""
    verdicts = [verdict_on([0] * 12, draw, stability=stability)[0] for draw in range(40)]
    assert np.mean([item.standings[0].value for item in verdicts]) > 0.545
    assert np.mean([item.corrected.value for item in verdicts]) == pytest.approx(0.5, abs=0.015)
    assert sum(item.beats_baseline for item in verdicts) <= 2


def test_a_loss_is_corrected_upwards():
    verdict, _ = verdict_on([1] * 8, 0, "kfold", "log_loss")
    assert verdict.corrected.value > verdict.standings[0].value + 0.005
    assert verdict.corrected.low < verdict.corrected.value < verdict.corrected.high


@pytest.mark.parametrize("skills", [[2], [3, 0, 0]])
def test_a_winner_without_a_rival_keeps_its_score(skills):
    verdict, _ = verdict_on(skills, 0, "kfold")
    assert verdict.corrected.value == pytest.approx(verdict.standings[0].value)


def test_the_seed_fixes_the_correction():
    first, again, other = (verdict_on([1] * 5, 0, seed=seed)[0].corrected for seed in (1, 1, 2))
    assert first == again != other


def test_a_constant_that_wins_narrowly_does_not_make_the_interval_narrow():
    folds = folds_for(ACTUAL)
    outputs = [np.zeros(400, dtype=int), ACTUAL ^ (np.arange(400) < 204)]
    models = [predictions_of(ACTUAL, predicted, folds=folds) for predicted in outputs]
    entries = [Entry(str(place), "", place, model) for place, model in enumerate(models)]
    verdict = compare(entries, folds, "balanced_accuracy", 0.01, 0)
    assert verdict.best == "0"
    assert verdict.corrected.low < 0.47 < 0.51 < verdict.corrected.high
