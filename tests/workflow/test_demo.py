"""The default config, with fewer folds and fewer points in its studies."""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from playwright.sync_api import expect
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from projects import ROOT, Project
from samefold.config import Config
from samefold.config.efforts import TEXTBOOK
from samefold.evaluation.results import titles_of
from samefold.studies.catalogue import STUDIES

KINDS = [*TEXTBOOK, "baseline"]
DATASETS = ("moons", "circles", "iris")
BRIEFLY = [
    *("--config", "strengths={repeats: 2}", "timing={rows: [100, 300]}"),
    *("learning={sizes: 2, folds: 2}", "complexity={folds: 2}", "explain={folds: 2, shuffles: 1}"),
    *("resampling={folds: 3}", "tuning={folds: 2}"),
]
PROMISED_COLUMNS = {
    "predictions": "dataset model repeat fold row actual predicted",
    "metrics": "dataset model metric class value ci_low ci_high note",
    "folds": "dataset model repeat fold metric value",
    "confusion": "dataset model actual predicted count",
    "failures": "dataset model repeat fold reason",
    "columns": "dataset column role missing note",
    "checks": "dataset check status column message",
    "verdict": "dataset model rank tied_with_best p_value",
    "strengths": "model property value rating textbook",
}
PROMISED_METRICS = """accuracy balanced_accuracy tpr tnr fpr fnr ppv npv fdr for f1 mcc auc
average_precision log_loss brier train_accuracy fit_seconds predict_seconds tpr_macro tpr_micro"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("demo"))
    # Plain Snakemake polls its many waiting jobs all the while. It does the second run.
    project.samefold("run", "--configfile", ROOT / "config/config.yaml", "--cores", 2, *BRIEFLY)
    return project


@pytest.mark.parametrize("name", PROMISED_COLUMNS)
def test_each_table_has_its_columns_in_both_formats(demo, name):
    table = demo.table(name)
    assert set(PROMISED_COLUMNS[name].split()) <= set(table.columns)
    text = pd.read_csv(demo / f"reports/tables/{name}.csv")
    assert (list(text.columns), len(text)) == (list(table.columns), len(table))


def test_every_kind_runs_converges_and_gets_every_metric(demo):
    assert demo.table("failures").empty
    assert not demo.written("data/derived/**/*.failed")
    checks = demo.table("checks").set_index("check")["status"]
    assert "warning" not in set(checks[["convergence", "identifier", "ungrouped", "no_signal"]])
    for metric in PROMISED_METRICS.split():
        assert set(demo.overall(metric).index) == {(d, kind) for d in DATASETS for kind in KINDS}
    absent = demo.table("metrics").query("value.isna()")
    assert len(absent) and absent["note"].notna().all()


def test_all_models_meet_the_same_folds(demo):
    rows = demo.table("predictions").groupby(["dataset", "row"])
    assert (rows["fold"].nunique() == 1).all()
    assert (rows.size() == len(KINDS)).all()


def test_predictions_are_those_of_scikit_learn_on_the_same_folds(demo):
    ours = demo.table("predictions").query("dataset == 'iris' and model == 'random_forest'")
    ours, iris = ours.sort_values("row"), load_iris()
    forest = RandomForestClassifier(criterion="entropy", random_state=0)
    folds = PredefinedSplit(ours["fold"])
    theirs = cross_val_predict(forest, iris.data, iris.target, cv=folds, method="predict_proba")
    assert list(ours["actual"]) == list(iris.target_names[iris.target])
    np.testing.assert_allclose(ours[[f"score_{name}" for name in iris.target_names]], theirs, 1e-6)


def test_metrics_follow_from_the_stored_predictions(demo):
    accuracy, area = demo.overall("balanced_accuracy"), demo.overall("auc")
    for key, rows in demo.table("predictions").groupby(["dataset", "model"]):
        expected = metrics.balanced_accuracy_score(rows["actual"], rows["predicted"])
        assert accuracy[key] == pytest.approx(expected)
        if key[0] != "iris":
            folds = [fold for _, fold in rows.groupby("fold")]
            areas = [metrics.roc_auc_score(f["actual"] == "1", f["score_1"]) for f in folds]
            assert area[key] == pytest.approx(np.mean(areas))


def test_a_second_run_does_nothing(demo):
    before = demo.written("reports/**/*") | demo.written("mlflow.db")
    assert "Nothing to be done" in demo.snakemake(*BRIEFLY)
    assert demo.written("reports/**/*") | demo.written("mlflow.db") == before


def test_the_report_works_offline_and_fits_a_phone(demo, tab):
    page = demo / "reports/index.html"
    assert page.stat().st_size < 4_800_000
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(page.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(item => item.open = true)")
    broken = tab.evaluate(
        """Promise.all([...document.images].map(image => {
            image.loading = 'eager';
            return image.decode().then(() => image.alt ? null : 'no alt', () => image.alt);
        }))"""
    )
    assert len(broken) > 100 and set(broken) == {None}
    assert tab.problems == []
    assert {url for url in tab.requests_made if not url.startswith("data:")} <= {page.as_uri()}
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    headings = tab.locator("h2, h3").all_inner_texts()
    assert {*DATASETS, *(study.title for study in STUDIES.values())} <= set(headings)
    ids = tab.locator("[id]").evaluate_all("all => all.map(item => '#' + item.id)")
    links = tab.locator("a").evaluate_all("all => all.map(link => link.getAttribute('href'))")
    assert len(set(ids)) == len(ids) and set(links) - set(ids) == {"manuscript.docx"}
    shown = tab.locator("img").evaluate_all("all => all.map(image => image.getAttribute('src'))")
    files = [path.read_text() for path in demo.written("reports/figures/*.svg")]
    assert set(map(elements_of, files)) == {elements_of(unquote(uri)) for uri in shown}


def elements_of(svg):
    return "".join(svg[svg.index("<svg") :].split())


def opened(demo, tab, anchor=""):
    tab.goto(f"{(demo / 'reports/index.html').as_uri()}#{anchor}")
    return tab


SLIDERS = {
    "k": "k, with Euclidean distance",
    "C": "C of the linear SVM",
    "depth": "The tree's depth",
    "trees": "The number of trees",
    "layers": "Hidden layers",
}
SHOWN = """stepper => [
    ...["output", ".train", ".test"].map(part => stepper.querySelector(part).innerText),
    ...stepper.querySelector(".pane").getAttribute("viewBox").split(" ", 2).map(Number),
]"""


def test_a_slider_shows_each_stored_surface_with_its_scores(demo, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    figures = opened(demo, tab, "sweeps").locator("#sweeps figure")
    for sweep, title in SLIDERS.items():
        figure = figures.filter(has_text=f"{title}: four clouds")
        stepper = figure.locator(".stepper").element_handle()
        rows = demo.table("sweeps").query("sweep == @sweep and dataset == 'four clouds'")
        svg = (demo / f"reports/figures/sweep_{sweep}_4_classes.svg").read_text()
        corners = re.findall(r'<image [^>]* x="([\d.]+)" y="([\d.]+)"', svg)
        assert len(corners) >= 4 and stepper.bounding_box()["height"] < 700
        figure.locator("input").focus()
        for row, corner in zip(rows.itertuples(), corners, strict=True):
            scores = f"{row.train:.3f}", f"{row.test:.3f}"
            assert stepper.evaluate(SHOWN) == [row.setting, *scores, *map(float, corner)]
            tab.keyboard.press("ArrowRight")
    assert not figure.locator("img").is_visible()
    figure.get_by_text("Show all").click()
    assert tab.locator("dialog img").is_visible() and tab.problems == []


def test_the_tour_leads_from_stop_to_stop_and_quotes_the_tables(demo, tab):
    opened(demo, tab).locator("#tour summary").first.click()
    texts = {}
    for stop in ("surface", "fit", "folds", "ranking"):
        expect(body := tab.locator(f"#tour-{stop}")).to_be_in_viewport()
        texts[stop] = body.inner_text()
        body.get_by_role("link", name="Next: " if stop != "ranking" else "Would more").click()
    expect(tab.locator("#learning")).to_be_in_viewport()

    depths = demo.table("sweeps").query("sweep == 'depth' and dataset == 'two moons'")
    first, best, last = (depths.iloc[at] for at in (0, depths["test"].argmax(), -1))
    assert f"highest with '{best['setting']}', at {best['test']:.3f}" in texts["fit"]
    assert f"underfits: it gets only {first['train']:.3f}" in texts["fit"]
    assert f"the test accuracy falls to {last['test']:.3f}" in texts["fit"]
    verdict = demo.table("verdict").query("dataset == 'moons'").sort_values("rank")
    folds = demo.table("folds").query("dataset == 'moons' and metric == 'auc'")
    own = folds[folds["model"] == verdict["model"].iloc[0]]["value"]
    assert f"runs from {own.min():.3f} to {own.max():.3f}" in texts["folds"]
    assert f"the highest AUC, {verdict['value'].iloc[0]:.3f}" in texts["ranking"]
    assert f"{verdict['tied_with_best'].sum() - 1} other models are tied" in texts["ranking"]


def test_in_full_leads_to_each_ranking_and_no_caption_has_a_config_key(demo, tab):
    links = opened(demo, tab).locator("#overview-ranking .more a")
    assert [link.get_attribute("href") for link in links.all()] == [
        f"#data-{number}-ranking" for number in (1, 2, 3)
    ]
    code = tab.locator(":is(figcaption, .caption, #studies p) code").all_text_contents()
    assert [text for text in code if not text.startswith("reports/")] == []
    odds = tab.locator("#explain table", has_text="virginica").locator("td").all_text_contents()
    assert odds and "–" not in odds


MARK = """() => [...document.querySelectorAll("summary, h4")].flatMap((heading, at) => {
    let next = heading.nextElementSibling;
    if (next?.matches(".body")) next = next.querySelector(":scope > :not(.permalink)");
    while (next?.matches("p, h4, .facts")) next = next.nextElementSibling;
    const title = next?.matches("figure, .gallery") && next.querySelector(".title");
    if (!title || next.closest(".switch > :not(:checked) + label + .option")) return [];
    heading.append(` QH${at}Q`);
    title.append(` QF${at}Q`);
    return [at];
})"""


def test_on_paper_a_heading_stays_with_its_figure_and_a_sweep_shows_its_panels(demo, chromium_tab):
    marked = opened(demo, chromium_tab).evaluate(MARK)
    with pypdfium2.PdfDocument(chromium_tab.pdf(format="A4")) as paper:
        pages = [page.get_textpage().get_text_range() for page in paper]
    found = {mark: at for at, text in enumerate(pages) for mark in re.findall(r"Q[HF]\d+Q", text)}
    assert len(marked) > 30
    assert [at for at in marked if found[f"QH{at}Q"] != found[f"QF{at}Q"]] == []
    assert any("k = 1" in text and "k = 100" in text for text in pages)
    assert not any("Show all" in text for text in pages)


def test_the_first_screen_decides_and_the_overview_is_short(demo, tab):
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto((demo / "reports/index.html").as_uri())
    chosen = demo.table("verdict").query("recommended").set_index("dataset")
    titles = titles_of(Config().models)
    for name, card in zip(DATASETS, tab.locator(".answer").all(), strict=True):
        text, box = card.inner_text(), card.bounding_box()
        assert f"Use {titles[chosen['model'][name]]}: " in text and f"{name}.skops" in text
        assert f"{chosen['expected_value'][name]:.3f}" in text
        assert box["y"] + box["height"] <= 800
    studies = [STUDIES[name].title for name in ("surfaces", "timing", "strengths")]
    assert tab.locator("#overview h3").all_inner_texts() == ["Ranking", *studies]
    assert tab.locator("#overview").bounding_box()["height"] < 5 * 800
    assert tab.locator("details[open]").count() == 0


def test_mlflow_has_a_run_per_model_and_one_per_fold_inside_it(demo):
    runs = demo.runs()
    parents = runs[runs["parent"].isna()].set_index("name")["id"]
    assert sorted(parents.index) == sorted(f"{d} / {kind}" for d in DATASETS for kind in KINDS)
    assert runs["parent"].value_counts().to_dict() == dict.fromkeys(parents, 3)
    assert set(runs["status"]) == {"FINISHED"}
    run = parents["iris / knn"]
    assert demo.logged("metrics", run)["accuracy"] == round(
        demo.overall("accuracy")["iris", "knn"], 4
    )
    expected = demo.table("verdict").set_index(["dataset", "model"])["expected_value"]
    assert demo.logged("metrics", run)["auc_expected"] == round(expected["iris", "knn"], 4)
    names = {path.name.partition(".")[0] for path in demo.written("mlruns/**/*.skops")}
    assert names == set(DATASETS)
    assert {"data_digest", "seed", "version.scikit-learn"} <= set(demo.logged("params", run))
    studied = demo.runs(experiment="samefold studies")["name"].str.partition(" / ")[0]
    assert set(studied) >= set(STUDIES) - {"surfaces"}
