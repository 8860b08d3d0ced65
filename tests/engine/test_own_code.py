"""An edit to samefold's own code repeats the jobs that can run it, and no others."""

import shutil

import pytest

from projects import patients
from samefold.engine import own_code
from samefold.engine.loading import load_config
from samefold.engine.plan import Plan
from samefold.engine.stages import Stages

SETTINGS = {
    "datasets": [{"path": "t.csv", "target": "outcome"}],
    "models": ["knn"],
    "resampling": {"folds": 2},
    "studies": ["surfaces"],
}
AFTER_FITS = {
    "score",
    "judge",
    "retry",
    "refit",
    "measure",
    "draw_dataset",
    "draw_effects",
    "draw_study",
    "tables",
    "report",
}


@pytest.fixture
def repeated_after(tmp_path, monkeypatch):
    """Edit a copy of the package. Return the steps whose outputs then have new names."""
    monkeypatch.chdir(tmp_path)
    patients(12).to_csv("t.csv", index=False)
    package = shutil.copytree(own_code.PACKAGE, tmp_path / "samefold")
    monkeypatch.setattr(own_code, "PACKAGE", package)

    def forget():
        for value in vars(own_code).values():
            if getattr(value, "__module__", None) == own_code.__name__:
                getattr(value, "cache_clear", list)()

    def outputs():
        forget()
        stages = Stages(plan := Plan(load_config(SETTINGS)))
        steps = {path: job.step.partition(":")[2] for path, job in plan.jobs.items()}
        return steps | {stages.tables: "tables", stages.report: "report"}

    def repeated_after(old, new):
        before = outputs()
        files = [*package.rglob("*.py"), *package.rglob("templates/*")]
        [file] = [file for file in files if old in file.read_text()]
        file.write_text(file.read_text().replace(old, new))
        return {step for path, step in outputs().items() if path not in before}

    yield repeated_after
    forget()


@pytest.mark.parametrize(
    ("edit", "steps"),
    [
        (("def read_arff(", "# A comment.\ndef read_arff("), set()),
        (("def read_arff(", "@edited\ndef read_arff("), set()),
        (("def training_scores(", '"A remark."\n\n\nUNUSED = 1\n\n\ndef training_scores('), set()),
        (
            ("def training_scores(", "@edited\ndef training_scores("),
            {"fit", "run_task", *AFTER_FITS},
        ),
        (("def model_result(", "@edited\ndef model_result("), AFTER_FITS),
        (("def render_page(", "@edited\ndef render_page("), {"report"}),
        (('<header id="top">', '<header id="top"><!-- edited -->'), {"report"}),
    ],
)
def test_an_edit_reaches_just_what_uses_it(repeated_after, edit, steps):
    assert repeated_after(*edit) == steps


def test_an_edit_to_the_tables_own_reader_repeats_everything(repeated_after):
    repeated = repeated_after("def read_delimited(", "@edited\ndef read_delimited(")
    assert repeated == {"read", "check_settings", "split", "check", "fit", "run_task", *AFTER_FITS}
