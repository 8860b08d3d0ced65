"""Write the page, and publish the files that go with it."""

import base64
import shutil
from collections.abc import Sequence
from pathlib import Path

from samefold.config import Config
from samefold.drawing.blocks import Panel, figures_in
from samefold.evaluation.importance import Importance
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.evaluation.tables import final_tables
from samefold.naming import file_stem
from samefold.report.manuscript import render_manuscript
from samefold.report.page import Contents, render_page
from samefold.report.plain import plain_summary
from samefold.steps import paths, store
from samefold.steps.config_text import config_as_used
from samefold.steps.files import read_json, write_text
from samefold.steps.studies import study_tables
from samefold.steps.table_files import write_table
from samefold.steps.versions import library_versions
from samefold.studies.task import Task


def publish(
    results: list[Path],
    finals: list[Path],
    importances: list[Path],
    findings: list[Path],
    panels: list[Path],
    folder: Path,
    config: Config,
    tasks: list[Task],
) -> None:
    contents = Contents(
        config=config,
        config_text=config_as_used(config),
        versions=library_versions(),
        results=[read_json(path, DatasetResult) for path in results],
        finals=[read_json(path, FinalModel) for path in finals],
        panels=[read_json(path, Panel) for path in panels],
        findings=[
            (task, store.read_findings(path, parts=("tables",)))
            for task, path in zip(tasks, findings, strict=True)
        ],
    )
    _publish_figures(contents.panels, folder / paths.FIGURES)
    measured = [read_json(path, Importance) for path in importances]
    of_finals = final_tables(contents.results, contents.finals, measured)
    for name, frame in (of_finals | study_tables(contents.findings)).items():
        write_table(folder / paths.TABLES, name, [frame])
    (folder / paths.MODELS).mkdir()
    for path, final in zip(finals, contents.finals, strict=True):
        if final.file:
            saved = folder / paths.MODELS / f"{file_stem(final.dataset)}.skops"
            shutil.copyfile(path.parent / final.file, saved)
    write_text(folder / paths.CONFIG_USED, contents.config_text)
    summary = plain_summary(contents.results, config, finals=contents.finals)
    write_text(folder / paths.SUMMARY, summary)
    write_text(folder / paths.PAGE, render_page(contents))
    (folder / paths.MANUSCRIPT).write_bytes(render_manuscript(contents))


def _publish_figures(panels: Sequence[Panel], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for figure in (figure for panel in panels for figure in figures_in(panel)):
        (folder / f"{figure.name}.svg").write_text(figure.svg, encoding="utf-8")
        for form, encoded in figure.files.items():
            (folder / f"{figure.name}.{form}").write_bytes(base64.b64decode(encoded))
