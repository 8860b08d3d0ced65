"""Columns as laboratories, joins, databases and spreadsheets leave them."""

import datetime
import io
import pickle
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saved_tables import advice, as_workbook, column_named, read, refusal, with_column

OUTCOME = ["a", "b"] * 20
ARFF = (
    "@relation r\n@attribute x real\n@attribute c {u,v}\n@attribute outcome {a,b}\n"
    "@data\n1,u,a\n2,v,b\n"
)


def as_parquet(**columns):
    content = io.BytesIO()
    pq.write_table(pa.table({**columns, "other": range(40), "outcome": OUTCOME}), content)
    return content.getvalue()


def as_sheet(values):
    return as_workbook({"Data": [["x", "outcome"], *zip(values, OUTCOME, strict=False)]})


@pytest.mark.parametrize(
    "content",
    [
        with_column(["1.2", "<0.5", "3.4", "< 0.5", ">100", "≤0.1"]),
        with_column(["1,2", "<0,5", "3,4", "<=0,5", "≥100", "≤0,1"], delimiter=";"),
        as_sheet([1.2, "<0,5", 3.4, "< 0.5", ">100", "≤0.1"]),
    ],
    ids=["points", "commas", "xlsx"],
)
def test_a_value_beyond_a_limit_is_that_limit(tmp_path, content):
    dataset = read(tmp_path, content)
    assert dataset.features["x"].tolist() == [1.2, 0.5, 3.4, 0.5, 100, 0.1]
    assert "4 values beyond a limit" in column_named(dataset, "x").note


def test_a_workbook_s_limits_share_their_decimal_mark(tmp_path):
    assert read(tmp_path, as_sheet([1.234, "<0,5", ">1.000"])).features["x"][2] == 1000


def test_a_limit_in_the_first_row_is_no_unit(tmp_path):
    assert read(tmp_path, "x,y,outcome\n<1,<2,a\n1.5,3,b\n2,4,a\n").features["y"][0] == 2


def test_bands_stay_categories(tmp_path):
    for bands in (["<25", "25-40", ">40"], ["<1", "1", ">1"]):
        dataset = read(tmp_path, with_column(bands))
        assert dataset.features["x"].tolist() == bands
    fix = advice(column_named(dataset, "x").note, "numeric")
    assert read(tmp_path, with_column(bands), **fix).features["x"].tolist() == [1, 1, 1]


def test_columns_of_one_name_are_told_apart(tmp_path):
    content = "id,score,age,score,score (1),outcome\n1,2,3,4,5,a\n6,7,8,9,0,b\n"
    dataset = read(tmp_path, content)
    assert dataset.features.iloc[0].to_dict() == {
        "score (2)": 2,
        "age": 3,
        "score (3)": 4,
        "score (1)": 5,
    }
    assert "'score (2)' and 'score (3)'" in dataset.notes[-1]
    assert "score (2)" not in read(tmp_path, content, drop="score (2)").features


def test_a_copy_of_the_target_is_no_feature(tmp_path):
    content = "A title\noutcome,x,outcome\na,1,a\nb,2,b\n"
    assert "'outcome (1)' and 'outcome (2)'" in refusal(tmp_path, content)
    dataset = read(tmp_path, content, target="outcome (2)", features=["x", "outcome (1)"])
    assert list(dataset.features) == ["x"]


@pytest.mark.parametrize("form", ["to_parquet", "to_csv"])
def test_the_index_of_joined_frames_is_no_feature(tmp_path, form):
    part = pd.DataFrame({"x": np.arange(40) % 3, "outcome": OUTCOME})
    assert list(read(tmp_path, getattr(pd.concat([part, part]), form)()).features) == ["x"]


@pytest.mark.parametrize("kind", [pa.uuid(), pa.binary(16), pa.binary()], ids=str)
def test_binary_identifiers_stay_apart(tmp_path, kind):
    subjects = pa.array([uuid.UUID(int=row // 2).bytes for row in range(40)], kind)
    assert read(tmp_path, as_parquet(x=subjects), group="x").groups.tolist() == sorted(
        [*range(20)] * 2
    )


def test_durations_are_seconds(tmp_path):
    stays = [datetime.timedelta(hours=hours) for hours in (30, 4800)]
    for content in (as_parquet(x=pa.array(stays * 20, pa.duration("ns"))), as_sheet(stays)):
        assert read(tmp_path, content).features["x"][:2].tolist() == [108_000, 17_280_000]
    # A spreadsheet takes what is typed as a time of day, until it passes 24 hours.
    assert read(tmp_path, as_sheet([datetime.time(2), stays[0]])).features["x"][0] == 7200
    written = with_column(["30:00:00", "200 days 00:00:00"])
    assert read(tmp_path, written, numeric="x").features["x"].tolist() == [108_000, 17_280_000]


def test_periods_are_dates(tmp_path):
    months = pd.period_range("2020-01", periods=40, freq="M")[::-1]
    content = pd.DataFrame({"x": months, "other": range(40), "outcome": OUTCOME}).to_parquet()
    assert read(tmp_path, content).features["x"][0] == pd.Timestamp("2023-04-01")
    assert read(tmp_path, content, {"method": "time", "column": "x"}).blocks[0] == 39


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1,u,a", "1\tu\ta"),
        ("1,u,a", "1 'u'  a,"),
        ("1,u,a", "1,u,a % it's a remark"),
        ("1,u,a", "{0 1} % remark"),
        ("c {u,v}", "c{u,v}"),
        ("c {u,v}", "c string % remark"),
        ("@data", "@inputs x, c\n@DATA"),
    ],
)
def test_arff_spellings(tmp_path, old, new):
    dataset = read(tmp_path, ARFF.replace(old, new))
    assert (dataset.features.to_dict("list"), dataset.classes) == (
        {"x": [1, 2], "c": ["u", "v"]},
        ("a", "b"),
    )


def test_only_a_question_mark_is_a_gap_among_declared_levels(tmp_path):
    content = (
        ARFF.replace("a,b", "null,b").replace("u,a", "NA,null").replace("{u,", "{NA,5%,'\\'',")
    )
    dataset = read(tmp_path, content + "3,?,b\n4,5%,b\n5,'\\'',b\n6,,b\n")
    assert dataset.classes == ("b", "null")
    np.testing.assert_equal(dataset.features["c"].tolist(), ["NA", "v", np.nan, "5%", "'", np.nan])


@pytest.mark.parametrize("huge", [1e40, -1e308])
def test_a_huge_number_is_named(tmp_path, huge):
    values = [1.5, huge, *range(38)]
    for content, row in ((with_column(values), 3), (as_parquet(x=values), 2)):
        message = refusal(tmp_path, content)
        assert f"Column 'x' has '{huge}' in row {row}" in message
        assert np.isnan(read(tmp_path, content, **advice(message, "missing")).features["x"][1])


@pytest.mark.parametrize(
    "content",
    [pickle.dumps(pd.DataFrame({"x": OUTCOME})), bytes(range(1, 256)), b"SQLite format 3\0\x10"],
    ids=len,
)
@pytest.mark.parametrize("settings", [{}, {"encoding": "utf-8"}])
def test_another_binary_file_is_told_what_it_is_not(tmp_path, content, settings):
    message = refusal(tmp_path, content, **settings)
    assert "nor a workbook" in message
