"""`samefold.compare` on frames, arrays and files, with kinds and with objects."""

import random
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import samefold
from projects import LOGISTIC, environment, patients

QUICK = {
    "models": [LOGISTIC],
    "resampling": {"folds": 3},
    "tuning": {"folds": 2},
    "cores": 1,
    "progress": False,
}


def compare(*data, **settings):
    return samefold.compare(*data, **QUICK | settings)


def scores_of(results, model):
    return results.tables["predictions"].query("model == @model").sort_values("row")


def test_a_pipeline_predicts_as_in_scikit_learn_on_the_same_folds():
    table = patients()
    columns = make_column_transformer((StandardScaler(), ["marker"]), (OneHotEncoder(), ["ward"]))
    pipeline = make_pipeline(columns, LogisticRegression(C=0.3))
    ours = scores_of(compare(table, target="outcome", models={"mine": pipeline}), "mine")
    folds = PredefinedSplit(ours["fold"])
    theirs = cross_val_predict(pipeline, table, table["outcome"], cv=folds, method="predict_proba")
    np.testing.assert_allclose(ours[["score_ill", "score_well"]], theirs)
    assert not hasattr(pipeline[-1], "coef_")


def test_a_frame_a_file_and_arrays_give_the_same_numbers(tmp_path):
    table = patients()[["marker", "age", "outcome"]]
    table.to_csv(tmp_path / "t.csv", index=False)
    X, y = table[["marker", "age"]], table["outcome"]
    shuffled = table.set_axis(np.random.default_rng(0).integers(5, size=len(table)))
    expected = scores_of(compare(table, target="outcome"), "logistic_regression")["score_ill"]
    for results in (
        compare(tmp_path / "t.csv", target="outcome"),
        compare(shuffled, "outcome"),
        compare(shuffled[["marker", "age"]], y),
        compare(table, y),
        compare(X.to_dict("list"), tuple(y)),
        compare(X.to_numpy(), y.to_numpy()),
        compare(X.to_numpy().tolist(), y.tolist()),
    ):
        assert scores_of(results, "logistic_regression")["score_ill"].equals(expected)


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([10, 2]),
        pd.Series([True, False]),
        pd.Series([1.0, 0.0]),
        pd.Series([1, 0], dtype="Int64"),
        pd.Series(["b", "a"], dtype="category"),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_the_model_answers_in_the_users_labels_and_works_in_scikit_learns_tools(labels):
    from matplotlib.figure import Figure
    from sklearn.calibration import CalibrationDisplay
    from sklearn.inspection import permutation_importance

    table = patients().astype({"ward": "category", "age": "Float64"})
    table["smoker"] = table["smoker"].eq("yes")
    y = labels.iloc[(table.pop("outcome") == "well") * 1].reset_index(drop=True)
    untouched = table.copy()
    model = compare(table, y, models=[{"kind": "logistic_regression", "params": {"C": 1}}]).model
    pd.testing.assert_frame_equal(table, untouched)
    assert model.classes_.tolist() == sorted(labels.tolist())
    assert {type(label) for label in model.predict(table).tolist()} == {type(labels.tolist()[0])}
    assert (model.predict(table) == y).mean() > 0.7
    assert roc_auc_score(y == model.classes_[1], model.predict_proba(table)[:, 1]) > 0.85
    importance = permutation_importance(model, table, y, scoring="roc_auc", n_repeats=2)
    assert table.columns[importance.importances_mean.argmax()] == "marker"
    axes = Figure().add_subplot()
    curve = CalibrationDisplay.from_estimator(model, table, y, n_bins=2, ax=axes)
    np.testing.assert_allclose(curve.prob_true, curve.prob_pred, atol=0.1)


def test_groups_as_values_stay_on_one_side_and_are_no_feature():
    table, groups = patients(), np.arange(90) // 6
    results = compare(table[["marker"]].to_numpy(), table["outcome"], group=groups)
    rows = scores_of(results, "logistic_regression")
    assert (rows.groupby(groups)["fold"].nunique() == 1).all()
    assert results.model.n_features_in_ == 1 and len(results.tables["ungrouped"]) == 1


def test_the_baseline_is_not_handed_over_when_every_model_failed():
    results = compare(patients(), target="outcome", models=[GaussianNB(priors=[1.0])])
    assert len(results.tables["failures"]) == 3
    with pytest.raises(samefold.UserError, match=r"No model could be fitted.*priors"):
        _ = results.model


def test_it_writes_only_the_report_and_replaces_only_its_own(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    states = random.getstate(), np.random.get_state()[1].tolist()
    results = compare(patients(), target="outcome", studies=["surfaces"], progress=True)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states
    assert "6/6" in capsys.readouterr().err and not list(tmp_path.iterdir())

    page = results.report("report.html").read_text()
    assert "Decision surfaces" in page and "results.model.predict" in page
    # The calculator's command takes the file that `results.model.save` writes.
    assert not re.search(
        r"<(code|pre)>(samefold (?!calculator --model model.skops)|reports/)", page
    )
    results._page = lambda: "a later page"
    assert results.report().read_text().startswith("a later page")
    (tmp_path / "report.html").write_text(f"My notes. {page}")
    with pytest.raises(samefold.UserError, match="overwrite=True"):
        results.report()
    assert results.report(overwrite=True).read_text().startswith("a later page")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Name the column that holds the classes"),
        ({"target": "outcom"}, "Did you mean 'outcome'"),
        ({"target": "outcome", "groups": "ward"}, "Did you mean 'group'"),
        ({"target": "outcome", "y": [0, 1] * 45}, "either `y` or `target`"),
        ({"y": [0, 1]}, "one value for each of the 90 rows"),
        ({"target": "outcome", "tracking": True}, "logs nothing to MLflow"),
        ({"target": "outcome", "models": [GaussianNB]}, r"give an instance, as in GaussianNB\(\)"),
        ({"target": "outcome", "models": ["forest"]}, "Did you mean 'random_forest'"),
        ({"target": "outcome", "separator": ";"}, "remove separator"),
        ({"target": "outcome", "cores": 0}, "`cores` is a whole number"),
    ],
)
def test_a_wrong_call_says_what_to_do(arguments, message):
    with pytest.raises(samefold.UserError, match=message):
        compare(patients(), **arguments)


def test_it_needs_neither_snakemake_nor_mlflow_nor_posix(tmp_path):
    code = """
import signal, sys
import samefold
assert not {"numpy", "pydantic", "sklearn"} & set(sys.modules)
import joblib, os
sys.modules.update(dict.fromkeys(["snakemake", "mlflow", "fcntl", "resource", "pwd", "termios"]))
del signal.SIGALRM, signal.setitimer, signal.SIGKILL, os.killpg
rows = [[row % 2 + row / 30] for row in range(30)]
results = samefold.compare(rows, [0, 1] * 15, models=["gaussian_nb"], cores=1)
results.report()
assert results.model.predict([[2.0]]) == [1]
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment(), check=True)
