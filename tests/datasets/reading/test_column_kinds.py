"""What becomes of each kind of column."""

import uuid

import numpy as np
import pytest
from saved_tables import advice, as_csv, column_named, read, refusal, with_column

DAYS = range(1, 25)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", [f"P{day}" for day in DAYS], "identifier"),
        ("x", [f"{day:04}" for day in DAYS], "identifier"),
        ("x", [f"Study patient {day}" for day in DAYS], "identifier"),
        ("x", [f"患者{day:03}" for day in DAYS], "identifier"),
        ("x", [str(uuid.uuid5(uuid.NAMESPACE_OID, str(day))) for day in DAYS], "identifier"),
        ("x", [f"ann.lee.{chr(96 + day)}@example.org" for day in DAYS], "identifier"),
        ("x", [f"XK{chr(64 + day)}JDB" for day in DAYS], "identifier"),
        ("record_id", [20240100 + day for day in DAYS], "identifier"),
        ("PatientID", [day * 7 for day in DAYS], "identifier"),
        ("Unnamed: 0", DAYS, "identifier"),
        ("x", [5] * 4, "same value"),
        ("x", ["", "NA"] * 2, "empty"),
    ],
)
def test_a_useless_column_is_dropped_with_its_reason(tmp_path, name, values, reason):
    dataset = read(tmp_path, with_column(values, name))
    column = column_named(dataset, name)
    assert column.role == "dropped" and reason in column.note
    assert column.is_identifier == (reason == "identifier")
    assert (list(dataset.features), list(dataset.unused)) == (["other"], [name])


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("x", ["None", "Mild", "Severe"], ["None", "Mild", "Severe"]),
        ("x", ["007", "7", "12"], ["007", "7", "12"]),
        ("x", ["Na", "K"], ["Na", "K"]),
        ("x", ["10-14", "15-19"], ["10-14", "15-19"]),
        ("x", ["1", ""], ["1", np.nan]),
        ("x", ["true", "", "FALSE"], [1, np.nan, 0]),
        ("x", ["50%", "12.5 %", "0"], [0.5, 0.125, 0]),
        ("x", ["-$5", "$-6", "($7.50)", "+8", "1E3", ".5"], [-5, -6, -7.5, 8, 1000, 0.5]),
        ("x", ["1.234", "2"], [1.234, 2]),
        ("x", DAYS, list(DAYS)),
        ("lipid", DAYS, list(DAYS)),
        ("patient_id", [1, 1, 2, 2], [1, 1, 2, 2]),
    ],
)
def test_a_useful_column_keeps_its_values(tmp_path, name, values, expected):
    np.testing.assert_equal(
        read(tmp_path, with_column(values, name)).features[name].tolist(), expected
    )


def test_the_config_overrides_each_decision(tmp_path):
    content = with_column([f"{day:03}" for day in DAYS], "id")
    assert read(tmp_path, content, numeric="ID").features["id"][0] == 1
    assert read(tmp_path, content, categorical="id").features["id"][0] == "001"
    dataset = read(tmp_path, as_csv(), features=["city", "weight", "income"], drop="income")
    assert list(dataset.features) == ["weight", "city"]
    roles = [(column.role, column.missing) for column in dataset.columns]
    assert roles == [
        ("numeric", 1),
        ("dropped", 0),
        ("categorical", 0),
        ("dropped", 0),
        ("target", 0),
    ]


def test_a_missing_number_is_found_in_any_spelling(tmp_path):
    content = with_column(["-999", "-999.0", "-999.000", "-999,000", "1.5"])
    dataset = read(tmp_path, content, missing=-999)
    np.testing.assert_equal(dataset.features["x"].tolist(), [np.nan] * 3 + [-999_000, 1.5])
    assert column_named(dataset, "x").missing == 3


def test_a_marker_may_be_a_level(tmp_path):
    content = with_column(["EU", "NA", "AS"])
    assert "'NA'" in column_named(read(tmp_path, content), "x").note
    assert read(tmp_path, content, not_missing="NA").features["x"][1] == "NA"


def test_levels_that_differ_in_case_are_noted(tmp_path):
    content = with_column(["AA", "Aa", "Aa", "aa"])
    dataset = read(tmp_path, content)
    assert dataset.features["x"].nunique() == 3
    merge = advice(column_named(dataset, "x").note, "letter_case")
    assert set(read(tmp_path, content, **merge).features["x"]) == {"Aa"}


def labelled(labels):
    return as_csv([["x", "outcome"], *enumerate(labels)])


def test_labels_stay_as_written(tmp_path):
    labels = [">50K.", "a/b", "$10_$20", "<b>", "=1+1", "two words", "0", "1.0", "007", "None"]
    dataset = read(tmp_path, labelled(labels * 3))
    assert [dataset.classes[code] for code in dataset.target] == labels * 3


@pytest.mark.parametrize(("label", "slip"), [("b", "B"), (">50K", ">50K."), ("7", "07")])
def test_labels_that_nearly_agree_need_a_decision(tmp_path, label, slip):
    content = labelled([label, "no", label, slip])
    assert f"'{slip}' in row 5 and '{label}' elsewhere" in refusal(tmp_path, content)
    assert read(tmp_path, content, letter_case="merge").classes == (label, "no")
    assert len(read(tmp_path, content, letter_case="keep").classes) == 3


def test_one_number_in_two_spellings_is_one_class(tmp_path):
    dataset = read(tmp_path, labelled(["1", "0", "1", "1.0"]))
    assert dataset.classes == ("0", "1")
    assert column_named(dataset, "outcome").note == "'1.0' is read as '1'"


def test_rows_without_a_target_are_left_out_and_counted(tmp_path):
    dataset = read(tmp_path, labelled(["a", "", "b", "?", "a"]))
    assert dataset.rows.tolist() == dataset.features["x"].tolist() == [0, 2, 4]
    assert column_named(dataset, "outcome").missing == 2
    assert "no target: 2 rows (3 and 5)" in dataset.notes[-1]


@pytest.mark.parametrize("values", [np.arange(12).repeat(9) / 4, np.arange(40).repeat(9), range(8)])
def test_a_continuous_target_is_refused_unless_called_categorical(tmp_path, values):
    message = refusal(tmp_path, labelled(values))
    assert "continuous" in message
    dataset = read(tmp_path, labelled(values), **advice(message, "categorical"))
    assert len(dataset.classes) == len(set(values))
