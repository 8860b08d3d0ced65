"""Warm worker processes. A small fit takes 30 ms, and importing scikit-learn takes seconds.

A server process imports the libraries once and forks a worker whenever none is idle. Each call
has a worker to itself, so a worker that dies takes nothing else with it.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from samefold.messages import UserError

PACKAGE_FOLDER = str(Path(__file__).parents[2])
THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
# A socket's path holds 103 bytes on macOS, and multiprocessing takes up to 36 of them.
LONGEST_SOCKET_FOLDER = 67


class WorkerDied(Exception):
    def __init__(self, exit_code: int) -> None:
        super().__init__(f"the worker process ended with status {exit_code}")
        self.exit_code = exit_code


class Stopped(Exception):
    """The run is being interrupted."""


class StepFailed(Exception):
    """A step raised something unforeseen. The text is its traceback."""


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("forkserver")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), name="samefold-worker")
        self.process.start()
        theirs.close()

    def call(self, function: str, arguments: dict[str, Any], log: Path | None) -> Any:
        try:
            self.connection.send((function, arguments, log))
            # A child of the worker may hold the pipe open after the worker has died.
            ready = multiprocessing.connection.wait([self.connection, self.process.sentinel])
            if self.connection not in ready:
                raise EOFError
            result = self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            raise WorkerDied(self.process.exitcode or 0) from None
        if isinstance(result, Exception):
            raise result
        return result


class Pool:
    def __init__(self, preload: str) -> None:
        self._preload = preload
        self._lock = threading.RLock()
        self._workers: list[Worker] = []
        self._idle: dict[str, list[Worker]] = defaultdict(list)
        self._is_warm = False
        self._is_stopped = False

    def warm_up(self) -> None:
        """Start the imports and return at once."""
        with self._lock:
            if self._is_warm:
                return
            self._is_warm = True
            # Otherwise each worker would import Snakemake's command line again.
            sys.modules["__main__"].__spec__ = ModuleSpec("__main__", None)
            forkserver.set_forkserver_preload([self._preload, __name__])
            with _worker_environment(), _room_for_a_socket():
                forkserver.ensure_running()
            # This runs before multiprocessing waits for its children at exit.
            multiprocessing.util.Finalize(None, self.stop, exitpriority=0)

    def call(
        self, function: str, arguments: dict[str, Any], log: Path | None = None, lane: str = ""
    ) -> Any:
        """Call `module:function`. Calls in one lane share workers, and so their slow imports."""
        worker = self._borrow(lane)
        try:
            return worker.call(function, arguments, log)
        except WorkerDied:
            if self._is_stopped:
                raise Stopped from None
            raise
        finally:
            self._idle[lane].append(worker)

    def stop(self) -> None:
        self._is_stopped = True
        for worker in list(self._workers):
            with suppress(OSError, ValueError):
                worker.process.kill()
        # It would finish its imports for nobody, or take long to exit while it holds our output.
        server = getattr(forkserver._forkserver, "_forkserver_pid", None)
        if self._is_warm and server:
            with suppress(OSError):
                os.kill(server, signal.SIGKILL)

    def _borrow(self, lane: str) -> Worker:
        with self._lock:
            if self._is_stopped:
                raise Stopped
            self.warm_up()
            while self._idle[lane]:
                if (worker := self._idle[lane].pop()).process.is_alive():
                    return worker
                self._workers.remove(worker)
            self._workers.append(worker := Worker())
        if self._is_stopped:
            self.stop()
        return worker


POOL = Pool(preload="samefold.steps.preload")
"""A process has one fork server. This module is light, so that it can start before all else."""


@contextmanager
def _worker_environment() -> Iterator[None]:
    """Set variables for the server alone: other rules of a larger workflow must not see them."""
    before = dict(os.environ)
    os.environ.update(
        {f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS},
        VECLIB_MAXIMUM_THREADS="1",
        MPLBACKEND="agg",
        # A user's random.py in the working directory must not replace Python's.
        PYTHONSAFEPATH="1",
        PYTHONPATH=os.pathsep.join(filter(None, [PACKAGE_FOLDER, before.get("PYTHONPATH")])),
    )
    if not os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111 (Path.home() may raise)
        # Each worker would list the fonts again, in a temporary folder that outlasts it.
        os.environ.setdefault("MPLCONFIGDIR", ".snakemake/matplotlib")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def _room_for_a_socket() -> Iterator[None]:
    """The server listens in the temporary folder, whose path may be too long on a cluster."""
    usual = tempfile.gettempdir()
    short = (
        folder
        for folder in (usual, "/tmp", "/var/tmp", "/dev/shm")
        if len(os.fsencode(folder)) <= LONGEST_SOCKET_FOLDER and os.access(folder, os.W_OK)
    )
    tempfile.tempdir = next(short, usual)
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    sys.path.append(str(Path.cwd()))  # For users' own estimators.
    with suppress(EOFError, BrokenPipeError):
        while True:
            connection.send(_answer(*connection.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(function: str, arguments: dict[str, Any], log: Path | None) -> Any:
    try:
        with Path(log or os.devnull).open("w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        return resolve_name(function)(**arguments)
    except UserError as error:
        return error
    except OSError as error:
        return UserError(f"A file could not be read or written: {error}")
    except Exception:
        return StepFailed(traceback.format_exc())
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
