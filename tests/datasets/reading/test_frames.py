"""A data frame reads as its file would, and its dtypes count."""

import datetime
import decimal
import re
import uuid

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from saved_tables import (
    FEATURES,
    HEADER,
    ROWS,
    assert_is_the_table,
    column_named,
    read,
    read_new_rows,
)

from samefold.config import Config, DatasetSpec, FileLayout, Resampling
from samefold.config.datasets import FrameSpec
from samefold.datasets.labels import positive_class
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.frames import class_labels, read_frame
from samefold.datasets.splits import make_folds
from samefold.datasets.summary import summarise
from samefold.messages import UserError

NAN = np.nan
DOUBLES = [0.1 + 0.2, 5e-324, -3.4e38, 1.234]


def from_frame(frame, resampling=None, **settings):
    spec = FrameSpec(**{"target": "outcome"} | settings)
    return read_frame(frame, spec, Resampling(**resampling or {}))


def with_x(values):
    return pd.DataFrame({"x": values, "other": [1, 2, 3, 5], "outcome": list("abab")})


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.features, other.features, check_exact=True)
    assert (one.classes, one.columns) == (other.classes, other.columns)
    assert (one.target.tolist(), one.rows.tolist()) == (other.target.tolist(), other.rows.tolist())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (DOUBLES, DOUBLES),
        (np.array([0.1, 2.5, NAN, 1e-8], np.float32), [0.1, 2.5, NAN, 1e-8]),
        (np.array([1, 2, 3, 255], np.uint8), [1, 2, 3, 255]),
        (pd.array([1, None, 3, 2**53], "Int64"), [1, NAN, 3, 2**53]),
        (pd.array([1.5, None, 3, 4], "Float64"), [1.5, NAN, 3, 4]),
        (pd.array([1, None, 3, 4], "int16[pyarrow]"), [1, NAN, 3, 4]),
        (pd.array([1.234, None, 3, 4], "double[pyarrow]"), [1.234, NAN, 3, 4]),
        ([True, False, False, True], [1, 0, 0, 1]),
        (pd.array([True, None, False, True], "boolean"), [1, NAN, 0, 1]),
        (pd.Series([True, None, False, True], dtype=object), [1, NAN, 0, 1]),
        (pd.Series([1, None, 2.5, pd.NA], dtype=object), [1, NAN, 2.5, NAN]),
        ([decimal.Decimal(text) for text in ("1.234", "2", "3", "4")], [1.234, 2, 3, 4]),
        (pd.array(["u", pd.NA, " v", "None"], "string"), ["u", NAN, "v", "None"]),
        (pd.Categorical(["u", None, "v", "u"], list("wvu")), ["u", NAN, "v", "u"]),
        (["1", "2.5", "NA", "4"], [1, 2.5, NAN, 4]),
    ],
)
def test_a_frame_and_its_files_give_one_data_set(tmp_path, values, expected):
    frame = with_x(values)
    dataset = from_frame(frame)
    np.testing.assert_equal(dataset.features["x"].tolist(), expected)
    assert_same(dataset, read(tmp_path, frame.to_parquet()))
    as_csv = read(tmp_path, frame.to_csv(index=False))
    pd.testing.assert_frame_equal(dataset.features, as_csv.features, check_exact=True)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pd.Categorical([10, 2, None, 2], [2, 10, 99]), ["10", "2", NAN, "2"]),
        (pd.Categorical([0.5, 2.0, 0.5, 2.0]), ["0.5", "2", "0.5", "2"]),
        (pd.Categorical([True, False] * 2), ["True", "False"] * 2),
        (pd.cut([1, 7, 2, 9], [0, 5, 10]), ["(0, 5]", "(5, 10]"] * 2),
        (pd.to_timedelta([0.5, None, 200, 1], unit="D"), [43200, NAN, 17280000, 86400]),
        (pd.arrays.SparseArray([0, 0, 1.5, 0], fill_value=0), [0, 0, 1.5, 0]),
        (pd.Series([1.234, "2", None, 10**30], dtype=object), [1.234, 2, NAN, 1e30]),
        (pd.Series(["u", True, b"\xff", 7], dtype=object), ["u", "True", "0xff", "7"]),
        (pd.array([b"\xff", b"u"] * 2, "binary[pyarrow]"), ["0xff", "u"] * 2),
        (np.array([1.5, 2, 3, 4], ">f8"), [1.5, 2, 3, 4]),
    ],
)
def test_a_dtype_says_more_than_a_file(values, expected):
    np.testing.assert_equal(from_frame(with_x(values)).features["x"].tolist(), expected)


@pytest.mark.parametrize(
    "times",
    [
        pd.to_datetime(["2024-03-01", "2024-01-02", "2024-04-01", "2024-03-01"]),
        pd.to_datetime([2, 1, 3, 2], unit="h", utc=True).tz_convert("Europe/Zurich"),
        pd.PeriodIndex(["2024Q2", "2024Q1", "2024Q3", "2024Q2"], freq="Q"),
        [datetime.date(2024, month, 1) for month in (2, 1, 3, 2)],
    ],
)
def test_dates_are_no_feature_but_order_the_folds(times):
    assert "dates" in column_named(from_frame(with_x(times)), "x").note
    dataset = from_frame(with_x(times), {"method": "time", "column": "x"})
    assert dataset.blocks.tolist() == [1, 0, 2, 1]


def test_lists_are_dropped_and_any_other_object_names_a_group():
    assert column_named(from_frame(with_x([[1], [2, 3], None, {}])), "x").role == "dropped"
    for name in (lambda n: uuid.UUID(int=n), lambda n: bytes([200 + n]), lambda n: ("site", n)):
        frame = with_x([name(number) for number in (0, 1, 1, 2)])
        assert from_frame(frame, group="x").groups.tolist() == [0, 1, 1, 2]


@pytest.mark.parametrize(
    "index",
    [[5, 5, 3, 3, 1, 1], list("uvwxyz"), pd.MultiIndex.from_product([[1, 2], list("xyz")])],
)
def test_the_index_is_ignored_and_the_frame_left_alone(tmp_path, index):
    frame = pd.DataFrame(ROWS, columns=HEADER, index=index)
    before = frame.copy()
    dataset = from_frame(frame, missing=[980])
    dataset.features.iloc[0, 0] = 0
    pd.testing.assert_frame_equal(frame, before)
    assert np.isnan(dataset.features["income"][1])
    assert_is_the_table(from_frame(frame))
    assert_is_the_table(read(tmp_path, frame.to_parquet()))


def test_rows_are_positions_also_past_an_empty_row():
    frame = pd.DataFrame({"x": [1, None, 3, 4], "outcome": ["a", None, "b", "a"]}, [9, 8, 7, 6])
    dataset = from_frame(frame)
    assert dataset.rows.tolist() == [0, 2, 3]
    assert dataset.notes == ("Left out for having no target: 1 row (by position, 1).",)


@pytest.mark.parametrize("names", [[0, 1, 2], [("a", 1), ("a", 2), ("y", "")], [0.5, "b", "y  z"]])
def test_any_value_names_a_column(names):
    frame = with_x([1.5, 2, 3, 4]).set_axis(pd.Index(names), axis=1)
    dataset = from_frame(frame, target=frame.columns[2], drop=frame.columns[1:2])
    assert list(dataset.features) == [str(names[0])]
    assert class_labels(frame, dataset) == ("a", "b")


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [
        ((2, 10), "int8"),
        ((2, 10), "Int64"),
        ((2, 10), "category"),
        ((2**60, 2**60 + 1), "int64"),
        ((False, True), "bool"),
        ((False, True), "boolean"),
        ((0.0, 1.0), "float64"),
        ((-0.5, 0.25), "float32"),
        (("01", "1x"), "str"),
        ((" ill", "well"), "object"),
        ((1, "other"), "object"),
    ],
)
def test_labels_come_back_in_their_own_type(labels, dtype):
    frame = with_x([1, 2, 3, 4]).assign(outcome=pd.Series(labels[::-1] * 2, dtype=dtype))
    dataset = from_frame(frame)
    found = class_labels(frame, dataset)
    assert (found, list(map(type, found))) == (labels, list(map(type, labels)))
    for row in (0, 1):
        for label in (frame["outcome"].iloc[row], labels[1 - row]):
            chosen = FrameSpec(target="outcome", positive=label).positive
            assert positive_class(dataset.classes, dataset.target, chosen) == 1 - row


@pytest.mark.parametrize(
    ("frame", "settings", "cause"),
    [
        (with_x([1, 2, np.inf, 4]), {}, "'inf' in the row at position 2"),
        (with_x([1.5, "high", 2.5, 4]), {}, "'high' in the row at position 1"),
        (with_x(["1.5", "2,5", "1", "2"]), {}, "mixes decimal"),
        (with_x(["$1", "€2", "1", "2"]), {}, "units differ"),
        (with_x([1, None, 2, 2]), {"group": "x"}, "no value in the row at position 1"),
        (with_x(["p", "p", "P", "q"]), {"group": "x"}, "'P' in the row at position 2"),
        (
            with_x(DOUBLES).set_axis([1, "1", "outcome"], axis=1),
            {"drop": 1},
            "2 columns are named '1'",
        ),
        (with_x(DOUBLES)[:0], {}, "empty"),
        (with_x(DOUBLES), {"target": "column_3"}, "there is no column 'column_3'"),
    ],
)
def test_a_fault_is_named_without_a_word_of_files(frame, settings, cause):
    with pytest.raises(UserError, match=cause) as error:
        from_frame(frame, **settings)
    assert not re.search(r"file|header|separator|skip_rows|row \d", str(error.value))


def test_only_the_settings_of_a_frame_need_no_source():
    spec = FrameSpec(target="outcome")
    assert Config(datasets=[spec]).datasets == (spec,)
    with pytest.raises(ValidationError, match="either `generator` or `path`"):
        DatasetSpec(target="outcome")
    with pytest.raises(ValidationError, match="remove path and sheet"):
        FrameSpec(target="outcome", sheet=1, path="x.csv")
    with pytest.raises(ValidationError, match="needs `target`"):
        FrameSpec()


def test_the_digest_of_a_frame_follows_its_values():
    def digest(words):
        dataset, resampling = from_frame(with_x(words.split())), Resampling(folds=2)
        folds = make_folds(dataset.target, resampling, 0)
        return summarise("data", "A frame.", None, resampling, dataset, folds, None).digest

    assert digest("ash elm ash oak") == digest("ash elm ash oak") != digest("ash elm ash elm")


def test_new_rows_from_a_frame_ignore_how_the_training_file_was_written():
    frame = pd.DataFrame(ROWS, columns=HEADER).iloc[:, ::-1]
    roles = dict.fromkeys(HEADER[:4], "numeric") | {"city": "categorical"}
    layout = FileLayout(header=False, columns=HEADER, skip_rows=1)
    pd.testing.assert_frame_equal(read_new_rows(frame, layout, roles, {}).features, FEATURES)


def test_typed_features_are_never_written_out(tmp_path, monkeypatch):
    frame, written = with_x(DOUBLES), Cells.written.func
    content = frame.to_parquet()

    def only_the_target(cells):
        assert cells.name == "outcome"
        return written(cells)

    monkeypatch.setattr(Cells, "written", property(only_the_target))
    assert_same(from_frame(frame), read(tmp_path, content))
