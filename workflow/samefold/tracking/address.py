"""Where runs are logged. Snakemake imports this, so it stays light."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samefold.config import Tracking

DEFAULT_URI = "sqlite:///mlflow.db"
SQLITE = "sqlite:///"
ENTRANCE = "samefold"
"""The page of the local server that leads to the leaderboard."""
# MLflow reports usage, and fetches a catalogue, unless it is told not to.
QUIET_ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}


def tracking_uri(tracking: Tracking) -> str:
    return tracking.uri or os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_URI


def local_store(tracking: Tracking) -> Path | None:
    uri = tracking_uri(tracking)
    return Path(uri.removeprefix(SQLITE).partition("?")[0]) if uri.startswith(SQLITE) else None


def without_credentials(text: str) -> str:
    """Remove the user, the password and the query from every URI in the text."""
    return re.sub(r"(://\S*?)\?\S*", r"\1", re.sub(r"://\S*@", "://", text))


def without_password(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A config's keys as they may be stored."""
    tracking = settings.get("tracking")
    if isinstance(tracking, dict) and isinstance(tracking.get("uri"), str):
        return {**settings, "tracking": tracking | {"uri": without_credentials(tracking["uri"])}}
    is_uri = isinstance(tracking, str)
    return {**settings, **({"tracking": without_credentials(str(tracking))} if is_uri else {})}
