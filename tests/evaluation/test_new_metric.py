"""A metric is added by its own two functions and one entry of the catalogue."""

import numpy as np
import pytest
from made_predictions import folds_for, noisy_scores, predictions_of, values_of

from samefold.evaluation.catalogue import METRICS, Family, Metric
from samefold.evaluation.inference.bounds import intervals
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.verdict import Entry
from samefold.evaluation.metrics import overall
from samefold.evaluation.metrics.outputs import Influence, Value

ACTUAL = np.arange(200) % 2
FOLDS = folds_for(ACTUAL)


def values(predictions, metrics, per_class):
    yield Value("error", np.mean(predictions.actual != predictions.predicted))


def influences(predictions, metrics):
    is_wrong, rows = predictions.actual != predictions.predicted, len(predictions.actual)
    yield Influence("error", (is_wrong - is_wrong.mean()) / rows, np.full(rows, 1 / rows))


def add_error_rate(monkeypatch, needs):
    family = Family(needs, f"{__name__}:values", f"{__name__}:influences")
    monkeypatch.setitem(METRICS, "error", Metric("error rate", family, higher_is_better=False))


def test_it_gets_a_value_an_interval_and_a_verdict(monkeypatch):
    add_error_rate(monkeypatch, "counts")
    weak, strong = (
        predictions_of(ACTUAL, scores=noisy_scores(ACTUAL, skill, 0), folds=FOLDS)
        for skill in (0.3, 2)
    )
    assert values_of(strong)["error"] == pytest.approx(1 - values_of(strong)["accuracy"])
    found = intervals(strong, FOLDS, ["accuracy", "error"])
    assert found["error"].low == pytest.approx(1 - found["accuracy"].high)
    entries = [Entry("weak", "Weak", 0, weak), Entry("strong", "Strong", 1, strong)]
    assert compare(entries, FOLDS, "error", 0.01, 0).recommended == "strong"


def test_it_is_missing_where_the_model_lacks_what_it_needs(monkeypatch):
    add_error_rate(monkeypatch, "probabilities")
    found = overall(predictions_of(ACTUAL, ACTUAL), "error")
    assert np.isnan(found.value) and found.note == "the model gives no probabilities"
