"""Which settings a command uses, given what earlier commands and the user left in the folder."""

import shlex
from pathlib import Path

import pytest
from snakemake.utils import update_config

from projects import patients
from samefold.cli import main, run
from samefold.config import Config
from samefold.config.efforts import TEXTBOOK
from samefold.config.files import read_config
from samefold.engine.last_run import LastRun
from samefold.engine.loading import load_config
from samefold.steps.config_text import config_as_used


@pytest.fixture
def used(tmp_path, monkeypatch, capsys):
    """Run a command up to Snakemake's start. Return the config, and the line that names it."""
    monkeypatch.chdir(tmp_path)
    for name in ("t.csv", "u.csv"):
        patients(12).to_csv(name, index=False)
    started = []

    def start(arguments, *_):
        files, settings = list(map(Path, arguments[1 : arguments.index("--snakefile")])), {}
        for file in files:
            update_config(settings, read_config(file))
        started.append(load_config(settings))
        LastRun.of(settings, files, started[-1]).write()
        return 0

    monkeypatch.setattr(run, "_snakemake", start)

    def used(command):
        assert main(shlex.split(command)[1:]) == 0
        return started.pop(), capsys.readouterr().err.splitlines()[0]

    return used


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))
    return Path(path).read_text()


def test_an_edit_is_honoured_with_the_flags_on_top(used):
    command = "samefold run t.csv --target outcome --drop ward"
    assert used(command)[1] == "Settings: config/t.yaml"
    edit("config/t.yaml", "seed: 0", "seed: 7")
    text = edit("config/t.yaml", "drop: [ward]", "drop: [ward, age]")
    config, line = used(command)
    assert (config.seed, config.datasets[0].drop) == (7, ("ward", "age"))
    assert line == "Settings: config/t.yaml (with your edits)"

    config, line = used(f"{command} --drop smoker --positive well --metric brier")
    assert (config.seed, config.metric, config.datasets[0].positive) == (7, "brier", "well")
    assert config.datasets[0].drop == ("ward", "age", "smoker")
    assert "`metric: brier`" in line and "positive: well" in line
    assert used("samefold run")[0] == config
    assert Path("config/t.yaml").read_text() == text
    assert [path.name for path in Path("config").glob("*.yaml")] == ["t.yaml"]


def test_a_flag_that_is_left_out_no_longer_applies(used):
    used("samefold run t.csv --target outcome --group ward")
    assert used("samefold run t.csv --target outcome")[0].datasets[0].group is None
    config, line = used("samefold run t.csv --target outcome --group ward")
    assert config.datasets[0].group.column == "ward" and line == "Settings: config/t.yaml"


def test_another_table_of_the_same_name_does_not_inherit_an_edit(used):
    used("samefold run t.csv --target outcome")
    edit("config/t.yaml", "seed: 0", "seed: 7")
    Path("other").mkdir()
    Path("u.csv").rename("other/t.csv")
    config, _ = used("samefold run other/t.csv --target outcome")
    assert (config.seed, config.datasets[0].path) == (0, "other/t.csv")


def test_a_bare_run_continues_the_last_comparison_and_its_later_edits(used):
    assert len(used("samefold run")[0].datasets) == 3
    Path("config/config.yaml").write_text("datasets: [wine]")
    Path("mine.yaml").write_text("seed: 3\nmetric: f1")
    config, _ = used("samefold run u.csv --target outcome --configfile mine.yaml --metric mcc")
    assert (config.seed, config.metric, config.datasets[0].name) == (3, "mcc", "u")
    again, line = used("samefold run --retry")
    assert again == config and "mine.yaml (this folder's last comparison)" in line
    edit("mine.yaml", "f1", "brier")
    config, _ = used("samefold run")
    assert (config.metric, config.datasets[0].name) == ("brier", "u")


def test_without_a_record_the_config_beside_the_report_names_the_last_comparison(used):
    config, _ = used("samefold run t.csv --target outcome")
    used("samefold run u.csv --target outcome")
    Path("reports").mkdir()
    Path("reports/config.yaml").write_text(config_as_used(config))
    for expected in ("config/t.yaml", "reports/config.yaml"):
        Path(".samefold/last-run.yaml").unlink()
        again, line = used("samefold run")
        assert again == config and expected in line
        Path("config/t.yaml").unlink(missing_ok=True)


@pytest.mark.parametrize("has_run", [False, True])
def test_the_command_that_init_advises_runs_its_config(used, capsys, has_run):
    if has_run:
        used("samefold run t.csv --target outcome")
    assert main(["init", "u.csv", "--target", "outcome"]) == 0
    advised = capsys.readouterr().out.split("`")[1]
    assert used(advised)[0].datasets[0].name == "u"


def test_an_edited_schema_is_not_overwritten(used):
    used("samefold run t.csv --target outcome")
    Path("config/samefold.schema.json").write_text("mine")
    used("samefold run u.csv --target outcome")
    assert Path("config/samefold.schema.json").read_text() == "mine"


def test_a_table_gets_the_standard_effort_and_the_demonstration_the_textbooks_kinds(used):
    assert [model.kind for model in used("samefold run")[0].models] == [*TEXTBOOK, "baseline"]
    config, _ = used("samefold run t.csv --target outcome")
    assert (config.version, config.metric, config.effort) == (3, "auc", "standard")
    config, line = used("samefold run t.csv --target outcome --effort quick --final-model best")
    assert (config.models, config.final_model) == (Config(effort="quick").models, "best")
    assert line == "Settings: config/t-2.yaml"


def test_neither_the_effort_nor_the_listed_models_give_way_in_silence(used):
    command = "samefold run t.csv --target outcome"
    used(command)
    text = edit("config/t.yaml", "# models:", "models: [knn]")
    config, line = used(command)
    assert config.models[0].kind == "knn" and len(config.models) == 2
    assert line.endswith("Its `models` apply, not its `effort`")
    for effort in ("standard", "quick"):
        config, line = used(f"{command} --effort {effort} --final-model lightgbm")
        assert (config.models, config.final_model) == (Config(effort=effort).models, "lightgbm")
        assert "the effort's models in place of the listed `models`" in line
        assert used("samefold run")[0] == config
    assert Path("config/t.yaml").read_text() == text


def test_init_takes_the_flags_and_writes_nothing_for_an_unknown_model(used, capsys):
    assert main(["init", "--effort", "quick", "--final-model", "knn"]) == 1
    assert "unknown model 'knn'" in capsys.readouterr().err and not Path("config").exists()
    assert main(["init", "--effort", "quick", "--final-model", "best"]) == 0
    written = read_config(Path("config/config.yaml"))
    assert (written["version"], written["effort"], written["final_model"]) == (3, "quick", "best")


def test_cohorts_and_subgroups_are_added_to_the_last_comparison(used, capsys):
    assert main(["run", "--external", "u.csv"]) == 1
    assert "Name the table too" in capsys.readouterr().err
    Path("more").mkdir()
    patients(12).to_csv("more/u.csv", index=False)
    command = "samefold run t.csv --target outcome --id age --external u.csv --external more/u.csv"
    [table] = used(command)[0].datasets
    assert [(item.name, item.path) for item in table.external] == [
        ("u", "u.csv"),
        ("u_2", "more/u.csv"),
    ]
    used("samefold run --subgroup ward --external u.csv")
    [later] = used("samefold run --subgroup smoker")[0].datasets
    assert (later.id, later.subgroups) == ("age", ("ward", "smoker"))
    assert later.external == table.external
