import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from samefold.config import Config, DatasetSpec, Resampling
from samefold.drawing.blocks import Table
from samefold.drawing.numbers import seconds
from samefold.steps.data import read
from samefold.steps.table import Table as Source
from samefold.studies.catalogue import planned_tasks
from samefold.studies.grouping import by_panel
from samefold.studies.strengths import speed
from samefold.studies.surfaces.compute import ONLY, drawn_pair, surfaces_in
from samefold.studies.surfaces.painting import INK, painted
from samefold.studies.timing import compute
from samefold.studies.timing.stopwatch import Times, measure
from studies.insight_runs import drawn, run, table_of, verdict_of, words

MODELS = ["knn", "logistic_regression", "gaussian_nb"]


@pytest.fixture(scope="module")
def crowded():
    """The class is whether the second column exceeds 0.25, and the rows fill the plane."""
    values = np.random.default_rng(0).random((600, 2))
    return run("surfaces", table_of(values, values[:, 1] > 0.25), models=["decision_tree", *MODELS])


def test_the_boundary_lies_where_the_class_changes_and_no_point_hides_it(crowded):
    surface = surfaces_in(crowded.findings[0][1])[ONLY]
    bare, dotted = (np.array(painted(surface, (300, 200), points)) for points in (False, True))
    assert (bare != dotted).mean() > 0.1
    assert ((bare == INK) == (dotted == INK)).all() and (dotted == INK).any(axis=0).all()
    bottom, top = surface.extent[2:]
    height = top - (np.nonzero(dotted == INK)[0].mean() + 0.5) / 200 * (top - bottom)
    assert height == pytest.approx(0.25, abs=0.01)


def test_the_overview_leads_with_the_recommended_surface_and_the_section_has_all(crowded):
    verdict = verdict_of({"knn": 0.9, "gaussian_nb": 0.9}, recommended="gaussian_nb")
    overview, _, _, section = drawn(crowded, verdict=verdict)
    _, first, second, *_ = overview.blocks[1].figures
    assert (first.model, first.caption) == ("gaussian_nb", "The recommended model")
    assert (second.model, second.caption) == ("knn", "The best model")
    assert [figure.model for figure in section.figures] == [None, "decision_tree", *MODELS]
    assert "500 of the 600 rows are drawn" in section.caption


@pytest.fixture
def timed(monkeypatch):
    """Made-up times, by which the order changes with the rows."""

    def made_up(recipe, rows):
        place = MODELS.index(recipe.model.name)
        return Times([1e-5 * rows, 0.05, 0.9][place], [0.04, 0.001, 0.002][place])

    for module in (compute, speed):
        monkeypatch.setattr(module, "measure", made_up)
    return run("timing", models=MODELS, studies=["timing", "strengths"])


def test_the_timing_and_the_strengths_name_the_same_models_with_the_same_times(timed):
    panels = dict(by_panel(timed.findings))
    assert panels["timing"] == panels["strengths"]
    assert sum(task.runs_alone for task in planned_tasks(timed.config)) == len(MODELS)
    timing, strengths = drawn(timed), drawn(timed, "strengths")
    named = r"The fastest [^.]*? (?:is|are) ([^)]*\))\. The slowest is ([^)]*\))"
    assert re.findall(named, words(timing) + words(strengths)) == [
        ("k-nearest neighbours (10 ms)", "Gaussian naive Bayes (900 ms)"),
        (
            "Logistic regression and Gaussian naive Bayes (1 ms to 2 ms)",
            "k-nearest neighbours (40 ms)",
        ),
    ]
    fits = next(block for block in timing if isinstance(block, Table))
    rated = [block for block in strengths if isinstance(block, Table)][1]
    for times, cells in zip(fits.rows, rated.rows, strict=True):
        assert f"({times[fits.header.index('1,000 rows')]})" in cells[-2].text


def test_a_line_ends_at_the_budget_and_the_caption_says_whose(timed):
    sizes = {task.model: list(found.tables["timing"]["rows"]) for task, found in timed.findings}
    assert sizes["gaussian_nb"] == [100, 1000]
    assert sizes["logistic_regression"][-1] == 100_000
    assert "as for Gaussian naive Bayes." in words(drawn(timed))


def test_a_real_measurement_is_of_the_sizes_that_were_asked_for():
    view = run("timing", models=["gaussian_nb"], timing={"rows": [300, 20]})
    table = view.findings[0][1].tables["timing"]
    assert list(table["rows"]) == [20, 300] and (table > 0).all(axis=None)
    assert f"takes {seconds(table['fit_seconds'][1])} to fit 300 rows" in words(drawn(view))


OWN_COLUMNS = [
    {"name": "old", "score": "risk"},
    {"name": "labs", "kind": "logistic_regression", "features": ["c", "b"]},
    {"name": "few", "kind": "decision_tree", "select": 2},
    "logistic_regression",
]


def test_on_generated_data_a_model_that_would_repeat_another_is_left_out():
    table = {"path": "mine.csv", "target": "y"}
    config = Config(datasets=[table], models=OWN_COLUMNS, studies=["timing"])
    tasks = [task for task in planned_tasks(config) if task.study == "timing"]
    assert [task.model for task in tasks] == ["few", "logistic_regression"]
    assert min(measure(tasks[0].recipe, 20)) > 0


def test_every_study_of_a_table_keeps_to_each_models_own_columns():
    target = np.arange(90) % 2
    values = np.random.default_rng(0).normal(target[:, None] * [9, 2, 1, 0.5])
    data = table_of(pd.DataFrame(values, columns=["risk", "a", "b", "c"]), target)
    data = replace(data, columns=(replace(data.columns[0], is_score=True), *data.columns[1:]))
    settings = {
        "datasets": [{"name": "table", "path": "mine.csv", "target": "y"}],
        "models": OWN_COLUMNS,
        "explain": {"folds": 2, "shuffles": 1, "pair_model": "few"},
        "learning": {"folds": 2, "sizes": 2},
        "sweeps": [{"model": "labs", "parameter": "C", "values": [0.1, 1], "folds": 2}],
        "studies": ["sweeps"],
    }
    views = {
        name: run(name, data, **settings) for name in ("surfaces", "explain", "learning", "sweeps")
    }
    texts = {name: words(drawn(view)) for name, view in views.items()}
    assert not [
        found.failure for view in views.values() for _, found in view.findings if found.failure
    ]
    assert not any("risk" in text for text in texts.values())
    assert "table has 3 features" in texts["surfaces"] and "old and labs" in texts["surfaces"]
    assert "'b' runs across and 'c' up" in texts["sweeps"]
    assert "A cell is empty" in texts["explain"]
    of_labs = {
        name: list(table["feature"])
        for task, found in views["explain"].findings
        for name, table in found.tables.items()
        if task.model == "labs"
    }
    assert of_labs["importance"] == ["b", "c"]
    assert of_labs["odds_ratios"] == ["b", "c", "(intercept)"]


def test_a_code_is_no_axis_unless_it_is_named():
    random = np.random.default_rng(0)
    shop = random.integers(0, 60, 1500)
    target = (shop % 2 == 0) | (shop > 40)
    table = pd.DataFrame({"shop": shop, "a": random.random(1500), "b": random.random(1500)})
    table["y"] = target
    data = read(
        Source.of("t", table),
        DatasetSpec(path="t.csv", target="y", group=False).reading,
        Resampling(),
    )
    assert drawn_pair(data, (), 0) == ["a", "b"]
    assert drawn_pair(data, ("shop", "b"), 0) == ["shop", "b"]
