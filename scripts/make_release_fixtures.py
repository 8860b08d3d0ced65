"""Run a released samefold, and keep what it stores as the fixtures in tests/release/.

    python scripts/make_release_fixtures.py 3a50555           # all of that release's
    python scripts/make_release_fixtures.py 3a50555 models    # for the installed scikit-learn

It needs a clone with the release's commit, and the release's dependencies.
"""

import getpass
import io
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from contextlib import chdir, closing
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests/release"
INPUTS = FIXTURES / "inputs"
SECOND = FIXTURES / "3a50555"
NEUTRAL_FOLDER = "/project"
COMMANDS = ("run", "init", "ui", "predict", "schema")
FEATURES = ["marker", "age", "stage", "ward", "smoker"]
OWN = "own_estimator.NearestMean"
# Few members keep the files small.
FEW = {kind: {"n_estimators": 4} for kind in ("random_forest", "bagging", "adaboost")}
FEW |= {"gradient_boosting": {"n_estimators": 4}}


def visits(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "patient": [f"p{row // 3}" for row in range(rows)],
            "day": pd.date_range("2020-01-01", periods=rows).strftime("%Y-%m-%d"),
            "part": random.choice(["a", "b"], rows),
            "marker": random.normal(size=rows).round(3),
            "age": random.normal(60, 10, rows).round(1),
            "stage": random.integers(1, 4, rows),
            "ward": random.choice(["east", "west", "None", "Süd"], rows),
            "smoker": random.choice(["yes", "no"], rows),
        }
    )
    risk = 1.5 * table["marker"] + (table["ward"] == "east") + random.normal(size=rows)
    for column in ("marker", "ward"):
        table[column] = table[column].mask(random.random(rows) < 0.1)
    grade = np.array(["2", "9", "10"])[np.digitize(risk, [-0.5, 1])]
    return table.assign(grade=grade, outcome=np.where(risk > 1, "ill", "well"))


def cohort(rows: int) -> pd.DataFrame:
    """Other patients, on later days."""
    table = visits(rows, seed=2)
    return table.assign(
        patient="q" + table["patient"], day=table["day"].str.replace("2020", "2024")
    )


def samefold(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "samefold", *arguments], cwd=folder, check=True)


def make_inputs() -> None:
    visits(120, seed=0).to_csv(INPUTS / "visits.csv", index=False)
    new = visits(25, seed=1).drop(columns=["grade", "outcome"])
    new.loc[0, "ward"], new.loc[1, "age"] = "unseen", np.nan
    new.to_csv(INPUTS / "new_rows.csv", index=False)
    cohort(60).to_csv(INPUTS / "cohort.csv", index=False)


def make_tables(scratch: Path) -> None:
    for config in sorted(INPUTS.glob("*.yaml")):
        folder = shutil.copytree(INPUTS, scratch / config.stem)
        samefold(folder, "run", "--configfile", config.name, "scores")
        for table in folder.glob("reports/tables/*.parquet"):
            (scratch / "tables" / config.stem).mkdir(parents=True, exist_ok=True)
            shutil.copy(table, scratch / "tables" / config.stem)
    pack(scratch / "tables", FIXTURES / "tables")


def make_folder(scratch: Path) -> None:
    (folder := scratch / "folder").mkdir()
    table = pd.read_csv(INPUTS / "visits.csv", dtype=str, keep_default_na=False)
    table = table[["marker", "age", "ward", "smoker"]].assign(y=table["outcome"])
    table.to_csv(folder / "t.csv", index=False)
    samefold(folder, "run", "t.csv", "--target", "y")
    samefold(folder, "predict", str(INPUTS / "new_rows.csv"))
    pack_working_folder(folder, FIXTURES / "folder")


def pack_working_folder(folder: Path, archive: Path) -> None:
    for bookkeeping in (".snakemake", "logs"):
        shutil.rmtree(folder / bookkeeping)
    with closing(sqlite3.connect(folder / "mlflow.db", isolation_level=None)) as store:
        for name, column in (
            ("experiments", "artifact_location"),
            ("runs", "artifact_uri"),
            ("logged_models", "artifact_location"),
        ):
            change = f"UPDATE {name} SET {column} = replace({column}, ?, ?)"
            store.execute(change, [str(folder), NEUTRAL_FOLDER])
        store.execute("VACUUM")
    pack(folder, archive)


def make_models(scratch: Path) -> None:
    """The command saves one model a run, so the release's own functions are called."""
    from samefold.training.learning import learn
    from samefold.training.recipe import Recipe
    from samefold.training.takeaway import load_model, save_model

    from samefold.config import DatasetSpec, ModelSpec, Resampling
    from samefold.datasets.reading import read_dataset
    from samefold.models.catalogue import KINDS

    (folder := scratch / "models").mkdir()
    rows = pd.read_csv(INPUTS / "new_rows.csv", dtype=str, keep_default_na=False)

    def save(name: str, target: str, model: dict[str, object], **settings: object) -> None:
        spec = DatasetSpec(path="visits.csv", target=target, features=FEATURES)
        with chdir(INPUTS):
            data = read_dataset(spec, Resampling())
        recipe, path = Recipe(model=ModelSpec(**model), **settings), folder / f"{name}.skops"
        save_model(learn(recipe, data, data.rows), recipe, data, spec, "visits", path)
        saved = load_model(path, trust=[OWN])
        saved.predict(rows).to_csv(path.with_suffix(".csv"), index=False)

    for kind in KINDS:
        save(kind, "outcome", {"kind": kind, "params": FEW.get(kind, {})})
    for kind in ("random_forest", "adaboost", "gradient_boosting", "svm_rbf"):
        save(f"{kind}_of_three", "grade", {"kind": kind, "params": FEW.get(kind, {})})
    tuned = {"kind": "logistic_regression", "tune": {"C": [0.1, 10]}}
    save("threshold", "outcome", tuned, operating_point={"sensitivity": 0.9}, is_weighted=True)
    save("custom", "outcome", {"estimator": OWN})
    pack(folder, FIXTURES / f"models-{version('scikit-learn')}")


def make_second_configs(scratch: Path) -> None:
    """What the command writes, and its record of each hand-written config, which it has run."""
    (folder := scratch / "configs").mkdir()
    work = shutil.copytree(INPUTS, scratch / "work")
    for config in sorted(SECOND.glob("configs/*.yaml")):
        samefold(work, "run", "--configfile", str(config), "scores")
        shutil.copy(work / "reports/config.yaml", folder / f"used_{config.name}")
    table = ["visits.csv", "--target", "outcome", "--group", "patient", "--effort", "thorough"]
    for name, arguments in {
        "init": ["init"],
        "init_table": ["init", *table],
        "demonstration": ["run", "--dry-run", "--quiet", "all"],
    }.items():
        samefold(work := shutil.copytree(INPUTS, scratch / name), *arguments)
        shutil.copy(next(work.glob("config/*.yaml")), folder / f"{name}.yaml")
    shutil.copy(scratch / "release/config/config.yaml", folder / "shipped.yaml")
    pack(folder, SECOND / "written_configs")


def make_second_folder(scratch: Path) -> None:
    (folder := scratch / "folder").mkdir()
    for name in ("visits.csv", "new_rows.csv", "cohort.csv"):
        shutil.copy(INPUTS / name, folder)
    dropped = [word for column in ("grade", "day", "part") for word in ("--drop", column)]
    table = ["visits.csv", "--target", "outcome", "--group", "patient", *dropped]
    samefold(folder, "run", *table, "--effort", "quick", "--final-model", "spline_logistic")
    samefold(folder, "run", "--subgroup", "smoker")  # The first results move to earlier/.
    samefold(folder, "predict", "new_rows.csv")
    samefold(folder, "validate", "cohort.csv")
    pack_working_folder(folder, SECOND / "folder")


def write_second_tables(folder: Path) -> None:
    """Each table that a model is fitted on has new rows, with their classes, in `new_<name>`."""
    import pyreadstat

    for prefix, table in {"": visits(120, seed=0), "new_": cohort(40)}.items():
        table = table[[*FEATURES, "grade", "outcome"]]
        table.to_csv(folder / f"{prefix}plain.csv", index=False)
        table.to_csv(folder / f"{prefix}german.csv", index=False, sep=";", decimal=",")
        risk = (1 / (1 + np.exp(1 - table["marker"]))).round(3)
        table.assign(risk=risk).to_csv(folder / f"{prefix}scored.csv", index=False)
        typed = {"ward": table["ward"].astype("category"), "smoker": table["smoker"] == "yes"}
        typed["outcome"] = np.where(table["outcome"] == "ill", 2, 1)
        table.assign(**typed).to_parquet(folder / f"{prefix}typed.parquet")
        codes = table.assign(
            smoker=np.where(table["smoker"] == "yes", 1.0, 2.0),
            outcome=(table["outcome"] == "ill").astype(float),
            age=table["age"].mask(table.index % 11 == 0, 999),
        )
        pyreadstat.write_sav(
            codes,
            folder / f"{prefix}labelled.sav",
            variable_value_labels={"smoker": {1: "yes", 2: "no"}, "outcome": {0: "well", 1: "ill"}},
            missing_ranges={"age": [999]},
        )
    for prefix, table in {"": visits(500, seed=3), "new_": cohort(40)}.items():
        villages = np.random.default_rng(0).integers(150, size=len(table))
        table = table[["marker", "outcome"]].assign(village=[f"v{each}" for each in villages])
        table.to_csv(folder / f"{prefix}villages.csv", index=False)


def second_models() -> dict[str, dict[str, Any]]:
    """By name, the entry of `models`, and the other arguments of `compare` that are unusual."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from samefold.config import DEFAULT_MODELS
    from samefold.models.catalogue import KINDS

    def small(kind: str, **entry: Any) -> dict[str, Any]:
        has_trees = kind in (*FEW, "extra_trees", "lightgbm", "lightgbm_rotated")
        return {"kind": kind, "params": {"n_estimators": 4} if has_trees else {}, **entry}

    members = ["logistic_regression", "knn", "svm_rbf", small("lightgbm"), small("extra_trees")]
    entries = {kind: small(kind) for kind in KINDS if kind != "baseline"}
    entries["ensemble"]["members"] = members
    cases = {kind: {"model": entry} for kind, entry in entries.items()}
    for kind in ("svm_rbf", "lightgbm", "gradient_boosting", "spline_logistic", "ensemble"):
        cases[f"{kind}_of_three"] = {"model": entries[kind], "target": "grade"}
    for kind in (entry if isinstance(entry, str) else entry["kind"] for entry in DEFAULT_MODELS):
        cases[f"{kind}_version_1"] = {"model": small(kind), "version": 1}
    linear, forest = entries["logistic_regression"], small("random_forest", calibrate=True)
    own_columns = make_column_transformer((SimpleImputer(), ["marker", "age"]))
    return cases | {
        "baseline": {"model": {"kind": "baseline"}},
        "calibrated": {"model": forest},
        "calibrated_of_three": {"model": forest, "target": "grade"},
        "weighted": {"model": linear, "class_weights": "balanced"},
        "weighted_of_three": {"model": linear, "class_weights": "balanced", "target": "grade"},
        "tuned": {"model": linear | {"tune": {"C": [0.1, 10]}}},
        "operating_point": {"model": linear, "operating_point": {"sensitivity": 0.9}},
        "costs": {"model": linear, "costs": {"false_negative": 4, "false_positive": 1}},
        "select": {"model": linear | {"select": 2}},
        "some_features": {"model": linear | {"features": ["marker", "ward"]}},
        "score": {"model": {"score": "risk"}, "table": "scored.csv"},
        "score_in_points": {"model": {"score": "marker"}},
        "target_encoded": {"model": linear, "table": "villages.csv", "drop": []},
        "custom": {"model": {"estimator": OWN}},
        "pipeline": {"model": {"estimator": make_pipeline(own_columns, LogisticRegression())}},
        "frame": {"model": linear, "table": "typed.parquet"},
        "value_labels": {"model": linear, "table": "labelled.sav"},
        "decimal_comma": {"model": linear, "table": "german.csv"},
    }


def make_second_models(scratch: Path) -> None:
    from released_answers import answers_of

    from samefold import compare
    from samefold.cli import main as command
    from samefold.export.archive import types_in
    from samefold.models.catalogue import TRUSTED_TYPES

    (folder := scratch / "models").mkdir()
    write_second_tables(folder)
    recorded = {}
    with chdir(folder):
        for name, case in second_models().items():
            table, target = case.pop("table", "plain.csv"), case.pop("target", "outcome")
            entry = case.pop("model")
            called = "baseline" if name == "baseline" else f"the_{name}"
            models = [entry | {"name": called}, *["gaussian_nb"] * (name == "baseline")]
            usual = {"drop": sorted({"grade", "outcome"} - {target}), "resampling": {"folds": 2}}
            source = pd.read_parquet(table) if table.endswith(".parquet") else table
            settings = usual | case | {"target": target, "models": models, "final_model": called}
            compare(source, cores=1, progress=False, **settings).model.save(file := f"{name}.skops")
            trust = [each for each in types_in(Path(file)) if each not in TRUSTED_TYPES]
            flags = ["--model", file, "--output", f"{name}.csv"]
            if command(["predict", f"new_{table}", *flags]):
                raise SystemExit(f"{name} does not predict.")
            given = {"table": f"new_{table}", "trust": trust}
            recorded[name] = given | {
                "answers": answers_of(Path(file), Path(given["table"]), trust)
            }
    shutil.rmtree(folder / ".samefold")
    (folder / "models.json").write_text(json.dumps(recorded))
    pack(folder, SECOND / f"models-{version('scikit-learn')}")


def make_interface(scratch: Path) -> None:
    write_interface(FIXTURES, [], COMMANDS)


def make_second_interface(scratch: Path) -> None:
    names = [f"samefold:{name}" for name in import_module("samefold").__all__]
    names.remove("samefold:UserError")  # A built-in class has no signature.
    write_interface(SECOND, names, [*COMMANDS, "validate", "clean"])


def write_interface(folder: Path, names: list[str], commands: Sequence[str]) -> None:
    import public_interface as interface

    described = {
        "parameters": {name: interface.parameters(name) for name in names},
        "members": {name: members for name in names if (members := interface.members(name))},
        "flags": {"": interface.flags()} | {name: interface.flags(name) for name in commands},
        "config_keys": interface.config_keys(),
    }
    (folder / "interface.json").write_text(json.dumps(described, indent=1) + "\n")


def pack(folder: Path, name: Path) -> None:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    for file in filter(Path.is_file, folder.rglob("*")):
        require_anonymous(file, folder)
    with tarfile.open(f"{name}.tar.xz", "w:xz") as archive:
        for entry in sorted(folder.iterdir()):
            archive.add(entry, entry.name, filter=anonymous)


def require_anonymous(file: Path, folder: Path) -> None:
    contents = file.read_bytes()
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            contents = b"".join(map(archive.read, archive.namelist()))
    places = [str(folder.parent), str(ROOT), sys.prefix, f"{Path.home()}/"]
    # A shorter name occurs by chance in compressed bytes.
    own = [name for name in (getpass.getuser(), socket.gethostname()) if len(name) > 3]
    names = [rf"(?<![:\w]){re.escape(name)}\b" for name in own]
    if found := re.search("|".join([*map(re.escape, places), *names]).encode(), contents):
        raise SystemExit(f"{file} holds {found[0].decode()}.")


RELEASES = {
    "7045245": {
        "tables": make_tables,
        "folder": make_folder,
        "models": make_models,
        "interface": make_interface,
    },
    "3a50555": {
        "configs": make_second_configs,
        "folder": make_second_folder,
        "models": make_second_models,
        "interface": make_second_interface,
    },
}


def main(commit: str = "", *parts: str) -> None:
    if not (makers := RELEASES.get(commit)):
        raise SystemExit(f"Name a release: {' or '.join(RELEASES)}.")
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        code = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(code.stdout)) as archive:
            archive.extractall(scratch / "release", filter="data")
        os.environ["PYTHONPATH"] = str(scratch / "release/workflow")
        os.environ.pop("MLFLOW_TRACKING_URI", None)
        os.environ["XDG_STATE_HOME"] = str(scratch / "state")
        sys.path[:0] = [os.environ["PYTHONPATH"], str(FIXTURES), str(INPUTS)]
        make_inputs()
        for part in parts or makers:
            makers[part](scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
