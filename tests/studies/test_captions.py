"""What a caption claims, against the numbers that are shown beside it."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from statsmodels.multivariate.manova import MANOVA

from example_tables import dataset_of
from samefold.drawing.numbers import number
from samefold.studies.context import Findings
from samefold.studies.learning.captions import of_gains
from samefold.studies.learning.compute import trend_of
from samefold.studies.strengths.captions import Rated, cut_offs
from samefold.studies.strengths.properties import PROPERTIES
from samefold.studies.surfaces.compute import drawn_pair

SEEDED = settings(derandomize=True, max_examples=200, deadline=None)
CLAIMS = {
    "lies above 0": lambda low, high: low > 0,
    "lies below 0": lambda low, high: high < 0,
    "ends below 0.01": lambda low, high: high <= 0.01,
    "holds both 0 and 0.01": lambda low, high: low <= 0 and high >= 0.01,
}


@SEEDED
@given(st.floats(-0.1, 0.1), st.floats(0, 0.1))
def test_a_learning_curves_label_is_true_of_its_interval(gain, reach):
    low, high = gain - reach, gain + reach
    table = pd.DataFrame({"trend": [trend_of(low, high, 0.01)]})
    [claim] = re.findall(
        "The interval (.*?), so", of_gains({"m": Findings({"learning_gain": table})}, 0.01)
    )
    assert CLAIMS[claim](low, high)


@SEEDED
@given(st.sampled_from(list(PROPERTIES)), st.booleans(), st.floats(0.9, 1.1))
def test_a_rating_follows_from_the_number_and_the_cut_offs_that_are_shown(name, is_good, factor):
    rated = PROPERTIES[name]
    value = factor * (rated.good if is_good else rated.bad)
    names = dict.fromkeys(("model", "title", "name", "textbook", "note"), "")
    parts = {"seconds": value / 1000, "growth": 1}
    shown = Rated(value=value, unit=rated.unit, parts=parts, **names).shown
    read, good, bad = map(
        float, [re.match(r"[\d.]+", shown)[0], *re.findall(r"\d[\d.]*", cut_offs(name))]
    )
    sign = 1 if good > bad else -1
    expected = "+" if sign * read >= sign * good else "-" if sign * read <= sign * bad else "0"
    assert rated.rating(value) == expected


def test_the_surfaces_of_iris_are_over_the_pair_with_the_least_wilks_lambda():
    iris = load_iris(as_frame=True)
    classes = np.eye(3)[iris.target]

    def wilks(pair):
        test = MANOVA(iris.data[pair].to_numpy(), classes).mv_test(
            [("", np.diff(np.eye(3), axis=0))]
        )
        return test.results[""]["stat"].loc["Wilks' lambda", "Value"]

    pairs = [
        [first, second]
        for at, first in enumerate(iris.data)
        for second in iris.data.columns[at + 1 :]
    ]
    assert drawn_pair(dataset_of(iris.data, iris.target.to_numpy()), [], 0) == min(pairs, key=wilks)


@pytest.mark.parametrize(("value", "text"), [(np.float64(2008), "2008"), (52_000.4, "52,000")])
def test_a_year_has_no_comma(value, text):
    assert number(value) == text
