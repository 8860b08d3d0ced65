"""A target, group or identifier that is given as values, not by its column's name."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_matrix

import samefold
from samefold.library.frames import with_columns

TABLE = {"x": [0.5, 1.5, 2.5], "site": ["a", "b", "a"], "number": [7, 8, 9], "y": [0, 1, 0]}


@pytest.mark.parametrize(
    "frame", [pd.DataFrame(TABLE), pl.DataFrame(TABLE)], ids=["pandas", "polars"]
)
@pytest.mark.parametrize("form", [lambda column: column, np.asarray, list])
def test_a_column_of_the_frame_does_not_stay_a_feature(frame, form):
    given = {"target": frame["y"], "group": form(frame["site"]), "id": form(frame["number"])}
    table, named = with_columns(frame, given)
    assert (list(table), named) == (list(TABLE), {"target": "y", "group": "site", "id": "number"})


def test_a_sparse_target_is_refused():
    with pytest.raises(samefold.UserError, match="target is sparse"):
        samefold.compare(pd.DataFrame(TABLE), csr_matrix([[0], [1], [0]]))
