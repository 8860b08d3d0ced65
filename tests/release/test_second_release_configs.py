"""The configs of commit 3a50555 open, and keep each setting that they state."""

import shutil

import pytest
import yaml

from released import FIXTURES, INPUTS, SECOND, tables_of, unpack
from samefold.config.files import read_config
from samefold.engine.loading import load_config

BY_HAND = ("unversioned", "version_1", "version_2", "models_with_versions")
MIGRATED = ("version", "rare_levels")
WRITTEN = ("init", "init_table", "demonstration", "shipped", *(f"used_{name}" for name in BY_HAND))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for source in (INPUTS, FIXTURES / SECOND / "configs"):
        shutil.copytree(source, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(unpack(f"{SECOND}/written_configs", tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def lost(stated, loaded, place=""):
    """The stated values that the loaded config lacks. It may have more, and spell names out."""
    if stated is None:
        return []
    if isinstance(stated, dict) and isinstance(loaded, dict):
        kept = {key: value for key, value in stated.items() if key not in MIGRATED}
        return [at for key in kept for at in lost(kept[key], loaded.get(key), f"{place}.{key}")]
    if isinstance(stated, list) and isinstance(loaded, list | tuple) and len(loaded) >= len(stated):
        pairs = enumerate(zip(stated, loaded, strict=False))
        return [at for index, pair in pairs for at in lost(*pair, f"{place}[{index}]")]
    if isinstance(loaded, dict):
        return [] if stated in loaded.values() else [place]
    if place == ".tracking":  # `false` is loaded as None.
        return [] if stated == bool(loaded) else [place]
    return [] if stated == loaded else [place]


def test_a_lost_setting_is_noticed():
    stated = {"seed": 1, "models": ["knn", {"kind": "mlp", "params": {"alpha": 2}}]}
    loaded = {"seed": 0, "models": [{"kind": "mlp"}, {"kind": "mlp", "params": {}}]}
    assert lost(stated, loaded) == [".seed", ".models[0]", ".models[1].params.alpha"]


@pytest.mark.parametrize("name", [*BY_HAND, *WRITTEN])
def test_a_config_keeps_what_it_states(folder, name):
    file = folder / f"{name}.yaml"
    loaded = load_config(read_config(file)).model_dump()
    assert lost(yaml.safe_load(file.read_text()), loaded) == []


@pytest.mark.parametrize("name", [*BY_HAND, "used_version_2", "used_models_with_versions"])
def test_a_config_runs_every_model(folder, name):
    tables = tables_of(folder / f"{name}.yaml")
    assert tables["failures"].empty
    assert tables["verdict"]["model"].nunique() >= len(
        read_config(folder / f"{name}.yaml")["models"]
    )
