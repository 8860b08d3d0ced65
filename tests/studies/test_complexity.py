import numpy as np
import pytest
from sklearn.model_selection import validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from example_tables import clouds, untidy
from samefold.studies.complexity.compute import lowest, regions
from studies.curve_runs import run

NONE = {"kernel_scales": [], "neighbours": [], "depths": []}


@pytest.fixture(scope="module")
def moons():
    values = {"kernel_scales": [0.03, 100, 1], "neighbours": [1, 15, 141], "depths": [1, 3, 20]}
    return run("complexity", metric="accuracy", complexity=values)


@pytest.mark.parametrize(
    ("model", "estimator", "parameter", "values"),
    [
        ("svm_rbf", SVC(C=10), "gamma", [1 / 100**2, 1, 1 / 0.03**2]),
        ("knn", KNeighborsClassifier(), "n_neighbors", [141, 15, 1]),
        (
            "decision_tree",
            DecisionTreeClassifier(criterion="entropy", random_state=0),
            "max_depth",
            [1, 3, 20],
        ),
    ],
)
def test_errors_are_those_of_validation_curve(moons, model, estimator, parameter, values):
    pipeline = make_pipeline(StandardScaler(), estimator)
    train, test = validation_curve(
        pipeline,
        moons.dataset.features,
        moons.dataset.target,
        param_name=f"{pipeline.steps[-1][0]}__{parameter}",
        param_range=values,
        cv=moons.splits,
    )
    table = moons.table("complexity").query("model == @model")
    assert list(table["train_error"]) == pytest.approx(1 - train.mean(axis=1))
    assert list(table["test_error"]) == pytest.approx(1 - test.mean(axis=1))


def test_a_wide_kernel_underfits_and_a_narrow_one_overfits(moons):
    table = moons.table("complexity").query("model == 'svm_rbf'")
    assert list(table["region"]) == ["underfitting", "best", "overfitting"]
    assert moons.findings[0][1].metrics["test_error"] == list(table["test_error"])


def test_the_caption_and_the_figure_follow_the_table(moons):
    words, figures = moons.drawn()
    wide, middle, narrow = moons.table("complexity")["test_error"][:3]
    assert f"lowest at kernel scale = 1, where it is {middle:.3f}" in figures[0].caption
    assert f"test {wide:.3f}). It overfits at kernel scale = 0.03" in figures[0].caption
    assert f"(training 0.000, test {narrow:.3f})" in figures[0].caption
    assert all(region in figures[0].svg for region in ("Underfitting", "Best", "Overfitting"))
    assert "Measured on all 200 rows, in 4 folds." in words
    assert len({figure.name for figure in figures}) == 3


def test_the_best_region_is_one_stretch_around_the_simplest_least_error():
    errors = np.array([0.4, 0.12, 0.2, 0.1, 0.1, 0.14])
    assert lowest(errors) == 3
    found = regions(errors, np.array([1, 1, 1, 0.03, 1, 1]))
    assert found == ["underfitting", "best", "best", "best", "best", "overfitting"]


def test_on_noise_no_value_is_praised():
    noise = run("complexity", clouds(200, gap=0), complexity=NONE | {"depths": [1, 3, 20]})
    words, _ = noise.drawn()
    assert "not clearly below the 0.500" in words
    assert "It underfits" not in words


def test_ignoring_a_rare_class_is_a_balanced_error_of_a_half():
    rare = run("complexity", clouds(200, share=0.1), complexity=NONE | {"neighbours": [101, 1]})
    assert rare.table("complexity").iloc[0][["measure", "test_error"]].tolist() == [
        "balanced error",
        0.5,
    ]


def test_values_that_the_rows_do_not_allow_are_left_out_and_named():
    values = {"kernel_scales": [], "neighbours": [301, 9, 1], "depths": [4]}
    result = run("complexity", untidy(60), complexity=values)
    words, _ = result.drawn()
    assert list(result.table("complexity")["value"]) == [9, 1]
    assert "smallest training fold is left out" in words
    assert "Not shown for Decision tree. A curve needs two values" in words
