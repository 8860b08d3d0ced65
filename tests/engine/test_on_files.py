"""The workflow's side of the plan, run in this process: each value in its file."""

from pathlib import Path

import pandas as pd
import pytest

from projects import SMALL, patients
from samefold.engine import cache, on_files
from samefold.engine.loading import load_config
from samefold.engine.plan import FIT, REFIT, RETRIALS, STUDY, Plan
from samefold.steps.attempt import Attempt
from samefold.steps.formats import RESULT

TABLE = {"path": "t.csv", "target": "outcome"}


@pytest.fixture(autouse=True)
def _with_a_leak(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = patients().assign(patient=lambda rows: rows.index // 6 * 3 + rows.index % 3)
    table.assign(treated=table["outcome"].eq("ill")).to_csv("t.csv", index=False)


def run(attempts=None, **settings):
    """The jobs that are missing, but for the panels. `attempts` makes a step's `Attempt`."""
    plan = Plan(load_config(SMALL | {"datasets": [TABLE], "models": ["gaussian_nb"]} | settings))
    for output, job in plan.jobs.items():
        if not (Path(output).exists() or output in plan.panels):
            attempt = (attempts or {}).get(job.step, lambda: Attempt(600))()
            on_files.run_job(job, output, attempt if job.time_limits else None)
    return plan


def test_a_new_metric_margin_or_subgroup_repeats_no_fit_not_even_the_final_one():
    def fits():
        files = (*Path().rglob("fit_*.parquet"), *Path().rglob("*.skops"))
        return {file: file.stat().st_mtime_ns for file in files}

    first, before = run(), fits()
    second = run(metric="brier", margin=0.2, datasets=[TABLE | {"subgroups": ["ward"]}])
    assert first.outputs_of(REFIT) != second.outputs_of(REFIT)
    assert fits() == before and len(before) == len(first.outputs_of(FIT)) + 1


def test_the_fit_for_later_rows_is_retried_after_a_crash_but_not_for_a_new_metric():
    table = pd.read_csv("t.csv")
    table.assign(seen=pd.date_range("2020", periods=len(table))).to_csv("t.csv", index=False)
    crashed = run({RETRIALS: lambda: Attempt(5, crash="Killed.")})
    [row] = [
        row for row in RESULT.read(Path(crashed.results[0])).checks if row.check == "later_rows"
    ]
    assert row.status == "skipped" and "Killed." in row.message and cache.forget_failures() == 1
    first = run()
    before = {file: file.stat().st_mtime_ns for file in Path().rglob("trial_*")}
    second = run(metric="brier")
    assert first.outputs_of(RETRIALS) != second.outputs_of(RETRIALS) and len(before) == 1
    assert before == {file: file.stat().st_mtime_ns for file in Path().rglob("trial_*")}
    assert {str(file) for file in before} < set(second.trials)


def test_a_failure_without_the_leak_and_a_study_skipped_for_time_can_be_retried():
    attempts = {RETRIALS: lambda: Attempt(5, crash="Killed."), STUDY: lambda: Attempt(1e-12)}
    plan = run(attempts, datasets=[TABLE | {"group": "patient"}], models=["svm_rbf"])
    failed = plan.outputs_of(RETRIALS, STUDY)
    assert list(map(cache.failure_limit, failed)) == [5, 1e-12]
    assert cache.forget_failures() == 2
    assert not any(Path(output).exists() for output in failed)
