"""Every job of a comparison: its file, its step, its inputs and the settings that it is given.

A job's file is named by a digest of its own settings, its code and its libraries, and lies in
the folder of what it is made from. So a change reaches exactly the jobs that depend on it.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from samefold.config import Cohort, Config, DatasetSpec, ModelSpec, Resampling
from samefold.datasets.formats import FORMATS, format_of
from samefold.datasets.limits import check_file_size
from samefold.engine.own_code import code_digest
from samefold.engine.user_code import estimator_paths, imported_code_digest
from samefold.messages import UserError
from samefold.models.catalogue import kind_of
from samefold.models.recipe import Recipe
from samefold.report.parts import DRAWN_PARTS
from samefold.steps import paths
from samefold.steps.digests import content_digest, digest, key
from samefold.studies.catalogue import STUDIES, planned_tasks
from samefold.studies.grouping import by_panel
from samefold.studies.task import Task, is_demonstration

MOST_FITS = 100_000
# The number of folds is then known only from the table, so each job takes every n-th.
JOBS_FOR_UNKNOWN_FOLDS = 10
NOT_ABOUT_READING = {
    *("path", "positive", "resampling", "operating_point", "costs", "final_model"),
    *("surface_features", "subgroups", "external"),
}
READERS = tuple(form.reader for form in FORMATS.values())

GENERATE = "samefold.steps.data:generate"
READ = "samefold.steps.data:read"
SPLIT = "samefold.steps.data:split"
CHECK = "samefold.steps.data:check"
FIT = "samefold.steps.train:fit"
SCORE = "samefold.steps.score:score"
JUDGE = "samefold.steps.score:judge"
WITHOUT_LEAKS = "samefold.steps.without_leaks:rescore"
READ_COHORT = "samefold.steps.external:read"
FIT_FOR_COHORTS = "samefold.steps.external:fit"
JUDGE_COHORTS = "samefold.steps.external:judge"
REFIT = "samefold.steps.final:refit"
STUDY = "samefold.steps.studies:run_task"
DRAW = "samefold.steps.draw:draw"

Inputs = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Job:
    step: str
    inputs: Inputs
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class DatasetFiles:
    dataset: str
    folds: str
    scores: list[str]
    judged: str
    """The result without the cohorts. Whatever is chosen or fitted depends on this alone."""
    result: str
    final: str


@dataclass(frozen=True)
class ModelFiles:
    scores: str
    saved: str
    tested: str | None
    """Its predictions for the cohorts, if there are any."""


class Plan:
    def __init__(self, config: Config) -> None:
        _require_few_enough_fits(config)
        self.config = config
        self.jobs: dict[str, Job] = {}
        self.saved_models: list[str] = []
        """Where each model would be saved. It is reused when only the other models change."""
        self.tables: list[Path] = []
        """The user's files."""
        self._estimators: dict[tuple[str, ...], str] = {}
        self.datasets = {spec.name: self._plan_dataset(spec) for spec in config.datasets}
        self.results = [files.result for files in self.datasets.values()]
        self.tasks = {self._plan_task(task): task for task in planned_tasks(config)}
        self.panels = [*self._plan_dataset_panels(), *self._plan_study_panels()]

    @property
    def most_splits(self) -> int:
        return max(_splits(self.config.resampling_of(spec)) for spec in self.config.datasets)

    def outputs_of(self, *steps: str) -> list[str]:
        return [path for path, job in self.jobs.items() if job.step in steps]

    def _add(self, path: str, step: str, inputs: Inputs, **arguments: Any) -> str:
        self.jobs[path] = Job(step, inputs, arguments)
        return path

    def _plan_dataset(self, spec: DatasetSpec) -> DatasetFiles:
        config, resampling = self.config, self.config.resampling_of(spec)
        given = {"spec": spec, "resampling": resampling, "seed": config.seed}
        content = self._content(spec.path) if spec.path else None
        names = {
            "dataset": _dataset_key(spec, resampling, content, config.seed),
            "split": key(
                resampling.method, resampling, config.seed, code_digest(SPLIT, without=READERS)
            ),
        }
        dataset = paths.DATASET.format(**names)
        if content:
            self._add(dataset, READ, {}, spec=spec, resampling=resampling, content=content)
        else:
            self._add(dataset, GENERATE, {}, spec=spec, seed=config.seed)
        folds = self._add(paths.FOLDS.format(**names), SPLIT, {"dataset": dataset}, **given)
        shared = {"dataset": dataset, "folds": folds}
        cohorts = [self._plan_cohort(spec, entry, names) for entry in spec.external]
        models = [self._plan_model(spec, model, names, shared, cohorts) for model in config.models]
        scores, saved = [files.scores for files in models], [files.saved for files in models]
        judged = result = self._plan_verdict(spec, names, {**shared, "scores": scores}, content)
        named = config.final_model_of(spec)
        final = paths.FINAL.format(**names, choice=digest(judged, named, saved))
        recipes = [Recipe.of(config, spec, model) for model in config.models]
        inputs: Inputs = {"dataset": dataset, "result": judged}
        self._add(final, REFIT, inputs, spec=spec, recipes=recipes, files=saved, named=named)
        self.saved_models += saved
        if content:
            result = paths.WITHOUT_LEAKS.format(
                **names, key=digest(judged, code_digest(WITHOUT_LEAKS, without=READERS))
            )
            inputs = {**shared, "judged": judged}
            self._add(result, WITHOUT_LEAKS, inputs, spec=spec, recipes=recipes, named=named)
        if cohorts:
            tested = [files.tested for files in models if files.tested]
            inputs = {"dataset": dataset, "judged": result, "cohorts": cohorts, "tested": tested}
            result = self._plan_validation(spec, names, inputs)
        return DatasetFiles(dataset, folds, scores, judged, result, final)

    def _plan_verdict(
        self, spec: DatasetSpec, names: dict[str, str], inputs: Inputs, content: str | None
    ) -> str:
        config = self.config
        checks = paths.CHECKS.format(**names, checking=digest(config.metric, code_digest(CHECK)))
        data = {name: inputs[name] for name in ("dataset", "folds")}
        self._add(checks, CHECK, data, metric=config.metric)
        source = spec.path and Path(spec.path).name
        own = config.operating_point_of(spec), config.costs_of(spec), config.final_model_of(spec)
        rules = config.margin, config.tuning, own, spec.subgroups
        judging = digest(
            inputs["scores"], checks, rules, source, code_digest(JUDGE, without=READERS)
        )
        result = paths.RESULT.format(**names, judging=judging)
        inputs = {**inputs, "checks": checks}
        return self._add(result, JUDGE, inputs, config=config, spec=spec, content=content)

    def _plan_validation(self, spec: DatasetSpec, names: dict[str, str], inputs: Inputs) -> str:
        called = [(entry.name, Path(entry.path).name) for entry in spec.external]
        judging = digest(inputs, called, code_digest(JUDGE_COHORTS, without=READERS))
        result = paths.RESULT.format(**names, judging=judging)
        return self._add(result, JUDGE_COHORTS, inputs, config=self.config, spec=spec)

    def _content(self, path: str) -> str:
        self.tables.append(Path(path))
        check_file_size(Path(path))
        return content_digest(Path(path))

    def _plan_cohort(self, spec: DatasetSpec, entry: Cohort, names: dict[str, str]) -> str:
        content = self._content(entry.path)
        settings = entry.model_dump(exclude={"name", "path"}, exclude_unset=True)
        code = code_digest(READ_COHORT, without=_other_readers(entry.path))
        cohort = paths.COHORT.format(**names, reading=digest(settings, content, code))
        inputs = {"dataset": paths.DATASET.format(**names)}
        return self._add(cohort, READ_COHORT, inputs, spec=spec, entry=entry, content=content)

    def _plan_model(
        self,
        spec: DatasetSpec,
        model: ModelSpec,
        names: dict[str, str],
        shared: dict[str, str],
        cohorts: list[str],
    ) -> ModelFiles:
        config = self.config
        recipe = Recipe.of(config, spec, model)
        code = code_digest(FIT, without=_unused_by(recipe)), self._estimator_code(recipe)
        names = {**names, "model": key(model.name, recipe, model.insist, code)}
        jobs = math.ceil(_splits(config.resampling_of(spec)) / config.folds_per_job)
        given = {"recipe": recipe, "jobs": jobs, "insist": model.insist}
        fits = [
            self._add(paths.FITS.format(**names, job=job, jobs=jobs), FIT, shared, job=job, **given)
            for job in range(jobs)
        ]
        scoring = digest(spec.positive, jobs, code_digest(SCORE))
        scores = paths.SCORES.format(**names, scoring=scoring)
        self._add(scores, SCORE, {**shared, "fits": fits}, spec=spec, recipe=recipe)
        saving = digest(spec.positive, code_digest(REFIT, without=READERS))
        tested = None
        if cohorts:
            testing = code_digest(FIT_FOR_COHORTS, without=_unused_by(recipe))
            tested = paths.EXTERNAL.format(**names, key=digest(spec.positive, cohorts, testing))
            inputs: Inputs = {"dataset": shared["dataset"], "cohorts": cohorts}
            whole = recipe.model_copy(update={"positive": spec.positive})
            self._add(tested, FIT_FOR_COHORTS, inputs, recipe=whole, insist=model.insist)
        return ModelFiles(scores, paths.SAVED.format(**names, key=saving), tested)

    def _estimator_code(self, recipe: Recipe) -> str:
        kinds = (kind_of(each.model).estimator for each in (recipe, *recipe.members))
        imported = (*kinds, *estimator_paths(recipe.model_dump()))
        if imported not in self._estimators:
            self._estimators[imported] = imported_code_digest(imported)
        return self._estimators[imported]

    def _plan_task(self, task: Task) -> str:
        files = self.datasets[task.dataset] if task.dataset else None
        inputs: dict[str, str | list[str]] = {"data": [files.dataset, files.folds] if files else []}
        if files and task.awaits_verdict:
            inputs["result"] = files.judged
        name = "_".join(filter(None, [task.study, task.dataset, task.model]))
        estimator = task.recipe and self._estimator_code(task.recipe)
        code = code_digest(STUDY, task.function), estimator
        path = paths.FINDINGS.format(task=key(name, asdict(task), inputs, code))
        return self._add(path, STUDY, inputs, task=task)

    def _plan_dataset_panels(self) -> list[str]:
        panels = [
            self._plan_panel(part, name, {"results": [files.result], "scores": files.scores}, [])
            for name, files in self.datasets.items()
            for part in DRAWN_PARTS
        ]
        if len(self.datasets) > 1:
            panels.append(self._plan_panel("ranks", None, {"results": self.results}, []))
        return panels

    def _plan_study_panels(self) -> list[str]:
        panels = []
        for study, drawn in by_panel((task, path) for path, task in self.tasks.items()):
            tasks, findings = map(list, zip(*drawn, strict=True))
            studied = {task.dataset for task in tasks}
            results = [files.judged for name, files in self.datasets.items() if name in studied]
            inputs = {"findings": findings, "results": results}
            panels.append(self._plan_panel(study, None, inputs, tasks))
        return panels

    def _plan_panel(self, part: str, dataset: str | None, inputs: Inputs, tasks: list[Task]) -> str:
        config = self.config
        models = [(model.name, model.kind) for model in config.models]
        style = config.figures, models, is_demonstration(config)
        figures = STUDIES[part].draw if tasks else None
        code = code_digest(*filter(None, [DRAW, figures]))
        path = paths.PANEL.format(panel=key(f"{part}_{dataset or ''}", inputs, style, code))
        return self._add(path, DRAW, inputs, part=part, config=config, tasks=tasks, figures=figures)


def _dataset_key(spec: DatasetSpec, resampling: Resampling, content: str | None, seed: int) -> str:
    reading = spec.model_dump(exclude=NOT_ABOUT_READING)
    # Folds that the user lays down decide whether subjects and copies can be kept together.
    blocks = resampling if resampling.method in ("time", "predefined") else None
    if spec.path is None:
        return key(spec.name, reading, seed, code_digest(GENERATE))
    code = code_digest(READ, without=_other_readers(spec.path))
    return key(spec.name, reading, blocks, content, code)


def _other_readers(path: str) -> tuple[str, ...]:
    reader = format_of(Path(path)).reader
    return tuple(other for other in READERS if other != reader)


def _unused_by(recipe: Recipe) -> tuple[str, ...]:
    """Only a search knows the metrics, so a new one repeats no other fit."""
    return () if recipe.is_tuned else ("samefold.evaluation.cross_validation:search_scoring",)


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
