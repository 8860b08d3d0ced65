"""python -m samefold.tracking.server STORE HOST PORT EXPERIMENT METRIC

MLflow's own application, in one process, with one more page that leads to the leaderboard.
"""

import os
import sys

import uvicorn
from flask import render_template_string
from mlflow import MlflowClient
from mlflow.server import app as pages
from mlflow.server import constants
from mlflow.server.fastapi_app import app
from mlflow.server.handlers import initialize_backend_stores

from samefold.tracking import views
from samefold.tracking.address import ENTRANCE, SQLITE
from samefold.tracking.comparisons import ALL_MODELS
from samefold.tracking.experiment import experiment_to_show

# The sidebar and whether a chat panel opens are kept in the browser alone. So is the view that
# MLflow shows after Back or a click on "Runs", when it has forgotten the saved one.
PAGE = """<!doctype html>
<title>samefold</title>
<script>
localStorage["mlflow.workflowType_v1"] = JSON.stringify("machine_learning");
localStorage["mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"] = "true";
const view = {{ view | tojson }}, experiments = JSON.stringify([{{ experiment | tojson }}]);
const key = `MLflowLocalStorage-1.1-ExperimentPage-${experiments}-ReactComponentState`;
const own = JSON.parse(localStorage[key] ?? "{}");
const selectedColumns = [...new Set([...view.selectedColumns, ...own.selectedColumns ?? []])];
localStorage[key] = JSON.stringify({...own, ...view, selectedColumns});
location.replace("./" + {{ address | tojson }});
</script>
"""


def entrance(uri: str, name: str, metric: str) -> str:
    found = experiment_to_show(MlflowClient(uri), name)
    experiment, tags = (found.experiment_id, found.tags) if found else ("0", {})
    if views.VIEW + views.LATEST_VIEW in tags:
        view = views.from_tag(tags[views.VIEW + views.LATEST_VIEW])
        address = views.address_of_view(experiment, views.LATEST_VIEW)
    else:  # Format 1 has no views, and does not say which runs were compared.
        view = views.leaderboard(metric, ALL_MODELS)
        address = views.address(experiment, query=views.ranked_by(metric, ALL_MODELS))
    return str(render_template_string(PAGE, view=view, experiment=experiment, address=address))


def serve(store: str, host: str, port: str, experiment: str, metric: str) -> None:
    # A relative path stays so: a `?` in the folder's name would silently open another file.
    uri, files = SQLITE + store, "mlflow-artifacts:/"
    # As `mlflow server` sets them by default.
    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = uri
    os.environ[constants.SERVE_ARTIFACTS_ENV_VAR] = "true"
    os.environ[constants.ARTIFACTS_DESTINATION_ENV_VAR] = "./mlartifacts"
    initialize_backend_stores(uri, uri, files)
    pages.add_url_rule(f"/{ENTRANCE}", ENTRANCE, lambda: entrance(uri, experiment, metric))
    uvicorn.run(app, host=host, port=int(port))


if __name__ == "__main__":
    serve(*sys.argv[1:])
