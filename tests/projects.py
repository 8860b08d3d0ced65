"""A working directory in which the real commands run, and ways to read what they left."""

import html
import os
import pty
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import warm
from background import Background
from samefold.tracking.address import QUIET_ENVIRONMENT

ROOT = Path(__file__).parents[1]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
SAMEFOLD = [sys.executable, "-m", "samefold"]
# A calibration would fit each of them many times over.
LOGISTIC = {"kind": "logistic_regression", "calibrate": False}
KNN = {"kind": "knn", "params": {"n_neighbors": 5}, "calibrate": False}
BAYES = {"kind": "gaussian_nb", "calibrate": False}
SMALL = {
    "datasets": [{"generator": "moons", "params": {"n_samples": 80, "noise": 0.3}}],
    "models": [LOGISTIC, KNN],
    "resampling": {"folds": 3},
    "studies": [],
    "tracking": False,
}
# Only a hang should reach this.
PATIENCE = 900


def environment(**more):
    left_out = ("MLFLOW_", "OMP_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
    activated = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return kept | {"PYTHONPATH": str(ROOT / "workflow"), "PATH": activated, **more}


def one_core():
    """A command that takes every core then starts one worker. Each test process has its own."""
    cores = sorted(os.sched_getaffinity(0))
    number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    return [cores[number % len(cores)]]


def patients(rows=90, seed=0):
    random = np.random.default_rng(seed)
    is_ill = np.arange(rows) % 3 == 0
    return pd.DataFrame(
        {
            "marker": (random.normal(size=rows) + 2 * is_ill).round(3),
            "age": random.normal(60, 10, rows).round(1),
            "ward": random.choice(["east", "west", "None"], rows),
            "smoker": random.choice(["yes", "no"], rows),
            "outcome": np.where(is_ill, "ill", "well"),
        }
    )


def unlinked(page):
    """A page's HTML without the glossary's links, which would divide its sentences."""
    return re.sub(r'<a class="term"[^>]*>([^<]*)</a>', r"\1", page.read_text(encoding="utf-8"))


class Project:
    def __init__(self, folder):
        self.folder, self.variables = folder, {}
        folder.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def configure(self, **settings):
        text = yaml.safe_dump(SMALL | settings, allow_unicode=True)
        (self / "settings.yaml").write_text(text, encoding="utf-8")
        return self

    def workflow(self, *arguments, cores=1):
        """One core unless a test is about several, as each worker takes seconds to start."""
        given = ["--configfile", "settings.yaml"] if (self / "settings.yaml").exists() else []
        return [*SNAKEMAKE, *given, "--cores", str(cores), *arguments]

    def snakemake(self, *arguments, cores=1, **options):
        return self.call(self.workflow(*arguments, cores=cores), **options)

    def samefold(self, *arguments, **options):
        cores = ["--cores", 1] * (arguments[:1] == ("run",) and "--cores" not in arguments)
        return self.call([*SAMEFOLD, *map(str, [*arguments, *cores])], **options)

    def follow(self, text, containing, **options):
        """Type the first command that the text advises with this word in it, as it is printed."""
        commands = re.findall(r"(?:`|<code>|<pre[^>]*>)(samefold [^`<]*)", text)
        command = html.unescape(next(item for item in commands if containing in item))
        return self.type(command, **options)

    def type(self, command, status=0, **options):
        """A shell splits it into its words."""
        program = Path(sys.executable).with_name("samefold")
        name, _, rest = command.strip().partition(" ")
        if options or name not in ("samefold", str(program)):
            return self.call(["sh", "-c", command], status, **options)
        words = self.call(["sh", "-c", f"samefold() {{ printf '%s\\0' \"$@\"; }}; samefold {rest}"])
        return self._warm([program, *words.split("\0")[:-1]], status, one_core())

    def _warm(self, arguments, status, cores=None):
        variables = environment(**self.variables)
        found, output = warm.run(arguments, self.folder, variables, cores, PATIENCE)
        assert found == status, output[-4000:]
        return output

    def call(self, command, status=0, env=None, **options):
        """Return all that the command printed. With `env` or options it gets a new Python."""
        if command[:3] in (SAMEFOLD, SNAKEMAKE[:3]) and env is None and not options:
            return self._warm(command[1:], status)
        process = self.start(command, env, **options)
        try:
            output = process.communicate(timeout=PATIENCE)[0]
        finally:
            process.kill()
        assert process.returncode == status, output[-4000:]
        return output

    def background(self, command, **options):
        variables = environment(**self.variables)
        return Background(list(map(str, command[1:])), self.folder, variables, PATIENCE, **options)

    def in_a_terminal(self, command):
        """Return the status, and all that was sent to a pseudo-terminal."""
        ours, theirs = pty.openpty()
        self.variables |= {"TERM": "xterm", "COLUMNS": "80"}
        with self.background(command, terminal=os.ttyname(theirs)) as run:
            os.close(theirs)
            sent = b""
            with suppress(OSError):  # Linux raises once the other end is closed.
                while chunk := os.read(ours, 65536):
                    sent += chunk
            status = run.wait()[0]
        os.close(ours)
        return status, sent.decode()

    def start(self, command, env=None, **options):
        """In a new Python."""
        usual = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        variables = environment(**self.variables | (env or {}))
        return subprocess.Popen(command, cwd=self.folder, env=variables, **usual | options)

    def table(self, name):
        with (self / f"reports/tables/{name}.parquet").open("rb") as file:
            return pd.read_parquet(file)

    def overall(self, metric):
        metrics = self.table("metrics")
        rows = metrics[(metrics["metric"] == metric) & metrics["class"].isna()]
        return rows.set_index(["dataset", "model"])["value"]

    def results(self):
        """What must be the same in any two runs of one config."""
        return _untimed(self.table)

    def results_in_this_process(self):
        """Those of a first and undisturbed run of its config. Nothing is written."""
        from released import tables_of

        return _untimed(tables_of(self / "settings.yaml").get)

    def page(self):
        return unlinked(self / "reports/index.html")

    def written(self, pattern):
        return {path: path.stat().st_mtime_ns for path in self.folder.glob(pattern)}

    def fits(self):
        return self.written("data/derived/*/*/*/fit_*.parquet")

    def refitted_since(self, fits):
        """The data sets and models whose fits are new or were written again."""
        changed = [path for path, time in self.fits().items() if fits.get(path) != time]
        return {
            tuple(folder.name.rpartition("-")[0] for folder in (path.parents[2], path.parent))
            for path in changed
        }

    def runs(self, store="mlflow.db", experiment="samefold"):
        query = """
            SELECT run_uuid AS id, runs.name, status, tags.value AS parent FROM runs
            JOIN experiments USING (experiment_id)
            LEFT JOIN (SELECT * FROM tags WHERE key = 'mlflow.parentRunId') tags USING (run_uuid)
            WHERE experiments.name = ? ORDER BY run_uuid
        """
        with closing(sqlite3.connect(self / store)) as database:
            return pd.read_sql(query, database, params=[experiment])

    def logged(self, table, run):
        with closing(sqlite3.connect(self / "mlflow.db")) as database:
            query = f"SELECT key, value FROM {table} WHERE run_uuid = ?"
            return dict(database.execute(query, [run]))

    def python(self, code, *arguments):
        quiet = environment(**self.variables | QUIET_ENVIRONMENT)
        with Background(["-c", code, *map(str, arguments)], self.folder, quiet, PATIENCE) as run:
            status, output = run.wait()
        assert status == 0, output[-4000:]
        return output


def _untimed(table):
    metrics = table("metrics")
    return table("predictions"), metrics[~metrics["metric"].str.endswith("_seconds")]


def assert_same_results(one, other):
    for left, right in zip(one, other, strict=True):
        pd.testing.assert_frame_equal(left, right, check_exact=True)
