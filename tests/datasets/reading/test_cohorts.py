"""A labelled table from elsewhere gets training's features and classes."""

import pandas as pd
import pytest
from saved_tables import FEATURES, HEADER, ROWS, advice, as_csv, as_workbook, read, save

from samefold.config import Cohort, DatasetSpec
from samefold.datasets.reading import read_cohort
from samefold.datasets.subgroups import subgroup_columns
from samefold.messages import UserError


def as_cohort(folder, training, content, own=None, **settings):
    trained = read(folder, training, **settings).schema
    source = content if isinstance(content, pd.DataFrame) else save(folder, content)
    return read_cohort(source, Cohort(path="c", **own or {}), trained)


def labelled(*labels):
    return as_csv([["x", "outcome"], *enumerate(labels)])


@pytest.mark.parametrize(
    "content",
    [
        as_csv([row[::-1] for row in [HEADER, *ROWS]], delimiter=";").replace(".", ",").upper(),
        as_workbook({"Data": [["Other hospital"], HEADER, *ROWS]}),
        pd.DataFrame(ROWS, columns=HEADER),
    ],
    ids=["csv", "xlsx", "frame"],
)
def test_any_form_gives_training_s_features_and_classes(tmp_path, content):
    cohort = as_cohort(tmp_path, as_csv(), content)
    pd.testing.assert_frame_equal(cohort.features, FEATURES)
    assert (cohort.classes, cohort.target.tolist()) == (("ill", "well"), [0, 1, 1, 0, 1, 0])


@pytest.mark.parametrize(
    ("trained", "written"),
    [(("0", "1"), "1.0"), (("0", "1"), "TRUE"), (("False", "True"), "1"), (("-1", "+1"), "1")],
)
def test_one_class_alone_keeps_its_place(tmp_path, trained, written):
    cohort = as_cohort(tmp_path, labelled(*trained), labelled(written, "", written))
    assert (cohort.target.tolist(), cohort.rows.tolist()) == ([1, 1], [0, 2])
    assert cohort.left_out == {"no target": 1}


def test_an_unknown_class_is_named_and_can_be_left_out(tmp_path):
    tables = labelled("a", "b"), labelled("b", "lost", "a")
    with pytest.raises(UserError, match="'lost' in row 3, which is none of the model's") as error:
        as_cohort(tmp_path, *tables)
    assert as_cohort(tmp_path, *tables, advice(str(error.value), "missing")).target.tolist() == [
        1,
        0,
    ]


def test_its_markers_add_to_training_s(tmp_path):
    content = "x,outcome\n-999,a\nunknown,b\n"
    cohort = as_cohort(tmp_path, labelled("a", "b"), content, {"missing": "unknown"}, missing=-999)
    assert cohort.features["x"].isna().all()


def test_groups_identifiers_and_subgroups_are_read_where_the_table_has_them(tmp_path):
    training = "visit;x;age;outcome\nq-1;1;<1;a\nq-2;2;40,5;b\np-1;3;61;a\n"
    settings = {"group": {"column": "visit", "pattern": "^."}, "id": "visit", "drop": "age"}
    spec = DatasetSpec(path="t", target="outcome", subgroups=["AGE", "visit"])
    for dataset in (
        read(tmp_path, training, **settings),
        as_cohort(
            tmp_path, training, training.replace("outcome", "y"), {"target": "y"}, **settings
        ),
    ):
        assert (list(dataset.features), dataset.groups.tolist()) == (["x"], [1, 1, 0])
        assert dataset.carried.to_dict("list") == {
            "group": list("qqp"),
            "id": ["q-1", "q-2", "p-1"],
        }
        levels = subgroup_columns(dataset, spec.subgroups, spec.categorical).to_dict("list")
        assert levels == {"age": [1, 40.5, 61], "visit": list("qqp")}
    bare = as_cohort(tmp_path, training, labelled("a", "b"), **settings)
    assert bare.groups is None and subgroup_columns(bare, spec.subgroups, absent_ok=True).empty
    with pytest.raises(UserError, match="group: there is no column 'site'"):
        as_cohort(tmp_path, training, training, {"group": "site"}, **settings)
