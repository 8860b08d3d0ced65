import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest

from samefold.tracking import local


@pytest.mark.parametrize("has_links", [True, False])
def test_a_new_store_is_whole_and_alone_in_its_folder(monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    local.create_store(store := Path("new folder/mlflow.db"))
    assert sorted(Path().rglob("*")) == [store.parent, store]
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("SELECT name FROM experiments").fetchall() == [("Default",)]


def test_of_several_creators_none_replaces_the_store_of_another(monkeypatch):
    together, store, link = Barrier(4, timeout=60), Path("mlflow.db"), Path.hardlink_to
    local._empty_store()

    def link_together(*paths):
        together.wait()
        link(*paths)

    def create(_):
        local.create_store(store)
        return store.stat().st_ino

    monkeypatch.setattr(Path, "hardlink_to", link_together)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(create, range(4)))) == 1
    assert list(Path().iterdir()) == [store]


@pytest.mark.parametrize("name", ["mlflow.db.backup.new", "mlflow.db.123.new", "mlflow.db"])
def test_creating_a_store_leaves_other_files_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    local.create_store(tmp_path / "mlflow.db")
    assert {path.name for path in tmp_path.iterdir()} == {name, "mlflow.db"}
    assert (tmp_path / name).read_text() == "mine"


def test_a_creation_that_fails_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        local.create_store(tmp_path / "mlflow.db")
    assert not list(tmp_path.iterdir())
