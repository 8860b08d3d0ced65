"""Levels, their scores against scikit-learn, and the gaps that are warned of."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import simulated_cohorts
from made_predictions import folds_for, noisy_scores, predictions_of
from sklearn import metrics as reference
from statsmodels.stats.proportion import proportions_ztest

from samefold.checks.subgroups import subgroup_findings
from samefold.evaluation.inference.design import Design
from samefold.evaluation.levels import MOST_LEVELS, levels_of
from samefold.evaluation.results import ModelResult
from samefold.evaluation.subgroups import subgroups_of

RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.integers(2, size=600)
SITE = np.repeat(["north", "south", "east", "west"], [300, 276, 16, 8])
SCORES = np.where(
    (SITE == "south")[:, None], noisy_scores(ACTUAL, 0.2, 1), noisy_scores(ACTUAL, 2, 1)
)


def named(values, dtype=float):
    levels = levels_of(pd.DataFrame({"x": pd.Series(values, dtype=dtype)}))["x"]
    return levels.names, np.array(levels.names)[levels.codes].tolist()


def by_level(levels, actual=ACTUAL, scores=SCORES, metric="auc", folds=None, groups=None):
    predictions = predictions_of(actual, scores=scores, folds=folds)
    design_of = partial(Design.of_fixed_model, groups=groups)
    columns = levels_of(pd.DataFrame({"site": pd.Series(levels, dtype="str")}))
    design_of = partial(Design.of, folds=folds) if folds else design_of
    return {item.level: item for item in subgroups_of(predictions, design_of, columns, metric)}


def finding(subgroups, margin=0.01):
    model = ModelResult("model", (), (), subgroups=tuple(subgroups.values()))
    return subgroup_findings(model, "The model", margin)[0]


def test_few_numbers_are_levels_and_a_gap_is_one_too():
    names, rows = named([10, 2, np.nan, 2.5, 10])
    assert names == ["2", "2.5", "10", "(missing)"] and rows == [
        "10",
        "2",
        "(missing)",
        "2.5",
        "10",
    ]
    assert named(["(missing)", None, "10", "9"], "str")[0] == [
        "9",
        "10",
        "(missing)",
        "(missing)_2",
    ]


@pytest.mark.parametrize(
    "values",
    [
        RANDOM.normal(50, 10, 400),
        RANDOM.lognormal(-9, 1, 400),
        np.r_[np.zeros(380), np.arange(1, 21)],
        np.r_[np.full(380, 100.123), np.arange(20)],
        2e9 + np.arange(400),
    ],
)
def test_many_numbers_are_cut_where_the_levels_names_say(values):
    names, rows = named(values)
    assert 2 <= len(names) <= 4 and set(rows) == set(names)
    for value, name in zip(values, rows, strict=True):
        low, _, high = name.replace("up", "over -inf").removeprefix("over ").partition(" to ")
        assert float(low) < value <= float(high or "inf")


def test_the_rarest_of_many_levels_share_one():
    names, rows = named(["z"] * 9 + [f"site {number}" for number in range(50)] * 5, "str")
    assert len(names) == MOST_LEVELS and names[-2:] == ["z", "(other)"]
    assert rows.count("(other)") == 5 * (50 - (MOST_LEVELS - 2))


def test_scores_are_those_of_scikit_learn_on_the_levels_rows():
    for level, subgroup in list(by_level(SITE).items())[:3]:
        actual, scores = ACTUAL[level == SITE], SCORES[level == SITE, 1]
        assert subgroup.counts == np.bincount(actual).tolist()
        for metric, expected in {
            "auc": reference.roc_auc_score(actual, scores),
            "tpr": reference.recall_score(actual, scores > 0.5),
            "brier": reference.brier_score_loss(actual, scores),
            "observed_to_expected": actual.sum() / scores.sum(),
        }.items():
            assert subgroup.value(metric) == pytest.approx(expected)
            assert subgroup.intervals[metric].low <= expected <= subgroup.intervals[metric].high


def test_a_gap_in_accuracy_is_tested_as_two_proportions_are():
    scores = np.where((SITE == "north")[:, None], *(noisy_scores(ACTUAL, s, 1) for s in (0.9, 0.5)))
    found = by_level(SITE == "north", scores=scores, metric="accuracy")
    right = pd.Series(scores.argmax(axis=1) == ACTUAL).groupby(SITE == "north")
    expected = proportions_ztest(right.sum(), right.size())[1]
    # Holm's correction doubles it, as the ratio of observed to expected is tested too.
    assert found["True"].gaps["accuracy"].p_value == pytest.approx(2 * expected, rel=0.15)
    assert found["True"].gaps["accuracy"].others == pytest.approx(right.mean()[False])


def test_a_real_gap_is_named_and_small_levels_say_so():
    found = by_level(SITE)
    status, column, message = finding(found)
    north, south = (f"{found[level].value('auc'):.3f}" for level in ("north", "south"))
    assert (status, column) == ("warning", "site")
    assert f"AUC is {north} for 'north' against {south} for 'south'" in message
    assert "Too small to compare: 'east' and 'west'" in message
    assert "too small to compare" in found["east"].too_small and not found["east"].gaps
    assert found["west"].too_small == "too small to score: 8 rows"
    assert np.isnan(found["west"].value("auc"))
    assert finding(found, margin=0.9)[0] == "passed"


def test_copies_of_a_patient_are_no_evidence():
    rows = np.repeat(np.r_[0:30, 300:330], 30)
    copied = SITE[rows], ACTUAL[rows], noisy_scores(ACTUAL, 1, 3)[rows]
    assert finding(by_level(*copied))[0] == "warning"
    grouped = by_level(*copied, groups=rows)
    assert finding(grouped)[0] == "passed" and grouped["north"].groups == 30


def test_sizes_count_each_tested_row_once():
    assert by_level(SITE, folds=folds_for(ACTUAL, "repeated"))["north"].rows == 300
    held_out = folds_for(ACTUAL, "holdout")
    tested = (SITE[held_out[0].test] == "north").sum()
    assert by_level(SITE, folds=held_out)["north"].rows == tested


def test_more_classes_are_compared_in_the_ranking_metric_alone():
    actual = np.arange(600) % 3
    found = by_level(SITE, actual, noisy_scores(actual, 1, 0), "f1")
    expected = reference.f1_score(
        actual[:300], noisy_scores(actual, 1, 0)[:300].argmax(1), average="macro"
    )
    assert list(found["south"].gaps) == ["f1"]
    assert found["south"].gaps["f1"].others == pytest.approx(expected)


def test_false_alarms_are_rare_among_patients_with_several_visits():
    found = simulated_cohorts.shares(20, patients=150, visits=3)
    assert found["subgroups"] <= 0.1 and found["calibration"] <= 0.1
