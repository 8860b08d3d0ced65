"""With `final_model`, every part and study opens on that model."""

import html
import re

import pytest

import samefold
from projects import patients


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
        cores=1,
        progress=False,
    )
    verdict = results.tables["verdict"].set_index("model")
    assert verdict["recommended"]["logistic_regression"]
    page = results.report(tmp_path_factory.mktemp("final") / "page.html")
    return html.unescape(page.read_text(encoding="utf-8"))


def test_every_switch_opens_on_it(page):
    assert re.findall(r'value="([^"]*)" checked', page) == ["weak"] * 5


def test_the_curves_and_the_studies_speak_of_it(page):
    assert set(re.findall(r"The thick line is ([^.]*)\.", page)) == {"weak"}
    assert "This goes by weak, the final model." in page
