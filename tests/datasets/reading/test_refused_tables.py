"""A fault names its place, and the setting that the message recommends mends it."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from saved_tables import (
    HEADER,
    ROWS,
    advice,
    as_csv,
    as_workbook,
    assert_is_the_table,
    read,
    refusal,
    with_column,
)

from samefold.datasets import limits

CLEAN = as_csv()
LINES = CLEAN.splitlines()
WORKBOOK = as_workbook({"Data": [HEADER, *ROWS]})
SHEET = WORKBOOK.index(b"sheet1.xml") + len("sheet1.xml")
PARQUET = pd.DataFrame(ROWS, columns=HEADER).to_parquet()


@pytest.mark.parametrize(
    ("row", "text", "cause"),
    [
        (2, "kg,EUR,,,", "units"),
        (2, "kg,EUR,name,flag,label", "units"),
        (8, "Total,1285607,,,", "totals"),
        (8, "265,1285607,,,Total", "totals"),
        (8, "265,1285607,,,", "totals"),
        (8, "53,214267,Average,,", "totals"),
        (8, "53,214267,Mean,any,all", "totals"),
        (4, "135.75,2180,Subtotal,,", "totals"),
        (5, LINES[0], "repeats the header"),
        (8, "Source: our clinic,,,,", "note below the table"),
        (8, "Source: our clinic", "1 cell, but the header has 5"),
        (4, "1,2,Zürich,ill", "4 cells, but the header has 5"),
        (4, "1,5,2,Zürich,True,ill", "6 cells, but the header has 5"),
    ],
)
def test_a_stray_row_is_named_and_can_be_skipped(tmp_path, row, text, cause):
    content = "\n".join([*LINES[: row - 1], text, *LINES[row - 1 :]])
    message = refusal(tmp_path, content)
    assert f"row {row}" in message.lower() and cause in message
    assert_is_the_table(read(tmp_path, content, **advice(message, "skip_rows")))


def test_a_units_row_above_a_single_number(tmp_path):
    assert "units" in refusal(tmp_path, "x,outcome\nkg,\n1,a\n2,b\n")


def test_rows_are_numbered_by_line(tmp_path):
    content = 'Title\n\nx,note,outcome\n1,"two\nlines",a\n\n2,,b\n3,,a\nhigh,,b\n'
    assert "'high' in row 9" in refusal(tmp_path, content)


def test_total_may_be_a_level(tmp_path):
    assert read(tmp_path, "x,outcome\n1,total\n2,partial\n3,total\n").target.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("", {}, "empty"),
        ("\n , ,\n", {}, "empty"),
        (LINES[0], {}, "no rows of data"),
        (as_workbook({"Data": []}), {}, "empty"),
        (as_csv(ROWS), {}, "or add `--no-header`"),
        (as_csv(ROWS), {"target": "ill"}, "`header: false`"),
        (as_csv(ROWS), {"columns": HEADER}, "`header: false`"),
        ("red,big,a\nblue,small,b\ngreen,tiny,c\n", {"target": "column_3"}, "`header: false`"),
        (CLEAN, {"header": False, "target": "column_5"}, "`header: true`"),
        (CLEAN, {"target": "outcom"}, "Did you mean 'outcome'"),
        (CLEAN, {"target": "ill"}, "there is no column 'ill'"),
        (CLEAN, {"drop": "wieght"}, "drop: there is no column 'wieght'"),
        (CLEAN, {"group": "outcome"}, "is the target"),
        (CLEAN, {"numeric": "city"}, "'Zürich' in row 2, which is not a number"),
        (CLEAN, {"numeric": "income", "categorical": "income"}, "both"),
        (CLEAN, {"drop": HEADER[:4]}, "No column is left"),
        (CLEAN, {"columns": ["a", "outcome"]}, "2 names for a table of 5 columns"),
        (CLEAN, {"path": "nowhere.csv"}, "'nowhere.csv' cannot be read"),
        (CLEAN.replace("income", "weight"), {"drop": "weight"}, "2 columns are named 'weight'"),
        (CLEAN.replace("well", "ill"), {}, "only one class"),
        (CLEAN.replace("weight,", ""), {}, "`columns`"),
        (CLEAN.replace("False,well", 'False,"well', 1), {}, "Row 3 opens a quotation mark"),
        (CLEAN.replace("False,well", 'False,"well', 2), {}, "Row 3 opens a quotation mark"),
        (CLEAN.replace("New York", '"'), {}, "joins rows 4 to 6 into one"),
        ("x,outcome\n1,1\n2,0\n3,1\n4,TRUE\n", {}, "'TRUE' in row 5 and '1' elsewhere"),
        (with_column(["007", "007", "7", "8"]), {"group": "x"}, "'7' in row 4 and '007'"),
        (as_csv(delimiter=":").replace(" ", ""), {}, "`separator`"),
        ("x,outcome\n1,\n2,NA\n", {}, "no value in any row"),
        ("outcome\na\nb\n", {}, "only the target"),
        (with_column(["1.5", "2,5"]), {}, "'1.5' in row 2 and '2,5' in row 3"),
        (with_column(["1.5", "2.5"]), {"decimal": ","}, "no number with a decimal comma"),
        (with_column(["5%", "0.07"]), {}, "'5%' in row 2 but '0.07' in row 3"),
        (with_column(["$5", "€7"]), {}, "units differ"),
        (with_column(["1", "2", "inf"]), {}, "'inf' in row 4"),
        (with_column(["1", "2e999"]), {}, "too large"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81", {}, "nor a workbook"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "damaged"),
        (WORKBOOK[:-99], {}, "cannot be opened as a workbook"),
        (PARQUET[:-99], {}, "cannot be opened as Parquet"),
        (
            WORKBOOK[:SHEET] + b"\xff" * 9 + WORKBOOK[SHEET + 9 :],
            {},
            "cannot be opened as a workbook",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_message_names_the_cause(tmp_path, content, settings, cause):
    assert cause in refusal(tmp_path, content, **settings)


@pytest.mark.parametrize(("mark", "separator"), [(",", ","), (",", ";"), (".", ";"), (".", "\t")])
def test_a_mark_before_three_digits_needs_evidence(tmp_path, mark, separator):
    content = with_column(["7", f"1{mark}234"], delimiter=separator)
    message = refusal(tmp_path, content)
    assert f"Column 'x' has '1{mark}234' in row 3" in message and "`decimal: " in message
    assert read(tmp_path, content, decimal=mark).features["x"][1] == 1.234
    other = "." if mark == "," else ","
    assert read(tmp_path, content, decimal=other).features["x"][1] == 1234


@pytest.mark.parametrize("words", [["unknown"], ["low", "no"], ["None"], ["-"] * 30])
def test_words_among_numbers(tmp_path, words):
    content = with_column([number / 4 for number in range(12)] + words)
    message = refusal(tmp_path, content)
    assert f"Column 'x' has '{words[0]}' in row 14" in message
    as_gaps = read(tmp_path, content, **advice(message, "missing")).features["x"]
    assert (as_gaps.dtype, as_gaps.isna().sum()) == (float, len(words))
    assert read(tmp_path, content, **advice(message, "categorical")).features["x"][12] == words[0]


@pytest.mark.parametrize("content", [CLEAN, WORKBOOK, PARQUET], ids=["csv", "xlsx", "parquet"])
@pytest.mark.parametrize(
    ("limit", "noun"),
    [
        ("MOST_BYTES", "bytes"),
        ("MOST_ROWS", "rows"),
        ("MOST_COLUMNS", "columns"),
        ("MOST_CELLS", "cells"),
    ],
)
def test_limits(tmp_path, monkeypatch, content, limit, noun):
    monkeypatch.setattr(limits, limit, 4)
    assert f"more than 4 {noun}" in refusal(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode() * 1000),
        as_workbook({"Data": [HEADER, *ROWS * 100]}),
        pd.DataFrame({"x": "long" * 100, "outcome": ["a", "b"] * 500}).to_parquet(),
    ],
    ids=["gzip", "xlsx", "parquet"],
)
def test_a_small_file_may_not_unpack_to_a_huge_one(tmp_path, monkeypatch, content):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 50_000)
    assert len(content) < 50_000
    assert "unpacks to more than 50,000 bytes" in refusal(tmp_path, content)


@pytest.mark.parametrize("row", ["1," * 60, '"a\nb",' * 60])
def test_an_endless_row(tmp_path, monkeypatch, row):
    monkeypatch.setattr(limits, "MOST_ROW_CHARACTERS", 100)
    assert "Row 8 has more than 100 characters" in refusal(tmp_path, CLEAN + row)


def test_too_many_cells_are_refused_before_the_rows_are_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 2000)
    unparsable = '1,2,"never closed\n3,4\n'
    content = as_csv([HEADER, *ROWS * 100]) + unparsable
    assert "more than 2,000 cells" in refusal(tmp_path, content)


def test_too_many_classes(tmp_path):
    content = as_csv([["x", "outcome"], *([row, f"c{row % 501}"] for row in range(2004))])
    assert "501 classes, and the limit is 500" in refusal(tmp_path, content)


def test_a_file_s_size_and_format_are_found_without_heavy_imports():
    heavy = "{'numpy', 'pyarrow', 'pydantic'}"
    code = f"import sys, samefold.datasets.formats; print({heavy} & set(sys.modules))"
    folder = Path(limits.__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=folder).strip() == b"set()"


def test_a_stale_extent_does_not_hide_a_far_value(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="E7"', b'<c r="XFD2000"'))
    assert "reach row 2,000" in refusal(tmp_path, content.getvalue())


def test_a_far_value_is_refused_but_far_formatting_is_not(tmp_path):
    def with_corner(attribute, value):
        sheets = {"Data": [HEADER, *ROWS]}
        return as_workbook(sheets, lambda sheet: setattr(sheet["XFD9000"], attribute, value))

    assert "reach row 9,000 and column 16,384" in refusal(tmp_path, with_corner("value", 1))
    assert_is_the_table(read(tmp_path, with_corner("number_format", "0.00")))
