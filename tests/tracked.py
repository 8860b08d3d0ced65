"""Small comparisons, logged by the workflow's own step but without the workflow."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

import samefold
from projects import BAYES, KNN, patients
from samefold.config import Tracking
from samefold.models.recipe import Recipe
from samefold.steps import store, track
from samefold.steps.digests import digest
from samefold.steps.files import write_json, write_text
from samefold.studies.context import Findings
from samefold.studies.task import Task


@cache
def compared(neighbours=5, folds=3, metric="auc", cohort=None, final="gaussian_nb"):
    models = [BAYES, KNN | {"params": {"n_neighbors": neighbours}}]
    settings = {"resampling": {"folds": folds}, "metric": metric, "final_model": final}
    if cohort:
        settings["external"] = {"other": patients(seed=cohort)}
    table = patients()[["marker", "age", "outcome"]]
    return samefold.compare(table, target="outcome", name="a.b", models=models, cores=1, **settings)


def log(results, edit=lambda result: result, study=None, experiment="samefold", ahead=False):
    """Into the working directory's store. `ahead` adds the steps that come before the report."""
    contents = results._plots.contents
    config, [result], [final] = contents.config, contents.results, contents.finals
    write_json(Path("result.json"), edit(result))
    write_json(Path("final.json"), replace(final, file="final.skops"))
    if not Path("final.skops").exists():
        results.model.save("final.skops")
    write_text(Path("reports/index.html"), "<h1>The page</h1>")
    write_text(Path("reports/config.yaml"), f"metric: {config.metric}")
    recipes = {digest(each): Recipe.of(config, config.datasets[0], each) for each in config.models}
    tasks = (
        [Task("samefold.studies.sweeps.tasks:sweep", settings={"depth": study})] if study else []
    )
    findings = [Path(f"sweep-{study}") for _ in tasks]
    for path in findings:
        store.write_findings(path, Findings(facts={"ran": [5, 7]}, metrics={"score": [0.9, 0.8]}))
    files = [Path("result.json")], [Path("final.json")], findings, []
    tracking = Tracking(experiment=experiment)
    if ahead:
        track.log_runs(Path("result.json"), tracking, recipes)
        track.log_comparison(*files[:2], tracking, [recipes])
        track.log_study(findings, tracking, tasks)
    track.log_files(*files, tracking, [recipes], tasks, "0")


def client():
    from mlflow import MlflowClient

    return MlflowClient()


def query(statement, *values):
    with closing(sqlite3.connect("mlflow.db")) as database, database:
        return database.execute(statement, values).fetchall()


def of_models(table, key):
    """A tag or a metric, by the name of each model's run that has it."""
    statement = f"""
        SELECT name, value FROM runs JOIN {table} USING (run_uuid) WHERE key = ?
        AND run_uuid IN (SELECT run_uuid FROM tags WHERE key = 'samefold.parent')
    """
    return dict(query(statement, key))


def everything():
    """All rows of all tables, and all files, with names for ids and without the logging's times."""
    names = dict(
        query("SELECT run_uuid, name FROM runs UNION SELECT model_id, name FROM logged_models")
    )
    names |= dict(query("SELECT dataset_uuid, name FROM datasets")) | {str(Path.cwd()): ""}

    def plain(value):
        for identifier, name in names.items():
            value = str(value).replace(identifier, name)
        return value

    volatile = ["input_uuid", "creation_time", "last_update_time"]
    volatile += ["creation_timestamp_ms", "last_updated_timestamp_ms"]
    found = {"files": sorted(map(plain, filter(Path.is_file, Path("mlruns").rglob("*"))))}
    with closing(sqlite3.connect("mlflow.db")) as database:
        for (table,) in query("SELECT name FROM sqlite_master WHERE type = 'table'"):
            if database.execute(f"SELECT * FROM {table}").fetchone():
                rows = pd.read_sql(f"SELECT * FROM {table}", database).astype(object)
                rows = rows.drop(columns=volatile, errors="ignore")
                found[table] = sorted(plain(row) for row in rows.values.tolist())
    return found
