"""The tables in ../shared/tables, from the file to the report."""

import pytest

import samefold
from projects import unlinked
from public_tables import TABLES, shared_table

SUBJECT = {"column": "name", "pattern": r"^(.*)_\d+$"}
BRIEFLY = {"cores": 1, "progress": False}


@pytest.mark.parametrize("name", TABLES)
def test_every_table_runs_to_a_report(name, tmp_path):
    target, counts = TABLES[name]
    layout = {"target": target, "header": not target.startswith("column_")}
    settings = {
        "models": ["logistic_regression"],
        "resampling": {"folds": 3},
        "tuning": {"folds": 2},
    }
    results = samefold.compare(shared_table(name), **layout, **settings, **BRIEFLY)
    assert results.tables["failures"].empty
    actual = results.tables["predictions"].query("model == 'baseline'")["actual"]
    assert actual.value_counts().tolist() == counts
    found = results.tables["checks"].query("status == 'handled' and check == 'ungrouped'")
    assert found["column"].tolist() == ["name"] * (name == "parkinsons.data")
    page = unlinked(results.report(tmp_path / "report.html"))
    assert ("&gt;50K." in page) == (name == "adult.test")


@pytest.mark.parametrize(("group", "right", "folds"), [(False, 186, 195), (SUBJECT, 145, 32)])
def test_one_neighbour_on_the_voices_by_row_and_by_subject(group, right, folds):
    results = samefold.compare(
        shared_table("parkinsons.data"),
        target="status",
        group=group,
        models=[{"kind": "knn", "params": {"n_neighbors": 1}, "calibrate": False}],
        resampling={"method": "leave_one_out"},
        **BRIEFLY,
    )
    predictions = results.tables["predictions"].query("model == 'knn'")
    assert (predictions["actual"] == predictions["predicted"]).sum() == right
    assert predictions["fold"].nunique() == folds
    assert (
        results.tables["metrics"].query("model == 'knn' and metric == 'auc'")["value"].notna().all()
    )
