"""`samefold ui` in a real browser."""

import re
import signal
from pathlib import Path

from playwright.sync_api import expect

from projects import SAMEFOLD, Project
from tracked import client, compared, log


def names_in(tab):
    """From the top. The grid keeps its rows in any order."""
    links = tab.locator(".ag-row").get_by_role("link", name="a.b / ").all()
    return [link.inner_text() for link in sorted(links, key=lambda link: link.bounding_box()["y"])]


def test_the_latest_comparison_is_a_leaderboard_that_leads_to_folds_and_earlier_ones(chromium_tab):
    tab = chromium_tab
    expect.set_options(timeout=120_000)
    log(compared(folds=10))
    log(results := compared(1, folds=10))
    client().rename_experiment("1", "My study")
    verdict = results.tables["verdict"].sort_values("rank")
    scores = results.tables["folds"].query("model == 'knn' and metric == 'auc'")["value"]
    with Project(Path.cwd()).start([*SAMEFOLD, "ui", "--no-browser"]) as server:
        try:
            lines = (re.search(r"http://127\.0\.0\.1\S+", line) for line in server.stdout)
            tab.goto(next(filter(None, lines))[0])
            expect(tab.get_by_text("3 matching runs")).to_be_visible()
            expect(
                tab.get_by_text(f"{verdict['value'].iloc[0]:.4g}", exact=True).first
            ).to_be_in_viewport()
            assert names_in(tab) == [f"a.b / {model}" for model in verdict["model"]]

            tab.get_by_role("button", name="Latest comparison").click()
            tab.get_by_text("Comparison 1, ").click()
            tab.get_by_role("link", name="a.b / knn (comparison 1)").wait_for()
            tab.go_back()
            tab.get_by_role("link", name="a.b / knn", exact=True).click()
            each = " · ".join(f"{score:.3f}" for score in scores)
            expect(tab.get_by_text(f"Each fold's AUC: {each}")).to_be_in_viewport()
            expect(tab.get_by_role("link", name="a.b / knn / fold")).to_have_count(10)
            # The sidebar of model training, and no panel of a chat.
            expect(tab.get_by_role("link", name="Model registry")).to_be_visible()
            expect(tab.get_by_text("Ask questions about")).to_have_count(0)

            its_folds = tab.get_by_role("link", name="Its folds as runs").evaluate("a => a.href")
            tab.get_by_role("link", name="Runs", exact=True).first.click()
            expect(tab.get_by_text("#1, recommended")).to_be_in_viewport()
            assert names_in(tab) == [f"a.b / {model}" for model in verdict["model"]]

            tab.goto(its_folds)
            expect(tab.get_by_text("10 matching runs")).to_be_visible()
            expect(tab.get_by_role("gridcell", name=f"{scores.min():g}"[:4]).first).to_be_visible()
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
