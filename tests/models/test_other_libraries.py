"""What LightGBM, XGBoost and CatBoost do otherwise. test_every_kind.py has their contract."""

import numpy as np
import pytest
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from example_tables import BOOSTERS, clouds, recipe_of, recipes_of
from samefold.evaluation.cross_validation import fit_classifier
from samefold.messages import UserError
from samefold.models.class_weights import OWN_WEIGHTS
from samefold.models.estimators import build_estimator
from samefold.models.preflight import check_recipe

LIGHTGBM, XGBOOST, CATBOOST = BOOSTERS
DATA = clouds(120, share=0.2)


def fitted(path, params, **settings):
    return fit_classifier(recipe_of(path, BOOSTERS[path] | params, **settings), DATA, DATA.rows)


@pytest.mark.parametrize(
    ("path", "params", "advice"),
    [
        (LIGHTGBM, {"num_leafs": 3}, "ignores 'num_leafs'. Did you mean 'num_lea"),
        (XGBOOST, {"max_dept": 1}, "ignores 'max_dept'. Did you mean 'max_depth'"),
        (XGBOOST, {"max_dept": 1, "verbosity": 0}, "ignores 'max_dept'"),
        (XGBOOST, {"class_weight": "balanced"}, "Use `class_weights: balanced`"),
    ],
)
def test_a_misspelt_parameter_is_an_error(path, params, advice):
    with pytest.raises(UserError, match=advice):
        check_recipe(recipe_of(path, params))


@pytest.mark.parametrize(
    "model",
    [
        {"kind": "lightgbm", "params": {"num_leafs": 3}},
        {"estimator": LIGHTGBM, "tune": {"num_leafs": [3, 4]}},
        {"estimator": LGBMClassifier(), "params": {"num_leafs": 3}},
        make_pipeline(StandardScaler(), LGBMClassifier(num_leafs=3)),
        {"kind": "ensemble", "members": [LGBMClassifier(num_leafs=3)]},
        {"estimator": CATBOOST, "params": {"dept": 3}},
        {"estimator": CatBoostClassifier(), "params": {"dept": 3}},
    ],
)
def test_it_is_found_wherever_it_stands(model):
    recipe, _ = recipes_of(model).values()
    with pytest.raises(UserError, match="Did you mean"):
        check_recipe(recipe)


@pytest.mark.parametrize(
    ("model", "alias", "usual"),
    [
        (LIGHTGBM, {"max_leaves": 2}, {"num_leaves": 2}),
        ("lightgbm", {"min_data_in_leaf": 30}, {"min_child_samples": 30}),
        ("lightgbm", {"max_bins": 3}, {"max_bin": 3}),
        ("lightgbm", {"shrinkage_rate": 0.3}, {"learning_rate": 0.3}),
        (LIGHTGBM, {"eta": 0.5}, {"learning_rate": 0.5}),
        (LIGHTGBM, {"min_data": 40}, {"min_child_samples": 40}),
        (XGBOOST, {"eta": 0.9}, {"learning_rate": 0.9}),
    ],
)
def test_real_aliases_work(model, alias, usual):
    check_recipe(recipe_of(model, alias))
    first, second, plain = (
        fit_classifier(recipe_of(model, {"n_estimators": 5} | params), DATA, DATA.rows)
        for params in (alias, usual, {})
    )
    scores = [each.predict_proba(DATA.features).tolist() for each in (first, second, plain)]
    assert scores[0] == scores[1] != scores[2] and first.notes_ == ()


@pytest.mark.parametrize(
    ("path", "params"),
    [
        (XGBOOST, {"scale_pos_weight": 10}),
        (LIGHTGBM, {"scale_pos_weight": 10}),
        (LIGHTGBM, {"is_unbalance": True}),
        (CATBOOST, {"scale_pos_weight": 10}),
        (CATBOOST, {"auto_class_weights": "SqrtBalanced"}),
    ],
)
def test_two_weightings_never_multiply(path, params):
    both, own = (fitted(path, params, is_weighted=flag) for flag in (True, False))
    assert np.array_equal(both.predict_proba(DATA.features), own.predict_proba(DATA.features))
    assert both.notes_ == (OWN_WEIGHTS.format(*params),)


@pytest.mark.parametrize("params", [{"scale_pos_weight": 1}, {"class_weight": "balanced"}])
def test_weights_that_do_nothing_do_not_displace_ours(params):
    given, ours = (fitted(XGBOOST, each, is_weighted=True) for each in (params, {}))
    assert np.array_equal(given.predict_proba(DATA.features), ours.predict_proba(DATA.features))


@pytest.mark.parametrize(("given", "threads"), [(None, 1), (-1, 1), (3, 3)])
def test_a_step_of_a_pipeline_gets_one_thread_unless_a_number_is_given(given, threads):
    own = make_pipeline(StandardScaler(), LGBMClassifier(n_jobs=given))
    recipe, _ = recipes_of(own).values()
    assert (build_estimator(recipe.model, 0)[-1].n_jobs, own[-1].n_jobs) == (threads, given)


def test_catboost_predicts_on_one_thread_and_keeps_the_users_settings(monkeypatch):
    model, calls, predict = fitted(CATBOOST, {"verbose": False}), [], CatBoostClassifier._predict

    def watched(self, data, prediction_type, start, end, thread_count, *others):
        calls.append(thread_count)
        return predict(self, data, prediction_type, start, end, thread_count, *others)

    monkeypatch.setattr(CatBoostClassifier, "_predict", watched)
    model.respond(DATA.features)
    assert calls == [1, 1]
