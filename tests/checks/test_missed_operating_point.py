"""A demanded rate that the test rows or a cohort do not get is a warning on the first screen."""

import numpy as np
import pandas as pd
import pytest

import samefold
from projects import unlinked


def patients(rows, seed, shift=0.0):
    random = np.random.default_rng(seed)
    is_ill = random.random(rows) < 0.3
    marker = random.normal(1.5 * is_ill) + shift
    return pd.DataFrame({"marker": marker, "y": np.where(is_ill, "ill", "well")})


def compared(table, **settings):
    usual = {"models": ["logistic_regression"], "cores": 1, "progress": False}
    point = {"operating_point": {"sensitivity": 0.9}, "positive": "ill"}
    return samefold.compare(table, target="y", **usual | point | settings)


def check(results, name):
    [found] = results.tables["checks"].query("check == @name").itertuples()
    return found


def sensitivity(predicted, actual):
    return np.mean(np.asarray(predicted)[np.asarray(actual) == "ill"] == "ill")


@pytest.mark.parametrize(("drift", "status"), [(-3, "warning"), (3, "passed")])
def test_in_the_folds(drift, status, tmp_path):
    table = patients(600, 0, shift=np.linspace(0, drift, 600))
    results = compared(table, resampling={"method": "time"})
    tested = results.tables["predictions"].query("model == 'logistic_regression'")
    found = check(results, "operating_point")
    assert found.status == status
    assert f"it is {sensitivity(tested['predicted'], tested['actual']):.3f}" in found.message
    top = unlinked(results.report(tmp_path / "r.html")).partition('id="overview"')[0]
    assert (found.message in results.summary) == (found.message in top) == (status == "warning")


@pytest.mark.parametrize(("shift", "status"), [(-1.5, "warning"), (1, "passed")])
def test_in_a_cohort_and_for_the_saved_model(shift, status, tmp_path):
    cohort = patients(400, 1, shift)
    results = compared(patients(600, 0), external=cohort)
    with pytest.warns(samefold.DriftWarning):
        reached = sensitivity(results.model.predict(cohort), cohort["y"])
    found = check(results, "external_operating_point")
    assert found.status == status and f"it is {reached:.3f}" in found.message
    assert (found.message in results.summary) == (status == "warning")
    results.model.save(tmp_path / "model.skops")
    validated = samefold.validate(tmp_path / "model.skops", cohort)
    assert found.message.endswith(message := check(validated, "external_operating_point").message)
    assert (message in validated.summary) == (status == "warning")


def test_a_fixed_threshold_demands_no_rate():
    results = compared(patients(100, 0), operating_point={"threshold": 0.9})
    assert "operating_point" not in set(results.tables["checks"]["check"])
