"""The release's model files open whole, and predict what the release predicted."""

import pandas as pd
import pytest
from sklearn.base import clone

from released import INPUTS, ROUNDING, read_predictions, read_text, unpack
from samefold.cli import main
from samefold.export.saved_model import load_predictor

KINDS = (
    *("baseline", "knn", "decision_tree", "random_forest", "bagging", "adaboost"),
    *("gradient_boosting", "logistic_regression", "gaussian_nb", "multinomial_nb"),
    *("svm_linear", "svm_poly", "svm_rbf", "mlp"),
)
OF_THREE = ("random_forest", "adaboost", "gradient_boosting", "svm_rbf")
FILES = (*KINDS, *(f"{kind}_of_three" for kind in OF_THREE), "threshold", "custom")


@pytest.fixture(scope="module", params=["1.9.1", "1.10.0"])
def models(request, tmp_path_factory):
    """As the release saved them with this version of scikit-learn."""
    return unpack(f"models-{request.param}", tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.filterwarnings("ignore:.* training never saw 'unseen'")
def test_a_model_predicts_the_same(models, name, monkeypatch):
    monkeypatch.syspath_prepend(INPUTS)
    trust = ["own_estimator.NearestMean"] if name == "custom" else []
    given = load_predictor(models / f"{name}.skops", trust).predict(
        read_text(INPUTS / "new_rows.csv")
    )
    pd.testing.assert_frame_equal(given, read_predictions(models / f"{name}.csv"), **ROUNDING)


@pytest.mark.parametrize("name", [*KINDS, "threshold"])
def test_the_estimator_can_still_be_inspected(models, name):
    pipeline = load_predictor(models / f"{name}.skops").contents["pipeline"]
    assert type(pipeline["model"]).__name__ in repr(clone(pipeline))


def test_a_model_opens_whole(models):
    model = load_predictor(models / "threshold.skops")
    held, columns = model.contents, model.schema.columns
    assert (held["name"], held["dataset"]) == ("logistic_regression", "visits")
    assert (list(held["classes"]), held["positive"]) == (["ill", "well"], "ill")
    assert 0 < held["threshold"] < 1
    assert held["chosen"]["C"] in (0.1, 10)
    assert (columns["age"].role, columns["day"].role) == ("numeric", "dropped")
    assert columns["ward"].levels == ("None", "Süd", "east", "west")
    assert model.schema.layout.header
    assert held["versions"]["samefold"]
    assert isinstance(model.notes, tuple)


def test_the_command_predicts_the_same_in_a_released_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack("folder", tmp_path))
    assert main(["predict", str(INPUTS / "new_rows.csv"), "--output", "today.csv"]) == 0
    old, new = map(read_predictions, ["reports/predictions/new_rows.csv", "today.csv"])
    pd.testing.assert_frame_equal(new, old, **ROUNDING)
