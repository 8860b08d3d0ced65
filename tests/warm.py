"""Run a command in a fork of a Python that has imported the libraries, and its workers too.

Most of a small run is imports. All else is as in a new process: arguments, folder, environment,
exit status, and workers that can be killed. This file is that Python's program.
"""

import atexit
import gc
import importlib.metadata
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

LIBRARIES = """samefold.steps.preload samefold.steps.report samefold.steps.draw snakemake.cli
snakemake.workflow lightgbm skops.io matplotlib.backends.backend_svg mlflow.pyfunc
mlflow.store.tracking.sqlalchemy_store mlflow.store.model_registry.sqlalchemy_store
alembic.command"""


def run(arguments, folder, environment, cores, seconds):
    """`arguments` follow `python`. Return the exit status and all that was printed."""
    server = _server()
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        request = [list(map(str, arguments)), str(folder), environment, cores, output.name]
        server.stdin.write(f"{json.dumps(request)}\n".encode())
        child = int(server.stdout.readline())
        try:
            select.select([server.stdout], [], [], seconds)
        finally:
            if not select.select([server.stdout], [], [], 0)[0]:
                os.kill(child, signal.SIGKILL)
            status = int(server.stdout.readline())
        return status, output.read()


@cache
def _server():
    from samefold.engine.workers import ENVIRONMENT, PACKAGE_FOLDER
    from samefold.tracking.address import QUIET_ENVIRONMENT

    variables = os.environ | ENVIRONMENT | QUIET_ENVIRONMENT | {"PYTHONPATH": PACKAGE_FOLDER}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    server = subprocess.Popen([sys.executable, "-P", __file__], env=variables, **pipes)
    atexit.register(server.communicate)
    return server


class SpareServer:
    """The workers' fork server. It is forked before the command has threads, and acts a `Popen`."""

    def __init__(self):
        self._orders, theirs = socket.socketpair()
        self.pid, self.returncode, self._lock = os.fork(), None, threading.Lock()
        if self.pid:
            theirs.close()
            return
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self._orders.close()
            os.dup2(socket.recv_fds(theirs, 1, 1)[1][0], 0)
            with theirs, theirs.makefile() as given:
                program, sys.argv[1:], folder, environment = json.load(given)
            _move(folder, environment)
            exec(program, {})
        finally:
            os._exit(1)

    def started(self, command, stdin, env, **_):
        program, *arguments = command[command.index("-c") + 1 :]
        with self._orders:
            socket.send_fds(self._orders, [b"."], [stdin])
            self._orders.sendall(json.dumps([program, arguments, str(Path.cwd()), env]).encode())
        return self

    def wait(self, options=0):
        with self._lock:
            if self.returncode is None and (ended := os.waitpid(self.pid, options))[0]:
                self.returncode = os.waitstatus_to_exitcode(ended[1])
        return self.returncode

    def poll(self):
        return self.wait(os.WNOHANG)

    def terminate(self):
        if self.returncode is None:
            os.kill(self.pid, signal.SIGTERM)


def _move(folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)


def _become(arguments, folder, environment, cores, output):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(1, 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if cores:
        os.sched_setaffinity(0, cores)
    _move(folder, environment)
    # Snakemake noted the folder when it was imported, and advice is worded from there.
    sys.modules["snakemake.workflow"].Workflow._rundir = folder
    spares = [SpareServer()]

    class Popen(subprocess.Popen):
        def __new__(cls, command, *others, **options):
            if spares and "forking import serve" in str(command):
                return spares.pop().started(command, **options)
            return super().__new__(cls)

    subprocess.Popen = Popen
    if arguments[0] == "-m":
        sys.argv, sys.path[:0] = arguments[1:], [folder]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[:0] = arguments, [str(Path(arguments[0]).parent)]
        runpy.run_path(arguments[0], run_name="__main__")


def _rehearse():
    """Do once what every command would do first: late imports, fonts, templates and metadata."""
    importlib.metadata.packages_distributions = cache(importlib.metadata.packages_distributions)
    importlib.metadata.packages_distributions()
    for name in LIBRARIES.split():
        importlib.import_module(name)
    import pandas as pd
    from snakemake.cli import get_argument_parser

    import samefold
    from samefold.config import Config
    from samefold.engine.plan import Plan
    from samefold.engine.stages import Stages
    from samefold.steps.files import from_json, to_json

    get_argument_parser()
    Stages(Plan(Config(studies=[])))
    table = pd.DataFrame({"x": [row % 7 / 2 for row in range(30)], "y": ["a", "b"] * 15})
    briefly = {"resampling": {"folds": 2}, "cores": 1, "progress": False}
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "t.csv"), index=False)
        results = samefold.compare(file, target="y", models=["gaussian_nb"], **briefly)
        results.report(Path(folder, "t.html")), results.manuscript(Path(folder, "t.docx"))
        results.model.save(Path(folder, "t.skops"))
    [result] = results._plots.contents.results
    from_json(to_json(result), type(result))
    tempfile.tempdir = None


def serve():
    _rehearse()
    # MLflow takes seconds to make an empty store, which is the same every time.
    local = importlib.import_module("samefold.tracking.local")
    local._empty_store = cache(local._empty_store)
    local._empty_store()
    gc.freeze()
    while line := sys.stdin.readline():
        if not (child := os.fork()):
            return _become(*json.loads(line))
        print(child, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    return None


if __name__ == "__main__":
    serve()
