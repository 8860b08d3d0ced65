"""What the rules look up about a job: its inputs, its resources, and whether it must run again."""

import math
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from time import time_ns
from typing import Any

from snakemake.io import ancient

from samefold.engine.plan import Job
from samefold.steps import paths

STARTING_MINUTES = 10
# Their names say what they hold, so new dates, as after a copy, cause no refit.
TIMELESS = ("dataset.parquet", "folds.parquet", "cohort_")
CLOCK = ".snakemake/samefold-clock"
"""An input of every job. It is newer than any output, and ancient unless the job must run again.
That repeats a job without deleting anything, so a dry run shows it and changes nothing."""


class Lookup:
    def __init__(self, jobs: Mapping[str, Job], again: Collection[str], time_limit: float) -> None:
        self._jobs, self._again, self._time_limit = jobs, again, time_limit
        if again or not Path(CLOCK).exists():
            Path(CLOCK).parent.mkdir(exist_ok=True)
            Path(CLOCK).write_text(str(time_ns()))

    def inputs(self, pattern: str) -> Callable[[Any], dict[str, Any]]:
        """An input function for the rule whose output is `pattern`."""

        def inputs(wildcards: Any) -> dict[str, Any]:
            output = pattern.format(**wildcards)
            named = {name: _dated(files) for name, files in self._jobs[output].inputs.items()}
            return named | {"clock": self.clock(output)}

        return inputs

    def clock(self, *outputs: str) -> Any:
        return CLOCK if any(output in self._again for output in outputs) else ancient(CLOCK)

    def minutes(self, pattern: str, fits: int = 1) -> Callable[[Any], int]:
        """For a cluster's queue: enough that `time_limit` ends a fit before the cluster does."""

        def minutes(wildcards: Any) -> int:
            given, limit = self._jobs[pattern.format(**wildcards)].arguments, self._time_limit
            recipes = given.get("recipes") or [given.get("recipe") or given["task"].recipe]
            seconds = max(recipe.seconds_allowed(limit) if recipe else limit for recipe in recipes)
            return math.ceil(fits * seconds / 60) + STARTING_MINUTES

        return minutes

    def megabytes_to_read(self, wildcards: Any) -> int:
        """The table is no input of its rule, as Snakemake takes braces in a name for wildcards."""
        return _megabytes(self._argument(paths.DATASET, wildcards, "spec").path)

    def megabytes_to_read_cohort(self, wildcards: Any) -> int:
        return _megabytes(self._argument(paths.COHORT, wildcards, "entry").path)

    def runs_alone(self, wildcards: Any) -> bool:
        return bool(self._argument(paths.FINDINGS, wildcards, "task").runs_alone)

    def _argument(self, pattern: str, wildcards: Any, name: str) -> Any:
        return self._jobs[pattern.format(**wildcards)].arguments[name]


def _megabytes(table: str | None) -> int:
    return 2000 + (30 * Path(table).stat().st_size // 2**20 if table else 0)


def _dated(files: str | list[str]) -> Any:
    if isinstance(files, list):
        return [_dated(file) for file in files]
    return ancient(files) if Path(files).name.startswith(TIMELESS) else files
