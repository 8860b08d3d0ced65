"""With the settings that CHANGELOG.md lists, a version-1 config gives 0.1.0's predictions."""

import shutil

import pandas as pd
import pytest
import yaml

from released import INPUTS, ROUNDING, tables_of, unpack
from samefold.config.efforts import TEXTBOOK

UNWEIGHTED = {"class_weight": None}
FIRST_PARAMS = {
    "knn": {"n_neighbors": 5},
    "decision_tree": {"min_samples_leaf": 1},
    "random_forest": {"criterion": "gini", "min_samples_leaf": 1},
    "bagging": {"n_estimators": 50, "max_samples": None, "estimator__min_samples_leaf": 1},
    "adaboost": {"n_estimators": 100},
    "logistic_regression": {"C": 1},
    **dict.fromkeys(("svm_linear", "svm_poly", "svm_rbf"), UNWEIGHTED),
    "mlp": {"alpha": 0.0001, "tol": 0.0001},
}
WITH_A_LOWER_THRESHOLD = ("grouped", "gaussian_nb")
FIRST_BOOSTING = {
    "name": "gradient_boosting",
    "estimator": "sklearn.ensemble.HistGradientBoostingClassifier",
    "params": {"max_depth": 3},
    "scale": False,
}


def as_in_the_first_release(config):
    def entry(model):
        if model.get("kind") == "gradient_boosting":
            return FIRST_BOOSTING
        first = FIRST_PARAMS.get(model.get("kind"), {})
        searched = {"C"} if model.get("tune") is True else model.get("tune", ())
        params = {key: value for key, value in first.items() if key not in searched}
        model |= {"class_weights": "none"} if model.get("kind") == "knn" else {}
        return model | {"params": params | model.get("params", {}), "calibrate": False}

    usual = [
        {"kind": kind, "params": {"max_depth": 6} if kind == "decision_tree" else {}}
        for kind in TEXTBOOK
    ]
    models = list(map(entry, config.get("models", usual)))
    datasets = [{"group": False} | each if "path" in each else each for each in config["datasets"]]
    for each in datasets:
        if each.get("resampling", {}).get("method") == "time":
            each["drop"] = [*each["drop"], each["resampling"]["column"]]
    return {"metric": "accuracy"} | config | {"models": models, "datasets": datasets}


def tables_in(folder):
    return {path.stem: pd.read_parquet(path) for path in folder.glob("*.parquet")}


@pytest.fixture(scope="module", params=["kinds", "options"])
def tables(request, tmp_path_factory):
    """The release's tables, and today's."""
    scratch = tmp_path_factory.mktemp(request.param)
    folder = shutil.copytree(INPUTS, scratch / "today")
    file = folder / f"{request.param}.yaml"
    file.write_text(yaml.safe_dump(as_in_the_first_release(yaml.safe_load(file.read_text()))))
    released = unpack("tables", scratch / "release") / request.param
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return tables_in(released), tables_of(file)


def test_the_predictions_are_the_same(tables):
    old, new = (each["predictions"] for each in tables)
    scores = old.columns.drop("predicted")
    pd.testing.assert_frame_equal(new[scores], old[scores], **ROUNDING)
    # A demanded sensitivity now allows for the groups, which can only lower the threshold.
    changed = new[new["predicted"] != old["predicted"]]
    assert set(changed[["dataset", "model", "predicted"]].itertuples(index=False)) <= {
        (*WITH_A_LOWER_THRESHOLD, "ill")
    }


def with_the_same_labels(table):
    return table[(table[["dataset", "model"]] != list(WITH_A_LOWER_THRESHOLD)).any(axis=1)]


@pytest.mark.parametrize("name", ["confusion", "failures"])
def test_the_counts_are_the_same(tables, name):
    old, new = (with_the_same_labels(each[name]) for each in tables)
    pd.testing.assert_frame_equal(new[old.columns], old, **ROUNDING)


def test_tuning_chooses_the_same(tables):
    def chosen(table):
        values = table.set_index(["dataset", "model", "repeat", "fold", "parameter"])["value"]
        return pd.to_numeric(values).sort_index()

    old, new = (chosen(each["tuning"]) for each in tables)
    by_groups = old.index.to_frame().eval(
        "dataset == 'grouped' & parameter == 'decision_threshold'"
    )
    pd.testing.assert_series_equal(new[~by_groups], old[~by_groups], **ROUNDING)
    assert (new[by_groups] <= old[by_groups] + ROUNDING["atol"]).all()


def test_the_metrics_are_the_same(tables):
    old, new = (
        with_the_same_labels(each["metrics"])
        .fillna({"class": ""})
        .set_index(["dataset", "model", "metric", "class"])
        for each in tables
    )
    old = old[~old.index.get_level_values("metric").str.endswith("_seconds")]
    pd.testing.assert_series_equal(new["value"][old.index], old["value"], **ROUNDING)


def test_every_table_keeps_its_columns_and_their_types(tables):
    old, new = tables
    assert len(old) >= 11
    for name, table in old.items():
        assert new[name].dtypes[table.columns].to_dict() == table.dtypes.to_dict(), name
