"""Stand between Snakemake's log and the terminal: show the progress, and end with the answer.

This is a handler of Snakemake's logger, as its hooks are not called in a module or when there is
nothing to do, and as a logger plugin would need a flag and an installed package. The log file
keeps everything.
"""

import logging
import sys
from contextlib import suppress
from typing import Any

from snakemake.logging import logger
from snakemake.settings.enums import Quietness

from samefold.engine.advice import Advice
from samefold.engine.forecast import Work
from samefold.engine.plan import FIT
from samefold.engine.progress import Progress
from samefold.messages import ERROR_PREFIX

STOPPED = f"{ERROR_PREFIX}Stopped. Run the command again to go on where it left off."


def say_at_the_end(level: int, message: str) -> None:
    """In a cluster's job, which has no `Terminal`, it goes to that job's output at once."""
    logger.log(level, message, extra={"is_samefolds": True})


def take_over(workflow: Any, advice: Advice) -> None:
    # A module's Snakefile is read again for each `use rule`.
    is_taken = any(isinstance(handler, Terminal) for handler in logger.handlers)
    if workflow.is_main_process and not workflow.output_settings.dryrun and not is_taken:
        logger.addHandler(Terminal(workflow, advice))


class Terminal(logging.Handler):
    def __init__(self, workflow: Any, advice: Advice) -> None:
        super().__init__()
        self._workflow, self._advice = workflow, advice
        self._is_module = not workflow.modifier.is_main_snakefile()
        shown, quiet = workflow.output_settings, workflow.output_settings.quiet or ()
        # Another logger plugin may have the terminal.
        self._screens = [item for item in logger.handlers if item.name == "DefaultStreamHandler"]
        for screen in self._screens:
            logger.removeHandler(screen)
        self._may_hush = bool(self._screens) and not (shown.verbose or shown.debug_dag)
        self._is_silent = Quietness.ALL in quiet
        self._hears_of_jobs = not self._is_silent and Quietness.PROGRESS not in quiet
        self._is_hushed = self._wants_the_answer = self._has_failed = False
        self._is_locked_out = self._has_ended = False
        self._opening = ""
        self._ours: dict[int, Work] = {}
        self._unfinished: set[int] = set()
        self._progress: Progress | None = None
        self._last_words: dict[str, int] = {}

    def emit(self, record: logging.LogRecord) -> None:
        details = vars(record)
        if details.get("is_samefolds"):
            self._last_words[record.getMessage()] = record.levelno
        elif details.get("exception") == "LockException":
            self._is_locked_out = True
        else:
            self._follow(record)
            if self._is_shown(record):
                self._pass_on(record)
        self._has_failed |= record.levelno >= logging.ERROR

    def close(self) -> None:
        """Snakemake closes its handlers however a run ends. Python does so again at exit."""
        self._end_progress()
        if not self._has_ended:
            self._has_ended = True
            with suppress(BrokenPipeError):
                self._conclude()
        super().close()

    def _follow(self, record: logging.LogRecord) -> None:
        details = vars(record)
        event, job = details.get("event"), details.get("jobid", details.get("job_id"))
        if event == "workflow_started":
            self._is_hushed = self._may_hush and not self._is_module
        elif event == "run_info":
            self._begin()
        elif str(record.msg).startswith("Nothing to be done"):
            self._wants_the_answer = self._is_asked_for()
            self._is_hushed &= self._wants_the_answer
            self._last_words["Nothing to be done: the results are up to date."] = logging.INFO
        elif self._progress and job in self._ours and event == "job_info":
            if self._opening and self._ours[job].kind == FIT:  # The table has been accepted.
                self._progress.say(self._opening)
                self._opening = ""
            self._progress.start(job)
        elif self._progress and job in self._unfinished and event == "job_finished":
            self._progress.finish(job)
            self._unfinished.remove(job)
            if not self._unfinished:
                self._end_progress()
                self._is_hushed &= not self._is_module

    def _begin(self) -> None:
        workflow, stages = self._workflow, self._advice.stages
        planned = stages.plan.jobs | stages.jobs
        for job in workflow.dag.needrun_jobs():
            if job.output and (ours := planned.get(job.output[0])):
                self._ours[job.jobid] = Work.of(ours)
        self._unfinished = set(self._ours)
        self._wants_the_answer = self._is_asked_for() and bool(self._ours or not self._is_module)
        self._is_hushed = self._may_hush and bool(self._ours)
        if self._is_hushed and self._hears_of_jobs:
            cores = workflow.cores if workflow.local_exec else workflow.nodes
            self._opening = self._advice.opening()
            self._progress = Progress(self._ours, cores, sys.stderr, self._advice.on_a_long_run)

    def _is_asked_for(self) -> bool:
        return any(self._advice.stages.tables in job.output for job in self._workflow.dag.jobs)

    def _is_shown(self, record: logging.LogRecord) -> bool:
        job = vars(record).get("jobid", vars(record).get("job_id"))
        if job is not None and job not in self._ours and self._is_module:
            return True
        if record.levelno >= logging.ERROR:  # Ours say the same without a traceback.
            return not (self._may_hush and self._errors())
        is_from_a_snakefile = not record.pathname.endswith(".py")
        return not self._is_hushed or record.levelno > logging.INFO or is_from_a_snakefile

    def _pass_on(self, record: logging.LogRecord) -> None:
        for screen in self._screens:
            if not self._progress:
                screen.handle(record)
            elif screen.filter(record):
                self._progress.say(screen.format(record))

    def _end_progress(self) -> None:
        if self._progress:
            self._progress.close()
        self._progress = None

    def _errors(self) -> list[str]:
        return [text for text, level in self._last_words.items() if level >= logging.ERROR]

    def _conclude(self) -> None:
        advice, errors = self._advice, self._errors()
        if self._is_locked_out or STOPPED in errors:
            print(advice.on_a_lock() if self._is_locked_out else STOPPED, file=sys.stderr)
            return
        remarks = [text for text in self._last_words if text not in errors]
        wants_it = self._wants_the_answer and not self._is_silent
        if wants_it and (summary := advice.summary()):
            lines = ["", summary, *map(advice.shell.reworded, remarks), *advice.outputs()]
            is_done = not self._has_failed and not any(self._workflow.dag.needrun_jobs())
            print(*lines, *["", *advice.next_commands()] * is_done, sep="\n", flush=True)
        elif self._has_failed:
            errors = [*remarks, *errors]
        errors = list(map(advice.shell.reworded, errors))
        if any(text.startswith(f"{ERROR_PREFIX}Data set") for text in errors):
            errors += advice.on_a_refused_table()
        if self._has_failed and self._is_hushed and not self._errors():
            errors += [f"Log: {file}" for file in self._workflow.logger_manager.get_logfile()]
        for text in errors:
            print(text, file=sys.stderr)
