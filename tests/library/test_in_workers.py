"""`samefold.compare` with more than one core."""

import os
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import psutil
import pytest
from sklearn.naive_bayes import GaussianNB

import samefold
from projects import PATIENCE, environment, patients
from samefold.config import Config
from samefold.engine.plan import FIT, Plan
from samefold.engine.workers import FORKS

SCRIPT = """
import pathlib, time, samefold
from sklearn.naive_bayes import GaussianNB

class Mine(GaussianNB):
    def fit(self, X, y):
        if pathlib.Path("wait").exists():
            pathlib.Path("waiting").touch()
            time.sleep(900)
        return super().fit(X, y)

rows = [[row % 2 + row / 30] for row in range(30)]
for _ in range(2):
    results = samefold.compare(rows, [0, 1] * 15, models=Mine(), cores=2, progress=False)
    print(type(results.model.pipeline_[-1]) is Mine, flush=True)
    pathlib.Path("wait").touch()
"""


def compare(**settings):
    usual = {"target": "outcome", "resampling": {"folds": 2}, "cores": 2, "progress": False}
    return samefold.compare(patients(91), **usual | settings)


def test_models_that_raise_die_or_hang_stop_no_other():
    class Troubled(GaussianNB):  # As in a notebook, a worker cannot import it.
        def __init__(self, trouble=None):
            super().__init__()
            self.trouble = trouble

        def fit(self, X, y):
            if self.trouble == "raises":
                raise RuntimeError("the <kettle> is broken")
            if self.trouble == "dies" and len(y) == 45:
                os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(3600 * (self.trouble == "hangs" and len(y) == 45))
            return super().fit(X, y)

    models = [Troubled(trouble) for trouble in (None, "raises", "dies", "hangs", None)]
    models[-1].lock = threading.Lock()
    results = compare(models=[*models, {"kind": "gaussian_nb", "calibrate": False}], time_limit=3)
    reasons = results.tables["failures"].groupby("model")["reason"].first()
    assert list(reasons.index) == [f"Troubled_{number}" for number in (2, 3, 4, 5)]
    assert all(map(str.__contains__, reasons, ["kettle", "killed", "time_limit: 3", "cores=1"]))
    scores = results.tables["predictions"].groupby("model")["score_ill"].agg(list)
    assert scores["Troubled"] == scores["gaussian_nb"]
    assert "&lt;kettle&gt;" in results._repr_html_() and "samefold run" not in results.summary
    assert results.model.name_ in ("Troubled", "gaussian_nb")


def test_the_time_limit_holds_for_a_study_and_for_the_final_fit():
    class SlowOnAllRows(GaussianNB):
        def fit(self, X, y):
            time.sleep(3600 * (len(y) > 46))
            return super().fit(X, y)

    results = compare(models=[SlowOnAllRows()], studies=["surfaces"], time_limit=3)
    assert results.tables["failures"].empty
    with pytest.raises(samefold.UserError, match=r"no final model.*time_limit: 3"):
        _ = results.model
    findings = {task.study: found for task, found in results._plots.contents.findings}
    assert "time_limit: 3" in findings["surfaces"].failure


def test_cores_and_the_size_of_jobs_change_no_result():
    models = [{"kind": "random_forest", "params": {"n_estimators": 10}}, "mlp", "multinomial_nb"]
    usual = {"resampling": {"folds": 3}, "tuning": {"folds": 2}}
    ways = [usual | {"models": models}, usual | {"models": models[::-1], "folds_per_job": 2}]
    plans = (Plan(Config(datasets=["iris"], studies=[], **settings), {}) for settings in ways)
    assert [len(plan.outputs_of(FIT)) for plan in plans] == [12, 8]
    one, other = compare(**ways[0], cores=1).tables, compare(**ways[1], cores=3).tables
    for name in ("predictions", "metrics"):
        tables = (
            table[~table["metric"].str.endswith("_seconds")] if name == "metrics" else table
            for table in (one[name], other[name])
        )
        in_order = (each.sort_values("model", kind="stable", ignore_index=True) for each in tables)
        pd.testing.assert_frame_equal(*in_order, check_exact=True)


def test_a_script_needs_no_main_guard_and_ctrl_c_leaves_no_worker(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "script.py"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), **pipes) as run:
        while not (tmp_path / "waiting").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        workers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        printed, errors = run.communicate(timeout=PATIENCE)
    assert printed == "True\n" and errors.endswith("KeyboardInterrupt\n")
    # Two, and the process that they are forks of.
    assert len(workers) == 2 + FORKS and not any(worker.is_running() for worker in workers)
