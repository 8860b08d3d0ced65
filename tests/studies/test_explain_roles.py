"""Dates, texts and codes in the explanations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import entropy

from samefold.studies.explain.plan import IMPORTANCE, INFORMATION, ODDS, TREE
from studies.insight_runs import drawn, run, table_of, words

RANDOM, ROWS = np.random.default_rng(0), 600
VOCABULARY = ["".join(letters) for letters in RANDOM.choice(list("abcdefghij"), (200, 5))]


def dates(start, days):
    minutes = pd.to_timedelta(RANDOM.integers(days * 1440, size=ROWS), "min")
    return pd.Series(pd.Timestamp(start) + minutes).dt.as_unit("us")


def noise():
    return pd.Series([" ".join(RANDOM.choice(VOCABULARY, 8)) for _ in range(ROWS)])


ADMITTED, BORN = dates("2019", 1400), dates("1930", 20_000).dt.floor("D")
IS_ILL = RANDOM.random(ROWS) < 0.5
NOTES = noise() + np.where(IS_ILL, " fever", " calm")


def found_by(function, data, model="decision_tree"):
    view = run("explain", data, function, models=[model], explain={"shuffles": 1, "folds": 2})
    return view.findings[0][1].tables, view


@pytest.mark.parametrize(
    ("column", "target"),
    [(NOTES, IS_ILL), (ADMITTED, ADMITTED.dt.day_of_week >= 5)],
    ids=["a word", "the weekend"],
)
def test_a_text_or_date_that_decides_the_class_has_its_information_and_noise_none(column, target):
    features = {"deciding": column, "remarks": noise(), "seen": dates("2019", 1400)}
    data = table_of(features, target, text=["remarks", *["deciding"] * (column is NOTES)])
    table = found_by(INFORMATION, data)[0]["information"].set_index("feature")
    assert table["net_bits"]["deciding"] > 0.85 * entropy(np.bincount(target), base=2)
    assert (table["p_value"].drop("deciding") > 0.05).all()
    assert (table["net_bits"].drop("deciding").abs() < 0.02).all()


def test_importances_are_of_the_users_columns():
    data = table_of({"notes": NOTES, "admitted": ADMITTED}, IS_ILL, text=["notes"])
    table = found_by(IMPORTANCE, data)[0]["importance"].set_index("feature")
    assert table["importance"].to_dict() == pytest.approx({"notes": 0.5, "admitted": 0}, abs=0.06)


@pytest.mark.parametrize("scale", [False, True])
def test_the_tree_cuts_a_trend_at_a_date(scale):
    data = table_of({"admitted": ADMITTED}, ADMITTED >= "2021-03-01")
    nodes = found_by(TREE, data, {"kind": "decision_tree", "scale": scale})[0]["tree"]
    assert nodes[["feature", "relation", "level"]].values[1:].tolist() == [
        ["admitted", "before", "2021-03"],
        ["admitted", "from", "2021-03"],
    ]


@pytest.mark.parametrize(
    ("target", "question"),
    [
        (ADMITTED.dt.day_of_week >= 5, "weekday of admitted from Saturday"),
        (ADMITTED.dt.hour >= 17, "hour of admitted from 17:00"),
        (ADMITTED.dt.day_of_year >= 196, "season of admitted from 1[456] July"),
        ((ADMITTED - BORN).dt.days > 65.5 * 365.25, r"years from born to admitted > 65\.[456]"),
        (IS_ILL, r"notes \(score for yes\) >"),
    ],
    ids=["weekday", "hour", "season", "age", "text"],
)
def test_the_trees_questions_are_in_plain_words(target, question):
    data = table_of({"admitted": ADMITTED, "born": BORN, "notes": NOTES}, target, text=["notes"])
    node = found_by(TREE, data)[0]["tree"].query("depth == 1").iloc[-1].dropna()
    asked = f"{node['feature']} {node['relation']} {node.get('level', node.get('threshold'))}"
    assert pd.Series([asked]).str.match(question).all(), asked


def test_the_time_between_two_dates_has_the_odds_ratio_of_an_age():
    born, seen = (each.dt.to_period("Y").dt.start_time for each in (BORN, dates("2000", 8000)))
    year, age = ((seen - start).dt.days / 365.2425 for start in (pd.Timestamp(0), born))
    target = RANDOM.random(ROWS) < expit((age - 50) / 15)
    data = table_of({"born": born, "seen": seen, "notes": NOTES}, target, text=["notes"])
    tables, view = found_by(ODDS, data, "logistic_regression")
    ratios = tables["unpenalised_odds_ratios"].set_index("feature").dropna(subset="odds_ratio")
    assert list(ratios.index) == ["seen (in years)", "years from born to seen", "(intercept)"]
    truth = sm.Logit(target, np.column_stack([year, age, np.ones(ROWS)])).fit(disp=0)
    assert list(ratios["log_odds"]) == pytest.approx(list(truth.params), rel=1e-5)
    assert list(ratios["standard_error"]) == pytest.approx(list(truth.bse), rel=1e-5)
    text = words(drawn(view))
    assert "The many words or values of 'notes' have no ratios" in text and "score for" not in text


def test_cycles_and_rare_levels_are_allowed_for_but_not_listed():
    ward = pd.Series(["Okafor"] * 3 + ["north", "south", "south"] * 199, dtype="str")
    target = IS_ILL & (ADMITTED.dt.hour > 6)
    data = table_of({"ward": ward, "day": ADMITTED}, target)
    tables, view = found_by(ODDS, data, "logistic_regression")
    terms = tables["odds_ratios"][["feature", "level"]].fillna("").values.tolist()
    assert terms == [["ward", "north"], ["day (in years)", ""], ["(intercept)", ""]]
    text = words(drawn(view))
    assert "cycles of 'day'" in text and "rare categories of 'ward'" in text


def test_a_text_with_no_word_in_two_rows_has_no_information():
    data = table_of({"notes": [f"w{row}" for row in range(ROWS)]}, IS_ILL, text=["notes"])
    assert found_by(INFORMATION, data)[0]["information"]["bits"].item() == 0
