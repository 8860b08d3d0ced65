"""Log through MLflow's client, which serves every kind of store."""

from collections.abc import Iterable
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import (
    Dataset,
    DatasetInput,
    LoggedModelOutput,
    Metric,
    Param,
    Run,
    RunTag,
    ViewType,
)
from mlflow.exceptions import MlflowException

from samefold.tracking.store import (
    DATASET_SOURCE,
    KEY,
    Point,
    StoredExperiment,
    StoredModel,
    StoredRun,
    Texts,
)


class ClientStore:
    def __init__(self, uri: str) -> None:
        self._client = MlflowClient(uri)

    def find_experiment(self, name: str) -> StoredExperiment | None:
        if (found := self._client.get_experiment_by_name(name)) is None:
            return None
        return StoredExperiment(found.experiment_id, found.lifecycle_stage == "active", found.tags)

    def create_experiment(self, name: str, location: str | None, tags: Texts) -> None:
        try:
            self._client.create_experiment(name, location, dict(tags))
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise

    def tag_experiment(self, experiment: str, key: str, value: str) -> None:
        self._client.set_experiment_tag(experiment, key, value)

    def find_runs(self, experiment: str, tag: str, value: str) -> list[StoredRun]:
        condition, token, found = f"tags.`{tag}` = '{value}'", None, []
        while True:
            page = self._client.search_runs([experiment], condition, ViewType.ALL, page_token=token)
            found += [_stored(run) for run in page]
            if not (token := page.token):
                return found

    def create_run(self, experiment: str, name: str, start: int, tags: Texts) -> str:
        return str(self._client.create_run(experiment, start, dict(tags), name).info.run_id)

    def log(self, run: str, params: Texts, points: Iterable[Point], tags: Texts) -> None:
        self._client.log_batch(
            run,
            [Metric(*point) for point in points],
            [Param(*item) for item in params.items()],
            [RunTag(*item) for item in tags.items()],
        )

    def log_dataset(self, experiment: str, run: str, name: str, digest: str) -> None:
        self._client.log_inputs(run, [DatasetInput(Dataset(name, digest, *DATASET_SOURCE))])

    def log_file(self, run: str, file: Path, folder: str) -> None:
        self._client.log_artifact(run, str(file), folder)

    def delete_tag(self, run: str, key: str) -> None:
        self._client.delete_tag(run, key)

    def rename(self, run: str, name: str) -> None:
        self._client.update_run(run, name=name)

    def finish(self, run: str, status: str, end: int) -> None:
        self._client.set_terminated(run, status, end)

    def find_model(self, experiment: str, run: str) -> StoredModel | None:
        for model in self._client.search_logged_models([experiment], f"tags.`{KEY}` = '{run}'"):
            points = {_point(metric) for metric in model.metrics or ()}
            return StoredModel(model.model_id, model.status == "READY", points)
        return None

    def create_model(self, experiment: str, run: str, name: str, params: Texts) -> str:
        model = self._client.create_logged_model(experiment, name, run, {KEY: run}, dict(params))
        return str(model.model_id)

    def finish_model(self, run: str, model: str, folder: Path) -> None:
        self._client.log_model_artifacts(model, str(folder))
        outputs = self._client.get_run(run).outputs
        if not (outputs and any(each.model_id == model for each in outputs.model_outputs)):
            self._client.log_outputs(run, [LoggedModelOutput(model, 0)])
        self._client.finalize_logged_model(model, "READY")

    def score_model(self, experiment: str, run: str, model: str, points: Iterable[Point]) -> None:
        self._client.log_batch(run, [Metric(*point, model_id=model) for point in points])


def _stored(run: Run) -> StoredRun:
    info, data = run.info, run.data
    # `data.metrics` has the values without their times.
    points = map(_point, data.to_proto().metrics)
    return StoredRun(
        info.run_id,
        info.run_name,
        info.start_time,
        info.status,
        info.lifecycle_stage == "active",
        dict(data.tags),
        dict(data.params),
        {point.metric: point for point in points},
    )


def _point(metric: Metric) -> Point:
    return Point(metric.key, metric.value, metric.timestamp, metric.step)
