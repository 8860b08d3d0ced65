"""Every job of a comparison: its step, its inputs and the settings that it is given.

A step is a function from values to a value. Snakemake keeps each value in the file that the plan
names, and the library keeps it in memory. That name holds a digest of all that the step is given
and of its code, so a change reaches exactly the jobs that depend on it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from samefold.config import Cohort, Config, DatasetSpec, Resampling
from samefold.datasets.formats import FORMATS, format_of
from samefold.engine import outputs
from samefold.engine.own_code import code_digest
from samefold.engine.user_code import estimator_paths, imported_code_digest
from samefold.evaluation.criteria import Criteria
from samefold.messages import UserError
from samefold.models.catalogue import kind_of
from samefold.models.recipe import Recipe
from samefold.report.parts import drawn_parts
from samefold.steps import paths
from samefold.steps.attempt import Attempt
from samefold.steps.digests import digest, key
from samefold.steps.table import Table
from samefold.studies.catalogue import STUDIES, planned_tasks
from samefold.studies.grouping import by_panel
from samefold.studies.panel_settings import PanelSettings
from samefold.studies.task import Task

MOST_FITS = 100_000
# The number of folds is then known only from the table, so each job takes every n-th.
JOBS_FOR_UNKNOWN_FOLDS = 10
# On later rows and on new accounts.
TRIALS, MOST_FITS_OF_A_TRIAL = 2, 4

GENERATE = "samefold.steps.data:generate"
READ = "samefold.steps.data:read"
CHECK_SETTINGS = "samefold.steps.data:check_settings"
SPLIT = "samefold.steps.data:split"
CHECK = "samefold.steps.data:check"
CHOOSE = "samefold.steps.budget:choose"
RACE = "samefold.steps.race:race"
FIT = "samefold.steps.train:fit"
SCORE = "samefold.steps.score:score"
JUDGE = "samefold.steps.score:judge"
RETRIALS = "samefold.steps.retrials:retry"
READ_COHORT = "samefold.steps.external:read"
FIT_FOR_COHORTS = "samefold.steps.external:fit"
JUDGE_COHORTS = "samefold.steps.external:judge"
REFIT = "samefold.steps.final:refit"
FIT_ON_ALL_ROWS = "samefold.steps.final:fit_on_all_rows"
IMPORTANCE = "samefold.steps.importance:measure"
STUDY = "samefold.steps.studies:run_task"
DRAW_DATASET = "samefold.steps.draw:draw_dataset"
DRAW_EFFECTS = "samefold.steps.draw:draw_effects"
DRAW_RANKS = "samefold.steps.draw:draw_ranks"
DRAW_STUDY = "samefold.steps.draw:draw_study"

Inputs = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Job:
    step: str
    inputs: Inputs
    """The outputs of other jobs, by the name of the step's parameter."""
    arguments: Mapping[str, Any]
    dataset: str | None = field(default=None, compare=False)
    time_limits: float = field(default=0, compare=False)
    """How many times `time_limit` it may take. A job that fits no model has none."""
    after: Sequence[str] = field(default=(), compare=False)
    """Jobs that must pass first. They are no inputs, so a change to them does not repeat it."""
    race: str | None = field(default=None, compare=False)
    """For a fit, the race that may make it needless. That changes no fit, so it is in no key."""

    @property
    def runs_alone(self) -> bool:
        return "task" in self.arguments and self.arguments["task"].runs_alone

    def call(self, inputs: Mapping[str, Any], attempt: Attempt | None = None) -> Any:
        given = {"attempt": attempt} if attempt else {}
        return resolve_name(self.step)(**inputs, **self.arguments, **given)


@dataclass(frozen=True)
class DatasetOutputs:
    data: str
    folds: str
    scores: list[str]
    judged: str
    """The result without the cohorts. Whatever is chosen or fitted depends on this alone."""
    result: str
    final: str
    importance: str


class Plan:
    """`jobs` are by their outputs, and each comes after those that it needs."""

    def __init__(self, config: Config, frames: Mapping[str | None, Any] | None = None) -> None:
        """The library gives `frames`: each cohort's by its name, and the table's under None."""
        _require_few_enough_fits(config)
        self.config, self._frames, self._in_python = config, frames or {}, frames is not None
        self.jobs: dict[str, Job] = {}
        self.saved_models: list[str] = []
        """Where each model would be saved. It is reused when only the other models change."""
        self.trials: list[str] = []
        """The same for each model's scores on harder splits, and for its columns' importance."""
        self.tables: list[Path] = []
        """The user's files."""
        self._estimators: dict[tuple[str, ...], str] = {}
        self.datasets = {spec.name: self._plan_dataset(spec) for spec in config.datasets}
        self.results = [planned.result for planned in self.datasets.values()]
        self.tasks = {self._plan_task(task): task for task in planned_tasks(config)}
        self.panels = [*self._plan_dataset_panels(), *self._plan_study_panels()]

    @property
    def baselines(self) -> list[str]:
        return [model.name for model in self.config.models if model.kind == "baseline"]

    def outputs_of(self, *steps: str) -> list[str]:
        return [path for path, job in self.jobs.items() if job.step in steps]

    def budget_jobs(self) -> tuple[str, dict[str, Job]]:
        """The output of the job that spends the budget, and that job after those that it needs."""
        steps = GENERATE, READ, CHECK_SETTINGS, SPLIT, CHECK
        inputs = {"data": self.outputs_of(GENERATE, READ), "folds": self.outputs_of(SPLIT)}
        inputs["checks"] = self.outputs_of(CHECK)
        given = {"config": self.config, "in_python": self._in_python}
        job = Job(CHOOSE, inputs, given, time_limits=1)
        output = self._output(paths.CHOICE, job)
        return output, {at: self.jobs[at] for at in self.outputs_of(*steps)} | {output: job}

    def _plan_dataset(self, spec: DatasetSpec) -> DatasetOutputs:
        criteria, models = Criteria.of(self.config, spec), self.config.models
        data = self._plan_reading(spec)
        cohorts = [self._plan_cohort(entry, data) for entry in spec.external]
        folds = self._plan_folds(spec, data, criteria.recipes)
        shared = {"data": data, "folds": folds}
        race, may_leave = self._plan_race(criteria, shared)
        scores = [
            self._plan_scores(
                criteria, recipe, model.insist, shared, race if model.name in may_leave else {}
            )
            for recipe, model in zip(criteria.recipes, models, strict=True)
        ]
        checks = self._add(paths.CHECKS, Job(CHECK, shared, {"metric": criteria.metric}), folds)
        table = self.jobs[data].arguments.get("table")
        content = table.content if table and spec.path else None
        inputs: Inputs = {**shared, **race, "scores": scores, "checks": checks}
        job = Job(JUDGE, inputs, {"criteria": criteria, "content": content})
        judged = result = self._add(paths.RESULT, job, folds)
        if table:
            result = self._plan_retrials(criteria, shared, judged, scores)
        final = self._plan_final(criteria, shared, judged, scores)
        importance = self._plan_importance(criteria, shared, judged, scores)
        if cohorts:
            inputs = {"data": data, "cohorts": cohorts}
            result = self._plan_validation(criteria, spec.external, inputs, folds, result, scores)
        return DatasetOutputs(data, folds, scores, judged, result, final, importance)

    def _plan_reading(self, spec: DatasetSpec) -> str:
        job = Job(GENERATE, {}, {"reading": spec.reading, "seed": self.config.seed}, spec.name)
        if not spec.generator:
            # Only folds that the user lays down decide whether subjects can be kept together.
            resampling = self.config.resampling_of(spec)
            blocks = resampling if resampling.method in ("time", "predefined") else Resampling()
            table = self._table(spec.name, spec.path, None)
            given = {"table": table, "reading": spec.reading, "resampling": blocks}
            job = Job(READ, {}, given, spec.name)
        return self._add(paths.DATASET, job, label=spec.name)

    def _plan_cohort(self, entry: Cohort, data: str) -> str:
        own = {name: getattr(entry, name) for name in entry.model_fields_set - {"name", "path"}}
        given = {"table": self._table(entry.name, entry.path, entry.name), "settings": own}
        return self._add(paths.COHORT, Job(READ_COHORT, {"data": data}, given), data)

    def _table(self, name: str, path: str | None, frame: str | None) -> Table:
        self.tables += [Path(path)] if path else []
        return Table.of(name, Path(path) if path else self._frames[frame])

    def _plan_folds(self, spec: DatasetSpec, data: str, recipes: Sequence[Recipe]) -> str:
        given: dict[str, Any] = {"recipes": recipes, "positive": spec.positive}
        given |= {"surface_features": spec.surface_features, "subgroups": spec.subgroups}
        given["categorical"] = spec.categorical
        checked = self._add(paths.SETTINGS, Job(CHECK_SETTINGS, {"data": data}, given), data)
        resampling = self.config.resampling_of(spec)
        given = {"resampling": resampling, "seed": self.config.seed}
        job = Job(SPLIT, {"data": data}, given, after=[checked])
        return self._add(paths.FOLDS, job, data, label=resampling.method)

    def _plan_race(
        self, criteria: Criteria, shared: dict[str, str]
    ) -> tuple[dict[str, str], list[str]]:
        """The race as an input, if there is one, and the models that may leave it."""
        entrants = [recipe for recipe in criteria.recipes if kind_of(recipe.model).learns]
        members = {member.model.name for recipe in entrants for member in recipe.members}
        # An ensemble fits its members anyway, and a model with its own columns asks a question.
        may_leave = [
            recipe.model.name
            for recipe in entrants
            if not (recipe.members or recipe.model.features)
            and recipe.model.name not in (criteria.final_model, *members)
        ]
        if not (self.config.race and may_leave):
            return {}, []
        given = {"entrants": entrants, "may_leave": may_leave, "positive": criteria.positive}
        job = Job(RACE, shared, given | {"metric": criteria.metric, "margin": criteria.margin})
        fits = 2 * sum(map(_time_limits, entrants))  # All samples together are less than a fold.
        return {"race": self._add(paths.RACE, job, shared["folds"], fits)}, may_leave

    def _plan_scores(
        self,
        criteria: Criteria,
        recipe: Recipe,
        insist: bool,
        shared: dict[str, str],
        race: dict[str, str],
    ) -> str:
        name, per_job = recipe.model.name, self.config.folds_per_job
        jobs = math.ceil(_splits(criteria.resampling) / per_job)
        job = Job(FIT, shared, {"recipe": recipe, "insist": insist}, criteria.dataset)
        # All folds share one key. The two numbers that tell their jobs apart are in the name.
        pattern, fits = self._output(paths.FITS, job, shared["folds"], name), []
        for number in range(jobs):
            share = {"job": number, "jobs": jobs}
            fits.append(pattern.format(**share))
            self.jobs[fits[-1]] = replace(
                job,
                arguments={**job.arguments, **share},
                time_limits=per_job * _time_limits(recipe),
                race=race.get("race"),
            )
        given = {"name": name, "positive": criteria.positive, "seed": recipe.seed}
        return self._add(paths.SCORES, Job(SCORE, {**shared, **race, "fits": fits}, given), fits[0])

    def _plan_retrials(
        self, criteria: Criteria, shared: dict[str, str], judged: str, scores: list[str]
    ) -> str:
        """As with the final fit, each model has files that may stay unmade."""
        recipes, stored = criteria.recipes, {}
        for recipe, beside in zip(recipes, scores, strict=True):
            given: dict[str, Any] = {"recipe": recipe, "positive": criteria.positive}
            pattern = self._output(paths.TRIAL, Job(RETRIALS, shared, given), beside)
            stored[recipe.model.name] = [pattern.format(job=number) for number in range(TRIALS)]
            self.trials += stored[recipe.model.name]
        given = {"recipes": recipes, "named": criteria.final_model, "positive": criteria.positive}
        given |= {"reading": criteria.reading, "stored": stored}
        job = Job(RETRIALS, {**shared, "result": judged}, given)
        fits = _splits(criteria.resampling) + TRIALS * MOST_FITS_OF_A_TRIAL
        return self._add(paths.RETRIALS, job, shared["folds"], _time_limits(*recipes) * fits)

    def _plan_final(
        self, criteria: Criteria, shared: dict[str, str], judged: str, scores: list[str]
    ) -> str:
        """Only the verdict tells which model is fitted, so each has a file that may stay unmade."""
        recipes, saved = _on_all_rows(criteria), {}
        for recipe, beside in zip(recipes, scores, strict=True):
            given: dict[str, Any] = {"recipe": recipe, "dataset": criteria.dataset}
            job = Job(FIT_ON_ALL_ROWS, shared, given)
            saved[recipe.model.name] = self._output(paths.SAVED, job, beside)
        self.saved_models += saved.values()
        given = {"recipes": recipes, "named": criteria.final_model, "saved": saved}
        job = Job(REFIT, {**shared, "result": judged}, given)
        return self._add(paths.FINAL, job, judged, _time_limits(*recipes))

    def _plan_importance(
        self, criteria: Criteria, shared: dict[str, str], judged: str, scores: list[str]
    ) -> str:
        recipes, stored = criteria.recipes, {}
        for recipe, beside in zip(recipes, scores, strict=True):
            job = Job(IMPORTANCE, shared, {"recipe": recipe})
            stored[recipe.model.name] = self._output(paths.OWN_IMPORTANCE, job, beside)
        self.trials += stored.values()
        given = {"recipes": recipes, "named": criteria.final_model, "stored": stored}
        job = Job(IMPORTANCE, {**shared, "result": judged}, given)
        return self._add(
            paths.IMPORTANCE, job, judged, MOST_FITS_OF_A_TRIAL * _time_limits(*recipes)
        )

    def _plan_validation(
        self,
        criteria: Criteria,
        entries: Sequence[Cohort],
        inputs: Inputs,
        folds: str,
        result: str,
        scores: list[str],
    ) -> str:
        recipes, tested = _on_all_rows(criteria), []
        for recipe, model, beside in zip(recipes, self.config.models, scores, strict=True):
            given = {"recipe": recipe, "insist": model.insist}
            job = Job(FIT_FOR_COHORTS, {**inputs, "folds": folds}, given)
            tested.append(self._add(paths.EXTERNAL, job, beside, _time_limits(recipe)))
        shown = [entry.model_copy(update={"path": Path(entry.path).name}) for entry in entries]
        inputs = {**inputs, "result": result, "tested": tested}
        job = Job(JUDGE_COHORTS, inputs, {"entries": shown, "criteria": criteria})
        return self._add(paths.RESULT, job, result)

    def _plan_task(self, task: Task) -> str:
        inputs = {}
        if task.dataset:
            planned = self.datasets[task.dataset]
            inputs = {"data": planned.data, "folds": planned.folds}
            inputs |= {"result": planned.judged} if task.awaits_verdict else {}
        label = "_".join(filter(None, [task.study, task.dataset, task.model]))
        allowed = _time_limits(task.recipe) if task.recipe else 1
        job = Job(STUDY, inputs, {"task": task}, task.dataset)
        return self._add(paths.FINDINGS, job, time_limits=allowed, label=label)

    def _plan_dataset_panels(self) -> list[str]:
        panels = []
        for spec, (name, planned) in zip(self.config.datasets, self.datasets.items(), strict=True):
            inputs: Inputs = {"result": planned.result, "scores": planned.scores}
            given = {
                "settings": PanelSettings.of(self.config, [name]),
                "in_python": self._in_python,
            }
            for part in drawn_parts(spec):
                job = Job(DRAW_DATASET, inputs, {**given, "part": part}, name)
                panels.append(self._add(paths.PANEL, job, label=f"{part}_{name}"))
            inputs = {"result": planned.judged, "final": planned.final}
            job = Job(DRAW_EFFECTS, {**inputs, "importance": planned.importance}, given, name)
            panels.append(self._add(paths.PANEL, job, label=f"effects_{name}"))
        if len(self.datasets) > 1:
            given = {"settings": PanelSettings.of(self.config)}
            job = Job(DRAW_RANKS, {"results": self.results}, given)
            panels.append(self._add(paths.PANEL, job, label="ranks"))
        return panels

    def _plan_study_panels(self) -> list[str]:
        panels = []
        for study, drawn in by_panel((task, path) for path, task in self.tasks.items()):
            tasks, findings = [task for task, _ in drawn], [path for _, path in drawn]
            studied = {task.dataset for task in tasks}
            results = [planned.judged for name, planned in self.datasets.items() if name in studied]
            settings = PanelSettings.of(self.config, studied)
            given = {"settings": settings, "tasks": tasks, "figures": STUDIES[study].draw}
            job = Job(DRAW_STUDY, {"findings": findings, "results": results}, given)
            panels.append(self._add(paths.PANEL, job, label=study))
        return panels

    def _add(
        self, pattern: str, job: Job, beside: str = "", time_limits: float = 0, label: str = ""
    ) -> str:
        output = self._output(pattern, job, beside, label)
        dataset = self.jobs[beside].dataset if beside else job.dataset
        self.jobs[output] = replace(job, dataset=dataset, time_limits=time_limits)
        return output

    def _output(self, pattern: str, job: Job, beside: str = "", label: str = "") -> str:
        """It lies in the folders of `beside`, and the wildcard that they leave open is its key."""
        # What lasts for one call cannot be outdated by an edit.
        code = None if self._in_python else self._code(job, outputs.FORMATS[pattern])
        own = key_of(job, code, label)
        folders = zip(("dataset", "split", "model"), Path(beside).parts[2:-1], strict=False)
        names = defaultdict(lambda: own, folders, job="{job}", jobs="{jobs}")
        return pattern.format_map(names)

    def _code(self, job: Job, form: str) -> tuple[str, list[str]]:
        """The digests of what the job can run: samefold's code, and its estimators'."""
        table, task = job.arguments.get("table"), job.arguments.get("task")
        recipe = task.recipe if task else job.arguments.get("recipe")
        reader = table and format_of(table.source).reader
        unused = [other.reader for other in FORMATS.values() if other.reader != reader]
        if recipe and not task and not recipe.is_tuned:  # So a new metric repeats no such fit.
            unused.append("samefold.evaluation.cross_validation:search_scoring")
        called = task.function if task else job.arguments.get("figures")
        ours = code_digest(*filter(None, [job.step, form, called]), without=tuple(unused))
        fitted = [recipe] if recipe else job.arguments.get("entrants", ())
        return ours, list(map(self._estimator_code, fitted))

    def _estimator_code(self, recipe: Recipe) -> str:
        kinds = (kind_of(each.model).estimator for each in (recipe, *recipe.members))
        imported = (*kinds, *estimator_paths(recipe.model_dump()))
        if imported not in self._estimators:
            self._estimators[imported] = imported_code_digest(imported)
        return self._estimators[imported]


def key_of(job: Job, code: object, label: str = "") -> str:
    """The one place where a key is made. A `label` makes it readable."""
    return key(label, job, code) if label else digest(job, code)


def _on_all_rows(criteria: Criteria) -> list[Recipe]:
    """A fold's fit leaves the positive class to scoring. These must know it themselves."""
    return [at.model_copy(update={"positive": criteria.positive}) for at in criteria.recipes]


def _time_limits(*recipes: Recipe) -> float:
    return max(recipe.seconds_allowed(1) for recipe in recipes)


def _splits(resampling: Resampling) -> int:
    if resampling.method in ("leave_one_out", "predefined"):
        return JOBS_FOR_UNKNOWN_FOLDS
    return resampling.repeats * (1 if resampling.method == "holdout" else resampling.folds)


def _require_few_enough_fits(config: Config) -> None:
    splits = sum(_splits(config.resampling_of(spec)) for spec in config.datasets)
    if (fits := splits * len(config.models)) > MOST_FITS:
        raise UserError(
            f"This comparison needs {fits:,} fits, and the limit is {MOST_FITS:,}. "
            "Lower `folds` or `repeats` under `resampling`, or compare fewer models."
        )
