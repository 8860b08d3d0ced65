"""A user's estimator predicts what it does in scikit-learn, unless the user asks for more."""

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostClassifier
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_sampler
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

import samefold
from example_tables import dataset_of, recipes_of
from samefold.config import DatasetSpec, Resampling
from samefold.datasets.reading.frames import read_frame
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.mlflow_model import write_mlflow_model
from samefold.models.own_types import OwnTypes


def table(rows=400, labels=(1, 2), offset=0.0, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(rows, 2)), columns=["a", "b"])
    risk = expit(1.2 * X.a + X.b + offset)
    return X, np.array(labels)[(random.random(rows) < risk) * 1]


def compared(model, X, y, **settings):
    entry = {"name": "mine", "estimator": model}
    given = {"resampling": {"folds": 2}, "final_model": "mine", "cores": 1, "progress": False}
    return samefold.compare(X, y, models=[entry], studies=[], **given | settings)


def as_from_a_file(model, X, y, **settings):
    classes, target = np.unique(y, return_inverse=True)
    data = dataset_of(X, target, tuple(map(str, classes)))
    recipe, _ = recipes_of(model, **settings).values()
    return fit_classifier(recipe, data, data.rows)


def in_scikit_learn(model, X, y):
    """With the standardised columns that samefold gives any estimator of plain numbers."""
    return with_sampler(StandardScaler(), *getattr(model, "named_steps", {0: model}).values()).fit(
        X, y
    )


def smote(**settings):
    return with_sampler(SMOTE(random_state=0, **settings), LogisticRegression())


def cut(label, model=None):
    return FixedThresholdClassifier(model or LogisticRegression(), threshold=0.3, pos_label=label)


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (smote(), (0, 1)),
        (smote(sampling_strategy={"yes": 300}), ("no", "yes")),
        (cut(1), (1, 2)),
        (cut(2), (1, 2)),
        (cut(0), (-1, 0)),
        (cut("died"), ("lived", "died")),
        (cut(True), (False, True)),
        (LogisticRegression(), (0, 1)),
        (LogisticRegression(class_weight={1: 1, 2: 4}), (1, 2)),
        (DummyClassifier(strategy="constant", constant=1), (2, 1)),
        (SVC(), (9, 10)),
        (SVC(class_weight="balanced"), (9, 10)),
    ],
    ids=str,
)
def test_with_a_rare_class_its_predictions_are_its_own(model, labels):
    (X, y), (new, _) = table(labels=labels, offset=-3), table(seed=1)
    truth, fitted = in_scikit_learn(clone(model), X, y), as_from_a_file(model, X, y)
    assert fitted.predict(new).tolist() == list(map(str, truth.predict(new)))
    assert fitted.respond(new).predicted.tolist() == [
        truth.classes_.tolist().index(label) for label in truth.predict(new)
    ]
    method = "predict_proba" if hasattr(truth, "predict_proba") else "decision_function"
    assert getattr(fitted, method)(new) == pytest.approx(getattr(truth, method)(new))
    assert (fitted.threshold_, fitted.notes_) == (None, ())


def test_the_folds_and_the_report_keep_its_rebalancing():
    X, y = table(2000, (0, 1), offset=-3.4)
    results = compared(smote(), X, y, metric="balanced_accuracy")
    tested = results.tables["predictions"].query("model == 'mine'")
    for _, fold in tested.groupby("fold"):
        rows = fold["row"].to_numpy() - tested["row"].min()
        truth = in_scikit_learn(smote(), X.drop(rows), np.delete(y, rows))
        assert fold["predicted"].astype(int).tolist() == truth.predict(X.iloc[rows]).tolist()
    assert "the class that the estimator itself predicts" in str(results)


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ({"costs": {"false_negative": 4}}, "fixed"),
        ({"operating_point": {"sensitivity": 0.8}}, "rate"),
        ({"class_weights": "balanced"}, "prevalence"),
    ],
)
def test_what_the_user_asks_for_still_decides(settings, source):
    X, y = table(offset=-2)
    fitted = as_from_a_file(SVC(), X, y, **settings)
    assert fitted.threshold_source_ == source
    called = fitted.predict_proba(X)[:, 1] >= fitted.threshold_
    assert np.array_equal(fitted.predict(X) == "2", called)


class CountsOnNumbers(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def predict(self, X):
        return ((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)


def boosting():
    return XGBClassifier(n_estimators=5, max_depth=2, n_jobs=1)


@pytest.mark.parametrize(
    ("model", "by_index", "labels"),
    [
        (boosting(), boosting(), ("no", "yes")),
        (cut(1, boosting()), cut(0, boosting()), (1, 2)),
        (cut(1), cut(1), ("no", "yes")),
        (CountsOnNumbers(), CountsOnNumbers(), ("no", "yes")),
        (CountsOnNumbers(), CountsOnNumbers(), (1, 2)),
    ],
    ids=["XGBoost", "a label around XGBoost", "an index", "own code", "own code and numbers"],
)
def test_one_that_needs_the_numbers_from_0_gets_them(model, by_index, labels):
    X, y = table(labels=labels)
    expected = in_scikit_learn(by_index, X, (y == labels[1]) * 1).predict(X)
    assert as_from_a_file(model, X, y).respond(X).predicted.tolist() == expected.tolist()


def test_a_misspelt_label_fails_in_the_words_of_scikit_learn():
    with pytest.raises(ValueError, match=r"pos_label=yse .*\['no' 'yes'\]"):
        as_from_a_file(cut("yse"), *table(labels=("no", "yes")))


def typed(rows=300, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "stage": pd.Categorical(random.choice([3, 1, 2], rows), [3, 1, 2, 4], ordered=True),
            "site": pd.Categorical(random.choice(["north", "south", None], rows)),
            "ward": pd.Series(random.choice(["a", "b"], rows), dtype=object),
            "sex": pd.Series(random.choice(["f", "m"], rows), dtype="string"),
            "smokes": random.random(rows) < 0.4,
            "treated": pd.array(random.choice([True, False, None], rows), "boolean"),
            "age": random.integers(20, 90, rows),
            "visits": pd.array(random.choice([1, 2, 5, 9, None], rows), "Int64"),
            "dose": random.normal(size=rows).astype("float32"),
            "stay": pd.to_timedelta(random.integers(1, 9, rows), unit="D"),
            "floor": pd.Series(random.integers(1, 30, rows)).astype("str"),
        }
    )
    risk = expit(1.5 * (X.stage == 1) - 1.5 * (X.site == "north") + X.smokes + X.dose)
    return X, np.where(random.random(rows) < risk, 2, 1)


def test_it_is_handed_the_frame_that_the_user_has():
    X, y = typed()
    X["band"] = pd.cut(X.age, [0, 50, 100])
    spec = DatasetSpec(path="table", target="y", numeric=["share"])
    data = read_frame(X.assign(y=y, share=X.age.astype("str") + "%"), spec, Resampling())
    given = OwnTypes.of(data.dtypes).transform(data.features)
    expected = X.assign(band=X.band.cat.rename_categories(str), share=X.age / 100)
    pd.testing.assert_frame_equal(given, expected)
    new = data.features[:2].assign(site=["east", None], age=[30.5, None], smokes=None)
    given = OwnTypes.of(data.dtypes).transform(new.astype(data.features.dtypes))
    assert (given.site[0], given.age[0]) == ("east", 30.5)
    assert given.loc[1, ["site", "age", "smokes"]].isna().all()


def by_type():
    columns = make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_include="category")),
        (OrdinalEncoder(), make_column_selector(dtype_include="bool")),
        (StandardScaler(), make_column_selector(dtype_include="float32")),
    )
    return make_pipeline(columns, cut(1))


@pytest.mark.filterwarnings("ignore:.*Any type hint is inferred")  # On MLflow's import.
def test_labels_and_types_reach_the_saved_model_and_the_mlflow_model(tmp_path):
    import mlflow.pyfunc

    (X, y), (new, _) = typed(), typed(seed=1)
    X, new = (each.drop(columns=["treated", "stay"]) for each in (X, new))
    truth, model = by_type().fit(X, y), compared(by_type(), X, y).model
    model.save(file := tmp_path / "model.skops")
    for each in (model, samefold.load_model(file)):
        assert each.predict(new).tolist() == truth.predict(new).tolist()
        assert each.predict_proba(new) == pytest.approx(truth.predict_proba(new), abs=1e-6)
    write_mlflow_model(file, tmp_path / "mlflow")
    answers = mlflow.pyfunc.load_model(str(tmp_path / "mlflow")).predict(new)
    assert answers["predicted"].astype(int).tolist() == truth.predict(new).tolist()


def test_boosting_that_names_its_categorical_columns_gets_them():
    X, y = typed()
    X, quiet = X[["ward", "dose"]], {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
    model = CatBoostClassifier(5, cat_features=("ward",), random_seed=0, **quiet)
    expected = clone(model).fit(X, y).predict_proba(X)
    assert compared(model, X, y).model.predict_proba(X) == pytest.approx(expected)
