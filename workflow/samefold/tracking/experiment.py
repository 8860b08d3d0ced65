"""Log each run exactly once, however often and wherever logging is interrupted.

A run carries a digest of what it describes, and is finished last. One that is found unfinished
is completed in place.
"""

import math
import re
from collections.abc import Mapping

from samefold.config import Tracking
from samefold.messages import RESULTS_ARE_WRITTEN, UserError, quoted
from samefold.tracking import local
from samefold.tracking.address import local_store
from samefold.tracking.runs import Run
from samefold.tracking.store import KEY, Point, Store, StoredExperiment, StoredRun

TRACKING_VERSION = 2
FORMAT = "samefold.format"
IS_PARENT = "samefold.parent"
PARENT = "mlflow.parentRunId"
FAILURE = "samefold.failure"
# MLflow's limits.
LONGEST_KEY, LONGEST_PARAM, LONGEST_TAG, LONGEST_DIGEST = 250, 6000, 8000, 32


class Experiment:
    def __init__(self, store: Store, tracking: Tracking, suffix: str = "") -> None:
        self.store = store
        found = self._find_or_create(tracking.experiment + suffix, tracking)
        self.id, self.tags = found.id, found.tags
        # Only an experiment that samefold made has a format.
        if self.tags.get(FORMAT) == "1":
            self.tag(FORMAT, str(TRACKING_VERSION))
        parents = store.find_runs(self.id, IS_PARENT, "1")
        self._parents = {stored.tags.get(KEY): stored for stored in parents}

    def log(self, run: Run) -> StoredRun | None:
        """None if the user has deleted the run."""
        stored = self._parents.get(run.key)
        if stored is not None and not stored.is_active:
            return None
        if stored is not None and stored.status == "FINISHED":
            return stored
        known = {child.tags.get(KEY): child for child in self.children(stored)} if stored else {}
        stored = self._parents[run.key] = stored or self._create(run, {IS_PARENT: "1"})
        for child in run.children:
            self._complete(known.get(child.key) or self._create(child, {PARENT: stored.id}), child)
        self._complete(stored, run)
        return stored

    def parents(self) -> list[StoredRun]:
        return [stored for stored in self._parents.values() if stored.is_active]

    def children(self, stored: StoredRun) -> list[StoredRun]:
        return self.store.find_runs(self.id, PARENT, stored.id)

    def tag(self, key: str, value: str) -> None:
        if self.tags.get(key) != value:
            self.store.tag_experiment(self.id, key, value)
            self.tags[key] = value

    def tag_run(self, stored: StoredRun, tags: Mapping[str, str | None]) -> None:
        """None removes a tag."""
        given = {key: value[:LONGEST_TAG] for key, value in tags.items() if value is not None}
        if changed := {key: value for key, value in given.items() if stored.tags.get(key) != value}:
            self.store.log(stored.id, {}, (), changed)
            stored.tags |= changed
        for key in (tags.keys() - given) & stored.tags.keys():
            self.store.delete_tag(stored.id, key)
            del stored.tags[key]

    def add_metrics(self, stored: StoredRun, metrics: Mapping[str, float]) -> None:
        """Those that a finished run lacks."""
        points = {
            name: Point(name, value, stored.start)
            for name, value in metrics.items()
            if name not in stored.metrics and math.isfinite(value)
        }
        self.store.log(stored.id, {}, points.values(), {})
        stored.metrics |= points

    def _create(self, run: Run, tags: dict[str, str]) -> StoredRun:
        start, tags = int(run.began * 1000), {KEY: run.key, **tags}
        return StoredRun(
            self.store.create_run(self.id, run.name, start, tags), run.name, start, tags=tags
        )

    def _complete(self, stored: StoredRun, run: Run) -> None:
        status = "FINISHED" if run.failure is None else "FAILED"
        if stored.status in (status, "FINISHED") or not stored.is_active:
            return
        given = {_valid(name): str(value)[:LONGEST_PARAM] for name, value in run.params.items()}
        # A parameter can never be changed, and an equal time prevents a second point.
        params = {name: value for name, value in given.items() if name not in stored.params}
        moment = stored.start + (stored.status == "FAILED")
        points = [
            Point(_valid(name), value, moment, step)
            for name, values in run.metrics.items()
            for step, value in enumerate(values)
            if math.isfinite(value)
        ]
        self.store.log(stored.id, params, points, {})
        self.tag_run(stored, {FAILURE: run.failure})
        if run.data:
            self.store.log_dataset(self.id, stored.id, run.data[0], run.data[1][:LONGEST_DIGEST])
        self.store.finish(stored.id, status, stored.start + round(run.seconds * 1000))
        stored.status = status
        stored.params |= params
        stored.metrics |= {point.metric: point for point in points}

    def _find_or_create(self, name: str, tracking: Tracking) -> StoredExperiment:
        if (found := self.store.find_experiment(name)) is None:
            tags = {
                "mlflow.experimentKind": "custom_model_development",
                FORMAT: str(TRACKING_VERSION),
            }
            # Runs have folders of their own, so experiments can share this one.
            file = local_store(tracking)
            location = (local.artifact_root(file) / "samefold").as_uri() if file else None
            self.store.create_experiment(name, location, tags)
            found = self.store.find_experiment(name)
        if found is None or not found.is_active:
            raise UserError(
                f"{RESULTS_ARE_WRITTEN}, but the MLflow experiment {quoted(name)} has been "
                "deleted. Restore it, or name another under `tracking: {experiment: ...}`."
            )
        return found


def _valid(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "_", key)[:LONGEST_KEY]
