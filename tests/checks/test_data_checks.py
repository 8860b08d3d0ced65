import re
from dataclasses import replace

import numpy as np
import pytest
import yaml
from simulated_tables import (
    FINER_TARGETS,
    WITH_A_LEAK,
    WITH_COPIES,
    WITH_SUBJECTS,
    WITHOUT_SUBJECTS,
    checks_of,
    dataset_of,
    rates,
    visits,
    warnings_of,
)

from samefold.config import DatasetSpec
from samefold.datasets.catalogue import GENERATORS
from samefold.datasets.generators import generate

CHECKS = [
    *("identifier", "ungrouped", "target_leak", "duplicates"),
    *("follow_up", "rare_class", "imbalance"),
]
DRAWS = 5
NOISE = np.random.default_rng(0).normal(size=200)
ALTERNATING = np.arange(200) % 2


@pytest.mark.parametrize("generator", GENERATORS)
def test_generated_data_passes_every_check(generator):
    found = checks_of(generate(DatasetSpec(generator=generator), seed=0))
    assert [(row.check, row.status) for row in found] == [(check, "passed") for check in CHECKS]


@pytest.mark.parametrize("title", WITH_SUBJECTS)
def test_subjects_are_noticed(title):
    assert rates(WITH_SUBJECTS[title], DRAWS)["ungrouped"] >= 4 / 5


@pytest.mark.parametrize("title", WITHOUT_SUBJECTS)
def test_strong_ordinary_features_raise_no_alarm(title):
    found = rates(WITHOUT_SUBJECTS[title], DRAWS)
    assert found["ungrouped"] == found["identifier"] == found["duplicates"] == found["asked"] == 0


@pytest.mark.parametrize("title", FINER_TARGETS)
def test_a_finer_target_is_a_leak_and_no_subject(title):
    found = rates(FINER_TARGETS[title], DRAWS)
    assert found["target_leak"] >= 4 / 5 and found["ungrouped"] == found["asked"] == 0


@pytest.mark.parametrize("title", WITH_A_LEAK)
def test_leaks_are_noticed(title):
    assert rates(WITH_A_LEAK[title], DRAWS)["target_leak"] == 1


@pytest.mark.parametrize("title", WITH_COPIES)
def test_copies_are_noticed(title):
    assert rates(WITH_COPIES[title], 3)["duplicates"] == 1


def test_the_id_is_advised_rather_than_a_constant_feature():
    dataset = visits(0, name="PatientID")
    features = dataset.features.assign(height=np.sin(dataset.features["PatientID"]))
    dataset = dataset_of(features[["height", "lab_0", "PatientID"]], dataset.target)
    (warning,) = warnings_of(dataset, "ungrouped")
    assert "`group: PatientID`" in warning.message
    assert not warnings_of(dataset, "target_leak")


@pytest.mark.parametrize("form", ["s{0}_{1}", "P{0}V{1}", "scan.{0}.left{1}.png", "visit{1}-p{0}"])
def test_the_advised_pattern_cuts_out_the_subject(form):
    subject = np.arange(200) // 5
    names = [form.format(row // 5, row % 5) for row in range(200)]
    target = np.random.default_rng(0).integers(0, 2, 40)[subject]
    (warning,) = warnings_of(dataset_of({"x": NOISE}, target, {"file": names}), "ungrouped")
    group = yaml.safe_load(re.search("`(group: .*)`", warning.message)[1])["group"]
    parts = [re.search(group["pattern"], name)[1] for name in names]
    assert len(set(parts)) == len(set(zip(parts, subject, strict=True))) == 40


def test_subjects_that_stay_on_one_side_pass():
    dataset = visits(0)
    subjects = dataset.features["code"].to_numpy(int) - 1000
    assert not warnings_of(
        replace(dataset, blocks=subjects % 3), "ungrouped", method="predefined", column="fold"
    )
    grouped = dataset_of(dataset.features, dataset.target, groups=subjects)
    assert not warnings_of(grouped, "ungrouped") and not warnings_of(grouped, "target_leak")


@pytest.mark.parametrize(
    "leak",
    [
        np.where(ALTERNATING, "treated", "discharged"),
        np.where(ALTERNATING, NOISE, np.nan),
        np.arange(200) % 8,
    ],
    ids=["words", "gaps", "codes"],
)
def test_kinds_of_leak(leak):
    (warning,) = warnings_of(dataset_of({"x": NOISE, "late: 1": leak}, ALTERNATING), "target_leak")
    assert warning.column == "late: 1"
    assert "accuracy of 100%" in warning.message and "`drop: ['late: 1']`" in warning.message


def test_a_tiny_table_cannot_show_a_leak():
    found = checks_of(dataset_of({"x": [1, 2, 3, 4]}, [0, 0, 1, 1]), folds=2)
    assert [row.check for row in found] == CHECKS
    assert found[2].status == "skipped"


def test_row_numbers_are_noticed_but_distinct_measurements_are_not():
    features = {"n": np.arange(200) + 5, "salary": np.arange(200) * 37, "x": NOISE}
    (warning,) = warnings_of(dataset_of(features, ALTERNATING), "identifier")
    assert "from 5 to 204" in warning.message and "`drop: [n]`" in warning.message


def test_copies_count_only_across_a_split():
    rows = np.r_[np.arange(200), np.arange(30)]
    dataset = dataset_of({"x": NOISE[rows], "y": NOISE[::-1][rows]}, ALTERNATING[rows])
    (warning,) = warnings_of(dataset, "duplicates", method="leave_one_out")
    assert "60 test rows (26%)" in warning.message and "rows 1 and 201" in warning.message
    (warning,) = warnings_of(dataset, "duplicates", method="time")
    assert "30 test rows" in warning.message
    assert not warnings_of(dataset, "ungrouped")
    assert not warnings_of(dataset_of(dataset.features, dataset.target, groups=rows), "duplicates")


def test_copies_of_measurements_count_beside_nearly_equal_rows():
    rows = np.r_[np.arange(400), np.arange(60)]
    features = {"x": NOISE[rows // 2], "y": NOISE[::-1][rows // 2], "eye": rows % 2}
    assert warnings_of(dataset_of(features, ALTERNATING[rows // 2]), "duplicates")


def test_coarse_features_repeat_by_nature():
    dataset = dataset_of({"sex": NOISE > 0, "deck": np.arange(200) % 3}, ALTERNATING)
    assert not warnings_of(dataset, "duplicates")


def test_rare_classes_are_counted_in_rows_or_groups():
    (warning,) = warnings_of(dataset_of({"x": NOISE}, np.arange(200) < 4), "rare_class")
    assert "'True' (4 rows)" in warning.message and "{folds: 4}" in warning.message
    grouped = dataset_of({"x": NOISE}, np.arange(200) < 30, groups=np.arange(200) // 10)
    assert "'True' (3 groups)" in warnings_of(grouped, "rare_class")[0].message


def test_a_class_that_arrives_late():
    dataset = dataset_of({"x": NOISE}, np.arange(200) > 150)
    (warning,) = warnings_of(dataset, "rare_class", method="time")
    assert "Fold 0 trains on no row of 'True'" in warning.message


@pytest.mark.parametrize(
    ("positives", "metric", "fixes"),
    [
        (80, "accuracy", []),
        (30, "accuracy", ["metric: auc"]),
        (30, "balanced_accuracy", []),
        (10, "balanced_accuracy", []),
        (10, "auc", []),
    ],
)
def test_imbalance_warns_where_it_misleads(positives, metric, fixes):
    dataset = dataset_of({"x": NOISE}, np.arange(200) < positives)
    found = warnings_of(dataset, "imbalance", metric=metric)
    assert [re.search("`(.*)`", warning.message)[1] for warning in found] == fixes
