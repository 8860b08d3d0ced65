"""The schema and the notes name nobody, and new rows are read and judged well all the same."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from saved_tables import read, save, with_column

from samefold.config import Cohort
from samefold.datasets.reading import read_as_trained, read_cohort, schema_of


def kept_text(dataset):
    return f"{schema_of(dataset).to_json()} {dataset.columns} {dataset.notes} {dataset.precautions}"


def as_new(schema, values):
    return read_as_trained(pd.DataFrame({"x": values, "other": 1}), schema)


def test_no_rare_value_label_text_or_date_is_kept(tmp_path):
    rows = np.arange(120)
    frame = pd.DataFrame(
        {
            "doctor": np.where(rows < 3, 3.0, rows % 2 + 1),
            "town": [*["Xanadu"] * 2, "XANADU", *["Leeds", "York", "Hull"] * 39],
            "ward": ["Quill7", *["1", "2", "north"] * 39, "Zebulon", "2"],
            "remark": [f"seen by Yardley on round {row}" for row in rows],
            "seen": pd.date_range("2013-03-07", periods=120, freq="13D").astype(str),
            "outcome": rows % 2,
        }
    )
    labels = {"doctor": {1: "Day team", 2: "Night team", 3: "Dr Wolfram", 4: "Dr Vesper"}}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels)
    kept = kept_text(read(tmp_path, (tmp_path / "t.sav").read_bytes())).lower()
    assert "night team" in kept and "leeds" in kept
    secrets = ("wolfram", "vesper", "xanadu", "quill", "zebulon", "yardley", "2013", "2017")
    assert [secret for secret in secrets if secret in kept] == []


def test_a_value_of_one_group_is_not_kept_even_if_the_groups_come_later(tmp_path):
    dataset = read(tmp_path, with_column(["Xanadu"] * 6 + ["Leeds", "York"] * 57))
    assert "Xanadu" in kept_text(dataset)
    assert "Xanadu" not in kept_text(replace(dataset, groups=np.arange(120) // 6))


def test_a_cohort_s_warning_names_no_rare_value(tmp_path):
    schema = read(tmp_path, with_column(["Leeds", "York"] * 10)).schema
    file = save(tmp_path, with_column(["Xanadu", *["Hull", "York"] * 10]))
    [warning] = read_cohort(file, Cohort(path="c"), schema).precautions
    assert "never saw 'Hull' and 1 other category (11 of 21 rows)" in warning.message


@pytest.mark.parametrize(
    ("listed", "rare", "given", "expected"),
    [
        (["01067", "10115"], "04109", 4109, "04109"),
        (["LHR", "JFK"], "OSL", "osl", "OSL"),
        (["AA", "BB"], "Aa", "Aa", "Aa"),
        (["AA", "Leeds"], "Aa", "LEEDS", "Leeds"),
    ],
)
def test_an_unlisted_category_is_spelt_as_in_training(tmp_path, listed, rare, given, expected):
    schema = read(tmp_path, with_column([rare, *listed * 10])).schema
    assert as_new(schema, [given]).features["x"][0] == expected


@pytest.mark.parametrize("rows", [1, 10, 300])
@pytest.mark.parametrize("count", [8, 40, 2000])
def test_rows_from_the_same_source_are_seldom_warned_of(tmp_path, count, rows):
    random, shares = np.random.default_rng(0), 1 / np.arange(1, count + 1) ** 1.3

    def draw(size):
        return [f"U{code}" for code in random.choice(count, size, p=shares / shares.sum())]

    schema = read(tmp_path, with_column(draw(150 if count > 8 else 80))).schema
    assert schema.columns["x"].unlisted
    assert not any(as_new(schema, draw(rows)).warnings for _ in range(15))


def test_new_users_are_normal_but_codes_of_another_form_are_not(tmp_path):
    schema = read(tmp_path, with_column([f"U{n}" for n in range(60)] * 6)).schema
    assert as_new(schema, [f"U{n}" for n in range(1000, 1040)]).warnings == ()
    assert "never saw 'user-1'" in as_new(schema, ["user-1", "user-2"]).warnings[0]


@pytest.mark.parametrize("given", [["M"], ["M", "F"] * 10, ["Male", "F"] * 10])
def test_other_words_for_common_categories_are_caught(tmp_path, given):
    schema = read(tmp_path, with_column(["Other"] * 3 + ["Male", "Female"] * 100)).schema
    [warning] = as_new(schema, given).warnings
    assert "training rarely or never saw" in warning and "mostly had 'Female' and 'Male'" in warning
