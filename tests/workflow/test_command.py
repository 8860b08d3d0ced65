"""`samefold` on a user's table."""

import sys

import numpy as np
import pandas as pd
import pytest
import yaml

from projects import Project, patients
from samefold.cli import main

LABELS = [">50K.", "a/b", "$10_$20", "<b>", "=1+1", "two words", "0", "01", "病"]
SCRIPT = "<img src=x onerror=alert(1)>"


def test_a_spreadsheet_gives_a_report_and_a_model_without_a_config(project):
    table = patients(120).assign(patient=np.arange(120) // 6 * 3 + np.arange(120) % 3 + 1000)
    table.to_excel(project / "my patients.xlsx", index=False, startrow=2)
    before = (project / "my patients.xlsx").read_bytes()
    output = project.samefold(
        *("run", "my patients.xlsx", "--target", "Outcome", "--group", "patient", "--cores", 2),
        *("--config", "resampling={folds: 3}", "models=[logistic_regression, decision_tree]"),
        *("tuning={folds: 2}", "tracking=false"),
    )
    assert (project / "my patients.xlsx").read_bytes() == before
    assert "jobs done" in output and "95% interval" in output
    assert f"Report: {project / 'reports/index.html'}" in output and "\x1b" not in output
    [config] = project.written("config/*.yaml")
    assert yaml.safe_load(config.read_text())["datasets"][0]["group"] == "patient"

    predictions = project.table("predictions")
    patient = table["patient"].to_numpy()[predictions["row"]]
    assert (predictions.groupby(patient)["fold"].nunique() == 1).all()
    assert "What ignoring the groups would have claimed" in project.page()
    roles = project.table("columns").set_index("column")["role"]
    assert roles[["marker", "ward", "patient"]].tolist() == ["numeric", "categorical", "group"]

    new = {
        "note": ["x", "y"],
        "smoker": "no",
        "ward": "north",
        "age": "60,5",
        "marker": ["3,0", "-1,5"],
    }
    pd.DataFrame(new).to_csv(project / "new_rows.csv", sep=";", index=False)
    project.type(output.splitlines()[-1])
    predicted = pd.read_csv(project / "reports/predictions/new_rows.csv")
    assert predicted[["predicted", "note"]].to_numpy().tolist() == [["ill", "x"], ["well", "y"]]
    pd.DataFrame(new).drop(columns="marker").to_csv(project / "new.csv", index=False)
    assert "'marker'" in project.samefold("predict", "new.csv", status=1)


def test_labels_and_names_stay_text(project, chromium_tab):
    tab = chromium_tab
    random = np.random.default_rng(0)
    codes = np.arange(12 * len(LABELS)) % len(LABELS)
    table = pd.DataFrame(
        {SCRIPT: codes + random.normal(0, 0.3, len(codes)), "$a_$b": random.random(len(codes))}
    )
    table.assign(**{"=y": np.array(LABELS)[codes]}).to_csv(project / "t.csv", index=False)
    dataset = {"name": "../<i>{x}", "path": "t.csv", "target": "=y"}
    models = [
        {"name": "=cmd()/../'{a}'", "kind": "gaussian_nb", "calibrate": False},
        {"name": SCRIPT, "kind": "decision_tree"},
    ]
    figures = {"formats": ["png"], "points": False}
    settings = {"studies": ["surfaces", "explain"], "tracking": True, "figures": figures}
    settings |= {"resampling": {"folds": 2}, "tuning": {"folds": 2}, "explain": {"shuffles": 1}}
    project.configure(datasets=[dataset], models=models, **settings).snakemake()

    assert not project.written("data/derived/**/*.failed")
    assert set(project.table("predictions")["actual"]) == set(LABELS)
    spreadsheet = pd.read_csv(project / "reports/tables/confusion.csv", dtype=str)
    assert not spreadsheet.stack().str.startswith("=").any()
    assert set(spreadsheet["actual"].str.removeprefix("'")) == set(LABELS)
    assert f"../<i>{{x}} / {SCRIPT}" in set(project.runs()["name"])
    assert [path.name for path in project.folder.parent.iterdir()] == [project.folder.name]
    assert len(project.written("reports/figures/*.png")) == len(
        project.written("reports/figures/*.svg")
    )

    tab.goto((project / "reports/index.html").as_uri())
    text = tab.locator("body").text_content()
    assert all(item in text for item in (*LABELS, SCRIPT, dataset["name"], models[0]["name"]))
    assert tab.problems == []
    assert not any(f"{value}" in text for value in table[SCRIPT])
    tab.goto(next(iter(project.written("reports/figures/*confusion*.svg"))).as_uri())
    assert set(LABELS) <= set(tab.locator("text").all_text_contents())


def test_init_writes_a_config_that_runs_and_flags_pass_through(project):
    patients().to_csv(project / "t.csv", index=False)
    project.samefold("init", "t.csv", "--target", "outcome")
    assert "exists already" in project.samefold("init", status=1)
    assert "dry-run" in project.samefold("run", "--dry-run")
    assert not (project / "reports").exists()
    assert "--no-such-flag" in project.samefold("run", "--no-such-flag", status=2)


def test_results_go_to_the_named_directory(project, tmp_path):
    patients().to_csv(project.configure() / "t.csv", index=False)
    elsewhere = Project(tmp_path / "elsewhere")
    options = ["--target", "outcome", "--configfile", "settings.yaml", "--metric", "brier"]
    project.samefold("run", "t.csv", *options, "-d", "../elsewhere", "scores")
    verdict = elsewhere.table("verdict")
    assert verdict["value"].is_monotonic_increasing and verdict["model"].iloc[-1] == "baseline"
    assert not (project / "reports").exists()


def test_help_imports_nothing_heavy(project):
    imported = project.call([sys.executable, "-X", "importtime", "-m", "samefold", "--help"])
    assert "samefold.cli" in imported
    assert not any(name in imported for name in ("numpy", "pydantic", "snakemake"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run t.csv", "Add `--target COLUMN`"),
        ("run --target outcome", "Name the table too"),
        ("run tt.csv --target outcome", "Did you mean 't.csv'?"),
        ("run t.csv --target outcome --metric acuracy", "Did you mean 'accuracy'?"),
        ("run t.csv --target outcome --metric fit_seconds", "but cannot rank them"),
        ("run --configfile none.yaml", "There is no config file"),
        ("predict t.csv", "`samefold run` saves one"),
        ("ui", "There is no mlflow.db"),
    ],
)
def test_a_wrong_command_says_what_to_do(project, monkeypatch, capsys, arguments, message):
    patients().to_csv(project / "t.csv", index=False)
    monkeypatch.chdir(project.folder)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    assert main(arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in project.folder.iterdir()] == ["t.csv"]
