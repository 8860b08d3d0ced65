"""Run a plan's jobs with their values in memory. Nothing outlasts the call."""

import random
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from samefold.engine import plan
from samefold.engine.plan import Job
from samefold.engine.workers import Pool, attempted
from samefold.evaluation.race import is_raced
from samefold.messages import UserError
from samefold.steps import studies, train
from samefold.steps.attempt import Attempt
from samefold.steps.shelf import Shelf

EVERY_CORE = (None, -1, "all")
TITLES = {plan.FIT: "Fitting", plan.FIT_FOR_COHORTS: "Cohorts", plan.STUDY: "Studies"}
LARGE_INPUTS = ("data", "folds")


class Driver:
    def __init__(
        self, cores: Any, shows_progress: bool, time_limit: float, deadline: float = inf
    ) -> None:
        if cores not in EVERY_CORE and not (isinstance(cores, int) and cores > 0):
            raise UserError(f"`cores` is a whole number from 1, and it is {cores!r}.")
        self._cores: int = cpu_count() if cores in EVERY_CORE else cores
        self._is_silent, self._time_limit = not shows_progress, time_limit
        self._pool, self._values = Pool(), dict[str, Any]()
        self._shelf = TemporaryDirectory(prefix="samefold-")
        self._threads, self._deadline = ThreadPoolExecutor(self._cores), deadline

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.stop()
        self._threads.shutdown(cancel_futures=True)
        self._pool.close()
        self._shelf.cleanup()
        train.MEMORY.clear()
        studies.MEMORY.clear()

    def run(self, jobs: Mapping[str, Job]) -> dict[str, Any]:
        """Each job's value by its output. One step's jobs run at a time, and none runs twice."""
        waiting = {output: job for output, job in jobs.items() if output not in self._values}
        if self._cores > 1:  # The imports overlap with reading the table.
            self._pool.warm_up(min(self._cores, sum(job.step == plan.FIT for job in jobs.values())))
        while waiting:
            self._run_together({at: waiting.pop(at) for at in self._next(waiting)})
        return self._values

    def _next(self, waiting: Mapping[str, Job]) -> list[str]:
        """The first job, whose inputs come before it in the plan, and those like it."""
        first = next(iter(waiting.values()))
        steps = {first.step}
        # The models that cannot leave the race need not wait for it.
        if first.step == plan.RACE and is_raced(self._values[str(first.inputs["data"])]):
            steps.add(plan.FIT)
        if first.step == plan.REFIT:
            steps.add(plan.IMPORTANCE)
        return [
            output
            for output, job in waiting.items()
            if job.step in steps and job.runs_alone == first.runs_alone and self._can_run(job)
        ]

    def _can_run(self, job: Job) -> bool:
        inputs = ([at] if isinstance(at, str) else at for at in _needs(job).values())
        return all(output in self._values for each in (*inputs, job.after) for output in each)

    def _run_together(self, jobs: dict[str, Job]) -> None:
        first = next(iter(jobs.values()))
        outputs = sorted(jobs, key=lambda output: _turn(jobs[output]))

        def run(output: str, where: Callable[[Job, dict[str, Any]], Any]) -> tuple[str, Any]:
            return output, where(jobs[output], inputs_of(jobs[output], self._values))

        is_quick = first.step == plan.CHOOSE or not (first.time_limits or first.step == plan.SCORE)
        if self._cores == 1 or is_quick:
            done = (run(output, self._here) for output in outputs)
        elif first.runs_alone:
            done = (run(output, self._in_a_worker) for output in outputs)
        else:
            futures = [self._threads.submit(run, output, self._in_a_worker) for output in outputs]
            done = (future.result() for future in as_completed(futures))
        title = TITLES.get(first.step) if first.step != plan.RACE else "Racing" * (len(jobs) > 1)
        is_hidden = self._is_silent or not title
        with tqdm(desc=title, total=len(jobs), unit="job", smoothing=0, disable=is_hidden) as bar:
            for output, value in done:
                self._values[output] = value
                bar.update()

    def _here(self, job: Job, inputs: dict[str, Any]) -> Any:
        return job.call(inputs, self._attempt(job) if job.time_limits else None)

    def _attempt(self, job: Job) -> Attempt:
        return Attempt(
            self._time_limit,
            shelf=Shelf(Path(self._shelf.name)),
            threads=self._cores if job.step in (plan.REFIT, plan.CHOOSE) else 1,
            deadline=self._deadline if job.step in (plan.STUDY, plan.CHOOSE) else inf,
        )

    def _in_a_worker(self, job: Job, inputs: dict[str, Any]) -> Any:
        if "recipes" in job.arguments:  # Another model may be one that cannot be pickled.
            final = inputs["result"].final_model(job.arguments["named"])
            own = [recipe for recipe in job.arguments["recipes"] if recipe.model.name == final]
            job = replace(job, arguments={**job.arguments, "recipes": own})
        large = {name: value for name, value in inputs.items() if name in LARGE_INPUTS}
        small = {name: value for name, value in inputs.items() if name not in large}

        def run(attempt: Attempt | None) -> Any:
            return self._pool.call(partial(_call, job, small, attempt), large)

        if not job.time_limits:
            return run(None)
        return attempted(run, partial(job.call, inputs), self._attempt(job))


def inputs_of(job: Job, values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: values[outputs] if isinstance(outputs, str) else [values[at] for at in outputs]
        for name, outputs in _needs(job).items()
    }


def _needs(job: Job) -> plan.Inputs:
    return {**job.inputs, "race": job.race} if job.race else job.inputs


def _turn(job: Job) -> tuple[int, bool]:
    """The models take turns, so that the mean time so far forecasts the rest.

    An ensemble leads, as it takes longest and leaves its fits to its members.
    """
    if job.step != plan.FIT:
        return -1, False
    return job.arguments["job"], not job.arguments["recipe"].members


@contextmanager
def as_in_a_worker() -> Iterator[None]:
    """One thread, on which a sum's last digit depends. The user's random state is kept."""
    states = random.getstate(), np.random.get_state()
    try:
        with threadpool_limits(1):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def _call(job: Job, small: dict[str, Any], attempt: Attempt | None, **large: Any) -> Any:
    return job.call(small | large, attempt)
