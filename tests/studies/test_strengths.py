"""The experiments detect what is known, and the table shows what they measured."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from samefold.config import Config
from samefold.drawing.blocks import Table
from samefold.models.recipe import Recipe
from samefold.studies.context import Findings
from samefold.studies.strengths import problems
from samefold.studies.strengths.experiments import EXPERIMENTS, Draw, Outcome, calibration_error
from samefold.studies.strengths.properties import PROPERTIES
from samefold.studies.strengths.repeating import summarise
from samefold.studies.task import textbook
from studies.insight_runs import drawn, run, words

EXPERIMENTING = "samefold.studies.strengths.repeating:experiments"
OWN = {"name": "<b>", "estimator": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"}
MODELS = ["knn", "svm_rbf", OWN]


class Broken(GaussianNB):
    def fit(self, features, target):
        raise RuntimeError("out of <b> order")


class Guessing(DummyClassifier):
    pass


def measure(kind, name, seed=0, **params):
    recipe = Recipe(model=textbook(kind, **params), seed=seed)
    return EXPERIMENTS[name](Draw(recipe, 0))


def cells_of(view):
    frames = [found.tables["strengths"].assign(model=task.model) for task, found in view.findings]
    return pd.concat(frames).set_index(["model", "property"]).sort_index()


@pytest.mark.parametrize("seed", [0, 1])
def test_copies_hurt_the_probabilities_of_naive_bayes_but_not_of_logistic_regression(seed):
    bayes = measure("gaussian_nb", "correlated_features", seed).parts
    logistic = measure("logistic_regression", "correlated_features", seed).parts
    assert bayes["calibration_before"] < 4 < 15 < bayes["calibration_after"]
    assert logistic["calibration_after"] < 4


@pytest.mark.parametrize("seed", [0, 1])
def test_noise_columns_hurt_nearest_neighbours(seed):
    assert measure("knn", "irrelevant_features", seed, n_neighbors=5).value > 7
    assert measure("gaussian_nb", "irrelevant_features", seed).value < 3


@pytest.mark.parametrize("seed", [0, 1])
def test_rescaling_leaves_a_tree_unchanged_and_ruins_nearest_neighbours(seed):
    assert measure("decision_tree", "unscaled_features", seed).value == pytest.approx(0, abs=0.1)
    assert measure("knn", "unscaled_features", seed).value > 20


def test_one_neighbour_copies_every_wrong_label():
    outcome = measure("knn", "label_noise", n_neighbors=1)
    before, flipped = outcome.parts["before"], problems.FLIPPED
    expected = (1 - flipped) * before + flipped * (100 - before)
    assert outcome.parts["after"] == pytest.approx(expected, abs=4)
    assert measure("logistic_regression", "label_noise").value < 3


def test_small_trees_and_formulas_are_mimicked_and_neighbours_are_not():
    assert measure("decision_tree", "explanatory_value", max_depth=3).parts["rules"] > 99
    assert measure("logistic_regression", "explanatory_value").parts["formula"] > 99
    assert measure("knn", "explanatory_value").value < 80


def test_neighbours_store_every_row_and_a_formula_none():
    neighbours = measure("knn", "concise_representation")
    assert neighbours.value * 1000 > 1600 * 4 * 8
    assert neighbours.parts["growth"] == pytest.approx(4, rel=0.1)
    assert measure("logistic_regression", "concise_representation").parts["growth"] == 1


def test_a_networks_size_is_not_that_of_its_training_log():
    short, long = (measure("mlp", "concise_representation", max_iter=steps) for steps in (2, 30))
    assert short.value == pytest.approx(long.value, rel=0.01)


def test_a_full_tree_is_too_sure():
    assert measure("decision_tree", "scoring").value > 10
    assert measure("gaussian_nb", "scoring").value < 3


def test_levels_as_numbers_ruin_a_formula_and_gaps_stop_it():
    levels = measure("logistic_regression", "categorical_features").parts
    assert levels["unaided"] < levels["after"] - 10
    assert np.isnan(measure("logistic_regression", "missing_features").parts["unaided"])
    assert measure("decision_tree", "missing_features").parts["unaided"] > 70


def test_calibration_error_is_the_weighted_gap_within_bins():
    stated, truth = np.array([0.15, 0.15, 0.15, 1.0]), np.array([0.05, 0.25, 0.15, 0.6])
    assert calibration_error(stated, truth) == pytest.approx(10)


@pytest.mark.parametrize("name", ["clean", "tangled", "gapped"])
def test_the_true_probabilities_match_the_frequency_of_the_labels(name):
    random = np.random.default_rng(0)
    problem = (problems.tangled if name == "tangled" else problems.clean)(random, 100_000)
    if name == "gapped":
        problem = problems.with_gaps(problem, random)
    assert calibration_error(problem.truth, problem.target) < 0.5


@pytest.mark.parametrize(
    ("name", "values", "parts", "rating", "borderline"),
    [
        ("irrelevant_features", [0.1, 0.2], {}, "+", False),
        ("irrelevant_features", [2.8, 2.8], {}, "+", True),
        ("irrelevant_features", [1, 9], {}, "0", True),
        ("explanatory_value", [99, 99], {}, "+", False),
        ("explanatory_value", [70, 70], {}, "-", False),
        ("concise_representation", [10], {"growth": 1}, "+", False),
        ("concise_representation", [10], {"growth": 4}, "0", False),
    ],
)
def test_ratings_follow_the_cut_offs(name, values, parts, rating, borderline):
    cell = summarise(name, [Outcome(value, parts) for value in values])
    assert (cell.rating, cell.borderline) == (rating, borderline)


@pytest.fixture(scope="module")
def view():
    return run("strengths", models=MODELS, strengths={"repeats": 2}, studies=["strengths"])


def test_every_model_gets_every_property_and_only_known_families_a_lecture_rating(view):
    cells = cells_of(view)
    for model in ("knn", "svm_rbf", "<b>"):
        assert set(cells.loc[model].index) == set(PROPERTIES)
    assert cells["rating"].isin(["+", "0", "-"]).all()
    assert cells.loc["<b>", "textbook"].isna().all()
    assert cells["textbook"]["knn", "missing_features"] == "+"
    assert cells["textbook"]["knn"].count() == 6
    logged = {
        name for task, found in view.findings if task.model == "knn" for name in found.metrics
    }
    assert logged == set(PROPERTIES)


def test_a_model_without_probabilities_has_a_rating_and_no_number(view):
    cell = cells_of(view).loc["svm_rbf", "scoring"]
    assert np.isnan(cell["value"])
    assert (cell["rating"], cell["note"]) == ("-", "The model gives no probabilities.")


def test_each_disagreement_is_marked_and_explained(view):
    cells, blocks = cells_of(view), drawn(view)
    rated = cells.dropna(subset="textbook")
    differing = rated[rated["rating"] != rated["textbook"]]
    table, text = next(block for block in blocks if isinstance(block, Table)), words(blocks)
    marked = {
        (model, name)
        for model, row in zip(("knn", "svm_rbf", "<b>"), table.rows, strict=True)
        for name, cell in zip(PROPERTIES, row[1:], strict=False)
        if "≠" in cell.below
    }
    assert ("knn", "correlated_features") in marked
    assert marked == set(differing.index)
    assert text.count(": measured ") == len(differing)
    assert f"in {len(rated) - len(differing)} of the 12 cells" in text
    assert f"({cells['value']['knn', 'irrelevant_features']:.1f})" in text
    assert text.count("Rated + ") >= len(PROPERTIES)


def test_the_lecture_is_named_in_the_demonstration_and_absent_beside_a_users_table(view):
    text = words(drawn(view))
    assert text.index('S. Herbold, lecture "Classification"') == text.index("Herbold") - 3
    assert "Instance based" in text
    own = Config(datasets=[{"path": "mine.csv", "target": "y"}], models=MODELS)
    assert not re.search(
        "Herbold|lecture|≠|Instance based", words(drawn(replace(view, config=own)))
    )


def test_the_overview_has_every_rating(view):
    (table,), ratings = drawn(view)[0].blocks, cells_of(view)["rating"]
    for model, row in zip(("knn", "svm_rbf", "<b>"), table.rows, strict=True):
        signs = [cell.text[0].replace("−", "-") for cell in row[1:]]
        assert signs == [ratings[model, name] for name in PROPERTIES]


def test_a_lost_task_leaves_the_other_cells(view):
    (task, _), *others = view.findings
    text = words(drawn(replace(view, findings=[(task, Findings(failure="It died.")), *others])))
    assert "Not shown for k-nearest neighbours. It died." in text
    assert text.count("not measured") == 2 * len(EXPERIMENTS)  # In the overview, and below.


def test_a_broken_estimator_gets_reasons_and_no_numbers():
    view = run("strengths", models=[f"{__name__}.Broken"], studies=["strengths"])
    assert cells_of(view)[["value", "rating"]].isna().all(axis=None)
    assert "RuntimeError: out of <b> order" in words(drawn(view))


def test_a_model_that_learns_nothing_is_not_called_robust_or_calibrated():
    cells = cells_of(run("strengths", only=EXPERIMENTING, models=[f"{__name__}.Guessing"]))
    assert list(cells.loc["Guessing", "rating"].dropna().index) == ["concise_representation"]


def test_a_tuned_model_is_measured_with_its_choice_and_without_the_users_classes():
    def values(**model):
        model = {"kind": "decision_tree", **model}
        view = run("strengths", only=EXPERIMENTING, models=[model], strengths={"repeats": 2})
        return cells_of(view)["value"].dropna()

    tuned = values(tune={"max_depth": [1, 3]}, params={"class_weight": {"died": 5}})
    assert len(tuned) == len(EXPERIMENTS)
    pd.testing.assert_series_equal(tuned, values(params={"max_depth": 3}))
