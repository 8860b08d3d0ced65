"""The jobs that write outside data/derived/. Those names are fixed, so each job leaves a stamp."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samefold.config import Tracking
from samefold.engine.own_code import code_digest
from samefold.engine.plan import (
    CHECK_SETTINGS,
    FIT,
    FIT_FOR_COHORTS,
    GENERATE,
    IMPORTANCE,
    READ,
    REFIT,
    SCORE,
    SPLIT,
    Inputs,
    Job,
    Plan,
    key_of,
)
from samefold.models.recipe import Recipe
from samefold.steps import paths
from samefold.steps.digests import digest
from samefold.studies.catalogue import STUDIES, turn_of
from samefold.studies.task import Task
from samefold.tracking.address import tracking_uri

TABLES = "samefold.steps.tables:publish"
REPORT = "samefold.steps.report:publish"
CONFIRM = "samefold.steps.tables:confirm"
OPEN_STORE = "samefold.steps.track:open_store"
LOG_RUNS = "samefold.steps.track:log_runs"
LOG_COMPARISON = "samefold.steps.track:log_comparison"
LOG_STUDY = "samefold.steps.track:log_study"
LOG_FILES = "samefold.steps.track:log_files"
TRACKING = "samefold.steps.track:"
"""Begins the name of each step that needs MLflow."""


class Stages:
    def __init__(self, plan: Plan) -> None:
        self.plan, config = plan, plan.config
        self.jobs: dict[str, Job] = {}
        results, finals = plan.results, plan.outputs_of(REFIT)
        self.comparison = digest(results, finals)
        """Changes with whatever decides a score or a saved model."""
        data = {"data": plan.outputs_of(GENERATE, READ), "scores": plan.outputs_of(SCORE)}
        self.tables = self._add("tables", TABLES, {**data, "results": results}, config=config)
        shown = {"results": results, "finals": finals, "findings": list(plan.tasks)}
        shown |= {"panels": plan.panels}
        tasks = list(plan.tasks.values())
        inputs: Inputs = shown | {"importances": plan.outputs_of(IMPORTANCE)} | _after(self.tables)
        self.report = self._add("report", REPORT, inputs, config=config, tasks=tasks)

        # The working directory is part of it, as a moved store needs its paths repaired.
        store = config.tracking and (tracking_uri(config.tracking), Path.cwd())
        # MLflow's runs are those of a model's folder and how it is scored, not of a job's size.
        scoring = code_digest(SCORE)
        recipes = [
            {
                digest(Path(path).parent, spec.positive, scoring): Recipe.of(config, spec, model)
                for path, model in zip(plan.datasets[spec.name].scores, config.models, strict=True)
            }
            for spec in config.datasets
        ]
        tracking = config.tracking or Tracking()
        # Nothing is created for a table that cannot be read.
        inputs = _after(*plan.outputs_of(SPLIT))
        place = store, results
        last = self.opened = self._add("opened", OPEN_STORE, inputs, place, tracking=tracking)
        self.runs: list[str] = []
        for number, (result, own) in enumerate(zip(results, recipes, strict=True)):
            inputs = {"result": result, **_after(last)}
            last = self._add(f"runs_{number}", LOG_RUNS, inputs, tracking=tracking, recipes=own)
            self.runs.append(last)
        inputs = {"results": results, "finals": finals, **_after(last)}
        last = self._add("runs_models", LOG_COMPARISON, inputs, tracking=tracking, recipes=recipes)
        self.runs.append(last)
        for study, found in _logged_early(plan.tasks).items():
            inputs = {"findings": found, **_after(last)}
            of_study = [plan.tasks[path] for path in found]
            last = self._add(f"runs_{study}", LOG_STUDY, inputs, tracking=tracking, tasks=of_study)
            self.runs.append(last)
        self.tracking = self._add(
            "tracking",
            LOG_FILES,
            shown | _after(last, self.report),
            tracking=tracking,
            recipes=recipes,
            tasks=tasks,
            report_key=Path(self.report).name,
        )

        ends = {"scores": self.tables, "report": self.tracking if config.tracking else self.report}
        self.confirmed = {
            goal: self._add(
                f"confirmed_{goal}",
                CONFIRM,
                {"results": results} | _after(end),
                baselines=plan.baselines,
            )
            for goal, end in ends.items()
        }

    def everything(self, goal: str) -> list[str]:
        """A target's files. Stored fits are among them, so that a deleted one is made again."""
        files = [self.confirmed[goal], self.tables]
        files += self.plan.outputs_of(CHECK_SETTINGS, FIT, FIT_FOR_COHORTS)
        if goal == "report":
            files += [self.report, *self.plan.outputs_of(REFIT, IMPORTANCE), *self.plan.tasks]
            files += self.jobs[self.confirmed[goal]].inputs["awaited"]
        return files

    def _add(self, stage: str, step: str, inputs: Inputs, place: Any = None, **given: Any) -> str:
        """`place` is where it writes, if its arguments do not say it all."""
        job = Job(step, inputs, given)
        stamp = paths.STAMP.format(stage=stage, key=key_of(job, (code_digest(step), place)))
        self.jobs[stamp] = job
        return stamp


def _logged_early(tasks: Mapping[str, Task]) -> dict[str, list[str]]:
    """Each study's findings, while other studies still run. The last one's follow the report."""
    studies: dict[str, list[str]] = {}
    for path in sorted(tasks, key=lambda path: turn_of(tasks[path])):
        if tasks[path].study in STUDIES and not tasks[path].runs_alone:
            studies.setdefault(tasks[path].study, []).append(path)
    return dict(list(studies.items())[:-1])


def _after(*files: str) -> dict[str, list[str]]:
    return {"awaited": list(files)}
