"""samefold outside its checkout: from a wheel, and as a module of a larger workflow."""

import subprocess
import sys
import sysconfig
import venv

import pytest

from projects import ROOT, SMALL, patients

pytestmark = pytest.mark.slow


def test_the_wheel_runs_in_an_empty_folder(project, tmp_path):
    home = tmp_path / "my environment"
    venv.create(home)
    python = home / "bin/python"
    # The libraries are borrowed. This does not follow the link to the checkout that lies with them.
    [packages] = home.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True)
    install = [python, "-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)

    alone = {"PYTHONPATH": ""}
    where = project.call([python, "-c", "import samefold; print(samefold.__file__)"], env=alone)
    assert where.startswith(str(packages))
    patients().to_csv(project.configure(studies=["surfaces"]) / "t.csv", index=False)
    command = [
        "run",
        "t.csv",
        "--target",
        "outcome",
        "--configfile",
        "settings.yaml",
        "--cores",
        "1",
    ]
    project.call([home / "bin/samefold", *command], env=alone)
    assert project.overall("auc")["t", "logistic_regression"] > 0.8
    assert "Decision surfaces" in project.page()


def test_the_workflow_is_a_snakemake_module(project):
    (project / "Snakefile").write_text(f"""
module comparison:
    snakefile: {str(ROOT / "workflow/Snakefile")!r}
    config: {SMALL!r}

use rule * from comparison as samefold_*

rule winner:
    default_target: True
    input: "reports/tables/verdict.csv", rules.samefold_scores.input
    output: "winner.txt"
    shell: "sed -n 2p {{input[0]}} > {{output}}"
""")
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--force-use-threads"]
    output = project.call(command, env={"PYTHONPATH": ""})
    assert "jobs done" in output and "95% interval" in output
    assert "rule winner" in output and "rule samefold_train" not in output
    assert project.table("verdict")["model"][0] in (project / "winner.txt").read_text()
    assert set(project.table("verdict")["dataset"]) == {"moons"}
    # Here Snakemake keeps its own records of each job's inputs.
    assert "Nothing to be done" in project.call([*command, "--dry-run"], env={"PYTHONPATH": ""})
