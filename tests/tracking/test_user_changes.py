"""What the user renames, deletes, registers or moves between two runs."""

import shutil
from pathlib import Path

import pytest

from projects import patients
from released import SECOND, unpack
from samefold.messages import UserError
from samefold.tracking import local
from samefold.tracking.experiment import experiment_to_show
from tracked import client, compared, log, of_models, query

NAMES = ["a.b / baseline", "a.b / gaussian_nb", "a.b / knn"]


def test_what_the_user_renamed_described_or_deleted_stays_so():
    log(compared())
    query("UPDATE runs SET name = 'mine' WHERE name = 'a.b / knn'")
    query("UPDATE runs SET lifecycle_stage = 'deleted' WHERE name = 'a.b / baseline'")
    query("UPDATE tags SET value = value || ' Odd!' WHERE key = 'mlflow.note.content'")
    [model] = client().search_logged_models(["1"])
    client().delete_logged_model(model.model_id)
    log(compared(1))
    notes = of_models("tags", "mlflow.note.content")
    assert sorted(notes) == [*NAMES, "mine"] and notes["a.b / gaussian_nb"].endswith("Odd!")
    assert query("SELECT lifecycle_stage FROM runs WHERE name = 'a.b / baseline'") == [("deleted",)]
    assert client().search_logged_models(["1"]) == []

    query("UPDATE experiments SET lifecycle_stage = 'deleted'")
    with pytest.raises(UserError, match="'samefold' has been deleted"):
        log(compared())


def test_a_renamed_experiment_goes_on_under_either_name():
    def experiments():
        counts = (
            "SELECT experiments.name, count(*) FROM runs JOIN experiments USING (experiment_id)"
        )
        return dict(query(f"{counts} GROUP BY 1"))

    log(compared(), study=3, experiment="Ada's")
    client().rename_experiment("1", "Thesis")
    client().rename_experiment("2", "Curves")
    log(compared(), study=3, experiment="Ada's")
    log(compared(), experiment="Thesis")
    client().rename_experiment("1", "Paper")
    log(compared(), experiment="Thesis")
    assert experiments() == {"Paper": 12, "Curves": 1}

    log(compared(), experiment="Another")
    assert experiments() == {"Paper": 12, "Curves": 1, "Another": 12}
    client().delete_experiment("1")
    with pytest.raises(UserError, match="'Paper' has been deleted"):
        log(compared(), experiment="Thesis")


@pytest.mark.parametrize("archive", ["folder", f"{SECOND}/folder"])
def test_a_releases_renamed_experiment_is_still_the_one_shown(tmp_path, archive):
    unpack(archive, tmp_path)
    own = client().get_experiment_by_name("samefold").experiment_id
    client().rename_experiment(own, "Thesis")
    client().create_experiment("Something else")
    assert experiment_to_show(client(), "samefold").experiment_id == own


def test_a_registered_model_moves_with_its_folder(tmp_path, monkeypatch):
    import mlflow

    def enter(folder):
        monkeypatch.chdir(folder)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/mlflow.db")

    (old := tmp_path / "old one").mkdir()
    enter(old)
    log(results := compared())
    [model] = client().search_logged_models(["1"])
    of_run = client().get_run(model.source_run_id).info.artifact_uri + "/model"
    as_path = str(old / f"mlruns/samefold/{model.source_run_id}/artifacts/model")
    ours = [model.model_uri, f"runs:/{model.source_run_id}/model", of_run, as_path]
    another = (tmp_path / "other/mlruns/samefold/0/artifacts/model").as_uri()
    for source in (*ours, another):
        mlflow.register_model(source, "risk")

    enter(shutil.move(old, tmp_path / "étude 2"))
    local.follow_move(Path("mlflow.db"))
    rows = patients()[["marker", "age"]]
    for version in range(1, len(ours) + 1):
        predicted = mlflow.pyfunc.load_model(f"models:/risk/{version}").predict(rows)["predicted"]
        assert list(predicted) == list(results.model.predict(rows))
    assert client().get_model_version_download_uri("risk", str(len(ours) + 1)) == another
    assert not old.exists()
