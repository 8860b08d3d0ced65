"""How long the waiting jobs will take, judged by the finished jobs that are most like them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean

from samefold.engine.plan import FIT, FIT_FOR_COHORTS, REFIT, Job

GUESSED_SECONDS = 0.5
"""For a kind of job of which none has finished."""
GUESSED_FITS, MOST_GUESSED_SECONDS = 5, 10
"""The same for a study's task, which fits its model a few times, on a sample if need be."""


@dataclass(frozen=True)
class Work:
    """Jobs with equal work take about equally long."""

    kind: str
    dataset: str | None = None
    model: str | None = None
    takes_all_cores: bool = False

    @classmethod
    def of(cls, job: Job) -> "Work":
        if task := job.arguments.get("task"):
            return cls(task.function, job.dataset, task.model, task.runs_alone)
        recipe = job.arguments.get("recipe")
        return cls(job.step, job.dataset, recipe and recipe.model.name)


class Forecast:
    def __init__(self, jobs: Mapping[int, Work], cores: int) -> None:
        self._jobs, self._cores = jobs, cores
        self.unfinished = Counter(jobs.values())
        self._started: dict[int, float] = {}
        self._measured: dict[Work, list[float]] = defaultdict(list)

    def start(self, job: int, now: float) -> None:
        self._started[job] = now

    def finish(self, job: int, now: float) -> None:
        work = self._jobs[job]
        self.unfinished -= Counter([work])
        self._measured[work].append(now - self._started.pop(job, now))

    @property
    def has_met_every_model(self) -> bool:
        """Until then the time left is only a lower bound."""
        return all(work in self._measured for work in self.unfinished if work.kind == FIT)

    def seconds_left(self, now: float, without: Collection[str] = ()) -> float:
        """`without` are models whose jobs are not counted."""
        spent: dict[Work, list[float]] = defaultdict(list)
        for job, since in self._started.items():
            spent[self._jobs[job]].append(now - since)
        total = longest = 0.0
        for work, usual in self._usual_seconds().items():
            if work.model in without:
                continue
            # A first job that is still running says how long its like take at least.
            each = usual if work in self._measured else max([usual, *spent[work]])
            waiting = self.unfinished[work] - len(spent[work])
            running = [max(each - seconds, 0) for seconds in spent[work]]
            total += (each * waiting + sum(running)) * (self._cores if work.takes_all_cores else 1)
            longest = max([longest, each * bool(waiting), *running])
        return max(total / self._cores, longest)

    def _usual_seconds(self) -> dict[Work, float]:
        means = {work: fmean(times) for work, times in self._measured.items()}
        fits = {(at.dataset, at.model): mean for at, mean in means.items() if at.kind == FIT}
        typical = fmean(fits.values()) if fits else 0

        def size(work: Work) -> float:
            """A study takes the longer, the longer its model took on a fold."""
            return fits.get((work.dataset, work.model)) or typical or 1

        seconds, sizes = defaultdict[str, float](float), defaultdict[str, float](float)
        for work, times in self._measured.items():
            seconds[work.kind] += sum(times)
            sizes[work.kind] += len(times) * size(work)

        def usual(work: Work) -> float:
            if work in means or work.kind == FIT:
                return means.get(work, 0)
            if work.kind == FIT_FOR_COHORTS:
                return fits.get((work.dataset, work.model), typical)
            if work.kind.startswith("samefold.studies."):
                if work.kind in sizes:
                    return size(work) * seconds[work.kind] / sizes[work.kind]
                return min(GUESSED_FITS * typical, MOST_GUESSED_SECONDS) or GUESSED_SECONDS
            if work.kind in sizes:
                return fmean(mean for other, mean in means.items() if other.kind == work.kind)
            return GUESSED_SECONDS + typical * (work.kind == REFIT)

        return {work: usual(work) for work in self.unfinished}


def in_words(seconds: float) -> str:
    """No more exact than a forecast can be."""
    if seconds < 55:
        return f"{max(5, 5 * round(seconds / 5))} s"
    if (minutes := round(seconds / 60)) < 90:
        return f"{minutes if minutes < 20 else 5 * round(minutes / 5)} min"
    return f"{round(seconds / 1800) / 2:g} h"
