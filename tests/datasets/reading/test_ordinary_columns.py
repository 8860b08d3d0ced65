"""Text, codes, bands, units and spellings are read without a question, or with one for all."""

import itertools

import numpy as np
import pandas as pd
import pytest
from saved_tables import advice, as_csv, column_named, read, refusal, with_column

from samefold.config import Config
from samefold.datasets.reading import read_as_trained
from samefold.messages import UserError


def combined(*parts, joiner=" "):
    return [joiner.join(words) for words in itertools.product(*map(str.split, parts))]


NAMES = combined("Ann Bo Carla Dirk", "Meyer Okafor Silva Tanaka")
GENRES = [
    "|".join(each)
    for each in itertools.combinations(
        combined("War Crime Drama Comedy Action Horror Noir Myth Art"), 3
    )
]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", [f"felt better after {day} days" for day in range(24)]),
        (
            "x",
            ["none"] * 400
            + combined("sharp dull no some", "pain ache", "in", "arm leg hip eye jaw rib toe"),
        ),
        ("x", NAMES),
        ("x", combined("Mar Bel Ros Tan", "ina ero ado", joiner="")),
        ("x", GENRES * 10),
        ("subject", combined("Your The Our My", "order parcel refund", "is", "late gone here")),
        ("x", combined("这个 那家 我们的 他的", "菜 服务 价格", "很好吃 太差了", joiner="")),
        ("x", combined("この その あの うちの", "店は 料理は 宿は", "よかった まずい", joiner="")),
        ("x", combined("อาหาร บริการ ราคา ห้อง", "ดีมาก แย่ พอใช้", "ครับ ค่ะ", joiner="")),
    ],
    ids=["notes", "mostly none", "names", "surnames", "lists", "subjects", "zh", "ja", "th"],
)
def test_free_text_is_found(tmp_path, name, values):
    dataset = read(tmp_path, with_column([*values, ""], name))
    assert dataset.names("text") == [name]
    np.testing.assert_equal(dataset.features[name].tolist(), [*values, np.nan])
    new = read_as_trained(pd.DataFrame({name: ["all new", None], "other": 1}), dataset.schema)
    assert (new.features[name][0], new.features[name].dtype, new.warnings) == ("all new", "str", ())


def test_a_total_in_a_review_is_no_row_of_totals(tmp_path):
    reviews = [f"we liked all {number} parts" for number in range(20)] + ["a total waste", "fine"]
    rows = [[review, at % 5, at % 2] for at, review in enumerate(reviews)]
    assert len(read(tmp_path, as_csv([["review", "stars", "outcome"], *rows])).target) == 22


def test_text_and_dates_can_be_named(tmp_path):
    content = with_column(["good", "bad", "good"])
    assert read(tmp_path, content, text="X").names("text") == ["x"]
    assert "'good' in row 2, which is no date" in refusal(tmp_path, content, dates="x")
    assert "both `dates` and `text`" in refusal(tmp_path, content, dates="x", text="x")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", ["1"] * 40 + ["2-10", "11-100", "Over 100"]),
        ("x", ["0", "1", "2"] * 10 + ["3+"]),
        ("x", ["2", "4"] * 20 + ["more"] * 5),
        ("postcode", ["10115", "10115-2201", "10117"]),
        ("x", [*map(str, range(10100, 10160))] * 2 + ["10115-2201"]),
        ("x", [f"{250 + n}.01" for n in range(60)] * 2 + [f"V{n}" for n in range(40, 48)]),
        ("x", [f"N{n % 400}UA" for n in range(600)]),
        ("user_id", [f"u{n % 200}" for n in range(600)]),
        ("x", [f"town {n % 200}" for n in range(600)]),
        ("x", NAMES * 5),
        ("x", [*map(str, range(1, 40))] * 2 + ["36A"] * 5),
        ("subject", [*map(str, range(1, 40))] * 2 + ["7b"]),
        ("x", ["1 Low", "2 Medium", "3 High"]),
        ("x", ["1st", "2nd", "3rd"]),
        ("x", ["12A", "14C", "3F"]),
        ("x", ["1 month", "1 year", "2 years"]),
        ("x", ["< 1 year", "1 year", "2 years", "10+ years"]),
    ],
    ids=lambda value: value if isinstance(value, str) else value[-1],
)
def test_bands_and_codes_are_categories(tmp_path, name, values):
    dataset = read(tmp_path, with_column(values, name))
    assert (dataset.names("categorical"), dataset.features[name].tolist()) == ([name], values)


def test_a_number_that_names_something_is_kept(tmp_path):
    users = np.random.default_rng(0).integers(1, 601, 8000)
    assert read(tmp_path, with_column(users, "userId")).features["userId"].tolist() == [*users]


def test_a_highest_age_is_a_limit(tmp_path):
    assert read(tmp_path, with_column([*range(60, 90), "90+"])).features["x"].iloc[-1] == 90


@pytest.mark.parametrize(
    ("values", "expected", "unit"),
    [
        (["5 kg", "7.5 kg", "12 kg"], [5, 7.5, 12], "kg"),
        (["5kg", "7,5 KG", "12kg", "", "0"], [5, 7.5, 12, np.nan, 0], "kg"),
        (["-3.5 °C", "20°C"], [-3.5, 20], "°C"),
        (["1 tablet", "2 tablets", "3 tablets"], [1, 2, 3], "tablets"),
        (["<0.5 mg/dL", "1.2 mg/dL"], [0.5, 1.2], "mg/dL"),
        (["1,200.5 m2", "80 m2"], [1200.5, 80], "m2"),
    ],
)
def test_one_unit_throughout(tmp_path, values, expected, unit):
    dataset = read(tmp_path, with_column(values))
    np.testing.assert_equal(dataset.features["x"].tolist(), expected)
    assert column_named(dataset, "x").note.startswith(f"amounts in {unit}")
    new = read_as_trained(pd.DataFrame({"x": values[:1], "other": 1}), dataset.schema)
    assert (new.features["x"][0], new.warnings) == (expected[0], ())
    with pytest.raises(UserError, match=f"training's numbers were in {unit}"):
        read_as_trained(pd.DataFrame({"x": ["5 lb"], "other": 1}), dataset.schema)


@pytest.mark.parametrize("values", [["5 kg", "7.5 kg", "12 lb"], ["5 kg", "6 kg", "900g"] * 9])
def test_mixed_units_are_refused(tmp_path, values):
    message = refusal(tmp_path, with_column(values))
    assert f"'5 kg' in row 2 but '{values[2]}' in row 4, so its units differ" in message
    assert read(tmp_path, with_column(values), **advice(message, "categorical")).names(
        "categorical"
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["female", "female", "FEMALE", "Female ", "male"], {"female", "male"}),
        (["yes", "yes", "yes.", "\uff59es", "no", "no", "NO"], {"yes", "no"}),
        (["M", "M", "m", "F", "F", "f"], {"M", "F"}),
        (["Stage II", "Stage II", "stage ii", "Stage I"], {"Stage II", "Stage I"}),
        (["AA", "Aa", "aa"], {"AA", "Aa", "aa"}),
        (["AABB", "AaBb", "aabb"], {"AABB", "AaBb", "aabb"}),
    ],
)
def test_letter_case_in_a_feature_and_in_the_target(tmp_path, written, expected):
    content = as_csv([["x", "outcome"], *zip(written * 3, written * 3, strict=True)])
    dataset = read(tmp_path, content)
    assert set(dataset.features["x"]) == set(dataset.classes) == expected
    notes = {column.note for column in dataset.columns}
    assert all(("is read as" in note) == (expected != set(written)) for note in notes)
    assert len(read(tmp_path, content, letter_case="keep").classes) == len(set(written))


def faulty_table():
    table = pd.DataFrame({name: np.arange(30) * 1.5 for name in "abcd"}).astype(str)
    for at, word in enumerate(["unknown", "refused", "lost", "see notes"]):
        table.iloc[5 + at, at] = word
    return table.assign(outcome=["p", "q"] * 15)


def test_one_message_and_one_setting_for_all_stray_words(tmp_path):
    content = faulty_table().to_csv(index=False)
    message = refusal(tmp_path, content)
    assert all(f"Column '{name}' has" in message for name in "abcd")
    assert (
        read(tmp_path, content, **advice(message, "missing")).features.count().tolist() == [29] * 4
    )
    assert len(read(tmp_path, content, **advice(message, "skip_rows")).target) == 26


def test_one_message_for_faults_of_every_kind(tmp_path):
    table = faulty_table().assign(
        seen=["03/04/2024", "05/06/2024"] * 15,
        mass=["5 kg", "12 lb"] * 15,
        price=["1,234", "2,500"] * 15,
        dose=["1.5", "2,5"] * 15,
        outcome=["p", "q", "P"] * 10,
    )
    message = refusal(tmp_path, table.to_csv(index=False))
    assert message.startswith("The table leaves 5 things to settle:\n1. ")
    assert all(f"Column '{name}' has" in message for name in table.drop(columns="price"))


@pytest.mark.parametrize("version", [{}, {"version": 2}, {"version": 3}])
def test_a_config_with_rare_levels_opens(version):
    entry = {"path": "t.csv", "target": "y"}
    old = Config.model_validate({**version, "datasets": [entry | {"rare_levels": "drop"}]})
    assert old == Config.model_validate({"datasets": [entry]})
