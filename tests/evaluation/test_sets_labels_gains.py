"""Prediction sets, label issues and gains, from out-of-fold predictions."""

from math import floor

import numpy as np
import pandas as pd
import pytest
from made_predictions import folds_for, noisy_scores, predictions_of
from sklearn.datasets import make_blobs

import samefold
from projects import unlinked
from samefold.config import Resampling
from samefold.datasets.splits import Folds, make_folds
from samefold.evaluation.gains import gains
from samefold.evaluation.prediction_sets import PredictionSets, cutoffs_at
from saved_models import compared, loans

ACTUAL = (np.arange(400) % 8 == 0).astype(int)
SCORES = noisy_scores(ACTUAL, 1, 0)


@pytest.mark.parametrize("coverage", [0.5, 0.9, 0.95, 0.975])
@pytest.mark.parametrize("method", ["kfold", "repeated"])
def test_a_cutoff_is_the_textbooks_order_statistic_however_often_a_row_is_tested(coverage, method):
    folds = make_folds(ACTUAL, Resampling(repeats=3 if method == "repeated" else 1), 0)
    sets = PredictionSets.of(predictions_of(ACTUAL, scores=SCORES, folds=folds), None)
    for code, found in enumerate(cutoffs_at(sets.cutoffs, coverage)):
        own = np.sort(SCORES[code == ACTUAL, code])
        rank = floor(round((1 - coverage) * (len(own) + 1), 9))
        # With repeats, the copies of the next row share the room that is left.
        assert found in own[rank - 1 : rank + (method == "repeated")]


def test_groups_and_weights_count_as_what_they_stand_for():
    groups, copied = np.repeat(np.arange(400), 5), np.repeat(np.arange(400), 5)
    plain = PredictionSets.of(predictions_of(ACTUAL, scores=SCORES), None)
    grouped = PredictionSets.of(predictions_of(ACTUAL[copied], scores=SCORES[copied]), groups)
    assert np.isinf(cutoffs_at(grouped.cutoffs, 0.99)[1]) and np.isinf(
        cutoffs_at(plain.cutoffs, 0.99)[1]
    )
    weights = np.where(SCORES[:, 0] < 0.5, 4.0, 1.0)
    weighted = PredictionSets.of(predictions_of(ACTUAL, scores=SCORES, weights=weights), None)
    is_kept = SCORES[ACTUAL == 0, 0] >= cutoffs_at(weighted.cutoffs, 0.9)[0]
    assert np.average(is_kept, weights=weights[ACTUAL == 0]) == pytest.approx(0.905, abs=0.006)


def test_the_saved_model_keeps_each_class_as_often_as_promised_and_reported():
    results, new = compared(loans(3000)), loans(8000, seed=1)
    sets = results.model.predict_set(new, coverage=0.9)
    for label in ("no", "yes"):
        assert sets[label][new["late"] == label].mean() == pytest.approx(0.9, abs=0.025)
    predicted = results.model.predict(new)
    assert sets.to_numpy()[np.arange(len(new)), (predicted == "yes") * 1].all()
    assert (results.model.predict_set(new, 0.99) >= sets).all(axis=None)


def test_a_class_of_few_rows_is_never_ruled_out_and_the_user_is_told(tmp_path):
    table = loans(200)
    table = pd.concat([table[table["late"] == "no"], table[table["late"] == "yes"][:8]])
    results = compared(table)
    with pytest.warns(UserWarning, match="too few independent rows of 'yes' for a coverage of 90%"):
        sets = results.model.predict_set(table)
    assert sets["yes"].all()
    page = unlinked(results.report(tmp_path / "report.html"))
    assert "From 90% on, there are too few independent rows to ever rule out &#39;yes&#39;" in page
    for wrong in (0, 1, 90, "0.9", np.nan):
        with pytest.raises(samefold.UserError, match="between 0 and 1"):
            results.model.predict_set(table, wrong)


def test_planted_flips_are_listed_by_the_users_id(tmp_path):
    X, y = make_blobs(600, centers=[(0, 0), (7, 0), (0, 7)], random_state=0)
    flipped = np.arange(10, 600, 30)
    table = pd.DataFrame(X, columns=["a", "b"]).assign(
        y=y, patient=[f"P{at:03}" for at in range(600)]
    )
    table.loc[flipped, "y"] = (y[flipped] + 1) % 3
    table.loc[0, "y"] = np.nan  # A row that is left out must not shift the others' numbers.
    results = compared(table, target="y", id="patient")
    issues = results.tables["label_issues"]
    assert sorted(issues["row"]) == list(flipped)
    assert list(issues["id"]) == [f"P{at:03}" for at in issues["row"]]
    assert np.array_equal(issues["suggested"].astype(float), y[issues["row"]])
    page = unlinked(results.report(tmp_path / "report.html"))
    assert "contradict the label of 20 of the 599 tested rows" in page and "P010" not in page


def test_a_rare_class_that_is_hard_to_tell_is_not_listed():
    random = np.random.default_rng(0)
    y = random.random(3000) < 0.04
    table = pd.DataFrame({"x": random.normal(y * 1.0), "y": y})
    results = compared(table, target="y")
    assert (results.model.predict_proba(table)[y, 1] < 1 / 6).mean() > 0.5
    assert len(results.tables["label_issues"]) <= 0.03 * y.sum()


def test_gains_count_the_positives_among_the_highest_scores():
    folds = folds_for(ACTUAL)
    captured, intervals = gains(predictions_of(ACTUAL, scores=SCORES, folds=folds), folds)
    by_hand = ACTUAL[np.argsort(-SCORES[:, 1])].cumsum()[3::4] / ACTUAL.sum()
    assert captured == pytest.approx(by_hand)
    assert all(at.low < captured[shown - 1] < at.high for shown, at in intervals.items())
    tied = predictions_of(ACTUAL, scores=np.full(400, 0.2), folds=folds)
    assert gains(tied, folds)[0] == pytest.approx(np.arange(1, 101) / 100)


@pytest.mark.parametrize("share", [0.3, 0.05])
def test_the_intervals_of_the_gains_hold_the_populations(share):
    def drawn(rows, seed):
        random = np.random.default_rng(seed)
        actual = (random.random(rows) < share) * 1
        folds = Folds(np.zeros((1, rows), int), "predefined")
        scores = 1 / (1 + np.exp(-random.normal(1.3 * actual)))
        return gains(predictions_of(actual, scores=scores), folds)

    truth = drawn(200_000, 0)[0]
    found = [drawn(800, seed)[1] for seed in range(1, 201)]
    for shown in (5, 20, 50):
        covered = np.mean(
            [each[shown].low <= truth[shown - 1] <= each[shown].high for each in found]
        )
        assert 0.92 <= covered <= 0.99


def test_gains_are_of_the_population_that_the_weights_stand_for():
    weights, folds = np.where(ACTUAL, 1, 3), folds_for(ACTUAL, "leave_one_out")
    weighted = predictions_of(ACTUAL, scores=SCORES, folds=folds)
    weighted = predictions_of(
        ACTUAL, scores=SCORES, folds=folds, weights=weights[weighted.position] * 1.0
    )
    copies = np.repeat(np.arange(400), weights)
    whole = predictions_of(
        ACTUAL[copies], scores=SCORES[copies], folds=(own := folds_for(ACTUAL[copies]))
    )
    assert gains(weighted, folds)[0] == pytest.approx(gains(whole, own)[0])
