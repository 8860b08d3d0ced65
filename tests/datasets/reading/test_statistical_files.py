"""Files of SPSS, Stata, SAS and R. Those in packages/ were written by R: see make.R there."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from saved_tables import advice, assert_is_the_table, column_named, read, refusal, save

from samefold.config import Cohort
from samefold.datasets import compiled
from samefold.datasets.reading import read_cohort
from samefold.messages import UserError

FILES = {path.name: path.read_bytes() for path in Path(__file__).with_name("packages").iterdir()}
NAN = np.nan
BY_DATE = {"method": "time", "column": "seen"}


def values(dataset, name):
    return dataset.features[name][:3].tolist()


@pytest.mark.parametrize("form", ["sav", "dta", "rds"])
def test_labels_gaps_and_dates(tmp_path, form):
    dataset = read(tmp_path, FILES[f"visits.{form}"], BY_DATE, id="patient")
    assert (dataset.classes, dataset.target[:3].tolist()) == (("alive", "dead"), [0, 1, 0])
    np.testing.assert_equal(
        [values(dataset, name) for name in dataset.features.select_dtypes(exclude="datetime")],
        [["male", "female", "female"], [NAN, 998, 21], ["NA", "EU", NAN], ["é", "u", NAN]],
    )
    assert "998 ('refused')" in column_named(dataset, "age").note
    assert column_named(dataset, "sex").label == "Sex at birth"
    assert dataset.blocks.tolist() == list(range(11, -1, -1))
    assert dataset.carried["id"][0] == "12345678901"
    assert dataset.names("date") == ["seen", "month"]
    assert dataset.features["seen"][0] == pd.Timestamp("2024-01-13")


@pytest.mark.parametrize("form", ["sas7bdat", "xpt"])
def test_sas_keeps_its_codes(tmp_path, form):
    dataset = read(tmp_path, FILES[f"visits.{form}"])
    assert (dataset.classes, values(dataset, "sex")) == (("0", "1"), [1, 2, 2])
    assert column_named(dataset, "sex").label == "Sex at birth"
    assert dataset.names("date") == ["seen", "month"]


def test_settings_name_a_code_or_its_label(tmp_path):
    for marker in (998, "refused"):
        dataset = read(tmp_path, FILES["visits.rds"], missing=marker, numeric="sex")
        np.testing.assert_equal(
            [values(dataset, "age"), values(dataset, "sex")], [[NAN, NAN, 21], [1, 2, 2]]
        )


def test_codes_and_labels_find_each_other(tmp_path):
    def as_cohort(training, content):
        settings = {"features": ["sex"], "categorical": "sex"}
        trained = read(tmp_path, training, **settings).schema
        cohort = read_cohort(save(tmp_path, content), Cohort(path="c"), trained)
        return values(cohort, "sex"), [cohort.classes[code] for code in cohort.target[:3]]

    coded, labelled = "sex,outcome\n1,0\n2.0,1\n2,0\n", FILES["visits.rds"]
    named = ["male", "female", "female"], ["alive", "dead", "alive"]
    assert as_cohort(labelled, coded) == named
    assert as_cohort(coded.replace(".0", ""), labelled) == (["1", "2", "2"], ["0", "1", "0"])

    def as_stata(*classes):  # pandas numbers the categories from 0.
        outcome = pd.Categorical([classes[1], classes[0], classes[1]], classes)
        sex = pd.Categorical(named[0], ["male", "female"])
        pd.DataFrame({"sex": sex, "outcome": outcome}).to_stata(tmp_path / "t.dta")
        return (tmp_path / "t.dta").read_bytes()

    assert as_cohort(labelled, as_stata("dead", "alive")) == named
    with pytest.raises(UserError, match="none of the model's classes"):
        as_cohort(labelled, as_stata("died", "survived"))


def test_r_s_own_types_and_a_workspace(tmp_path):
    workspace = FILES["workspace.RData"]
    fix = advice(refusal(tmp_path, workspace), "sheet")
    assert_is_the_table(read(tmp_path, workspace, **fix))
    dataset = read(tmp_path, workspace, sheet="odd")
    assert values(dataset, "stay") == [86_400, 200 * 86_400]
    assert values(dataset, "at")[0] == pd.Timestamp("2024-01-01 10:00:01")
    assert list(dataset.unused) == ["listed", "row.names"]


@pytest.mark.parametrize("form", ["sav", "rds", "xpt"])
def test_a_file_that_is_cut_short(tmp_path, form):
    assert "damaged" in refusal(tmp_path, FILES[f"visits.{form}"][:-30])


def test_a_reader_that_crashes_or_stalls_is_survived(monkeypatch):
    with pytest.raises(compiled.Unreadable, match="crashed"):
        compiled.in_own_process(exec, b"import os; os._exit(11)")
    monkeypatch.setattr(compiled, "LEAST_SECONDS", 0)
    with pytest.raises(compiled.Unreadable, match="did not finish"):
        compiled.in_own_process(exec, b"while True: pass")
