"""What is usual on a cluster: a home that cannot be written, a long TMPDIR, and no Slurm plugin."""

import shlex
import sys
from importlib.util import find_spec

import pytest

from projects import BAYES, ROOT, SAMEFOLD, patients

pytestmark = pytest.mark.slow

# Libraries look for the home folder when they are imported.
NEW = {"env": {}}
COMPARE = """
import samefold
results = samefold.compare("t.csv", target="outcome", models=["gaussian_nb"], cores=2)
print(results.model.name_)
"""


@pytest.fixture
def cluster(project, tmp_path, monkeypatch):
    """Below a file nothing can be made, not even by root."""
    (tmp_path / "file").touch()
    (temporary := tmp_path / ("scratch" * 20)).mkdir()
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "MPLCONFIGDIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "file/home"))
    monkeypatch.setenv("TMPDIR", str(temporary))
    patients().to_csv(project / "t.csv", index=False)
    table = {"path": "t.csv", "target": "outcome"}
    project.configure(datasets=[table], models=[BAYES], resampling={"folds": 2})
    return temporary


def test_snakemake_needs_no_home_and_leaves_nothing_behind(project, cluster):
    project.snakemake(**NEW)
    assert project.overall("auc")["t", "gaussian_nb"] > 0.8
    assert list(cluster.iterdir()) == []


def test_the_commands_and_the_library_need_no_home(project, cluster):
    patients(seed=1).to_csv(project / "new.csv", index=False)
    project.samefold("run", "--configfile", "settings.yaml", "--config", "tracking={}", **NEW)
    assert len(project.runs()) == 2 * (1 + 2)
    assert "classified 90 rows" in project.samefold("predict", "new.csv", **NEW)
    assert "AUC" in project.samefold("validate", "new.csv", **NEW)
    assert project.python(COMPARE).endswith("gaussian_nb\n")


@pytest.mark.skipif(bool(find_spec("snakemake_executor_plugin_slurm")), reason="it is installed")
@pytest.mark.parametrize("way", ["command", "profile"])
def test_a_missing_slurm_plugin_is_named_with_its_command(project, way):
    command = {
        "command": [*SAMEFOLD, "run", "--slurm", "--slurm-no-account"],
        "profile": project.workflow("--workflow-profile", str(ROOT / "profiles/slurm")),
    }[way]
    output = project.call(command, status=1)
    install = [sys.executable, "-m", "pip", "install", "snakemake-executor-plugin-slurm"]
    assert shlex.split(output.split("`")[1]) == install
    assert "Traceback" not in output and list(project.folder.iterdir()) == []
