import re
from dataclasses import replace

import numpy as np
import pytest
from made_predictions import RESAMPLINGS, folds_for, noisy_scores, predictions_of
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from samefold.config import Resampling
from samefold.datasets.splits import make_folds
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.verdict import Entry
from samefold.evaluation.inference.wording import sentence
from samefold.evaluation.results import Fit
from samefold.evaluation.scoring import model_result

ACTUAL = np.arange(200) // 2 % 2
FOLDS = folds_for(ACTUAL)


def entry(name, complexity, folds=FOLDS, **output):
    return Entry(name, name, complexity, predictions_of(ACTUAL, folds=folds, **output))


def baseline(folds=FOLDS):
    return replace(entry("Baseline", -1, folds, scores=np.full(200, 0.5)), is_baseline=True)


def skilled(name, complexity, skill, folds=FOLDS):
    return entry(name, complexity, folds, scores=noisy_scores(ACTUAL, skill, complexity))


def wrong_on(name, complexity, rows):
    predicted = ACTUAL ^ np.isin(np.arange(200), rows)
    return entry(name, complexity, scores=0.49 + 0.02 * predicted)


def verdict_on(*entries, metric="accuracy", margin=0.01):
    return compare([*entries, baseline()], FOLDS, metric, margin, 0)


@pytest.mark.parametrize("metric", ["accuracy", "auc", "mcc", "log_loss", "brier", "fpr"])
def test_the_better_model_wins_whichever_way_the_metric_points(metric):
    verdict = verdict_on(skilled("Weak", 1, 0.5), skilled("Strong", 2, 3), metric=metric)
    weak = next(item for item in verdict.standings if item.name == "Weak")
    assert (verdict.recommended or verdict.fallback) == "Strong"
    assert (verdict.recommended is None) == (metric == "fpr")
    assert not weak.tied_with_best
    assert weak.p_worse > 0.99
    assert (weak.difference < 0) == METRICS[metric].higher_is_better
    if metric == "fpr":  # Never calling a row positive is flawless by this metric.
        assert sentence(verdict).startswith("No model is shown to beat the baseline")
    else:
        extreme = "lowest" if metric in ("log_loss", "brier") else "highest"
        assert sentence(verdict).startswith(f"Strong has the {extreme}")
        assert "shown to be better than Weak" in sentence(verdict)


@pytest.mark.parametrize("method", RESAMPLINGS)
@pytest.mark.parametrize("metric", ["balanced_accuracy", "auc", "log_loss"])
def test_sentence_p_values_and_intervals_agree(method, metric):
    folds = folds_for(ACTUAL, method)
    skills = {"Alpha": 0.2, "Beta": 2.2, "Gamma": 2.7, "Delta": 3}
    entries = [skilled(name, at, skill, folds) for at, (name, skill) in enumerate(skills.items())]
    verdict = compare([*entries, baseline(folds)], folds, metric, 0.01, 0)
    text = sentence(verdict)
    best, *others = verdict.standings
    assert text.startswith(best.title)
    assert verdict.recommended != "Alpha"
    assert not re.search(r"\b(equal|equally|same|equivalent|as good)\b", text)
    for item in others:
        assert item.tied_with_best == (item.p_value >= 0.05)
        assert item.tied_with_best == (item.difference_low <= 0 <= item.difference_high)
        assert item.tied_with_best == (item.title in text)
        assert item.difference == pytest.approx(item.value - best.value)
        assert item.p_better + item.p_equivalent + item.p_worse == pytest.approx(1)


def test_identical_models_cannot_be_told_apart_and_the_simpler_comes_first():
    verdict = verdict_on(wrong_on("Forest", 9, range(20)), wrong_on("Line", 1, range(20)))
    assert sentence(verdict) == (
        "Line shares the highest accuracy, and Forest is tied with it: the data cannot show "
        "which is better."
    )
    assert verdict.standings[1].difference_low < 0 < verdict.standings[1].difference_high


@pytest.mark.parametrize(("metric", "end"), [("accuracy", "low"), ("fnr_macro", "high")])
def test_a_readable_model_is_recommended_with_what_it_may_cost(metric, end):
    models = wrong_on("Forest", 9, range(20)), wrong_on("Line", 1, range(10, 34))
    assert verdict_on(*models, metric=metric).recommended == "Forest"
    verdict = verdict_on(*models, metric=metric, margin=0.1)
    loss = abs(getattr(verdict.standings[1], f"difference_{end}"))
    assert verdict.recommended == "Line"
    assert loss > 0.06
    assert sentence(verdict).endswith(
        f"Line is behind Forest by 0.020 here, and could in truth be worse by up to {loss:.3f}."
    )
    narrowly = verdict_on(*models, metric=metric, margin=loss - 0.002)
    assert sentence(narrowly).endswith("Line is behind Forest by 0.020 here.")


def test_a_straight_line_on_moons_is_put_behind_however_many_rivals_are_alike():
    features, actual = make_moons(1000, noise=0.3, random_state=0)
    folds = make_folds(actual, Resampling(folds=5), 0)
    models = [LogisticRegression(), *(KNeighborsClassifier(k) for k in range(9, 45, 6))]
    entries = []
    for place, model in enumerate(models):
        predicted = np.empty_like(actual)
        for split in folds:
            model.fit(features[split.train], actual[split.train])
            predicted[split.test] = model.predict(features[split.test])
        entries.append(Entry(str(place), "", place, predictions_of(actual, predicted, folds=folds)))
    standings = compare(entries, folds, "accuracy", 0.01, 0).standings
    assert [item.name for item in standings if not item.tied_with_best] == ["0"]


def test_a_model_without_the_metric_is_not_ranked():
    verdict = verdict_on(
        skilled("Scored", 2, 2), entry("Hard", 1, predicted=ACTUAL), metric="log_loss"
    )
    assert [item.name for item in verdict.standings] == ["Scored", "Baseline"]
    assert verdict.unranked == {"Hard": "the model gives no probabilities"}
    assert "the only model ranked" in sentence(verdict)
    nothing = compare([entry("Hard", 1, predicted=ACTUAL)], FOLDS, "auc", 0.01, 0)
    assert (nothing.best, nothing.recommended, nothing.corrected) == (None, None, None)
    assert sentence(nothing).startswith("No model can be ranked")


def test_a_model_with_a_failed_fold_has_no_score_to_be_ranked_by():
    flawless = predictions_of(ACTUAL, ACTUAL, folds=FOLDS)
    fits = [Fit(0, fold, "ValueError" if fold == 2 else None) for fold in range(5)]
    result = model_result("partial", flawless.take(flawless.fold != 2), fits, FOLDS, 0)
    assert not result.is_complete
    assert np.isnan([item.value for item in result.values]).all()
    assert result.overall("accuracy").note == "1 of 5 folds failed"
    assert result.intervals == {}


def test_the_spread_is_the_sample_standard_deviation_of_the_folds():
    actual = np.arange(30) % 2
    folds = folds_for(actual, "predefined")
    predicted = actual.copy()
    for split, wrong in zip(folds, (3, 2, 1), strict=True):
        predicted[split.test[:wrong]] ^= 1
    fits = [Fit(0, fold) for fold in range(3)]
    result = model_result("model", predictions_of(actual, predicted, folds=folds), fits, folds, 0)
    assert result.spread("accuracy") == pytest.approx(0.1)


def test_beating_a_baseline_that_is_always_wrong_is_no_signal():
    """Leaving a row out of balanced classes makes the other class the most frequent."""
    folds = folds_for(ACTUAL, "leave_one_out")
    wrong = replace(entry("Baseline", -1, folds, predicted=1 - ACTUAL), is_baseline=True)
    verdict = compare([skilled("Guess", 1, 0, folds), wrong], folds, "accuracy", 0.01, 0)
    assert not verdict.beats_baseline
    assert "may be chance" in sentence(verdict)
