"""Attach the report, the figures and the saved model to runs that are already logged."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from samefold.models.stored_rows import NOTE
from samefold.naming import file_stem
from samefold.tracking import views
from samefold.tracking.experiment import KEY, Experiment, StoredRun


def attach_report(
    experiment: Experiment, run: StoredRun, report_key: str, page: Path, figures: Sequence[Path]
) -> str:
    """Each report has a folder of its own, so a later comparison replaces no earlier one."""
    folder = f"report-{report_key}"
    attach_files(experiment, run, [page], folder)
    attach_files(experiment, run, figures, f"{folder}/figures")
    return views.address(experiment.id, f"/{run.id}/artifacts/{folder}/{page.name}")


def attach_files(
    experiment: Experiment, run: StoredRun, files: Sequence[Path], folder: str
) -> None:
    for file in files:
        experiment.client.log_artifact(run.id, str(file), folder)


def attach_model(
    experiment: Experiment, run: StoredRun, model_file: Path, stores_rows: bool
) -> None:
    """The logged model gets the run's name, parameters and scores. One that is deleted stays so."""
    from mlflow.entities import LoggedModelOutput, Metric

    from samefold.export.mlflow_model import write_mlflow_model

    client, caution = experiment.client, {"stores_rows": NOTE} if stores_rows else {}
    experiment.tag_run(run, caution)
    present = client.search_logged_models([experiment.id], f"source_run_id = '{run.id}'")
    model = next((each for each in present if KEY in each.tags), None)
    # MLflow finds no deleted model, but keeps it among its run's outputs.
    outputs = client.get_run(run.id).outputs
    linked = {each.model_id for each in outputs.model_outputs} if outputs else set()
    if model is None:
        if linked - {each.model_id for each in present}:
            return
        # MLflow refuses these characters in a model's name.
        name = re.sub(r"""[/:.%"']""", "_", f"{run.params['dataset']} - {run.params['model']}")
        name += " (holds rows of the table)" * stores_rows
        params = run.params | caution
        model = client.create_logged_model(experiment.id, name, run.id, {KEY: run.id}, params)
    if model.model_id not in linked:
        client.log_outputs(run.id, [LoggedModelOutput(model.model_id, 0)])
    if model.status != "READY":
        with TemporaryDirectory() as scratch:
            # A downloaded file keeps this name.
            stem = ".".join(file_stem(run.params[name]) for name in ("dataset", "model"))
            named = Path(shutil.copyfile(model_file, Path(scratch, f"{stem}.skops")))
            write_mlflow_model(named, folder := Path(scratch, "model"))
            # `runs:/<run id>/model` finds a logged model only if that is called "model".
            client.log_artifacts(run.id, str(folder), "model")
            client.log_model_artifacts(model.model_id, str(folder))
        client.finalize_logged_model(model.model_id, "READY")
    scored = {(each.key, each.timestamp) for each in model.metrics or ()}
    new = [point for point in run.metrics.values() if (point.key, point.timestamp) not in scored]
    client.log_batch(run.id, [Metric(*point, model_id=model.model_id) for point in new])
