from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import RepeatedStratifiedKFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from samefold.config import Resampling
from samefold.datasets.splits import NEVER_TESTED, make_folds
from samefold.messages import UserError

PARKINSONS = Path(__file__).parents[3] / "shared/tables/parkinsons.data"
TARGET = np.arange(60) % 3
ROWS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=2, max_size=40)
RESAMPLINGS = st.one_of(
    st.builds(Resampling, folds=st.integers(2, 8), repeats=st.integers(1, 2)),
    st.builds(Resampling, method=st.just("holdout"), test_size=st.floats(0.01, 0.99)),
    st.just(Resampling(method="leave_one_out")),
)


def folds_of(target=TARGET, seed=0, groups=None, blocks=None, **resampling):
    return make_folds(np.array(target), Resampling(**resampling), seed, groups, blocks)


def pairs(folds):
    return [(split.train.tolist(), split.test.tolist()) for split in folds]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(ROWS, RESAMPLINGS, st.booleans())
def test_no_side_is_empty_and_no_group_is_on_both(rows, resampling, is_grouped):
    target, groups = np.array(rows).T
    units = groups if is_grouped else np.arange(len(rows))
    arguments = (target, resampling, 0, groups if is_grouped else None)
    if len(set(units)) < (resampling.folds if resampling.method == "kfold" else 2):
        with pytest.raises(UserError, match="cannot fill"):
            make_folds(*arguments)
        return
    folds = make_folds(*arguments)
    count = {"kfold": resampling.folds, "holdout": 1, "leave_one_out": len(set(units))}
    assert len(folds) == count[resampling.method] * resampling.repeats
    for train, test in pairs(folds):
        assert train and test
        assert sorted(train + test) == list(range(len(rows)))
        assert not set(units[train]) & set(units[test])
    if resampling.method != "holdout":
        tested = np.concatenate([split.test for split in folds])
        assert set(np.bincount(tested, minlength=len(rows))) == {resampling.repeats}


def test_repeated_kfold_is_that_of_scikit_learn():
    truth = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=8).split(TARGET, TARGET)
    folds = folds_of(seed=8, folds=5, repeats=3)
    assert pairs(folds) == [(train.tolist(), test.tolist()) for train, test in truth]
    assert (folds[7].repeat, folds[7].fold) == (1, 2)


def test_four_awkward_groups_fill_four_folds():
    groups = np.array([0, 0, 1, 1, 2, 2, 2, 2, 3])
    for seed in range(10):
        folds = folds_of([0, 0, 1, 1, 0, 1, 1, 1, 1], seed, groups, folds=4)
        assert sorted(len(split.test) for split in folds) == [1, 2, 2, 4]


def test_a_class_of_two_rows_is_in_every_training_fold():
    target = np.repeat([0, 1, 2], [10, 10, 2])
    assert [set(target[split.train]) for split in folds_of(target, folds=5)] == [{0, 1, 2}] * 5


def test_grouped_folds_are_stratified_and_follow_the_seed():
    groups = np.arange(200) // 4
    target = (groups < 10).astype(int)
    first, again, other = (folds_of(target, seed, groups, folds=5, repeats=2) for seed in (1, 1, 2))
    assert {tuple(np.bincount(target[split.test])) for split in first} == {(32, 8)}
    assert pairs(first) == pairs(again) != pairs(other)
    assert pairs(first)[0] not in pairs(first)[5:]


@pytest.mark.parametrize("groups", [None, np.arange(200) // 2])
def test_holdout_tests_its_share_of_each_class(groups):
    target = np.repeat([0, 1], [160, 40])
    folds = folds_of(target, groups=groups, method="holdout", test_size=0.25, repeats=2)
    assert [np.bincount(target[split.test]).tolist() for split in folds] == [[40, 10]] * 2
    assert pairs(folds)[0] != pairs(folds)[1]


def test_time_without_a_column_is_the_time_series_split():
    truth = TimeSeriesSplit(4).split(TARGET)
    assert pairs(folds_of(method="time", folds=4)) == [(a.tolist(), b.tolist()) for a, b in truth]


def test_no_moment_and_no_group_is_both_past_and_future():
    random = np.random.default_rng(0)
    times, groups = random.integers(12, size=60), random.integers(40, size=60)
    splits = pairs(folds_of(groups=groups, blocks=times, method="time", folds=3))
    assert len(splits) == 3
    for train, test in splits:
        assert times[train].max() < times[test].min()
        assert not set(groups[train]) & set(groups[test])


def test_predefined_folds_are_kept():
    settings = {"method": "predefined", "column": "fold"}
    named = folds_of([0, 1, 0, 1], blocks=np.array([1, 0, 0, 1]), **settings)
    assert pairs(named) == [([0, 3], [1, 2]), ([1, 2], [0, 3])]
    sides = folds_of([0, 1, 0], blocks=np.array([NEVER_TESTED, 0, NEVER_TESTED]), **settings)
    assert pairs(sides) == [([0, 2], [1])]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"groups": TARGET}, r"3 groups cannot fill 5 folds. Set `resampling: \{folds: 3\}`"),
        ({"method": "time", "blocks": TARGET}, "3 distinct times cannot fill 5 folds"),
        ({"method": "time", "groups": TARGET}, "nothing to train on"),
        ({"method": "predefined", "column": "fold"}, "needs a table"),
        (
            {"method": "predefined", "column": "fold", "blocks": TARGET % 2, "groups": TARGET // 2},
            "1 group on both sides",
        ),
    ],
)
def test_impossible_folds_are_explained(arguments, message):
    with pytest.raises(UserError, match=message):
        folds_of(**arguments)


@pytest.mark.skipif(not PARKINSONS.exists(), reason="../shared is absent")
@pytest.mark.parametrize(("by_subject", "expected"), [(False, 186), (True, 145)])
def test_one_neighbour_on_the_parkinsons_table(by_subject, expected):
    table = pd.read_csv(PARKINSONS)
    subjects = pd.factorize(table.pop("name").str.replace(r"_\d+$", "", regex=True))[0]
    target, features = table.pop("status").to_numpy(), table.to_numpy()
    right = 0
    for split in folds_of(target, groups=subjects if by_subject else None, method="leave_one_out"):
        scaled = StandardScaler().fit(features[split.train]).transform(features)
        model = KNeighborsClassifier(1).fit(scaled[split.train], target[split.train])
        right += (model.predict(scaled[split.test]) == target[split.test]).sum()
    assert right == expected
