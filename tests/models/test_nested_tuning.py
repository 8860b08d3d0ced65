import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from example_tables import SPY, Spy, clouds, dataset_of, recipe_of
from samefold.config import Tuning
from samefold.evaluation.cross_validation import fit_classifier
from samefold.messages import UserError
from samefold.models.catalogue import KINDS
from samefold.models.composition import candidates_of
from samefold.models.inner_folds import inner_splits
from samefold.models.preflight import check_recipe
from samefold.models.search import NOT_TUNED, SOME_FAILED
from samefold.models.training import Training

FIVE = {"tuning": {"folds": 5}}


@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        ("accuracy", "accuracy"),
        ("auc", "roc_auc"),
        ("average_precision", "average_precision"),
        ("brier", "neg_brier_score"),
        ("log_loss", "neg_log_loss"),
    ],
)
def test_the_choice_is_that_of_a_grid_search(metric, scoring):
    # Folds of equal size make a pooled metric equal to scikit-learn's mean over folds.
    data, neighbours = clouds(150, seed=3), [1, 3, 7, 15, 41, 115]
    recipe = recipe_of("knn", tune={"n_neighbors": neighbours}, metric=metric, seed=4, **FIVE)
    splits = [
        (split.train, split.test)
        for split in inner_splits(recipe, Training(data.features, data.target))
    ]
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
    grid = {"kneighborsclassifier__n_neighbors": neighbours}
    truth = GridSearchCV(pipeline, grid, scoring=scoring, cv=splits).fit(data.features, data.target)
    fitted = fit_classifier(recipe, data, data.rows)
    assert list(fitted.chosen_.values()) == list(truth.best_params_.values())
    assert fitted.respond(data.features).scores == pytest.approx(truth.predict_proba(data.features))


def test_rows_outside_the_training_fold_change_nothing():
    data, rows = clouds(120), np.arange(0, 120, 2)
    features, target = data.features.copy(), data.target.copy()
    features.iloc[1::2], target[1::2] = 1e6, 0
    recipe = recipe_of("svm_rbf", tune={"C": [0.1, 1, 10]}, operating_point={"sensitivity": 0.8})
    first = fit_classifier(recipe, data, rows)
    second = fit_classifier(recipe, replace(data, features=features, target=target), rows)
    assert (first.chosen_, first.threshold_) == (second.chosen_, second.threshold_)
    assert (first.respond(data.features).scores == second.respond(data.features).scores).all()


def spied_fits(data, rows, **settings):
    Spy.seen.clear()
    fit_classifier(recipe_of(SPY, tune={"C": [0.1, 1]}, **FIVE, **settings), data, rows)
    return Spy.seen[:-1]


def numbered(**others):
    return dataset_of(np.arange(60.0), np.arange(60) // 3 % 2, **others)


def test_each_inner_fit_scales_its_own_rows():
    fits = spied_fits(numbered(), np.arange(60))
    assert len(fits) == 10
    assert [(fit["train"].mean(), fit["train"].std()) for fit in fits] == [
        (pytest.approx(0), pytest.approx(1))
    ] * 10


def test_no_group_is_on_both_sides_of_an_inner_split():
    fits = spied_fits(numbered(groups=np.arange(60) // 3), np.arange(12, 60), scale=False)
    assert len(fits) == 10
    for fit in fits:
        assert not set(fit["train"] // 3) & set(fit["test"] // 3)
        assert sorted([*fit["train"], *fit["test"]]) == list(range(12, 60))


@pytest.mark.parametrize("blocks", [None, np.arange(60)[::-1] // 2])
@pytest.mark.parametrize("groups", [None, np.arange(60) // 7])
def test_inner_folds_in_time_train_on_the_past(blocks, groups):
    data = numbered(blocks=blocks, groups=groups)
    fits = spied_fits(data, data.rows, scale=False, is_time_ordered=True)
    times = data.rows if blocks is None else blocks
    assert len(fits) >= 8
    for fit in fits:
        train, test = fit["train"].astype(int), fit["test"].astype(int)
        assert times[train].max() < times[test].min()
        assert groups is None or not set(groups[train]) & set(groups[test])


def test_inner_folds_are_stratified_and_shrink_to_the_rare_class():
    data = dataset_of(np.arange(23.0), [0] * 20 + [1] * 3)
    splits = inner_splits(recipe_of("knn", **FIVE), Training(data.features, data.target))
    assert [data.target[split.test].sum() for split in splits] == [1, 1, 1]


@pytest.mark.parametrize("is_time_ordered", [False, True])
def test_two_rows_are_fitted_untuned(is_time_ordered):
    data = dataset_of([0.0, 1.0], [0, 1])
    fitted = fit_classifier(
        recipe_of("svm_rbf", tune=True, is_time_ordered=is_time_ordered), data, data.rows
    )
    assert (fitted.chosen_, fitted.notes_) == ({}, (NOT_TUNED,))
    assert list(fitted.respond(data.features).predicted) == [0, 1]


def test_a_single_group_is_fitted_untuned():
    data = numbered(groups=np.zeros(60, dtype=int))
    assert fit_classifier(recipe_of("knn", tune=True), data, data.rows).notes_ == (NOT_TUNED,)


def test_a_failing_candidate_is_left_out():
    data = clouds(30)
    fitted = fit_classifier(recipe_of("knn", tune={"n_neighbors": [500, 3]}), data, data.rows)
    assert (fitted.chosen_, fitted.notes_) == ({"n_neighbors": 3}, (SOME_FAILED,))
    with pytest.raises(ValueError, match=r"No setting could be fitted.*n_neighbors = 500"):
        fit_classifier(recipe_of("knn", tune={"n_neighbors": [500, 600]}), data, data.rows)


def test_a_metric_that_the_model_cannot_give_is_replaced_with_a_note():
    data = clouds(80, share=0.3, gap=2)
    recipe = recipe_of("svm_rbf", tune={"C": [1e-6, 1]}, metric="log_loss")
    fitted = fit_classifier(recipe, data, data.rows)
    assert fitted.chosen_ == {"C": 1}
    assert "optimised balanced accuracy, as log loss does not exist" in fitted.notes_[0]


def test_an_undefined_value_never_wins():
    # The first candidate never predicts the positive class, so it has no false discovery rate.
    data = clouds(80, share=0.3, gap=2)
    fitted = fit_classifier(
        recipe_of("svm_rbf", tune={"C": [1e-6, 1]}, metric="fdr"), data, data.rows
    )
    assert (fitted.chosen_, fitted.notes_) == ({"C": 1}, ())


def test_a_large_grid_is_sampled_by_the_seed():
    grid = {"max_depth": list(range(1, 101)), "min_samples_leaf": list(range(1, 101))}
    first, again, other = (
        candidates_of(recipe_of("decision_tree", tune=grid, tuning=Tuning(candidates=7), seed=seed))
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len({json.dumps(setting) for setting in first}) == 7


def test_an_alias_in_the_grid_replaces_the_parameter():
    data = clouds(60)
    recipe = recipe_of("gradient_boosting", {"max_iter": 9}, tune={"n_estimators": [2, 3]})
    fitted = fit_classifier(recipe, data, data.rows)
    assert fitted.pipeline_["model"].n_iter_ == fitted.chosen_["n_estimators"]


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"baseline", "ensemble"}))
def test_every_kind_has_usual_values(kind):
    recipe = recipe_of(kind, tune=True, tuning=Tuning(folds=2))
    check_recipe(recipe)
    data = clouds(60, gap=2)
    fitted = fit_classifier(recipe, data, data.rows)
    assert 5 <= len(candidates_of(recipe)) <= 16
    assert fitted.notes_ == ()
    assert json.loads(json.dumps(fitted.chosen_)) in candidates_of(recipe)


def test_usual_values_leave_a_fixed_parameter_alone():
    settings = candidates_of(recipe_of("svm_rbf", {"C": 3}, tune=True))
    assert {key for setting in settings for key in setting} == {"gamma"}


def test_tuning_on_noise_stays_at_chance():
    random = np.random.default_rng(0)
    data = dataset_of(random.normal(size=(300, 5)), np.arange(300) % 2)
    recipe = recipe_of("knn", tune={"n_neighbors": [1, 3, 9]})
    hits = [
        fit_classifier(recipe, data, train).respond(data.features.iloc[test]).predicted
        == data.target[test]
        for train, test in StratifiedKFold(3).split(data.features, data.target)
    ]
    assert np.mean(hits) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("model", "params", "tune", "message"),
    [
        ("knn", {"n_neighbours": 3}, False, "params: .*Did you mean 'n_neighbors'"),
        ("knn", {"n_neighbors": 0}, False, "params: .*'n_neighbors'"),
        ("adaboost", {"estimator__max_depth": -1}, False, "params: .*'max_depth'"),
        ("logistic_regression", {"l1_ratio": 1}, False, "params: Solver lbfgs supports only"),
        ("mlp", {"hidden_layer_sizes": [0]}, False, "params: hidden_layer_sizes"),
        ("svm_rbf", {"decision_function_shape": "ovo"}, False, "no score per class"),
        ("sklearn.linear_model.Ridge", {}, False, "not a classifier"),
        ("sklearn.svm.SCV", {}, False, "cannot import"),
        ("svm_rbf", {}, {"c": [1]}, "tune: .*Did you mean 'C'"),
        ("svm_rbf", {}, {"C": [1, 10], "gamma": [1, "wide"]}, "tune: .*'wide'"),
        ("bagging", {}, {"estimator__max_depth": [1, 0]}, "tune: .*'max_depth'"),
        ("mlp", {}, {"hidden_layer_sizes": [[4], ["wide"]]}, "tune: .*hidden_layer_sizes"),
        ("gradient_boosting", {}, {"n_estimators": [5], "max_iter": [5]}, "one parameter"),
        ("logistic_regression", {"C": 1}, True, "which `params` has fixed"),
        ("sklearn.svm.LinearSVC", {}, True, "only the built-in kinds"),
    ],
)
def test_a_wrong_recipe_is_refused_without_data(model, params, tune, message):
    with pytest.raises(UserError, match=message):
        check_recipe(recipe_of(model, params, tune))


@pytest.mark.parametrize(
    ("model", "params", "tune"),
    [
        ("knn", {"n_neighbors": 500}, False),
        ("random_forest", {"max_features": 40}, False),
        ("random_forest", {"oob_score": True}, False),
        ("gaussian_nb", {"priors": [0.2, 0.3, 0.5]}, False),
        ("logistic_regression", {"l1_ratio": 1, "solver": "saga"}, False),
        ("logistic_regression", {}, {"l1_ratio": [0, 1], "solver": ["lbfgs", "saga"]}),
        ("mlp", {"early_stopping": True, "batch_size": 512, "hidden_layer_sizes": 8}, False),
        ("baseline", {}, True),
    ],
)
def test_a_recipe_that_some_table_suits_is_accepted(model, params, tune):
    assert check_recipe(recipe_of(model, params, tune)) is None
