from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_predictions import folds_for, noisy_scores, predictions_of, published, values_of
from sklearn import metrics as reference

from samefold.datasets.splits import Folds
from samefold.evaluation.catalogue import METRICS, RANKING_METRICS
from samefold.evaluation.curves import rank_scores, roc_curves
from samefold.evaluation.metrics import evaluate, overall

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


@st.composite
def samples(draw):
    """Every class is present and predicted. Few distinct scores make many ties."""
    classes = draw(st.integers(2, 4))
    labels = st.integers(0, classes - 1)
    pairs = draw(st.lists(st.tuples(labels, labels), max_size=25))
    actual, predicted = np.array([*pairs, *((code, code) for code in range(classes))]).T
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    weights = random.integers(0, 4, (len(actual), classes)) + np.eye(classes)[predicted]
    return actual, predicted, weights / weights.sum(axis=1, keepdims=True)


def test_the_confusion_matrix_of_herbolds_lecture():
    by_prediction = np.array([[29, 1, 3], [2, 22, 13], [4, 11, 51]])
    predicted, actual = np.divmod(np.repeat(np.arange(9), by_prediction.ravel()), 3)
    predictions = predictions_of(actual, predicted)
    expected = {
        "accuracy": 0.75,
        "tpr_micro": 0.75,
        "tpr_macro": 0.745608,
        "ppv_macro": 0.748703,
        "tnr_macro": 0.865315,
        "tnr_micro": 0.875,
        "f1_macro": 0.746526,
        "mcc": 0.603829,
    }
    values = values_of(predictions)
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert (predictions.confusion() == by_prediction.T).all()


def test_the_roc_curve_of_fawcetts_figure_3():
    table = published("fawcett_fig3.csv")
    ranking = rank_scores((table["class"] == "p").to_numpy(), table["score"].to_numpy())
    best = np.argmax(ranking.tp - ranking.fp)
    fpr, tpr = ranking.roc()
    assert ranking.auc() == pytest.approx(0.68)
    assert (ranking.thresholds[best], fpr[best + 1], tpr[best + 1]) == (0.54, 0.1, 0.5)


@seeded
@given(samples())
def test_count_metrics_agree_with_scikit_learn(sample):
    actual, predicted, _ = sample
    predictions = predictions_of(actual, predicted)
    values = values_of(predictions)
    assert values["accuracy"] == pytest.approx(reference.accuracy_score(actual, predicted))
    assert values["mcc"] == pytest.approx(reference.matthews_corrcoef(actual, predicted))
    balanced = reference.balanced_accuracy_score(actual, predicted)
    assert values["balanced_accuracy"] == pytest.approx(balanced)
    plain = "binary" if predictions.classes == 2 else "macro"
    for suffix, average in {"": plain, "_macro": "macro", "_micro": "micro"}.items():
        expected = reference.precision_recall_fscore_support(actual, predicted, average=average)
        found = [values[name + suffix] for name in ("ppv", "tpr", "f1")]
        assert found == pytest.approx(expected[:3])
    for code, table in enumerate(reference.multilabel_confusion_matrix(actual, predicted)):
        of_class = values_of(predictions, code)
        by_actual, by_predicted = table / table.sum(axis=1)[:, None], table / table.sum(axis=0)
        assert [of_class[name] for name in ("tnr", "fpr", "fnr", "tpr")] == list(by_actual.flat)
        assert [of_class[name] for name in ("npv", "fdr", "for", "ppv")] == list(by_predicted.flat)


@seeded
@given(samples())
def test_score_metrics_agree_with_scikit_learn(sample):
    actual, predicted, scores = sample
    predictions = predictions_of(actual, predicted, scores)
    values, truth = values_of(predictions), np.eye(predictions.classes)[actual]
    areas = {"auc": reference.roc_auc_score, "average_precision": reference.average_precision_score}
    for name, area in areas.items():
        by_class = area(truth, scores, average=None)
        found = [values_of(predictions, code)[name] for code in range(predictions.classes)]
        assert found == pytest.approx(by_class)
        assert values[name] == pytest.approx(by_class[1] if len(by_class) == 2 else by_class.mean())
        assert values[f"{name}_macro"] == pytest.approx(by_class.mean())
        assert values[f"{name}_micro"] == pytest.approx(area(truth, scores, average="micro"))
    assert values["log_loss"] == pytest.approx(reference.log_loss(actual, scores))
    assert values["brier"] == pytest.approx(reference.brier_score_loss(actual, scores))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("has_scores", [True, False])
def test_one_metric_alone_is_as_among_all(classes, has_scores):
    actual = np.arange(60) % classes
    scores = noisy_scores(actual, 1, seed=0)
    folds = folds_for(actual, "repeated")
    predictions = predictions_of(actual, scores.argmax(1), scores if has_scores else None, folds)
    among_all = [item for item in evaluate(predictions) if item.of_class is None]
    assert {item.metric for item in among_all} == set(RANKING_METRICS)
    assert len(among_all) == len(RANKING_METRICS)
    for item in among_all:
        assert repr(overall(predictions, item.metric)) == repr(item)


def test_directions_and_ranges_fit_the_values():
    actual = np.arange(300) % 3
    good, bad = (
        values_of(predictions_of(actual, scores=noisy_scores(actual, skill, seed=0)))
        for skill in (3, 0)
    )
    for name in RANKING_METRICS:
        least, most = METRICS[name].bounds
        assert (good[name] > bad[name]) == METRICS[name].higher_is_better
        assert least <= good[name] <= most
        assert least <= bad[name] <= most


def test_auc_comes_from_scores_and_not_from_hard_predictions():
    assert values_of(predictions_of([0, 0, 1, 1], scores=[0.1, 0.2, 0.3, 0.4]))["auc"] == 1


@pytest.mark.parametrize(
    ("metric", "predictions", "reason"),
    [
        ("auc", predictions_of([0, 1], [0, 1]), "no scores"),
        ("log_loss", predictions_of([0, 1], scores=[0, 3], are_probabilities=False), "no probab"),
        ("ppv", predictions_of([0, 1], [0, 0]), "never predicts the positive class"),
        ("ppv", predictions_of([0, 1, 2], [0, 1, 1]), "never predicts one of the classes"),
        ("mcc", predictions_of([0, 1], [0, 0]), "all of one class"),
        ("balanced_accuracy", predictions_of([0, 0], [0, 1]), "all of one class"),
        ("auc", predictions_of([1, 1], scores=[0.2, 0.9]), "test set does not hold"),
    ],
)
def test_a_metric_that_cannot_be_computed_is_missing_with_the_reason(metric, predictions, reason):
    result = overall(predictions, metric)
    assert np.isnan(result.value)
    assert reason in result.note


def test_the_overall_rate_is_that_of_the_positive_class():
    predictions = predictions_of([0, 0, 0, 0, 1, 1], [0, 0, 0, 1, 1, 0])
    assert values_of(predictions)["tpr"] == 0.5
    assert values_of(replace(predictions, positive=0))["tpr"] == 0.75


def test_scores_are_paired_with_their_own_class():
    predictions = predictions_of([1, 0], scores=[[0.1, 0.9], [0.9, 0.1]])
    assert values_of(predictions)["log_loss"] == pytest.approx(0.105, abs=5e-4)


def test_a_class_absent_from_some_folds_is_averaged_over_the_others():
    actual = np.repeat([0, 1, 2], [10, 10, 2])
    scores, folds = noisy_scores(actual, 1, seed=1), folds_for(actual)
    results = list(evaluate(predictions_of(actual, scores=scores, folds=folds)))
    areas = {item.of_class: item for item in results if item.metric == "auc"}
    tests = [split.test for split in folds if 2 in actual[split.test]]
    rare = [reference.roc_auc_score(actual[test] == 2, scores[test, 2]) for test in tests]
    assert areas[2].value == pytest.approx(np.mean(rare))
    assert areas[2].note == "mean of 2 of 5 folds"
    assert areas[None].note.startswith("mean of 2 to 5 of 5 folds")


def test_a_class_that_the_model_never_met_ranks_last():
    assert rank_scores(np.array([True, False, False]), np.array([-5, np.nan, np.nan])).auc() == 1


def test_leave_one_out_is_pooled():
    actual = np.arange(30) % 2
    scores = noisy_scores(actual, 1, seed=2)
    folds = folds_for(actual, "leave_one_out")
    values = values_of(predictions_of(actual, scores=scores, folds=folds))
    assert values["auc"] == pytest.approx(reference.roc_auc_score(actual, scores[:, 1]))
    assert values["f1"] == pytest.approx(reference.f1_score(actual, scores.argmax(axis=1)))


def test_counts_are_pooled_in_a_repeat_and_averaged_over_repeats():
    folds = Folds(np.array([[0, 0, 1, 1], [0, 0, 1, 1]]), "kfold")
    predictions = predictions_of([0, 1, 0, 1], [0] * 4, folds=folds)
    predictions = replace(predictions, predicted=np.array([1, 1, 0, 1, 0, 1, 0, 0]))
    assert values_of(predictions)["ppv"] == pytest.approx((2 / 3 + 1) / 2)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_area_under_the_drawn_curve_is_the_reported_auc(classes):
    actual = np.arange(90) % classes
    scores = noisy_scores(actual, 1, seed=3).round(1)
    predictions = predictions_of(actual, scores=scores, folds=folds_for(actual))
    curves = roc_curves(predictions)
    assert set(curves) == {None, *range(classes)}
    for code, (fpr, tpr) in curves.items():
        assert np.trapezoid(tpr, fpr) == pytest.approx(values_of(predictions, code)["auc"])
