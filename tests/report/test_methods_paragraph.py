"""The supplement is true, and a reader can tell from it any two comparisons that predict apart."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from samefold.config import Config, DatasetSpec, ModelSpec, OperatingPoint, Resampling, Tuning
from samefold.datasets.generators import generate
from samefold.datasets.reading import read_dataset
from samefold.datasets.splits import make_folds
from samefold.evaluation.criteria import Criteria
from samefold.models.description import model_in_words
from samefold.models.recipe import Recipe
from samefold.models.software import versions_behind
from samefold.report.methods.paragraph import methods_paragraph
from samefold.report.methods.supplement import supplement
from samefold.steps.attempt import Attempt
from samefold.steps.score import judge, score
from samefold.steps.train import fit

GRID = {"C": [0.001, 0.03, 3, 30]}
SAMPLED = {"tune": {"C": [0.01, 0.1, 1, 10], "fit_intercept": [True, False]}}
MIX = {"kind": "ensemble", "members": ["gaussian_nb", "logistic_regression"]}
SCORE = {"kind": None, "score": "risk"}
RATE = {"operating_point": {"sensitivity": 0.8}}
# Each is one comparison: the changes to the model, to the data set and to the top level.
CHANGES = {
    "plain": ({}, {}, {}),
    "tree": ({"kind": "decision_tree"}, {}, {}),
    "tuned tree": ({"kind": "decision_tree", "tune": True}, {}, {"tuning": {"candidates": 2}}),
    "estimator": (
        {"kind": None, "estimator": "sklearn.svm.LinearSVC", "calibrate": False},
        {},
        {"metric": "log_loss"},
    ),
    "own frame": (
        {"kind": None, "estimator": "sklearn.svm.LinearSVC", "preprocess": False, "features": "a"},
        {},
        {},
    ),
    "failing": ({"kind": None, "estimator": "sklearn.svm.LinearSVC", "preprocess": False}, {}, {}),
    "params": ({"params": {"C": 0.1}}, {}, {}),
    "scale": ({"scale": False}, {}, {}),
    "features": ({"features": ["a", "b"]}, {}, {}),
    "other features": ({"features": ["a", "site"]}, {}, {}),
    "select": ({"select": 1}, {}, {}),
    "select more": ({"select": 2}, {}, {}),
    "score": (SCORE, {}, {}),
    "score of a class": (SCORE | {"score": {"well": "risk"}}, {}, {}),
    "calibrated score": (SCORE | {"calibrate": True}, {}, {}),
    "tune": ({"tune": GRID}, {}, {}),
    "other values": ({"tune": {"C": [0.002, 0.04, 2, 40]}}, {}, {}),
    "tuning metric": ({"tune": GRID}, {}, {"metric": "log_loss"}),
    "one candidate": (SAMPLED, {}, {"tuning": {"folds": 2, "candidates": 1}}),
    "calibrate": ({"calibrate": True}, {}, {}),
    "inner folds": ({"calibrate": True}, {}, {"tuning": {"folds": 3}}),
    "weights": ({"class_weights": "balanced"}, {}, {}),
    "useless weights": ({"kind": "knn"}, {}, {"class_weights": "balanced"}),
    "ensemble": (MIX, {}, {}),
    "members": (
        MIX | {"members": ["gaussian_nb", {"kind": "logistic_regression", "select": 1}]},
        {},
        {},
    ),
    "rate": ({}, {}, RATE),
    "rate on more folds": ({}, {}, RATE | {"tuning": {"folds": 4}}),
    "specificity": ({}, {"operating_point": {"specificity": 0.8}}, {}),
    "ppv": ({}, {"operating_point": {"ppv": 0.8}}, {}),
    "npv": ({}, {"operating_point": {"npv": 0.95}}, {}),
    "threshold": ({}, {}, {"operating_point": {"threshold": 0.3}}),
    "costs": ({}, {}, {"costs": {"false_negative": 4}}),
    "positive": ({}, {"positive": "well"}, RATE),
    "seed": ({}, {}, {"seed": 1}),
    "folds": ({}, {}, {"resampling": {"folds": 3}}),
    "repeats": ({}, {}, {"resampling": {"folds": 2, "repeats": 2}}),
    "holdout": ({}, {}, {"resampling": {"method": "holdout", "test_size": 0.25}}),
    "larger holdout": ({}, {}, {"resampling": {"method": "holdout", "test_size": 0.254}}),
    "time": ({}, {"resampling": {"method": "time", "folds": 2, "column": "day"}}, {}),
    "days first": (
        {},
        {"resampling": {"method": "time", "folds": 2, "column": "day", "date_format": "%Y-%d-%m"}},
        {},
    ),
    "predefined": ({}, {"resampling": {"method": "predefined", "column": "part"}}, {}),
    "group": ({}, {"group": "stage"}, {}),
    "pattern": ({}, {"group": {"column": "visit", "pattern": r"p(\d+)"}}, {}),
    "other pattern": ({}, {"group": {"column": "visit", "pattern": r"p\d*(\d)"}}, {}),
    "drop": ({}, {"drop": ["part", "a"]}, {}),
    "other drop": ({}, {"drop": ["part", "risk"]}, {}),
    "table's features": ({}, {"features": ["a", "b"]}, {}),
    "categorical": ({}, {"categorical": ["stage"]}, {}),
    "missing": ({}, {"missing": ["3"]}, {}),
    "skip_rows": ({}, {"skip_rows": [5]}, {}),
    "other rows": ({}, {"skip_rows": [6]}, {}),
    "moons": ({}, {"generator": "moons", "params": {"n_samples": 60}}, {}),
    "noise": ({}, {"generator": "moons", "params": {"n_samples": 60, "noise": 0.2}}, {}),
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """By name, the model's predictions, the supplement and the paragraph."""
    random, rows = np.random.default_rng(0), np.arange(120)
    ill = rows % 4 == 1
    table = pd.DataFrame(
        {
            "a": random.normal(1.5 * ill).round(2),
            "b": np.where(rows % 10, random.normal(5 * ill, 7).round(1), np.nan),
            "stage": random.integers(1, 4, 120),
            "site": random.choice(["x", "y"], 120),
            "risk": (random.random(120) / 2 + ill / 4).round(3),
            "visit": [f"p{row // 5}_v{row % 5}" for row in rows],
            "day": [f"2020-{row % 12 + 1:02}-{row // 12 + 1:02}" for row in rows],
            "part": np.where(rows < 80, "train", "test"),
            "state": np.where(ill, "ill", "well"),
        }
    )
    table.to_csv(path := tmp_path_factory.mktemp("methods") / "clinic.csv", index=False)
    usual = {"path": str(path), "target": "state", "drop": ["part"]}
    return {
        name: run(model, dataset if "generator" in dataset else usual | dataset, top)
        for name, (model, dataset, top) in CHANGES.items()
    }


@cache
def table_of(settings, resampling, seed):
    spec = DatasetSpec.model_validate_json(settings)
    data = generate(spec, seed) if spec.generator else read_dataset(spec, resampling)
    return data, make_folds(data.target, resampling, seed, data.groups, data.blocks)


def run(model, dataset, top):
    models = [{"name": "m", "kind": "logistic_regression"} | model]
    usual = {"resampling": {"folds": 2}, "tuning": {"folds": 2}}
    config = Config(models=models, datasets=[dataset], **usual | top)
    [spec] = config.datasets
    data, folds = table_of(spec.model_dump_json(), config.resampling_of(spec), config.seed)
    recipe = Recipe.of(config, spec, config.models[0])
    fitted = fit(data, folds, recipe, job=0, jobs=1, insist=False, attempt=Attempt(600))
    scored = [score(data, folds, [fitted], "m", spec.positive, config.seed)]
    # Only the model is described, and the baseline would double the time.
    config = config.model_copy(update={"models": config.models[:1]})
    result = judge(data, folds, scored, (), Criteria.of(config, spec), "0" * 64)
    own = scored[0].predictions
    answers = [np.asarray(part).tolist() for part in (own.position, own.predicted, own.scores)]
    given = result, config, spec, {"scikit-learn": "1", "lightgbm": "2"}
    whole = " ".join(text for texts in supplement(*given).values() for text in texts)
    return answers, whole, methods_paragraph(*given[:3], given[3] | {"samefold": "3"})


def test_every_setting_that_changes_a_prediction_changes_the_supplement(compared):
    def without_outcomes(text):
        return re.sub(r" \(in \d+ of \d+ folds\)|The final model.*?\. ", "", text)

    plain = compared["plain"][0]
    assert [name for name, (answers, *_) in compared.items() if answers == plain] == ["plain"]
    texts = {name: without_outcomes(text) for name, (_, text, _) in compared.items()}
    assert [pair for pair in combinations(texts, 2) if texts[pair[0]] == texts[pair[1]]] == []


def test_every_setting_of_a_fit_is_among_those_tried():
    tried = set(re.findall(r"'(\w+)':", repr(list(CHANGES.values()))))
    keys = {
        key for part in (ModelSpec, Resampling, Tuning, OperatingPoint) for key in part.model_fields
    }
    # A skipped model is named as such. The encoder needs a text, and has a test of its own.
    assert keys - tried == {"name", "insist", "sentence_encoder"}


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        (
            "plain",
            ["120 rows", "'ill' (30)", "12 missing values in 1 feature", "'part' (by the config)"],
        ),
        ("plain", ["the software scikit-learn 1.", "No hyperparameter was tuned"]),
        (
            "tuned tree",
            ["criterion = entropy", "2 random ones of the 15", "max_depth in [2, 3, 5, 8, None]"],
        ),
        (
            "tuning metric",
            ["tuned for log loss", "C in [0.001, 0.03, 3, 30]", "2 stratified inner"],
        ),
        ("rate on more folds", ["sensitivity of at least 0.8", "4 stratified inner folds"]),
        ("costs", ["probability of 0.2, as a false negative cost 4"]),
        ("holdout", ["test set held 30 rows", "the training set 90"]),
        ("predefined", ["test set held 40 rows, of the classes 'ill' (10) and 'well' (30)"]),
        ("pattern", ["24 groups", r"p(\d+) in the column 'visit'"]),
        ("useless weights", ["did not change its training"]),
        ("estimator", ["no value for m", "unranked"]),
        ("failing", ["m failed in 2 of 2 folds"]),
        ("score", ["3 numeric, 1 categorical and 1 date features", "existing score in 'risk'"]),
        ("skip_rows", ["Of 120 rows read, we left out 1"]),
    ],
)
def test_it_says_what_was_done(compared, name, facts):
    assert [fact for fact in facts if fact not in compared[name][1]] == []


def test_a_step_is_not_claimed_for_a_model_without_such_columns(compared):
    assert "one-hot" in compared["other features"][1]
    assert "median" not in compared["other features"][1]
    assert "one-hot" not in compared["features"][1]
    assert "Preprocessing" not in compared["score"][1]
    assert "target encoded" not in compared["plain"][1]


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("plain", ["120 rows", "'state', with 'ill' as positive", "12 missing values"], ["tuning"]),
        ("tune", ["Preprocessing, tuning"], ["ensemble", "selection and"]),
        ("select", ["feature selection"], ["tuning"]),
        ("ensemble", ["weighted mean", "ensemble weights"], []),
        ("pattern", ["in 24 groups", "no group on both sides", "allow for the groups"], []),
        ("skip_rows", ["excluded 1 of 120 rows"], []),
        ("failing", ["m could not be fitted", "no final model"], ["ranked by"]),
        ("moons", ["60 rows"], ["missing", "outcome", "groups"]),
    ],
)
def test_the_paragraph_says_only_what_applies(compared, name, said, unsaid):
    text = compared[name][2]
    assert [fact for fact in said if fact not in text] + [at for at in unsaid if at in text] == []


def test_the_paragraph_is_short_and_has_no_formula_or_setting(compared):
    for _, _, text in compared.values():
        assert len(text.split()) < 300 and not re.search("[=^`]", text)


def test_it_gives_no_advice(compared):
    assert [name for name, (_, text, _) in compared.items() if re.search("[Ss]et `", text)] == []


def test_a_nested_estimator_is_described_whole_and_its_library_named():
    xgboost = pytest.importorskip("xgboost")
    steps = [(f"step_{at}", StandardScaler(with_mean=at != 14)) for at in range(28)]
    long = Recipe(model=ModelSpec(estimator=Pipeline([*steps, ("last", LogisticRegression())])))
    assert "with_mean=False" in model_in_words(long, "m")
    boosted = Recipe(model=ModelSpec(kind="adaboost"))
    assert "DecisionTreeClassifier(max_depth = 1)" in model_in_words(boosted, "m")
    inside = {"estimator": {"estimator": "xgboost.XGBClassifier"}}
    bagged = Recipe(model=ModelSpec(kind="bagging", params=inside))
    assert versions_behind([long, boosted]) == {}
    assert versions_behind([bagged]) == {"xgboost": xgboost.__version__}
