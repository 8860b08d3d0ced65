"""A change repeats just the fits that depend on it."""

import shutil

from projects import KNN, LOGISTIC, SMALL, Project, assert_same_results, patients

TABLE = {"name": "clinic", "path": "clinic.csv", "target": "outcome"}
MOONS = SMALL["datasets"][0]
MODELS = ("logistic_regression", "knn", "baseline")


def test_a_rerun_fits_only_what_is_new_and_finds_earlier_fits_again(project):
    patients().to_csv(project / "clinic.csv", index=False)

    def refitted(**settings):
        before = project.fits()
        project.configure(datasets=[MOONS, TABLE], **settings).snakemake("scores")
        return project.refitted_since(before)

    assert refitted() == {(name, model) for name in ("moons", "clinic") for model in MODELS}
    assert not (project / "reports/index.html").exists()
    first = project.results()

    one_neighbour = [LOGISTIC, KNN | {"params": {"n_neighbors": 1}}]
    assert refitted(models=one_neighbour, metric="auc") == {("moons", "knn"), ("clinic", "knn")}
    assert project.overall("train_accuracy")["moons", "knn"] == 1
    assert set(project.table("verdict")["metric"]) == {"auc"}

    (project / "clinic.csv").touch()
    assert refitted() == set()
    assert_same_results(project.results(), first)
    assert len(project.written("reports/earlier/*")) == 2


def test_mlflow_keeps_old_runs_adds_no_duplicates_and_follows_a_move(project, tmp_path):
    project.configure(tracking=True, final_model="knn").snakemake()
    first = project.runs()
    assert len(first) == 3 * (1 + 3)

    moved = Project(tmp_path / "where? 100%")
    shutil.copytree(project.folder, moved.folder, dirs_exist_ok=True)
    shutil.rmtree(project.folder)
    fits = moved.fits()
    models = [LOGISTIC, KNN | {"params": {"n_neighbors": 1}}]
    moved.configure(tracking=True, models=models, final_model="knn").snakemake()
    assert moved.refitted_since(fits) == {("moons", "knn")}
    assert not project.folder.exists()
    runs = moved.runs()
    assert len(runs) == len(first) + 4 and set(first["id"]) < set(runs["id"])

    old_run = first.set_index("name")["id"]["moons / knn"]
    answer = moved.python(f"""
import mlflow, pandas
mlflow.set_tracking_uri("sqlite:///mlflow.db")
print([item.path for item in mlflow.MlflowClient().list_artifacts("{old_run}", "figures")])
model = mlflow.pyfunc.load_model("runs:/{old_run}/model")
rows = pandas.DataFrame([[0, 1], [1, -0.5]], columns=
    model.metadata.get_input_schema().input_names())
print(list(model.predict(rows)["predicted"]))
""")
    assert "figures/moons.confusion.knn.svg" in answer
    assert "['0', '1']" in answer

    (moved / "mlflow.db").unlink()
    moved.snakemake()
    assert len(moved.runs()) == len(first)
