"""The logged model behind MLflow's scoring server on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from projects import patients
from tracked import client, compared, log


@pytest.fixture
def ask():
    log(compared())
    [model] = client().search_logged_models(["1"])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def post(content):
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", "/invocations", json.dumps(content), headers)
            return json.load(connection.getresponse())

    command = [sys.executable, "-m", "mlflow", "models", "serve", "--env-manager", "local"]
    command += ["-m", f"runs:/{model.source_run_id}/model", "-h", "127.0.0.1", "-p", str(port)]
    # MLflow starts uvicorn by its name.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with subprocess.Popen(
        command, env=os.environ | {"PATH": path}, start_new_session=True
    ) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionRefusedError):
                    post({})
                    break
                time.sleep(0.2)
            yield post
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def test_every_layout_of_json_gets_the_models_answers(ask):
    for count in (3, 1):
        numbers = patients()[["marker", "age"]].dropna().head(count)
        expected = compared().model.predict_proba(numbers)
        for rows in (numbers, numbers.astype(str)):
            for content in (
                {"inputs": rows.to_dict("list")},
                {"inputs": rows.to_dict("records")},
                {"instances": rows.to_dict("records")},
                {"dataframe_records": rows.to_dict("records")},
                {"dataframe_split": rows.to_dict("split")},
            ):
                scores = [list(row.values())[1:] for row in ask(content)["predictions"]]
                assert scores == pytest.approx(expected), content
    assert ask({"inputs": {"marker": [], "age": []}}) == {"predictions": []}
    assert ask({"inputs": {"marker": ["1"], "age": ["50", "60"]}})["error_code"] == "BAD_REQUEST"
