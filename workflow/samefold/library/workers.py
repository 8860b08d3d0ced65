"""Run jobs in other processes, so that one whose process dies or hangs stops only its own model."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing import TimeoutError as WorkerTimeout
from pickle import PicklingError
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from samefold.library.forking import forked_results
from samefold.messages import KILLED, UserError, past_time_limit, reason_for

T = TypeVar("T")
EVERY_CORE = (None, -1, "all")
Job = tuple[str | None, Callable[..., Any]]
"""A model's name, and a function. Called with `crash=reason`, it only records that failure."""


@dataclass(frozen=True)
class Workers:
    cores: int | str | None
    shows_progress: bool
    may_fork: bool = False
    """See `is_safe_to_fork`."""

    def __post_init__(self) -> None:
        if self.cores not in EVERY_CORE and not (isinstance(self.cores, int) and self.cores > 0):
            raise UserError(f"`cores` is a whole number from 1, and it is {self.cores!r}.")

    def run(
        self,
        title: str,
        jobs: Sequence[Job],
        time_limit: float | None = None,
        allowed: Mapping[str, float] | None = None,
    ) -> list[Any]:
        """`allowed` are each model's seconds on the second try, as an ensemble needs more."""
        if not jobs:
            return []
        done: dict[int, Any] = {}
        # The models take turns, so that the mean time so far forecasts the rest.
        turns: dict[str | None, Iterator[int]] = defaultdict(count)
        in_turns = sorted(range(len(jobs)), key=lambda number: next(turns[jobs[number][0]]))
        is_hidden = not self.shows_progress
        with tqdm(desc=title, total=len(jobs), unit="job", smoothing=0, disable=is_hidden) as bar:

            def attempt(numbers: list[int], seconds: float | None) -> str | None:
                calls = [partial(_numbered, number, jobs[number][1]) for number in numbers]
                try:
                    for number, value in self._results(calls, seconds):
                        done[number] = value
                        bar.update()
                except WorkerTimeout:
                    return past_time_limit(time_limit or 0)
                except PicklingError as error:
                    return f"{reason_for(error)} With `cores=1` nothing is pickled."
                except BrokenProcessPool as error:
                    return KILLED if "terminated" in str(error) else reason_for(error)
                return None

            def left(model: str | None) -> list[int]:
                return [at for at, job in enumerate(jobs) if job[0] == model and at not in done]

            # All workers end together, so only a second try tells which model was at fault.
            if attempt(in_turns, time_limit):
                for model in dict.fromkeys(name for name, _ in jobs):
                    seconds = (allowed or {}).get(str(model), time_limit)
                    if left(model) and (crash := attempt(left(model), seconds)):
                        bar.update(len(failed := left(model)))
                        done |= {number: jobs[number][1](crash=crash) for number in failed}
        return [done[number] for number in range(len(jobs))]

    def each(self, calls: Sequence[Callable[[], T]]) -> list[T]:
        """For brief work of samefold's own, which is not worth sending to a new interpreter."""
        if not self.may_fork:
            return [call() for call in calls]
        done = dict(self._results([partial(_numbered, *item) for item in enumerate(calls)], None))
        return [done[number] for number in range(len(calls))]

    def _results(self, calls: Sequence[Callable[[], T]], time_limit: float | None) -> Iterable[T]:
        cores = self.cores if isinstance(self.cores, int) and self.cores > 0 else cpu_count()
        if cores == 1:
            return (call() for call in calls)
        if self.may_fork:
            return forked_results(calls, cores, time_limit)
        with parallel_config("loky", inner_max_num_threads=1):
            # Starting a worker takes seconds, which must not count towards a fit's limit.
            Parallel(cores)(delayed(_import_the_steps)() for _ in range(cores))
            parallel = Parallel(
                cores, return_as="generator_unordered", timeout=time_limit, batch_size=1
            )
        results: Iterable[T] = parallel(delayed(call)() for call in calls)
        return results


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


def _import_the_steps() -> None:
    import samefold.steps.train  # noqa: F401


def _numbered(number: int, function: Callable[[], Any]) -> tuple[int, Any]:
    return number, function()
