"""Open the store, and turn whatever goes wrong with it into a message."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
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

if TYPE_CHECKING:
    from mlflow import MlflowClient

# Retries and seconds. MLflow's own would wait four minutes for a server that is down.
AT_FIRST_CONTACT = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "4"}
WHILE_LOGGING = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "10"}
CHOSEN_BY_USER = {name: os.environ[name] for name in WHILE_LOGGING if name in os.environ}


@contextmanager
def connected(tracking: Tracking) -> Iterator["MlflowClient"]:
    os.environ.update(QUIET_ENVIRONMENT)  # MLflow reads these when it is imported.
    uri = tracking_uri(tracking)
    try:
        from mlflow import MlflowClient

        if file := local_store(tracking):
            local.create_store(file)
            local.follow_move(file)
        os.environ.update(AT_FIRST_CONTACT | CHOSEN_BY_USER)
        client = MlflowClient(_credentials_moved_out(uri))
        client.get_experiment_by_name(tracking.experiment)
        os.environ.update(WHILE_LOGGING | CHOSEN_BY_USER)
        yield client
    except UserError:
        raise
    except Exception as error:  # MLflow passes on the errors of every layer below it.
        reason = reason_for(UserError(without_credentials(str(error))))
        raise UserError(
            f"{RESULTS_ARE_WRITTEN}, but MLflow at {without_credentials(uri)} could not "
            f"log them. Run again when it works, and what is missing is logged.\n  {reason}"
        ) from None


def _credentials_moved_out(uri: str) -> str:
    """MLflow quotes its URI in warnings, and these reach the job's log."""
    parts = urlsplit(uri)
    if parts.scheme not in ("http", "https") or parts.username is None:
        return uri
    os.environ["MLFLOW_TRACKING_USERNAME"] = unquote(parts.username)
    os.environ["MLFLOW_TRACKING_PASSWORD"] = unquote(parts.password or "")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
