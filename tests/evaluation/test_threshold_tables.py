from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix

from samefold.evaluation.metrics import overall_value
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.thresholds import (
    precision_recall_curve,
    score_histograms,
    threshold_table,
)

FAWCETT = Path(__file__).parents[3] / "shared/published/fawcett_fig3.csv"
ALL = (threshold_table, score_histograms, precision_recall_curve)


def predictions_of(is_positive, scores, positive=1, folds=1, repeats=1, are_probabilities=True):
    is_positive, scores = np.tile(is_positive, repeats), np.tile(scores, repeats)
    rows = len(scores) // repeats
    position = np.tile(np.arange(rows), repeats)
    both = np.column_stack([are_probabilities - scores, scores])
    actual = np.where(is_positive, positive, 1 - positive)
    return Predictions(
        repeat=np.repeat(np.arange(repeats), rows),
        fold=position * folds // rows,
        position=position,
        actual=actual,
        predicted=actual,
        scores=both if positive else both[:, ::-1],
        are_probabilities=are_probabilities,
        classes=2,
        positive=positive,
    )


def drawn(rows, digits=12):
    random = np.random.default_rng(rows)
    scores = random.beta(1, 2, rows).round(digits)
    return random.random(rows) < scores, scores


@pytest.mark.skipif(not FAWCETT.exists(), reason="../shared is absent")
def test_the_best_accuracy_in_fawcetts_figure_3():
    figure = pd.read_csv(FAWCETT)
    table = threshold_table(predictions_of(figure["class"] == "p", figure["score"]))
    best = table.loc[(table.tp + table.tn).idxmax()]
    assert (best.threshold, best.tp + best.tn) == (0.54, 14)
    assert (best.sensitivity, best.specificity) == (0.5, 0.9)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize(("rows", "digits"), [(40, 1), (500, 12)])
def test_each_row_of_the_table_is_a_confusion_matrix(positive, rows, digits):
    actual, scores = drawn(rows, digits)
    table = threshold_table(predictions_of(actual, scores, positive, folds=4, repeats=3))
    assert 0.5 in table.threshold.to_list()
    for row in table.itertuples():
        tn, fp, fn, tp = confusion_matrix(actual, scores >= row.threshold).ravel()
        assert (row.tn, row.fp, row.fn, row.tp) == (tn, fp, fn, tp)
        npv = tn / (tn + fn) if tn + fn else np.nan
        assert (row.sensitivity, row.specificity, row.ppv, row.npv) == pytest.approx(
            (tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), npv), nan_ok=True
        )


def test_decision_scores_with_a_class_that_a_fit_never_met():
    scores = np.array([np.nan, -2, 1, 3])
    predictions = predictions_of([True, False, False, True], scores, are_probabilities=False)
    table = threshold_table(predictions)
    assert table.threshold.to_list() == [-2, 0, 1, 3]
    assert (table.tp.to_list(), table.fp.to_list()) == ([1, 1, 1, 1], [2, 1, 1, 0])
    histograms = score_histograms(predictions)
    assert (histograms.edges[0], histograms.edges[-1]) == (-2, 3)
    assert histograms.counts.sum(axis=1).tolist() == [2, 2]


@pytest.mark.parametrize("positive", [0, 1])
def test_histograms_count_each_row_once(positive):
    actual, scores = drawn(200)
    histograms = score_histograms(predictions_of(actual, scores, positive, repeats=2))
    assert (histograms.counts[positive] == np.histogram(scores[actual], 20, (0, 1))[0]).all()
    assert (histograms.counts[1 - positive] == np.histogram(scores[~actual], 20, (0, 1))[0]).all()


@pytest.mark.parametrize(("rows", "digits"), [(60, 1), (60, 12), (9000, 12)])
@pytest.mark.parametrize("positive", [0, 1])
def test_the_area_under_the_curve_is_the_average_precision(rows, digits, positive):
    actual, scores = drawn(rows, digits)
    actual[: rows // 3] = False  # The first fold defines no curve.
    predictions = predictions_of(actual, scores, positive, folds=3)
    parts = zip(np.split(actual, 3)[1:], np.split(scores, 3)[1:], strict=True)
    truth = np.mean([average_precision_score(*part) for part in parts])
    recall, precision = precision_recall_curve(predictions)
    assert np.trapezoid(precision, recall) == pytest.approx(truth)
    assert overall_value(predictions, "average_precision") == pytest.approx(truth)


def test_the_curve_is_a_staircase():
    recall, precision = precision_recall_curve(predictions_of([1, 0, 1], [0.9, 0.8, 0.7]))
    assert recall.tolist() == [0, 0.5, 0.5, 1]
    assert precision == pytest.approx([1, 1, 2 / 3, 2 / 3])


def test_sizes_do_not_grow_with_the_rows():
    predictions = predictions_of(*drawn(100_000), folds=10)
    assert len(threshold_table(predictions)) <= 101
    assert len(precision_recall_curve(predictions)[0]) <= 800


def test_there_is_nothing_without_scores_or_a_positive_class():
    predictions = predictions_of(*drawn(20))
    for lacking in (replace(predictions, scores=None), replace(predictions, positive=None)):
        assert [function(lacking) for function in ALL] == [None] * 3
