"""Advice works as printed, reaches no further than the fault, and undoes no earlier advice."""

import ast
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from saved_tables import advice, read, refusal

import samefold
from samefold.cli import _parser, main
from samefold.cli.settings import choose_settings
from samefold.config import Config, FileLayout
from samefold.config.files import read_config
from samefold.config.markers import as_flag, from_flag
from samefold.datasets.reading import read_dataset
from samefold.messages import UserError

QUICK = {"models": ["logistic_regression"], "resampling": {"folds": 2}, "cores": 1}


def patients(rows=60):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"dose": random.normal(size=rows).round(2), "a=b": np.arange(rows) % 21})
    return table.assign(outcome=np.where(table["dose"] > random.normal(size=rows), "Yes", "No"))


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    """Each numeric column has one word, which is a class too. -999 is missing everywhere."""
    monkeypatch.chdir(tmp_path)
    table = patients().astype(str)
    table.loc[::5, "outcome"] = "Unsure"
    table.loc[3, "dose"], table.loc[7, "a=b"], table.loc[9, "dose"] = "Yes", "No", "-999"
    table.to_csv("t.csv", index=False)
    return table


def assert_nothing_else_is_lost(dataset):
    assert (dataset.classes, len(dataset.target)) == (("No", "Unsure", "Yes"), 60)
    assert np.argwhere(dataset.features.isna()).tolist() == [[3, 0], [7, 1], [9, 0]]


def keyword(message):
    key, value = re.search(r"`(\w+)=([^`]+)`", str(message)).groups()
    return {key: ast.literal_eval(value)}


def read_with(words):
    options, table = _parser().parse_known_args(["run", *words])
    chosen = choose_settings(Path(table[0]) if table else None, options, Path())
    config = Config.model_validate(read_config(chosen.file) | chosen.changes)
    return read_dataset(config.datasets[0], config.resampling)


def test_in_a_config(faulty, tmp_path):
    content = Path("t.csv").read_text()
    message = refusal(tmp_path, content, missing=[-999])
    assert "(under the data set in the config" in message
    settings = advice(message, "missing")
    assert_nothing_else_is_lost(read(tmp_path, content, **settings))


@pytest.mark.parametrize("start", [["t.csv", "--target", "outcome"], ["--configfile", "my.yaml"]])
def test_as_flags(faulty, start):
    entry = {"path": "t.csv", "target": "outcome", "missing": {"dose": -999}}
    Path("my.yaml").write_text(yaml.safe_dump({"datasets": [entry]}))
    words = start + ["--missing=-999"] * (start[0] == "t.csv")
    with pytest.raises(UserError) as error:
        read_with(words)
    words += shlex.split(re.search("or add `(.*?)`", str(error.value))[1])
    assert_nothing_else_is_lost(read_with(words))


def test_dates_and_text_as_flags_and_keywords(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = patients().assign(seen=["03/04/2024", "05/06/2024"] * 30, remark=["ok", "fine"] * 30)
    table = table.assign(day=45_000 + 3 * np.arange(60))
    table.to_csv("t.csv", index=False)
    words = ["t.csv", "--target", "outcome", "--dates", "day", "--text", "remark"]
    with pytest.raises(UserError) as error:
        read_with(words)
    dataset = read_with(words + shlex.split(re.search("or add `(.*?)`", str(error.value))[1]))
    assert (dataset.names("date"), dataset.names("text")) == (["seen", "day"], ["remark"])
    assert dataset.features["seen"][0] == pd.Timestamp("2024-04-03")

    settings = {"target": "outcome", "dates": "day", "text": ["remark"], **QUICK}
    with pytest.raises(UserError) as error:
        samefold.compare(table, **settings)
    results = samefold.compare(table, **settings, **keyword(error.value), rare_levels="drop")
    assert results.tables["columns"]["role"].tolist()[3:] == ["date", "text", "date"]


def test_in_python(faulty):
    with pytest.raises(UserError) as error:
        samefold.compare(faulty, target="outcome", **QUICK, missing=[-999])
    assert "config" not in str(error.value)
    settings = keyword(error.value)
    assert settings == {"missing": [-999, {"dose": ["Yes"], "a=b": ["No"]}]}


@pytest.fixture(scope="module")
def model():
    return samefold.compare(patients(), target="outcome", **QUICK).model


def test_an_unknown_outcome_blanks_no_feature(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cohort = patients(90)
    cohort.loc[::10, "outcome"] = "9"
    cohort.to_csv("cohort.csv", index=False)
    model.save("model.skops")

    def scores(metrics):
        return metrics[~metrics["metric"].str.endswith("_seconds")]["value"].to_numpy()

    blank = cohort.assign(outcome=cohort["outcome"].replace("9", None))
    expected = scores(samefold.validate(model, blank).tables["metrics"])
    with pytest.raises(UserError) as error:
        samefold.validate(model, cohort)
    advised = samefold.validate(model, cohort, **keyword(error.value))
    np.testing.assert_equal(scores(advised.tables["metrics"]), expected)

    command = ["validate", "cohort.csv", "--model", "model.skops", "-o", "out"]
    assert main(command) == 1
    assert main(command + shlex.split(capsys.readouterr().err.split("`")[1])) == 0
    np.testing.assert_equal(scores(pd.read_parquet("out/metrics.parquet")), expected)

    with pytest.raises(UserError, match="beside the cohort's `'path'`") as error:
        samefold.compare(patients(), target="outcome", external=cohort, **QUICK)
    entry = ast.literal_eval("{" + str(error.value).split("`")[1] + "}")
    assert entry == {"missing": {"outcome": [9]}}


def test_a_class_named_like_a_missing_value_is_said(tmp_path, model):
    table = patients()
    table.loc[::6, "outcome"], table.loc[1, "outcome"], table["region"] = "NA", "", "EU"
    table.loc[::2, "region"] = "NA"
    content = table.to_csv(index=False)
    [said] = read(tmp_path, content).precautions
    assert (said.check, said.column) == ("missing_class", "outcome")
    assert "10 of 60 rows, whose 'outcome' is 'NA'" in said.message
    kept = read(tmp_path, content, **advice(said.message, "not_missing"))
    assert (kept.classes, kept.precautions) == (("NA", "No", "Yes"), ())
    assert kept.features["region"].isna().sum() == 29 + 1
    assert read(tmp_path, content, **advice(said.message, "missing")).precautions == ()
    summary = samefold.validate(model, table).summary
    assert "10 of 60 rows, whose 'outcome' is 'NA'" in summary
    assert "whose" not in samefold.validate(model, table, **keyword(summary)).summary


def test_markers_by_column(tmp_path):
    content = "age,score,outcome\n999,999,a\n40,1,b\n50,NA,a\n"
    dataset = read(tmp_path, content, missing={"AGE": 999})
    np.testing.assert_equal(dataset.features.to_numpy(), [[np.nan, 999], [40, 1], [50, np.nan]])
    spared = read(tmp_path, content, missing=[999], not_missing={"score": [999]})
    pd.testing.assert_frame_equal(spared.features, dataset.features)
    assert "missing: there is no column 'agee'" in refusal(tmp_path, content, missing={"agee": 9})
    assert FileLayout(missing=[-999, "x"]).missing == ("-999", "x")


@pytest.mark.parametrize("text", ["-999", "<=5", ">=5", "=", "=x", "not known"])
def test_a_flag_without_a_column_is_for_all(text):
    assert from_flag(text) == text
    assert from_flag(as_flag("a=b", text)) == {"a=b": [text]}
