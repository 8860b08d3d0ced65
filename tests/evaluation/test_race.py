"""A model leaves the race only when it is shown to be behind, and changes nothing by leaving."""

from dataclasses import replace

import numpy as np
import pytest

import samefold
from example_tables import clouds
from samefold.config import Config, Resampling
from samefold.datasets.splits import make_folds
from samefold.evaluation.cross_validation import predictions_of
from samefold.evaluation.race import rounds_of, samples
from samefold.evaluation.results import Fit
from samefold.models.prediction import Response

DATA = clouds(20_000)
SPLITS = samples(DATA, make_folds(DATA.target, Resampling(), 0), 0)


def exits(strengths, seed=0, metric="auc", may_leave=None, **fit):
    """`strengths` give each model's distance between the classes, from its training rows."""
    random = np.random.default_rng(seed)

    def test(name, split):
        if (gap := strengths[name](len(split.train))) is None:
            return None
        logits = gap * random.normal(gap * (DATA.target[split.test] - 0.5))
        scores = 1 / (1 + np.exp(np.outer(logits, [1, -1])))
        response = Response(scores.argmax(axis=1), scores, True, 0)
        return Fit(0, 0, **fit.get(name, {})), predictions_of(response, DATA, split, 1)

    rounds = rounds_of(
        SPLITS, list(strengths), may_leave or list(strengths), test, DATA, metric, 0.2
    )
    return {name: at.rows for at in rounds for name in at.left}


@pytest.mark.parametrize("metric", ["auc", "log_loss", "accuracy"])
def test_a_clearly_worse_model_leaves_at_the_second_sample(metric):
    assert [len(split.train) for split in SPLITS] == [250, 1000, 4000, 16_000]
    assert exits({"good": lambda rows: 2, "poor": lambda rows: 0.5}, metric=metric) == {
        "poor": 1000
    }


def test_equally_good_models_hardly_ever_leave():
    equal = dict.fromkeys("abcd", lambda rows: 1.5)
    left = sum(len(exits(equal, seed)) for seed in range(25))
    assert left <= 0.05 * 4 * 25


def test_a_model_that_starts_far_behind_and_catches_up_stays_and_outruns_the_leader():
    late = {250: 0.2, 1000: 0.8, 4000: 1.4, 16_000: 2.2}
    assert exits({"quick": lambda rows: 1.5, "late": late.get}) == {"quick": 16_000}


def test_who_cannot_leave_stays():
    models = {"good": lambda rows: 2, "poor": lambda rows: 1.2}
    assert exits(models).keys() == {"poor"}
    assert not exits(models, may_leave=["good"])
    assert not exits(models, poor={"is_readable": True})  # It is within the margin.
    assert not exits(models, good={"stores_rows": True})  # It could not be recommended.
    assert not exits(models | {"poor": lambda rows: None})  # It failed.


@pytest.mark.parametrize("method", ["kfold", "holdout", "time"])
def test_samples_grow_within_a_training_fold_and_keep_groups_and_time_apart(method):
    data = replace(DATA, groups=np.arange(20_000) // 7)
    folds = make_folds(data.target, Resampling(method=method), 0, data.groups)
    splits = samples(data, folds, 0)
    assert len(splits) >= 3
    for split, larger in zip(splits, [*splits[1:], splits[-1]], strict=True):
        assert np.isin(split.train, larger.train).all()
        assert not np.isin(data.groups[split.test], data.groups[split.train]).any()
        assert method != "time" or split.train.max() < split.test.min()


def test_a_small_table_has_no_race_and_a_rare_class_no_small_sample():
    small, rare = clouds(4999), clouds(20_000, share=0.01)
    assert samples(small, make_folds(small.target, Resampling(), 0), 0) == []
    splits = samples(rare, make_folds(rare.target, Resampling(), 0), 0)
    assert [len(split.train) for split in splits] == [4000, 16_000]


@pytest.mark.parametrize(
    ("settings", "races"),
    [
        ({}, True),
        ({"effort": "thorough"}, True),
        ({"race": False}, False),
        ({"effort": "quick"}, False),
        ({"models": ["knn", "mlp"]}, False),
        ({"datasets": ["iris", "wine"]}, False),
    ],
)
def test_only_an_efforts_models_race_unasked(settings, races):
    assert Config(**{"datasets": ["iris"]} | settings).race is races


def test_the_others_scores_stay_and_who_left_stays_in_the_report(tmp_path):
    data = clouds(6000)
    stump = {"name": "stump", "kind": "decision_tree", "params": {"max_depth": 1}}
    given = {"models": ["logistic_regression", stump], "cores": 1, "progress": False}
    raced, whole = (
        samefold.compare(data.features, data.target, race=race, **given) for race in (True, False)
    )
    stayed = whole.tables["predictions"].query("model != 'stump'").reset_index(drop=True)
    assert raced.tables["predictions"].equals(stayed)
    [left] = raced.tables["race"].query("left").itertuples()
    on_all_folds = whole.tables["verdict"].set_index("model")["value"]
    assert (left.model, left.rows, left.leader) == ("stump", 1200, "logistic_regression")
    assert left.value == pytest.approx(on_all_folds["stump"], abs=0.03)
    assert raced.tables["failures"].empty and whole.tables["race"].empty
    assert f"was stopped at 1,200 rows, with {left.value:.3f}" in str(raced)
    assert "Warning" not in str(raced)
    raced.report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert f"{left.value:.3f} on 1,200 rows, then stopped" in page
    assert "stump was stopped at 1,200 rows, and not ranked" in page
    assert "trained on samples of 300 and 1,200 rows" in page
