"""Ctrl-C or SIGKILL at ten seeded moments: in each of two runs, one in each of five phases."""

import os
import random
import signal
import sqlite3
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from projects import KNN, LOGISTIC, PATIENCE, Project, assert_same_results

pytestmark = pytest.mark.slow

SETTINGS = {
    "models": [LOGISTIC, KNN, {"kind": "bagging", "params": {"n_estimators": 10}}],
    "resampling": {"folds": 5},
}
FITS = 4 * 5


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed")).configure(**SETTINGS)
    return project.results_in_this_process()


def phases(project, chance):
    """Each says when its moment has come. They go by progress, as machines differ in speed."""
    fits, runs = chance.randrange(1, FITS), chance.randrange(1, FITS // 2)

    def logged():
        with suppress(sqlite3.Error, OSError):
            return len(project.runs()) if (project / "mlflow.db").exists() else 0
        return 0

    return {
        "starting": lambda: project.written(".snakemake/locks/*"),
        "training": lambda: len(project.fits()) >= fits,
        "creating the store": lambda: project.written("mlflow.db*"),
        "logging runs": lambda: logged() >= runs,
        "attaching files": lambda: project.written("reports/index.html"),
    }


def alive_in(folder):
    return [
        process
        for process in psutil.process_iter(["cwd", "status"])
        if process.info["cwd"] == str(folder) and process.info["status"] != psutil.STATUS_ZOMBIE
    ]


def interrupt(project, has_come, chance):
    command = project.workflow(cores=2)
    with project.start(command, stdout=subprocess.DEVNULL, start_new_session=True) as run:
        while not has_come():
            assert run.poll() is None
            time.sleep(0.005)
        time.sleep(chance.uniform(0, 0.03))
        if chance.random() < 0.35:
            os.killpg(run.pid, signal.SIGINT)  # As a terminal does.
        else:
            run.kill()  # Only the parent, so that its workers have to notice.
        assert run.wait(PATIENCE) != 0
    _, survivors = psutil.wait_procs(alive_in(project.folder), timeout=60)
    assert not survivors or not alive_in(project.folder)


@pytest.mark.parametrize("seed", range(2))
def test_an_interrupted_run_is_finished_without_repeating_a_fit(project, undisturbed, seed):
    chance = random.Random(seed)
    project.configure(**SETTINGS, tracking=True)
    finished, has_unlocked = {}, False
    for phase, has_come in phases(project, chance).items():
        interrupt(project, has_come, chance)
        assert finished.items() <= project.fits().items(), phase
        finished = project.fits()
        if project.written(".snakemake/locks/*") and not has_unlocked:
            assert "--unlock" in project.snakemake(status=1)
            project.snakemake("--unlock")
            assert not project.written(".snakemake/locks/*")
            has_unlocked = True
        for lock in project.written(".snakemake/locks/*"):
            lock.unlink()  # All that --unlock does, without its seconds of start-up.

    project.snakemake()
    assert project.fits() == finished and len(finished) == FITS
    assert_same_results(project.results(), undisturbed)
    runs = project.runs()
    assert runs["status"].value_counts().to_dict() == {"FINISHED": 4 + FITS}
    assert not runs.duplicated(["parent", "name"]).any()
    assert not project.written("mlflow.db.*")
