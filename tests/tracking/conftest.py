import pytest

from samefold.tracking.address import QUIET_ENVIRONMENT


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in QUIET_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    # MLflow keeps a connection for each address, so a relative one would outlive its folder.
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
