"""Small data sets and recipes, and an estimator that records what it is shown."""

from typing import ClassVar

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from samefold.config import Config, ModelSpec
from samefold.datasets.dataset import Column, Dataset
from samefold.export.model_file import write_contents
from samefold.export.saved_model import contents_of
from samefold.models.recipe import Recipe

BOOSTERS = {
    "lightgbm.LGBMClassifier": {"n_estimators": 20, "min_child_samples": 5},
    "xgboost.XGBClassifier": {"n_estimators": 10, "max_depth": 2},
    "catboost.CatBoostClassifier": {"iterations": 10, "depth": 2},
}
# Few members keep the tests quick.
QUICK = {
    **{kind: {"n_estimators": 5} for kind in ("random_forest", "bagging", "adaboost")},
    "extra_trees": {"n_estimators": 10},
    **{kind: {"n_estimators": 40} for kind in ("lightgbm", "lightgbm_rotated", "lightgbm_deep")},
    "gradient_boosting": {"n_estimators": 10},
    "mlp": {"max_iter": 30},
    **BOOSTERS,
}
PLAIN_SVM = {"kind": "svm_rbf", "calibrate": False}
UNWEIGHTED = {kind: {"class_weight": None} for kind in ("svm_linear", "svm_poly", "svm_rbf")}


def dataset_of(features, target, classes=("no", "yes"), **others):
    frame = pd.DataFrame(features).rename(columns=str)
    columns = [
        Column(name, "numeric" if dtype == "float64" else "categorical")
        for name, dtype in frame.dtypes.items()
    ]
    rows = np.arange(len(frame))
    columns = (*columns, Column("class", "target"))
    return Dataset(frame, np.asarray(target), classes, rows, columns, **others)


def clouds(rows, share=0.5, seed=0, gap=1.0):
    """Two overlapping Gaussian classes. `share` of the rows are of the second."""
    random = np.random.default_rng(seed)
    target = (random.random(rows) < share).astype(np.int64)
    return dataset_of(random.normal(gap * target[:, None], size=(rows, 3)), target)


def untidy(rows=180, classes=("a/b", "=1+1", "<b>")):
    """Gaps, a text column, and a column that is empty in the first two thirds."""
    random = np.random.default_rng(0)
    target = np.arange(rows) % len(classes)
    colours = np.array(["None", "red", "green"], dtype=object)[target]
    features = pd.DataFrame(
        {
            "late": np.where(np.arange(rows) < rows * 2 / 3, np.nan, 1.0),
            "colour": pd.Series(colours, dtype="str").mask(random.random(rows) < 0.1),
            "size": np.where(random.random(rows) < 0.1, np.nan, random.normal(4.0 * target)),
        }
    )
    return dataset_of(features, target, classes)


def recipe_of(model, params=None, tune=False, scale=None, calibrate=False, **settings):
    """Unless asked, the estimator's own scores, as scikit-learn's are the reference."""
    if model == "ensemble":
        kinds = ("spline_logistic", "lightgbm", "decision_tree")
        members = [recipe_of(kind, None, tune, scale, calibrate, **settings) for kind in kinds]
        return Recipe(model=ModelSpec(kind=model, calibrate=calibrate), members=members, **settings)
    source = {"estimator" if "." in model else "kind": model}
    params = QUICK.get(model, {}) if params is None else params
    return Recipe(
        model=ModelSpec(**source, params=params, tune=tune, scale=scale, calibrate=calibrate),
        **settings,
    )


def write_model(fitted, data, path):
    """As a file from elsewhere: there is no record that this user saved it."""
    write_contents(contents_of(fitted, fitted.recipe, data, "table"), path)


class Spy(LogisticRegression):
    """Keeps the first column of the rows of every fit, and of those that it then predicts."""

    seen: ClassVar[list] = []

    def fit(self, features, target):
        Spy.seen.append({"train": features[:, 0].copy(), "test": np.empty(0)})
        return super().fit(features, target)

    def predict(self, features):
        Spy.seen[-1]["test"] = features[:, 0].copy()
        return super().predict(features)


SPY = f"{__name__}.Spy"


def recipes_of(*models, **settings):
    """By name, as a config with two inner folds gives them."""
    usual = {"tuning": {"folds": 2}}
    config = Config(models=models, **usual | settings)
    return {model.name: Recipe.of(config, config.datasets[0], model) for model in config.models}
