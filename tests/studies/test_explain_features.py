"""Mutual information, permutation importance and the pairs of features."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.inspection import permutation_importance
from sklearn.metrics import balanced_accuracy_score, mutual_info_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from example_tables import PLAIN_SVM
from samefold.config import Resampling
from samefold.config.efforts import TEXTBOOK
from samefold.datasets.splits import make_folds
from samefold.drawing.blocks import Gallery
from samefold.engine.loading import load_config
from samefold.evaluation import importance as importance_module
from samefold.messages import UserError
from samefold.studies.catalogue import STUDIES
from samefold.studies.context import Findings
from samefold.studies.explain.plan import IMPORTANCE, INFORMATION, PAIRS
from studies.insight_runs import drawn, run, table_of, texts_in, words

IRIS = load_iris(as_frame=True)


def iris():
    return table_of(IRIS.data, IRIS.target, map(str, IRIS.target_names))


def graded(rows=400):
    """A strong column, a weak one and noise."""
    target = np.arange(rows) % 2
    values = np.random.default_rng(0).normal(target[:, None] * [2.5, 1.0, 0])
    return table_of(pd.DataFrame(values, columns=["strong", "weak", "noise"]), target)


def table(view, name):
    return view.findings[0][1].tables[name].set_index("feature")


def test_information_is_that_of_scikit_learn_with_a_gap_as_a_level():
    random = np.random.default_rng(0)
    target = (random.random(500) < 0.2).astype(int)
    text = pd.Series(random.choice(["a", "None"], 500), dtype="str")
    text = text.mask((target == 1) & (random.random(500) < 0.5))
    number = random.normal(target)
    view = run("explain", table_of({"text": text, "number": number}, target), INFORMATION)
    found, bins = table(view, "information"), view.findings[0][1].facts["bins"]
    entropy = stats.entropy(np.bincount(target), base=2)
    assert found["entropy"].tolist() == pytest.approx([entropy] * 2)
    in_bits = 1 / np.log(2)
    assert found["bits"]["text"] == pytest.approx(
        in_bits * mutual_info_score(target, text.fillna("gap"))
    )
    assert found["bits"]["number"] == pytest.approx(
        in_bits * mutual_info_score(target, pd.qcut(number, bins, labels=False)), abs=0.005
    )
    assert f"is {entropy:.3f} bits" in words(drawn(view))


def test_a_column_of_many_levels_gets_no_credit_for_them():
    levels = pd.Series(np.random.default_rng(1).integers(100, size=200)).astype("str")
    view = run("explain", table_of({"code": levels}, np.arange(200) % 2), INFORMATION)
    found = table(view, "information").loc["code"]
    assert found["bits"] > 0.35
    assert abs(found["net_bits"]) < 0.1
    assert "may be chance" in words(drawn(view))


@pytest.mark.parametrize(("shift", "is_luck"), [(0, True), (3, False)])
def test_the_best_of_many_columns_must_beat_the_best_of_noise(shift, is_luck):
    values, target = np.random.default_rng(0).normal(size=(60, 200)), np.arange(60) % 2
    values[:, 7] += shift * target
    view = run("explain", table_of(values, target), INFORMATION)
    assert table(view, "information")["net_bits"].max() > 0.1
    assert ("may be chance" in words(drawn(view))) == is_luck


def test_a_column_that_only_tells_subjects_apart_gets_no_credit():
    groups = np.repeat(np.arange(12), 30)
    features = {"fingerprint": groups.astype(float)}
    by_rows, by_groups = (
        table(
            run("explain", table_of(features, groups % 2, groups=given), INFORMATION), "information"
        )
        for given in (None, groups)
    )
    assert by_rows["net_bits"].item() > 0.9
    assert by_groups["net_bits"].item() == pytest.approx(0)


@pytest.mark.parametrize(
    ("metric", "scoring"),
    [("balanced_accuracy", "balanced_accuracy"), ("log_loss", "neg_log_loss"), ("auc", "roc_auc")],
)
def test_importance_is_that_of_scikit_learn_on_the_test_rows(metric, scoring):
    data, holdout = graded(), Resampling(method="holdout")
    settings = {"resampling": holdout, "metric": metric, "explain": {"shuffles": 30}}
    found = table(
        run("explain", data, IMPORTANCE, models=["gaussian_nb"], **settings), "importance"
    )
    split, values = make_folds(data.target, holdout, 0)[0], data.features.to_numpy()
    model = GaussianNB().fit(values[split.train], data.target[split.train])
    tested = values[split.test], data.target[split.test]
    expected = permutation_importance(model, *tested, scoring=scoring, n_repeats=30, random_state=0)
    # Four standard errors of the difference between two sets of shuffles.
    allowed = 4 * expected.importances_std * (2 / 30) ** 0.5
    assert (abs(found["importance"] - expected.importances_mean) <= allowed).all()
    assert found["ci_low"]["strong"] > 0 > found["ci_low"]["noise"]


def test_noise_that_a_model_has_memorised_is_not_important():
    random = np.random.default_rng(0)
    data = table_of(random.normal(size=(300, 2)), np.arange(300) % 2)
    model = {"kind": "knn", "params": {"n_neighbors": 1}}
    view = run("explain", data, IMPORTANCE, models=[model])
    assert table(view, "importance")["importance"].abs().max() < 0.1  # On training rows, 0.5.
    assert "No model clearly depends" in words(drawn(view))


def test_a_column_that_is_constant_within_each_test_fold_can_be_important():
    groups = np.repeat(np.arange(4), 20)
    data = table_of({"dose": groups % 2 + groups / 100}, groups % 2, groups=groups)
    settings = {"resampling": {"method": "leave_one_out"}, "models": ["decision_tree"]}
    found = table(run("explain", data, IMPORTANCE, **settings), "importance")
    assert found["importance"].item() == pytest.approx(0.5, abs=0.1)


def test_batches_do_not_change_the_importances(monkeypatch):
    settings = {"models": ["gaussian_nb"], "explain": {"folds": 2, "shuffles": 2}}
    at_once = table(run("explain", graded(), IMPORTANCE, **settings), "importance")
    monkeypatch.setattr(importance_module, "MOST_CELLS", 1300)
    in_batches = table(run("explain", graded(), IMPORTANCE, **settings), "importance")
    pd.testing.assert_frame_equal(at_once, in_batches)


def test_a_large_table_is_sampled_and_the_caption_says_so():
    models = ["gaussian_nb", "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"]
    view = run("explain", graded(), IMPORTANCE, models=models, explain={"rows": 200, "columns": 2})
    assert list(table(view, "importance").index) == ["strong", "weak"]
    text = words(drawn(view))
    assert "a sample of 200 of the 400 rows" in text
    assert "Only the 2 of 3 features" in text
    assert "'strong' is the most important feature for both models" in text


@pytest.mark.parametrize("seed", range(3))
def test_the_caption_counts_what_the_heat_map_shows(seed):
    """With few losses to choose from, some print alike, and some of the largest are not clear."""
    random, view = (
        np.random.default_rng(seed),
        run("explain", graded(60), "no task", models=TEXTBOOK, metric="accuracy"),
    )
    tasks = STUDIES["explain"].tasks(view.config, view.config.explain)
    facts = run("explain", graded(60), IMPORTANCE, models=["gaussian_nb"]).findings[0][1].facts
    findings = []
    for task in (task for task in tasks if task.function == IMPORTANCE):
        losses = random.choice([0.031, 0.2, 0.201], 3)
        columns = {"importance": losses, "ci_low": losses - random.choice([0.01, 0.3], 3)}
        frame = pd.DataFrame({"feature": list("abc"), "metric": "accuracy", **columns})
        findings.append((task, Findings({"importance": frame}, facts=facts)))
    (figure,) = drawn(replace(view, findings=findings))[1].figures
    texts = texts_in(figure)
    names = [text.text for text in texts if text.text in list("abc")]
    cells = [text for text in texts if text.text.isdigit()]
    cells.sort(key=lambda text: (float(text.get("y")), float(text.get("x"))))
    numbers = np.reshape([int(text.text) for text in cells], (3, 13))
    is_bold = np.reshape(["700" in text.get("style") for text in cells], (3, 13))
    pattern = r"'(.)' is the most important feature for (\d+) of the 13 models"
    name, first = re.search(pattern, figure.caption).groups()
    is_first, row = numbers == numbers.max(axis=0), names.index(name)
    assert int(first) == is_first[row].sum() == is_first.sum(axis=1).max()
    assert f"largest clear loss is {numbers[is_bold].max()} hundredths" in figure.caption


def test_a_model_without_the_metric_gets_a_note_and_no_number():
    view = run("explain", graded(60), IMPORTANCE, models=[PLAIN_SVM], metric="log_loss")
    assert not view.findings[0][1].tables
    assert "the model gives no probabilities" in words(drawn(view))


@pytest.fixture(scope="module")
def iris_pairs():
    return run("explain", iris(), PAIRS, resampling={"folds": 3}, metric="balanced_accuracy")


def test_on_iris_the_sepals_are_the_worst_pair(iris_pairs):
    pairs = iris_pairs.findings[0][1].tables["feature_pairs"].set_index("role")
    assert list(pairs.loc["worst", ["first", "second"]]) == list(IRIS.data.columns[:2])
    folds = PredefinedSplit(make_folds(iris().target, Resampling(folds=3), 0).assignment[0])
    scores = {}
    for role in ("best", "worst"):
        values = IRIS.data[list(pairs.loc[role, ["first", "second"]])]
        model = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
        predicted = cross_val_predict(model, values, IRIS.target, cv=folds)
        scores[role] = balanced_accuracy_score(IRIS.target, predicted)
        assert pairs["score"][role] == pytest.approx(scores[role])
    assert scores["best"] == pytest.approx(pairs["score"].max())
    assert f"costs {round(scores['best'], 3) - round(scores['worst'], 3):.3f} in" in words(
        drawn(iris_pairs)
    )


def test_hidden_points_leave_no_trace_in_the_surfaces(iris_pairs):
    def pictures(points, shift):
        view = run("explain", iris(), "no task", figures={"points": points})
        task, found = iris_pairs.findings[0]
        drawing = {
            name: frame.assign(x=frame["x"] + shift) if "x" in frame else frame
            for name, frame in found.drawing.items()
        }
        blocks = drawn(replace(view, findings=[(task, replace(found, drawing=drawing))]))
        return [
            figure.svg for item in blocks if isinstance(item, Gallery) for figure in item.figures
        ]

    assert pictures(False, 0) == pictures(False, 0.3) != pictures(True, 0)


def test_the_best_pair_may_inform_only_together_and_lower_may_be_better():
    values = np.random.default_rng(0).normal(size=(300, 7))
    data = table_of(values, values[:, 2] * values[:, 5] > 0)
    settings = {"models": ["knn"], "explain": {"pair_model": "knn", "folds": 2}, "metric": "brier"}
    view = run("explain", data, PAIRS, **settings)
    pairs = view.findings[0][1].tables["feature_pairs"].set_index("role")
    assert {*pairs.loc["best", ["first", "second"]]} == {"2", "5"}
    assert pairs["score"]["best"] < 0.1 < pairs["score"]["worst"]
    assert "Of 21 pairs" in words(drawn(view))


def test_the_default_pair_model_needs_no_probabilities():
    view = run("explain", graded(60), PAIRS, metric="log_loss")
    assert "Best pair: balanced accuracy" in words(drawn(view))


def test_two_features_have_no_best_pair():
    view = run("explain", table_of(IRIS.data.iloc[:, :2], IRIS.target > 0), PAIRS)
    assert words(drawn(view)) == "table"


def test_noise_columns_are_seldom_marked_as_clearly_important():
    marked = []
    for seed in range(5):
        target = np.arange(120) % 2
        values = np.random.default_rng(seed).normal(target[:, None] * np.eye(21)[0] * 2)
        view = run("explain", table_of(values, target), IMPORTANCE, models=["knn"], seed=seed)
        strong, *noise = table(view, "importance")["ci_low"] > 0
        assert strong
        marked += noise
    assert np.mean(marked) <= 0.05


def test_an_unknown_pair_model_is_refused_with_the_nearest_name():
    with pytest.raises(UserError, match=r"explain\.pair_model: .* Did you mean 'svm_rbf'"):
        load_config({"explain": {"pair_model": "svm_rfb"}})
