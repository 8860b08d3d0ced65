"""Forked workers fail as joblib's do: one model at a time."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest
from sklearn.svm import SVC

from projects import environment
from samefold.config import Config
from samefold.library.forking import is_safe_to_fork
from samefold.library.workers import Workers
from samefold.messages import KILLED, UserError, past_time_limit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
WORKERS = Workers(2, shows_progress=False, may_fork=True)


@pytest.mark.parametrize(
    ("trouble", "limit", "reason"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), None, KILLED),
        (lambda: time.sleep(900), 1, past_time_limit(1)),
    ],
)
def test_a_job_that_dies_or_hangs_fails_alone(trouble, limit, reason):
    before = multiprocessing.active_children()
    jobs = [("bad", lambda crash=None: crash or trouble()), *[("good", os.getpid)] * 3]
    failure, *processes = WORKERS.run("", jobs, limit, {"good": 900})
    assert failure == reason and os.getpid() not in processes
    assert all(isinstance(process, int) for process in processes)
    assert set(multiprocessing.active_children()) <= set(before)


def test_brief_work_keeps_its_order_and_its_errors():
    def refuse():
        raise UserError("no such class")

    assert WORKERS.each([lambda n=n: n * n for n in range(9)]) == [n * n for n in range(9)]
    with pytest.raises(UserError, match="no such class"):
        WORKERS.each([int, refuse])


def test_a_users_estimator_is_not_forked():
    assert is_safe_to_fork(Config())
    for model in (SVC(), {"kind": "ensemble", "members": ["knn", "sklearn.svm.SVC"]}):
        assert not is_safe_to_fork(Config(models=[model]))


def test_openmp_works_in_a_worker_after_the_session_has_used_it():
    script = """
import lightgbm, numpy as np
from samefold.library.forking import forked_results
rows = lightgbm.Dataset(np.random.rand(200, 4), np.random.rand(200))
fit = lambda: lightgbm.train({"num_threads": 2, "verbose": -1}, rows, 2).num_trees()
assert [fit(), *forked_results([fit], 2, 300)] == [2, 2]
"""
    subprocess.run([sys.executable, "-c", script], env=environment(), check=True)
