"""A role's encoder feeds the fit, the methods paragraph and MLflow's parameters."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from example_tables import dataset_of, recipe_of
from samefold.config import Resampling
from samefold.datasets.dataset import Column
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.description import parameters_of
from samefold.models.encoders import ENCODERS
from samefold.models.encoders.entry import Encoder, Part, Step
from samefold.report.methods import preprocessing


def test_a_new_role_needs_only_its_encoder(monkeypatch):
    def parts(names, request):
        return [Part(f"text_{name}", CountVectorizer(), name) for name in names]

    step = Step("word counts", "words were counted for {models}")
    monkeypatch.setitem(ENCODERS, "text", Encoder(parts, [step], lambda names, rows: {}))
    y = np.arange(60) % 2
    notes = [f"{'fever' if ill else 'well'} on day{row}" for row, ill in enumerate(y)]
    data = dataset_of({"note": pd.Series(notes, dtype="str")}, y)
    data = replace(data, columns=(Column("note", "text"), data.columns[-1]))
    recipe = recipe_of("logistic_regression")

    new = pd.DataFrame({"note": ["a high fever", "quite well"]})
    assert fit_classifier(recipe, data, data.rows).predict(new).tolist() == ["yes", "no"]
    assert parameters_of(recipe)["preprocessing.text"] == "word counts"
    summary = SimpleNamespace(columns=data.columns, rows=60, groups=None, resampling=Resampling())
    sentence = " ".join(preprocessing.preprocessing_in_words({"Logistic": recipe}, summary)).lower()
    assert "words were counted for" in sentence and "one-hot" not in sentence


@pytest.mark.parametrize(
    ("kind", "scale", "numeric", "categorical"),
    [
        ("knn", None, "median, standard", "one-hot"),
        ("spline_logistic", None, "median, missing flagged, splines", "one-hot"),
        ("spline_logistic", False, "median", "one-hot"),
        ("gradient_boosting", None, "missing kept", "one-hot"),
        ("lightgbm", False, "missing kept", "codes"),
        ("lightgbm", True, "median, standard", "one-hot"),
    ],
)
def test_mlflow_gets_each_roles_steps(kind, scale, numeric, categorical):
    parameters = parameters_of(recipe_of(kind, scale=scale))
    assert parameters["preprocessing.numeric"] == f"{numeric}, codes as categories"
    assert parameters["preprocessing.categorical"].startswith(categorical)
