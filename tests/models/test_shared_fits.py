"""A fit is made once and serves several, and no row's class shapes what scores it."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import samefold
from example_tables import clouds, recipes_of, untidy
from samefold.config import Resampling
from samefold.datasets.splits import make_folds
from samefold.evaluation.cross_validation import fit_and_test, fit_classifier, shared_fits
from samefold.models import fitting
from samefold.steps.shelf import Shelf

FEW_TREES = {"kind": "lightgbm", "params": {"n_estimators": 5}}
MODELS = [
    *("logistic_regression", "svm_rbf", FEW_TREES),
    {"kind": "knn", "tune": {"n_neighbors": [3, 9]}},
    {"kind": "ensemble", "members": ["logistic_regression", "lightgbm", "knn"]},
]


class Counted(LogisticRegression):
    sizes: ClassVar[list] = []

    def fit(self, X, y):
        Counted.sizes.append(len(y))
        return super().fit(X, y)


def answers(recipe, data, folds, fold, store=None):
    shared = shared_fits(recipe, data, folds, store=store)
    return fit_and_test(recipe, data, folds[fold], shared=shared)


@pytest.mark.parametrize("data", [clouds(120, share=0.2), untidy()], ids=["rare", "untidy"])
def test_shared_answers_are_those_of_a_whole_model_fitted_alone(data, tmp_path):
    folds, shelf = make_folds(data.target, Resampling(), 0), Shelf(tmp_path)
    for recipe in recipes_of(*MODELS, tuning={}).values():
        for fold in (0, 2):
            record, found = answers(recipe, data, folds, fold, shelf)
            unshared = shared_fits(recipe, data, folds)
            model = fit_classifier(recipe, data, folds[fold].train, shared=unshared)
            expected = model.respond(data.features.iloc[folds[fold].test])
            np.testing.assert_allclose(found.scores, expected.scores, rtol=1e-12)
            np.testing.assert_array_equal(found.predicted, expected.predicted)
            assert (record.chosen, record.threshold) == (model.chosen_, model.threshold_)
            assert record.stores_rows == model.stores_rows_
            assert record.measures["fit_seconds"] > 0


def test_no_class_of_a_fold_reaches_its_predictions(tmp_path):
    data = clouds(150, share=0.25)
    folds = make_folds(data.target, Resampling(), 0)
    flipped = replace(data, target=np.where(folds.assignment[0] == 3, 1 - data.target, data.target))
    for recipe in recipes_of(*MODELS, tuning={}).values():
        found = []
        for name, table in (("as given", data), ("flipped", flipped)):
            # The other folds go first, and leave the fits that this one takes.
            tested = [answers(recipe, table, folds, at, Shelf(tmp_path / name)) for at in range(4)]
            found.append([predictions for _, predictions in tested])
        np.testing.assert_array_equal(found[0][3].scores, found[1][3].scores)
        np.testing.assert_array_equal(found[0][3].predicted, found[1][3].predicted)
        assert not np.array_equal(found[0][0].scores, found[1][0].scores)


@pytest.mark.parametrize(
    ("rows", "sizes"),
    # No fold keeps its model, so the columns' importance fits three folds again, or one large one.
    [(200, {120: 10, 160: 5 + 3, 200: 1}), (8000, {4800: 5, 6400: 5 + 1, 8000: 1})],
)
def test_each_fit_is_made_once_for_a_model_its_ensemble_and_the_final_model(rows, sizes):
    data, Counted.sizes = clouds(rows), []
    models = [{"name": "own", "estimator": Counted(), "calibrate": True}, "ensemble"]
    given = {"models": models, "final_model": "ensemble", "cores": 1, "progress": False}
    samefold.compare(data.features, np.array(data.target), **given)
    assert pd.Series(Counted.sizes).value_counts().to_dict() == sizes


def test_estimators_that_print_alike_share_nothing():
    class Opaque(LogisticRegression):
        def __repr__(self):
            return "Opaque()"

    data = clouds(100)
    models = {"weak": Opaque(C=1e-4), "free": Opaque(C=10)}
    results = samefold.compare(data.features, data.target, models=models, cores=1, progress=False)
    losses = results.tables["metrics"].query("metric == 'log_loss'").set_index("model")["value"]
    assert losses["weak"] > losses["free"] + 0.1


def test_a_shelf_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert Shelf(tmp_path / "file")("name", lambda: 3) == 3


@pytest.mark.parametrize("kind", ["lightgbm", "random_forest", "extra_trees"])
def test_a_final_fit_on_several_cores_is_the_same_model(kind, monkeypatch):
    monkeypatch.setattr(fitting, "LEAST_CELLS_FOR_THREADS", 1)
    data = clouds(3000)
    recipe = recipes_of({"kind": kind, "params": {"n_estimators": 4}, "calibrate": False})[kind]
    one, two = (fit_classifier(recipe, data, data.rows, threads=count) for count in (1, 2))
    np.testing.assert_array_equal(*(each.predict_proba(data.features) for each in (one, two)))
    assert two.pipeline_["model"].n_jobs == one.pipeline_["model"].n_jobs
