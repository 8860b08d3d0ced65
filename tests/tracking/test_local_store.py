from pathlib import Path

import pytest

from samefold.tracking import local

pytestmark = pytest.mark.filterwarnings("ignore:.*Any type hint is inferred")  # On MLflow's import.


def test_a_cache_that_cannot_be_written_is_done_without(monkeypatch):
    Path("home").touch()
    monkeypatch.setattr(local, "user_cache_path", Path("home").joinpath)
    local.create_store(store := Path("new folder/mlflow.db"))
    content = store.read_bytes()
    assert content.startswith(b"SQLite") and b"/mlruns" not in content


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
