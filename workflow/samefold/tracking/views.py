"""Saved views of MLflow's table of runs, in the form in which its pages store them."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlencode

from samefold.evaluation.catalogue import METRICS

VIEW = "mlflow.sharedViewState."
LATEST_VIEW = "latest"
# Without it, MLflow shows the sidebar for language models.
SIDEBAR = {"workflowType": "machine_learning"}
MAIN_METRICS = ("accuracy", "balanced_accuracy", "auc", "log_loss", "fit_seconds")
View = dict[str, Any]


def shown_metrics(metric: str) -> list[str]:
    return list(dict.fromkeys([metric, *MAIN_METRICS]))


def ranked_by(metric: str, condition: str) -> dict[str, str | bool]:
    return {
        "searchFilter": condition,
        "orderByKey": f"metrics.`{metric}`",
        "orderByAsc": not METRICS[metric].higher_is_better,
    }


def leaderboard(
    metric: str, condition: str, tags: Sequence[str] = (), more_metrics: Sequence[str] = ()
) -> View:
    metrics = [metric, f"{metric}_ci_low", f"{metric}_ci_high", *more_metrics]
    columns = [f"metrics.`{name}`" for name in dict.fromkeys([*metrics, *MAIN_METRICS])]
    columns[3:3] = [f"tags.`{tag}`" for tag in tags]
    return ranked_by(metric, condition) | {
        "selectedColumns": [*columns, "attributes.`Models`"],
        "columnOrder": columns,
        "runsHiddenMode": "SHOW_ALL",
    }


def as_tag(name: str, view: View) -> str:
    return json.dumps({"name": name, "createdAt": int(time.time() * 1000), "state": json.dumps(view)})


def from_tag(text: str) -> View:
    return dict(json.loads(json.loads(text)["state"]))


def address(experiment: str, below: str = "", query: Mapping[str, str | bool] | None = None) -> str:
    """Of an experiment's runs, or of a page below them. It is relative, so suits any server."""
    given = {**(query or {}), **SIDEBAR}
    texts = {key: json.dumps(item) if isinstance(item, bool) else item for key, item in given.items()}
    return f"#/experiments/{experiment}/runs{below}?{urlencode(texts, quote_via=quote)}"


def address_of_view(experiment: str, view: str) -> str:
    return address(experiment, query={"viewStateShareKey": view})
