"""A model's key follows the code that its estimator really imports."""

import importlib
import sys
import sysconfig

import pytest

from samefold.engine import libraries
from samefold.engine.user_code import estimator_paths, imported_code_digest


@pytest.fixture
def key_after(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Listing the real libraries for each key would take seconds.
    monkeypatch.setattr(sys, "path", [str(tmp_path / "installed"), sysconfig.get_path("stdlib")])

    def forget():
        for value in vars(libraries).values():
            getattr(value, "cache_clear", list)()

    def key_after(files, estimator="mine.Model"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        importlib.invalidate_caches()
        forget()  # Each run of Snakemake lists the libraries anew.
        return imported_code_digest([estimator])

    yield key_after
    forget()


@pytest.mark.parametrize(
    ("source", "helper"),
    [
        ("import helper", "helper.py"),
        ("from helper import DEPTH as D", "helper.py"),
        ("from helper import *", "helper.py"),
        ("class Model:\n    def fit(self):\n        import helper", "helper.py"),
        ("try:\n    import helper\nexcept ImportError:\n    pass", "helper.py"),
        ("import between", "helper.py"),
        ("import importlib\nimportlib.import_module('helper')", "helper.py"),
        ("import sys\nsys.path.insert(0, 'lib')\nimport helper", "lib/helper.py"),
        ("from tools.inner import DEPTH", "tools/inner.py"),
        ("import package", "package/helper.py"),
    ],
)
def test_an_edit_to_an_imported_file_changes_the_key(key_after, source, helper):
    others = {"between.py": "import helper, mine", "package/__init__.py": "from . import helper"}
    first = key_after({"mine.py": source, helper: "DEPTH = 1", **others})
    assert (
        key_after({helper: '"""Why."""\n\nDEPTH = (1)  # How deep.', "apart.py": "x = 1"}) == first
    )
    assert key_after({helper: "DEPTH = 5"}) != first
    assert key_after({helper: "DEPTH = "}) != first


@pytest.mark.parametrize("estimator", ["boost.Classifier", "mine.Model"])
@pytest.mark.parametrize("upgraded", ["boost_cpu", "its_core"])
def test_a_library_counts_by_its_version_and_those_it_requires(
    key_after, tmp_path, estimator, upgraded
):
    needs = {"boost_cpu": "Requires-Dist: Its-Core>=1\nRequires-Dist: plots; extra == 'plots'\n"}

    def metadata(name, version):
        text = f"Name: {name}\nVersion: {version}\n{needs.get(name, '')}"
        return {f"installed/{name}-1.dist-info/METADATA": text}

    def upgrade(name):
        return key_after(metadata(name, 2), estimator)

    files = {
        "mine.py": "from boost import Classifier",
        "installed/boost/__init__.py": "",
        "installed/boost_cpu-1.dist-info/RECORD": "boost/__init__.py,,\n",
        "installed/damaged-1.dist-info/RECORD": "boost/__init__.py,,\n",
        **metadata("boost_cpu", 1) | metadata("its_core", 1) | metadata("plots", 1),
    }
    first = key_after(files, estimator)
    assert upgrade("plots") == first
    assert upgrade(upgraded) != first


def test_estimators_inside_parameters_are_found():
    members = [["a", {"estimator": "mine.A"}], ["b", {"estimator": "theirs.B"}]]
    settings = {"estimator": "sklearn.ensemble.VotingClassifier", "params": {"estimators": members}}
    assert list(estimator_paths(settings))[1:] == ["mine.A", "theirs.B"]
