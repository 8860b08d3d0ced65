"""What keeps a model from being recommended, and what is saved then."""

from dataclasses import replace

import numpy as np
import pytest
from made_predictions import folds_for, predictions_of
from scipy.special import expit
from sklearn.metrics import log_loss

from samefold.evaluation.inference import Entry, compare, headline, sentence
from samefold.evaluation.results import DatasetResult, ModelResult

ROWS = 400
ACTUAL = np.arange(ROWS) // 2 % 2
FOLDS = folds_for(ACTUAL)
# The true log odds of a normal marker whose means lie 1.2 apart.
LOGITS = 1.2 * (1.2 * (ACTUAL - 0.5) + np.random.default_rng(0).normal(size=ROWS))
SOUND, OVERCONFIDENT = expit(LOGITS), expit(6 * LOGITS)


def entry(name, complexity, scores=None, **output):
    return Entry(
        name, name, complexity, predictions_of(ACTUAL, scores=scores, folds=FOLDS, **output)
    )


def blurred(amount, seed=1):
    return expit(LOGITS + amount * np.random.default_rng(seed).normal(size=ROWS))


def wrong_on(name, complexity, rows):
    return entry(name, complexity, predicted=ACTUAL ^ np.isin(np.arange(ROWS), rows))


def verdict_on(*entries, metric="auc", margin=0.01, **options):
    baseline = replace(entry("Baseline", 0, np.full(ROWS, 0.5)), is_baseline=True)
    return compare([*entries, baseline], FOLDS, metric, margin, 0, **options)


def test_a_tied_model_that_does_not_beat_the_baseline_is_passed_over():
    models = wrong_on("Forest", 9, range(140)), wrong_on("Line", 1, range(220, 400))
    verdict = verdict_on(*models, metric="accuracy", margin=0.2)
    assert verdict.standings[1].tied_with_best
    assert verdict.recommended == "Forest"
    assert sentence(verdict).endswith(
        "Forest is recommended, as Line is not shown to beat the baseline."
    )


def test_without_a_signal_none_is_recommended_and_none_below_the_baseline_is_saved():
    models = wrong_on("Forest", 9, range(196)), wrong_on("Line", 1, range(200, 400))
    worse = wrong_on("Stump", 0, range(204))
    verdict = verdict_on(*models, worse, metric="accuracy", margin=0.1)
    assert (verdict.recommended, verdict.fallback) == (None, "Forest")
    assert sentence(verdict).startswith("No model is shown to beat the baseline")


@pytest.mark.parametrize("rival", [SOUND, blurred(0.2)])
def test_clearly_worse_probabilities_rule_out_a_tied_model_even_the_best(rival):
    verdict = verdict_on(entry("Bayes", 1, OVERCONFIDENT), entry("Forest", 9, rival))
    assert verdict.recommended == "Forest"
    assert (
        "Forest is recommended, as Bayes gives clearly worse probabilities than Forest (log loss "
        f"{log_loss(ACTUAL, OVERCONFIDENT):.3f} against {log_loss(ACTUAL, rival):.3f}). Forest "
    ) in sentence(verdict)


def test_the_first_sentence_gives_the_objection_that_decided():
    sharp_first = verdict_on(entry("Sharp", 1, OVERCONFIDENT), entry("Sound", 5, blurred(0.1)))
    assert sharp_first.best == "Sharp"
    assert headline(sharp_first).startswith(
        "Use Sound: Sharp has the highest AUC, but gives clearly worse probabilities than Sound"
    )
    sharp = expit(6 * (LOGITS + 0.1 * np.random.default_rng(1).normal(size=ROWS)))
    assert headline(verdict_on(entry("Sharp", 1, sharp), entry("Sound", 5, SOUND))).startswith(
        "Use Sound: it has the highest AUC. Sharp would be simpler, but gives clearly worse"
    )


def test_a_few_rows_at_probability_zero_rule_a_model_out():
    certain = np.where(
        np.isin(np.arange(ROWS), np.argsort(LOGITS * (2 * ACTUAL - 1))[:2]), 1 - ACTUAL, SOUND
    )
    assert verdict_on(entry("Tree", 1, certain), entry("Forest", 9, SOUND)).recommended == "Forest"


def test_slightly_worse_probabilities_do_not():
    verdict = verdict_on(entry("Line", 1, expit(1.1 * LOGITS)), entry("Forest", 9, SOUND))
    assert (verdict.recommended, verdict.objections) == ("Line", {})


@pytest.mark.parametrize("rival", [blurred(0.1), blurred(2)])
def test_where_probabilities_are_needed_a_model_without_them_is_never_recommended(rival):
    kernel = entry("Kernel", 1, SOUND, are_probabilities=False)
    assert verdict_on(kernel, entry("Forest", 9, rival)).recommended == "Kernel"
    verdict = verdict_on(kernel, entry("Forest", 9, rival), is_strict=True)
    assert verdict.recommended == "Forest"
    assert "Forest is recommended, as Kernel gives no probabilities." in sentence(verdict)
    alone = verdict_on(kernel, is_strict=True)
    assert (alone.recommended, alone.fallback) == (None, "Kernel")
    assert "No model is recommended, as Kernel gives no probabilities." in sentence(alone)


def test_a_model_of_unknown_complexity_is_never_called_simple():
    def unknown(name, complexity, scores):
        return replace(entry(name, complexity, scores), can_be_simplest=False)

    mine, others = unknown("Mine", 100, SOUND), unknown("Ensemble", 50, blurred(0.2))
    verdict = verdict_on(others, mine)
    assert (verdict.best, verdict.recommended) == ("Mine", "Mine")
    assert sentence(verdict).endswith("on this data; Mine is recommended.")
    verdict = verdict_on(mine, entry("Forest", 9, blurred(0.2)))
    assert "Forest is recommended, as the simplest built-in model among them." in sentence(verdict)


def ensemble(scores):
    return replace(entry("Ensemble", 50, scores), can_be_simplest=False, is_ensemble=True)


def test_strictly_a_simpler_model_must_be_shown_to_keep_up():
    models = entry("Line", 1, blurred(0.2)), entry("Forest", 9, SOUND)
    assert verdict_on(*models).recommended == "Line"
    verdict = verdict_on(*models, is_strict=True)
    assert -0.01 < verdict.standings[1].difference < 0
    assert sentence(verdict).endswith(
        "Forest is recommended, as no simpler model is shown to keep up with it in AUC and log "
        "loss."
    )
    verdict = verdict_on(*models, entry("Tree", 3, blurred(0.05)), is_strict=True)
    assert "Tree is the simplest that keeps up with Forest in AUC and log loss." in sentence(
        verdict
    )


def test_a_simpler_model_that_scores_as_well_twice_over_needs_no_proof():
    verdict = verdict_on(entry("Line", 1, SOUND), ensemble(blurred(0.35)), margin=0, is_strict=True)
    assert (verdict.recommended, verdict.strongest) == ("Line", "Ensemble")


@pytest.mark.parametrize(("blur", "strongest"), [(0.35, "Ensemble"), (2, "Line")])
def test_an_ensemble_is_the_strongest_only_while_it_ties_with_the_first(blur, strongest):
    verdict = verdict_on(entry("Line", 1, SOUND), ensemble(blurred(blur)))
    assert (verdict.best, verdict.strongest) == ("Line", strongest)


@pytest.mark.parametrize(
    ("simple", "named", "saved"),
    [
        ("Line", None, "Line"),
        ("Line", "best", "Forest"),
        ("Line", "Baseline", "Baseline"),
        ("best", "best", "best"),
    ],
)
def test_which_model_is_final(simple, named, saved):
    verdict = verdict_on(entry(simple, 1, blurred(0.2)), entry("Forest", 9, SOUND))
    models = tuple(ModelResult(item.name, (), ()) for item in verdict.standings)
    assert verdict.best == "Forest"
    assert DatasetResult(None, models, verdict, ()).final_model(named) == saved
