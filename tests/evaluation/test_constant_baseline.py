"""A model that ignores the features has an AUC of one half on any rows, so nothing is uncertain."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import samefold
from projects import BAYES

DESIGNS = {
    "rows": {},
    "groups": {"group": "patient"},
    "time": {"resampling": {"method": "time", "column": "patient", "folds": 3}},
    "leave_one_out": {"group": "patient", "resampling": {"method": "leave_one_out"}},
}


def table(seed=0, every=4):
    is_ill = np.arange(48) // 3 % every == 0
    marker = np.random.default_rng(seed).normal(size=48) + 2 * is_ill
    outcome = np.where(is_ill, "ill", "well")
    return pd.DataFrame({"marker": marker, "patient": np.arange(48) // 3, "outcome": outcome})


@cache
def tables(design, every=4):
    settings = {"features": ["marker"], "external": {"other": table(1)}, "group": False}
    given = settings | DESIGNS[design] | {"models": [BAYES], "cores": 1, "progress": False}
    return samefold.compare(table(every=every), target="outcome", **given).tables


def bounds(metrics, model, metric):
    rows = metrics.query("model == @model and metric == @metric and `class`.isna()")
    [found] = rows[["ci_low", "value", "ci_high"]].to_numpy().tolist()
    return found


@pytest.mark.parametrize("name", ["metrics", "external"])
@pytest.mark.parametrize("design", DESIGNS)
def test_only_what_depends_on_the_rows_has_a_width(design, name):
    metrics = tables(design)[name]
    assert bounds(metrics, "baseline", "auc") == [0.5] * 3
    assert bounds(metrics, "baseline", "balanced_accuracy") == [0.5] * 3
    assert bounds(metrics, "baseline", "tpr") == [0] * 3
    for model, metric in [("baseline", "accuracy"), ("gaussian_nb", "auc")]:
        low, _, high = bounds(metrics, model, metric)
        assert high - low > 0.1


@pytest.mark.parametrize("design", DESIGNS)
def test_the_score_to_expect_is_that_of_guessing(design):
    verdict = tables(design)["verdict"].set_index("model")
    expected = verdict.loc["baseline", ["expected_low", "expected_value", "expected_high"]]
    assert expected.tolist() == [0.5] * 3


def test_a_baseline_that_the_folds_mislead_still_reaches_one_half():
    """Leaving out a patient of two equal classes makes the other class the most frequent."""
    metrics = tables("leave_one_out", every=2)["metrics"]
    assert bounds(metrics, "baseline", "balanced_accuracy") == [0, 0, 0.5]
