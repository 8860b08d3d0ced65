"""A model that stores rows of a user's table is kept only if it is named or has no rival."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.impute import KNNImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import samefold
from example_tables import BOOSTERS, clouds, dataset_of, recipe_of, recipes_of, untidy
from projects import unlinked
from samefold.config import Config
from samefold.config.efforts import EFFORTS
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.catalogue import KINDS, kind_of
from samefold.models.recipe import members_of
from samefold.models.stored_rows import NOTE

X, Y = make_circles(300, noise=0.15, factor=0.5, random_state=0)
STUMPS = {"name": "stumps", "kind": "decision_tree", "params": {"max_depth": 2}}
SHARE = "Share the model only where you would share the table."


class Hoarder(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.examples = np.unique(y), {"some": [X[::7].astype("float32")]}
        return self

    def predict(self, X):
        return np.repeat(self.classes_[0], len(X))


class Rescaler(Hoarder):
    def fit(self, X, y):
        self.classes_, self.examples = np.unique(y), 2 * X + 1
        return self


def compared(*models, **settings):
    usual = {"resampling": {"folds": 3}, "tuning": {"folds": 2}, "cores": 1, "progress": False}
    return samefold.compare(X, Y, models=models, **usual | settings)


def first_screen(results, folder):
    return unlinked(results.report(folder / "r.html")).partition('id="overview"')[0]


@pytest.mark.parametrize("data", [clouds(60), untidy(60)], ids=["numbers", "untidy"])
@pytest.mark.parametrize("kind", [*sorted(KINDS.keys() - {"cox"}), *BOOSTERS])
def test_a_kind_is_found_to_store_rows_exactly_if_it_says_so(kind, data):
    recipe = recipe_of(kind, tuning={"folds": 2})
    assert fit_classifier(recipe, data, data.rows).stores_rows_ == kind_of(recipe.model).stores_rows


@pytest.mark.parametrize(
    ("estimator", "stores"),
    [
        (Hoarder(), True),
        (Rescaler(), True),
        ({"estimator": Hoarder(), "preprocess": False}, True),
        (make_pipeline(PCA(2), KNeighborsClassifier()), True),
        (make_pipeline(KNNImputer(), LogisticRegression()), True),
        (make_pipeline(Nystroem(n_components=5), LogisticRegression()), True),
        (BaggingClassifier(KNeighborsClassifier(), 2, max_samples=0.5), True),
        (CalibratedClassifierCV(SVC(), cv=2), True),
        (GaussianProcessClassifier(optimizer=None), True),
        (make_pipeline(PCA(2), LinearDiscriminantAnalysis()), False),
        (LinearSVC(), False),
    ],
    ids=str,
)
def test_a_users_estimator_is_searched(estimator, stores):
    (recipe, _), data = recipes_of(estimator).values(), clouds(60)
    assert fit_classifier(recipe, data, data.rows).stores_rows_ == stores


def test_the_mean_of_a_class_of_one_row_is_that_row():
    data = dataset_of(clouds(40).features, [*clouds(39).target, 2], ("a", "b", "c"))
    assert fit_classifier(recipe_of("sklearn.naive_bayes.GaussianNB"), data, data.rows).stores_rows_


@pytest.mark.parametrize("named", [None, "best"])
def test_the_best_that_stores_none_is_kept_and_its_cost_is_stated(named, tmp_path):
    results = compared("knn", STUMPS, "logistic_regression", final_model=named)
    verdict = results.tables["verdict"].set_index("model")
    assert verdict["rank"]["knn"] == 1 and results.model.name_ == "stumps"
    cost = f"That costs {verdict['value']['knn'] - verdict['value']['stumps']:.3f} in AUC"
    for text in (results.summary, results._repr_html_(), first_screen(results, tmp_path)):
        assert cost in text and SHARE not in text


@pytest.mark.parametrize(
    ("models", "named"), [(["knn", STUMPS], "knn"), (["knn"], None), (["knn", "svm_rbf"], None)]
)
def test_one_that_is_named_or_has_no_rival_is_kept_and_said_to_hold_rows(models, named, tmp_path):
    results = compared(*models, final_model=named)
    assert KINDS[results.model.name_].stores_rows
    for text in (results.summary, results._repr_html_(), first_screen(results, tmp_path)):
        assert SHARE in text and "That costs" not in text
    results.model.save(tmp_path / "model.skops")
    assert "stores_rows=True" in repr(samefold.load_model(tmp_path / "model.skops"))
    assert NOTE in samefold.validate(tmp_path / "model.skops", X, Y).summary


def test_an_ensemble_stores_what_its_members_do():
    results = compared("knn", STUMPS, "ensemble")
    objections = results.tables["verdict"].set_index("model")["objection"]
    assert results.model.name_ == "stumps" and objections["ensemble"] == objections["knn"]


@pytest.mark.parametrize("effort", EFFORTS)
def test_no_efforts_ensemble_has_such_a_member(effort):
    config = Config(effort=effort)
    members = [member for model in config.models for member in members_of(config, model)]
    assert not any(kind_of(member).stores_rows for member in members)


def test_rows_that_only_the_final_fit_stores_are_not_kept_unasked():
    table = pd.DataFrame(X).assign(y=Y, part=np.resize(["train", "test"], len(X)))
    table.loc[1, "y"] = 2  # No fold trains on it.
    results = samefold.compare(
        table,
        target="y",
        models=["sklearn.naive_bayes.GaussianNB"],
        resampling={"method": "predefined", "column": "part"},
        cores=1,
        progress=False,
    )
    with pytest.raises(samefold.UserError, match="it holds some of them"):
        results.model  # noqa: B018
