"""What reading learns of a table, and what it makes of values that a package stores oddly."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from saved_tables import advice, column_named, read, refusal, with_column

from samefold.datasets.reading import read_as_trained
from samefold.datasets.reading.scale import about_scale, usual_range
from samefold.datasets.schema import Schema
from samefold.messages import UserError

OUTCOME = ["a", "b"] * 6


def written_by(write, folder, values, display):
    frame = pd.DataFrame({"x": values, "other": np.arange(12.0) % 5, "outcome": OUTCOME})
    write(frame, folder / "made", variable_format={"x": display})
    return (folder / "made").read_bytes()


def test_the_schema_holds_no_single_row_s_value(tmp_path):
    values = np.random.default_rng(0).lognormal(8, 1, 60).round(3)
    rows = "".join(f"P{at}x,S{at // 3}x,{x},{'ab'[at % 2]}\n" for at, x in enumerate(values))
    schema = read(tmp_path, f"id,subject,x,outcome\n{rows}", id="id", group="subject").schema
    low, high = schema.columns["x"].usual
    assert values.min() < low < np.percentile(values, 5) < np.percentile(values, 95) < high
    assert high < values.max() and all(float(f"{end:.2g}") == end for end in (low, high))
    assert not any(text in schema.to_json() for text in ("P7x", "S7x", *map(str, values)))
    assert Schema.from_json(schema.to_json()) == schema


@pytest.mark.parametrize("rows", [1, 5, 50])
@pytest.mark.parametrize(
    "draw",
    [
        lambda random, n: random.normal(size=n),
        lambda random, n: random.random(n),
        lambda random, n: random.lognormal(10, 1, n),
        lambda random, n: random.poisson(0.5, n).astype(float),
    ],
    ids=["normal", "uniform", "lognormal", "counts"],
)
def test_another_scale_is_told_from_chance(draw, rows):
    random = np.random.default_rng(0)
    usual, batches = usual_range(draw(random, 300)), draw(random, (500, rows))
    batches = batches[batches.any(axis=1)]
    assert np.mean([bool(about_scale("x", each, usual)) for each in batches]) <= 0.005
    assert np.mean([bool(about_scale("x", 1000 * each, usual)) for each in batches]) >= 0.95
    if rows == 50:
        for factor in (100, 0.01):
            assert all(about_scale("x", factor * each, usual) for each in batches)


@pytest.mark.parametrize(
    ("trained", "given", "expected"),
    [
        (["yes", "no"], [True, False], ["yes", "no"]),
        (["Y", "N"], ["no", "1"], ["N", "Y"]),
        (["F", "M"], [True, False], ["True", "False"]),
        (["no", "yes"], [1, 2], ["1", "2"]),
    ],
)
def test_categories_that_are_truth_values(tmp_path, trained, given, expected):
    schema = read(tmp_path, with_column(trained * 3)).schema
    new = read_as_trained(pd.DataFrame({"x": given, "other": 1}), schema)
    assert new.features["x"].tolist() == expected
    assert bool(new.warnings) == (expected[0] not in trained)


@pytest.mark.parametrize(
    ("write", "display"),
    [
        (pyreadstat.write_sav, "DTIME11"),
        (pyreadstat.write_sav, "TIME8"),
        (pyreadstat.write_xport, "TIME8."),
    ],
)
def test_a_duration_may_be_longer_than_a_day(tmp_path, write, display):
    dataset = read(tmp_path, written_by(write, tmp_path, [93_600.0, 7200.0] * 6, display))
    assert dataset.features["x"][:2].tolist() == [93_600, 7200]
    exported = pd.DataFrame({"x": ["26:00:00", "1 02:00:00"], "other": 1})
    assert read_as_trained(exported, dataset.schema).features["x"].tolist() == [93_600] * 2


@pytest.mark.parametrize(
    ("write", "display", "count", "expected"),
    [
        (pyreadstat.write_dta, "%td", 23_388, "2024-01-13"),
        (pyreadstat.write_dta, "%tc", 23_388 * 86_400_000 + 3_600_000, "2024-01-13 01:00:00"),
        (pyreadstat.write_sav, "DATE11", 161_163 * 86_400, "2024-01-13"),
        (pyreadstat.write_xport, "DATE9.", 23_388, "2024-01-13"),
    ],
)
def test_one_absurd_date_is_a_missing_value(tmp_path, write, display, count, expected):
    absurd = 99_999_999 if count < 1e5 else 1e18
    values = np.array([count, absurd, *[count] * 10], dtype=float)
    dataset = read(tmp_path, written_by(write, tmp_path, values, display))
    assert dataset.unused.get("x", dataset.features.get("x"))[0] == expected
    assert column_named(dataset, "x").missing == 1
    assert "Column 'x': 1 date outside the years 1 to 9999" in dataset.notes[-1]


@pytest.mark.parametrize("code", [9, {"lo": 8, "hi": np.inf}])
def test_a_file_s_own_labels_go_before_training_s_missing_codes(tmp_path, code):
    frame = pd.DataFrame({"x": [1.0, 2.0, 9.0] * 4, "outcome": OUTCOME})
    labels, declared = {"x": {1: "east", 2: "west"}}, {"x": [code]}
    pyreadstat.write_sav(
        frame, tmp_path / "t", variable_value_labels=labels, missing_ranges=declared
    )
    schema = Schema.from_json(read(tmp_path, (tmp_path / "t").read_bytes()).schema.to_json())
    assert read_as_trained(frame, schema).features["x"].isna().sum() == 4
    labels = {"x": {1: "west", 9: "east"}}
    pyreadstat.write_sav(frame[frame["x"] != 2], tmp_path / "t", variable_value_labels=labels)
    assert read_as_trained(tmp_path / "t", schema).features["x"][:2].tolist() == ["west", "east"]


@pytest.mark.parametrize("count", [2, 40])
def test_numbers_in_a_factor_are_read_as_in_a_csv_file(tmp_path, count):
    cells = [f"{9.87 + 0.44 * (at % count):.2f}" for at in range(39)] + ["."]
    frame = pd.DataFrame({"x": pd.Categorical(cells), "dose": pd.Categorical(["0.5", "2"] * 20)})
    frame = frame.assign(outcome=pd.Categorical(["a", "b"] * 20))
    for name in frame:
        frame[name] = frame[name].cat.set_categories(frame[name].cat.categories.astype(object))
    rdata.write_rds(tmp_path / "t.rds", frame)
    content = (tmp_path / "t.rds").read_bytes()
    dataset = read(tmp_path, content, **advice(refusal(tmp_path, content), "missing"))
    np.testing.assert_equal(dataset.features["x"].to_numpy(), [*map(float, cells[:-1]), np.nan])
    assert dataset.names("categorical") == ["dose"]


@pytest.mark.parametrize("quote", ["", '"', ' "'])
def test_the_limit_on_a_cell_of_a_csv_file(tmp_path, quote):
    def table(length):
        cell = f"{quote}{'é' * length}{quote.strip()}"
        return with_column(["a", "b", "a", "CELL"]).replace("CELL", cell)

    assert read(tmp_path, table(131_072)).features["x"].str.len().max() == 131_072
    with pytest.raises(UserError, match=r"Row 5 .* more than 131,072 characters"):
        read(tmp_path, table(200_000))


def test_other_formats_have_no_limit_on_a_cell(tmp_path):
    frame = pd.DataFrame({"x": ["a", "b", "a", "c" * 200_000], "outcome": OUTCOME[:4]})
    arff = "@relation r\n@attribute x string\n@attribute outcome {a,b}\n@data\n"
    for content in (frame.to_parquet(), arff + frame.to_csv(index=False, header=False)):
        assert read(tmp_path, content).features["x"].tolist() == frame["x"].tolist()
