"""The drawn tree and the odds ratios."""

from math import log
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from samefold.studies.explain.odds_table import ratio_text
from samefold.studies.explain.plan import ODDS, TREE
from studies.insight_runs import drawn, run, table_of, words

DEFAULT = Path(__file__).parents[3] / "shared" / "published" / "Default.csv"
IRIS = load_iris(as_frame=True)
UNPENALISED = {"kind": "logistic_regression", "params": {"C": float("inf")}}
FULL_TREE = {"kind": "decision_tree", "params": {"min_samples_leaf": 1}}


def iris():
    return table_of(IRIS.data, IRIS.target, map(str, IRIS.target_names))


def nodes_of(data, model=FULL_TREE, **settings):
    view = run("explain", data, TREE, models=[model], **settings)
    return view.findings[0][1].tables["tree"], view


def ratios_of(data, model=UNPENALISED, **settings):
    view = run("explain", data, ODDS, models=[model], **settings)
    return view.findings[0][1].tables["odds_ratios"], view


def followed(nodes, features):
    """Classify rows by reading the table's conditions, as a person would."""
    reach, predicted = {0: pd.Series(True, features.index)}, pd.Series("", features.index)
    for node in nodes.iloc[1:].itertuples():
        values = features[node.feature]
        if pd.isna(node.level):
            meets = (values.fillna(values.median()) <= node.threshold) == (node.relation == "<=")
        else:
            meets = (values.fillna("(missing)") == node.level) == (node.relation == "is")
        reach[node.node] = reach[node.parent] & meets
        assert reach[node.node].sum() == node.rows
        if node.is_leaf:
            predicted[reach[node.node]] = node.predicted
    return predicted


@pytest.mark.parametrize("scale", [False, True])
def test_the_trees_conditions_hold_in_the_datas_own_units(scale):
    random = np.random.default_rng(0)
    features = pd.DataFrame(
        {
            "year": random.integers(2010, 2020, 200).astype(float),
            "colour": pd.Series(random.choice(["red", "None", None], 200), dtype="str"),
            "tiny": np.where(random.random(200) < 0.1, np.nan, random.normal(0.003, 0.001, 200)),
        }
    )
    target = (features["year"] > 2015) ^ features["colour"].isna() ^ (features["tiny"] > 0.004)
    nodes, _ = nodes_of(table_of(features, target), FULL_TREE | {"scale": scale})
    assert (followed(nodes, features) == np.where(target, "yes", "no")).all()
    assert 2015.5 in set(nodes["threshold"])


def test_the_drawn_top_is_compared_with_the_whole_tree():
    nodes, view = nodes_of(iris(), explain={"tree_depth": 2})
    whole, top = (
        DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0).fit(
            IRIS.data, IRIS.target
        )
        for depth in (None, 2)
    )
    share = (whole.predict(IRIS.data) == top.predict(IRIS.data)).mean()
    text = words(drawn(view))
    assert len(nodes) == whole.tree_.node_count
    assert f"{whole.get_n_leaves()} leaves" in text
    assert f"give {share:.0%} of its rows" in text
    assert "petal width (cm) ≤ 1.75" in text
    assert "54 rows → versicolor (49 right), splits further" in text


def test_a_weighted_tree_shows_its_own_vote_and_real_counts():
    data = table_of({"x": np.repeat([0.0, 1.0], [80, 20])}, np.arange(100) >= 95)
    nodes, view = nodes_of(data, class_weights="balanced")
    assert nodes.iloc[-1][["rows", "predicted", "correct"]].tolist() == [20, "yes", 5]
    assert "with class weights" in words(drawn(view))


def test_a_tree_without_a_split_is_drawn():
    _, view = nodes_of(table_of({"x": np.ones(30)}, np.arange(30) < 10))
    assert "makes no split" in words(drawn(view))


@pytest.fixture(scope="module")
def default():
    if not DEFAULT.exists():
        pytest.skip("../shared/published/Default.csv is absent")
    frame = pd.read_csv(DEFAULT)
    return table_of(frame.drop(columns="default"), frame["default"] == "Yes", ("No", "Yes"))


@pytest.mark.parametrize("scale", [True, False])
def test_odds_ratios_are_those_published_in_islp(default, scale):
    ratios, view = ratios_of(default, UNPENALISED | {"scale": scale})
    ratios = ratios.set_index("feature")
    assert ratios["odds_ratio"]["balance"] == pytest.approx(1.005753, abs=5e-7)
    assert ratios["odds_ratio"]["student"] == pytest.approx(0.5237, abs=5e-5)
    assert ratios["log_odds"]["income"] == pytest.approx(3.033e-6, abs=5e-10)
    # Table 4.3 of James et al.
    assert ratios["log_odds"]["(intercept)"] == pytest.approx(-10.8690, abs=5e-5)
    errors = ratios["standard_error"][["(intercept)", "balance", "student"]]
    assert list(errors) == pytest.approx([0.4923, 0.0002, 0.2362], abs=1e-4)
    assert not ratios["penalised"].any()
    text = words(drawn(view))
    assert "an unpenalised regression" in text
    assert "student: Yes in place of No\n0.524\n0.33 to 0.832\n0.006" in text
    assert "'Yes' against 'No' by 1.00575" in text


def two_by_two(cells):
    """The counts of no and yes among the unexposed, and then among the exposed."""
    exposed = pd.Series(np.repeat(["never", "never", "often", "often"], cells), dtype="str")
    return table_of({"exposed": exposed}, np.repeat([0, 1, 0, 1], cells))


@pytest.mark.parametrize(("positive", "expected"), [("yes", 6), ("no", 1 / 6)])
def test_a_levels_ratio_is_the_cross_product_for_the_positive_class(positive, expected):
    datasets = [{"generator": "moons", "positive": positive}]
    ratios, _ = ratios_of(two_by_two([80, 20, 20, 30]), datasets=datasets)
    ratios = ratios[:1]
    assert ratios[["class", "level", "reference"]].values.tolist() == [[positive, "often", "never"]]
    assert ratios["odds_ratio"].item() == pytest.approx(expected)


def test_penalised_ratios_of_three_classes_say_so_and_predict_the_change_in_odds():
    ratios, view = ratios_of(iris(), "sklearn.linear_model.LogisticRegression")
    scaler = StandardScaler().fit(IRIS.data)
    model = LogisticRegression(tol=1e-10).fit(scaler.transform(IRIS.data), IRIS.target)
    row = IRIS.data.iloc[[70]]
    before, after = (
        model.predict_proba(scaler.transform(rows))[0] for rows in (row, row + np.eye(4)[3])
    )
    found = ratios.set_index(["class", "against", "feature"])["odds_ratio"]
    expected = (after[2] / after[0]) / (before[2] / before[0])
    assert found["virginica", "setosa", "petal width (cm)"] == pytest.approx(expected, rel=1e-4)
    assert ratios["penalised"].all()
    assert ratios["ci_low"].isna().all()
    intercept = ratios.set_index(["class", "feature"])["log_odds"]["virginica", "(intercept)"]
    at_zero = model.decision_function(scaler.transform(row * 0))[0]
    assert intercept == pytest.approx(at_zero[2] - at_zero[0], rel=1e-4)
    text = words(drawn(view))
    assert "Its penalty (C = 1)" in text and "classes are separated" in text and "–" not in text
    assert ratio_text(np.log(expected)) in text


def test_a_ratio_that_does_not_exist_is_null_with_the_reason():
    random = np.random.default_rng(0)
    target = np.arange(300) % 2
    metres = random.normal(target)
    site = np.where((target == 1) & (np.arange(300) < 10), "only_yes", "usual")
    features = {
        "metres": metres,
        "feet": metres * 3.28,
        "fixed": np.full(300, 0.1),
        "age": random.normal(target),
        "site": pd.Series(site, dtype="str"),
    }
    ratios, view = ratios_of(table_of(features, target))
    ratios = ratios.set_index("feature")
    assert list(ratios["odds_ratio"].dropna().index) == ["age", "(intercept)"]
    text = words(drawn(view))
    for name, reason in {"feet": "determine", "fixed": "one value", "site": "separated"}.items():
        assert reason in ratios["note"][name]
        assert reason in text


@pytest.mark.parametrize(
    ("log_odds", "text"),
    [
        (0, "1"),
        (3.033e-6, "1.00000303"),
        (log(0.5237), "0.524"),
        (log(99_990), "1.00e5"),
        (-2000 * log(10) + log(2.5), "2.50e−2000"),
    ],
)
def test_a_ratio_keeps_its_digits_near_one_and_beyond_floats(log_odds, text):
    assert ratio_text(log_odds) == text


def test_every_part_shows_hostile_names_on_a_table_with_text_gaps_and_a_rare_class():
    random = np.random.default_rng(0)
    target = np.repeat([0, 1, 2], [40, 39, 1])
    features = {
        "$10_$20": np.where(random.random(80) < 0.1, np.nan, random.normal(3.0 * target)),
        "<b>": pd.Series(
            np.where(random.random(80) < 0.8 - 0.6 * target, "a&b", None), dtype="str"
        ),
        "feature": random.normal(size=80),
        "_x": random.normal(size=80),
        "empty": np.full(80, np.nan),
    }
    classes = ("$1_$2", "<i>", "_=1+1")
    models = ["decision_tree", "logistic_regression"]
    view = run("explain", table_of(features, target, classes), models=models, explain={"folds": 2})
    assert [found.failure for _, found in view.findings] == [None] * 6
    _, overview, pairs, _, odds = drawn(view)
    information, importance, tree = overview.figures
    assert all(name in words(odds) for name in ("$10_$20, per unit", "<b>: "))
    for block in (information, importance):
        assert {"$10_$20", "<b>"} <= set(words(block).splitlines())
    for block in (tree, *pairs.figures):
        assert set(classes) <= set(words(block).splitlines())
