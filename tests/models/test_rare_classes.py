"""How probabilities become labels."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, log_loss, roc_auc_score

import samefold
from example_tables import clouds, dataset_of, recipes_of, write_model
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.rare_classes import evidence_for
from samefold.models.threshold import NO_PROBABILITIES, WEIGHTED

DATA = clouds(400, share=0.1)


def fitted(model="logistic_regression", data=DATA, **settings):
    recipe, _ = recipes_of(model, **settings).values()
    return fit_classifier(recipe, data, data.rows)


def test_a_weak_signal_for_a_rare_class_is_found_and_used(tmp_path):
    gap = norm.ppf(0.7) * np.sqrt(2 / 3)  # An AUC of 0.70, from three columns.
    data, new = (clouds(rows, 0.05, seed, gap) for rows, seed in ((1000, 0), (20_000, 1)))
    settings = {"resampling": {"folds": 5}, "tuning": {"folds": 2}}
    models = ["logistic_regression", "gaussian_nb", "ensemble"]
    results = samefold.compare(
        data.features, data.target, models=models, cores=1, progress=False, **settings
    )
    results.model.save(tmp_path / "model.skops")
    model = samefold.load_model(tmp_path / "model.skops")
    scores = model.predict_proba(new.features)[:, 1]
    assert (model.threshold_, model.threshold_source_) == (data.target.mean(), "prevalence")
    assert roc_auc_score(new.target, scores) > 0.67
    weighted = LogisticRegression(class_weight="balanced").fit(data.features, data.target)
    ours, peer = (
        balanced_accuracy_score(new.target, each.predict(new.features))
        for each in (model, weighted)
    )
    assert ours > peer - 0.01 > 0.6
    assert log_loss(new.target, scores) < log_loss(new.target, np.full(20_000, 0.05))


@pytest.mark.parametrize(
    ("settings", "threshold", "source"),
    [
        ({}, DATA.target.mean(), "prevalence"),
        ({"version": 1}, DATA.target.mean(), "prevalence"),
        ({"metric": "accuracy"}, None, None),
        ({"data": clouds(400, share=0.4)}, None, None),
        ({"costs": {"false_negative": 4}}, 0.2, "fixed"),
        ({"operating_point": {"threshold": 0.3}, "class_weights": "balanced"}, 0.3, "fixed"),
    ],
)
def test_where_the_threshold_comes_from(settings, threshold, source):
    model = fitted(**settings)
    assert (model.threshold_, model.threshold_source_, model.notes_) == (threshold, source, ())
    called = model.predict_proba(DATA.features)[:, 1] >= (threshold or 0.5)
    assert np.array_equal(model.predict(DATA.features) == "yes", called)


def test_a_demanded_rate_is_met_on_the_calibrated_scale():
    model = fitted("svm_linear", clouds(1000, share=0.2), operating_point={"sensitivity": 0.9})
    assert model.threshold_source_ == "rate" and 0 < model.threshold_ < 0.2
    found = model.predict(clouds(2000, share=1, seed=1).features) == "yes"
    assert found.mean() == pytest.approx(0.9, abs=0.05)


def test_a_threshold_on_what_is_no_probability_is_noted():
    settings = {"class_weights": "balanced", "operating_point": {"threshold": 0.2}}
    svm, weighted = (
        fitted({"kind": kind, "calibrate": False}, **settings)
        for kind in ("svm_rbf", "logistic_regression")
    )
    assert (svm.threshold_, svm.notes_) == (None, (NO_PROBABILITIES,))
    assert (weighted.threshold_, weighted.notes_) == (0.2, (WEIGHTED,))


def test_uncalibrated_weights_are_not_corrected_twice():
    model = fitted({"kind": "logistic_regression", "calibrate": False}, class_weights="balanced")
    assert model.threshold_ is None


def test_a_models_own_weights_still_decide_its_labels():
    model = fitted({"kind": "logistic_regression", "params": {"class_weight": {"yes": 3}}})
    assert model.threshold_source_ == "weights"
    assert np.array_equal(
        model.predict(DATA.features) == "yes", model.pipeline_.predict(DATA.features)
    )
    assert model.predict_proba(DATA.features)[:, 1].mean() == pytest.approx(0.1, abs=0.03)


def test_of_several_classes_the_rare_one_is_found_also_by_the_saved_model(tmp_path):
    random = np.random.default_rng(0)
    target = random.choice(3, 3000, p=[0.6, 0.05, 0.35])
    data = dataset_of(random.normal(np.eye(3)[target] * 0.7), target, ("a", "b", "c"))
    model, plain = (fitted(data=data, metric=metric) for metric in ("auc", "accuracy"))
    assert (model.threshold_, model.threshold_source_) == (None, "prevalence")
    labels = model.predict(data.features)
    assert np.mean(plain.predict(data.features)[target == 1] == "b") < 0.1
    assert np.mean(labels[target == 1] == "b") > 0.4
    write_model(model, data, tmp_path / "model.skops")
    saved = samefold.load_model(tmp_path / "model.skops")
    assert np.array_equal(saved.predict(data.features), labels)


def with_unsure(rows, unsure, seed, shift=0.0):
    """The others are `no` or `yes` by two columns. Only the third, by `shift`, tells `unsure`."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 3))
    target = (random.logistic(size=rows) < values[:, 0] + values[:, 1]) * 1
    target[:unsure] = 2
    values[:unsure, 2] += shift
    return dataset_of(values, target, ("no", "yes", "unsure"))


@pytest.mark.parametrize("rows", [1, 12])
@pytest.mark.parametrize(
    "model",
    ["logistic_regression", "knn", "decision_tree", {"kind": "knn", "calibrate": False}],
    ids=str,
)
def test_a_tiny_class_that_nothing_tells_apart_is_hardly_ever_predicted(model, rows):
    new = with_unsure(2000, 0, seed=9).features
    for seed in range(3):
        labels = fitted(model, with_unsure(1000, rows, seed)).predict(new)
        assert np.mean(labels == "unsure") < 0.01


def test_nor_is_it_with_two_classes():
    data = dataset_of(clouds(1000).features, (np.random.default_rng(1).permutation(1000) < 12) * 1)
    assert np.mean(fitted(data=data).predict(DATA.features) == "yes") < 0.01


def test_a_tiny_class_with_a_clear_signal_is_found():
    model, new = fitted(data=with_unsure(1000, 12, 0, shift=2.5)), with_unsure(1000, 500, 9, 2.5)
    is_called = model.predict(new.features) == "unsure"
    assert is_called[:500].mean() > 0.7 and is_called[500:].mean() < 0.15


def test_many_rows_of_two_patients_are_a_tiny_class():
    data, groups = with_unsure(100, 2, seed=0), np.repeat(np.arange(100), 30)
    copies = dataset_of(data.features.to_numpy()[groups], data.target[groups], data.classes)
    new = with_unsure(2000, 0, seed=9).features
    apart, grouped = (fitted(data=replace(copies, groups=each)) for each in (None, groups))
    assert np.mean(grouped.predict(new) == "unsure") < np.mean(apart.predict(new) == "unsure") / 3


def test_weak_evidence_moves_the_threshold_part_of_the_way():
    data = clouds(300, share=0.06, gap=0.4)
    model = fitted(data=data)
    assert model.threshold_source_ == "evidence" and data.target.mean() < model.threshold_ < 0.5


def test_the_evidence_in_one_fold_is_that_of_the_mann_whitney_test():
    risk, y = DATA.features["0"].round().to_numpy(), DATA.target
    test = mannwhitneyu(risk[y == 1], risk[y == 0], alternative="greater", use_continuity=False)
    deviates = evidence_for(y, np.column_stack([-risk, risk]), np.zeros_like(y), None)
    assert deviates == pytest.approx([norm.isf(test.pvalue)] * 2)


@pytest.mark.parametrize(
    ("rows", "share", "inner"), [(40, 0.25, 0), (2000, 0.1, 0), (300, 0.05, 2)]
)
def test_only_a_small_and_very_rare_class_costs_inner_folds(rows, share, inner, monkeypatch):
    fits, fit = [], LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", lambda *given: fits.append(1) or fit(*given))
    model = fitted({"kind": "logistic_regression", "calibrate": False}, clouds(rows, share))
    assert len(fits) == 1 + inner and model.threshold_source_ == "prevalence"
