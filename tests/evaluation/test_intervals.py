from dataclasses import astuple, replace
from math import isnan

import numpy as np
import pytest
from made_predictions import RESAMPLINGS, folds_for, noisy_scores, predictions_of, values_of
from scipy.stats import binomtest
from sklearn import metrics as reference

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import (
    class_intervals,
    intervals,
    intervals_under,
    score_interval,
)
from samefold.evaluation.inference.design import Design
from samefold.evaluation.metrics import influences


def width(actual, predicted, method="kfold", groups=None):
    folds = folds_for(actual, method, groups)
    interval = intervals(predictions_of(actual, predicted, folds=folds), folds)["accuracy"]
    return interval.high - interval.low


@pytest.mark.parametrize("method", RESAMPLINGS)
@pytest.mark.parametrize(("classes", "is_grouped"), [(2, False), (2, True), (3, False)])
def test_every_value_has_an_interval_around_it_and_inside_the_range(method, classes, is_grouped):
    actual = np.arange(36) // 2 % classes
    actual[:20] = 0
    actual[::7] = np.arange(6) % classes
    folds = folds_for(actual, method, np.arange(36) // 3 if is_grouped else None)
    truth = np.eye(classes)[actual]
    flawless, always_wrong, constant = truth, np.roll(truth, 1, axis=1), truth[[0] * 36]
    for scores in (noisy_scores(actual, 1, 0), flawless, always_wrong, constant):
        predictions = predictions_of(actual, scores=scores, folds=folds)
        values = {name: value for name, value in values_of(predictions).items() if not isnan(value)}
        found = intervals(predictions, folds)
        assert found.keys() == values.keys()
        for name, interval in found.items():
            least, most = (0, 1) if (name, classes) == ("brier", 2) else METRICS[name].bounds
            assert least <= interval.low <= values[name] <= interval.high <= most, name
            assert interval.high - interval.low > 0.005, name


@pytest.mark.parametrize("wrong", [0, 20, 150])
def test_the_accuracy_of_one_tested_model_gets_wilsons_interval(wrong):
    actual = np.arange(800) // 2 % 2
    folds = folds_for(actual, "train and test")
    predicted = actual.copy()
    predicted[folds[0].test[:wrong]] ^= 1
    interval = intervals(predictions_of(actual, predicted, folds=folds), folds)["accuracy"]
    wilson = binomtest(400 - wrong, 400).proportion_ci(method="wilson")
    assert (interval.low, interval.high) == pytest.approx(tuple(wilson), abs=1e-3)


def test_copies_of_a_row_within_its_group_add_no_precision():
    actual = np.arange(100) % 2
    predicted = actual ^ (np.arange(100) < 20)
    copies = np.repeat(np.arange(100), 9)
    alone = width(actual, predicted)
    assert width(actual[copies], predicted[copies], groups=copies) == pytest.approx(alone)
    assert width(actual[copies], predicted[copies]) == pytest.approx(alone / 3, rel=0.05)


def test_repeating_the_folds_adds_no_precision():
    actual = np.arange(300) % 2
    predicted = actual ^ (np.arange(300) < 60)
    assert width(actual, predicted, "repeated") == pytest.approx(width(actual, predicted))


def test_errors_that_gather_in_one_period_widen_the_interval():
    rows = np.arange(800)
    actual = rows % 2
    steady, late = actual ^ (rows % 5 == 0), actual ^ (rows >= 680)
    assert width(actual, late, "time") > 3 * width(actual, steady, "time")


WEIGHTED = {
    "accuracy": reference.accuracy_score,
    "balanced_accuracy": reference.balanced_accuracy_score,
    "ppv": reference.precision_score,
    "f1": reference.f1_score,
    "mcc": reference.matthews_corrcoef,
    "auc": reference.roc_auc_score,
    "average_precision": reference.average_precision_score,
    "log_loss": reference.log_loss,
    "brier": reference.brier_score_loss,
}


@pytest.mark.parametrize("metric", WEIGHTED)
def test_a_rows_influence_is_the_slope_of_scikit_learns_metric_by_its_weight(metric):
    actual = (np.arange(15) % 3 == 0).astype(int)
    scores = noisy_scores(actual, 1, 3)[:, 1].round(1).clip(0.1, 0.9)
    predictions = predictions_of(actual, scores=scores)
    output = predictions.predicted if METRICS[metric].needs == "counts" else scores
    nudged = [WEIGHTED[metric](actual, output, sample_weight=1 + by) for by in np.eye(15) * 1e-6]
    slopes = (np.array(nudged) - WEIGHTED[metric](actual, output)) / 1e-6
    assert next(influences(predictions, [metric])).effect == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize("method", RESAMPLINGS)
def test_unmeasured_stability_doubles_the_variance_only_where_rows_train_each_other(method):
    actual = np.arange(120) // 2 % 2
    folds = folds_for(actual, method)
    predictions = predictions_of(actual, actual ^ (np.arange(120) % 5 == 0), folds=folds)
    design = Design.of(predictions, folds)
    dependence = design.dependence(design.estimate_of(predictions, "accuracy", 0.8))
    assert dependence == (method not in ("holdout", "time", "train and test"))


def test_groups_whose_rows_err_apart_are_worth_nearly_their_rows():
    random = np.random.default_rng(0)
    actual = np.arange(1000) % 2
    predicted = actual ^ (random.random(1000) < 0.2)
    grouped = width(actual, predicted, groups=np.arange(1000) // 40)
    assert grouped == pytest.approx(width(actual, predicted), rel=0.25)


@pytest.mark.parametrize("classes", [2, 3])
def test_each_classs_rates_get_wilsons_interval_for_their_own_rows(classes):
    actual = np.arange(600) % 6 % 4 % classes
    predictions = predictions_of(actual, scores=noisy_scores(actual, 1, 0))
    design = Design.of_fixed_model(predictions)
    found = class_intervals(predictions, design)
    for code in range(classes):
        is_class, is_called = actual == code, predictions.predicted == code
        shares = {"tpr": is_called[is_class], "tnr": ~is_called[~is_class]}
        shares |= {"ppv": is_class[is_called], "for": is_class[~is_called]}
        for name, hits in shares.items():
            wilson = binomtest(hits.sum(), len(hits)).proportion_ci(method="wilson")
            assert astuple(found[name][code]) == pytest.approx(tuple(wilson), abs=2e-3), name
    if classes == 2:  # The overall rates are then those of the positive class.
        overall = intervals_under(design, predictions)
        for name, by_class in found.items():
            assert astuple(by_class[1]) == pytest.approx(astuple(overall[name])), name
        assert found["auc"][0] == found["auc"][1]


def test_decision_scores_have_no_interval_for_a_loss():
    actual = np.arange(40) % 2
    folds = folds_for(actual)
    predictions = predictions_of(actual, scores=noisy_scores(actual, 1, 0), folds=folds)
    found = intervals(replace(predictions, are_probabilities=False), folds)
    assert "auc" in found
    assert not {"log_loss", "brier"} & found.keys()


def test_a_pooled_auc_reaches_higher_as_leaving_out_biases_it_downwards():
    actual = (np.arange(40) < 4).astype(int)
    folds = folds_for(actual, "leave_one_out")
    pooled = predictions_of(actual, scores=noisy_scores(actual, 0, 0), folds=folds)
    # The same curve, as if one model had given all the scores.
    single = replace(pooled, fold=np.zeros(40, dtype=int), is_pooled=False)
    lifted = intervals(pooled, folds, ["auc"])["auc"]
    design = replace(Design.of(pooled, folds), split=single.fold)
    estimate = design.estimate(values_of(single)["auc"], next(influences(single, ["auc"])))
    plain = score_interval(estimate, design, (0, 1))
    assert lifted.low == pytest.approx(plain.low)
    assert lifted.high > plain.high + 0.02
