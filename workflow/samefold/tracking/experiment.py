"""Log each run exactly once, however often and wherever logging is interrupted.

A run carries a digest of what it describes, and is finished last. One that is found unfinished
is completed in place. Times are milliseconds since 1970, as in MLflow.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from samefold.config import Tracking
from samefold.messages import RESULTS_ARE_WRITTEN, UserError, quoted
from samefold.tracking import local
from samefold.tracking.address import local_store
from samefold.tracking.runs import Run

if TYPE_CHECKING:
    from mlflow import MlflowClient

TRACKING_VERSION = 2
FORMAT = "samefold.format"
CONFIGURED_NAME = "samefold.name_digest"
KEY = "samefold.key"
IS_PARENT = "samefold.parent"
PARENT = "mlflow.parentRunId"
FAILURE = "samefold.failure"
STUDIES = " studies"
"""Ends the name of the experiment that holds the studies."""
DIGITS = 4
# MLflow's limits.
LONGEST_KEY, LONGEST_PARAM, LONGEST_TAG, LONGEST_DIGEST = 250, 6000, 8000, 32


class Point(NamedTuple):
    key: str
    value: float
    timestamp: int
    step: int


@dataclass
class StoredRun:
    """What MLflow holds of a run. It is kept up to date, so that nothing is written twice."""

    id: str
    name: str
    start: int
    status: str
    is_active: bool
    tags: dict[str, str]
    params: dict[str, str]
    metrics: dict[str, Point]
    """The last point of each."""

    @classmethod
    def of(cls, run: Any) -> Self:
        info, data = run.info, run.data
        # `data.metrics` has the values without their times.
        points = data.to_proto().metrics
        return cls(
            info.run_id,
            info.run_name,
            info.start_time,
            info.status,
            info.lifecycle_stage == "active",
            dict(data.tags),
            dict(data.params),
            {each.key: Point(each.key, each.value, each.timestamp, each.step) for each in points},
        )


def find_experiment(client: "MlflowClient", name: str) -> Any:
    """The one of this name, or else the one that had it until it was renamed. It may be deleted."""
    from mlflow.entities import ViewType

    if (named := client.get_experiment_by_name(name)) is not None:
        return named
    condition = f"tags.`{CONFIGURED_NAME}` = '{_digest(name)}'"
    return next(iter(client.search_experiments(ViewType.ALL, filter_string=condition)), None)


def experiment_to_show(client: "MlflowClient", name: str) -> Any:
    """Or else samefold's newest: one that an earlier release made has no tag to be found by."""
    found = find_experiment(client, name)
    if found and found.lifecycle_stage == "active":
        return found
    newest_first = client.search_experiments(filter_string=f"tags.`{FORMAT}` != ''")
    return next((each for each in newest_first if not each.name.endswith(STUDIES)), None)


class Experiment:
    def __init__(self, client: "MlflowClient", tracking: Tracking, suffix: str = "") -> None:
        self.client, name = client, tracking.experiment + suffix
        found = find_experiment(client, name) or self._create_experiment(name, tracking)
        if found.lifecycle_stage != "active":
            raise UserError(
                f"{RESULTS_ARE_WRITTEN}, but the MLflow experiment {quoted(found.name)} has been "
                "deleted. Restore it, or name another under `tracking: {experiment: ...}`."
            )
        self.id: str = found.experiment_id
        self.tags: dict[str, str] = dict(found.tags)
        self.tag(CONFIGURED_NAME, _digest(name))
        # Only an experiment that samefold made has a format.
        if self.tags.get(FORMAT) == "1":
            self.tag(FORMAT, str(TRACKING_VERSION))
        self._parents = {stored.tags.get(KEY): stored for stored in self._find(IS_PARENT, "1")}

    def log(self, run: Run, tags: Mapping[str, str] | None = None) -> StoredRun | None:
        """None if the user has deleted the run. A new one gets the `tags` at no cost."""
        stored = self._parents.get(run.key)
        if stored is not None and not stored.is_active:
            return None
        if stored is not None and stored.status == "FINISHED":
            return stored
        known = {child.tags.get(KEY): child for child in self.children(stored)} if stored else {}
        stored = stored or self._create(run, {IS_PARENT: "1", **(tags or {})})
        self._parents[run.key] = stored
        for child in run.children:
            self._complete(known.get(child.key) or self._create(child, {PARENT: stored.id}), child)
        self._complete(stored, run)
        return stored

    def parents(self) -> list[StoredRun]:
        return [stored for stored in self._parents.values() if stored.is_active]

    def children(self, stored: StoredRun) -> list[StoredRun]:
        return self._find(PARENT, stored.id)

    def tag(self, key: str, value: str) -> None:
        if self.tags.get(key) != value:
            self.client.set_experiment_tag(self.id, key, value)
            self.tags[key] = value

    def tag_run(self, stored: StoredRun, tags: Mapping[str, str | None]) -> None:
        """None removes a tag."""
        from mlflow.entities import RunTag

        given = {key: value[:LONGEST_TAG] for key, value in tags.items() if value is not None}
        changed = [RunTag(*tag) for tag in given.items() if tag not in stored.tags.items()]
        self.client.log_batch(stored.id, tags=changed)
        stored.tags |= given
        for key in (tags.keys() - given) & stored.tags.keys():
            self.client.delete_tag(stored.id, key)
            del stored.tags[key]

    def add_metrics(self, stored: StoredRun, metrics: Mapping[str, float]) -> None:
        """Those that a finished run lacks."""
        new = (name for name in metrics if name not in stored.metrics)
        self._write(stored, {}, (Point(name, metrics[name], stored.start, 0) for name in new))

    def update_metrics(self, stored: StoredRun, metrics: Mapping[str, float], step: int) -> None:
        """Those that another comparison can change. MLflow shows the value of the last step."""
        last = {name: at.value for name, at in stored.metrics.items()}
        changed = (name for name in metrics if _short(metrics[name]) != last.get(name))
        self._write(
            stored, {}, (Point(name, metrics[name], stored.start + step, step) for name in changed)
        )

    def _find(self, tag: str, value: str) -> list[StoredRun]:
        """Deleted runs too."""
        from mlflow.entities import ViewType

        condition, token, found = f"tags.`{tag}` = '{value}'", None, []
        while True:
            page = self.client.search_runs([self.id], condition, ViewType.ALL, page_token=token)
            found += [StoredRun.of(run) for run in page]
            if not (token := page.token):
                return found

    def _create(self, run: Run, tags: dict[str, str]) -> StoredRun:
        start, tags = int(run.began * 1000), {KEY: run.key, **tags}
        return StoredRun.of(self.client.create_run(self.id, start, tags, run.name))

    def _complete(self, stored: StoredRun, run: Run) -> None:
        from mlflow.entities import Dataset, DatasetInput

        status = "FINISHED" if run.failure is None else "FAILED"
        if stored.status in (status, "FINISHED") or not stored.is_active:
            return
        given = {_valid(name): str(value)[:LONGEST_PARAM] for name, value in run.params.items()}
        # A parameter can never be changed, and an equal time prevents a second point.
        params = {name: value for name, value in given.items() if name not in stored.params}
        moment = stored.start + (stored.status == "FAILED")
        points = (
            Point(_valid(name), value, moment, step)
            for name, values in run.metrics.items()
            for step, value in enumerate(values)
        )
        self._write(stored, params, points)
        self.tag_run(stored, {FAILURE: run.failure})
        if run.data:
            data = Dataset(run.data[0], run.data[1][:LONGEST_DIGEST], "code", '{"tags": {}}')
            self.client.log_inputs(stored.id, [DatasetInput(data)])
        self.client.set_terminated(stored.id, status, stored.start + round(run.seconds * 1000))
        stored.status = status

    def _write(self, stored: StoredRun, params: dict[str, str], points: Iterable[Point]) -> None:
        from mlflow.entities import Metric, Param

        finite = [at._replace(value=_short(at.value)) for at in points if math.isfinite(at.value)]
        metrics = [Metric(*point) for point in finite]
        self.client.log_batch(stored.id, metrics, [Param(*item) for item in params.items()])
        stored.params |= params
        stored.metrics |= {point.key: point for point in finite}

    def _create_experiment(self, name: str, tracking: Tracking) -> Any:
        from mlflow.exceptions import MlflowException

        tags = {"mlflow.experimentKind": "custom_model_development", FORMAT: str(TRACKING_VERSION)}
        # Runs have folders of their own, so experiments can share this one.
        file = local_store(tracking)
        location = (local.artifact_root(file) / "samefold").as_uri() if file else None
        try:
            self.client.create_experiment(name, location, tags)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":  # Another process was quicker.
                raise
        return self.client.get_experiment_by_name(name)


def _short(value: float) -> float:
    """MLflow's pages print every digit. Whole numbers, such as counts of rows, stay exact."""
    return float(f"{value:.{DIGITS}g}" if abs(value) < 10**DIGITS else f"{value:.0f}")


def _digest(name: str) -> str:
    """MLflow's filters cannot hold every text."""
    return hashlib.sha256(name.encode()).hexdigest()[:LONGEST_DIGEST]


def _valid(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "_", key)[:LONGEST_KEY]
