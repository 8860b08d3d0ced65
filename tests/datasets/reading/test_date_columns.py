"""Dates and times as people type them, in training and in new rows."""

import datetime
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from saved_tables import advice, as_csv, as_workbook, column_named, read, refusal, save, with_column

from samefold.config import FileLayout, Reading, Resampling
from samefold.datasets.reading import read_as_trained
from samefold.datasets.reading.frames import read_frame
from samefold.datasets.schema import Schema
from samefold.messages import UserError

# In every month, on days below and above 12, before and after noon.
MOMENTS = pd.Series(pd.date_range("2019-01-03 00:05", periods=40, freq="1013h7min", unit="us"))
DAYS = MOMENTS.dt.normalize()
MONTHS = MOMENTS.dt.to_period("M").dt.to_timestamp()
CLOCKS = pd.Timestamp("1970-01-01") + (MOMENTS - DAYS)
SERIALS = (DAYS - pd.Timestamp("1899-12-30")).dt.days


def dates_in(dataset, name="x"):
    assert dataset.features[name].dtype == "datetime64[us]"
    return dataset.features[name].tolist()


def stamps(*texts):
    return [pd.Timestamp(text) for text in texts]


def trained_on(folder, values, name="x", **settings):
    return Schema.from_json(read(folder, with_column(values, name), **settings).schema.to_json())


def as_new(schema, values, name="x"):
    return read_as_trained(pd.DataFrame({name: values, "other": 1}), schema)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        *[(form, DAYS) for form in ("%Y-%m-%d", "%Y/%-m/%-d", "%Y%m%d", "%Y年%-m月%-d日")],
        *[(form, DAYS) for form in ("%d/%m/%Y", "%-m/%-d/%y", "%d.%m.%y", "%-d. %-m. %Y")],
        *[(form, DAYS) for form in ("%d-%b-%y", "%d%b%Y", "%B %-d, %Y", "%A, %-d %B %Y")],
        *[(form, MONTHS) for form in ("%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "%Ym%-m")],
        *[(form, CLOCKS) for form in ("%H:%M", "%-H:%M:%S", "%-I:%M %p", "%Hh%M")],
        ("%Y-%m-%dT%H:%M:%S.%fZ", MOMENTS),
        ("%Y%m%dT%H%M%S", MOMENTS),
        ("%Y%m%d%H%M", MOMENTS),
        ("%-m/%-d/%Y %-I:%M:%S\u202f%p", MOMENTS),
        ("%d.%m.%Y, %H:%M Uhr", MOMENTS),
        ("%b %-d, %Y at %-I:%M%P EST", MOMENTS),
        ("%d%b%y:%H:%M:%S", MOMENTS),
        ("%a %b %d %H:%M:%S +0000 %Y", MOMENTS),
        ("%a, %d %b %Y %H:%M:%S GMT", MOMENTS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_spelling_gives_its_dates_also_in_single_new_rows(tmp_path, form, expected):
    written = [moment.strftime(form) for moment in MOMENTS]
    dataset = read(tmp_path, with_column(written))
    assert dates_in(dataset) == expected.tolist()
    schema = Schema.from_json(dataset.schema.to_json())
    for given in (written[0], expected[0], expected[0].isoformat()):
        new = as_new(schema, [given])
        assert (dates_in(new), new.warnings) == ([expected[0]], ())


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["3. März 2024", "1er août 2023"], ["2024-03-03", "2023-08-01"]),
        (["3 de enero de 2024", "Sept. 2nd, 2023"], ["2024-01-03", "2023-09-02"]),
        (["2024-01-31", "2024-02-01 8 pm"], ["2024-01-31", "2024-02-01 20:00"]),
        (["13/01/2024", "2024-03-04", "45292"], ["2024-01-13", "2024-03-04", "2024-01-01"]),
        (["2024Q1", "Q3 2023"], ["2024-01-01", "2023-07-01"]),
        (["2021-W01", "2020-W53"], ["2021-01-04", "2020-12-28"]),
        (["03.04.2024", "05.06.2024"], ["2024-04-03", "2024-06-05"]),
        (["98-01-15", "99-12-03"], ["1998-01-15", "1999-12-03"]),
        (["12:00 AM", "12:30 PM"], ["1970-01-01 00:00", "1970-01-01 12:30"]),
    ],
)
def test_other_spellings(tmp_path, written, expected):
    dataset = read(tmp_path, with_column(written, "date"))
    assert dates_in(dataset, "date") == stamps(*expected)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("salary", range(35_000, 50_000, 500), "numeric"),
        ("salary_at_start_date", range(35_000, 50_000, 500), "numeric"),
        ("update", SERIALS, "numeric"),
        ("date", range(1980, 2010), "numeric"),
        ("x", range(20_240_101, 20_240_161), "numeric"),
        ("x", ["2010-11", "2011-12", "2012-13"], "categorical"),
        ("x", ["1:20", "1:40", "1:80", "1:160"], "categorical"),
        ("x", ["1/1000", "1/2000", "1/4000"], "categorical"),
        ("x", ["08:00-09:00", "09:00-10:00"], "categorical"),
        ("x", ["Marketing 2023", "Junior 2024"], "categorical"),
        ("x", ["January 12-15", "March 3-10"], "categorical"),
        ("x", ["3.9.7", "3.10.12", "3.11.0"], "categorical"),
        ("x", ["2:00:00", "30:00:00"], "numeric"),
    ],
)
def test_what_only_resembles_dates(tmp_path, name, values, role):
    assert column_named(read(tmp_path, with_column(values, name)), name).role == role


def test_numbers_are_dates_where_the_name_the_file_or_the_user_says_so(tmp_path):
    assert dates_in(read(tmp_path, with_column(SERIALS, "AdmitDate")), "AdmitDate") == [*DAYS]
    seconds = with_column(MOMENTS.astype("int64") // 10**6, "created_at")
    assert dates_in(read(tmp_path, seconds), "created_at") == [*MOMENTS]
    rows = [["x", "outcome"], [datetime.date(2023, 5, 6), "a"], [45292, "b"], [45293.5, "a"]]
    expected = stamps("2023-05-06", "2024-01-01", "2024-01-02 12:00")
    assert dates_in(read(tmp_path, as_workbook({"Data": rows}))) == expected
    unnamed = with_column(SERIALS)
    fix = advice(column_named(read(tmp_path, unnamed), "x").note, "dates")
    assert dates_in(read(tmp_path, unnamed, **fix)) == [*DAYS]
    assert read(tmp_path, seconds, numeric="created_at").names("date") == []


def test_a_format_reads_what_nothing_else_would(tmp_path):
    content = with_column(DAYS.dt.strftime("%d%m%Y").astype(int))
    fix = advice(refusal(tmp_path, content, dates="x"), "date_format")
    dataset = read(tmp_path, content, dates="x", **fix)
    assert dates_in(dataset) == [*DAYS]
    assert dates_in(as_new(dataset.schema, [3042024])) == stamps("2024-04-03")


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("date_of_birth", range(1935, 2025, 3)),
        ("born", range(1908, 1960, 2)),
        ("x", range(1930, 1975)),
        ("expires", range(2020, 2036)),
        ("x", range(1995, 2005)),
    ],
)
def test_two_digit_years(tmp_path, name, years):
    written = [f"25/06/{year % 100:02}" for year in years]
    dataset = read(tmp_path, with_column(written, name))
    assert dataset.features[name].dt.year.tolist() == list(years)
    for at in (0, -1):
        assert dates_in(as_new(dataset.schema, [written[at]], name), name)[0].year == years[at]


def test_nobody_is_born_in_the_future(tmp_path):
    soon = pd.Timestamp.now() + pd.Timedelta(days=40)
    schema = trained_on(tmp_path, ["25/06/15", "25/06/20", "25/06/60"], "dob")
    assert dates_in(as_new(schema, [f"{soon:%d/%m/%y}"], "dob"), "dob")[0].year == soon.year - 100


def test_day_and_month_are_asked_for_once_and_then_saved(tmp_path):
    rows = [["03/04/2024", "01/02/24", "a"], ["05/06/2024", "02/01/24", "b"]]
    content = as_csv([["x", "z", "outcome"], *rows])
    message = refusal(tmp_path, content)
    assert "'03/04/2024' in row 2" in message and "'01/02/24' in row 2" in message
    dataset = read(tmp_path, content, **advice(message, "date_format"))
    assert dataset.features.iloc[0].tolist() == stamps("2024-04-03", "2024-02-01")
    assert column_named(dataset, "x").note == "dates written day first"
    dataset = read(tmp_path, content, date_format="%m/%d/%Y")
    new = read_as_trained(pd.DataFrame({"x": ["03/04/24"], "z": "1/2/2024"}), dataset.schema)
    assert new.features.iloc[0].tolist() == stamps("2024-03-04", "2024-01-02")


def test_other_columns_decide_if_they_agree(tmp_path):
    def table(*dates):
        header = ["x", "y", "z"][: len(dates)]
        return as_csv([[*header, "outcome"], [*dates, "a"], [*["1/1/2020"] * len(dates), "b"]])

    assert dates_in(read(tmp_path, table("3/4/2024", "4/13/2024")))[0].month == 3
    assert dates_in(read(tmp_path, table("3/4/2024", "13/4/2024")))[0].month == 4
    assert "either way" in refusal(tmp_path, table("3/4/2024", "13/4/2024", "4/13/2024"))


def test_a_short_year_that_may_come_first_is_asked_for(tmp_path):
    content = with_column(DAYS.dt.strftime("%y/%m/%d"))
    assert "`date_format: '%y/%m/%d'`" in refusal(tmp_path, content)
    assert dates_in(read(tmp_path, content, date_format="%y/%m/%d")) == [*DAYS]


def test_both_orders_in_one_column(tmp_path):
    content = with_column(["13/01/2024", "01/14/2024", "03/04/2024"])
    message = refusal(tmp_path, content)
    assert "'13/01/2024' in row 2 and '01/14/2024' in row 3" in message
    dataset = read(tmp_path, content, **advice(message, "date_format"))
    assert dates_in(dataset) == stamps("2024-01-13", "NaT", "2024-04-03")


def test_new_rows_from_another_country(tmp_path):
    american = trained_on(tmp_path, DAYS.dt.strftime("%m/%d/%Y"))
    assert dates_in(as_new(american, ["03.04.2024"])) == stamps("2024-04-03")
    new = as_new(american, ["03/04/2024", "25/04/2024"])
    assert dates_in(new) == stamps("2024-04-03", "2024-04-25")
    assert "read day first, and training's were month first" in new.warnings[0]
    for form in ("%Y-%m-%d", "%d.%m.%Y"):
        schema = trained_on(tmp_path, DAYS.dt.strftime(form))
        with pytest.raises(UserError, match="Write the dates as 2024-01-31"):
            as_new(schema, ["03/04/2024"])
        file, own = save(tmp_path, "x,other\n03/04/2024,1\n"), FileLayout(date_format="%m/%d/%Y")
        assert dates_in(read_as_trained(file, schema, own)) == stamps("2024-03-04")


def test_one_offset_is_kept_for_new_rows(tmp_path):
    schema = trained_on(tmp_path, MOMENTS.dt.strftime("%Y-%m-%d %H:%M+05:30"))
    same = [
        "2024-01-01 12:00+05:30",
        "2024-01-01T06:30Z",
        "2023-12-31 22:30 -0800",
        "2024-1-1 12:00",
    ]
    assert dates_in(as_new(schema, same)) == stamps("2024-01-01 12:00") * 4
    assert dates_in(as_new(schema, [1704090600000])) == stamps("2024-01-01 12:00")


def test_summer_time_keeps_the_clock(tmp_path):
    berlin = MOMENTS.dt.tz_localize("Europe/Berlin")
    dataset = read(tmp_path, with_column(berlin))
    assert dates_in(dataset) == [*MOMENTS]
    assert as_new(dataset.schema, berlin).warnings == ()
    assert "in UTC are read as written" in as_new(dataset.schema, ["2024-07-01T10:00Z"]).warnings[0]
    typed = pd.DataFrame({"x": berlin, "other": 1, "outcome": ["a", "b"] * 20}).to_parquet()
    new = read_as_trained(
        pd.DataFrame({"x": berlin.dt.tz_convert("UTC")}), read(tmp_path, typed).schema
    )
    assert (dates_in(new), new.warnings) == ([*MOMENTS], ())


@pytest.mark.parametrize(
    ("cell", "is_usual"),
    [
        *[(cell, True) for cell in ("0000-00-00", "9999-12-31", "1900-01-01", "1970-01-01", "0")],
        *[(cell, False) for cell in ("2204-01-01", "0202-05-06", "2023-02-30", "pending")],
    ],
)
def test_what_is_no_real_date_is_missing(tmp_path, cell, is_usual):
    written = [*DAYS.dt.strftime("%Y-%m-%d"), cell]
    dataset = read(tmp_path, with_column(written))
    assert dates_in(dataset) == [*DAYS, pd.NaT]
    column = column_named(dataset, "x")
    assert column.missing == 1 and "1 cell with no real date read as missing" in column.note
    assert column.note.endswith("row 42")
    again = as_new(dataset.schema, written[-2:])
    assert (dates_in(again)[1], again.warnings) == (pd.NaT, ())
    clean = trained_on(tmp_path, written[:-1])
    assert bool(as_new(clean, written).warnings) != is_usual
    if not is_usual:
        with pytest.raises(UserError, match="which is no date"):
            as_new(clean, [cell])


def test_a_placeholder_among_its_neighbours_is_a_date_and_a_later_date_is_no_fault(tmp_path):
    dataset = read(tmp_path, with_column(["1965-03-04", "1970-01-01", "1981-07-19"]))
    assert dates_in(dataset)[1] == pd.Timestamp("1970-01-01")
    new = as_new(dataset.schema, ["2041-01-01"])
    assert (dates_in(new), new.warnings) == (stamps("2041-01-01"), ())


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array(DAYS).cast(pa.date32()), DAYS),
        (pa.array(MOMENTS).cast(pa.timestamp("ns")), MOMENTS),
        (pa.array(MOMENTS.dt.time), CLOCKS),
        (pa.array(DAYS.dt.strftime("%d/%m/%Y")).dictionary_encode(), DAYS),
    ],
    ids=["date", "timestamp", "time", "factor"],
)
def test_parquet(tmp_path, column, expected):
    content = io.BytesIO()
    pq.write_table(pa.table({"x": column, "outcome": ["a", "b"] * 20}), content)
    assert dates_in(read(tmp_path, content.getvalue())) == [*expected]


@pytest.mark.parametrize(("cells", "expected"), [(MOMENTS, MOMENTS), (MOMENTS.dt.time, CLOCKS)])
def test_a_workbook(tmp_path, cells, expected):
    content = as_workbook({"Data": [["x", "outcome"], *zip(cells, "ab" * 20, strict=True)]})
    assert dates_in(read(tmp_path, content, date_format="%Y-%d-%m")) == [*expected]


@pytest.mark.parametrize(
    ("write", "display", "count", "expected"),
    [
        (pyreadstat.write_dta, "%tm", 64 * 12 + 2, "2024-03-01"),
        (pyreadstat.write_dta, "%tq", -1, "1959-10-01"),
        (pyreadstat.write_dta, "%tw", 64 * 52 + 1, "2024-01-08"),
        (pyreadstat.write_xport, "TOD8.", 30_600, "1970-01-01 08:30"),
    ],
)
def test_a_package_s_periods_and_clocks(tmp_path, write, display, count, expected):
    frame = pd.DataFrame({"x": [count, count + 1, np.nan], "outcome": ["a", "b", "a"]})
    write(frame, tmp_path / "made", variable_format={"x": display})
    assert dates_in(read(tmp_path, (tmp_path / "made").read_bytes()))[::2] == stamps(
        expected, "NaT"
    )


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (DAYS.dt.date, DAYS),
        (MOMENTS.astype(object), MOMENTS),
        (MOMENTS.dt.time, CLOCKS),
        (MOMENTS.dt.to_period("M"), MONTHS),
        (MOMENTS.dt.tz_localize("-05:00"), MOMENTS),
    ],
    ids=["dates", "objects", "times", "periods", "offset"],
)
def test_a_data_frame(column, expected):
    frame = pd.DataFrame({"x": column, "outcome": ["a", "b"] * 20})
    dataset = read_frame(frame, Reading(target="outcome"), Resampling())
    assert (dates_in(dataset), dataset.dtypes) == ([*expected], {})
    assert dates_in(read_as_trained(frame[:0], dataset.schema)) == []
    assert dates_in(as_new(dataset.schema, [None])) == [pd.NaT]


def test_arff_declares_its_format(tmp_path):
    header = "@relation r\n@attribute x date \"MM/dd/yyyy'T'HH\"\n@attribute outcome {a,b}\n@data\n"
    dataset = read(tmp_path, f"{header}03/04/2024T08,a\n05/06/2024T09,b\n")
    assert dates_in(dataset) == stamps("2024-03-04 08:00", "2024-05-06 09:00")
