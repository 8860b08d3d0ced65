"""Plan, run and draw the sweeps, complexity and learning studies without Snakemake."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np
import pandas as pd
from insight_runs import result_with

from samefold.config import Config
from samefold.datasets.dataset import Dataset
from samefold.datasets.generators import generate
from samefold.datasets.splits import Folds, make_folds
from samefold.drawing.blocks import Details, Gallery, Panel, figures_in
from samefold.engine.loading import load_config
from samefold.steps.draw import draw_study
from samefold.studies.catalogue import STUDIES, planned_tasks
from samefold.studies.context import TaskContext
from samefold.studies.panel_settings import PanelSettings


@dataclass(frozen=True)
class Run:
    config: Config
    dataset: Dataset
    folds: Folds
    findings: list

    @property
    def splits(self):
        return [(split.train, split.test) for split in self.folds]

    def table(self, name):
        frames = [
            found.tables[name].assign(model=task.model)
            for task, found in self.findings
            if found.tables
        ]
        return pd.concat(frames, ignore_index=True)

    def blocks(self):
        study = self.config.studies[0]
        tasks, found = zip(*self.findings, strict=True)
        return draw_study(
            found, [], PanelSettings.of(self.config), tasks, STUDIES[study].draw
        ).blocks

    def drawn(self):
        """All of the panel's words, and its figures."""
        blocks = self.blocks()
        return " ".join(_words(blocks)), list(figures_in(Panel("", None, blocks)))


def _words(blocks):
    for block in blocks:
        yield from (getattr(block, name, "") for name in ("summary", "title", "text", "caption"))
        if isinstance(block, Gallery | Details):
            yield from _words(block.figures if isinstance(block, Gallery) else block.blocks)


def config_of(study, **settings):
    moons = {"name": "data", "generator": "moons", "params": {"n_samples": 200, "noise": 0.3}}
    usual = {"studies": [study], "datasets": [moons], "resampling": {"folds": 4}}
    return load_config(usual | settings)


def run(study, dataset=None, only=lambda task: True, verdict=None, **settings):
    """`dataset` stands in for the configured one."""
    config = config_of(study, **settings)
    data = dataset or generate(config.datasets[0], config.seed)
    folds = make_folds(data.target, config.resampling, config.seed, data.groups, data.blocks)
    judged = verdict and result_with(verdict, config.datasets[0].name)
    findings = [
        (
            task,
            resolve_name(task.function)(TaskContext(task, lambda: (data, folds), result=judged)),
        )
        for task in planned_tasks(config)
        if only(task)
    ]
    return Run(config, data, folds, findings)


def in_groups(dataset, size):
    return replace(dataset, groups=np.arange(len(dataset.target)) // size)
