"""What the releases stored, as scripts/make_release_fixtures.py recorded it."""

import sqlite3
import tarfile
from contextlib import chdir, closing
from pathlib import Path

import pandas as pd

from projects import Project
from samefold.config.files import read_config
from samefold.engine.loading import load_config
from samefold.engine.plan import IMPORTANCE, REFIT, Plan
from samefold.evaluation.tables import published_tables
from samefold.library.driver import Driver, as_in_a_worker
from samefold.library.results import as_stored

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests/release"
INPUTS = FIXTURES / "inputs"
# The first release's fixtures lie in FIXTURES itself, and the second's in this folder of it.
SECOND = "3a50555"
# Another processor may round sums differently.
ROUNDING = {"rtol": 1e-7, "atol": 1e-9}
PREDICT = """
import sys, mlflow.pyfunc, pandas as pd
model = mlflow.pyfunc.load_model(f"runs:/{sys.argv[1]}/model")
rows = pd.read_csv(sys.argv[2], dtype=str, keep_default_na=False)
model.predict(rows).to_csv("from_mlflow.csv", index=False)
"""
QUERIES = {
    "runs": "SELECT run_uuid, name, status, lifecycle_stage, start_time, end_time FROM runs",
    "params": "SELECT * FROM params",
    "metrics": "SELECT * FROM metrics",
    "tags": "SELECT * FROM tags",
    "models": "SELECT source_run_id, model_id, status FROM logged_models",
}


def unpack(name, folder):
    """The archives called `folder` are working folders after `samefold run` and `predict`."""
    with tarfile.open(FIXTURES / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def read_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def read_predictions(path):
    return pd.read_csv(path, dtype={"predicted": str})


def tables_of(file):
    """The tables of the target `scores`, computed in this process."""
    with chdir(file.parent):
        plan = Plan(load_config(read_config(file)), frames={})
        later = {*plan.outputs_of(REFIT, IMPORTANCE), *plan.tasks, *plan.panels}
        jobs = {output: job for output, job in plan.jobs.items() if output not in later}
        with as_in_a_worker(), Driver(1, False, plan.config.time_limit) as driver:
            values = driver.run(jobs)
    data = {name: values[planned.data] for name, planned in plan.datasets.items()}
    predictions = {
        (name, values[at].result.name): values[at].predictions
        for name, planned in plan.datasets.items()
        for at in planned.scores
    }
    tables = published_tables(
        [values[at] for at in plan.results],
        {name: each.rows for name, each in data.items()},
        lambda *key: predictions[key],
        {name: each.carried for name, each in data.items()},
    )
    return {name: as_stored(parts) for name, parts in tables.items()}


def stored_runs(folder):
    with closing(sqlite3.connect(folder / "mlflow.db")) as store:
        return {name: set(store.execute(query)) for name, query in QUERIES.items()}


def from_mlflow(folder, run_id, table):
    Project(folder).python(PREDICT, run_id, table)
    return read_predictions(folder / "from_mlflow.csv")
