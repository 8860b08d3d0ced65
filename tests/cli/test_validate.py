"""`samefold validate`, in a folder that the release left."""

import os
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from released import unpack
from samefold.cli import main


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(unpack("folder", tmp_path))
    table = pd.read_csv("t.csv", keep_default_na=False, na_values=[""])
    new = table.assign(marker=table["marker"].fillna(0) + 3)
    pd.concat([table[:10], new]).to_csv("new.csv", index=False)

    def validate(*arguments, status=0):
        assert main(["validate", "new.csv", *arguments]) == status
        return "".join(capsys.readouterr())

    return validate


def test_the_releases_model_is_compared_with_the_table_that_its_results_name(validate):
    output = validate("--subgroup", "smoker")
    assert "For 10 of its" in output and "columns changed: 'marker'" in output
    assert main(["predict", "new.csv"]) == 0
    rows = pd.read_csv("reports/predictions/new.csv", dtype=str)
    metrics = pd.read_parquet("reports/validation/new/metrics.parquet")
    assert list(metrics) == list(pd.read_parquet("reports/tables/metrics.parquet"))
    [accuracy] = metrics.query("metric == 'accuracy'")["value"]
    assert accuracy == pytest.approx(accuracy_score(rows["y"], rows["predicted"]))
    assert 'id="subgroups"' in Path("reports/validation/new/index.html").read_text()


def test_nothing_is_claimed_of_a_table_that_has_changed_or_is_not_there(validate):
    os.utime("t.csv")
    output = validate()
    assert "has changed since" in output and "nothing is known" in output
    assert "external_overlap" not in output and "external_shift" not in output
    Path("reports/models/t.skops").rename("alone.skops")
    assert "`--development TABLE`" in validate("--model", "alone.skops")
    assert "For 10 of its" in validate("--model", "alone.skops", "--development", "t.csv")


def test_nothing_of_the_users_is_overwritten(validate):
    validate("--output", "out")
    Path("out/index.html").write_text("my notes")
    before = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    for output in ("out", "reports", "t.csv"):
        assert "--output" in validate("--output", output, status=1)
    assert "Did you mean 'smoker'?" in validate("--subgroup", "smokr", status=1)
    assert before == {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
