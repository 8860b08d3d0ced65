"""The time left, what a long run is told, and commands as the user's shell needs them."""

import io
import os
import subprocess
import sys
from heapq import heapreplace
from pathlib import Path
from time import monotonic

import pytest

from samefold.engine.advice import Advice
from samefold.engine.commands import Shell
from samefold.engine.forecast import Forecast, Work, in_words
from samefold.engine.last_run import LastRun
from samefold.engine.loading import load_config
from samefold.engine.lookup import priority_of
from samefold.engine.plan import FIT, Plan
from samefold.engine.progress import Progress
from samefold.engine.stages import Stages

STUDY = "samefold.studies.learning.compute:curve"


def folds_of(*models):
    return dict(enumerate(Work(FIT, "t", model) for _ in range(10) for model in models))


def after_one_fold(seconds):
    forecast = Forecast(folds_of(*seconds), cores=2)
    for job, taken in enumerate(seconds.values()):
        forecast.start(job, 0)
        forecast.finish(job, taken)
    return forecast


def test_one_fold_of_each_model_tells_how_long_the_rest_takes():
    seconds = {"svm_rbf": 60, "random_forest": 7, "knn": 0.1}
    cores = [0, 0]
    for taken in seconds.values():
        for _ in range(9):
            heapreplace(cores, cores[0] + taken)
    forecast = after_one_fold(seconds)
    assert forecast.has_met_every_model
    assert forecast.seconds_left(60) == pytest.approx(max(cores), rel=0.05)


def test_a_first_fit_that_is_still_running_gives_a_lower_bound():
    forecast = Forecast(folds_of("svm_rbf"), cores=3)
    forecast.start(0, 0)
    assert not forecast.has_met_every_model
    assert forecast.seconds_left(100) == 9 * 100 / 3


def test_a_study_of_a_slow_model_is_expected_to_be_slow():
    jobs = [Work(kind, "t", model) for kind in (FIT, STUDY) for model in ("quick", "slow")]
    forecast = Forecast(dict(enumerate(jobs)), cores=4)
    for job, seconds in enumerate([1, 20, 8]):
        forecast.start(job, 0)
        forecast.finish(job, seconds)
    assert forecast.seconds_left(20) == 160


def test_times_are_rounded():
    words = [in_words(seconds) for seconds in (0.2, 42, 58, 430, 2000, 9100)]
    assert words == ["5 s", "40 s", "1 min", "7 min", "35 min", "2.5 h"]


def test_a_long_run_says_its_cost_once():
    stream = io.StringIO()
    progress = Progress(folds_of("svm_rbf"), 1, stream, lambda *_: "Take a walk.")
    progress.close()
    progress.start(0)
    for seconds in (1, 40, 50):
        progress.show(monotonic() + seconds)
    assert stream.getvalue() == "This will take at least 6 min more. Take a walk.\n"


@pytest.mark.parametrize(
    ("settings", "slow", "is_advised"),
    [
        ({}, "svm_rbf", True),
        ({}, "lightgbm", False),
        ({"effort": "quick"}, "lightgbm", False),
        ({"final_model": "svm_rbf"}, "svm_rbf", False),
        ({"models": ["svm_rbf", "lightgbm"]}, "svm_rbf", False),
    ],
)
def test_a_quick_effort_is_advised_only_where_it_would_help(settings, slow, is_advised):
    config = load_config({"datasets": ["iris"], "studies": [], **settings})
    shell = Shell(Path("/home"), Path("/home/out"))
    advice = Advice(Stages(Plan(config)), LastRun(None), "models" in settings, shell)
    forecast = after_one_fold({model.name: 1 for model in config.models} | {slow: 100})
    text = advice.on_a_long_run(forecast, 100)
    assert ("samefold run --directory out --effort quick`" in text) == is_advised


def test_a_fold_of_every_model_goes_first():
    models = ["gaussian_nb", "random_forest"]
    settings = {"datasets": ["iris"], "resampling": {"folds": 2}, "studies": []}
    plan = Plan(load_config({"models": models, **settings}))
    order = sorted(
        plan.outputs_of(FIT), key=lambda path: priority_of(plan.jobs[path]), reverse=True
    )
    given = [plan.jobs[path].arguments for path in order]
    assert [(job["job"], job["recipe"].model.name) for job in given] == [
        (job, model) for job in (0, 1) for model in (*models, "baseline")
    ]


def test_advice_is_reworded_for_the_shell_that_started_the_run(tmp_path, monkeypatch):
    shell = Shell(tmp_path, tmp_path / "it's here")
    shell.folder.mkdir()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    text = "See reports/a.csv, `samefold predict 'a b.csv' --model reports/m` or `samefold run -n`."
    assert shell.reworded(text) == (
        """See it's here/reports/a.csv, """
        """`samefold predict 'a b.csv' --model 'it'"'"'s here/reports/m'` or """
        """`samefold run --directory 'it'"'"'s here' -n`."""
    )
    monkeypatch.setenv("PATH", os.defpath)
    typed = ["sh", "-c", shell.samefold("ui", "--help")]
    assert b"--no-browser" in subprocess.check_output(typed, cwd=tmp_path)
