"""The library and the command give the same results, and a finished run loads as such."""

import numpy as np
import pandas as pd
import pytest

import samefold
from projects import patients, unlinked
from released import INPUTS, ROUNDING, read_predictions, unpack

SETTINGS = {
    "models": [
        {"kind": "logistic_regression", "tune": {"C": [0.01, 1]}},
        {"kind": "random_forest", "params": {"n_estimators": 10}},
        "svm_rbf",
    ],
    "resampling": {"folds": 3, "repeats": 2},
    "operating_point": {"sensitivity": 0.8},
    "seed": 3,
}


def untimed(table):
    return table[~table["metric"].str.endswith("_seconds")] if "metric" in table else table


def test_every_table_the_summary_and_the_model_are_the_commands(project):
    table = patients(120).assign(patient=np.arange(120) // 6 * 3 + np.arange(120) % 3)
    table.loc[::7, "age"] = np.nan
    table.to_csv(project / "data.csv", index=False)
    other = patients(60, seed=1).assign(patient=np.arange(60) // 2 + 55)
    other.to_csv(project / "other.csv", index=False)
    roles = {"target": "outcome", "group": "patient", "subgroups": ["smoker"]}
    entry = {"path": "data.csv", "external": ["other.csv"], **roles}
    project.configure(datasets=[entry], **SETTINGS).snakemake()
    stored = samefold.load_results(project / "reports")
    direct = samefold.compare(table, **roles, **SETTINGS, external={"other": other}, cores=2)

    assert stored.tables.keys() == direct.tables.keys() >= {"verdict", "tuning", "ungrouped"}
    for name, frame in stored.tables.items():
        pd.testing.assert_frame_equal(
            untimed(direct.tables[name]), untimed(frame), check_exact=True
        )
        pd.testing.assert_frame_equal(frame, project.table(name))
    assert direct.summary == stored.summary
    assert "has 5 of its 30 groups too" in stored.summary
    for model in (stored.model, samefold.load_model(project / "reports/models/data.skops")):
        assert (model.predict(table) == direct.model.predict(table)).all()
        assert model.threshold_ == direct.model.threshold_
    assert unlinked(stored.report(project / "copy.html")).startswith(project.page())


@pytest.mark.filterwarnings("ignore:.* training never saw 'unseen'")
def test_the_releases_results_load_whole(tmp_path):
    results = samefold.load_results(unpack("folder", tmp_path))
    assert set(results.tables) == {path.stem for path in tmp_path.glob("reports/tables/*.parquet")}
    assert results.summary == (tmp_path / "reports/summary.txt").read_text()
    expected = read_predictions(tmp_path / "reports/predictions/new_rows.csv")
    rows = pd.read_csv(INPUTS / "new_rows.csv", keep_default_na=False, na_values=[""])
    assert list(map(str, results.model.predict(rows))) == expected["predicted"].tolist()
    scores = expected[[f"score_{label}" for label in results.model.classes_]]
    np.testing.assert_allclose(results.model.predict_proba(rows), scores, **ROUNDING)


def test_a_folder_without_results_is_named(tmp_path):
    with pytest.raises(samefold.UserError, match="does not hold the results of a finished run"):
        samefold.load_results(tmp_path)
