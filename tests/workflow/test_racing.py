"""A race spares fits, and never repeats one or leaves one out that is needed later."""

from example_tables import clouds
from projects import Project, assert_same_results

STUMP = {"name": "stump", "kind": "decision_tree", "params": {"max_depth": 1}, "calibrate": False}
SETTINGS = {
    "datasets": [{"path": "table.csv", "target": "y"}],
    "models": ["logistic_regression", STUMP],
    "resampling": {"folds": 4},
    "studies": [],
    "race": True,
}


def test_a_model_that_left_is_logged_and_is_fitted_once_it_is_wanted(tmp_path):
    project, data = Project(tmp_path), clouds(6000)
    data.features.assign(y=data.target).to_csv(project / "table.csv", index=False)
    said = project.configure(**SETTINGS, tracking=True).snakemake()
    assert "1 model fell clearly behind" in said
    raced, fits, runs = project.results(), project.fits(), project.runs().set_index("name")
    assert runs.filter(like="stump", axis=0)["status"].tolist() == ["FINISHED"]
    logged = project.logged("metrics", runs.loc["table / stump", "id"])
    [left] = project.table("race").query("left").itertuples()
    assert logged == {"race_auc": round(left.value, 4), "race_rows": left.rows}
    assert not (project / "data/derived/shared").exists()

    project.configure(**SETTINGS, final_model="stump").snakemake("scores")
    assert project.refitted_since(fits) == {("table", "stump")}
    assert project.overall("auc").notna().all()

    # The stored fits do not put it back into the ranking, and a new race repeats none of them.
    fits = project.fits()
    project.configure(**SETTINGS, margin=0.02).snakemake("scores")
    assert not project.refitted_since(fits)
    assert_same_results(project.results(), raced)
