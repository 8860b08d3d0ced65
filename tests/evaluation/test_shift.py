"""Columns that moved, and rows and subjects that two tables share."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from samefold.checks.shared_rows import overlap_of
from samefold.datasets.dataset import Dataset
from samefold.evaluation.external.profile import profile_of
from samefold.evaluation.external.shift import shifts


def dataset(columns, **more):
    features = pd.DataFrame(columns)
    rows = np.arange(len(features))
    return Dataset(features, rows % 2, ("no", "yes"), rows, (), **more)


def test_every_kind_of_change_is_found():
    random = np.random.default_rng(0)
    names = ["same", "mean", "spread", "unit", "gaps", "outlier"]
    before, after = (pd.DataFrame(random.normal(5, 1, (400, 6)), columns=names) for _ in range(2))
    before["ward"], after["ward"] = random.choice(["a", "b"], 400), random.choice(["a", "c"], 400)
    after["mean"] += 0.6
    after["spread"] = 5 + 3 * (after["spread"] - 5)
    after["unit"] *= 17.1
    after.loc[:100, "gaps"] = np.nan
    after.loc[0, "outlier"] = 1e9
    found = {shift.column: shift for shift in shifts(profile_of(dataset(before)), dataset(after))}
    assert {name for name in found if not found[name].has_moved} == {"same", "outlier"}
    assert (found["gaps"].part, found["ward"].part) == (None, "b")

    moved = found["mean"]
    above = [(table["mean"] > moved.part).sum() for table in (before, after)]
    assert [moved.before, moved.after] == [count / 400 for count in above]
    yates = chi2_contingency([[count, 400 - count] for count in above]).pvalue
    assert moved.p_value == pytest.approx(yates * (6 * 6 + 3))


@pytest.mark.parametrize("visits", [1, 10])
def test_chance_seldom_moves_a_column_even_where_subjects_repeat(visits):
    random = np.random.default_rng(0)

    def drawn():
        values = random.normal(size=(60, 5)).repeat(visits, axis=0)
        return dataset(
            dict(zip("abcde", values.T, strict=True)), groups=np.arange(60).repeat(visits)
        )

    alarms = [shifts(profile_of(drawn()), drawn())[0].has_moved for _ in range(60)]
    assert np.mean(alarms) <= 0.05


def test_a_column_with_few_values_is_not_summarised():
    profile = profile_of(dataset({"rare": [71.3, *[np.nan] * 30]}))
    assert "71.3" not in repr(profile)


def test_equal_rows_of_coarse_features_are_no_copies_and_names_match_however_written():
    random = np.random.default_rng(0)

    def table(names):
        answers = {name: random.integers(2, size=100).astype(float) for name in "abcd"}
        return dataset(answers, carried=pd.DataFrame({"id": names * 25}))

    found = overlap_of(table(["007", "0", "Ab", "10"]), table(["7.0", "0", "aB", "1"]))
    assert found.equal_rows > 80 and not found.are_copies
    assert (found.names[0].shared, found.names[0].distinct) == (3, 4)
