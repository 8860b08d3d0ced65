"""Rows to predict come out as they would have in training."""

import pandas as pd
import pytest
from saved_tables import FEATURES, HEADER, ROWS, as_csv, as_workbook, read_new_rows, save

from samefold.config import FileLayout
from samefold.messages import UserError

ROLES = {"weight": "numeric", "income": "numeric", "city": "categorical", "smoker": "numeric"}
LEVELS = {"city": ["New York", "São Paulo", "Zürich"]}


def read_new(folder, content, roles=ROLES, levels=LEVELS, **layout):
    return read_new_rows(save(folder, content), FileLayout(**layout), roles, levels)


@pytest.mark.parametrize("count", [1, len(ROWS)])
@pytest.mark.parametrize("saved", [as_csv, lambda rows: as_workbook({"New": rows})])
def test_reordered_and_extra_columns(tmp_path, count, saved):
    header = [name.upper() for name in HEADER]
    new = read_new(tmp_path, saved([["Title"], *(row[::-1] for row in [header, *ROWS[:count]])]))
    pd.testing.assert_frame_equal(new.features, FEATURES[:count])
    assert (list(new.table), new.rows.tolist()) == (header[::-1], list(range(count)))


def test_empty_columns_keep_their_types(tmp_path):
    new = read_new(tmp_path, "weight,income,city,smoker\n,5,NA,\n")
    assert new.features.dtypes.equals(FEATURES.dtypes)
    assert new.features.isna().iloc[0].tolist() == [True, False, True, True]
    assert new.table.iloc[0].tolist() == ["", "5", "NA", ""]
    assert new.notes[-1] == "No row has a value for 'weight', 'city' and 'smoker'."


@pytest.mark.parametrize(
    ("levels", "written", "expected"),
    [
        (["1.0", "2.0"], "1", "1.0"),
        (["1", "2"], "2.0", "2"),
        (["007", "012"], "7", "007"),
        (["007", "7"], "7.0", "7"),
        (["Male", "Female"], "MALE", "Male"),
        (["True", "False"], "TRUE", "True"),
        (["True", "False"], "0", "False"),
        (["AA", "Aa"], "aa", "aa"),
        (["a", "b"], "c", "c"),
    ],
)
def test_levels_are_spelled_as_in_training(tmp_path, levels, written, expected):
    new = read_new(tmp_path, f"x\n{written}\n", {"x": "categorical"}, {"x": levels})
    assert new.features["x"].tolist() == [expected]
    assert ("never saw" in "".join(new.warnings)) == (expected not in levels)


def test_a_single_row_without_a_header(tmp_path):
    roles = {"column_1": "numeric", "column_2": "categorical", "column_3": "target"}
    new = read_new(tmp_path, ",red\n", roles, {"column_2": ["red"]}, header=False)
    assert new.features.fillna(-1).iloc[0].tolist() == [-1, "red"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_csv().replace("income", "incomes"), "needs: 'income'. Is 'incomes' meant"),
        ("weight,city\n1,Zürich\n", "'income' and 'smoker'"),
        ("weight,income,city,smoker\nheavy,1,Zürich,True\n", "'heavy' in row 2"),
    ],
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read_new(tmp_path, content)
