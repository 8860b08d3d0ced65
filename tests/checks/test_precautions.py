"""What is done about subjects and copies, with every way of splitting."""

import numpy as np
import pandas as pd
import pytest
from simulated_tables import finer, screened, visits

from samefold.checks import check_data
from samefold.config import Resampling
from samefold.datasets.splits import make_folds
from samefold.messages import UserError
from samefold.models.inner_folds import inner_splits
from samefold.models.recipe import Recipe
from samefold.models.training import Training
from samefold.steps.data import split as folds_of

RANDOM_FOLDS = [{}, {"method": "holdout"}, {"method": "leave_one_out"}, {"repeats": 2}]


def table_of(dataset):
    return dataset.features.assign(y=dataset.target)


def noise(rows=200, times=3):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "c"])
    frame["y"] = random.integers(0, 2, rows)
    return pd.concat([frame] * times).sample(frac=1, random_state=0).reset_index(drop=True)


def split(frame, resampling=None, **settings):
    """The data set, its folds, and the status and message of each check that did not pass."""
    data = screened(frame, resampling, **settings)
    folds = folds_of(data, Resampling(**resampling or {}), 0)
    found = [row for row in check_data(data, folds, "auc") if row.status != "passed"]
    return data, folds, {row.check: row.status for row in found if row.check != "rare_class"}


def divides(splits, values):
    known = values.to_numpy()
    return any(np.isin(known[each.test], known[each.train]).any() for each in splits)


@pytest.mark.parametrize("resampling", RANDOM_FOLDS)
def test_subjects_become_the_group(resampling):
    frame = table_of(visits(0))
    data, folds, checks = split(frame, resampling)
    assert data.names("group") == ["code"] and "code" not in data.features
    assert checks == {"ungrouped": "handled"} and not divides(folds, frame["code"])


@pytest.mark.parametrize("resampling", [*RANDOM_FOLDS, {"method": "time"}])
def test_copies_stay_on_one_side(resampling):
    frame = noise()
    data, folds, checks = split(frame, resampling)
    assert checks == {"duplicates": "handled"} and not divides(folds, frame["a"])
    assert data.precautions[0].message.startswith("400 of the 600 rows are copies")


def test_copies_stay_together_in_inner_folds():
    frame = noise()
    data, recipe = screened(frame), Recipe(model={"kind": "knn"})
    rows = Training(data.features, data.target, data.groups)
    assert not divides(inner_splits(recipe, rows), frame["a"])
    assert divides(inner_splits(recipe, rows._replace(groups=None)), frame["a"])


@pytest.mark.parametrize(
    ("frame", "check"), [(table_of(visits(0)), "ungrouped"), (noise(), "duplicates")]
)
def test_group_false_undoes_it_and_names_no_leak(frame, check):
    data, _, checks = split(frame, group=False)
    assert data.groups is None and data.features.shape[1] == frame.shape[1] - 1
    assert checks == {check: "warning"}


def test_copies_that_disagree_on_the_class_stay_together():
    frame = noise().assign(y=np.random.default_rng(1).integers(0, 2, 600))
    assert not divides(split(frame)[1], frame["a"])


def test_an_oversampled_rare_class_is_noticed_in_a_large_table():
    frame = noise(rows=4000, times=1).assign(y=np.arange(4000) < 8)
    frame = pd.concat([frame, frame[:8]], ignore_index=True)
    assert not divides(split(frame)[1], frame["a"])


@pytest.mark.parametrize("group", [None, "patient_id"])
def test_a_subject_that_was_entered_twice_joins_the_other_entry(group):
    frame = table_of(visits(0, name="patient_id"))
    again = frame[frame["patient_id"] < 1005].assign(
        patient_id=lambda rows: rows["patient_id"] + 50
    )
    frame = pd.concat([frame, again], ignore_index=True)
    data, folds, checks = split(frame, group=group)
    assert checks["duplicates"] == "handled" and len(np.unique(data.groups)) == 30
    assert not divides(folds, frame["lab_0"]) and not divides(folds, frame["patient_id"])


def test_copies_never_chain_the_named_groups_into_one():
    frame = noise().assign(site=np.arange(600) % 12)
    data, _, checks = split(frame, group="site")
    assert len(np.unique(data.groups)) == 12 and checks["duplicates"] == "warning"


def test_rows_without_an_id_are_subjects_of_their_own():
    frame = table_of(visits(0, name="patient_id"))
    frame.loc[:3, "patient_id"] = np.nan
    data, folds, _ = split(frame)
    assert len(np.unique(data.groups)) == frame["patient_id"].nunique() + 4
    assert not divides(folds, frame["patient_id"]) and "4 rows" in data.precautions[0].message


def test_few_subjects_get_a_fold_each():
    frame = table_of(visits(0, subjects=4, name="patient_id"))
    _, folds, _ = split(frame)
    assert len(folds) == 4 and not divides(folds, frame["patient_id"])


def test_a_subject_that_is_the_class_is_a_leak():
    frame = noise(times=1).assign(y=np.arange(200) % 8, speaker_id=np.arange(200) % 8)
    assert split(frame)[2] == {"target_leak": "warning"}


def test_a_measurement_that_reveals_subjects_stays_a_feature():
    frame = table_of(visits(0, subjects=60, name=None))
    data, folds, _ = split(frame)
    assert {"height", "age"} <= set(data.features) and not divides(folds, frame["height"])


def test_a_named_group_that_joins_no_rows_gives_way():
    frame = table_of(visits(0, name="patient_id"))
    frame["visit"] = np.arange(len(frame)) * 7
    data, folds, _ = split(frame, group="visit")
    assert "visit" not in data.features and not divides(folds, frame["patient_id"])


@pytest.mark.parametrize("method", ["time", "predefined"])
def test_given_folds_take_the_subjects_only_if_they_can(method):
    frame = table_of(visits(0, subjects=60, name="patient_id"))
    resampling = {"method": method, "column": "when", "folds": 2}
    by_entry = frame.assign(when=frame["patient_id"] // 10)
    data, folds, checks = split(by_entry, resampling)
    assert checks == {"ungrouped": "handled"} and not divides(folds, frame["patient_id"])
    # Every subject is seen in every period, so the folds are about subjects that are known.
    panel = frame.assign(when=frame.groupby("patient_id").cumcount() % 3)
    data, _, checks = split(panel, resampling)
    assert data.groups is None and checks == {"ungrouped": "warning"}


def test_predefined_folds_that_divide_copies_are_kept():
    frame = noise().assign(fold=np.arange(600) % 3)
    _, folds, checks = split(frame, {"method": "predefined", "column": "fold"})
    assert (folds.assignment[0] == frame["fold"]).all() and checks == {"duplicates": "warning"}


@pytest.mark.parametrize(
    ("frame", "keep"),
    [
        (table_of(finer(0, errors=0, form="D{}x", values=40)), "categorical"),
        (table_of(visits(1, subjects=14)), "numeric"),
    ],
    ids=["many values that show in no other feature", "few values that do"],
)
def test_it_asks_where_it_cannot_tell_and_takes_each_answer(frame, keep):
    with pytest.raises(UserError, match=r"Is 'code' a subject or a leak\?.* 100% of") as asked:
        screened(frame)
    for answer in ("group: code", "drop: [code]", f"{keep}: [code]"):
        assert answer in str(asked.value)
    assert screened(frame, group="code").names("group") == ["code"]
    dropped, kept = screened(frame, drop=["code"]), screened(frame, **{keep: ["code"]})
    assert dropped.groups is None and "code" not in dropped.features
    assert kept.groups is None and "code" in kept.features


def test_a_finer_target_that_was_dropped_is_no_group():
    assert split(table_of(finer(0)), drop=["code"])[2] == {}


def test_many_small_groups_are_dealt_evenly():
    random = np.random.default_rng(0)
    groups = np.r_[np.arange(20_000), random.integers(0, 20_000, 2000)]
    target = (random.random(20_000) < 0.05).astype(int)[groups]
    first, second = make_folds(target, Resampling(folds=10, repeats=2), 0, groups).assignment
    counts = pd.crosstab(first, target)
    assert (counts.max() - counts.min() <= 3).all()
    assert (pd.Series(first).groupby(groups).nunique() == 1).all()
    assert (first == second).mean() < 0.15


@pytest.mark.parametrize(("settings", "status"), [({}, "handled"), ({"numeric": "n"}, "warning")])
def test_row_numbers_do_not_give_a_sorted_table_away(settings, status):
    frame = noise(times=1).sort_values("y").assign(n=np.arange(200) + 1)
    data, _, checks = split(frame, **settings)
    assert checks["identifier"] == status and ("n" in data.features) == (status == "warning")


def test_a_derived_column_makes_no_copies_of_different_people():
    random = np.random.default_rng(0)
    height, weight = random.normal(170, 9, 600).round(), random.normal(75, 12, 600).round()
    frame = pd.DataFrame({"height": height, "weight": weight, "y": random.integers(0, 2, 600)})
    data, _, checks = split(frame.assign(bmi=(1e4 * weight / height**2).round(2)))
    assert frame.duplicated(["height", "weight"]).sum() > 50
    assert data.groups is None and not checks
