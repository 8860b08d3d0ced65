from functools import cache

import pytest

from samefold.tracking import local
from samefold.tracking.address import QUIET_ENVIRONMENT

# MLflow takes seconds to make one.
empty_store = cache(local._empty_store)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(local, "_empty_store", empty_store)
    for name, value in QUIET_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    # MLflow keeps a connection for each address, so a relative one would outlive its folder.
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
