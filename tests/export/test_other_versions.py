"""A model that other libraries saved. tests/release/ has real files of two versions."""

import json
import shlex
import sys
from importlib.metadata import version
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import skops.io

from example_tables import clouds, recipe_of, untidy
from released import unpack
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.archive import HAS_CATEGORICAL_SPLITS
from samefold.export.classifier import load_classifier
from samefold.export.model_file import FORMAT_KEY
from samefold.export.saved_model import contents_of, load_predictor
from samefold.messages import UserError

INSTALLED = version("scikit-learn")


def contents_for(data):
    recipe = recipe_of("logistic_regression")
    fitted = fit_classifier(recipe, data, data.rows)
    return contents_of(fitted, recipe, data, "table")


@pytest.fixture
def contents():
    return contents_for(untidy())


@pytest.fixture
def dump(contents, tmp_path):
    def dumped(**versions):
        contents["versions"] |= {key.replace("_", "-"): item for key, item in versions.items()}
        skops.io.dump({FORMAT_KEY: 1, **contents}, tmp_path / "model.skops")
        return tmp_path / "model.skops"

    return dumped


def rewrite(path, change):
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, change(name, content))


def test_the_probe_holds_none_of_the_users_numbers():
    data = clouds(40)
    assert not np.isin(contents_for(data)["probe"]["cells"], data.features).any()


def test_a_model_that_predicts_the_same_raises_no_doubt(dump):
    assert load_predictor(dump()).notes == ()
    (note,) = load_predictor(path := dump(scikit_learn="0.24.0")).notes
    assert "saved with scikit-learn 0.24.0" in note and "predicts the same" in note
    load_classifier(path)  # A warning would fail the test.


def test_a_file_without_a_probe_names_the_versions(contents, dump):
    del contents["probe"]
    assert load_predictor(dump()).notes == ()
    assert "saved with scikit-learn 0.24.0" in load_predictor(dump(scikit_learn="0.24.0")).notes[-1]
    with pytest.warns(UserWarning, match="cannot check"):
        load_classifier(dump())


def test_other_predictions_are_noticed(contents, dump):
    contents["pipeline"]["model"].coef_ *= 1.001
    assert "no longer predicts" in load_predictor(dump()).notes[-1]
    with pytest.raises(UserError, match=r"no longer predicts.*scikit-learn==0\.24\.0"):
        load_predictor(dump(scikit_learn="0.24.0"))


@pytest.mark.parametrize("has_probe", [True, False])
def test_an_impossible_load_names_both_versions_and_the_command(contents, dump, has_probe):
    if not has_probe:
        del contents["probe"]
    del contents["pipeline"]["model"].coef_
    with pytest.raises(UserError, match=f"scikit-learn 0.24.0.*scikit-learn {INSTALLED}") as caught:
        load_predictor(dump(scikit_learn="0.24.0"))
    assert "damaged" not in str(caught.value)
    command = shlex.split(str(caught.value).split("`")[-2])
    assert command == [sys.executable, "-m", "pip", "install", "scikit-learn==0.24.0"]
    with pytest.raises(UserError, match=r"scikit-learn==0\.24\.0 .*of Python 3\.7\.$"):
        load_predictor(dump(python="3.7.1"))


def test_a_later_skops_is_named(dump):
    def later(name, content):
        is_index = name == "schema.json"
        return json.dumps(json.loads(content) | {"protocol": 99}) if is_index else content

    rewrite(path := dump(skops="9.0"), later)
    with pytest.raises(UserError, match=r"skops==9\.0`"):
        load_predictor(path)


def test_a_missing_module_is_named(dump):
    rewrite(
        path := dump(), lambda _, text: text.replace(b"sklearn.linear_model._logistic", b"gone")
    )
    with pytest.raises(UserError, match="without the module 'gone'"):
        load_predictor(path, trust="gone.LogisticRegression")


@pytest.mark.skipif(HAS_CATEGORICAL_SPLITS, reason="This scikit-learn can use such trees.")
def test_trees_that_split_on_categories_are_refused(tmp_path):
    def with_categories(name, content):
        array = np.load(BytesIO(content)) if name.endswith(".npy") else np.zeros(1)
        if array.dtype != np.intp or not (array == -1).all():
            return content
        np.save(changed := BytesIO(), np.full_like(array, 3))
        return changed.getvalue()

    rewrite(path := unpack("models-1.10.0", tmp_path) / "decision_tree.skops", with_categories)
    with pytest.raises(UserError, match=r"split on categories.*scikit-learn==1\.10\.0"):
        load_predictor(path)
