"""With `final_model`, every part opens on that model, and its numbers are the same in each."""

import html
import re

import numpy as np
import pytest

import samefold
from projects import patients, unlinked

BY_DAY = {"method": "time", "column": "day", "folds": 2}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    weak = {"name": "weak", "kind": "logistic_regression", "features": ["age"]}
    results = samefold.compare(
        patients(150),
        target="outcome",
        models=["logistic_regression", weak],
        final_model="weak",
        subgroups=["smoker"],
        external={"other": patients(seed=1)},
        studies=["learning"],
        learning={"sizes": 2, "folds": 2},
        resampling={"folds": 2},
        tuning={"folds": 2},
        cores=1,
        progress=False,
    )
    verdict = results.tables["verdict"].set_index("model")
    assert verdict["recommended"]["logistic_regression"]
    page = results.report(tmp_path_factory.mktemp("final") / "page.html")
    return html.unescape(unlinked(page))


def test_every_switch_opens_on_it(page):
    assert re.findall(r'value="([^"]*)" checked', page) == ["weak"] * 5


def test_the_first_screen_gives_its_own_score(page):
    own = re.search(r"in the settings\. Its AUC to expect on new rows is (0\.\d+)", page)[1]
    assert float(own) < 0.65  # Age is noise.


def test_the_curves_and_the_studies_speak_of_it(page):
    assert set(re.findall(r"The thick line is ([^.]*)\.", page)) == {"weak"}
    assert "That is for weak, the final model." in page


def drifting():
    """The class grows more common, so the past of no fold has the whole table's prevalence."""
    table = patients(200)[["marker", "age", "outcome"]].assign(day=np.arange(200))
    return table[(table["outcome"] == "well") | (table["day"] % 4 == 0) | (table["day"] > 140)]


def test_under_time_order_the_printed_threshold_is_the_saved_one(project):
    drifting().to_csv(project / "t.csv", index=False)
    settings = {"models": ["logistic_regression"], "resampling": BY_DAY, "tuning": {"folds": 2}}
    project.configure(datasets=[{"path": "t.csv", "target": "outcome"}], **settings)
    printed = project.snakemake()
    saved = samefold.load_results(project / "reports").model.threshold_
    results = samefold.compare(drifting(), target="outcome", cores=1, progress=False, **settings)
    for text in (printed, results.summary, results._repr_html_()):
        assert re.findall(r"threshold of ([\d.]+)(?: to [\d.]+)?,", text) == [f"{saved:.3g}"]
    assert "The final model sets its own threshold on all rows." in project.page()


def test_a_model_has_one_score_to_expect(tmp_path):
    table = patients(120).assign(patient=np.arange(120) // 2)
    table["marker"] += np.random.default_rng(1).normal(0, 2, 120)
    given = {"models": ["logistic_regression", "gaussian_nb"], "group": "patient", "cores": 1}
    results = samefold.compare(
        table, target="outcome", progress=False, tuning={"folds": 2}, **given
    )
    page = unlinked(results.report(tmp_path / "page.html"))
    measured, expected = re.search(
        r"it has (0\.\d+)\. Its AUC to expect.*? (0\.\d+)", page
    ).groups()
    scores = results.tables["verdict"][["value", "expected_value"]].map("{:.3f}".format)
    assert measured != expected and [measured, expected] in scores.to_numpy().tolist()
