"""Draw one panel of the report."""

from pathlib import Path

from samefold.config import Config
from samefold.evaluation.results import DatasetResult
from samefold.report.panels.draw import dataset_panel, ranks_panel
from samefold.steps import store
from samefold.steps.files import read_json, write_json
from samefold.studies.task import Task
from samefold.studies.view import study_panel


def draw(
    panel: Path,
    part: str,
    config: Config,
    tasks: list[Task],
    figures: str | None,
    results: list[Path] | None = None,
    scores: list[Path] | None = None,
    findings: list[Path] | None = None,
) -> None:
    judged = [read_json(path, DatasetResult) for path in results or []]
    if findings:
        found = list(zip(tasks, map(store.read_findings, findings), strict=True))
        drawn = study_panel(config, str(figures), found, judged)
    elif scores:
        files = {model.name: path for model, path in zip(config.models, scores, strict=True)}
        drawn = dataset_panel(
            config, part, judged[0], lambda name: store.read_only_predictions(files[name])
        )
    else:
        drawn = ranks_panel(config, judged)
    write_json(panel, drawn)
