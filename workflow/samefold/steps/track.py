"""Log to MLflow: the runs while the report is still being drawn, and its files afterwards."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from samefold.config import Config, Tracking
from samefold.drawing.blocks import Figure, Panel, figures_in
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.messages import UserError
from samefold.models.recipe import Recipe
from samefold.models.software import versions_behind
from samefold.steps import paths, store
from samefold.steps.digests import digest
from samefold.steps.files import read_json
from samefold.steps.versions import library_versions
from samefold.studies.task import Task
from samefold.tracking import attachments
from samefold.tracking.comparisons import LoggedDataset, mark_current, mark_latest
from samefold.tracking.connection import connected
from samefold.tracking.descriptions import describe
from samefold.tracking.experiment import Experiment
from samefold.tracking.runs import Run, external_scores, model_run, study_run


def open_store(config: Config) -> None:
    """Where MLflow has to be imported, that then overlaps with the fits."""
    with suppress(UserError), connected(config.tracking or Tracking()):
        pass


def log_runs(results: list[Path], config: Config, keys: list[list[str]]) -> None:
    """A failure here must not keep the report from being written. `log_files` reports it."""
    tracking = config.tracking or Tracking()
    try:
        with connected(tracking) as opened:
            experiment = Experiment(opened, tracking)
            for path, of_dataset in zip(results, keys, strict=True):
                for _, run in _model_runs(read_json(path, DatasetResult), config, of_dataset):
                    experiment.log(run)
    except UserError as error:
        print(error)


def log_files(
    results: list[Path],
    finals: list[Path],
    findings: list[Path],
    panels: list[Path],
    config: Config,
    keys: list[list[str]],
    tasks: list[Task],
    report_key: str,
) -> None:
    tracking = config.tracking or Tracking()
    drawn = [figure for path in panels for figure in figures_in(read_json(path, Panel))]
    with connected(tracking) as opened:
        experiment = Experiment(opened, tracking)
        datasets, compared = [], []
        for path, final, of_dataset in zip(results, finals, keys, strict=True):
            result = read_json(path, DatasetResult)
            planned = dict(_model_runs(result, config, of_dataset))
            logged = {name: stored for name in planned if (stored := experiment.log(planned[name]))}
            datasets.append(LoggedDataset(result, read_json(final, FinalModel), logged))
            compared += [each.key for each in planned.values()]
        number = mark_latest(experiment, digest(compared, config.metric), datasets)
        for dataset, final in zip(datasets, finals, strict=True):
            _attach_report(experiment, dataset, drawn, report_key)
            if (file := dataset.final.file) and (run := dataset.runs.get(str(dataset.final.model))):
                is_told = dataset.final.model in dataset.result.verdict.storing
                stores_rows = is_told and dataset.final.stores_rows
                attachments.attach_model(experiment, run, final.parent / file, stores_rows)
        if runs := list(_study_runs(findings, tasks)):
            studies = Experiment(opened, tracking, " studies")
            mark_current(studies, number, list(filter(None, map(studies.log, runs))))


def _model_runs(
    result: DatasetResult, config: Config, keys: list[str]
) -> Iterator[tuple[str, Run]]:
    dataset = next(spec for spec in config.datasets if spec.name == result.summary.name)
    for key, spec, model in zip(keys, config.models, result.models, strict=True):
        # A logged score cannot be withdrawn, so other cohorts make another run.
        own = digest(key, external) if (external := external_scores(result, model.name)) else key
        versions = library_versions() | versions_behind([Recipe.of(config, dataset, spec)])
        run = model_run(own, config, dataset, spec, result.summary, model, versions, external)
        yield model.name, run


def _study_runs(findings: list[Path], tasks: list[Task]) -> Iterator[Run]:
    for path, task in zip(findings, tasks, strict=True):
        if (found := store.read_findings(path, parts=())).metrics:
            yield study_run(digest(path.name, list(found.metrics), found.failure), task, found)


def _attach_report(
    experiment: Experiment, dataset: LoggedDataset, drawn: list[Figure], report_key: str
) -> None:
    """The best model's run holds the report. Every run holds its own figures, and a link."""
    result, runs = dataset.result, dataset.runs

    def files(model: str | None) -> list[Path]:
        return [
            Path(paths.REPORTS, paths.FIGURES) / f"{figure.name}.svg"
            for figure in drawn
            if figure.model == model and figure.dataset in (None, result.summary.name)
        ]

    if not (ranked := [model for model, _ in result.ranked() if model.name in runs]):
        return
    page = Path(paths.REPORTS, paths.PAGE)
    link = attachments.attach_report(
        experiment, runs[ranked[0].name], report_key, page, files(None)
    )
    for model in ranked:
        attachments.attach_files(experiment, runs[model.name], files(model.name), "figures")
        describe(experiment, runs[model.name], model, result.verdict.metric, link)
