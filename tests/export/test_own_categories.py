"""A data frame's rare categories are saved only where the user's estimator cannot do without."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import samefold
from samefold.export.own_categories import NOTE


def is_east(X):
    return (X[["ward"]] == "east").astype(float)


def as_codes(X):
    return X["ward"].cat.codes.to_frame()


@pytest.mark.parametrize(("encode", "is_kept"), [(is_east, False), (as_codes, True)])
def test_rare_categories_go_unless_the_answers_need_them(encode, is_kept):
    wards = ["Quill", *["east", "west", "west"] * 20]
    X = pd.DataFrame({"ward": pd.Categorical(wards, ["Quill", "Unused", "east", "west"])})
    y = (X["ward"] == "east") ^ (np.arange(61) % 7 == 0)
    own = make_pipeline(FunctionTransformer(encode), LogisticRegression())
    settings = {"models": {"own": own}, "final_model": "own", "resampling": {"folds": 2}}
    model = samefold.compare(X, y, **settings, group=False, cores=1, progress=False).model
    stored = model.pipeline_["prepare"].types["ward"]["categories"]
    assert stored == ["Quill", "Unused"] * is_kept + ["east", "west"]
    assert (NOTE in model.notes_) == is_kept
    assert model.predict_proba(X) == pytest.approx(clone(own).fit(X, y).predict_proba(X))
