"""A model of every kind that commit 3a50555 saved gives the answers that it gave then."""

import json
from pathlib import Path

import pandas as pd
import pytest
from released_answers import answers_of

from released import INPUTS, ROUNDING, SECOND, read_predictions, unpack
from samefold.cli import main

TEXTBOOK = (
    *("knn", "decision_tree", "random_forest", "bagging", "adaboost", "gradient_boosting"),
    *("logistic_regression", "gaussian_nb", "multinomial_nb", "mlp"),
    *("svm_linear", "svm_poly", "svm_rbf"),
)
OF_THREE = ("svm_rbf", "lightgbm", "gradient_boosting", "spline_logistic", "ensemble")
NAMES = (
    *TEXTBOOK,
    *("baseline", "extra_trees", "lightgbm", "lightgbm_rotated", "spline_logistic", "ensemble"),
    *(f"{kind}_version_1" for kind in TEXTBOOK),
    *(f"{name}_of_three" for name in (*OF_THREE, "calibrated", "weighted")),
    *("calibrated", "weighted", "tuned", "operating_point", "costs", "select", "some_features"),
    *("score", "score_in_points", "target_encoded", "custom", "pipeline"),
    *("frame", "value_labels", "decimal_comma"),
)


@pytest.fixture(scope="module", params=["1.9.1", "1.10.0"])
def folder(request, tmp_path_factory):
    """As the release saved them with this version of scikit-learn."""
    return unpack(f"{SECOND}/models-{request.param}", tmp_path_factory.mktemp("models"))


@pytest.fixture
def recorded(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(INPUTS)
    return json.loads((folder / "models.json").read_text())


def test_every_recorded_model_is_tested(recorded):
    assert sorted(recorded) == sorted(NAMES)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.filterwarnings("ignore:.* training never saw 'unseen'")
def test_python_predicts_and_validates_the_same(recorded, name):
    then = recorded[name]
    now = answers_of(Path(f"{name}.skops"), Path(then["table"]), then["trust"])
    assert now.keys() == then["answers"].keys()
    for key, answer in then["answers"].items():
        if key in ("predict_proba", "decision_function"):
            pd.testing.assert_frame_equal(pd.DataFrame(now[key]), pd.DataFrame(answer), **ROUNDING)
        else:
            assert now[key] == pytest.approx(answer), key


@pytest.mark.parametrize("name", NAMES)
def test_the_command_predicts_the_same(recorded, name):
    trust = [word for each in recorded[name]["trust"] for word in ("--trust", each)]
    given = [recorded[name]["table"], "--model", f"{name}.skops", *trust]
    assert main(["predict", *given, "--output", "today.csv"]) == 0
    old, new = map(read_predictions, [f"{name}.csv", "today.csv"])
    pd.testing.assert_frame_equal(new, old, **ROUNDING)
