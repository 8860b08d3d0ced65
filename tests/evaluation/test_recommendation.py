"""What keeps a model from being recommended, and what is saved then."""

import re
from dataclasses import replace

import numpy as np
import pytest
from made_predictions import folds_for, predictions_of
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.metrics import log_loss

from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.headline import headline
from samefold.evaluation.inference.verdict import Entry
from samefold.evaluation.inference.wording import sentence
from samefold.evaluation.results import DatasetResult, ModelResult

ROWS, OPAQUE = 400, float("inf")
ACTUAL = np.arange(ROWS) // 2 % 2
FOLDS = folds_for(ACTUAL)
# The true log odds of a normal marker whose means lie 1.2 apart.
LOGITS = 1.2 * (1.2 * (ACTUAL - 0.5) + np.random.default_rng(0).normal(size=ROWS))
SOUND, OVERCONFIDENT = expit(LOGITS), expit(6 * LOGITS)


def entry(name, columns, scores=None, **output):
    """`columns` are those that a readable model needs."""
    predictions = predictions_of(ACTUAL, scores=scores, folds=FOLDS, **output)
    return Entry(name, name, columns, predictions)


def ensemble(scores):
    return replace(entry("Ensemble", OPAQUE, scores), is_ensemble=True)


def storing(name, scores):
    return replace(entry(name, OPAQUE, scores), stores_rows=True)


def blurred(amount, seed=1):
    return expit(LOGITS + amount * np.random.default_rng(seed).normal(size=ROWS))


def wrong_on(name, complexity, rows):
    return entry(name, complexity, 0.49 + 0.02 * (ACTUAL ^ np.isin(np.arange(ROWS), rows)))


def verdict_on(*entries, metric="auc", margin=0.01):
    baseline = replace(entry("Baseline", 0, np.full(ROWS, 0.5)), is_baseline=True)
    return compare([*entries, baseline], FOLDS, metric, margin, 0)


def test_among_models_that_nobody_can_read_the_highest_score_wins():
    verdict = verdict_on(entry("Boosting", OPAQUE, blurred(0.02)), entry("Net", OPAQUE, SOUND))
    assert verdict.standings[1].tied_with_best
    assert headline(verdict) == f"Use {verdict.best}: it has the highest AUC."


@pytest.mark.parametrize(("blur", "is_shown"), [(0.05, True), (0.2, False)])
def test_a_readable_model_must_be_shown_to_be_as_good(blur, is_shown):
    verdict = verdict_on(entry("Line", 1, blurred(blur)), entry("Forest", OPAQUE, SOUND))
    line = verdict.standing("Line")
    assert -0.01 < line.difference < 0 and (line.p_worse < 0.05) == is_shown
    assert headline(verdict) == (
        "Use Line: it is easier to read than Forest, and is shown to be as good, to within 0.01 "
        "in AUC."
        if is_shown
        else "Use Forest: it has the highest AUC."
    )


def test_a_readable_model_that_is_worse_by_the_margin_is_seldom_recommended():
    def recommended(seed):
        random = np.random.default_rng(seed)
        marker = 1.2 * (ACTUAL - 0.5) + random.normal(size=ROWS)
        noisy = (marker + 0.5 * random.normal(size=ROWS)) / 1.25
        models = entry("Line", 1, expit(1.2 * noisy)), entry("Forest", OPAQUE, expit(1.2 * marker))
        return verdict_on(*models, margin=true_gap).recommended

    true_gap = norm.cdf(1.2 / np.sqrt(2)) - norm.cdf(1.2 / np.sqrt(2.5))
    assert np.mean([recommended(seed) == "Line" for seed in range(100)]) <= 0.08


def test_of_readable_models_with_the_same_columns_the_higher_score_wins():
    models = entry("Loose", 3, blurred(0.05)), entry("Tight", 3, SOUND)
    verdict = verdict_on(*models)
    assert verdict.recommended == verdict.best
    assert verdict_on(*models, entry("Score", 0, blurred(0.06))).recommended == "Score"


def test_a_tied_model_that_does_not_beat_the_baseline_is_passed_over():
    models = wrong_on("Forest", OPAQUE, range(140)), wrong_on("Line", 1, range(220, 400))
    verdict = verdict_on(*models, metric="accuracy", margin=0.3)
    assert verdict.standings[1].tied_with_best
    assert verdict.recommended == "Forest"
    assert verdict.objections["Line"] == "is not shown to beat the baseline"


def test_without_a_signal_none_is_recommended_and_none_below_the_baseline_is_saved():
    models = wrong_on("Forest", OPAQUE, range(196)), wrong_on("Line", 1, range(200, 400))
    worse = wrong_on("Stump", 0, range(204))
    verdict = verdict_on(*models, worse, metric="accuracy", margin=0.1)
    assert (verdict.recommended, verdict.fallback) == (None, "Forest")
    assert sentence(verdict).startswith("No model is shown to beat the baseline")


@pytest.mark.parametrize("columns", [1, OPAQUE])
def test_clearly_worse_probabilities_rule_out_even_the_best(columns):
    rivals = entry("Forest", OPAQUE, blurred(0.1)), entry("Net", OPAQUE, blurred(0.2))
    verdict = verdict_on(entry("Sharp", columns, OVERCONFIDENT), *rivals)
    assert headline(verdict) == (
        "Use Forest: Sharp has the highest AUC, but gives clearly worse probabilities (log loss "
        f"{log_loss(ACTUAL, OVERCONFIDENT):.3f}, where {log_loss(ACTUAL, blurred(0.1)):.3f} is "
        "reached)."
    )


def test_a_few_rows_at_probability_zero_rule_a_model_out():
    certain = np.where(
        np.isin(np.arange(ROWS), np.argsort(LOGITS * (2 * ACTUAL - 1))[:2]), 1 - ACTUAL, SOUND
    )
    models = entry("Tree", 1, certain), entry("Forest", OPAQUE, SOUND)
    assert verdict_on(*models).recommended == "Forest"


def test_slightly_worse_probabilities_do_not():
    verdict = verdict_on(entry("Line", 1, expit(1.1 * LOGITS)), entry("Forest", OPAQUE, SOUND))
    assert (verdict.recommended, verdict.objections) == ("Line", {})


@pytest.mark.parametrize("rival", [blurred(0.1), blurred(2)])
def test_a_model_without_probabilities_is_never_recommended(rival):
    kernel = entry("Kernel", OPAQUE, SOUND, are_probabilities=False)
    verdict = verdict_on(kernel, entry("Forest", OPAQUE, rival))
    assert headline(verdict) == (
        "Use Forest: Kernel has the highest AUC, but gives no probabilities."
    )
    alone = verdict_on(kernel)
    assert (alone.recommended, alone.fallback) == (None, "Kernel")
    assert "No model is recommended, as Kernel gives no probabilities." in sentence(alone)


@pytest.mark.parametrize(("blur", "strongest"), [(0.35, "Ensemble"), (2, "Line")])
def test_an_ensemble_is_the_strongest_only_while_it_ties_with_the_first(blur, strongest):
    verdict = verdict_on(entry("Line", OPAQUE, SOUND), ensemble(blurred(blur)))
    assert (verdict.best, verdict.strongest, verdict.recommended) == ("Line", strongest, strongest)


def test_a_model_that_stores_rows_gives_way_to_the_best_that_stores_none():
    others = entry("Net", OPAQUE, blurred(2)), entry("Forest", OPAQUE, blurred(1))
    verdict = verdict_on(storing("Near", SOUND), *others)
    assert (verdict.strongest, verdict.withheld) == ("Forest", "Near")
    assert headline(verdict) == (
        "Use Forest: Near has the highest AUC, but would keep rows of the table in its file."
    )


def test_it_does_so_even_for_a_useless_one_but_not_for_the_baseline():
    useless = entry("Net", OPAQUE, np.random.default_rng(2).uniform(0.4, 0.6, ROWS))
    verdict = verdict_on(storing("Near", SOUND), useless)
    assert (verdict.recommended, verdict.fallback) == (None, "Net")
    assert sentence(verdict).endswith(
        "No model is recommended, as Near would keep rows of the table in its file, and Net is "
        "not shown to beat the baseline."
    )
    alone = verdict_on(storing("Near", SOUND), storing("Kernel", blurred(1)))
    assert (alone.recommended, alone.withheld, alone.objections) == ("Near", None, {})


@pytest.mark.parametrize("seed", range(30))
def test_the_reason_names_two_models_at_most(seed):
    random = np.random.default_rng(seed)
    entries = [
        Entry(
            *(f"<{number}>",) * 2,
            random.choice([1, 2, OPAQUE, OPAQUE]),
            predictions_of(
                ACTUAL,
                scores=expit(
                    random.choice([1, 1, 6]) * logit(blurred(random.random() ** 3, number))
                ),
                folds=FOLDS,
                are_probabilities=random.random() < 0.8,
            ),
            is_ensemble=number == 0,
            stores_rows=random.random() < 0.3,
        )
        for number in range(6)
    ]
    verdict = verdict_on(*entries)
    reason = headline(verdict).rpartition("No model is recommended")[2]
    assert verdict.recommended is None or reason.startswith(f"Use {verdict.recommended}: ")
    assert 1 <= len(set(re.findall(r"<\d>", reason))) <= 2
    assert verdict.recommended not in verdict.objections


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
    verdict = verdict_on(entry(simple, 1, blurred(0.05)), entry("Forest", OPAQUE, SOUND))
    models = tuple(ModelResult(item.name, (), ()) for item in verdict.standings)
    assert verdict.best == "Forest"
    assert DatasetResult(None, models, verdict, ()).final_model(named) == saved
