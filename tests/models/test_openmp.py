"""LightGBM's import fails where the system lacks OpenMP."""

import shutil
import sys

import pytest

from samefold.config import Config
from samefold.messages import UserError
from samefold.steps.preflight import check_models

LINUX = "libgomp.so.1: cannot open shared object file: No such file or directory"
MACOS = "dlopen(lib_lightgbm.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib"


@pytest.mark.parametrize(
    ("platform", "error", "programs", "advice"),
    [
        (
            "linux",
            LINUX,
            ["apt-get"],
            "^'lightgbm' cannot .* `sudo apt-get install libgomp1`",
        ),
        ("linux", LINUX, ["dnf", "yum"], "Run `sudo dnf install libgomp`"),
        ("linux", LINUX, ["apt-get", "conda"], "Run `conda install -p .* -c conda-forge libgomp`"),
        ("linux", LINUX, [], "OpenMP library libgomp.so.1, which is not installed. Install it."),
        ("darwin", MACOS, [], "libomp.dylib, .* Run `brew install libomp`"),
        ("linux", "libother.so: cannot open", ["apt-get"], "cannot import .*libother.so"),
    ],
)
def test_the_library_is_named_with_the_command_that_installs_it(
    platform, error, programs, advice, tmp_path, monkeypatch
):
    config = Config(models=["lightgbm"])
    (tmp_path / "lightgbm.py").write_text(f"raise OSError({error!r})")
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(shutil, "which", lambda program: program in programs)
    with pytest.raises(UserError, match=advice):
        check_models(config)
