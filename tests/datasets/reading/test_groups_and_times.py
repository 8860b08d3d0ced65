"""The columns that the folds are made from."""

import datetime

import pytest
from saved_tables import advice, as_workbook, read, refusal, with_column

TIME = {"method": "time", "column": "x"}
PREDEFINED = {"method": "predefined", "column": "x"}


@pytest.mark.parametrize(
    ("values", "pattern", "expected"),
    [
        (["10", "9", "10.0", "9"], None, [1, 0, 1, 0]),
        (["b_1", "a_1", "b_2"], r"^(.*)_\d+$", [1, 0, 1]),
        (["b_1", "a_1", "b_2"], "[ab]", [1, 0, 1]),
    ],
)
def test_groups(tmp_path, values, pattern, expected):
    dataset = read(tmp_path, with_column(values), group={"column": "x", "pattern": pattern})
    assert dataset.groups.tolist() == expected
    assert (dataset.names("group"), list(dataset.features)) == (["x"], ["other"])


@pytest.mark.parametrize(
    ("values", "pattern", "cause"),
    [
        (["p1", "", "p2"], None, "no value in row 3"),
        (["p1", "p1", "P1"], None, "`letter_case: merge`"),
        (["a_1", "b"], "(.*)_", "'b' in row 3, in which the group's `pattern` finds nothing"),
        (["a", "b"], "(.*)_", "'a' in row 2"),
    ],
)
def test_faulty_groups(tmp_path, values, pattern, cause):
    assert cause in refusal(
        tmp_path, with_column(values), group={"column": "x", "pattern": pattern}
    )


@pytest.mark.parametrize(
    "times",
    [
        ["10", "9", "100", "10"],
        ["2024-02-01", "2024-01-02", "2024-02-01 08:00", "2024-02-01"],
        ["2024-01-01T09:00Z", "2024-01-01T10:00+02:00", "2024-01-02T00:00Z", "2024-01-01T09:00Z"],
        ["01/02/2024", "02/01/2024", "13/02/2024", "01/02/2024"],
        ["02/01/24", "01/02/24", "02/13/24", "02/01/24"],
        ["1 Feb 2024", "2 Jan 2024", "1 Apr 2024", "1 Feb 2024"],
        ["2024/02/01", "2024/01/02", "2024/03/01", "2024/02/01"],
    ],
)
def test_times_become_ranks(tmp_path, times):
    dataset = read(tmp_path, with_column(times), TIME)
    assert dataset.blocks.tolist() == [1, 0, 2, 1]
    assert dataset.names("date") == ([] if times[0] == "10" else ["x"])
    dropped = read(tmp_path, with_column(times), TIME, drop="x")
    assert (dropped.blocks.tolist(), list(dropped.features)) == ([1, 0, 2, 1], ["other"])


def test_day_and_month_are_not_guessed(tmp_path):
    content = with_column(["01/02/2024", "02/01/2024"])
    message = refusal(tmp_path, content, resampling=TIME)
    assert "'01/02/2024' in row 2" in message
    assert read(tmp_path, content, TIME, **advice(message, "date_format")).blocks.tolist() == [1, 0]
    assert read(tmp_path, content, TIME | {"date_format": "%m/%d/%Y"}).blocks.tolist() == [0, 1]


def test_a_workbook_s_dates_need_no_format(tmp_path):
    rows = [[datetime.date(2024, 2, 1), 1, "a"], [datetime.date(2024, 1, 2), 2, "b"]]
    content = as_workbook({"Data": [["x", "other", "outcome"], *rows]})
    assert read(tmp_path, content, TIME | {"date_format": "%d/%m/%Y"}).blocks.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("folds", "expected"),
    [(["Train", "test", "train"], [-1, 0, -1]), (["10", "2", "10"], [1, 0, 1])],
)
def test_predefined_folds(tmp_path, folds, expected):
    assert read(tmp_path, with_column(folds), PREDEFINED).blocks.tolist() == expected


@pytest.mark.parametrize(
    ("values", "resampling", "cause"),
    [
        (["2024-01-01", "soon"], TIME, "'soon' in row 3, which is no date"),
        (["2024-01-01", "2024-02-30"], TIME, "'2024-02-30' in row 3"),
        (["1", ""], TIME, "no value in row 3"),
        (["1", "2"], TIME | {"date_format": "%Q"}, "date_format: "),
        (["train", "valid", "test"], PREDEFINED, "'valid' in row 3"),
        (["test", "test"], PREDEFINED, "only one fold"),
    ],
)
def test_faulty_times_and_folds(tmp_path, values, resampling, cause):
    assert cause in refusal(tmp_path, with_column(values), resampling=resampling)
