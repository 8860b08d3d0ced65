"""What is logged, through MLflow's client and straight into its file."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from projects import environment, patients
from samefold.config import Tracking
from samefold.messages import UserError
from samefold.tracking import connection, local
from samefold.tracking.sqlite_store import SqliteStore
from tracked import compared, everything, log, of_models, query

pytestmark = pytest.mark.filterwarnings("ignore:.*Any type hint is inferred")  # On MLflow's import.
NAMES = ["a.b / baseline", "a.b / gaussian_nb", "a.b / knn"]


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Move on to a new store. The clock stands still, so that stores can be compared."""
    compared(), compared(1)
    now = time.time()
    monkeypatch.setattr("time.time", lambda: now)
    monkeypatch.setattr("time.strftime", lambda *_: "today")
    folders = (tmp_path / str(number) for number in count())

    def move():
        (folder := next(folders)).mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/mlflow.db")

    return move


def with_a_failure(result):
    baseline, *others = sorted(result.models, key=lambda model: model.name)
    fits = (replace(baseline.fits[0], failure="x" * 9000), *baseline.fits[1:])
    by_name = {model.name: model for model in (replace(baseline, fits=fits), *others)}
    return replace(result, models=tuple(by_name[model.name] for model in result.models))


def test_the_file_gets_the_rows_that_mlflows_client_writes(elsewhere, monkeypatch):
    def history():
        elsewhere()
        log(compared(), with_a_failure, study=3)
        log(compared(1))
        connection._client(Tracking())  # MLflow adds its default experiment.
        return everything()

    direct = history()
    monkeypatch.setattr(connection, "can_write", lambda *_: False)
    assert direct == history()
    assert len(direct["runs"]) == 4 * (1 + 3) + 1 and direct["logged_model_metrics"]


def test_mlflow_reads_true_names_times_and_scores():
    import mlflow

    results, before = compared(folds=4), time.time()
    log(results)
    runs = mlflow.search_runs(experiment_names=["samefold"]).set_index("tags.mlflow.runName")
    seconds = (runs["end_time"] - runs["start_time"]).dt.total_seconds()
    folds = runs[runs["tags.mlflow.parentRunId"] == runs["run_id"]["a.b / knn"]]
    assert sorted(folds.index) == [f"a.b / knn / fold {number}" for number in range(4)]
    spent = folds["metrics.fit_seconds"] + folds["metrics.predict_seconds"]
    assert seconds[folds.index].tolist() == pytest.approx(spent.tolist(), abs=0.001)
    assert seconds["a.b / knn"] == pytest.approx(spent.sum(), abs=0.001)
    assert folds["end_time"].max().timestamp() <= before

    auc = results.tables["verdict"].set_index("model")["value"]
    assert runs["metrics.auc"]["a.b / knn"] == auc["knn"]
    [model] = mlflow.search_logged_models(list(set(runs["experiment_id"])), output_format="list")
    assert (model.name, model.params["model"]) == ("a_b - gaussian_nb", "gaussian_nb")
    assert {each.key: each.value for each in model.metrics}["auc"] == auc["gaussian_nb"]
    rows = patients()[["marker", "age"]]
    for uri in (model.model_uri, f"runs:/{model.source_run_id}/model"):
        predicted = mlflow.pyfunc.load_model(uri).predict(rows)["predicted"]
        assert list(predicted) == list(results.model.predict(rows))


def test_earlier_comparisons_are_told_apart():
    log(compared())
    log(compared())
    assert of_models("tags", "samefold.comparison") == dict.fromkeys(NAMES, "1")
    log(compared(1))
    earlier = "a.b / knn (comparison 1)"
    assert of_models("tags", "samefold.latest") == dict.fromkeys(NAMES, "true")
    assert sorted(of_models("tags", "samefold.comparison.1")) == [*NAMES[:2], earlier]
    assert of_models("params", "params.n_neighbors") == {earlier: "5", "a.b / knn": "1"}

    log(compared())
    neighbours = of_models("params", "params.n_neighbors")
    assert neighbours == {"a.b / knn": "5", "a.b / knn (comparison 2)": "1"}
    names = [name for (name,) in query("SELECT name FROM runs")]
    assert len(names) == len(set(names)) == 4 * (1 + 3)
    assert "a.b / knn (comparison 2) / fold 0" in names


def test_a_study_has_its_tasks_time_and_gives_up_its_name_too():
    log(compared(), study=3)
    log(compared(), study=4)
    found = query(
        "SELECT name, start_time, end_time FROM runs WHERE name LIKE 'sweeps%' ORDER BY 1"
    )
    assert found == [("sweeps / sweep", 5000, 7000), ("sweeps / sweep (comparison 1)", 5000, 7000)]


def test_another_ranking_metric_turns_the_leaderboard_round():
    log(compared())
    log(results := compared(metric="log_loss"))
    verdict = results.tables["verdict"].set_index("model")
    low = results.tables["metrics"].query("model == 'knn' and metric == 'log_loss'")["ci_low"]
    assert of_models("latest_metrics", "log_loss_ci_low")["a.b / knn"] == low.item()
    assert of_models("tags", "samefold.standing")["a.b / knn"].startswith(
        f"#{verdict['rank']['knn']}"
    )
    assert "Each fold's log loss" in of_models("tags", "mlflow.note.content")["a.b / knn"]
    [(text,)] = query("SELECT value FROM experiment_tags WHERE key LIKE '%ViewState.latest'")
    view = json.loads(json.loads(text)["state"])
    assert (view["orderByKey"], view["orderByAsc"]) == ("metrics.`log_loss`", True)


def test_a_cohorts_scores_are_those_of_its_present_rows():
    for seed in (1, 2):
        log(results := compared(cohort=seed))
    table = results.tables["external"].query("model == 'knn'")
    for metric in ("auc", "calibration_intercept"):
        logged = of_models("latest_metrics", f"external.other.{metric}")
        assert logged["a.b / knn"] == table.query("metric == @metric")["value"].iloc[0]
        assert logged["a.b / knn (comparison 1)"] != logged["a.b / knn"]
    [(view,)] = query("SELECT value FROM experiment_tags WHERE key LIKE '%ViewState.latest'")
    assert "metrics.`external.other.auc`" in view


def test_what_the_user_renamed_described_or_deleted_stays_so():
    log(compared())
    query("UPDATE runs SET name = 'mine' WHERE name = 'a.b / knn'")
    query("UPDATE runs SET lifecycle_stage = 'deleted' WHERE name = 'a.b / baseline'")
    query("UPDATE tags SET value = value || ' Odd!' WHERE key = 'mlflow.note.content'")
    log(compared(1))
    notes = of_models("tags", "mlflow.note.content")
    assert sorted(notes) == [*NAMES, "mine"] and notes["a.b / gaussian_nb"].endswith("Odd!")
    assert query("SELECT lifecycle_stage FROM runs WHERE name = 'a.b / baseline'") == [("deleted",)]

    query("UPDATE experiments SET lifecycle_stage = 'deleted'")
    with pytest.raises(UserError, match="'samefold' has been deleted"):
        log(compared())


class Interrupted:
    """Keeps every write at once, as a server does, and loses the answer to each new request."""

    def __init__(self, database):
        self.store, self.seen = SqliteStore(database), set()

    def __getattr__(self, name):
        def request(*arguments):
            answer = getattr(self.store, name)(*arguments)
            what = repr([name, *(each for each in arguments if not isinstance(each, Path))])
            if what not in self.seen:
                self.seen.add(what)
                raise InterruptedError
            return answer

        return request


def test_logging_is_resumed_after_any_write(elsewhere, monkeypatch):
    def write_model(_, folder):
        folder.mkdir()
        (folder / "MLmodel").touch()

    monkeypatch.setattr("samefold.export.mlflow_model.write_mlflow_model", write_model)
    elsewhere()
    log(compared())
    log(compared(1))
    whole = everything()

    elsewhere()
    local.create_store(Path("mlflow.db"))
    with closing(sqlite3.connect("mlflow.db", isolation_level=None)) as database:
        database.execute("PRAGMA synchronous = OFF")
        store = Interrupted(database)
        monkeypatch.setattr("samefold.steps.track.connected", lambda _: nullcontext(store))
        for results in (compared(), compared(1)):
            while True:
                with suppress(InterruptedError):
                    log(results)
                    break
    assert len(store.seen) > 80
    assert everything() == whole


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE tags ADD COLUMN author TEXT",
        "CREATE TABLE run_totals (run TEXT REFERENCES runs (run_uuid))",
        "UPDATE experiments SET artifact_location = 'mlflow-artifacts:/1'",
    ],
)
def test_a_store_that_is_laid_out_otherwise_is_left_to_mlflows_client(change):
    with connection.connected(Tracking()) as store:
        assert isinstance(store, SqliteStore)
        store.create_experiment("samefold", Path.cwd().as_uri(), {})
    query(change)
    with connection.connected(Tracking()) as store:
        assert not isinstance(store, SqliteStore)


def test_a_file_that_is_no_store_is_named_and_kept():
    Path("mlflow.db").write_text("my notes " * 100)
    with pytest.raises(UserError, match=r"(?s)mlflow\.db could not log.*not a database"):
        log(compared())
    assert Path("mlflow.db").read_text() == "my notes " * 100


def test_a_second_store_is_made_and_opened_without_mlflow():
    local.create_store(Path("first.db"))
    code = """
import sys
sys.modules["mlflow"] = None
import samefold.export.mlflow_model, samefold.steps.track as track
from samefold.config import Tracking
track.open_store(Tracking())
"""
    subprocess.run([sys.executable, "-c", code], env=environment(), check=True)
    assert query("SELECT name FROM experiments") == []
