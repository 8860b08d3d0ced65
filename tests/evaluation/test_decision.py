"""The first sentence, what a tie leaves open, and the pairs."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from made_predictions import folds_for, noisy_scores, predictions_of, values_of
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.power import NormalIndPower

from samefold.config import Resampling
from samefold.datasets.splits import make_folds
from samefold.evaluation.inference.bounds import intervals
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.headline import headline, tie_sentence
from samefold.evaluation.inference.ranks import across_datasets
from samefold.evaluation.inference.verdict import Entry
from samefold.evaluation.joining import join_predictions

ACTUAL = np.arange(2000) // 2 % 2
FOLDS = folds_for(ACTUAL, "train and test")
TESTED = FOLDS[0].test


def wrong_on(name, complexity, rows):
    predicted = ACTUAL ^ np.isin(np.arange(2000), TESTED[list(rows)])
    scores = 0.49 + 0.02 * predicted
    return Entry(name, name, complexity, predictions_of(ACTUAL, scores=scores, folds=FOLDS))


def verdict_on(*entries, metric="accuracy", margin=0.01):
    guess = predictions_of(ACTUAL, scores=np.full(2000, 0.5), folds=FOLDS)
    baseline = Entry("Baseline", "Baseline", -1, guess, is_baseline=True)
    return compare([*entries, baseline], FOLDS, metric, margin, 0)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            range(300),
            "Use Forest: it has the highest accuracy, and is shown to be better than Line.",
        ),
        (range(50, 155), "Use Forest: it has the highest accuracy."),
        (
            range(70),
            "Use Line: it has the highest accuracy, and is shown to be better than Forest.",
        ),
    ],
)
def test_the_first_sentence_says_which_model_to_use_and_why(line, expected):
    verdict = verdict_on(wrong_on("Forest", 9, range(100)), wrong_on("Line", 1, line))
    assert headline(verdict) == expected
    assert bool(tie_sentence(verdict)) == ("better" not in expected)


def test_no_model_is_named_for_use_where_none_beats_the_baseline():
    verdict = verdict_on(wrong_on("Coin", 1, range(495)))
    assert headline(verdict).startswith("No model is shown to beat the baseline")


@pytest.mark.parametrize("metric", ["accuracy", "fnr_macro"])
def test_a_tie_says_what_is_still_possible_and_how_many_rows_it_would_take(metric):
    models = wrong_on("Forest", 9, range(100)), wrong_on("Line", 1, range(60, 175))
    verdict = verdict_on(*models, metric=metric)
    # They disagree on 135 of 1,000 test rows, and half of a table is tested.
    tested = NormalIndPower().solve_power(0.015 / 0.135**0.5, alpha=0.05, power=0.8, ratio=0)
    assert verdict.standing("Line").rows_needed == pytest.approx(2 * tested, rel=0.03)
    assert tie_sentence(verdict).endswith(
        "of Line could be anywhere from 0.038 worse to 0.008 better than that of Forest. To "
        "detect a difference of 0.015 would take about 9,500 rows."
    )
    assert tie_sentence(verdict_on(*models, margin=0.05)).endswith("so either will do.")


def test_a_pair_on_one_test_set_agrees_with_mcnemars_test():
    verdict = verdict_on(wrong_on("Forest", 9, range(100)), wrong_on("Line", 1, range(60, 185)))
    pair = verdict.pairs[0]
    assert (pair.model, pair.other, pair.difference) == ("Forest", "Line", pytest.approx(0.025))
    expected = mcnemar([[815, 85], [60, 40]], exact=False, correction=False).pvalue
    assert pair.p_value == pytest.approx(expected, rel=0.05)
    assert (pair.reversed().ci_low, pair.reversed().ci_high) == (-pair.ci_high, -pair.ci_low)
    assert len(verdict.pairs) == 3


def test_no_model_is_expected_to_score_above_the_corrected_best():
    scores = [noisy_scores(ACTUAL, skill, seed) for seed, skill in enumerate([1, 1, 1, 1, 0.2])]
    models = [predictions_of(ACTUAL, scores=item, folds=FOLDS) for item in scores]
    verdict = verdict_on(*(Entry(str(at), "", at, one) for at, one in enumerate(models)))
    assert verdict.expected[verdict.best].value == verdict.corrected.value
    assert max(item.value for item in verdict.expected.values()) == verdict.corrected.value
    assert verdict.expected["4"].value == verdict.standing("4").value


def test_a_sole_ensemble_is_expected_to_score_as_it_was_measured():
    models = [
        predictions_of(ACTUAL, scores=noisy_scores(ACTUAL, 1, seed), folds=FOLDS)
        for seed in range(8)
    ]
    entries = [Entry(str(at), "", inf, one) for at, one in enumerate(models)]
    plain = verdict_on(*entries)
    best, second = (standing.name for standing in plain.standings[:2])

    def with_ensembles(*names):
        return verdict_on(*(replace(at, is_ensemble=at.name in names) for at in entries))

    verdict, own = with_ensembles(best), intervals(models[int(best)], FOLDS)["accuracy"]
    assert verdict.corrected == plain.corrected
    assert verdict.expected[best].value == verdict.standing(best).value > plain.corrected.value
    for found in (verdict.expected[best], plain.expected[best]):
        assert (found.low, found.high) == pytest.approx((plain.corrected.low, own.high), abs=1e-3)
    assert "but not the ensemble's" in verdict.method
    # Of two, the one with the higher score is taken.
    assert with_ensembles(best, second).expected == plain.expected
    assert "ensemble" not in with_ensembles(best, second).method


@pytest.mark.parametrize("metric", ["auc", "log_loss"])
def test_the_good_end_allows_for_the_fifth_of_the_rows_that_each_fit_lacked(metric):
    folds = make_folds(ACTUAL, Resampling(folds=5, repeats=2), 0)
    tested = predictions_of(ACTUAL, scores=noisy_scores(ACTUAL, 1, 0), folds=folds)
    verdict = compare([Entry("one", "", 1, tested)], folds, metric, 0.01, 0)
    own, expected = intervals(tested, folds)[metric], verdict.expected["one"]
    below, above = expected.value - own.low, own.high - expected.value
    wider = (below, 1.2 * above) if metric == "auc" else (1.2 * below, above)
    assert (expected.value - expected.low, expected.high - expected.value) == pytest.approx(wider)


@pytest.mark.parametrize("groups", [None, np.arange(30) // 3])
def test_the_baselines_pooled_auc_is_that_of_guessing(groups):
    actual = (np.arange(30) % 7 < 2).astype(int)
    folds = folds_for(actual, "leave_one_out", groups)
    prior = np.empty(30)
    for split in folds:
        prior[split.test] = actual[split.train].mean()
    baseline = predictions_of(actual, scores=prior, folds=folds)
    values = values_of(join_predictions([baseline], 2, 1, is_pooled=True))
    assert (values["auc"], values["average_precision"]) == (0.5, pytest.approx(actual.mean()))
    assert values["log_loss"] == values_of(baseline)["log_loss"]
    always_wrong = replace(baseline, scores=np.eye(2)[1 - baseline.actual])
    assert values_of(join_predictions([always_wrong], 2, 1, is_pooled=True))["auc"] == 0


def test_data_sets_of_one_table_count_once_in_friedmans_test():
    values = {name: {"a": 0.9, "b": 0.8} for name in "uvw"}
    assert across_datasets(values, True, dict.fromkeys("uvw", "one")) is None
    ranks = across_datasets(values, True, {"u": "one", "v": "one", "w": "two"})
    assert (ranks.datasets, ranks.repeated) == (2, ("v",))
    assert ranks.sentence.endswith("for sharing a table with an earlier data set: v.")
