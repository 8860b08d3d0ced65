"""One line that says how far a run is. A terminal redraws it, and a file gets a few of them."""

import threading
from collections.abc import Callable, Mapping
from time import monotonic
from typing import TextIO

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from samefold.engine import plan
from samefold.engine.forecast import Forecast, Work, in_words
from samefold.engine.stages import REPORT, TRACKING

STAGES = {
    (plan.GENERATE, plan.READ, plan.READ_COHORT, plan.CHECK_SETTINGS): "Reading the data",
    (plan.SPLIT,): "Splitting the rows",
    (plan.RACE, plan.FIT): "Fitting the models",
    (plan.SCORE, plan.JUDGE, plan.RETRIALS): "Scoring the models",
    (plan.FIT_FOR_COHORTS, plan.JUDGE_COHORTS): "Validating",
    ("samefold.studies.",): "Running the studies",
    (plan.REFIT, plan.IMPORTANCE): "Saving the model",
    ("samefold.steps.draw:",): "Drawing the figures",
    (REPORT,): "Writing the report",
    (TRACKING,): "Logging to MLflow",
}
"""Stages overlap, so the first that has unfinished jobs is named."""
SECONDS_A_FRAME = 0.25
PLAIN_LINES, MOST_SILENT_SECONDS = 10, 300
LONG_RUN_SECONDS = 60
SECONDS_BEFORE_A_LOWER_BOUND = 30


class Progress:
    def __init__(
        self,
        jobs: Mapping[int, Work],
        cores: int,
        stream: TextIO,
        advice: Callable[[Forecast, float], str],
    ) -> None:
        """`advice` says how a long run could be shortened."""
        self._forecast, self._total, self._advice = Forecast(jobs, cores), len(jobs), advice
        self._console = Console(file=stream, soft_wrap=True, highlight=False, markup=False)
        self._live = Live(
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._began = self._last_line = monotonic()
        self._tenths = 0
        self._costs_told: set[bool] = set()
        self._lock, self._ended = threading.RLock(), threading.Event()
        if stream.isatty() and self._console.is_interactive:
            self._live.start()
        threading.Thread(target=self._keep_showing, daemon=True).start()

    def start(self, job: int) -> None:
        with self._lock:
            self._forecast.start(job, monotonic())

    def finish(self, job: int) -> None:
        with self._lock:
            self._forecast.finish(job, monotonic())
            if self._tenths < self._tenths_done() < PLAIN_LINES:
                self.show(monotonic())

    def say(self, text: str) -> None:
        """Print above the line."""
        self._console.print(text, emoji=False)

    def close(self) -> None:
        with self._lock:
            self._ended.set()
            self._live.stop()

    def show(self, now: float) -> None:
        forecast, spent = self._forecast, now - self._began
        left, is_known = forecast.seconds_left(now), forecast.has_met_every_model
        estimate = f"{'about' if is_known else 'at least'} {in_words(left)}"
        is_time_to_tell = is_known or spent > SECONDS_BEFORE_A_LOWER_BOUND
        if left > LONG_RUN_SECONDS and is_time_to_tell and is_known not in self._costs_told:
            self._costs_told.add(is_known)
            self.say(f"This will take {estimate} more. {self._advice(forecast, now)}")
        done = self._total - forecast.unfinished.total()
        is_worth_saying = is_known or left > LONG_RUN_SECONDS
        words = f"{done} of {self._total} jobs done" + f", {estimate} left" * is_worth_saying
        is_further, self._tenths = self._tenths_done() > self._tenths, self._tenths_done()
        if self._live.is_started:
            line = Table.grid(padding=(0, 1))
            for _ in range(3):
                line.add_column(no_wrap=True)
            line.add_row(self._stage().ljust(19), ProgressBar(self._total, done, 15), words)
            self._live.update(line, refresh=True)
        elif is_further or now - self._last_line > MOST_SILENT_SECONDS:
            self._last_line = now
            self.say(f"{self._stage()}: {words}")

    def _tenths_done(self) -> int:
        return PLAIN_LINES * (self._total - self._forecast.unfinished.total()) // self._total

    def _keep_showing(self) -> None:
        while not self._ended.wait(SECONDS_A_FRAME):
            with self._lock:
                if self._forecast.unfinished and not self._ended.is_set():
                    self.show(monotonic())

    def _stage(self) -> str:
        kinds = {work.kind for work in self._forecast.unfinished}
        begun = (name for at, name in STAGES.items() if any(kind.startswith(at) for kind in kinds))
        return next(begun, "Finishing")
