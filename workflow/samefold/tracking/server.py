"""python -m samefold.tracking.server STORE HOST PORT EXPERIMENT METRIC

MLflow's own application, in one process, with one more page that leads to the leaderboard.
"""

import os
import sys
from pathlib import Path

import uvicorn
from flask import render_template_string
from mlflow.server import app as pages
from mlflow.server import constants
from mlflow.server.fastapi_app import app
from mlflow.server.handlers import initialize_backend_stores

from samefold.tracking import local, views
from samefold.tracking.address import ENTRANCE
from samefold.tracking.client_store import ClientStore
from samefold.tracking.experiment import IS_PARENT

# MLflow keeps the choice of sidebar and of columns in the browser alone, and its links drop both.
PAGE = """<!doctype html>
<title>samefold</title>
<script>
localStorage["mlflow.workflowType_v1"] = JSON.stringify("machine_learning");
const view = {{ view | tojson }}, experiments = JSON.stringify([{{ experiment | tojson }}]);
const key = `MLflowLocalStorage-1.1-ExperimentPage-${experiments}-ReactComponentState`;
const own = JSON.parse(localStorage[key] ?? "{}");
const selectedColumns = [...new Set([...view.selectedColumns, ...own.selectedColumns ?? []])];
localStorage[key] = JSON.stringify({...view, ...own, selectedColumns});
location.replace("./" + {{ address | tojson }});
</script>
"""


def entrance(uri: str, name: str, metric: str) -> str:
    found = ClientStore(uri).find_experiment(name)
    experiment, tags = (found.id, found.tags) if found else ("0", {})
    view = views.leaderboard(metric, all_models := f"tags.`{IS_PARENT}` = '1'")
    if views.VIEW + views.LATEST_VIEW in tags:
        address = views.address_of_view(experiment, views.LATEST_VIEW)
    else:  # Format 1 has no views, and does not say which runs were compared.
        address = views.address(experiment, query=views.ranked_by(metric, all_models))
    return str(render_template_string(PAGE, view=view, experiment=experiment, address=address))


def serve(store: str, host: str, port: str, experiment: str, metric: str) -> None:
    uri, files = local.sqlite_uri(Path(store)), "mlflow-artifacts:/"
    # As `mlflow server` sets them by default.
    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = uri
    os.environ[constants.SERVE_ARTIFACTS_ENV_VAR] = "true"
    os.environ[constants.ARTIFACTS_DESTINATION_ENV_VAR] = "./mlartifacts"
    initialize_backend_stores(uri, uri, files)
    pages.add_url_rule(f"/{ENTRANCE}", ENTRANCE, lambda: entrance(uri, experiment, metric))
    uvicorn.run(app, host=host, port=int(port))


if __name__ == "__main__":
    serve(*sys.argv[1:])
