"""The classifier that `samefold.load_model` returns, in scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV, CalibrationDisplay
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import PartialDependenceDisplay, permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import RocCurveDisplay, get_scorer, log_loss, roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from example_tables import dataset_of, recipe_of, write_model
from samefold.config import ModelSpec, Resampling
from samefold.config.datasets import FrameSpec
from samefold.datasets.reading.frames import read_frame
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.classifier import final_classifier, load_classifier
from samefold.messages import UserError
from samefold.models.recipe import Recipe

LOGISTIC = recipe_of("logistic_regression")


def numbers(labels, rows=90):
    random, codes = np.random.default_rng(0), np.arange(rows) % len(labels)
    X = pd.DataFrame({"signal": random.normal(1.5 * codes), "noise": random.normal(size=rows)})
    return X, pd.Series(labels).iloc[codes].reset_index(drop=True)


def trained(X, y, recipe=LOGISTIC, **settings):
    """The classifier, and the scores of the fit itself for the rows as training read them."""
    frame, spec = X.assign(y=y.set_axis(X.index)), FrameSpec(target="y", **settings)
    data = read_frame(frame, spec, Resampling())
    fitted = fit_classifier(recipe, data, np.arange(len(X)))
    model = final_classifier(fitted, recipe, data, spec.name)
    return model, fitted.respond(data.features).scores


def from_file(path, features, target, classes):
    data = dataset_of(features, target, classes)
    fitted = fit_classifier(LOGISTIC, data, data.rows)
    write_model(fitted, data, path)
    return load_classifier(str(path))


@pytest.mark.parametrize(
    "labels",
    [
        [10, 9],
        [True, False],
        [1.0, 0.0],
        ["10", "9"],  # samefold orders these by value, and scikit-learn as text.
        ["10", "9", "100"],
        pd.Categorical(["low", "high", "Mid"], ["low", "Mid", "high"], ordered=True),
        pd.array([3, 1], dtype="Int64"),
    ],
    ids=str,
)
def test_it_equals_scikit_learns_own_model_also_after_saving(labels, tmp_path):
    X, y = numbers(labels)
    own = make_pipeline(StandardScaler(), LogisticRegression(C=0.3)).fit(X, y.to_numpy())
    model = trained(X, y)[0]
    model.save(tmp_path / "new/model.skops")
    copies = load_classifier(tmp_path / "new/model.skops"), pickle.loads(pickle.dumps(model))
    for each in (model, *copies):
        assert repr(each.classes_.tolist()) == repr(own.classes_.tolist())
        assert repr(each.predict(X).tolist()) == repr(own.predict(X).tolist())
        assert each.predict_proba(X) == pytest.approx(own.predict_proba(X), abs=1e-4)
        assert each.decision_function(X) == pytest.approx(own.decision_function(X), abs=1e-3)
        assert each.score(X, y) == own.score(X, y)
        expected = -log_loss(y, own.predict_proba(X))
        assert get_scorer("neg_log_loss")(each, X, y) == pytest.approx(expected, abs=1e-4)


def test_it_works_in_scikit_learns_tools():
    X, y = numbers(["9", "10"])
    X["ward"] = pd.Categorical(["a", "b", "c"] * 30)
    model = trained(X, y)[0]
    auc = roc_auc_score(y == "9", model.predict_proba(X)[:, 1])
    assert is_classifier(model) and auc > 0.8
    assert get_scorer("roc_auc")(model, X, y) == pytest.approx(auc)
    axes = Figure().subplots(3)
    assert RocCurveDisplay.from_estimator(model, X, y, ax=axes[0]).roc_auc == pytest.approx(auc)
    shown = CalibrationDisplay.from_estimator(model, X, y, ax=axes[1])
    assert shown.prob_true[0] < 0.3 < 0.7 < shown.prob_true[-1]
    shown = PartialDependenceDisplay.from_estimator(
        model, X, ["signal", "ward"], categorical_features=["ward"], grid_resolution=4, ax=axes[2]
    )
    assert (np.diff(shown.pd_results[0].average) < 0).all()
    importance = permutation_importance(model, X, y, n_repeats=2, random_state=0)
    assert importance.importances_mean.argmax() == 0
    assert CalibratedClassifierCV(FrozenEstimator(model), cv=2).fit(X, y).score(X, y) > 0.7
    with pytest.raises(TypeError, match="fitted already"):
        cross_val_score(model, X, y, error_score="raise")


def test_it_reads_every_type_as_training_did():
    random, rows = np.random.default_rng(0), 120
    X, y = numbers([0, 1], rows)

    def some(*values):
        return pd.Series(values).iloc[random.integers(len(values), size=rows)].to_numpy()

    X = X.assign(
        flag=some(True, False),
        maybe=pd.array(some(True, False, None), dtype="boolean"),
        count=pd.array(some(1, 2, 5, None), dtype="Int64"),
        small=random.normal(size=rows).astype("float32"),
        stay=pd.to_timedelta(random.integers(1, 99, rows), unit="h"),
        share=some("5%", "12.5%", "40%"),
        stage=pd.Categorical(some(1.0, 2.0, 3.0, None)),
        band=pd.cut(random.random(rows), 3),
        text=some(" a", "b  c", "None", "e\u0301", None),
        mixed=some(1, "two", "three", "four"),
    ).rename(columns={"signal": 0, "noise": " two  words"})
    X.index = random.integers(5, size=rows)
    model, scores = trained(X, y)
    assert model.n_features_in_ == len(model.feature_names_in_) == X.shape[1]
    for given in (X, X.assign(extra="x").iloc[:, ::-1], X.to_numpy()):
        assert model.predict_proba(given) == pytest.approx(scores, abs=1e-6)
    assert model.predict_proba(X[7:8]) == pytest.approx(scores[7:8], abs=1e-12)


def test_an_array_may_hold_the_columns_that_training_dropped():
    X, y = numbers([0, 1])
    X.insert(1, "constant", 1.0)
    model, scores = trained(X, y)
    assert model.feature_names_in_.tolist() == ["signal", "noise"]
    for given in (X.to_numpy(), X[["signal", "noise"]].to_numpy().tolist()):
        assert model.predict_proba(given) == pytest.approx(scores)
    for given in (np.zeros((2, 5)), np.zeros(2), X[["noise"]]):
        with pytest.raises(ValueError, match="'signal'"):
            model.predict(given)


def test_the_labels_follow_the_threshold():
    X, y = numbers(["9", "10"])
    point = {"operating_point": {"sensitivity": 0.95}, "positive": "10"}
    model = trained(X, y, recipe_of("logistic_regression", **point))[0]
    risk = model.predict_proba(X)[:, model.classes_.tolist().index(model.positive_)]
    assert model.positive_ == "10" and model.threshold_ < 0.4
    assert ((model.predict(X) == "10") == (risk >= model.threshold_)).all()
    assert "'logistic_regression', classes=['10', '9'], features=2, positive='10'" in repr(model)


def test_a_model_without_probabilities_offers_none():
    X, y = numbers(["9", "10"])
    model = trained(X, y, recipe_of("svm_linear"))[0]
    assert not hasattr(model, "predict_proba")
    assert get_scorer("roc_auc")(model, X, y) > 0.8


def test_a_class_that_cannot_be_imported_predicts_but_is_not_saved(tmp_path):
    class Local(LogisticRegression):
        pass

    X, y = numbers([0, 1])
    model = trained(X, y, Recipe(model=ModelSpec(estimator=Local())))[0]
    assert model.score(X, y) > 0.7
    with pytest.raises(UserError, match="cannot be saved"):
        model.save(tmp_path / "model.skops")
    assert not list(tmp_path.iterdir())


def test_saving_replaces_no_other_kind_of_file(tmp_path):
    (tmp_path / "table.csv").write_text("mine")
    with pytest.raises(UserError, match="exists"):
        trained(*numbers([0, 1]))[0].save(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("9", "10"), [9, 10]),
        (("-1", "+1"), [-1, 1]),
        (("0.0", "1"), [0.0, 1.0]),
        (("FALSE", "TRUE"), [False, True]),
        (("01", "02"), ["01", "02"]),
        (("1", "1.0"), ["1", "1.0"]),
        (("1", "none"), ["1", "none"]),
    ],
)
def test_a_files_labels_are_what_pandas_reads_unless_that_loses_something(tmp_path, written, read):
    model = from_file(tmp_path / "model.skops", {"x": [0.0, 1.0] * 5}, [0, 1] * 5, written)
    assert repr(model.predict([[0], [1]]).tolist()) == repr(read)


def test_a_files_level_that_pandas_reads_as_a_gap_is_found_again(tmp_path):
    features = {"x": ["None", "Mild"] * 5}
    model = from_file(tmp_path / "model.skops", features, [1, 0] * 5, ("a", "b"))
    with pytest.warns(UserWarning, match="may be its category 'None'"):
        given = model.predict_proba(pd.DataFrame({"x": [np.nan]}))
    assert (given == model.predict_proba([["None"]])).all()
