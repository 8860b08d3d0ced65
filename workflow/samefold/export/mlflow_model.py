"""Wrap a model file as an MLflow model that predicts where samefold is not installed.

The folder follows MLflow's documented storage format. Importing MLflow to write it takes seconds.
"""

import hashlib
import json
import platform
import re
import shutil
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

import yaml

from samefold.export.archive import load_archive, types_in
from samefold.export.mlflow_loader import _load_pyfunc
from samefold.export.model_file import LIBRARIES
from samefold.export.predictor import Predictor

ROOT = Path(__file__).parents[1]
OWN_IMPORT = re.compile(r"^from samefold(\.[\w.]+) import", re.MULTILINE)
OWN_MODULE = re.compile(r"^from (samefold[\w.]*) import (\w+)", re.MULTILINE)
# What the copied modules import to read rows, beyond the model's own libraries.
FOR_READING = ("pyarrow", "pydantic", "PyYAML")
METADATA = ("classes", "positive", "threshold", "stores_rows", "notes")


def write_mlflow_model(model_file: Path, directory: Path) -> None:
    """`model_file` is one that this run saved: all its types are trusted."""
    types, loader = types_in(model_file), _load_pyfunc.__module__
    predictor = Predictor(load_archive(model_file, types))
    contents, python = predictor.contents, platform.python_version()
    own = [name.rpartition(".")[0] for name in types if name.startswith("samefold.")]
    package = _copy_modules([loader, *own], directory / "code")
    (directory / "data").mkdir()
    shutil.copyfile(model_file, directory / "data" / model_file.name)
    requirements = _requirements(contents["versions"], types)
    flavor = {
        "loader_module": loader.replace("samefold", package.name, 1),
        "code": "code",
        "data": f"data/{model_file.name}",
        "env": {"conda": "conda.yaml", "virtualenv": "python_env.yaml"},
        "python_version": python,
    }
    files = {
        "MLmodel": {
            "flavors": {"python_function": flavor},
            "signature": _signature(predictor),
            "metadata": {key: contents[key] for key in METADATA},
            "mlflow_version": version("mlflow"),
            "model_size_bytes": model_file.stat().st_size,
            "model_uuid": uuid4().hex,
            "utc_time_created": str(datetime.now(UTC).replace(tzinfo=None)),
        },
        "conda.yaml": {
            "name": "mlflow-env",
            "channels": ["conda-forge"],
            "dependencies": [f"python={python}", "pip", {"pip": requirements}],
        },
        "python_env.yaml": {
            "python": python,
            "build_dependencies": ["pip", "setuptools", "wheel"],
            "dependencies": ["-r requirements.txt"],
        },
    }
    for name, content in files.items():
        (directory / name).write_text(yaml.safe_dump(content), encoding="utf-8")
    (directory / "requirements.txt").write_text("\n".join(requirements), encoding="utf-8")


def _copy_modules(modules: Iterable[str], folder: Path) -> Path:
    """Copy them, with all that they import from samefold, into a package named by its code.

    Python imports a name once, so the copy must share none with samefold or with another version.
    Only top-level `from` imports are followed: a class that is saved must need no others.
    """
    sources, waiting = {}, list(modules)
    while waiting:
        spec = find_spec(waiting.pop())
        if spec and spec.origin and (file := Path(spec.origin).relative_to(ROOT)) not in sources:
            sources[file] = (ROOT / file).read_text(encoding="utf-8")
            waiting += [f"samefold{module}" for module in OWN_IMPORT.findall(sources[file])]
            waiting += [
                f"{package}.{name}"
                for package, name in OWN_MODULE.findall(sources[file])
                if ROOT.joinpath(*package.split(".")[1:], f"{name}.py").is_file()
            ]
    code = "".join(sources[file] for file in sorted(sources)).encode()
    package = folder / f"samefold_{hashlib.sha256(code).hexdigest()[:12]}"
    for file, source in sources.items():
        (package / file).parent.mkdir(parents=True, exist_ok=True)
        renamed = OWN_IMPORT.sub(rf"from {package.name}\1 import", source)
        (package / file).write_text(renamed, encoding="utf-8")
        for parent in file.parents:
            (package / parent / "__init__.py").touch()
    return package


def _signature(predictor: Predictor) -> dict[str, str]:
    def schema(types: dict[str, str]) -> str:
        return json.dumps([{"type": types[name], "name": name, "required": True} for name in types])

    # A stricter type would refuse whole numbers in a `double` column, and codes in a `string` one.
    inputs = dict.fromkeys(predictor.contents["features"], "any")
    outputs = {"predicted": "string"} | dict.fromkeys(predictor.score_columns, "double")
    return {"inputs": schema(inputs), "outputs": schema(outputs)}


def _requirements(versions: dict[str, str], types: list[str]) -> list[str]:
    pinned = {library: versions[library] for library in LIBRARIES}
    pinned |= {library: version(library) for library in ("mlflow", *FOR_READING)}
    usual = {"numpy", "scipy", "sklearn", "samefold", *sys.stdlib_module_names}
    # Only a custom estimator is worth the slow search through all installed packages.
    if modules := {name.split(".")[0] for name in types} - usual:
        providers = packages_distributions()
        pinned |= {name: version(name) for module in modules for name in providers.get(module, [])}
    return [f"{name}=={number}" for name, number in sorted(pinned.items())]
