"""Open the store, and turn whatever goes wrong with it into a message."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from urllib.parse import unquote, urlsplit

from samefold.config import Tracking
from samefold.messages import RESULTS_ARE_WRITTEN, UserError, reason_for
from samefold.tracking import local
from samefold.tracking.address import (
    QUIET_ENVIRONMENT,
    local_store,
    tracking_uri,
    without_credentials,
)
from samefold.tracking.sqlite_store import SqliteStore, can_write
from samefold.tracking.store import Store

SECONDS_FOR_A_LOCK = 60
# Retries and seconds. MLflow's own would wait four minutes for a server that is down.
WHILE_KNOCKING = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "4"}
WHILE_LOGGING = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "10"}
CHOSEN_BY_USER = {name: os.environ[name] for name in WHILE_LOGGING if name in os.environ}


@contextmanager
def connected(tracking: Tracking) -> Iterator[Store]:
    os.environ.update(QUIET_ENVIRONMENT)  # MLflow reads these when it is imported.
    uri, file = tracking_uri(tracking), local_store(tracking)
    try:
        with _opened(file, tracking) if file else nullcontext(_client(tracking)) as store:
            yield store
    except UserError:
        raise
    except Exception as error:  # MLflow passes on the errors of every layer below it.
        reason = reason_for(UserError(without_credentials(str(error))))
        raise UserError(
            f"{RESULTS_ARE_WRITTEN}, but MLflow at {without_credentials(uri)} could not "
            f"log them. Run again when it works, and what is missing is logged.\n  {reason}"
        ) from None


@contextmanager
def _opened(file: Path, tracking: Tracking) -> Iterator[Store]:
    if not file.exists():
        local.create_store(file)
    with closing(sqlite3.connect(file, timeout=SECONDS_FOR_A_LOCK)) as database:
        store = SqliteStore(database) if can_write(database, tracking.experiment) else None
        chosen = store or _client(tracking)
        local.follow_move(file)
        with database:
            if store:
                # In KiB. A transaction that outgrows it locks readers out until its end.
                database.execute("PRAGMA cache_size = -65536")
                # Another writer then waits, and cannot add the same run meanwhile.
                database.execute("BEGIN IMMEDIATE")
            yield chosen


def _client(tracking: Tracking) -> Store:
    from samefold.tracking.client_store import ClientStore

    os.environ.update(WHILE_KNOCKING | CHOSEN_BY_USER)
    store = ClientStore(_credentials_moved_out(tracking_uri(tracking)))
    store.find_experiment(tracking.experiment)
    os.environ.update(WHILE_LOGGING | CHOSEN_BY_USER)
    return store


def _credentials_moved_out(uri: str) -> str:
    """MLflow quotes its URI in warnings, and these reach the job's log."""
    parts = urlsplit(uri)
    if parts.scheme not in ("http", "https") or parts.username is None:
        return uri
    os.environ["MLFLOW_TRACKING_USERNAME"] = unquote(parts.username)
    os.environ["MLFLOW_TRACKING_PASSWORD"] = unquote(parts.password or "")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
