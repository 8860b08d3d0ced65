"""The SQLite store's file: create it safely, and keep it working when its folder moves."""

import os
import sqlite3
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

ARTIFACTS = "mlruns"
LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


def sqlite_uri(store: Path) -> str:
    """A relative path stays so: a `?` in the folder's name would silently open another file."""
    return f"sqlite:///{store}"


def artifact_root(store: Path) -> Path:
    return store.absolute().parent / ARTIFACTS


def create_store(store: Path) -> None:
    """MLflow takes seconds to make an empty store, so the user's cache keeps one a version."""
    kept = user_cache_path("samefold") / f"empty-mlflow-{version('mlflow')}.db"
    try:
        empty = kept.read_bytes()
    except OSError:
        empty = _empty_store()
        with suppress(OSError):  # A home that cannot be written only costs the time again.
            _write_new(kept, empty)
    _write_new(store, empty)


def _write_new(path: Path, content: bytes) -> None:
    """The file gets its name when it is whole, and replaces none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".samefold-", dir=path.parent) as scratch:
        with (unfinished := Path(scratch, path.name)).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not path.exists():
            # SQLite would apply the journal of a deleted store, left by a kill, to this one.
            Path(f"{path}-journal").unlink(missing_ok=True)
            unfinished.replace(path)


@cache
def _empty_store() -> bytes:
    """Made in memory, where MLflow's many migrations wait for no disk and a kill leaves nothing."""
    from mlflow import MlflowClient
    from sqlalchemy import Engine, event

    opened: list[sqlite3.Connection] = []

    def remember(connection: sqlite3.Connection, _: object) -> None:
        opened.append(connection)

    event.listen(Engine, "connect", remember)
    try:
        MlflowClient("sqlite:///:memory:").search_experiments()
    finally:
        event.remove(Engine, "connect", remember)
    # The default experiment names this folder. MLflow makes it again when it opens a store.
    opened[0].executescript("DELETE FROM experiments; VACUUM;")
    return opened[0].serialize()


def follow_move(store: Path) -> None:
    """MLflow stores absolute paths. Point those that moved with the store at their new place."""
    with closing(sqlite3.connect(store, timeout=30)) as database, database:
        query = (
            "SELECT experiment_id, artifact_location FROM experiments "
            "JOIN experiment_tags USING (experiment_id) WHERE key = 'samefold.format'"
        )
        for experiment, old in database.execute(query).fetchall():
            root, _, folder = old.rpartition("/")
            new = (artifact_root(store) / folder).as_uri()
            if old == new or not root.endswith(f"/{ARTIFACTS}"):
                continue
            for table, column in LOCATIONS.items():
                database.execute(
                    f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                    f"WHERE experiment_id = :id AND substr({column}, 1, length(:old)) = :old",
                    {"new": new, "old": old, "id": experiment},
                )
