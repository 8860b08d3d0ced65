"""What the page and the summaries advise: beside a results folder, in Python, and once moved."""

import re
import shlex
from dataclasses import replace

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from example_tables import clouds
from samefold.config import Config
from samefold.datasets.splits import make_folds
from samefold.drawing.blocks import figures_in
from samefold.evaluation.criteria import Criteria
from samefold.evaluation.cross_validation import fit_and_test
from samefold.evaluation.inference.headline import headline
from samefold.evaluation.results import FinalModel, Fit
from samefold.evaluation.scoring import score_model
from samefold.models.recipe import Recipe
from samefold.report.notebook import notebook_summary
from samefold.report.page import Contents, render_page
from samefold.report.parts import drawn_parts
from samefold.report.plain import plain_summary
from samefold.steps.draw import draw_dataset
from samefold.steps.score import judge
from samefold.studies.panel_settings import PanelSettings

HOSTILE = "<img src=x onerror=alert(1)> $1_$2"
CONFIG = Config(
    datasets=[{"name": "table", "generator": "moons"}],
    models=[{"name": HOSTILE, "kind": "gaussian_nb"}, {"name": "broken", "kind": "knn"}],
    resampling={"folds": 3},
)


@pytest.fixture(scope="module")
def compared():
    """The result, of which one model failed, and the scored models."""
    data, spec, scored = clouds(60), CONFIG.datasets[0], []
    folds = make_folds(data.target, CONFIG.resampling, 0)
    for model in CONFIG.models:
        recipe = Recipe.of(CONFIG, spec, model)
        fits, parts = zip(*(fit_and_test(recipe, data, split) for split in folds), strict=True)
        if model.name == "broken":
            fits, parts = [Fit(0, split.fold, failure="It <b>broke</b>") for split in folds], []
        scored.append(score_model(model.name, fits, parts, data, folds, None, 0))
    result = judge(data, folds, scored, [], Criteria.of(CONFIG, spec))
    return result, scored


def contents_of(compared, in_python):
    result, scored = compared
    panels = [
        draw_dataset(result, scored, PanelSettings.of(CONFIG), part, in_python)
        for part in drawn_parts(CONFIG.datasets[0])
    ]
    finals = [FinalModel("table", HOSTILE)]
    return Contents(
        CONFIG,
        "seed: 0",
        {"samefold": "1", "scikit-learn": "2"},
        [result],
        finals,
        panels,
        (),
        in_python,
    )


@pytest.fixture(scope="module")
def contents(compared):
    return contents_of(compared, in_python=False)


def test_in_python_nothing_names_a_command_or_a_file(compared, contents):
    def texts(contents):
        page = re.sub(r"(?s)<script>.*</script>", "", render_page(contents))
        return page, plain_summary(contents.results, CONFIG, contents.in_python)

    outside = r"samefold (run|predict)|reports/"
    in_python = [
        *texts(contents_of(compared, in_python=True)),
        notebook_summary(*contents.results, CONFIG, (), ()),
    ]
    assert all(re.search(outside, text) for text in texts(contents))
    assert not any(re.search(outside, text) for text in in_python)
    assert "results.model.predict(rows)" in in_python[0]
    assert "results.tables[&#34;thresholds&#34;]" in in_python[0]
    assert "<pre></pre>" not in render_page(replace(contents, config_text=""))


def test_a_variables_label_stands_under_its_name_as_text(contents):
    [result] = contents.results
    first, *others = result.summary.columns
    column = replace(first, label="Age <at> entry")
    labelled = replace(result, summary=replace(result.summary, columns=(column, *others)))
    page = render_page(replace(contents, results=[labelled]))
    assert f">{column.name} <small>Age &lt;at&gt; entry</small>" in page


def test_a_notebooks_settings_neither_reach_a_figure_nor_are_changed(compared, contents):
    with mpl.rc_context({"axes.facecolor": "black", "font.size": 30, "savefig.bbox": "tight"}):
        # Read as a plain dict: the usual way would choose a backend.
        before, open_figures = list(dict.items(mpl.rcParams)), plt.get_fignums()
        panel = draw_dataset(*compared, PanelSettings.of(CONFIG), "models", False)
        assert list(dict.items(mpl.rcParams)) == before
        assert plt.get_fignums() == open_figures
    assert panel in contents.panels and list(figures_in(panel))


def test_the_notebooks_cell_says_what_the_plain_summary_says(compared, tab):
    result = compared[0]
    fragment = notebook_summary(result, CONFIG, (), ())
    tab.set_content(f'<body style="background: black; color: rgb(1, 2, 3)">{fragment}</body>')
    plain = plain_summary([result], CONFIG, in_python=True)
    assert headline(result.verdict) in tab.locator("p").first.inner_text()
    assert "It <b>broke</b>" in tab.locator("p", has_text="Warning. Failed fits").inner_text()
    rows = [row.split() for row in tab.locator("tr").all_inner_texts()]
    assert rows == [line.split() for line in plain.splitlines() if line.startswith("  ")]
    assert tab.locator("td").nth(1).inner_text() == HOSTILE
    assert tab.locator("body").locator("script, style, img, b").count() == 0
    colours = tab.locator("p, th, td").evaluate_all(
        "all => all.map(e => getComputedStyle(e).color)"
    )
    assert set(colours) == {"rgb(1, 2, 3)"}


def test_the_commands_follow_results_that_were_moved(contents, tab, tmp_path):
    html = render_page(contents)
    for folder in ("reports", "reports/earlier/2030-01-02T03-04-05", "reports/earlier/it's $& é"):
        (tmp_path / folder).mkdir(parents=True)
        (page := tmp_path / folder / "index.html").write_text(html, encoding="utf-8")
        tab.goto(page.as_uri())
        is_earlier, shown = "earlier" in folder, tab.locator("code, pre").all_text_contents()
        config = ["--configfile", f"{folder}/config.yaml"]
        predict = ["predict", "new_rows.csv", "--model", f"{folder}/models/table.skops"]
        assert [shlex.split(text)[1:] for text in shown if text.startswith("samefold ")] == [
            predict,
            ["run", *config * is_earlier, "--retry"],
            [*predict, "--coverage", "0.9"],
            predict,
            ["run", *config],
        ]
        paths = [text.removeprefix(f"{folder}/") for text in shown if text.startswith("reports/")]
        assert set(paths) >= {"tables/metrics.csv", "tables/", "figures/"}
        assert all(path.startswith(("tables/", "figures/")) for path in paths)
        assert tab.get_by_text("These are earlier results").is_visible() == is_earlier
    assert tab.problems == []
