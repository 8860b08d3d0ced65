"""Every command that a message advises, typed as it is printed, where it was printed."""

import re
import shutil
from pathlib import Path

import pandas as pd

from projects import BAYES, ROOT, Project, patients
from samefold.cli import main
from samefold.engine.outlines import outline

# Each source file that words a command, and the test that follows it.
ADVISERS = {
    "cli/additive.py": "test_the_calculator_names_the_best_additive_model_and_its_command_works",
    "cli/init.py": "test_the_command_that_init_advises_runs_its_config",
    "cli/saved.py": "test_advice_leads_from_a_refused_table_to_a_model_and_its_runs",
    "cli/ui.py": "test_advice_leads_from_a_refused_table_to_a_model_and_its_runs",
    "engine/commands.py": "test_a_terminal_gets_progress_the_answer_and_a_command_that_works",
    "report/advice.py": "test_the_pages_commands_work_before_and_after_it_moves",
    "steps/tables.py": "test_a_run_that_fits_nothing_fails_and_failed_fits_are_retried_alone",
}


def test_no_command_is_advised_without_a_test():
    package = ROOT / "workflow/samefold"
    command = re.compile(r"(^|`)samefold (run|predict|validate|init|ui|clean)\b")
    advisers = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        for statements in outline(file.read_bytes()).values()
        for statement in statements
        if any(command.search(text) for text in statement.texts)
        or (("shlex", "join") in statement.names and "samefold" in statement.texts)
    }
    assert advisers - {"cli/__init__.py"} == set(ADVISERS)
    tests = "".join(file.read_text() for file in ROOT.glob("tests/**/test_*.py"))
    assert all(f"def {name}(" in tests for name in ADVISERS.values())


def test_advice_leads_from_a_refused_table_to_a_model_and_its_runs(project, monkeypatch, capsys):
    def refusal(*arguments):
        assert main(arguments) == 1
        return capsys.readouterr().err

    monkeypatch.chdir(project.folder)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    patients().to_csv(project / "tä ble {1}.csv", index=False)
    output = project.samefold("run", "tä ble {1}.csv", "--target", "outcom", status=1)
    assert "Did you mean 'outcome'?" in output and len(output.splitlines()) <= 4
    assert not project.fits()

    [config] = project.written("config/*.yaml")
    text = config.read_text().replace("target: outcom\n", "target: outcome\n")
    text = re.sub(r"(?s)\neffort:.*", f"\nmodels: [{BAYES}]\nstudies: []\n", text)
    config.write_text(text.replace("folds: 5", "folds: 2"))
    scores = output.replace("`.", " scores --config tracking=false`.")
    project.follow(scores, "--configfile")
    assert project.overall("auc")["tä ble {1}", "gaussian_nb"] > 0.8

    project.follow(refusal("predict", "tä ble {1}.csv"), "run")
    assert main(["predict", "tä ble {1}.csv"]) == 0
    assert not (project / "mlflow.db").exists()
    project.follow(refusal("ui"), "run")
    assert "tä ble {1} / gaussian_nb" in set(project.runs()["name"])


def test_the_pages_commands_work_before_and_after_it_moves(project, chromium_tab):
    tab = chromium_tab
    results = Project(project / "my results")
    shutil.copy(Path(__file__).with_name("troubled.py"), results.folder)
    project.configure(models=[BAYES, "troubled.Raises"], resampling={"folds": 2})
    patients().to_csv(project / "mine.csv", index=False)
    patients(4, seed=1).to_csv(results / "new_rows.csv", index=False)
    patients(seed=2).drop(columns="marker").to_csv(project / "other.csv", index=False)
    options = ["--target", "outcome", "--configfile", "settings.yaml", "-d", "my results"]
    output = project.samefold("run", "mine.csv", *options)

    (results / "repaired").touch()
    project.follow(output, "--retry")
    assert results.table("failures").empty and set(results.table("verdict")["dataset"]) == {"mine"}
    assert not (project / "reports").exists() and not (results / "reports/earlier").exists()
    results.follow(results.page(), "predict")
    first = pd.read_csv(results / "reports/predictions/new_rows.csv")
    fits, page = results.fits(), results.page()
    results.follow(page, "--configfile")
    assert results.fits() == fits and results.page() == page

    output = project.samefold("run", "other.csv", *options, "scores")
    [earlier] = (results / "reports/earlier").iterdir()
    assert output.count(f"my results/reports/earlier/{earlier.name}") == 1
    assert not (results / "reports/index.html").exists() and not results.written("reports/models/*")
    assert "other.csv" in (results / "reports/config.yaml").read_text()
    tab.goto((earlier / "index.html").as_uri())
    assert (earlier / "predictions/new_rows.csv").exists()
    assert not (results / "reports/predictions").exists()
    results.follow(tab.content(), "predict")
    pd.testing.assert_frame_equal(pd.read_csv(results / "reports/predictions/new_rows.csv"), first)
    results.follow(tab.content(), "--configfile")
    assert set(results.table("verdict")["dataset"]) == {"mine"} and tab.problems == []
