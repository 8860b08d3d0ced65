"""Equal rows in two tables are copies only where different subjects cannot explain them."""

import re

import numpy as np
import pandas as pd
import pytest

import samefold


def subjects(kind, rows, seed):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.4
    height, weight = random.normal(170, 9, rows).round(), random.normal(75, 12, rows).round()
    features = {
        "answers": {f"q{at}": (ill + random.normal(0, 0.8, rows)).round() for at in range(6)},
        # Most subjects have no costs, so columns of many values leave many rows equal.
        "zeros": {"age": random.integers(20, 90, rows)}
        | {f"cost{at}": ill * random.exponential(100, rows).round() for at in range(3)},
        "derived": {"height": height, "weight": weight, "bmi": (1e4 * weight / height**2).round(2)},
        "measured": {f"x{at}": (ill + random.normal(size=rows)).round(3) for at in range(4)},
    }[kind]
    names = [f"s{seed}-{row}" for row in range(rows)]
    return pd.DataFrame(features).assign(id=names, y=np.where(ill, "ill", "well"))


def overlap(development, cohort, has_id=False):
    tables = [table if has_id else table.drop(columns="id") for table in (development, cohort)]
    settings = {
        "models": ["gaussian_nb"],
        "resampling": {"folds": 2},
        "id": "id" if has_id else None,
    }
    found = samefold.compare(tables[0], target="y", external=tables[1], cores=1, **settings)
    return found.tables["checks"].query("check == 'external_overlap'").iloc[0]


@pytest.mark.parametrize("has_id", [False, True])
@pytest.mark.parametrize("kind", ["answers", "zeros", "derived"])
def test_different_subjects_with_equal_rows_raise_no_claim(kind, has_id):
    found = overlap(subjects(kind, 600, 0), subjects(kind, 400, 1), has_id)
    assert found["status"] == "passed"
    assert int(re.search(r"For (\d+) of", found["message"])[1]) > 30


@pytest.mark.parametrize(("kind", "copies"), [("answers", 300), ("zeros", 20), ("measured", 3)])
def test_copies_are_found(kind, copies):
    development = subjects(kind, 600, 0)
    cohort = pd.concat([subjects(kind, 100, 1), development[:copies]])
    found = overlap(development, cohort)
    assert found["status"] == "warning" and "the test is not external" in found["message"]


def test_copies_under_new_names_are_found_without_a_claim():
    development = subjects("measured", 200, 0)
    renamed = development[:20].assign(id=lambda table: "new" + table["id"])
    found = overlap(development, pd.concat([subjects("measured", 100, 1), renamed]), has_id=True)
    assert found["status"] == "warning" and "For 20 of its 120 rows" in found["message"]
    assert "renamed" in found["message"] and "not external" not in found["message"]
