"""What the recommended model is said to beat, and how many rows are said to be tested."""

from math import nan

import numpy as np
import pandas as pd
import pytest

import samefold
from samefold.evaluation.inference.verdict import Pair, Standing, Verdict
from samefold.report.answer import rivals_of

TIED = {"best": True, "simple": True, "near": False, "far": False, "baseline": False}
P_VALUES = {
    ("best", "simple"): 0.6,
    ("best", "near"): 0.04,
    ("simple", "near"): 0.04,
    ("simple", "far"): 0.001,
    ("near", "far"): 0.3,
}


@pytest.mark.parametrize(
    ("chosen", "rivals"),
    [
        ("best", {"Beats": ["near", "far", "baseline"], "Ties with": ["simple"]}),
        (
            "simple",
            {"Beats": ["far", "baseline"], "Ties with": ["best"], "Worse than the best": ["near"]},
        ),
        ("near", {"Beats": ["baseline"], "Ties with": ["simple", "far"], "Loses to": ["best"]}),
    ],
)
def test_a_model_beats_only_what_it_is_shown_to_beat(chosen, rivals):
    names = list(TIED)
    standings = tuple(
        Standing(name, name, name == "baseline", nan, rank, TIED[name], *[nan] * 7)
        for rank, name in enumerate(names, 1)
    )
    pairs = tuple(
        Pair(one, other, nan, nan, nan, P_VALUES.get((one, other), 1e-6), nan)
        for place, one in enumerate(names, 1)
        for other in names[place:]
    )
    verdict = Verdict("auc", 0.01, standings, {}, chosen, True, None, "", pairs=pairs)
    assert rivals_of(verdict, verdict.standing(chosen)) == rivals


@pytest.mark.parametrize(
    ("resampling", "words"),
    [
        ({"method": "holdout", "test_size": 0.25}, "the test set: {each} of the 120 rows"),
        ({"method": "time", "folds": 2}, "the test set: {each} of the 120 rows"),
        (
            {"method": "holdout", "test_size": 0.25, "repeats": 2},
            "Each of the 2 test sets has {each} of the 120 rows, and {ever} are tested",
        ),
        ({"folds": 2, "repeats": 2}, None),
    ],
)
def test_the_size_of_the_test_set_is_stated(resampling, words):
    y = np.arange(120) % 3
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(y), "y": y})
    results = samefold.compare(
        frame,
        target="y",
        models=["gaussian_nb"],
        resampling=resampling,
        operating_point={"sensitivity": 0.9},
        cores=1,
        progress=False,
    )
    rows = results.tables["predictions"].query("model == 'gaussian_nb'")
    sizes = {"each": (rows["repeat"] == 0).sum(), "ever": rows["row"].nunique()}
    assert words.format(**sizes) in results.summary if words else "test set" not in results.summary
    assert "operating_point): `operating_point` has no effect with more than two" in results.summary
