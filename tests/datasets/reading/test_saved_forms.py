"""However the table is saved, it reads the same."""

import csv
import gzip
import io
import re

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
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

from samefold.datasets.reading import grid

CLEAN = as_csv()
LINES = CLEAN.splitlines()
SEMICOLONS = as_csv(delimiter=";")
SPACED = as_csv(delimiter=" ").replace("\n ", "\nNA ").splitlines()
ARFF = "\n".join(
    [
        "% A comment",
        "@RELATION people",
        "@attribute weight\tINTEGER",
        "@attribute income numeric",
        "@attribute city { Zürich, 'São Paulo', 'New York'}",
        "@attribute smoker string",
        "@attribute 'outcome' {ill, well} % the class",
        "@data",
        *(",".join("?" if cell is None else repr(cell) for cell in row) for row in ROWS),
    ]
)
FORMS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": as_csv(delimiter="\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": SEMICOLONS,
    "bars": as_csv(delimiter="|"),
    "runs of spaces": re.sub("(?m)^", "  ", as_csv(delimiter=" ").replace("\n ", "\nNA ")),
    "declared separator": "sep=:\n" + as_csv(delimiter=":"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "padded": as_csv(quoting=csv.QUOTE_ALL).replace(",", " , "),
    "no-break spaces": CLEAN.replace(",", "\u00a0,"),
    "title": "Outcome study, 2024\n\n" + CLEAN,
    "padded title": "outcome,,,,\nTarget,outcome,,,\n,,,,\n" + CLEAN,
    "long preamble": "# A comment line\n" * 30 + CLEAN,
    "title of as many words": "The outcome of our study\n" + as_csv(delimiter="\t"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in LINES),
    "separator after the header": CLEAN.replace("outcome", "outcome,"),
    "separator after the rows": "\n".join([LINES[0], *(f"{line}," for line in LINES[1:])]),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "German": SEMICOLONS.replace(".", ",").replace("1200", "1.200").replace("45000", "45.000"),
    "thousands": CLEAN.replace("1200", '"1,200"').replace("1234567", '"1,234,567"'),
    "Indian thousands": CLEAN.replace("1234567", '"12,34,567"'),
    "spaced thousands": CLEAN.replace("45000", "45\u202f000").replace("1200", "1'200"),
    "currency": CLEAN.replace("1200", "$1200").replace("980", "980 $"),
    "typeset minus": CLEAN.replace("-9.5", "−9.5"),
    "brackets": CLEAN.replace("-9.5", "(9.5)"),
    "minus last": CLEAN.replace("-9.5", "9.5-"),
    "full-width digits": CLEAN.replace("71.5", "\uff17\uff11\uff0e\uff15"),
    "numpy.savetxt": "# " + "\n".join(SPACED),
    "R's write.table": "\n".join(f"{row or ''} {line}" for row, line in enumerate(SPACED)),
    "R's write.table with commas": "\n".join(
        [LINES[0], *(f"{row},{line}" for row, line in enumerate(LINES[1:], 1))]
    ),
    "remarks beside the table": as_workbook(
        {"Data": [HEADER, [*ROWS[0], None, "check this", 3.2], *ROWS[1:]]}
    ),
    "capital truth": CLEAN.replace("True", "TRUE"),
    "target in capitals": CLEAN.replace("outcome", "OUTCOME"),
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": as_workbook({"Data": [HEADER, *ROWS]}),
    "xlsx with margins": as_workbook(
        {"Data": [[], [None, None, "Study"], [], *([None, None, *row] for row in [HEADER, *ROWS])]}
    ),
    "xlsx behind a codebook": as_workbook(
        {
            "Empty": [],
            "Codebook": [["name", "meaning"], *([name, f"the {name}"] for name in HEADER)],
            "Data": [HEADER, *ROWS],
        }
    ),
    "Parquet": pd.DataFrame(ROWS, columns=HEADER).to_parquet(),
    "ARFF": ARFF,
    "ARFF in UTF-16": ARFF.replace("A comment", "上").encode("utf-16"),
    "ARFF with a byte-order mark": ("\n" + ARFF.partition("\n")[2]).encode("utf-8-sig"),
    "gzipped ARFF with CR": gzip.compress(ARFF.replace("\n", "\r").encode()),
    "title like a signature": "PAR1 study\n" + CLEAN,
    "title like a comment": "% of our @relation\n" + CLEAN,
} | {
    f"gap as {marker}": CLEAN.replace("\n,", f"\n{marker},")
    for marker in ("NA", "N/A", "NaN", "?", "#N/A", "NULL", "#DIV/0!")
}


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_as_the_clean_table(tmp_path, form):
    assert_is_the_table(read(tmp_path, FORMS[form]))


def test_batches_of_different_width_are_joined(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "CELLS_AT_ONCE", 1)
    assert_is_the_table(read(tmp_path, "Title\n" + CLEAN.replace("ill\n", "ill,,\n")))


def test_notes_say_what_was_taken_from_the_file(tmp_path):
    notes = read(tmp_path, ("Study\n\n" + FORMS["decimal commas"]).encode("cp1252")).notes
    for phrase in ("Windows-1252", "semicolons", "title above the table: row 1.", "decimal comma"):
        assert phrase in " ".join(notes)


def test_a_mark_taken_from_another_column_is_pointed_out(tmp_path):
    dataset = read(tmp_path, 'x,y,outcome\n"1,234",1.5,a\n"2,345",2.5,b\n')
    assert dataset.features["x"].tolist() == [1234, 2345]
    assert "In 'x', the comma is read as dividing thousands, because 'y'" in dataset.notes[-1]


def test_columns_with_different_marks_are_pointed_out(tmp_path):
    content = 'x,y,outcome\n"1,2",1.5,a\n"2,3",2.5,b\n'
    fix = advice(read(tmp_path, content).notes[-1], "categorical")
    assert read(tmp_path, content, **fix).features["x"].tolist() == ["1,2", "2,3"]


def test_utf_16_without_a_mark_needs_its_name(tmp_path):
    content = CLEAN.encode("utf-16-le")
    assert_is_the_table(read(tmp_path, content, **advice(refusal(tmp_path, content), "encoding")))


def test_encoding_names_another_code_page(tmp_path):
    content = with_column(["Łódź", "Kraków"] * 2).encode("cp1250")
    assert set(read(tmp_path, content, encoding="cp1250").features["x"]) == {"Łódź", "Kraków"}
    assert "not text in utf-8" in refusal(tmp_path, content, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "µg", "13 °C", "naïve café", "€", "½", "Ærø", "“a”", "±"])
def test_a_single_foreign_word_survives(tmp_path, encoding, word):
    content = with_column(["plain"] * 900 + [word] + ["plain"] * 2000).encode(encoding)
    assert read(tmp_path, content).features["x"][900] == word


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("words", [("€", "£"), ("±", "½")])
def test_a_table_full_of_signs_is_not_taken_for_another_encoding(tmp_path, encoding, words):
    content = with_column([*words] * 3).encode(encoding)
    assert set(read(tmp_path, content).features["x"]) == set(words)


def test_the_commoner_mark_inside_cells_is_no_separator(tmp_path):
    assert set(read(tmp_path, with_column(["a;b;c", "d;e;f"] * 3)).features["x"]) == {
        "a;b;c",
        "d;e;f",
    }


@pytest.mark.parametrize("separator", [";", " ", "\t"])
def test_decimal_commas_without_a_header(tmp_path, separator):
    content = "1,5 2,5 a\n3,5 4,5 b\n".replace(" ", separator)
    features = read(tmp_path, content, header=False, target="column_3").features
    assert features.to_numpy().tolist() == [[1.5, 2.5], [3.5, 4.5]]


@pytest.mark.parametrize(
    ("content", "target", "names"),
    [
        ("0,1,2\n5,7,0\n6,8,1\n", "2", ["0", "1"]),
        ("400,402,outcome\n5,7,a\n6,8,b\n", "outcome", ["400", "402"]),
        (",age,disease\n0,7,disease\n1,8,healthy\n", "disease", ["age"]),
        ("colour,outcome\nred,a\nblue,b\n", "outcome", ["colour"]),
        ('"body\nmass",outcome\n1,a\n2,b\n', "outcome", ["body mass"]),
    ],
)
def test_unusual_headers(tmp_path, content, target, names):
    dataset = read(tmp_path, content, target=target)
    assert (list(dataset.features), len(dataset.rows)) == (names, 2)


def test_columns_replace_or_supply_the_names(tmp_path):
    assert_is_the_table(read(tmp_path, as_csv([list("aabcd"), *ROWS]), columns=HEADER))
    assert_is_the_table(read(tmp_path, as_csv(ROWS), columns=HEADER, header=False))


def test_a_sparse_first_row_is_data(tmp_path):
    dataset = read(tmp_path, ",,,a\n1,2,3,b\n4,5,6,a\n", header=False, target="column_4")
    assert len(dataset.rows) == 3


def test_sheets_that_both_hold_the_target_need_a_choice(tmp_path):
    content = as_workbook({"Old": [HEADER, *ROWS[:4]], "New": [HEADER, *ROWS]})
    assert "`sheet: Old`" in refusal(tmp_path, content)
    assert_is_the_table(read(tmp_path, content, sheet="new"))
    assert_is_the_table(read(tmp_path, content, sheet=2))
    assert "Did you mean 'New'" in refusal(tmp_path, content, sheet="Neww")


def test_a_sheet_numbers_rows_as_the_spreadsheet_does(tmp_path):
    content = as_workbook({"Data": [[], [], HEADER, *ROWS, ["oops", 1, "Zürich", True, "ill"]]})
    assert "'oops' in row 10" in refusal(tmp_path, content)
    assert_is_the_table(read(tmp_path, content, skip_rows=10))


def test_merged_cells_fill_their_rows(tmp_path):
    rows = [["patient", "x", "outcome"], ["p", 1, "a"], [None, 2, "a"], ["q", 3, "b"]]
    content = as_workbook({"Data": rows}, lambda sheet: sheet.merge_cells("A2:A3"))
    assert read(tmp_path, content, group="patient").groups.tolist() == [0, 0, 1]


def test_native_numbers_ignore_the_decimal_mark_of_text(tmp_path):
    rows = [["native", "typed", "outcome"], [1.234, "1,5", "a"], [2.345, "2,5", "b"]]
    features = read(tmp_path, as_workbook({"Data": rows})).features
    assert features.to_numpy().tolist() == [[1.234, 1.5], [2.345, 2.5]]
    rows[2][0] = "2,345"
    assert "'2,345' in row 3" in refusal(tmp_path, as_workbook({"Data": rows}))


def test_parquet_types(tmp_path):
    frame = pd.DataFrame(
        {
            "exact": [1.234, 2.345],
            "ward": pd.Categorical(["1", "2"]),
            "stay": pd.to_timedelta([1, 2], unit="min"),
            "seen": pd.to_datetime(["2024-01-01", "2024-01-02"], utc=True),
            "tags": [[1], [2, 3]],
            "raw": [b"\xff", b"\xfe"],
            "outcome": [True, False],
        },
        index=[7, 3],
    )
    dataset = read(tmp_path, frame.to_parquet())
    expected = {"exact": [1.234, 2.345], "ward": ["1", "2"], "stay": [60.0, 120.0]}
    expected["seen"] = [pd.Timestamp("2024-01-01"), pd.Timestamp("2024-01-02")]
    assert dataset.features.to_dict("list") == expected | {"raw": ["0xff", "0xfe"]}
    assert dataset.classes == ("False", "True")


def test_arff_with_dates_codes_and_sparse_rows(tmp_path):
    content = (
        "@relation r\n@attribute x real\n@attribute code {1,2}\n"
        '@attribute seen date "yyyy-MM-dd"\n@attribute outcome {a,b}\n@data\n'
        "{1 2,2 2024-01-01}\n\n1.234,1,2024-01-02,b\n"
    )
    features = read(tmp_path, content, drop="seen").features
    assert features.to_dict("list") == {"x": [0, 1.234], "code": ["2", "1"]}
    assert "Row 10 is not valid ARFF" in refusal(tmp_path, content + "1,3,2024-01-03,b\n")


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    numbers=st.lists(st.floats(-3.4e38, 3.4e38), min_size=2, max_size=8),
    word=st.text("ab ,;|\t\n\"'é糖<=$", max_size=8),
    separator=st.sampled_from(",;|\t"),
    decimal=st.sampled_from(".,"),
)
def test_any_numbers_and_labels_come_back_exactly(tmp_path, numbers, word, separator, decimal):
    numbers = [*numbers, 0.5, 0.25]
    labels = [(f"x{word}x", "y")[index % 2] for index in range(len(numbers))]
    text = io.StringIO()
    frame = pd.DataFrame({"x": numbers, "outcome": labels})
    frame.to_csv(text, sep=separator, decimal=decimal, index=False)
    dataset = read(tmp_path, text.getvalue())
    assert dataset.features["x"].tolist() == numbers
    assert [dataset.classes[code] for code in dataset.target] == labels
