"""Run and draw a study's tasks on a given table, without Snakemake."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from samefold.config import Config
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.splits import make_folds
from samefold.drawing.blocks import Cell, Details, Figure, Gallery, Overview, Table
from samefold.evaluation.inference.verdict import Verdict
from samefold.evaluation.results import DatasetResult
from samefold.steps import store
from samefold.steps.draw import draw_study
from samefold.studies.catalogue import STUDIES
from samefold.studies.context import TaskContext
from samefold.studies.panel_settings import PanelSettings


@dataclass(frozen=True)
class Run:
    config: Config
    findings: list


def table_of(features, target, classes=("no", "yes"), text=(), **others):
    frame = pd.DataFrame(features).rename(columns=str)
    roles = {"f": "numeric", "M": "date"}
    columns = tuple(
        Column(name, "text" if name in text else roles.get(dtype.kind, "categorical"))
        for name, dtype in frame.dtypes.items()
    )
    target = np.asarray(target, dtype=np.int64)
    return Dataset(frame, target, tuple(classes), np.arange(len(frame)), columns, **others)


def run(study, dataset=None, only=None, **settings):
    """`dataset` stands in for the one configured data set, and `only` picks one function."""
    config = Config(**{"datasets": [{"name": "table", "generator": "iris"}]} | settings)

    def load():
        return dataset, make_folds(dataset.target, config.resampling, config.seed, dataset.groups)

    findings = []
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        for task in STUDIES[study].tasks(config, getattr(config, study, None)):
            if only in (None, task.function):
                found = resolve_name(task.function)(TaskContext(task, load))
                # Figures are drawn from what was stored.
                store.write_findings(path := Path(folder) / "findings", found)
                findings.append((task, store.read_findings(path)))
    return Run(config, findings)


def drawn(view, study=None, verdict=None):
    draw = STUDIES[study or view.findings[0][0].study].draw
    results = [result_with(verdict, view.config.datasets[0].name)] if verdict else []
    tasks, found = zip(*view.findings, strict=True)
    return draw_study(found, results, PanelSettings.of(view.config), tasks, draw).blocks


def result_with(verdict, name):
    return DatasetResult(SimpleNamespace(name=name), (), verdict, ())


def verdict_of(values, recommended=None, metric="balanced_accuracy"):
    """`values` are the models' scores, the best first."""
    standings = [
        SimpleNamespace(name=name, value=value, is_baseline=name == "baseline")
        for name, value in values.items()
    ]
    return Verdict(metric, 0.01, tuple(standings), {}, recommended, True, None, "")


def texts_in(figure):
    return ElementTree.fromstring(figure.svg).findall(".//{*}text")


def words(item):
    """All the text of some blocks, that inside figures included."""
    if isinstance(item, str):
        return item
    if isinstance(item, Figure):
        parts = [item.title, item.caption, *(text.text or "" for text in texts_in(item))]
    elif isinstance(item, Gallery):
        parts = [item.figures, item.caption]
    elif isinstance(item, Table):
        parts = [item.header, item.rows, item.caption]
    elif isinstance(item, Details):
        parts = [item.summary, item.blocks]
    elif isinstance(item, Overview):
        parts = item.blocks
    elif isinstance(item, Cell):
        parts = [item.text, item.below]
    else:
        parts = item if isinstance(item, list | tuple) else [item.text]
    return "\n".join(map(words, parts))
