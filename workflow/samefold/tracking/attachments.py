"""Attach the report, the figures and the saved model to runs that are already logged."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from samefold.models.stored_rows import NOTE
from samefold.tracking import views
from samefold.tracking.experiment import Experiment
from samefold.tracking.store import StoredModel, StoredRun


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
        experiment.store.log_file(run.id, file, folder)


def attach_model(
    experiment: Experiment, run: StoredRun, model_file: Path, stores_rows: bool
) -> None:
    """The logged model gets the run's name, parameters and scores."""
    store, caution = experiment.store, {"stores_rows": NOTE} if stores_rows else {}
    experiment.tag_run(run, caution)
    # MLflow refuses these characters in a model's name.
    name = re.sub(r"""[/:.%"']""", "_", f"{run.params['dataset']} - {run.params['model']}")
    name += " (holds rows of the table)" * stores_rows
    model = store.find_model(experiment.id, run.id) or StoredModel(
        store.create_model(experiment.id, run.id, name, {**run.params, **caution})
    )
    if not model.is_ready:
        from samefold.export.mlflow_model import write_mlflow_model

        with TemporaryDirectory() as scratch:
            write_mlflow_model(model_file, folder := Path(scratch, "model"))
            # `runs:/<run id>/model` finds a logged model only if that is called "model".
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                store.log_file(run.id, file, file.parent.relative_to(scratch).as_posix())
            store.finish_model(run.id, model.id, folder)
    store.score_model(experiment.id, run.id, model.id, set(run.metrics.values()) - model.points)
