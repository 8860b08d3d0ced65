"""The page of a clinical comparison, as its reader meets it in a browser."""

import hashlib

import docx
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import samefold
from projects import Project, patients
from samefold.engine.results_folder import ResultsFolder


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("clinic"))
    patients(150).to_csv(project / "clinic.csv", index=False)
    project.configure(
        datasets=[{"path": "clinic.csv", "target": "outcome"}],
        models=[{"kind": "logistic_regression", "tune": {"C": [0.01, 1]}}, "gaussian_nb"],
        operating_point={"sensitivity": 0.9},
        tuning={"folds": 2},
        metric="log_loss",
        tracking=True,
    ).snakemake()
    return project


@pytest.fixture
def page(clinic, tab):
    tab.goto((clinic / "reports/index.html").as_uri())
    yield tab
    assert tab.problems == []


def rows_of(clinic, model):
    return clinic.table("predictions").query(f"model == '{model}'")


def test_the_sentence_and_the_table_agree_where_lower_is_better(clinic, page):
    best = clinic.overall("log_loss")["clinic"].idxmin()
    title = {"logistic_regression": "Logistic regression", "gaussian_nb": "Gaussian naive Bayes"}
    assert (
        f"{title[best]} has the lowest log loss" in page.locator("#data-1-ranking").text_content()
    )
    assert page.locator("#overview td").first.inner_text().startswith(f"1. {title[best]}")
    assert clinic.table("verdict").query("rank == 1")["model"].item() == best


def test_the_operating_point_is_scored_on_the_test_rows(clinic, page):
    rows = rows_of(clinic, "gaussian_nb")
    table = page.locator("#data-1-operating-point table")
    cells = table.locator("tr", has_text="Gaussian").locator("td").all_text_contents()
    for cell, label in zip(cells[1:3], ["ill", "well"], strict=True):
        recall = recall_score(rows["actual"], rows["predicted"], pos_label=label)
        assert cell.startswith(f"{recall:.3f}")


def test_the_values_chosen_in_each_fold_are_in_the_page_and_in_mlflow(clinic, page):
    chosen = clinic.table("tuning").query("parameter == 'C'")["value"].tolist()
    table = page.locator("table", has_text="Logistic regression, in fold")
    assert table.locator("td:nth-child(2)").all_text_contents() == chosen
    runs = clinic.runs()
    parent = runs.set_index("name")["id"]["clinic / logistic_regression"]
    folds = runs[runs["parent"] == parent].sort_values("name")["id"]
    assert [clinic.logged("params", run)["chosen.C"] for run in folds] == chosen


def test_the_methods_paragraph_says_what_was_done(clinic, page):
    short = page.locator("#data-1-methods").text_content()
    assert all(fact in short for fact in ("150 rows", "'outcome'", "3-fold", "at least 0.9"))
    text = page.locator("#data-1-supplement").text_content()
    digest = hashlib.sha256((clinic / "clinic.csv").read_bytes()).hexdigest()
    facts = ("150 rows", "'ill' (50)", "3-fold", "one-hot", "[0.01, 1]", "at least 0.9", digest)
    assert [fact for fact in (*facts, f"pandas {pd.__version__}") if fact not in text] == []


def test_the_page_links_to_a_manuscript_that_python_can_copy(clinic, page, tmp_path):
    link = page.get_by_role("link", name="Manuscript for Word").get_attribute("href")
    assert ResultsFolder(clinic / "reports").manifest().files[link].stage == "report"
    copy = samefold.load_results(clinic / "reports").manuscript(tmp_path / "paper.docx")
    written, copied = (docx.Document(file) for file in (clinic / "reports" / link, copy))
    assert copied.element.xml == written.element.xml
    assert "Table 1. Characteristics by class" in [item.text for item in written.paragraphs]
