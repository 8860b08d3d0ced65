from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from insight_runs import table_of
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from example_tables import PLAIN_SVM, SPY, Spy, clouds, dataset_of, untidy
from samefold.messages import UserError
from samefold.models.calibrated import Calibrated
from samefold.studies.catalogue import planned_tasks
from samefold.studies.context import Findings
from samefold.studies.learning.captions import answer
from samefold.studies.learning.compute import trend_of
from samefold.studies.validation import Sample
from studies.curve_runs import config_of, in_groups, run
from studies.insight_runs import verdict_of

ONE_NN = {"name": "<b>$1_$2", "kind": "knn", "params": {"n_neighbors": 1}}


def spied(dataset, **settings):
    """The rows of each fit, and those that it was then shown besides."""
    numbered = replace(dataset, features=dataset.features.assign(**{"0": dataset.rows * 1.0}))
    Spy.seen.clear()
    result = run("learning", numbered, models=[{"estimator": SPY, "scale": False}], **settings)
    fits = [(fit["train"].astype(int), fit["test"].astype(int)) for fit in Spy.seen]
    return result, [(train, np.setdiff1d(shown, train)) for train, shown in fits]


def checkerboard(rows):
    places = np.random.default_rng(0).random((rows, 2))
    return dataset_of(places, (places * 8).astype(np.int64).sum(axis=1) % 2)


def test_scores_are_those_of_learning_curve():
    result, fits = spied(clouds(160), metric="accuracy", learning={"sizes": 3})
    whole, quarter, half = fits[:4], fits[4:8], fits[8:]
    # learning_curve takes the first rows of a training set, so it gets them in the order of use.
    ordered = [
        (np.r_[small, np.setdiff1d(middle, small), np.setdiff1d(large, middle)], test)
        for (small, _), (middle, _), (large, _), (_, test) in zip(
            quarter, half, whole, result.splits, strict=True
        )
    ]
    data = result.dataset
    sizes, train, test = learning_curve(
        LogisticRegression(), data.features, data.target, train_sizes=[30, 60, 120], cv=ordered
    )
    table = result.table("learning")
    assert list(table["rows"]) == list(sizes)
    assert list(table["train"]) == pytest.approx(train.mean(axis=1))
    assert list(table["test"]) == pytest.approx(test.mean(axis=1))
    assert result.table("learning_gain")["gain"][0] == pytest.approx(np.diff(test.mean(axis=1))[1])


def test_the_last_point_is_the_cross_validated_score_of_any_metric():
    result = run("learning", models=["logistic_regression"], metric="auc", learning={"sizes": 2})
    model, data = make_pipeline(StandardScaler(), LogisticRegression(C=0.3)), result.dataset
    _, _, test = learning_curve(
        model, data.features, data.target, train_sizes=[1.0], cv=result.splits, scoring="roc_auc"
    )
    assert result.table("learning")["test"].iloc[-1] == pytest.approx(test.mean())


@pytest.mark.parametrize("metric", ["accuracy", "brier"])
def test_more_rows_help_on_a_checkerboard_whichever_way_the_metric_runs(metric):
    settings = {"models": [ONE_NN, "gaussian_nb"], "metric": metric, "learning": {"sizes": 2}}
    result = run("learning", checkerboard(2000), **settings)
    gain = result.table("learning_gain").iloc[0]
    words, figures = result.drawn()
    assert gain["trend"] == "rising"
    assert "More rows would probably help. That is for <b>$1_$2" in words
    assert f"improved by {gain['gain']:.3f}" in words
    assert "&lt;b&gt;$1_$2" in figures[0].svg


def test_a_model_that_has_learned_all_it_can_is_level_and_a_sample_says_so():
    settings = {"models": ["gaussian_nb"], "learning": {"sizes": 2}}
    words, _ = run("learning", clouds(5000, gap=3), **settings).drawn()
    assert "At 2,250 training rows, more rows are unlikely to help" in words
    assert "does not tell whether to collect more" in words
    assert "a sample of 3,000 of the 5,000 rows" in words


def test_a_wide_interval_is_no_evidence_of_a_level_curve():
    intervals = [(0.002, 0.05), (-0.004, 0.008), (-0.05, 0.05), (-0.05, -0.01), (np.nan, np.nan)]
    trends = [trend_of(low, high, margin=0.01) for low, high in intervals]
    assert trends == ["rising", "level", "unclear", "falling", "unknown"]


def test_a_lucky_last_score_does_not_choose_the_model_that_answers():
    def curve(half, whole, trend):
        points = pd.DataFrame({"metric": "accuracy", "rows": [50, 100], "test": [half, whole]})
        gain = {"metric": "accuracy", "from_rows": 50, "to_rows": 100, "gain": whole - half}
        gains = pd.DataFrame([gain | {"gain_low": 0, "gain_high": 1, "trend": trend}])
        tables = {"learning": points, "learning_gain": gains}
        return Findings(tables, facts={"rows": 125, "all_rows": 125})

    curves = {"Lucky": curve(0.8, 0.91, "rising"), "Steady": curve(0.9, 0.9, "level")}
    assert "That is for Steady" in answer(curves, 0.01)


def test_smaller_training_sets_have_fewer_groups_and_never_a_tested_one():
    # Ten folds are merged into five, and 600 rows sampled down.
    data = in_groups(clouds(600), 10)
    _, fits = spied(data, resampling={"folds": 10}, learning={"sizes": 2, "rows": 300})
    groups = [(set(train // 10), set(test // 10)) for train, test in fits]
    assert len(groups) == 10
    assert not any(train & test for train, test in groups)
    assert max(len(train) for train, _ in groups[5:]) < 0.65 * len(groups[0][0])


def test_in_time_order_a_smaller_training_set_is_the_latest_past():
    _, fits = spied(clouds(220), resampling={"method": "time", "folds": 10}, learning={"sizes": 2})
    assert [test.min() for _, test in fits[:5]] == [120, 140, 160, 180, 200]
    for train, test in fits[5:]:
        assert list(train) == list(range(test.min() // 2, test.min()))


def test_a_rare_class_is_in_the_smallest_training_set():
    data = clouds(200)
    data = replace(data, target=(np.arange(200) % 50 == 0).astype(np.int64))
    _, fits = spied(data)
    assert len(fits) == 16
    assert all(data.target[train].any() for train, _ in fits)


def test_a_size_or_a_model_without_a_score_has_a_reason():
    many = {"name": "many", "kind": "knn", "params": {"n_neighbors": 40}}
    result = run("learning", untidy(80), models=[many, PLAIN_SVM], metric="log_loss")
    table = result.table("learning")
    words, _ = result.drawn()
    assert list(table["test"].isna()) == list(table["note"].notna()) == [True, True, True, False]
    assert "there is no score on half of the rows" in words
    assert "many with 8, 15 and 30 rows: no score (ValueError" in words
    assert "Not shown for RBF SVM on data. There is no log loss" in words


def test_among_many_models_a_slow_kind_gets_its_curve_by_leading():
    verdict = verdict_of({"gradient_boosting": 0.9, "mlp": 0.8, "bagging": 0.8}, recommended="mlp")
    settings = {"learning": {"sizes": 2, "folds": 2}, "verdict": verdict}
    result = run("learning", clouds(60), only=lambda task: task.awaits_verdict, **settings)
    assert set(result.table("learning")["model"]) == {"gradient_boosting", "mlp"}
    assert "Bagged trees, AdaBoost" in result.drawn()[0].partition("These have no curve")[2]


def test_the_final_model_gets_its_curve_without_leading():
    verdict = verdict_of({"knn": 0.9, "adaboost": 0.7}, recommended="knn")
    settings = {"learning": {"sizes": 2, "folds": 2}, "verdict": verdict, "final_model": "adaboost"}
    result = run("learning", clouds(60), only=lambda task: task.awaits_verdict, **settings)
    assert set(result.table("learning")["model"]) == {"adaboost"}


def test_on_a_users_table_and_when_named_a_slow_kind_need_not_lead():
    def planned(**settings):
        tasks = planned_tasks(config_of("learning", **settings))
        return {task.model for task in tasks if not task.awaits_verdict}

    assert "random_forest" in planned()
    assert "mlp" not in planned()
    assert "mlp" in planned(datasets=[{"path": __file__, "target": "y"}])
    assert planned(learning={"models": ["mlp"]}) == {"mlp"}
    with pytest.raises(UserError, match=r"learning\.models: unknown model 'mpl'. Did you mean"):
        planned(learning={"models": ["mpl"]})


def test_under_a_holdout_the_caption_counts_the_tested_rows():
    settings = {"models": ["gaussian_nb"], "resampling": {"method": "holdout", "test_size": 0.2}}
    result = run("learning", clouds(200, share=0.1), learning={"sizes": 2}, **settings)
    ((_, test),), words = result.splits, result.drawn()[0]
    assert f"{len(test)} of those rows are tested" in words
    assert f"has {np.bincount(result.dataset.target[test]).min()} test rows" in words


@pytest.mark.parametrize("metric", ["auc", "average_precision"])
def test_a_curve_of_areas_is_the_same_without_the_calibrations_inner_folds(monkeypatch, metric):
    random = np.random.default_rng(0)
    target = (random.random(240) < 0.2).astype(int)
    # So many copies of one column drive naive Bayes to probabilities that round to 1.
    values = (target + random.normal(size=240))[:, None] + random.normal(0, 0.1, (240, 60))
    settings = {"models": ["gaussian_nb", "svm_rbf", "decision_tree"], "learning": {"sizes": 2}}

    def curves():
        return run("learning", table_of(values, target), metric=metric, **settings)

    with monkeypatch.context() as patch:
        patch.setattr(Calibrated, "cross_fit", None)
        quick = curves().table("learning")
    monkeypatch.setattr(Sample, "only_for_scores", lambda sample: sample)
    pd.testing.assert_frame_equal(quick, curves().table("learning"), atol=1e-9)
