"""Write the rows that MLflow's client would write into its SQLite file, without importing it.

The import takes longer than many a comparison, and the client commits each run in many small
pieces. This serves only a file whose tables are the ones that it was tested against.
"""

import hashlib
import shutil
import sqlite3
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from uuid import uuid4

from samefold.tracking.store import (
    DATASET_SOURCE,
    KEY,
    Point,
    StoredExperiment,
    StoredModel,
    StoredRun,
    Texts,
)

# The columns of the tables written here, and of any other that refers to a run or a model.
LAYOUT = """
    SELECT tables.name, columns.name, columns."notnull", columns.pk
    FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND (
        tables.name IN ('experiments', 'experiment_tags', 'runs', 'datasets', 'inputs',
                        'logged_models')
        OR EXISTS (SELECT * FROM pragma_foreign_key_list(tables.name)
                   WHERE "table" IN ('runs', 'logged_models'))
    ) ORDER BY 1, 2
"""
TESTED_LAYOUT = "cc0f456ec5bb5db4"
RUN_NAME = "mlflow.runName"
PENDING, READY = 1, 2


def can_write(database: sqlite3.Connection, experiment: str) -> bool:
    """Whether the tables are the tested ones, and the experiment keeps its files on this disk."""
    layout = repr(database.execute(LAYOUT).fetchall()).encode()
    if hashlib.sha256(layout).hexdigest()[:16] != TESTED_LAYOUT:
        return False
    query = "SELECT artifact_location FROM experiments WHERE name = ?"
    return all(place.startswith("file:///") for (place,) in database.execute(query, [experiment]))


class SqliteStore:
    """The caller commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find_experiment(self, name: str) -> StoredExperiment | None:
        query = (
            "SELECT experiment_id, lifecycle_stage FROM experiments "
            "WHERE name = ? AND workspace = 'default'"
        )
        for number, stage in self._database.execute(query, [name]):
            query = "SELECT key, value FROM experiment_tags WHERE experiment_id = ?"
            tags = dict(self._database.execute(query, [number]))
            return StoredExperiment(str(number), stage == "active", tags)
        return None

    def create_experiment(self, name: str, location: str | None, tags: Texts) -> None:
        number = self._insert(
            "experiments",
            name=name,
            artifact_location=location,
            lifecycle_stage="active",
            creation_time=(now := _now()),
            last_update_time=now,
        )
        for key, value in tags.items():
            self.tag_experiment(str(number), key, value)

    def tag_experiment(self, experiment: str, key: str, value: str) -> None:
        self._replace("experiment_tags (experiment_id, key, value)", [(experiment, key, value)])

    def find_runs(self, experiment: str, tag: str, value: str) -> list[StoredRun]:
        query = (
            "SELECT run_uuid, name, start_time, status, lifecycle_stage = 'active' FROM tags "
            "JOIN runs USING (run_uuid) WHERE key = ? AND value = ? AND experiment_id = ?"
        )
        runs = [StoredRun(*row) for row in self._database.execute(query, [tag, value, experiment])]
        for run in runs:
            run.tags = dict(self._of_run("key, value FROM tags", run.id))
            run.params = dict(self._of_run("key, value FROM params", run.id))
            points = self._of_run("key, value, timestamp, step FROM latest_metrics", run.id)
            run.metrics = {row[0]: Point(*row) for row in points}
        return runs

    def create_run(self, experiment: str, name: str, start: int, tags: Texts) -> str:
        run = uuid4().hex
        self._insert(
            "runs",
            run_uuid=run,
            name=name,
            experiment_id=experiment,
            artifact_uri=f"{self._location(experiment)}/{run}/artifacts",
            start_time=start,
            status="RUNNING",
            lifecycle_stage="active",
            user_id="unknown",
            source_type="UNKNOWN",
            source_name="",
            source_version="",
            entry_point_name="",
        )
        self.log(run, {}, (), {**tags, RUN_NAME: name})
        return run

    def log(self, run: str, params: Texts, points: Iterable[Point], tags: Texts) -> None:
        for table, texts in (("params", params), ("tags", tags)):
            self._replace(f"{table} (run_uuid, key, value)", [(run, *row) for row in texts.items()])
        rows = [(run, *point, False) for point in points]
        columns = "(run_uuid, key, value, timestamp, step, is_nan)"
        self._replace(f"metrics {columns}", rows)
        self._database.executemany(
            f"INSERT INTO latest_metrics {columns} VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (key, run_uuid) DO UPDATE "
            "SET (step, timestamp, value, is_nan) = "
            "(excluded.step, excluded.timestamp, excluded.value, excluded.is_nan) "
            "WHERE (excluded.step, excluded.timestamp, excluded.value) > (step, timestamp, value)",
            rows,
        )

    def log_dataset(self, experiment: str, run: str, name: str, digest: str) -> None:
        identity = {"experiment_id": experiment, "name": name, "digest": digest}
        kind, source = DATASET_SOURCE
        more = {"dataset_uuid": uuid4().hex, "dataset_source_type": kind, "dataset_source": source}
        self._insert("datasets", "IGNORE", **identity, **more)
        query = "SELECT dataset_uuid FROM datasets WHERE (experiment_id, name, digest) = (?, ?, ?)"
        (dataset,) = self._database.execute(query, [experiment, name, digest]).fetchone()
        self._link("DATASET", dataset, "RUN", run)

    def log_file(self, run: str, file: Path, folder: str) -> None:
        ((location,),) = self._of_run("artifact_uri FROM runs", run)
        target = self._folder(location) / folder
        target.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target / file.name)

    def delete_tag(self, run: str, key: str) -> None:
        self._database.execute("DELETE FROM tags WHERE run_uuid = ? AND key = ?", [run, key])

    def rename(self, run: str, name: str) -> None:
        self._database.execute("UPDATE runs SET name = ? WHERE run_uuid = ?", [name, run])
        self.log(run, {}, (), {RUN_NAME: name})

    def finish(self, run: str, status: str, end: int) -> None:
        query = "UPDATE runs SET status = ?, end_time = ? WHERE run_uuid = ?"
        self._database.execute(query, [status, end, run])

    def find_model(self, experiment: str, run: str) -> StoredModel | None:
        query = (
            "SELECT model_id, status FROM logged_models JOIN logged_model_tags USING (model_id) "
            "WHERE tag_key = ? AND tag_value = ? AND lifecycle_stage = 'active'"
        )
        for model, status in self._database.execute(query, [KEY, run]):
            query = (
                "SELECT metric_name, metric_value, metric_timestamp_ms, metric_step "
                "FROM logged_model_metrics WHERE model_id = ?"
            )
            points = {Point(*row) for row in self._database.execute(query, [model])}
            return StoredModel(model, status == READY, points)
        return None

    def create_model(self, experiment: str, run: str, name: str, params: Texts) -> str:
        model = f"m-{uuid4().hex}"
        self._insert(
            "logged_models",
            model_id=model,
            experiment_id=experiment,
            name=name,
            artifact_location=f"{self._location(experiment)}/models/{model}/artifacts",
            creation_timestamp_ms=(now := _now()),
            last_updated_timestamp_ms=now,
            status=PENDING,
            lifecycle_stage="active",
            source_run_id=run,
        )
        for kind, texts in (("param", params), ("tag", {KEY: run})):
            self._replace(
                f"logged_model_{kind}s (model_id, experiment_id, {kind}_key, {kind}_value)",
                [(model, experiment, *row) for row in texts.items()],
            )
        return model

    def finish_model(self, run: str, model: str, folder: Path) -> None:
        query = "SELECT artifact_location FROM logged_models WHERE model_id = ?"
        (location,) = self._database.execute(query, [model]).fetchone()
        shutil.copytree(folder, self._folder(location), dirs_exist_ok=True)
        self._link("RUN_OUTPUT", run, "MODEL_OUTPUT", model)
        self._database.execute(
            "UPDATE logged_models SET status = ?, last_updated_timestamp_ms = ? WHERE model_id = ?",
            [READY, _now(), model],
        )

    def score_model(self, experiment: str, run: str, model: str, points: Iterable[Point]) -> None:
        self._replace(
            "logged_model_metrics (experiment_id, run_id, model_id, "
            "metric_name, metric_value, metric_timestamp_ms, metric_step)",
            [(experiment, run, model, *point) for point in points],
        )

    def _folder(self, location: str) -> Path:
        """Files are written only for rows that a kill can no longer take back."""
        if self._database.in_transaction:
            self._database.commit()
        return Path(url2pathname(urlsplit(location).path))

    def _location(self, experiment: str) -> str:
        query = "SELECT rtrim(artifact_location, '/') FROM experiments WHERE experiment_id = ?"
        return str(self._database.execute(query, [experiment]).fetchone()[0])

    def _link(self, source_type: str, source: str, destination_type: str, destination: str) -> None:
        self._insert(
            "inputs",
            "IGNORE",
            input_uuid=uuid4().hex,
            source_type=source_type,
            source_id=source,
            destination_type=destination_type,
            destination_id=destination,
        )

    def _of_run(self, selection: str, run: str) -> sqlite3.Cursor:
        return self._database.execute(f"SELECT {selection} WHERE run_uuid = ?", [run])

    def _insert(self, table: str, on_conflict: str = "ABORT", /, **row: object) -> int | None:
        marks = ", ".join("?" * len(row))
        query = f"INSERT OR {on_conflict} INTO {table} ({', '.join(row)}) VALUES ({marks})"
        return self._database.execute(query, list(row.values())).lastrowid

    def _replace(self, into: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._database.executemany(f"REPLACE INTO {into} VALUES ({marks})", rows)


def _now() -> int:
    return int(time.time() * 1000)
