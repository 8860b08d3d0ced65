"""The light transformers give what scikit-learn's do."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import issparse
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    OrdinalEncoder,
    SplineTransformer,
    StandardScaler,
)

from samefold.models import splines
from samefold.models.catalogue import KINDS
from samefold.models.preprocessing import fit_preprocessing
from samefold.models.single_rows import pooled
from samefold.models.training import Training

ROWS = 1200


def table():
    random = np.random.default_rng(0)
    numbers = {f"normal{at}": random.normal(at, 1 + at, ROWS) for at in range(4)}
    numbers |= {f"whole{most}": random.integers(most, size=ROWS) * 1.0 for most in (2, 3, 9, 17)}
    numbers |= {"skewed": random.exponential(size=ROWS) ** 3, "constant": 0.1, "empty": np.nan}
    numbers["gaps"] = np.where(random.random(ROWS) < 0.3, np.nan, random.normal(size=ROWS))
    levels = {most: random.permutation(ROWS) % most for most in (3, 49, 50, 58)}
    text = pd.DataFrame({f"of{most}": codes for most, codes in levels.items()}).map("v{}".format)
    text.loc[::20, ["of49", "of58"]] = None
    return pd.DataFrame(numbers).join(text.astype("str"))


X = table()
NUMBERS, TEXT = list(X.columns[:12]), list(X.columns[12:])
# In another order, with an unseen category and a missing value in every column.
NEW = X[:40].mask(np.eye(40, 16, dtype=bool)).replace("v1", "unseen").iloc[:, ::-1]


def filled(**settings):
    return SimpleImputer(strategy="median", keep_empty_features=True, **settings)


def theirs(kind):
    one_hot = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=50)
    unseen = {"handle_unknown": "use_encoded_value", "unknown_value": np.nan}
    codes = OrdinalEncoder(max_categories=50, encoded_missing_value=51, **unseen)
    arcsinh = FunctionTransformer(np.arcsinh, feature_names_out="one-to-one")
    numeric = {
        "knn": [filled(), StandardScaler()],
        "lightgbm": ["passthrough"],
        "lightgbm_rotated": [filled(add_indicator=True), StandardScaler(), arcsinh],
        "multinomial_nb": [filled(), KBinsDiscretizer(8, strategy="kmeans")],
    }
    parts = [
        ("numeric", make_pipeline(*numeric[kind]), NUMBERS),
        ("categorical", codes if kind == "lightgbm" else one_hot, TEXT),
    ]
    columns = ColumnTransformer(parts, sparse_threshold=kind == "multinomial_nb")
    both = [("own", "passthrough"), ("rotated", PCA(0.9999, svd_solver="covariance_eigh"))]
    return make_pipeline(columns, FeatureUnion(both)) if kind == "lightgbm_rotated" else columns


def ours(kind, rows=X):
    matrix, _, fitted = fit_preprocessing(KINDS[kind].inputs, 0, Training(rows, rows.index % 2))
    return matrix, fitted


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["knn", "lightgbm", "lightgbm_rotated", "multinomial_nb"])
def test_the_matrix_and_its_names_are_scikit_learns(kind):
    (matrix, fitted), reference = ours(kind), theirs(kind)
    pairs = (matrix, reference.fit_transform(X)), (fitted.transform(NEW), reference.transform(NEW))
    for given, expected in pairs:
        assert issparse(given) == issparse(expected)
        given, expected = (x.toarray() if issparse(x) else x for x in (given, expected))
        np.testing.assert_allclose(given, expected, atol=1e-7)
    assert list(fitted.get_feature_names_out()) == list(reference.get_feature_names_out())


def test_splines_are_those_of_the_ranks_in_any_number_of_blocks(monkeypatch):
    monkeypatch.setattr(splines, "CELLS_AT_ONCE", 2 * ROWS)
    numbers = X[["normal1", "whole2", "whole9", "skewed"]].to_numpy()
    ranks = splines.Quantiles().fit(numbers)
    expected = np.quantile(pooled(numbers), np.linspace(0, 1, 101), axis=0).T
    np.testing.assert_allclose(
        ranks.quantiles_, expected, rtol=1e-14
    )  # They drop a rounding error.
    given = ranks.transform(numbers)
    np.testing.assert_allclose(given, pd.DataFrame(numbers).rank(pct=True), atol=0.011)
    curves = SplineTransformer(degree=2, knots=np.linspace([0] * 3, 1, 4))
    made = splines.QuantileSplines().fit_transform(numbers)
    np.testing.assert_allclose(made[:, 4:], curves.fit_transform(given[:, [0, 2, 3]]), atol=1e-12)


@pytest.mark.parametrize("kind", ["lightgbm", "decision_tree"])
def test_an_estimator_may_write_into_the_matrix(kind):
    rows = X[NUMBERS[:4]].copy()
    matrix, fitted = ours(kind, rows)
    matrix[:] = fitted.transform(rows)[:] = 0
    assert rows.equals(X[NUMBERS[:4]])


@pytest.mark.parametrize("kind", ["lightgbm", "knn"])
def test_a_rare_category_is_told_apart_without_its_name(kind):
    rows = pd.DataFrame({"ward": ["north", "south"] * 30 + ["Ms Lund", "Mr Okoro"]}, dtype="str")
    matrix, fitted = ours(kind, rows)
    assert len(np.unique(matrix, axis=0)) == 4
    np.testing.assert_array_equal(fitted.transform(rows[-1:]), matrix[-1:])
    assert "Lund" not in repr(vars(fitted.named_transformers_["categorical"]))


def test_columns_of_two_values_get_no_curves():
    assert ours("spline_logistic", X[["whole2", "constant"]])[0].shape == (ROWS, 2)


def test_a_large_tables_splines_take_half_the_memory_and_change_little(monkeypatch):
    y = (X.normal0 + np.random.default_rng(1).normal(size=ROWS)) ** 2 > 1

    def fitted():
        matrix, prepare = ours("spline_logistic")
        model = LogisticRegression(C=0.3, tol=1e-6, max_iter=1000).fit(matrix, y)
        return matrix.nbytes, model.predict_proba(prepare.transform(NEW))

    size, expected = fitted()
    monkeypatch.setattr(splines, "MOST_DOUBLES", ROWS)
    smaller, given = fitted()
    assert 2 * smaller == size
    np.testing.assert_allclose(given, expected, atol=0.002)
