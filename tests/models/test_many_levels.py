"""A column with hundreds of levels, such as a postcode."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

import samefold
from example_tables import dataset_of, recipe_of, write_model
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.saved_model import load_predictor

TRAIN, NEW = np.arange(3000), np.arange(3000, 6000)


def districts(spread):
    """The data set, and each row's true probability."""
    random = np.random.default_rng(0)
    level = random.integers(300, size=6000)
    truth = expit(random.normal(scale=spread, size=300))[level]
    names = pd.Series([f"district_{number}" for number in level], dtype="str")
    features = {"district": names, "noise": random.normal(size=6000)}
    return dataset_of(features, (random.random(6000) < truth) * 1), truth


def scores(kind, data, **settings):
    fitted = fit_classifier(recipe_of(kind, tuning={"folds": 2}, **settings), data, TRAIN)
    return fitted.predict_proba(data.features.iloc[NEW])[:, 1]


@pytest.mark.parametrize(
    "kind",
    ["logistic_regression", "spline_logistic", "lightgbm", "lightgbm_rotated", "multinomial_nb"],
)
def test_the_signal_is_found_and_none_is_made_up(kind):
    (data, truth), (noise, _) = districts(1.5), districts(0)
    best = roc_auc_score(data.target[NEW], truth[NEW])
    assert roc_auc_score(data.target[NEW], scores(kind, data, calibrate=None)) > best - 0.06
    guesses = scores(kind, noise, calibrate=None)
    assert roc_auc_score(noise.target[NEW], guesses) == pytest.approx(0.5, abs=0.035)
    # A model that had read each row's own label in its level's rate would be sure, and wrong.
    assert log_loss(noise.target[NEW], guesses) < np.log(2) + 0.01


@pytest.mark.parametrize(("rare_rows", "is_encoded"), [(600, True), (100, False)])
def test_three_classes_gaps_and_unseen_levels_survive_saving(rare_rows, is_encoded, tmp_path):
    features = districts(0)[0].features[:600]
    features.loc[rare_rows:, "district"] = "centre"
    features.loc[::9, "district"] = None
    data = dataset_of(features, np.arange(600) % 3, ("a", "b", "c"))
    fitted = fit_classifier(recipe_of("lightgbm"), data, data.rows)
    assert ("many_levels" in fitted.pipeline_["prepare"].named_transformers_) == is_encoded
    write_model(fitted, data, tmp_path / "model.skops")
    new = features.replace("district_1", "elsewhere")
    # New codes are normal in a column of many, and so no warning.
    given = load_predictor(tmp_path / "model.skops").predict(new).drop(columns="predicted")
    assert np.array_equal(given, fitted.predict_proba(new))


def test_the_column_is_read_and_the_studies_trace_it():
    data, _ = districts(1.5)
    results = samefold.compare(
        data.features[:1500],
        data.target[:1500],
        models=["logistic_regression"],
        resampling={"folds": 2},
        studies=["explain"],
        cores=1,
        progress=False,
    )
    assert "district" in results.model.feature_names_in_
    assert "district (share of 1)" in set(results.tables["odds_ratios"].feature)
