import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import balanced_accuracy_score, log_loss, roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from example_tables import clouds, dataset_of, recipes_of
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.calibration import calibrated, fit_calibration
from samefold.models.inner_folds import enough_splits, inner_splits
from samefold.models.training import Training

DATA, NEW = clouds(800, share=0.2), clouds(3000, share=0.2, seed=1)
# Bayes' rule for two unit Gaussians.
TRUTH = expit(NEW.features.sum(axis=1) - 1.5 + np.log(0.2 / 0.8))
BEST = log_loss(NEW.target, TRUTH)


def fitted(model, data=DATA, **settings):
    recipe, _ = recipes_of(model, **settings).values()
    return fit_classifier(recipe, data, data.rows)


def copied(data):
    """Naive Bayes counts each copy of a column as new evidence."""
    return dataset_of(np.tile(data.features, 8), data.target)


def test_overconfident_probabilities_are_mended_and_keep_their_order():
    new = copied(NEW).features
    raw, mended = (
        fitted({"kind": "gaussian_nb", "calibrate": flag}, copied(DATA)) for flag in (False, None)
    )
    assert (raw.is_calibrated_, mended.is_calibrated_) == (False, True)
    before, after = (model.predict_proba(new)[:, 1] for model in (raw, mended))
    assert log_loss(NEW.target, before) > 2 * BEST
    assert log_loss(NEW.target, after) < 1.04 * BEST
    assert roc_auc_score(NEW.target, after) == pytest.approx(roc_auc_score(NEW.target, before))


def test_a_sound_model_is_left_alone_unless_the_user_insists():
    model, raw = fitted("logistic_regression"), fitted({"kind": "gaussian_nb", "calibrate": False})
    own = model.pipeline_.predict_proba(NEW.features)
    assert not model.is_calibrated_ and raw.calibration_ is None
    given, is_moderate = model.predict_proba(NEW.features), own.min(axis=1) > 1 / 1600
    assert np.array_equal(given[is_moderate], own[is_moderate])
    assert given == pytest.approx(own, abs=1 / 3000)
    assert fitted({"kind": "logistic_regression", "calibrate": True}).is_calibrated_


def test_a_custom_estimator_keeps_its_probabilities_and_gets_some_if_it_has_none():
    model = fitted(GaussianNB(), data := copied(DATA))
    own = model.pipeline_.predict_proba(data.features)
    assert np.array_equal(model.predict_proba(data.features), own)
    assert fitted(LinearSVC()).is_calibrated_


def test_an_svm_does_not_give_up_on_a_rare_class():
    model = fitted("svm_linear", clouds(1000, share=0.04, gap=0.7))
    assert model.threshold_source_ == "prevalence"
    assert balanced_accuracy_score(NEW.target, model.predict(NEW.features) == "yes") > 0.72


def test_an_svm_gets_the_probabilities_of_scikit_learn():
    model = fitted({"kind": "svm_linear", "params": {"class_weight": None}}, metric="accuracy")
    splits = [
        (each.train, each.test)
        for each in inner_splits(model.recipe, Training(DATA.features, DATA.target))
    ]
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    truth = CalibratedClassifierCV(svm, cv=splits, ensemble=False).fit(DATA.features, DATA.target)
    given = model.predict_proba(NEW.features)
    assert given == pytest.approx(truth.predict_proba(NEW.features), abs=0.005)
    assert np.array_equal(model.predict(NEW.features) == "yes", given[:, 1] > 0.5)
    assert not hasattr(model, "decision_function")


@pytest.mark.parametrize("kind", ["logistic_regression", "decision_tree", "svm_linear", "knn"])
def test_balanced_weights_leave_sound_probabilities_and_balanced_labels(kind):
    model = fitted(kind, class_weights="balanced")
    scores = model.predict_proba(NEW.features)[:, 1]
    assert scores.mean() == pytest.approx(0.2, abs=0.03)
    assert (
        log_loss(NEW.target, scores) < (1.3 if kind == "decision_tree" else 1.15) * BEST
        and 0 < scores.min() < scores.max() < 1
    )
    assert np.mean(model.predict(NEW.features)[NEW.target == 1] == "yes") > 0.65


def test_three_classes_get_their_true_probabilities_back():
    random = np.random.default_rng(0)
    logits = random.normal(size=(5000, 3))
    y = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    for are_probabilities, scores in (
        (True, softmax(logits / 3 + [1, 0, 0], 1)),
        (False, 50 * logits),
    ):
        calibration = fit_calibration(scores, are_probabilities, y, np.bincount(y), True)
        error = calibrated(scores, are_probabilities, calibration) - softmax(logits, axis=1)
        assert np.abs(error).mean() < 0.015


def test_on_noise_a_tree_says_the_prevalence():
    tree = {"kind": "decision_tree", "params": {"min_samples_leaf": 1}}
    scores = fitted(tree, clouds(800, share=0.2, gap=0)).predict_proba(NEW.features)
    assert scores[:, 1] == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize(("share", "folds"), [(0.5, 1), (0.002, 5)])
def test_a_large_table_needs_one_inner_fold_unless_a_class_is_scarce(share, folds):
    data, recipe = clouds(30_000, share), recipes_of("knn", tuning={"folds": 5})["knn"]
    assert len(enough_splits(recipe, Training(data.features, data.target, None, None))) == folds
