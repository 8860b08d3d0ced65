import base64
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import make_blobs
from sklearn.model_selection import validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from example_tables import PLAIN_SVM, clouds, dataset_of, untidy
from samefold.config import Config
from samefold.engine.loading import load_config
from samefold.messages import UserError
from samefold.models.estimators import build_estimator
from samefold.models.preflight import check_estimator
from samefold.models.recipe import Recipe
from samefold.steps import store
from samefold.steps.preflight import check_models
from samefold.studies.catalogue import planned_tasks
from samefold.studies.context import TaskContext
from samefold.studies.surfaces.compute import margin, surfaces_in
from samefold.studies.sweeps.built_in import BUILT_INS
from samefold.studies.sweeps.compute import on_dataset
from studies.curve_runs import config_of, run


def own(model="knn", parameter="n_neighbors", values=(1, 15), **others):
    return [{"model": model, "parameter": parameter, "values": list(values), **others}]


def built_in(name, classes=(2,), **settings):
    def only(task):
        return task.settings["sweep"] == name and task.settings["classes"] in classes

    return run("sweeps", only=only, **settings)


@pytest.fixture(scope="module")
def margins():
    return built_in("C")


def test_cross_validated_scores_are_those_of_validation_curve():
    city_block = {"name": "mine", "kind": "knn", "params": {"p": 1}, "tune": {"n_neighbors": [7]}}
    result = run("sweeps", models=[city_block], sweeps=own("mine"), metric="accuracy")
    train, test = validation_curve(
        make_pipeline(StandardScaler(), KNeighborsClassifier(p=1)),
        result.dataset.features,
        result.dataset.target,
        param_name="kneighborsclassifier__n_neighbors",
        param_range=[1, 15],
        cv=result.splits,
    )
    validated, drawn = result.table("sweeps")[:2], result.table("sweeps")[2:]
    assert list(validated["train"]) == pytest.approx(train.mean(axis=1))
    assert list(validated["test"]) == pytest.approx(test.mean(axis=1))
    assert list(drawn["test"]) == pytest.approx(test[:, -1])
    assert validated["test"].between(validated["ci_low"], validated["ci_high"]).all()
    assert result.findings[0][1].metrics["test_accuracy"] == list(validated["test"])


def test_margin_and_support_vectors_are_the_svms_own(margins):
    task, found = margins.findings[0]
    features, target = make_blobs(2040, **task.settings["source"]["params"], random_state=0)
    for place, price in enumerate([0.1, 1, 10, 100]):
        model = make_pipeline(StandardScaler(), SVC(kernel="linear", C=price))
        model.fit(features[:40], target[:40])
        surface, row = surfaces_in(found)[f"C = {price}"], found.tables["sweeps"].iloc[place]
        points, extent = surface.points, surface.extent
        assert set(np.flatnonzero(points["is_support"])) == set(model[-1].support_)
        assert row["support_vectors"] == len(model[-1].support_)
        assert row["test"] == pytest.approx(model.score(features[40:], target[40:]))
        corners = [[x, y] for y in extent[2:] for x in extent[:2]]
        leads = surface.grid["margin"].to_numpy().reshape(90, 90)[::89, ::89].ravel()
        assert leads == pytest.approx(abs(model.decision_function(corners)))


def test_with_four_classes_only_support_vectors_lie_inside_the_margin():
    features, target = make_blobs(80, centers=4, cluster_std=1.5, random_state=3)
    model = SVC(kernel="linear", C=0.1).fit(features, target)
    inside = set(np.flatnonzero(margin(model, features) < 0.99))
    assert len(inside) > 5
    assert inside <= set(model.support_)
    assert (np.delete(margin(model, features), model.support_) >= 0.99).all()


def test_the_caption_counts_the_support_vectors_and_the_figure_has_the_scores(margins):
    words, (figure,) = margins.drawn()
    table = margins.table("sweeps")
    many, few = table["support_vectors"].iloc[[0, -1]]
    assert few < many
    assert f"{many} support vectors with 'C = 0.1' and {few} with 'C = 100'" in words
    assert re.findall(r">C = ([\d.]+)<", figure.svg) == ["0.1", "1", "10", "100"]
    assert "rings mark the support vectors" in words
    for row in table.itertuples():
        assert f"training {row.train:.3f}, test {row.test:.3f}" in figure.svg


def test_hidden_points_leave_no_trace(margins):
    def pictures(points, shift):
        task, found = margins.findings[0]
        moved = {
            name: frame.assign(x=frame["x"] + shift) if name.startswith("points") else frame
            for name, frame in found.drawing.items()
        }
        config = config_of("sweeps", figures={"points": points})
        findings = [(task, replace(found, drawing=moved))]
        words, (figure,) = replace(margins, config=config, findings=findings).drawn()
        assert ("rings" in words) == points
        return figure.svg

    assert pictures(False, 0) == pictures(False, 0.3)
    assert pictures(True, 0) != pictures(True, 0.3)


def test_one_neighbour_memorises_and_the_caption_says_so():
    result = built_in("k", classes=(4,))
    table = result.table("sweeps").set_index("setting")
    words, (figure,) = result.drawn()
    assert list(table.index) == [f"k = {k}" for k in (1, 3, 5, 10, 25, 100)]
    assert table["train"]["k = 1"] == 1
    assert f"lowest with 'k = 1' ({table['test'].min():.3f})" in words
    assert (
        f"furthest ahead of the test score with 'k = 1', by {1 - table['test']['k = 1']:.3f}"
        in words
    )
    embedded = re.findall(r'base64,([^"]+)', figure.svg)
    assert [Image.open(io.BytesIO(base64.b64decode(png))).mode for png in embedded] == ["P"] * 6


def test_every_built_in_setting_is_valid_and_differs_from_its_neighbours():
    for sweep in BUILT_INS.values():
        for steps in (sweep.steps, *sweep.on_generated.values()):
            specs = [
                Recipe(model=sweep.model).with_params(params).model for params in steps.values()
            ]
            for spec in specs:
                check_estimator(spec)
            assert len({repr(build_estimator(spec, 0).get_params()) for spec in specs}) == len(
                specs
            )


def test_an_untidy_table_keeps_its_labels_and_one_bad_value_leaves_the_others(tmp_path):
    data = untidy(90, classes=("$10_$20", "<b>", "_a"))
    result = run("sweeps", data, sweeps=own(values=[1, 15, 500]), metric="log_loss")
    task, found = result.findings[0]
    store.write_findings(tmp_path / "findings", found)
    stored = replace(result, findings=[(task, store.read_findings(tmp_path / "findings"))])
    words, (_, surfaces) = stored.drawn()
    table = result.table("sweeps")[:3]
    assert list(table["test"].isna()) == [False, False, True]
    assert f"log loss is best with '{table['setting'][table['test'].idxmin()]}'" in words
    assert "With 'n_neighbors = 500': ValueError" in words
    assert "refitted on those two of the 3 features" in words
    assert all(f">{text}<" in surfaces.svg for text in ("$10_$20", "&lt;b&gt;", "_a", "not fitted"))


def test_without_a_plane_or_the_metric_the_scores_remain():
    data = clouds(80)
    line = dataset_of(data.features[["0"]], data.target)
    result = run("sweeps", line, models=[PLAIN_SVM], sweeps=own("svm_rbf", "C"), metric="log_loss")
    words, figures = result.drawn()
    assert set(result.table("sweeps")["metric"]) == {"balanced_accuracy"}
    assert "There is no log loss" in words
    assert "A surface needs two numeric columns" in words
    assert len(figures) == 1


def test_a_sweep_that_is_ended_shows_the_values_that_it_finished():
    result = run("sweeps", only=lambda task: False, sweeps=own())
    (task,), kept = planned_tasks(result.config), []
    on_dataset(TaskContext(task, lambda: (result.dataset, result.folds), kept.append))
    ended = replace(result, findings=[(task, replace(kept[0], failure="It took too long."))])
    words, _ = ended.drawn()
    assert list(ended.table("sweeps")["setting"]) == ["n_neighbors = 1"]
    assert "later values are missing. It took too long." in words


def test_on_a_users_table_only_cheap_sweeps_run_unasked():
    def on_table(**settings):
        table = {"name": "mine", "path": __file__, "target": "y"}
        tasks = planned_tasks(config_of("sweeps", datasets=[table], **settings))
        return [task.settings["sweep"] for task in tasks if task.dataset and task.study == "sweeps"]

    assert on_table() == ["k", "kernel", "depth"]
    assert on_table(sweeps=[{"built_in": "mlp", "datasets": "mine"}]) == ["layers", "activation"]


@pytest.mark.parametrize(
    ("sweeps", "message"),
    [
        (["kn"], "sweeps[0]: unknown built-in sweep 'kn'. Did you mean 'knn'?"),
        (own("svm_rfb"), "sweeps[0].model: unknown model 'svm_rfb'. Did you mean 'svm_rbf'?"),
        (own(datasets="dta"), "sweeps[0].datasets: unknown data set 'dta'. Did you mean 'data'?"),
        (own(values=[3]), "sweeps[0]: `values` takes at least two."),
        (own(values=[]), "sweeps[0]: give either `built_in`, or `model`, `parameter` and"),
        (own(values=[3, 3]), "sweeps[0].values: a value is there twice. Remove one."),
        (own() + own(values=[3, 4]), "sweeps[1]: it repeats sweeps[0]. Merge the two."),
        (own(parameter="neighbors"), "no parameter 'neighbors'. Did you mean 'n_neighbors'?"),
        (own(values=[3, 0]), "sweeps[0], 'n_neighbors = 0': The 'n_neighbors' parameter"),
        (own("logistic_regression", "l1_ratio", [0, 1]), "sweeps[0], 'l1_ratio = 1': Solver"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_key_and_the_fix(sweeps, message):
    with pytest.raises(UserError, match=re.escape(message)):
        check_models(config_of("sweeps", sweeps=sweeps))


def test_a_sweep_is_never_ignored_without_a_word():
    if "sweeps" not in Config().studies:
        with pytest.raises(UserError, match=re.escape("Add `studies: [sweeps]`")):
            load_config({"sweeps": own()})
    assert planned_tasks(load_config({"sweeps": own(), "studies": []})) == []
