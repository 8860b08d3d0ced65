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
MAIN_METRICS = (
    "accuracy",
    "balanced_accuracy",
    "auc",
    "log_loss",
    "calibration_slope",
    "fit_seconds",
)
View = dict[str, Any]


def ranked_by(metric: str, condition: str) -> dict[str, str | bool]:
    return {
        "searchFilter": condition,
        "orderByKey": f"metrics.`{metric}`",
        "orderByAsc": not METRICS[metric].higher_is_better,
    }


def leaderboard(
    metric: str, condition: str, tags: Sequence[str] = (), more_metrics: Sequence[str] = ()
) -> View:
    own = (f"{metric}{ending}" for ending in ("", "_ci_low", "_ci_high"))
    metrics = [*own, *more_metrics, *MAIN_METRICS]
    # In pixels. MLflow's own width cuts a metric and its interval to the same stub.
    widths = {"attributes.`Run Name`": 280}
    for kind, names in (("tags", tags), ("metrics", metrics)):
        widths |= {f"{kind}.`{name}`": max(100, 30 + 7 * len(name)) for name in names}
    return ranked_by(metric, condition) | {
        "selectedColumns": list(widths)[1:],
        "columnOrder": list(widths),
        "columnWidths": widths,
        "runsHiddenMode": "SHOW_ALL",
    }


def by_dataset(view: View) -> View:
    """Scores on different data sets are no ranking. A group's own row has the best's score."""
    keys = [{"mode": "param", "groupByData": "dataset"}]
    best = "min" if view["orderByAsc"] else "max"
    return view | {"groupBy": {"aggregateFunction": best, "groupByKeys": keys}}


def as_tag(name: str, view: View) -> str:
    return json.dumps(
        {"name": name, "createdAt": int(time.time() * 1000), "state": json.dumps(view)}
    )


def from_tag(tag: str) -> View:
    return dict(json.loads(json.loads(tag)["state"]))


def address(experiment: str, below: str = "", query: Mapping[str, str | bool] | None = None) -> str:
    """Of an experiment's runs, or of a page below them. It is relative, so suits any server."""
    given = {**(query or {}), **SIDEBAR}
    texts = {
        key: json.dumps(item) if isinstance(item, bool) else item for key, item in given.items()
    }
    return f"#/experiments/{experiment}/runs{below}?{urlencode(texts, quote_via=quote)}"


def address_of_view(experiment: str, view: str) -> str:
    return address(experiment, query={"viewStateShareKey": view})
