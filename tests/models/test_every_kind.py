"""The contract that each kind keeps, and other libraries' estimators too."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, naive_bayes
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from example_tables import BOOSTERS, UNWEIGHTED, clouds, dataset_of, recipe_of, untidy, write_model
from samefold.config import Config, Tuning
from samefold.datasets.generators import generate
from samefold.evaluation.cross_validation import fit_classifier
from samefold.export.archive import types_in
from samefold.export.drift import DriftWarning
from samefold.export.reasons import reasons_for
from samefold.export.saved_model import load_predictor
from samefold.models.catalogue import KINDS
from samefold.models.learner import ONE_CLASS
from samefold.models.recipe import Recipe

SEED = 7
# With the defaults for 80 rows.
PLAIN = {
    "baseline": [DummyClassifier()],
    "knn": [StandardScaler(), KNeighborsClassifier(7)],
    "decision_tree": [
        DecisionTreeClassifier(criterion="entropy", min_samples_leaf=4, random_state=SEED)
    ],
    "random_forest": [ensemble.RandomForestClassifier(5, criterion="entropy", random_state=SEED)],
    "bagging": [ensemble.BaggingClassifier(n_estimators=5, max_samples=0.5, random_state=SEED)],
    "adaboost": [ensemble.AdaBoostClassifier(n_estimators=5, random_state=SEED)],
    "gradient_boosting": [
        ensemble.HistGradientBoostingClassifier(
            max_iter=10,
            max_leaf_nodes=6,
            min_samples_leaf=3,
            l2_regularization=5 * 0.08**0.5,
            max_features=0.5,
            max_bins=63,
            random_state=SEED,
        )
    ],
    "logistic_regression": [StandardScaler(), LogisticRegression(C=0.3)],
    "gaussian_nb": [StandardScaler(), naive_bayes.GaussianNB()],
    "multinomial_nb": [KBinsDiscretizer(8, strategy="kmeans"), naive_bayes.MultinomialNB()],
    "svm_linear": [StandardScaler(), SVC(kernel="linear", class_weight="balanced")],
    "svm_poly": [StandardScaler(), SVC(kernel="poly", coef0=1, class_weight="balanced")],
    "svm_rbf": [StandardScaler(), SVC(class_weight="balanced")],
    "mlp": [
        StandardScaler(),
        MLPClassifier(
            [32], learning_rate_init=0.01, max_iter=30, alpha=3, tol=0.001, random_state=SEED
        ),
    ],
}
FOR_ANY_CLASSES = [name for name, kind in KINDS.items() if not kind.takes_follow_up]
FITTED = {}
DATA = untidy()
TRAIN, NEW = DATA.rows[:120], DATA.features[120:]


@pytest.fixture(params=[*FOR_ANY_CLASSES, *BOOSTERS])
def kind(request):
    return request.param


@pytest.fixture(params=[False, None], ids=["plain", "usual"])
def recipe(kind, request):
    """The estimator alone, and with calibration and threshold on two inner folds."""

    def recipe(**settings):
        is_usual = request.param is None and kind != "baseline"
        given = {"tuning": Tuning(folds=2), "finds_rare_classes": is_usual}
        return recipe_of(kind, calibrate=request.param, **given, **settings)

    return recipe


@pytest.fixture
def fitted(recipe):
    if (key := recipe().model_dump_json()) not in FITTED:
        FITTED[key] = fit_classifier(recipe(), DATA, TRAIN)
    return FITTED[key]


def test_gaps_text_and_an_empty_column_are_used(kind, fitted):
    response = fitted.respond(NEW)
    accuracy = np.mean(response.predicted == DATA.target[120:])
    assert accuracy == 1 / 3 if kind == "baseline" else accuracy > 0.8
    assert response.scores.shape == (60, 3)
    assert not response.are_probabilities or response.scores.sum(axis=1) == pytest.approx(1)


def test_it_gives_probabilities_and_none_is_zero(fitted):
    response = fitted.respond(NEW)
    is_sound = response.are_probabilities and response.scores.min() > 0.001
    assert is_sound or not fitted.recipe.may_calibrate or fitted.recipe.model.kind is None
    assert response.are_probabilities == hasattr(fitted, "predict_proba")
    assert response.are_probabilities == hasattr(clone(fitted), "predict_proba")
    assert not response.are_probabilities or np.allclose(fitted.predict_proba(NEW), response.scores)


@pytest.mark.parametrize(
    "kind", sorted(KINDS.keys() - {"baseline", "ensemble", "lightgbm_rotated", "cox"})
)
def test_names_stay_with_their_columns(kind):
    pipeline = fit_classifier(recipe_of(kind), DATA, TRAIN).pipeline_
    names = list(pipeline["prepare"].get_feature_names_out())
    assert len(names) == pipeline["model"].n_features_in_
    assert names[0].startswith("numeric__late")
    levels = [f"categorical__colour_{x}" for x in ("None", "green", "red", "nan")]
    as_codes = kind in ("lightgbm", "lightgbm_deep")
    assert names[-1] == "categorical__colour" if as_codes else names[-4:] == levels


def test_all_unseen_levels_count_alike(fitted):
    blue, pink = (fitted.respond(NEW.assign(colour=colour)).scores for colour in ("blue", "pink"))
    assert np.isfinite(blue).all()
    assert np.array_equal(blue, pink)


def test_a_second_fit_that_never_had_the_test_rows_is_identical(recipe, fitted):
    np.random.seed(123)
    alone = dataset_of(DATA.features[:120], DATA.target[:120], DATA.classes)
    again = fit_classifier(recipe(), alone, TRAIN)
    assert np.array_equal(again.respond(NEW).scores, fitted.respond(NEW).scores)


def test_the_saved_file_gives_the_same_answers(kind, fitted, tmp_path):
    write_model(fitted, DATA, file := tmp_path / "model.skops")
    trust = () if kind in KINDS else types_in(file)
    saved, response = load_predictor(file, trust), fitted.respond(NEW)
    with pytest.warns(DriftWarning, match="'late' is missing in 0% of them"):
        given = saved.predict(NEW)
    assert given.pop("predicted").to_list() == [DATA.classes[code] for code in response.predicted]
    assert list(given) == [f"score_{label}" for label in DATA.classes]
    assert np.array_equal(given, response.scores)
    reasons = reasons_for(saved, NEW[:3], label=2).as_frame().sum(axis=1)
    expected = response.scores[:3, 2] if response.are_probabilities else response.predicted[:3] == 2
    assert reasons.to_numpy() == pytest.approx(expected.astype(float), abs=1e-6)


def test_an_absent_class_shifts_no_scores(kind, recipe):
    rows = np.flatnonzero(DATA.target != 1)
    response = fit_classifier(recipe(), DATA, rows).respond(DATA.features.iloc[rows])
    absent = response.scores[:, 1]
    assert (absent == 0).all() if response.are_probabilities else np.isnan(absent).all()
    assert np.array_equal(np.nanargmax(response.scores, axis=1), response.predicted)
    assert kind == "baseline" or np.mean(response.predicted == DATA.target[rows]) > 0.9


def test_a_single_class_is_predicted_with_the_usual_kind_of_score(kind, recipe, fitted):
    tuned = recipe(tune=kind in KINDS, is_weighted=kind != "baseline")
    lonely = fit_classifier(tuned, DATA, np.flatnonzero(DATA.target == 2))
    response = lonely.respond(NEW)
    assert set(response.predicted) == set(np.nanargmax(response.scores, axis=1)) == {2}
    assert response.are_probabilities == fitted.respond(NEW).are_probabilities
    assert lonely.notes_ == (() if kind == "baseline" else (ONE_CLASS,))


def test_text_columns_alone_are_enough(kind, recipe):
    features = DATA.features[["colour"]].assign(empty=pd.Series(dtype="str"))
    data = dataset_of(features, DATA.target, DATA.classes)
    predicted = fit_classifier(recipe(), data, data.rows).respond(features).predicted
    assert kind == "baseline" or np.mean(predicted == data.target) > 0.8


def test_six_rows_are_enough(kind, recipe):
    data = clouds(6, gap=4, seed=3)
    response = fit_classifier(recipe(), data, data.rows).respond(data.features)
    assert np.isfinite(response.scores).all()


def test_balanced_weights_find_more_of_a_rare_class(kind):
    data, rare = clouds(300, share=0.1), clouds(300, share=1, seed=1).features
    given = {"params": UNWEIGHTED.get(kind), "tuning": Tuning(folds=2)}
    weighted, plain = (
        fit_classifier(recipe_of(kind, is_weighted=flag, **given), data, data.rows)
        for flag in (kind != "baseline", False)
    )
    # A tree that is grown in full has pure leaves, whatever the weights.
    if kind not in ("baseline", "knn", "decision_tree", "bagging", "random_forest"):
        assert weighted.predict(rare).tolist().count("yes") > plain.predict(rare).tolist().count(
            "yes"
        )
    assert bool(weighted.notes_) == (kind == "knn")


def test_a_fit_is_silent_writes_nothing_and_has_one_thread(kind, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    fitted = fit_classifier(recipe_of(kind, tuning=Tuning(folds=2)), DATA, TRAIN)
    fitted.respond(NEW)
    assert (capfd.readouterr(), list(tmp_path.iterdir())) == (("", ""), [])
    model = fitted.pipeline_["model"]
    if kind in BOOSTERS or kind.startswith("lightgbm"):
        assert model.get_params()["thread_count" if "catboost" in kind else "n_jobs"] == 1


@pytest.mark.parametrize("kind", PLAIN)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_plain_scikit_learn_agrees(kind):
    data, new = clouds(80), clouds(50, seed=1).features
    seen = data.features.copy()
    if kind == "gradient_boosting":  # It would keep single values, so it sees the means of five.
        for name, column in data.features.items():
            seen[name] = column.groupby((column.rank() - 1) // 5).transform("mean")
    truth = make_pipeline(*PLAIN[kind]).fit(seen, data.target)
    response = fit_classifier(recipe_of(kind, seed=SEED), data, data.rows).respond(new)
    assert np.array_equal(response.predicted, truth.predict(new))
    if response.are_probabilities:
        assert response.scores == pytest.approx(truth.predict_proba(new))
    else:
        assert response.scores[:, 1] == pytest.approx(truth.decision_function(new))


@pytest.mark.parametrize("kind", PLAIN)
@pytest.mark.parametrize("spec", Config().datasets, ids=lambda spec: spec.name)
def test_the_default_model_converges_and_does_its_family_justice(kind, spec):
    config, data = Config(), generate(spec, seed=0)
    model = next(model for model in config.models if model.kind == kind)
    is_tested = data.rows % 3 == 0
    fitted = fit_classifier(Recipe.of(config, spec, model), data, data.rows[~is_tested])
    accuracy = np.mean(fitted.respond(data.features[is_tested]).predicted == data.target[is_tested])
    # No straight line separates two circles.
    is_blind = spec.name == "circles" and kind in ("logistic_regression", "svm_linear")
    assert fitted.has_converged_
    assert accuracy < 0.65 if is_blind or kind == "baseline" else accuracy > 0.78
