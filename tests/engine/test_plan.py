"""A change renames just the fits that depend on it."""

import os
from pathlib import Path

import pytest

from projects import SMALL, patients
from samefold.engine.loading import load_config
from samefold.engine.plan import FIT, FIT_FOR_COHORTS, JUDGE, READ_COHORT, REFIT, Plan

TABLE = {"name": "clinic", "path": "clinic.csv", "target": "outcome"}
MOONS = SMALL["datasets"][0]
OF_TABLE = {("clinic", model) for model in ("logistic_regression", "knn", "baseline")}


def fits(**settings):
    return {*Plan(load_config(SMALL | {"datasets": [MOONS, TABLE]} | settings)).outputs_of(FIT)}


@pytest.fixture
def refitted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients().to_csv("clinic.csv", index=False)
    first = fits()

    def refitted(**settings):
        folders = (Path(path).parts[2::2] for path in fits(**settings) - first)
        return {tuple(name.rpartition("-")[0] for name in names) for names in folders}

    return refitted


def test_a_setting_reaches_the_fits_that_use_it(refitted):
    added = refitted(models=[*SMALL["models"], "gaussian_nb"], metric="auc")
    assert added == {("moons", "gaussian_nb"), ("clinic", "gaussian_nb")}
    assert refitted(datasets=[MOONS, TABLE | {"target": "smoker"}]) == OF_TABLE
    assert len(refitted(seed=1)) == 6
    assert refitted(margin=0.1, studies=["timing"], tracking=True, time_limit=9) == set()


def test_a_table_that_is_replaced_by_an_older_file_is_fitted_again(refitted):
    patients(seed=1).to_csv("clinic.csv", index=False)
    os.utime("clinic.csv", (0, 0))
    assert refitted() == OF_TABLE


def test_a_cohort_reaches_no_fold_no_verdict_and_no_saved_model(refitted):
    def planned(*steps, **more):
        plan = Plan(load_config(SMALL | {"datasets": [TABLE | more]}))
        return {path: plan.jobs[path].inputs for path in plan.outputs_of(*steps)}, plan.saved_models

    patients(seed=1).to_csv("other.csv", index=False)
    cohort = {"external": ["other.csv"]}
    assert planned(FIT, JUDGE, REFIT, **cohort) == planned(FIT, JUDGE, REFIT)
    tested = planned(FIT, READ_COHORT, FIT_FOR_COHORTS, **cohort)
    assert planned(FIT, READ_COHORT, FIT_FOR_COHORTS, **cohort, subgroups=["ward"]) == tested
    patients(seed=2).to_csv("other.csv", index=False)
    changed = planned(FIT, READ_COHORT, FIT_FOR_COHORTS, **cohort)[0].keys() - tested[0].keys()
    assert changed == planned(READ_COHORT, FIT_FOR_COHORTS, **cohort)[0].keys()


def test_ten_jobs_share_the_folds_of_leave_one_out(refitted):
    assert len(fits(resampling={"method": "leave_one_out"})) == 2 * 3 * 10
