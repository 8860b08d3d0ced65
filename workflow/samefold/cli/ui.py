"""`samefold ui`: serve this folder's MLflow store on 127.0.0.1."""

import os
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from samefold.config import Config, Tracking
from samefold.config.files import read_config
from samefold.messages import UserError
from samefold.steps import paths
from samefold.tracking import local
from samefold.tracking.address import (
    ENTRANCE,
    QUIET_ENVIRONMENT,
    local_store,
    tracking_uri,
    without_credentials,
)

HOST = "127.0.0.1"
USUAL_PORT = 5000
LOG = Path("logs/samefold/ui.log")


def main(options: Namespace) -> int:
    used = Path(paths.REPORTS, paths.CONFIG_USED)
    settings = read_config(used) if used.exists() else {}
    logged = settings.get("tracking", {})
    tracking = Tracking.model_validate(logged or {})
    if (store := local_store(tracking)) is None:
        raise UserError(f"This folder's runs are at {without_credentials(tracking_uri(tracking))}.")
    if not store.exists():
        advice = "samefold run" + " --config tracking=true" * (logged is None)
        raise UserError(f"There is no {store} in this folder. `{advice}` creates it.")
    local.follow_move(store)
    port = _free_port(options.port)
    address = f"http://{HOST}:{port}/{ENTRANCE}"
    # -P keeps a user's file in this folder from replacing a module.
    command = [sys.executable, "-P", "-m", "samefold.tracking.server", str(store), HOST, str(port)]
    command += [
        tracking.experiment,
        settings.get("metric") or Config.model_fields["metric"].default,
    ]
    # Otherwise MLflow offers features whose further processes are not started.
    lean = QUIET_ENVIRONMENT | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    print("Starting MLflow. This takes some seconds.", flush=True)
    LOG.parent.mkdir(parents=True, exist_ok=True)
    with LOG.open("w") as log:
        server = subprocess.Popen(
            command, env=os.environ | lean, stdout=log, stderr=log, start_new_session=True
        )
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        while server.poll() is None and not _answers(port):
            time.sleep(0.2)
        if server.poll() is None:
            print(f"MLflow is at {address}\nCtrl-C stops it.", flush=True)
            if not options.no_browser and sys.stdout.isatty():
                webbrowser.open(address)
        server.wait()
    except KeyboardInterrupt:
        return 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()
    last_line = LOG.read_text(errors="replace").strip().rpartition("\n")[2]
    raise UserError(f"MLflow stopped. {LOG} says why, and ends:\n  {last_line}")


def _free_port(wanted: int | None) -> int:
    for port in [USUAL_PORT, 0] if wanted is None else [wanted]:
        with suppress(OSError, OverflowError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise UserError(f"Port {wanted} is not free. Name another with --port.")


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
        return True
    return False
