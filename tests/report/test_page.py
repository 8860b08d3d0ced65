"""The page in a browser: its sentences against the tables, and the ways around it."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, precision_score, recall_score

import samefold
from samefold.config import Config
from samefold.drawing.blocks import Chart, Line
from samefold.evaluation.results import titles_of
from samefold.report import charts

MODELS = [
    "logistic_regression",
    {"name": "clinical", "kind": "logistic_regression", "features": ["age"]},
    {"name": "old_score", "score": "risk"},
    {"kind": "knn", "params": {"n_neighbors": 3}},
    {"name": "gaussian_naive_bayes_on_every_column_that_the_registry_has", "kind": "gaussian_nb"},
]
TITLES = titles_of(Config(models=MODELS).models)
ROWS, TESTED = 400, 150


def cohort(seed=0):
    """Far fewer die among the test rows, so a count of the whole table stands out."""
    random = np.random.default_rng(seed)
    is_tested = np.arange(ROWS) < TESTED
    died = random.random(ROWS) < np.where(is_tested, 0.2, 0.45)
    age, marker = (random.normal(size=ROWS) + shift * died for shift in (0.8, 2))
    columns = {"age": age, "marker": marker, "risk": 1 / (1 + np.exp(-age))}
    split, outcome = np.where(is_tested, "test", "train"), np.where(died, "died", "alive")
    return pd.DataFrame(columns).assign(split=split, outcome=outcome)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cohort(1).to_csv(other := tmp_path_factory.mktemp("cohort") / "other.csv", index=False)
    return samefold.compare(
        cohort(),
        target="outcome",
        models=MODELS,
        resampling={"method": "predefined", "column": "split"},
        tuning={"folds": 2},
        operating_point={"sensitivity": 0.8},
        external=[{"name": "abroad", "path": str(other)}],
        cores=1,
        progress=False,
    )


@pytest.fixture(scope="module")
def address(results, tmp_path_factory):
    return results.report(tmp_path_factory.mktemp("page") / "report.html").as_uri()


@pytest.fixture
def page(address, tab):
    tab.goto(address)
    yield tab
    assert tab.problems == []


def recommended(results):
    return results.tables["verdict"].query("recommended").iloc[0]


def options(page, results):
    """Each model's test rows and its part of the switch, once it is chosen."""
    page.get_by_role("link", name="Each model in turn", exact=True).click()
    section = page.locator("#data-1-models")
    for name, rows in results.tables["predictions"].groupby("model"):
        section.locator("label[for]", has_text=TITLES[name]).click()
        yield name, rows, section.locator(".option:visible")


def test_page_terminal_and_notebook_lead_with_the_same_decision(results, page):
    chosen, card = recommended(results), page.locator(".answer")
    headline = card.locator(".verdict").text_content()
    assert headline.startswith(f"Use {TITLES[chosen['model']]}: ")
    assert results.summary.splitlines()[0].endswith(headline)
    interval = f"95% interval {chosen['expected_low']:.3f} to {chosen['expected_high']:.3f}"
    shown = card.inner_text()
    assert card.bounding_box()["height"] < 600 and "results.model.predict(rows)" in shown
    external = results.tables["external"].query("metric == 'auc' and `class`.isna()")
    abroad = external.set_index("model")["value"][chosen["model"]]
    page.set_content(results._repr_html_())
    assert page.locator("p").first.inner_text().endswith(headline)
    for text in (shown, results.summary, page.locator("body").inner_text()):
        assert f"{chosen['expected_value']:.3f}" in text and interval in text
        assert re.search(f"'abroad' .* is {abroad:.3f} ", text)
        assert f"{TESTED} of the {ROWS} rows" in text


def test_the_switch_gives_each_models_own_numbers_on_the_tested_rows(results, page):
    checked = page.locator("#data-1-models input:checked")
    assert checked.get_attribute("value") == recommended(results)["model"]
    metrics = results.tables["metrics"].set_index(["model", "metric", "class"]).sort_index()
    expected = results.tables["verdict"].set_index("model")["expected_value"]
    for name, rows, option in options(page, results):
        in_step = page.locator("#data-1-calibration input:checked").get_attribute("value")
        assert in_step == name or name in ("baseline", "old_score")
        assert option.locator("dd").first.inner_text().startswith(f"{expected[name]:.3f}")
        cells = option.locator("tr", has_text="died").locator("td").all_text_contents()
        given = rows["actual"] == "died", rows["predicted"] == "died"
        low, high = metrics.loc[(name, "tpr", "died"), ["ci_low", "ci_high"]]
        sensitivity = f"{recall_score(*given):.3f} {low:.3f} to {high:.3f}"
        assert cells[1:3] == [f"{given[0].sum()}", sensitivity]
        right = (rows["actual"] == rows["predicted"]).sum()
        assert f"{right} of {TESTED} predictions are right" in option.inner_text()
        if name != "baseline":
            area = metrics.loc[(name, "auc", "died"), "value"]
            assert option.locator(".chart .key").inner_text() == f"died: AUC {area:.3f}"
            path = option.locator(".chart .frame path.line").get_attribute("d")
            assert area_under(path) == pytest.approx(area, abs=0.004)


def area_under(path):
    x, y = np.array(re.findall(r"(-?\d+) (-?\d+)", path), dtype=float).cumsum(axis=0).T
    return np.trapezoid(1 - y / charts.HEIGHT, x / charts.WIDTH)


def test_the_slider_opens_at_the_operating_point_and_counts_at_what_it_shows(results, page):
    def shown(slider):
        names, values = (slider.locator(part).all_inner_texts() for part in ("dt", "dd"))
        return dict(zip(names, values, strict=True))

    for name, rows, option in options(page, results):
        if name == "baseline":
            continue
        slider, died = option.locator(".slider"), rows["actual"] == "died"
        for place in (None, "7", "31"):
            if place:
                slider.locator("input").fill(place)
            called = rows["score_died"] >= float(slider.locator("output").inner_text())
            assert place or (called == (rows["predicted"] == "died")).all()
            numbers = shown(slider)
            names = ("True negatives", "False positives", "False negatives", "True positives")
            counts = confusion_matrix(died, called).ravel().tolist()
            assert [int(numbers[name]) for name in names] == counts
            assert numbers["PPV"] == f"{precision_score(died, called):.3f}"


def test_guessing_is_what_the_baseline_scores_on_the_test_rows(results, page):
    metrics = results.tables["metrics"].query("model == 'baseline' and `class`.isna()")
    value = metrics.set_index("metric")["value"]["average_precision"]
    assert abs(value - (cohort()["outcome"] == "died").mean()) > 0.1
    assert f"Guessing gives about {value:.3f}" in page.locator("#data-1-curves").text_content()


def test_the_overview_names_the_fastest_and_the_added_value(results, page):
    times = results.tables["metrics"].query("metric == 'fit_seconds'").set_index("model")["value"]
    fastest = TITLES[times.drop(["baseline", "old_score"]).idxmin()]
    speed = page.locator("#overview-speed")
    assert re.match(
        f"The fastest to fit (is|are) {fastest}|All models take",
        speed.locator("p").first.inner_text(),
    )
    assert speed.locator("td").first.inner_text() == fastest
    pair = results.tables["pairs"].set_index(["model", "other"]).loc["logistic_regression"]
    gap, low, high = pair.loc["clinical", ["difference", "ci_low", "ci_high"]]
    assert (
        f"Logistic regression is shown to be better than clinical: the difference in AUC is "
        f"{gap:.3f} (95% interval {low:.3f} to {high:.3f}). So adding 'marker' changes the AUC by "
        f"{gap:.3f}."
    ) in page.locator("#overview-data-1-added-value").inner_text()


# Playwright cannot switch off the scripts of a system's Firefox.
@pytest.mark.parametrize(
    ("name", "has_script"), [("chromium", True), ("chromium", False), ("firefox", True)]
)
def test_links_and_keys_reach_a_folded_section(address, browsers, name, has_script):
    with browsers(name).new_context(java_script_enabled=has_script) as context:
        page = context.new_page()
        page.goto(f"{address}#data-1-models")
        section = page.locator("#data-1-models")
        heading = page.locator("summary", has_text="Each model in turn").bounding_box()
        assert section.is_visible() and 0 <= heading["y"] < 100
        first = section.locator(".option:visible h4").inner_text()
        section.locator("input:checked").press("ArrowRight")
        assert section.locator(".option:visible h4").inner_text() != first
        assert section.locator(".enlarge:visible").count() == 2 * has_script
        assert not page.locator("#data-1-checks").is_visible()


@pytest.mark.parametrize("has_script", [True, False])
def test_paper_shows_everything_but_an_enlarged_figure(address, browsers, has_script):
    with browsers("chromium").new_context(java_script_enabled=has_script) as context:
        page = context.new_page()
        page.goto(f"{address}#data-1-models")
        if has_script:
            page.get_by_role("button", name="Enlarge: Confusion").click()
        page.emulate_media(media="print")
        assert not page.locator("dialog").is_visible()
        for part in ("nav a", ".body", ".option", "main img", "table"):
            assert page.locator(f"{part}:visible").count() == page.locator(part).count()


def test_an_enlarged_figure_has_its_key_and_keeps_the_keys_and_the_mouse(page):
    page.get_by_role("link", name="Each model in turn", exact=True).click()
    figure, dialog = page.locator("#data-1-models .chart:visible"), page.locator("dialog")
    button, address = figure.locator(".enlarge"), page.url
    button.press("Enter")
    small, large = (at.locator(".frame > svg").bounding_box()["width"] for at in (figure, dialog))
    assert large > 1.4 * small
    assert dialog.locator(".key").inner_text() == figure.locator(".key").inner_text()
    for key in ("Tab", "Tab", "Shift+Tab"):
        page.keyboard.press(key)
        expect(dialog.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()

    button.click()
    dialog.locator(".frame").click()
    expect(dialog).to_be_visible()
    beneath = page.locator("nav a", has_text="Curves").bounding_box()
    page.mouse.click(beneath["x"] + 20, beneath["y"] + 5)
    expect(dialog).to_be_hidden()
    assert page.url == address and not page.locator("#data-1-curves").is_visible()


def test_back_returns_to_the_answer_and_a_term_leads_to_its_meaning(page):
    for link, target in (
        (page.locator("nav").get_by_role("link", name="Calibration"), "#data-1-calibration"),
        (page.locator("#answer").get_by_role("link", name="AUC"), "#term-auc"),
    ):
        link.click()
        expect(page.locator(target)).to_be_in_viewport()
        expect(page.locator("#answer")).not_to_be_in_viewport()
        page.evaluate("history.back()")
        expect(page.locator("#answer .verdict")).to_be_in_viewport()
    assert "0.5 is guessing" in link.get_attribute("title")
    links = page.locator(".term").evaluate_all("all => all.map(link => link.hash.slice(1))")
    assert set(links) == set(page.locator(".glossary dt").evaluate_all("all => all.map(e => e.id)"))
    assert {"term-calibration-slope", "term-ppv"} <= set(links) and "term-censored" not in links


def test_a_link_keeps_the_chosen_model(page):
    page.get_by_role("link", name="Each model in turn", exact=True).click()
    page.locator("#data-1-models label[for]", has_text="clinical").click()
    copied = [page.evaluate("location.href")]
    copied.append(page.locator("#data-1-calibration > .permalink").evaluate("link => link.href"))
    page.locator("nav").get_by_role("link", name="Net benefit").click()
    page.wait_for_function("() => /-\\d+$/.test(location.hash)")
    copied.append(page.evaluate("location.href"))
    for address, part in zip(copied, ("models", "calibration", "net-benefit"), strict=True):
        page.goto("about:blank")
        page.goto(address)
        expect(page.locator(f"#data-1-{part} .option:visible h4")).to_have_text("clinical")


def test_the_first_screen_names_the_outcome_and_no_setting_shows_its_backticks(page):
    died = (cohort()["outcome"] == "died").sum()
    named = f"predict 'outcome': whether it is 'died' ({died} of {ROWS} rows) or 'alive'."
    assert named in page.locator("#answer").inner_text()
    assert "`" not in page.locator("main").text_content()
    assert page.locator("#data-1-checks td code").count() > 0


def test_on_a_phone_only_a_table_that_scrolls_says_so(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(item => item.open = true)")
    page.locator("#data-1-metrics .hint").first.wait_for()
    tables = page.locator(".scroll:visible").evaluate_all(
        "all => all.map(e => [e.scrollWidth > e.clientWidth + 1, !e.previousElementSibling.hidden])"
    )
    assert set(map(tuple, tables)) == {(True, True), (False, False)}
    assert not page.locator("#data-1-columns .hint").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_curve_of_many_points_stays_short():
    x = np.linspace(0, 1, 100_000)
    line = Line("", "red", x.tolist(), np.sqrt(x).tolist())
    path = charts.curve(Chart("", "", "", [line]), line)
    assert len(path) < 3000 and area_under(path) == pytest.approx(2 / 3, abs=0.002)


@pytest.mark.parametrize(
    ("limits", "texts"),
    [
        ((0, 1), "0 0.2 0.4 0.6 0.8 1"),
        ((-0.05, 0.31), "0 0.1 0.2 0.3"),
        ((0, 0.03), "0 0.01 0.02 0.03"),
    ],
)
def test_ticks_are_round_and_inside_the_frame(limits, texts):
    ticks = charts.ticks(limits, 100)
    assert [text for _, text in ticks] == texts.split()
    assert all(0 <= at <= 100 for at, _ in ticks)
