"""A model's own `features`, `select`, and a model that is an existing `score`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy.stats import chi2_contingency, kruskal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import samefold
from example_tables import dataset_of, recipes_of, untidy
from projects import unlinked
from samefold.config import Config, DatasetSpec, ModelSpec, Resampling
from samefold.datasets.dataset import Column
from samefold.datasets.splits import make_folds
from samefold.evaluation.cross_validation import fit_and_test, fit_classifier
from samefold.export.classifier import final_classifier, load_classifier
from samefold.messages import UserError
from samefold.models import existing_score
from samefold.models.columns import check_columns
from samefold.models.recipe import member_problems
from samefold.models.selection import association, strongest_columns
from samefold.models.training import Training

LOGISTIC = {"name": "m", "kind": "logistic_regression", "calibrate": False}


def with_scores(data, **scores):
    columns = (*data.columns, *(Column(name, "numeric", is_score=True) for name in scores))
    return replace(data, features=data.features.assign(**scores), columns=columns)


@pytest.fixture
def table():
    """`marker` tells the class, the others are noise, and `risk` is the true probability."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 3)), columns=["age", "marker", "noise"])
    risk = 1 / (1 + np.exp(-2 * frame["marker"]))
    return with_scores(dataset_of(frame, (random.random(200) < risk) * 1), risk=risk)


def fitted(data, *models, **settings):
    return fit_classifier(recipes_of(*models, **settings)["m"], data, data.rows)


@pytest.mark.parametrize(
    "model",
    [LOGISTIC, {"name": "m", "estimator": LogisticRegression(), "preprocess": False}],
    ids=["kind", "frame"],
)
def test_own_features_give_what_a_table_of_only_them_gives(table, model):
    part = dataset_of(table.features[["age", "marker"]], table.target)
    expected = fitted(part, model).predict_proba(part.features)
    own = fitted(table, model | {"features": ["MARKER", "age"]})
    np.testing.assert_array_equal(own.predict_proba(table.features), expected)


def test_no_other_model_sees_a_score(table):
    leaking = replace(table, features=table.features.assign(risk=table.target * 1.0))
    others = [{"score": "risk"}, {"kind": "knn", "select": 1}, "gaussian_nb"]
    for model in (LOGISTIC, LOGISTIC | {"select": 2}, {"name": "m", "kind": "ensemble"}):
        answers = [
            fitted(data, model, *others).predict_proba(data.features) for data in (table, leaking)
        ]
        np.testing.assert_array_equal(*answers)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LOGISTIC | {"features": ["markr"]}, "no column 'markr'. Did you mean 'marker'"),
        (LOGISTIC | {"features": ["class"]}, "'class' is the target"),
        (LOGISTIC | {"features": ["risk", "age"]}, "'risk' is an existing score"),
        ({"name": "m", "score": {"yess": "risk"}}, "no class 'yess'. Did you mean 'yes'"),
        (
            {
                "name": "m",
                "kind": "ensemble",
                "features": "age",
                "members": [{"kind": "knn", "features": "noise"}],
            },
            "members, 'knn': 'noise' is not among the ensemble's",
        ),
    ],
)
def test_a_wrong_column_is_named_with_its_model(table, model, message):
    with pytest.raises(UserError, match=f"models, 'm': .*{message}"):
        check_columns(recipes_of(model)["m"], table)


@pytest.mark.parametrize(
    "model",
    [
        {"score": "risk", "kind": "knn"},
        {"score": "risk", "select": 1},
        {"score": {"no": "risk", "yes": "risk"}},
        {"kind": "knn", "select": 0},
        {"kind": "knn", "select": True},
    ],
    ids=str,
)
def test_settings_that_mean_nothing_are_refused(model):
    with pytest.raises(ValidationError):
        ModelSpec.model_validate(model)


def test_a_score_is_read_in_every_data_set_and_is_no_member():
    config = Config(models=[{"score": "risk"}, "knn", {"kind": "ensemble", "members": "risk"}])
    assert {each.scores for each in config.datasets} == {("risk",)}
    assert Config.model_validate(config.model_dump()) == config
    [problem] = member_problems(config, config.models[2])
    assert "'risk' cannot be a member" in problem


def test_probabilities_stay_as_they_are_even_if_they_are_off(table):
    data = replace(table, features=table.features.assign(risk=table.features["risk"] / 4))
    model = fitted(data, {"name": "m", "score": "risk"}, class_weights="balanced")
    np.testing.assert_array_equal(model.predict_proba(data.features)[:, 1], data.features["risk"])
    assert model.notes_ == ()
    again = fitted(data, {"name": "m", "score": "risk", "calibrate": True})
    assert again.predict_proba(data.features)[:, 1].mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("change", "notes"),
    [
        (lambda risk: 1 - risk, {"REVERSED"}),
        (lambda risk: (risk * 20).round(), {"MAPPED"}),
        (lambda risk: 1e6 - risk * 100, {"MAPPED", "REVERSED"}),
        (lambda risk: (risk > 0.5) * 1.0, {"MAPPED"}),
    ],
)
def test_any_score_keeps_its_auc_and_gets_sound_probabilities(table, change, notes, version):
    score = change(table.features["risk"])
    data = replace(table, features=table.features.assign(risk=score))
    model = fitted(data, {"name": "m", "score": "risk"}, version=version)
    risks, auc = model.predict_proba(data.features)[:, 1], roc_auc_score(data.target, score)
    assert roc_auc_score(data.target, risks) == pytest.approx(max(auc, 1 - auc))
    assert risks.mean() == pytest.approx(data.target.mean(), abs=0.05)
    assert set(model.notes_) == {getattr(existing_score, name) for name in notes}


def test_a_score_speaks_for_the_positive_class_or_the_one_that_is_named(table):
    risk, features = table.features["risk"], table.features
    named = fitted(table, {"name": "m", "score": {"no": "risk"}})
    np.testing.assert_array_equal(named.predict_proba(features)[:, 0], risk)
    # Too weak to be reversed by the training rows, so only the positive class decides.
    weak = replace(table, features=features.assign(risk=np.linspace(0.1, 0.9, 200)))
    spec = {"generator": "moons", "positive": "no"}
    model = fitted(weak, {"name": "m", "score": "risk"}, datasets=[spec])
    np.testing.assert_array_equal(model.predict_proba(weak.features)[:, 0], weak.features["risk"])


def test_weak_points_that_run_the_other_way_are_reversed_in_every_fold(table):
    within_class = pd.Series(table.target).groupby(table.target).rank(method="first", pct=True)
    points = 10 * within_class.to_numpy() - 0.8 * table.target  # An AUC of about 0.42.
    data = replace(table, features=table.features.assign(risk=points))
    recipe = recipes_of({"name": "m", "score": "risk"})["m"]
    for split in make_folds(data.target, Resampling(folds=4), 0):
        found = fit_and_test(recipe, data, split)[1]
        expected = roc_auc_score(found.actual, -points[split.test])
        assert roc_auc_score(found.actual, found.scores[:, 1]) == pytest.approx(expected)


def test_a_row_without_a_score_gets_the_training_rows_shares(table):
    table.features.loc[:9, "risk"] = np.nan
    model = fitted(table, {"name": "m", "score": "risk"})
    np.testing.assert_allclose(model.predict_proba(table.features[:10])[:, 1], table.target.mean())
    assert model.notes_ == (existing_score.MISSING,)


def test_scores_for_three_classes():
    data = untidy(classes=("a", "b", "c"))
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], len(data.target))
    data = with_scores(
        data, pc=shares[:, 2], pa=shares[:, 0], pb=shares[:, 1], grade=data.target * 5.0
    )
    model = fitted(data, {"name": "m", "score": {"b": "pb", "a": "pa", "c": "pc"}})
    np.testing.assert_allclose(model.predict_proba(data.features), shares)
    graded = fitted(data, {"name": "m", "score": "grade"})
    np.testing.assert_array_equal(graded.respond(data.features).predicted, data.target)


def test_the_tests_that_select_are_scipys():
    data = untidy()
    X, y = data.features.assign(size=data.features["size"].round(), flat=1.0), data.target
    statistics, degrees = association(X, y)
    crossed = chi2_contingency(pd.crosstab(X["colour"].fillna("gap"), y), correction=False)
    ranked = kruskal(*(X["size"][y == code] for code in range(3)), nan_policy="omit")
    np.testing.assert_allclose(statistics, [0, crossed.statistic, ranked.statistic, 0])
    assert degrees.tolist() == [0, crossed.dof, 2, 0]
    named = X.assign(name=pd.Series(map(str, range(len(y))), dtype="str"))
    assert strongest_columns(Training(named, y), 2) == ["colour", "size"]


def test_selecting_among_noise_stays_at_chance():
    recipe, inside, before = recipes_of(LOGISTIC | {"select": 20})["m"], [], []
    for seed in range(4):
        data = dataset_of(np.random.default_rng(seed).normal(size=(60, 2000)), np.arange(60) % 2)
        chosen = strongest_columns(Training(data.features, data.target), 20)
        leaky = dataset_of(data.features[chosen], data.target)
        for split in make_folds(data.target, Resampling(folds=3), seed):
            for table, hits in ((data, inside), (leaky, before)):
                found = fit_and_test(recipe, table, split)[1]
                hits += list(found.actual == found.predicted)
    assert np.mean(inside) == pytest.approx(0.5, abs=0.1)
    assert np.mean(before) > 0.85


@pytest.mark.parametrize(
    ("model", "needed"),
    [
        ({"name": "m", "score": "risk"}, ["risk"]),
        (LOGISTIC | {"select": 1}, ["marker"]),
        (
            {"name": "m", "kind": "ensemble", "select": 1, "members": ["knn", "gaussian_nb"]},
            ["marker"],
        ),
    ],
)
def test_a_saved_model_needs_only_its_own_columns(table, tmp_path, model, needed):
    recipe, spec = recipes_of(model)["m"], DatasetSpec(path="table.csv", target="class")
    trained = fit_classifier(recipe, table, table.rows)
    final_classifier(trained, recipe, table, spec.name).save(tmp_path / "model.skops")
    loaded = load_classifier(tmp_path / "model.skops")
    assert loaded.feature_names_in_.tolist() == needed
    expected = trained.predict_proba(table.features)
    np.testing.assert_array_equal(loaded.predict_proba(table.features[needed]), expected)


def test_probabilities_that_arrive_in_percent_are_refused(table):
    model = fitted(table, {"name": "m", "score": "risk"})
    with pytest.raises(UserError, match="divide it by 100"):
        model.predict(table.features * 100)


def test_added_value_from_a_frame_to_the_tables_and_the_page(table, tmp_path):
    models = [
        {"name": "old", "score": "Risk"},
        LOGISTIC | {"name": "age", "features": ["age"]},
        LOGISTIC | {"name": "few", "select": 2},
    ]
    frame, usual = table.features.assign(y=table.target), {"cores": 1, "progress": False}
    settings = {"final_model": "few", "margin": 0.05}
    results = samefold.compare(frame, target="y", models=models, **usual | settings)
    chosen = results.tables["selection"]
    assert chosen.iloc[0].tolist() == ["data", "few", "marker", 5, 5, 1.0]
    assert chosen["chosen"].sum() == 2 * 5
    pairs = results.tables["pairs"].set_index(["model", "other"])
    assert pairs.loc[("few", "age"), "ci_low"] > 0
    assert results.tables["verdict"].query("recommended")["model"].tolist() == ["old"]
    page = unlinked(results.report(tmp_path / "report.html"))
    assert f"5 training folds chose {len(chosen)} features in all" in page

    alone = samefold.compare(frame[["risk", "y"]], target="y", models=models[:1], **usual)
    np.testing.assert_array_equal(alone.model.predict_proba(frame)[:, 1], frame["risk"])
    with pytest.raises(UserError, match="Did you mean 'age'"):
        samefold.compare(frame, target="y", models=[LOGISTIC | {"features": "aeg"}], **usual)
