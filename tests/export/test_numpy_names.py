"""NumPy 2.0 and later versions give their functions different names."""

import re
from zipfile import ZipFile

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import samefold
from example_tables import clouds, recipes_of, write_model
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.archive import is_numpy_function

NAMES = (b"numpy", b"numpy._core._multiarray_umath")


@pytest.mark.parametrize(
    ("model", "function"),
    [
        ({"kind": "lightgbm_rotated", "calibrate": False}, b"arcsinh"),
        (make_pipeline(FunctionTransformer(np.tanh), LogisticRegression()), b"tanh"),
    ],
)
def test_a_model_loads_under_either_name(model, function, tmp_path):
    data, (recipe, _) = clouds(60), recipes_of(model).values()
    fitted, file = fit_classifier(recipe, data, data.rows), tmp_path / "model.skops"
    write_model(fitted, data, file)
    with ZipFile(file) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    pattern = re.compile(rb'(?P<start>"%s",\s*"__module__": ")[\w.]+' % function)
    for module in NAMES:
        index, count = pattern.subn(rb"\g<start>" + module, files["schema.json"])
        assert count
        with ZipFile(file, "w") as archive:
            for name, content in (files | {"schema.json": index}).items():
                archive.writestr(name, content)
        given = samefold.load_model(file).predict_proba(data.features)
        assert np.array_equal(given, fitted.predict_proba(data.features))


@pytest.mark.parametrize(
    "name", ["numpy.load", "numpy._core._multiarray_umath.fromfile", "my.tanh"]
)
def test_nothing_but_arithmetic_is_trusted_so(name):
    assert not is_numpy_function(name)
