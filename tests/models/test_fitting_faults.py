import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold

from example_tables import clouds, dataset_of, recipe_of
from samefold.datasets.dataset import MOST_LEVELS
from samefold.evaluation.cross_validation import fit_classifier


class Guesser(ClassifierMixin, BaseEstimator):
    """Draws from the global generator, and may answer with a class that does not exist."""

    def __init__(self, choices=2):
        self.choices = choices

    def fit(self, features, target):
        self.guesses_ = np.random.randint(self.choices, size=len(features))
        return self

    def predict(self, features):
        return self.guesses_


def test_selecting_features_from_noise_stays_at_chance():
    data = dataset_of(np.random.default_rng(0).normal(size=(60, 2000)), np.arange(60) % 2)
    steps = [
        ["select", {"estimator": "sklearn.feature_selection.SelectKBest", "params": {"k": 20}}],
        ["model", {"estimator": "sklearn.linear_model.LogisticRegression"}],
    ]
    recipe = recipe_of("sklearn.pipeline.Pipeline", {"steps": steps})
    hits = [
        fit_classifier(recipe, data, train).respond(data.features.iloc[test]).predicted
        == data.target[test]
        for train, test in StratifiedKFold(4).split(data.features, data.target)
    ]
    assert np.mean(hits) < 0.68


def test_the_seed_fixes_an_estimator_that_takes_none():
    data = clouds(50)
    first, again, other = (
        fit_classifier(recipe_of(f"{__name__}.Guesser", seed=seed), data, data.rows).respond(
            data.features
        )
        for seed in (1, 1, 2)
    )
    assert list(first.predicted) == list(again.predicted) != list(other.predicted)
    assert first.scores is None


def test_an_answer_that_is_no_class_is_a_failure():
    data, recipe = clouds(50), recipe_of(f"{__name__}.Guesser", {"choices": 9})
    with pytest.raises(ValueError, match="did not return one of the training classes"):
        fit_classifier(recipe, data, data.rows).respond(data.features)


def test_a_fit_that_stops_early_is_reported():
    assert not fit_classifier(
        recipe_of("mlp", {"max_iter": 2}), clouds(50), np.arange(50)
    ).has_converged_


def test_boosting_takes_a_class_of_one_row_in_a_large_table():
    data = dataset_of(np.arange(10_001.0), [0, 1] * 5000 + [2], ("a", "b", "c"))
    fitted = fit_classifier(recipe_of("gradient_boosting"), data, data.rows)
    assert list(fitted.pipeline_["model"].classes_) == [0, 1, 2]


def test_many_levels_make_a_bounded_number_of_columns():
    features = pd.DataFrame({"town": np.arange(400) // 7, "x": 1.0}).astype({"town": str})
    data = dataset_of(features, np.arange(400) % 2)
    prepared = (
        fit_classifier(recipe_of("knn"), data, data.rows).pipeline_["prepare"].transform(features)
    )
    assert (prepared.shape[1], prepared.dtype) == (MOST_LEVELS + 1, np.float64)
