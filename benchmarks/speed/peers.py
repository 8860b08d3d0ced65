"""Other tools on the breast_cancer workload, each in an environment of its own."""

import json
import subprocess
import venv
from functools import partial
from pathlib import Path

from benchmarks.speed.stopwatch import Command, Contender
from benchmarks.speed.workloads import BREAST_CANCER, ROOT
from samefold.config import ModelSpec
from samefold.engine.loading import load_config
from samefold.models.catalogue import ByRows, Inputs, kind_of, params_of
from samefold.models.preprocessing import inputs_of

ENVIRONMENTS = ROOT / ".peers"
REQUIREMENTS = {"lazypredict": "0.3.*", "skore": "0.27.*", "pycaret": "3.3.*"}
TRAINING_ROWS = 512
UNDECLARED = {"pycaret": ["six"]}


def contenders() -> dict[str, Contender]:
    return {
        f"{tool} {version.removesuffix('.*')}": partial(_prepare, tool, _installed(tool, version))
        for tool, version in REQUIREMENTS.items()
    }


def _installed(tool: str, version: str) -> Path:
    home = ENVIRONMENTS / tool
    if not (home / "ready").exists():
        venv.create(home, clear=True, with_pip=True)
        wanted = [f"{tool}=={version}", *UNDECLARED.get(tool, ())]
        subprocess.run([home / "bin/pip", "install", "--quiet", *wanted], check=True)
        (home / "ready").touch()
    return home / "bin/python"


def _params(model: ModelSpec) -> dict[str, object]:
    params = params_of(model).items()
    return {
        key: item.at(TRAINING_ROWS) if isinstance(item, ByRows) else item for key, item in params
    }


def _prepare(tool: str, python: Path, folder: Path) -> Command:
    """Each brings its own scikit-learn, so the models are passed as their settings."""
    models = [
        (model.name, kind_of(model).estimator, _params(model), inputs_of(model) == Inputs())
        for model in load_config(BREAST_CANCER).models
        if model.kind != "baseline"
    ]
    (folder / "models.json").write_text(json.dumps(models))
    return [python, Path(__file__).parent / "contenders" / "with_peer.py", tool]
