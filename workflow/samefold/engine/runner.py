"""What the rules call: one way to run a planned job in a warm worker, and to publish its files."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from samefold.config.files import read_config
from samefold.engine import cache
from samefold.engine.advice import Advice
from samefold.engine.commands import Shell
from samefold.engine.last_run import LastRun
from samefold.engine.loading import load_config
from samefold.engine.lookup import Lookup
from samefold.engine.plan import GENERATE, READ, READ_COHORT, REFIT, SPLIT, Job, Plan
from samefold.engine.results_folder import ResultsFolder
from samefold.engine.scheduling import Urgency
from samefold.engine.stages import Stages
from samefold.engine.terminal import STOPPED, say_at_the_end, take_over
from samefold.engine.workers import POOL, WorkerDied
from samefold.messages import ERROR_PREFIX, KILLED, UserError, past_time_limit
from samefold.steps import paths
from samefold.steps.digests import content_digest, digest
from samefold.tracking.address import local_store


class Runner:
    def __init__(self, settings: Mapping[str, Any], workflow: Any) -> None:
        self._pool, is_main_process = POOL, workflow.is_main_process
        with _exiting_on_error():
            files = [path for path in map(Path, workflow.configfiles) if path.is_file()]
            for path in files:
                read_config(path)
            self.config = load_config(settings)
            self.plan = Plan(self.config)
            self.stages = Stages(self.plan)
            self._results = ResultsFolder(Path(paths.REPORTS), self.plan.tables)
            self._results.require_room()
        self._jobs = self.plan.jobs | self.stages.jobs
        self._this_run, self._last_run = LastRun.of(settings, files, self.config), LastRun.read()
        self._unrecorded = threading.Lock() if is_main_process else None
        again = set(self._to_repeat()) if is_main_process else set()
        self.lookup = Lookup(self._jobs, again, self.config.time_limit)
        self.urgency = Urgency(self.plan.jobs)
        shell, lists_models = Shell(Path(workflow.rundir), Path.cwd()), bool(settings.get("models"))
        take_over(workflow, Advice(self.stages, self._this_run, lists_models, shell))
        if self.stages.tables in again and not workflow.output_settings.dryrun:
            self._pool.warm_up()  # The imports then overlap with building the DAG.

    def start(self) -> None:
        """Snakemake calls this once it knows that there is work to do, but not in a module."""
        with _exiting_on_error():
            cache.lock()
            self._pool.warm_up()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._stopping(signal.getsignal(number)))
            self._pool.call("samefold.steps.preflight:check_models", {"config": self.config})

    def run(self, output: Any, log: Any, **arguments: Any) -> None:
        """Call the job's step with its inputs, its output and its planned arguments."""
        try:
            self._call(output, log, arguments)
        except WorkerDied as error:
            step = self._jobs[str(output[0])].step
            raise self._noted(UserError(f"{step}: {self._cause(error)}")) from None

    def attempt(self, output: Any, log: Any) -> None:
        """Run a step that fits models. If its process dies, a second call records the cause."""
        limit = {"time_limit": self.config.time_limit}
        try:
            self._call(output, log, limit)
        except WorkerDied as error:
            self.run(output, None, crash=self._cause(error), **limit)

    def run_stage(self, output: Any, log: Any) -> None:
        with cache.stamping(Path(output.stamp)):
            self.run(output, log)

    def publish(self, output: Any, log: Any) -> None:
        stamp = Path(output.stamp)
        with cache.stamping(stamp, self._needed()), self._results.staging() as folder:
            self.run(output, log, folder=folder)
            outcome = digest([content_digest(Path(path)) for path in self.plan.results])
            keys = stamp.parent.name, stamp.name, self.stages.comparison, outcome
            try:
                for line in self._results.publish(*keys):
                    say_at_the_end(logging.WARNING, line)
            except (UserError, OSError) as error:
                raise self._noted(UserError(error)) from None

    def _to_repeat(self) -> Iterator[str]:
        """The jobs whose stored output no longer stands."""
        stages, tracking = self.stages, self.config.tracking
        for output in self.plan.jobs:
            limit = cache.failure_limit(output)
            # A job that failed or was skipped also gets another try when it is given more time.
            if limit and (os.environ.get(cache.RETRY_VARIABLE) or limit < self.config.time_limit):
                yield output
        for stamp in (stages.tables, stages.report):
            if not self._results.holds(Path(stamp).parent.name, Path(stamp).name):
                yield stamp
        if (store := tracking and local_store(tracking)) and not store.exists():
            yield from stages.runs
        if self._this_run != self._last_run:
            yield from stages.confirmed.values()

    def _call(self, output: Any, log: Any, given: Mapping[str, Any]) -> None:
        self._record_the_run()
        job = self._jobs[str(output[0])]
        # skops and MLflow take long to import, so the steps that need one of them share workers.
        lane = next(filter(job.step.startswith, (REFIT, "samefold.steps.track:")), "")
        arguments = {**_files(job, output), **job.arguments, **given}
        try:
            self._pool.call(job.step, arguments, log and Path(log[0]), lane)
        except UserError as error:
            if job.step in (GENERATE, READ, READ_COHORT, SPLIT):
                self._withdraw_the_run()
            raise self._noted(error) from None

    def _record_the_run(self) -> None:
        if self._unrecorded and self._unrecorded.acquire(blocking=False):
            stamp = paths.STAMP.format(stage="started", key=self.stages.comparison)
            with cache.stamping(Path(stamp), self._needed()):
                self._this_run.write()

    def _withdraw_the_run(self) -> None:
        """A table that was refused must not take the place of an earlier comparison."""
        if self._last_run:
            self._last_run.write()
        elif Path(paths.REPORTS, paths.CONFIG_USED).exists():
            Path(paths.LAST_RUN).unlink(missing_ok=True)

    def _needed(self) -> list[str]:
        return [*self.plan.jobs, *self.plan.saved_models]

    def _noted(self, error: UserError) -> UserError:
        say_at_the_end(logging.ERROR, f"{ERROR_PREFIX}{error}")
        return error

    def _cause(self, error: WorkerDied) -> str:
        if error.exit_code == -signal.SIGALRM:
            return past_time_limit(self.config.time_limit)
        if error.exit_code == -signal.SIGKILL:
            return KILLED
        if error.exit_code < 0:
            return f"Its process was killed: {signal.strsignal(-error.exit_code)}."
        return f"Its process exited with status {error.exit_code}."

    def _stopping(self, then: Any) -> Callable[[int, FrameType | None], None]:
        def handle(number: int, frame: FrameType | None) -> None:
            self._pool.stop()
            say_at_the_end(logging.ERROR, STOPPED)
            if callable(then):
                then(number, frame)

        return handle


def _files(job: Job, output: Any) -> dict[str, Path | list[Path]]:
    return {
        name: Path(str(files)) if isinstance(files, str) else list(map(Path, files))
        for name, files in (*job.inputs.items(), *output.items())
        if name not in ("awaited", "stamp")
    }


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")  # Snakemake would add a traceback to an exception.
