"""What is logged, and that it is logged once."""

import json
import sys
import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from projects import patients
from samefold.config import Tracking
from samefold.messages import UserError
from samefold.steps import track
from samefold.tracking import connection
from tracked import client, compared, everything, log, of_models, query

NAMES = ["a.b / baseline", "a.b / gaussian_nb", "a.b / knn"]


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Move on to a new store. The clock stands still, so that stores can be compared."""
    compared(folds=2), compared(1, folds=2)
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


def test_a_failed_fit_fails_its_runs_until_it_is_repeated():
    log(compared(), with_a_failure)
    failed = "SELECT name FROM runs WHERE status = 'FAILED' ORDER BY 1"
    assert query(failed) == [("a.b / baseline",), ("a.b / baseline / fold 0",)]
    assert of_models("tags", "samefold.failure") == {"a.b / baseline": "x" * 8000}
    log(compared())
    assert query("SELECT status, count(*) FROM runs GROUP BY 1") == [("FINISHED", 3 * (1 + 3))]
    assert of_models("tags", "samefold.failure") == {}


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
    assert runs["metrics.auc"]["a.b / knn"] == round(auc["knn"], 4)
    [model] = mlflow.search_logged_models(list(set(runs["experiment_id"])), output_format="list")
    assert (model.name, model.params["model"]) == ("a_b - gaussian_nb", "gaussian_nb")
    assert {each.key: each.value for each in model.metrics}["auc"] == round(auc["gaussian_nb"], 4)
    rows = patients()[["marker", "age"]]
    for uri in (model.model_uri, f"runs:/{model.source_run_id}/model"):
        predicted = mlflow.pyfunc.load_model(uri).predict(rows)["predicted"]
        assert list(predicted) == list(results.model.predict(rows))


def test_a_logged_model_that_holds_rows_says_so():
    import mlflow

    log(compared(final="knn"))
    [model] = client().search_logged_models(["1"])
    assert model.name == "a_b - knn (holds rows of the table)"
    assert "Share its file only where" in model.params["stores_rows"]
    assert of_models("tags", "stores_rows") == {"a.b / knn": model.params["stores_rows"]}
    assert mlflow.models.Model.load(model.model_uri).metadata["stores_rows"] is True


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


def test_what_is_logged_ahead_of_the_report_ends_as_if_all_came_after_it(elsewhere):
    stores = []
    for ahead in (False, True):
        elsewhere()
        log(compared(folds=2), study=3, ahead=ahead)
        log(compared(1, folds=2), study=4, ahead=ahead)
        stores.append(everything())
    assert stores[0] == stores[1]


def test_another_ranking_metric_turns_the_leaderboard_round():
    log(compared())
    log(results := compared(metric="log_loss"))
    verdict = results.tables["verdict"].set_index("model")
    low = results.tables["metrics"].query("model == 'knn' and metric == 'log_loss'")["ci_low"]
    assert of_models("latest_metrics", "log_loss_ci_low")["a.b / knn"] == round(low.item(), 4)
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
        assert logged["a.b / knn"] == round(table.query("metric == @metric")["value"].iloc[0], 4)
        assert logged["a.b / knn (comparison 1)"] != logged["a.b / knn"]
    [(view,)] = query("SELECT value FROM experiment_tags WHERE key LIKE '%ViewState.latest'")
    assert "metrics.`external.other.auc`" in view


class Interrupted:
    """A client that loses the answer to each new write."""

    def __init__(self, real):
        self.client, self.seen = real, set()

    def __getattr__(self, name):
        def request(*arguments, **named):
            answer = getattr(self.client, name)(*arguments, **named)
            given = [*arguments, *named.values()]
            is_write = not name.startswith(("get_", "search_")) and any(given[1:])
            # The model comes from a new temporary folder each time.
            what = repr([name, *(each for each in given if not str(each).endswith("/model"))])
            if is_write and what not in self.seen:
                self.seen.add(what)
                raise InterruptedError
            return answer

        return request


def test_logging_is_resumed_after_any_write(elsewhere, monkeypatch):
    def write_model(_, folder):
        folder.mkdir()
        (folder / "MLmodel").touch()

    monkeypatch.setattr("samefold.export.mlflow_model.write_mlflow_model", write_model)
    history = compared(folds=2), compared(1, folds=2)
    elsewhere()
    for results in history:
        log(results)
    whole = everything()

    elsewhere()
    with connection.connected(Tracking()) as real:
        interrupted = Interrupted(real)
    monkeypatch.setattr(track, "connected", lambda _: nullcontext(interrupted))
    for results in history:
        while True:
            with suppress(InterruptedError):
                log(results)
                break
    assert len(interrupted.seen) > 80
    assert everything() == whole
    assert len(whole["runs"]) == 4 * (1 + 2) and whole["logged_model_metrics"]


def test_a_file_that_is_no_store_is_named_and_kept():
    Path("mlflow.db").write_text("my notes " * 100)
    with pytest.raises(UserError, match=r"(?s)mlflow\.db could not log.*not a database"):
        log(compared())
    assert Path("mlflow.db").read_text() == "my notes " * 100


def test_an_mlflow_that_cannot_be_imported_stops_no_step_before_the_report(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mlflow", None)
    track.open_store(Tracking())
    track.log_runs(Path("result.json"), Tracking(), {})
    assert capsys.readouterr().out.count("could not log") == 1  # The second did not try.
    with pytest.raises(UserError, match="could not log"):
        log(compared())


def test_the_score_to_expect_follows_the_comparison_that_a_run_is_in():
    """Naive Bayes keeps its run, and the correction for selection depends on its rival."""
    seen = set()
    for neighbours in (5, 1):
        log(results := compared(neighbours))
        expected = results.tables["verdict"].set_index("model")["expected_value"]["gaussian_nb"]
        assert of_models("latest_metrics", "auc_expected")["a.b / gaussian_nb"] == round(
            expected, 4
        )
        seen.add(round(expected, 4))
    assert len(seen) == 2 and len(of_models("latest_metrics", "auc")) == 4
