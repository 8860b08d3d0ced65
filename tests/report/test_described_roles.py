"""Dates, texts and codes in Table 1, in subgroups, and beside a cohort."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

import samefold
from projects import unlinked
from samefold.checks.external import shift_check
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.subgroups import subgroup_columns
from samefold.evaluation.characteristics import characteristics_of
from samefold.evaluation.external.description import Description, Size
from samefold.evaluation.external.profile import Distribution, Profile, profile_of
from samefold.evaluation.external.shift import describes, shifts
from samefold.evaluation.levels import levels_of
from samefold.messages import UserError

ROLES = {"f": "numeric", "M": "date"}


def dataset(groups=None, **columns):
    features = pd.DataFrame(columns)
    rows = np.arange(len(features))
    described = tuple(
        Column(name, "text" if name == "note" else ROLES.get(dtype.kind, "categorical"))
        for name, dtype in features.dtypes.items()
    )
    return Dataset(features, rows % 2, ("no", "yes"), rows, described, groups)


def dates(start, span, rows=400, unit="D", seed=0):
    steps = np.random.default_rng(seed).integers(span, size=rows)
    return pd.Series(pd.Timestamp(start) + pd.to_timedelta(steps, unit)).dt.as_unit("us")


def described(data):
    return characteristics_of(data, pd.DataFrame(), 1)[1:]


def check_of(development, cohort):
    found = tuple(shifts(profile_of(development), cohort))
    return shift_check(Description("c", "", (), 1, Size([], None), None, found, None))


@pytest.mark.parametrize(
    ("column", "form"),
    [
        (dates("2021-03-01", 20), "%Y-%m-%d"),
        (dates("2021-03-01", 700), "%Y-%m"),
        (dates("1930-01-01", 25_000), "%Y"),
        (dates("1970-01-01", 1440, unit="min"), "%H:00"),
    ],
    ids=["weeks", "years", "births", "time of day"],
)
def test_a_dates_quartiles_are_periods_that_several_rows_share(column, form):
    column = column.mask(column.index < 3)
    [item] = described(dataset(day=column))
    for name, share in {"date_q1": 0.25, "date_median": 0.5, "date_q3": 0.75}.items():
        shown = item.calendar.written(item.statistics[name][-1])
        assert shown == column.quantile(share, "lower").strftime(form)
    assert item.statistics["missing"][-1] == 3 and "mean" not in item.statistics


def test_a_text_is_described_by_its_length():
    notes = pd.Series([*("é" * size for size in range(1, 22)), None], dtype="str")
    [item] = described(dataset(note=notes))
    whole = {name: values[-1] for name, values in item.statistics.items()}
    assert whole == {
        "count": 21,
        "missing": 1,
        "length_q1": 6,
        "length_median": 11,
        "length_q3": 16,
    }


@pytest.mark.parametrize("kind", [float, str])
def test_a_code_has_its_number_of_values_and_the_commonest(kind):
    codes = pd.Series(np.r_[np.arange(200), np.arange(8).repeat(np.arange(8) * 3)]).astype(kind)
    whole, *levels = described(dataset(userId=codes))
    assert whole.statistics["values"][-1] == 200
    counts = {item.level: item.statistics["count"][-1] for item in levels}
    assert counts == {"3": 10, "4": 13, "5": 16, "6": 19, "7": 22, "(other)": len(codes) - 80}


def test_categories_of_a_few_rows_or_of_one_group_are_not_named():
    ward = ["north"] * 50 + ["south"] * 41 + ["Okafor"] * 3 + ["Lindqvist"] * 6
    data = dataset(np.r_[np.arange(94), [94] * 6], ward=ward)
    assert [item.level for item in described(data)[1:]] == ["north", "south", "(other)"]
    assert levels_of(data.features, data)["ward"].names == ["north", "south", "(other)"]
    assert profile_of(data).columns["ward"].levels == ["north", "south"]


def test_the_groups_are_named_where_they_are_the_subgroups():
    centres = pd.DataFrame({"centre": [f"C{number}" for number in np.arange(400) // 20]})
    data = replace(dataset(np.arange(400) // 20), columns=(Column("centre", "group"),))
    assert len(levels_of(centres, data)["centre"].names) == 20


@pytest.mark.parametrize("is_feature", [True, False])
def test_subgroups_by_a_date_hold_the_rows_that_their_names_say(is_feature):
    column = dates("2021-03-01", 700)
    data = dataset(day=column)
    if not is_feature:
        data = replace(data, features=pd.DataFrame(), unused=data.features.astype("str"))
    levels = levels_of(subgroup_columns(data, ["day"]))["day"]
    assert len(levels.names) == 4
    for code, name in enumerate(levels.names):
        words = name.split()
        start = words[1] if words[0] == "from" else "1900"
        end = words[-1] if "before" in words else "2100"
        assert (column.between(start, end, "left") == (levels.codes == code)).all()


def test_a_few_dates_are_a_level_each():
    waves = pd.to_datetime(["2020-06-01"] * 80 + ["2019-01-31"] * 20)
    assert levels_of(pd.DataFrame({"wave": waves}))["wave"].names == ["2019-01-31", "2020-06-01"]


def test_a_text_makes_no_subgroups():
    with pytest.raises(UserError, match=r"'note' is free text.*`categorical: \[note\]`"):
        subgroup_columns(dataset(note=["a b", "c d"]), ["note"])


@pytest.mark.parametrize(("start", "words"), [("2024", "later dates"), ("2015", "earlier dates")])
def test_another_period_and_new_users_are_stated_and_no_warning(start, words):
    users = np.arange(400) // 5
    development = dataset(day=dates("2021", 700), userId=users * 1.0, code=users.astype(str))
    cohort = dataset(day=dates(start, 300), userId=users + 80.0, code=(users + 80).astype(str))
    check = check_of(development, cohort)
    assert check.status == "passed"
    assert f"'day' has {words}" in check.message and "'userId' has other codes" in check.message


@pytest.mark.parametrize(
    ("name", "before", "after", "words"),
    [
        (
            "day",
            dates("2021", 700),
            dates("2024", 300).mask(np.arange(400) < 200),
            "missing in 50%",
        ),
        ("hour", dates("1970", 600, unit="min"), dates("1970", 1440, unit="min"), ":00 or later"),
        (
            "note",
            ["a long note of many words"] * 400,
            ["a longer note of more words"] * 400,
            "over 25 characters",
        ),
    ],
    ids=["missing dates", "time of day", "length"],
)
def test_other_changes_are_warned_of(name, before, after, words):
    check = check_of(dataset(**{name: before}), dataset(**{name: after}))
    assert check.status == "warning" and words in check.message


def test_the_profile_holds_no_text_and_no_day_and_still_knows_its_table():
    data = dataset(born=dates("1930", 25_000), note=["seen by Okafor", "went home"] * 200)
    stored = asdict(profile_of(data))
    assert "Okafor" not in repr(stored)
    assert pd.to_datetime(stored["columns"]["born"]["cuts"], unit="D").is_year_start.all()
    profile = TypeAdapter(Profile).validate_python(stored)
    assert describes(profile, data)
    assert not describes(profile, dataset(born=dates("1931", 25_000), note=data.features["note"]))


def test_a_rare_category_in_an_earlier_profile_is_not_shown():
    ward = Distribution(0, levels=["north", "south", "Okafor"], shares=[0.5, 0.47, 0.03])
    cohort = dataset(ward=["north"] * 49 + ["south"] * 46 + ["west"] * 5)
    [shift] = shifts(Profile([50, 50], None, 100, {"ward": ward}), cohort)
    assert shift.part != "Okafor"


@pytest.mark.parametrize("day", [None, "1492-10-12", "9999-12-31"])
def test_a_class_without_dates_or_with_far_ones_is_described(day):
    column = dates("2021", 700).mask(np.arange(400) % 2 == 0, pd.Timestamp(day))
    data = dataset(np.arange(400) // 2, day=column, empty=column.mask(column.notna()))
    item, empty = described(data)
    median = item.statistics["date_median"][0]
    assert day.startswith(item.calendar.written(median)) if day else np.isnan(median)
    assert empty.statistics["missing"][-1] == 400
    assert levels_of(data.features, data)["empty"].names == ["(missing)"]
    assert describes(profile_of(data), data)


@pytest.mark.parametrize("is_encoded", [True, False])
def test_the_page_says_what_was_made_of_a_date_where_a_model_was_given_that(is_encoded, tmp_path):
    table = pd.DataFrame(
        {"day": dates("2021", 20, 80), "x": np.arange(80) % 7 / 3, "y": [0, 1] * 40}
    )
    own = {"estimator": "sklearn.naive_bayes.GaussianNB", "preprocess": False, "features": ["x"]}
    settings = {"resampling": {"folds": 2}, "cores": 1, "progress": False}
    results = samefold.compare(
        table, target="y", models=["gaussian_nb" if is_encoded else own], **settings
    )
    page = unlinked(results.report(tmp_path / "report.html"))
    assert ("Used as the trend and weekday" in page) == is_encoded
    assert ("Each date gave a trend" in page) == is_encoded
    assert "What was made of the dates" in page and "free text" not in page
