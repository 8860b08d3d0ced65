"""Calibration against statsmodels, and where it has no value."""

from dataclasses import replace

import numpy as np
import patsy
import pytest
import statsmodels.api as sm
from made_predictions import folds_for, noisy_scores, predictions_of
from scipy.special import expit, logit

from samefold.checks.calibration import calibration_finding
from samefold.evaluation.calibration import calibration_metrics, calibration_of
from samefold.evaluation.calibration_curve import knots_of
from samefold.evaluation.catalogue import CALIBRATION_METRICS, RANKING_METRICS
from samefold.evaluation.inference.design import Design
from samefold.evaluation.recalibration import Outcomes
from samefold.evaluation.results import ModelResult

RANDOM = np.random.default_rng(0)
GROUPS = np.arange(1200) // 4
TRUTH = RANDOM.normal(-1, 1.3, 300)[GROUPS] + RANDOM.normal(0, 0.4, 1200)
ACTUAL = (RANDOM.random(300)[GROUPS] < expit(TRUTH)).astype(int)
LOG_ODDS = 1.5 * TRUTH + 1.2
CLUSTERED = {"cov_type": "cluster", "cov_kwds": {"groups": GROUPS}}


def calibrated(actual, scores, folds=None, groups=None, **fields):
    predictions = predictions_of(actual, scores=scores, folds=folds, **fields)
    return calibration_of(predictions, Design.of_fixed_model(predictions, groups))


def logistic(terms, outcome=ACTUAL, offset=None, **options):
    return sm.GLM(outcome, terms, sm.families.Binomial(), offset).fit(**options)


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_slope_intercept_and_ratio_are_those_of_statsmodels(groups):
    options = {"cov_type": "HC0"} if groups is None else CLUSTERED
    [found] = calibrated(ACTUAL, expit(LOG_ODDS), groups=groups)
    ones = np.ones((1200, 1))
    counts = sm.GLM(ACTUAL, ones, sm.families.Poisson(), np.log(expit(LOG_ODDS))).fit(**options)
    for measure, fit, back in [
        (found.slope, logistic(sm.add_constant(LOG_ODDS), **options), float),
        (found.intercept, logistic(ones, offset=LOG_ODDS, **options), float),
        (found.ratio, counts, np.exp),
    ]:
        low, high = map(back, fit.conf_int()[-1])
        assert measure.value == pytest.approx(back(fit.params[-1]), abs=1e-7)
        assert (measure.low, measure.high) == pytest.approx((low, high), abs=0.015 * (high - low))
    assert (found.observed, found.expected) == pytest.approx(
        (ACTUAL.mean(), expit(LOG_ODDS).mean())
    )


def test_the_curve_and_its_band_are_those_of_a_natural_spline_in_statsmodels():
    curve = calibrated(ACTUAL, expit(LOG_ODDS), groups=GROUPS)[0].curve
    knots = knots_of(Outcomes.of(expit(LOG_ODDS), ACTUAL == 1).binned()[0])
    assert knots == pytest.approx(np.quantile(LOG_ODDS, [0.05, 0.35, 0.65, 0.95]), abs=0.1)
    ends = {"knots": knots[1:-1], "lower_bound": knots[0], "upper_bound": knots[-1]}
    fit = logistic(patsy.cr(LOG_ODDS, **ends), **CLUSTERED)
    expected = fit.get_prediction(patsy.cr(logit(curve.predicted), **ends))
    assert curve.observed == pytest.approx(expected.predicted_mean, abs=0.001)
    assert np.c_[curve.low, curve.high] == pytest.approx(expected.conf_int(), abs=0.002)


def test_repeats_of_the_same_predictions_add_no_certainty():
    def slope(method):
        folds = folds_for(ACTUAL, method, GROUPS)
        predictions = predictions_of(ACTUAL, scores=expit(LOG_ODDS), folds=folds)
        return calibration_of(predictions, Design.of(predictions, folds))[0].slope

    once, thrice = slope("kfold"), slope("repeated")
    assert thrice.value == pytest.approx(once.value)
    assert thrice.high - thrice.low > 0.9 * (once.high - once.low)


def test_the_positive_class_is_the_one_that_is_described():
    [first], [second] = (calibrated(ACTUAL, expit(LOG_ODDS), positive=code) for code in (0, 1))
    assert first.observed == pytest.approx(1 - second.observed)
    assert first.intercept.value == pytest.approx(-second.intercept.value)


def test_with_more_classes_each_has_its_own():
    actual = np.arange(300) % 3
    scores = noisy_scores(actual, 2, seed=0)
    rows = calibration_metrics(calibrated(actual, scores))
    slopes = {item.of_class: item.value for item, _ in rows if item.metric == "calibration_slope"}
    assert np.isnan(slopes.pop(None)) and len(slopes) == 3
    for code, slope in slopes.items():
        terms = sm.add_constant(logit(scores[:, code]))
        assert slope == pytest.approx(logistic(terms, actual == code).params[1])


@pytest.mark.parametrize("slope", [0.02, 0.3, 8, 300])
@pytest.mark.parametrize("shift", [-9, 0, 6])
def test_the_fit_finds_probabilities_that_are_far_off(slope, shift):
    log_odds = (TRUTH / slope + shift).clip(-18, 18)
    [found] = calibrated(ACTUAL, expit(log_odds))
    expected = logistic(sm.add_constant(log_odds)).params[1]
    assert found.slope.value == pytest.approx(expected, rel=1e-4)
    assert expit(log_odds + found.intercept.value).mean() == pytest.approx(ACTUAL.mean())


def test_certain_probabilities_have_a_slope_with_a_note():
    [found] = calibrated(ACTUAL, (TRUTH > 0).astype(float))
    assert 0 < found.slope.value < 0.2 and "100.0% of the probabilities" in found.slope.note


@pytest.mark.parametrize(
    ("actual", "scores", "reason"),
    [
        ([0, 0, 1, 1], [0.1, 0.2, 0.6, 0.7], "separate the classes"),
        ([0, 1, 0, 1], [0.3] * 4, "the same probability"),
        ([0, 0, 0], [0.1, 0.2, 0.3], "no row is of this class"),
    ],
)
def test_a_slope_that_does_not_exist_says_why(actual, scores, reason):
    [found] = calibrated(actual, scores)
    assert np.isnan(found.slope.value) and reason in found.slope.note and found.curve is None


def test_a_class_that_is_never_expected_has_no_ratio():
    [found] = calibrated([0, 1, 1], [0.0] * 3)
    assert np.isnan(found.ratio.value) and "expects no row" in found.ratio.note


@pytest.mark.parametrize(
    ("log_odds", "copies", "words"),
    [
        (TRUTH, 1, "show no large miscalibration"),
        (TRUTH + 1, 1, "calibration intercept -"),
        (3 * TRUTH + 2, 1, "they are too extreme"),
        (0.3 * TRUTH - 0.5, 1, "they are too cautious"),
        (TRUTH + 0.2, 50, "show no large miscalibration"),
    ],
)
def test_a_warning_names_a_fault_that_is_beyond_chance_and_large(log_odds, copies, words):
    found = calibrated(np.tile(ACTUAL, copies), np.tile(expit(log_odds), copies))
    model = ModelResult("model", (), (), calibration=found)
    status, _, message = calibration_finding(model, "The model", ["no", "yes"])
    assert words in message and (status == "warning") == ("no large" not in words)
    assert copies == 1 or found[0].intercept.p_value < 0.001


@pytest.mark.parametrize("method", ["kfold", "leave_one_out"])
def test_the_baseline_has_no_slope(method):
    folds = folds_for(ACTUAL, method, GROUPS // 10)
    prevalence = np.array([ACTUAL[split.train].mean() for split in folds])
    scores = prevalence[folds.assignment[0]]
    predictions = predictions_of(ACTUAL, scores=scores, folds=folds, is_prior=method != "kfold")
    [found] = calibration_of(predictions, Design.of(predictions, folds))
    assert np.isnan(found.slope.value) and abs(found.intercept.value) < 0.01


def test_decision_scores_have_no_calibration_and_it_ranks_nothing():
    predictions = replace(predictions_of(ACTUAL, scores=TRUTH), are_probabilities=False)
    rows = calibration_metrics(calibration_of(predictions, None))
    assert {item.note for item, _ in rows} == {"the model gives no probabilities"}
    assert CALIBRATION_METRICS and not set(CALIBRATION_METRICS) & set(RANKING_METRICS)
