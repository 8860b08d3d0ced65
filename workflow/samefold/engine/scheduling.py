"""Which job goes first, and how Snakemake is spared work that has no effect."""

import gc
from collections.abc import Callable, Mapping
from heapq import nlargest
from typing import Any

from samefold.engine.plan import Job
from samefold.models.catalogue import kind_of
from samefold.models.recipe import Recipe

UNLIMITED = 100_000
"""Jobs a second, as profiles/default asks for."""


def streamline(workflow: Any) -> None:
    # What has been built so far lives to the end, so the collector need not go through it again.
    gc.freeze()
    _lift_rate_limit(workflow.scheduler)
    if workflow.local_exec and workflow.scheduler.subsample:
        _shortlist(workflow.scheduler, workflow.dag)


def _lift_rate_limit(scheduler: Any) -> None:
    """No flag switches the limit off. While there is one, each round of scheduling sets a timer
    for another round, so the rounds multiply until they take a whole core."""
    limiter = getattr(scheduler, "job_rate_limiter", None)
    if limiter is not None and limiter.max_jobs >= UNLIMITED * limiter.timespan:
        scheduler.job_rate_limiter = None


def _shortlist(scheduler: Any, dag: Any) -> None:
    """Weighing a job means looking at its files and computing its resources anew, in each round.
    Snakemake would weigh a random sample. The most urgent few are cheaper, and keep the order."""
    select, scheduler.subsample = scheduler.job_selector, None

    def select_the_most_urgent(ready: set[Any]) -> Any:
        chosen = select(nlargest(scheduler.resources["_cores"], ready, key=dag.priority))
        # The others may fit where these do not, for their threads or a user's resources.
        return chosen or (select(ready) if scheduler.resources["_cores"] else [])

    scheduler.job_selector = select_the_most_urgent


class Urgency:
    """Priorities for the rules that fit models. The quick steps after a fit have 50 and more."""

    def __init__(self, jobs: Mapping[str, Job]) -> None:
        self._jobs = jobs
        tasks = ((path, job.arguments.get("task")) for path, job in [*jobs.items()][::-1])
        self._first_tasks = set({task.function: path for path, task in tasks if task}.values())

    def __call__(self, pattern: str) -> Callable[[Any], float]:
        return lambda wildcards: self.of(pattern.format(**wildcards))

    def of(self, output: str) -> float:
        """One job of each kind goes first, to tell how long the run will take. Then come the slow
        models, so that no core is left to finish one alone."""
        given = self._jobs[output].arguments
        if task := given.get("task"):
            if task.runs_alone:
                return -1
            return (30 if output in self._first_tasks else 10) + _slowness(task.recipe)
        return (40 if given["job"] == 0 else 20) + _slowness(given["recipe"])


def _slowness(recipe: Recipe | None) -> float:
    """From 0 to 1. A task without a model of its own may fit them all."""
    if recipe is None:
        return 1
    return (min(kind_of(recipe.model).complexity, 20) + 20 * bool(recipe.model.tune)) / 40
