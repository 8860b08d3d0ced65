import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from example_tables import UNWEIGHTED, clouds, recipe_of, recipes_of, untidy
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.catalogue import KINDS
from samefold.models.class_weights import CANNOT_WEIGH, ONLY_THRESHOLD, OWN_WEIGHTS

DATA = clouds(400, share=0.1)
NEW = clouds(1000, share=1, seed=1)
STEPS = [["model", {"estimator": "sklearn.naive_bayes.GaussianNB"}]]


def scores(model, params=None, is_weighted=True):
    scale = None if model == "multinomial_nb" else False  # It cannot do without its bins.
    fitted = fit_classifier(
        recipe_of(model, params, scale=scale, is_weighted=is_weighted), DATA, DATA.rows
    )
    return fitted.respond(NEW.features).scores, fitted.notes_


@pytest.mark.parametrize(
    ("model", "params", "truth"),
    [
        ("logistic_regression", {}, LogisticRegression(C=0.3, class_weight="balanced")),
        ("gaussian_nb", {}, GaussianNB(priors=[0.5, 0.5])),
        ("sklearn.pipeline.Pipeline", {"steps": STEPS}, GaussianNB(priors=[0.5, 0.5])),
        (
            "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
            {},
            LinearDiscriminantAnalysis(priors=[0.5, 0.5]),
        ),
    ],
)
def test_weights_equal_those_of_scikit_learn(model, params, truth):
    expected = truth.fit(DATA.features, DATA.target).predict_proba(NEW.features)
    assert scores(model, params) == (pytest.approx(expected), ())


# A tree that is grown in full has pure leaves, whatever the weights.
@pytest.mark.parametrize(
    "kind", sorted(KINDS.keys() - {"baseline", "knn", "decision_tree", "ensemble"})
)
def test_weights_favour_the_rare_class(kind):
    params = UNWEIGHTED.get(kind)
    (weighted, notes), (plain, _) = scores(kind, params), scores(kind, params, is_weighted=False)
    assert weighted[:, 1].mean() > plain[:, 1].mean()
    assert notes == ()


@pytest.mark.parametrize(
    ("model", "params", "note"),
    [
        ("knn", {}, CANNOT_WEIGH),
        ("gaussian_nb", {"priors": [0.8, 0.2]}, OWN_WEIGHTS.format("priors")),
        ("logistic_regression", {"class_weight": {"yes": 3}}, OWN_WEIGHTS.format("class_weight")),
    ],
)
def test_weights_without_effect_are_noted(model, params, note):
    weighted, notes = scores(model, params)
    assert notes == (note,)
    assert np.array_equal(weighted, scores(model, params, is_weighted=False)[0])


@pytest.mark.parametrize(
    ("model", "settings", "notes"),
    [
        ({"kind": "knn"}, {}, (ONLY_THRESHOLD,)),
        ({"kind": "knn", "calibrate": False}, {}, (ONLY_THRESHOLD,)),
        ({"estimator": KNeighborsClassifier(), "calibrate": False}, {}, (CANNOT_WEIGH,)),
        ({"kind": "knn", "calibrate": False}, {"costs": {"false_negative": 4}}, (CANNOT_WEIGH,)),
        ({"kind": "ensemble", "members": ["knn"]}, {}, (f"Its member 'knn': {CANNOT_WEIGH}",)),
    ],
)
def test_a_note_on_weights_says_what_they_did_to_that_fit(model, settings, notes):
    data = clouds(400, share=0.35)
    weighted, plain = (
        fit_classifier(recipe, data, data.rows)
        for weights in ("balanced", "none")
        for recipe in list(recipes_of(model, class_weights=weights, **settings).values())[:1]
    )
    assert weighted.notes_ == notes
    is_moved = (weighted.predict(data.features) != plain.predict(data.features)).any()
    assert is_moved == (notes != (CANNOT_WEIGH,))


def test_an_ensemble_says_nothing_of_its_members_unused_thresholds():
    settings = {"operating_point": {"ppv": 0.999}}
    recipe, _ = recipes_of({"kind": "ensemble", "members": ["knn"]}, **settings).values()
    [note] = fit_classifier(recipe, DATA, DATA.rows).notes_
    assert "member" not in note


def test_own_weights_name_classes_by_their_labels():
    truth = LogisticRegression(C=0.3, class_weight={1: 3}).fit(DATA.features, DATA.target)
    given, _ = scores("logistic_regression", {"class_weight": {"yes": 3}}, is_weighted=False)
    assert given == pytest.approx(truth.predict_proba(NEW.features))


def test_a_weight_for_a_class_that_the_training_rows_lack_changes_nothing():
    data = untidy(classes=("a", "b", "c"))
    weighted, plain = (
        fit_classifier(recipe_of("logistic_regression", params), data, data.rows[data.target != 1])
        for params in ({"class_weight": {"b": 3}}, {})
    )
    assert weighted.predict_proba(data.features) == pytest.approx(
        plain.predict_proba(data.features)
    )
