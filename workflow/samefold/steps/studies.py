"""Run one task of a study. A task that fails leaves a note in the report, and stops nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from time import time

import pandas as pd

from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.results import DatasetResult
from samefold.evaluation.tables import with_names
from samefold.messages import reason_for
from samefold.models.preprocessing import Memory
from samefold.steps import store
from samefold.steps.files import mark_failure, read_json
from samefold.steps.time_limits import ending_after
from samefold.studies.context import Findings, TaskContext
from samefold.studies.task import Task

# Every model meets the same rows, so a worker keeps their preprocessing for its next task.
MEMORY = Memory(most_results=3000)
MOST_CELLS_KEPT = 10_000_000


def run_task(
    data: list[Path],
    findings: Path,
    task: Task,
    time_limit: float,
    crash: str | None = None,
    result: Path | None = None,
) -> None:
    so_far = findings.with_suffix(".partial")

    def load() -> tuple[Dataset, Folds]:
        dataset, folds = data
        return store.read_dataset(dataset), store.read_folds(folds)

    if crash is None:
        so_far.unlink(missing_ok=True)
    keep = partial(store.write_findings, so_far)
    judged = read_json(result, DatasetResult) if result else None
    context = TaskContext(task, load, keep, ending_after, time_limit, judged, MEMORY)
    began = time()
    found, failure = attempt_task(context, crash)
    if failure and so_far.exists():
        found = replace(store.read_findings(so_far), failure=failure)
    mark_failure(findings, failure is not None, time_limit)
    store.write_findings(findings, replace(found, facts=found.facts | {"ran": [began, time()]}))
    so_far.unlink(missing_ok=True)
    sizes = [matrix.size for matrix, *_ in MEMORY.results.values()]
    if sum(sizes) > MOST_CELLS_KEPT or len(sizes) >= MEMORY.most_results:
        MEMORY.results.clear()


def attempt_task(context: TaskContext, crash: str | None = None) -> tuple[Findings, str | None]:
    """The findings, and why the task did not end, if it did not."""
    if not (failure := crash):
        function = resolve_name(context.task.function)
        try:
            with context.within(context.time_limit):
                return function(context), None
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            failure = reason_for(error)
    return Findings(failure=failure), failure


def study_tables(findings: Sequence[tuple[Task, Findings]]) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for task, found in findings:
        for name, frame in found.tables.items():
            named = with_names(frame, dataset=task.dataset, model=task.model)
            parts.setdefault(name, []).append(named)
    return {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
