"""The jobs that write outside data/derived/. Those names are fixed, so each job leaves a stamp."""

from pathlib import Path
from typing import Any

from samefold.config import Tracking
from samefold.engine.own_code import code_digest
from samefold.engine.plan import (
    FIT,
    FIT_FOR_COHORTS,
    GENERATE,
    READ,
    REFIT,
    SCORE,
    SPLIT,
    Inputs,
    Job,
    Plan,
)
from samefold.models.recipe import Recipe
from samefold.steps import paths
from samefold.steps.digests import digest
from samefold.tracking.address import tracking_uri

TABLES = "samefold.steps.tables:publish"
REPORT = "samefold.steps.report:publish"
CONFIRM = "samefold.steps.tables:confirm"
OPEN_STORE = "samefold.steps.track:open_store"
LOG_RUNS = "samefold.steps.track:log_runs"
LOG_FILES = "samefold.steps.track:log_files"


class Stages:
    def __init__(self, plan: Plan) -> None:
        self.plan, config = plan, plan.config
        self.jobs: dict[str, Job] = {}
        results, finals = plan.results, plan.outputs_of(REFIT)
        self.comparison = digest(results, finals)
        """Changes with whatever decides a score or a saved model."""
        data = {"data": plan.outputs_of(GENERATE, READ), "scores": plan.outputs_of(SCORE)}
        key = self.comparison, code_digest(TABLES)
        self.tables = self._add("tables", key, TABLES, {**data, "results": results})
        shown = {"results": results, "finals": finals, "findings": list(plan.tasks)}
        shown |= {"panels": plan.panels}
        tasks = list(plan.tasks.values())
        page = self.tables, shown, config.model_dump(exclude={"tracking"}), code_digest(REPORT)
        self.report = self._add("report", page, REPORT, shown | _after(self.tables), tasks=tasks)

        # The working directory is part of it, as a moved store needs its paths repaired.
        store = config.tracking and (tracking_uri(config.tracking), config.tracking, Path.cwd())
        # MLflow's runs are those of a model's folder and how it is scored, not of a job's size.
        scoring = code_digest(SCORE)
        recipes = [
            {
                digest(Path(path).parent, spec.positive, scoring): Recipe.of(config, spec, model)
                for path, model in zip(plan.datasets[spec.name].scores, config.models, strict=True)
            }
            for spec in config.datasets
        ]
        # Nothing is created for a table that cannot be read.
        inputs: Inputs = _after(*plan.outputs_of(SPLIT))
        last = self.opened = self._add("opened", (results, store), OPEN_STORE, inputs)
        self.runs: list[str] = []
        for number, (result, own) in enumerate(zip(results, recipes, strict=True)):
            inputs = {"result": result, **_after(last)}
            last = self._add(f"runs_{number}", (result, store), LOG_RUNS, inputs, recipes=own)
            self.runs.append(last)
        inputs = shown | _after(last, self.report)
        given = {"recipes": recipes, "tasks": tasks, "report_key": Path(self.report).name}
        self.tracking = self._add("tracking", (self.report, store), LOG_FILES, inputs, **given)

        ends = {"scores": self.tables, "report": self.tracking if config.tracking else self.report}
        self.confirmed = {
            goal: self._add(f"confirmed_{goal}", end, CONFIRM, {"results": results} | _after(end))
            for goal, end in ends.items()
        }

    def everything(self, goal: str) -> list[str]:
        """A target's files. Stored fits are among them, so that a deleted one is made again."""
        files = [self.confirmed[goal], self.tables, *self.plan.outputs_of(FIT, FIT_FOR_COHORTS)]
        if goal == "report":
            files += [self.report, *self.plan.outputs_of(REFIT), *self.plan.tasks]
            files += self.jobs[self.confirmed[goal]].inputs["awaited"]
        return files

    def _add(self, stage: str, key: object, step: str, inputs: Inputs, **arguments: Any) -> str:
        stamp = paths.STAMP.format(stage=stage, key=digest(key))
        config, is_tracking = self.plan.config, step in (OPEN_STORE, LOG_RUNS, LOG_FILES)
        settings = (
            {"tracking": config.tracking or Tracking()} if is_tracking else {"config": config}
        )
        self.jobs[stamp] = Job(step, inputs, {**settings, **arguments})
        return stamp


def _after(*files: str) -> dict[str, list[str]]:
    return {"awaited": list(files)}
