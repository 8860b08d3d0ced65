"""The Word file and the checklist, against the stored tables and the page."""

from io import BytesIO

import docx
import lxml.html
import numpy as np
import pandas as pd
import pytest

import samefold
from samefold.drawing.blocks import Cell, Table
from samefold.messages import UserError
from samefold.report.checklist import FINISHED, ITEMS
from samefold.report.word import WIDTH, Numbered, Text, word_file

ODD = "<w:b/> & {x} `a`"
QUICK = {
    "target": "outcome",
    "resampling": {"folds": 3, "repeats": 1},
    "tuning": {"folds": 2},
    "progress": False,
}


def patients(seed, rows=160):
    random = np.random.default_rng(seed)
    died = random.random(rows) < 0.4
    age, marker = (random.normal(size=rows) + shift * died for shift in (0.8, 1.5))
    columns = {"age": age, ODD: marker, "sex": random.choice(["f", "m"], rows)}
    return pd.DataFrame(columns).assign(outcome=np.where(died, "died", "alive"))


class Paper:
    def __init__(self, results, folder):
        self.results, self.file = results, results.manuscript(folder / "paper.docx")
        self.document = docx.Document(self.file)
        self.page = lxml.html.parse(results.report(folder / "paper.html")).getroot()
        paragraphs = self.document.paragraphs
        self.captions = [item.text for item in paragraphs if item.style.name == "Caption"]
        self.tables = {
            caption.partition(". ")[2]: [[cell.text for cell in row.cells] for row in table.rows]
            for caption, table in zip(self.captions, self.document.tables, strict=True)
        }

    def checklist(self):
        rows = self.page.get_element_by_id("data-1-checklist").findall(".//tbody/tr")
        return [[cell.text_content() for cell in row] for row in rows]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    results = samefold.compare(
        patients(0),
        models=[
            "logistic_regression",
            {"name": "clinical", "kind": "gaussian_nb", "features": ["age"]},
        ],
        final_model="clinical",
        subgroups=["sex"],
        external=[patients(1)],
        studies=["explain"],
        cores=1,
        **QUICK,
    )
    return Paper(results, tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Three classes, and a column that gives them away."""
    table = patients(0, 90).assign(outcome=["a", "b", "c"] * 30, copy=["x", "y", "z"] * 30)
    results = samefold.compare(table, models=["gaussian_nb"], cores=1, **QUICK)
    return Paper(results, tmp_path_factory.mktemp("bare"))


def test_the_tables_that_apply_are_numbered_in_turn(full, bare):
    always = ["Characteristics by class", "Flow of rows", "Performance of the models"]
    assert list(bare.tables) == [
        *always,
        "Calibration of Gaussian naive Bayes",
        "TRIPOD+AI checklist",
    ]
    assert list(full.tables) == [
        always[0],
        "Characteristics of the development table and the cohorts",
        always[1],
        "Sample size",
        always[2],
        "Calibration",
        "Net benefit",
        "Added value: paired differences between models",
        "The predictors of each model",
        "Performance of clinical in subgroups",
        "Internal and external validation of the final model",
        "Cohort 'external': size and classes",
        "Cohort 'external': performance of the models",
        "Cohort 'external': paired differences between models",
        "Cohort 'external': performance of clinical in subgroups",
        "Columns of 'external', against the development table",
        "Odds ratios for the predictors of Logistic regression",
        "TRIPOD+AI checklist",
    ]
    assert [text.split(".")[0] for text in full.captions] == [f"Table {n}" for n in range(1, 19)]
    assert len(full.document.element.xpath("//w:tr[1]/w:trPr/w:tblHeader")) == 18


def test_every_row_and_the_methods_are_those_of_the_page(full):
    def words(cells):
        return " ".join(cells).split()

    in_page = [words(cell.text_content() for cell in row) for row in full.page.iter("tr")]
    for title, rows in full.tables.items():
        if title not in ("Performance of the models", "TRIPOD+AI checklist"):
            assert [row for row in rows if words(row) not in in_page] == []
    [methods] = full.page.get_element_by_id("data-1-methods").findall("p")
    paragraphs = [item.text for item in full.document.paragraphs]
    assert methods.text_content() in paragraphs
    assert not any("results.tables" in text for text in paragraphs)


def test_the_performance_and_the_results_are_the_stored_numbers(full):
    metrics = full.results.tables["metrics"].query("model == 'clinical' and `class`.isna()")
    overall = metrics.dropna(subset="ci_low").set_index("metric")
    header, *rows = full.tables["Performance of the models"]
    shown = dict(zip(header, next(row for row in rows if row[0] == "clinical"), strict=True))
    for title, metric in {"AUC": "auc", "Sensitivity": "tpr", "Specificity": "tnr"}.items():
        item = overall.loc[metric]
        assert shown[title] == f"{item.value:.3f}\n{item.ci_low:.3f} to {item.ci_high:.3f}"
    [final] = full.results.tables["verdict"].query("model == 'clinical'").itertuples()
    [results] = [item.text for item in full.document.paragraphs if "analysis used" in item.text]
    assert f"the final model, clinical: {final.expected_value:.3f}" in results
    assert "On the cohort 'external'" in results


def test_a_warning_reaches_whoever_has_only_the_manuscript(bare):
    bullets = [item.text for item in bare.document.paragraphs if item.style.name == "List Bullet"]
    assert bullets[0].startswith("Leak of the outcome") and "'copy'" in bullets[0]


def test_the_checklist_has_the_statements_items():
    letters = {3: 3, 5: 2, 6: 3, 8: 3, 9: 3, 12: 7, 18: 6, 20: 3, 23: 2, 27: 3}
    published = [
        f"{n}{end}" for n in range(1, 28) for end in "abcdefg"[: letters.get(n, 0)] or [""]
    ]
    assert list(dict.fromkeys(item.number for item in ITEMS)) == published


def test_each_link_of_the_checklist_has_its_anchor(full, bare):
    answered = sum(bool(item.part) for item in ITEMS if not item.roles)
    for paper in (full, bare):
        links = paper.page.get_element_by_id("data-1-checklist").xpath(".//td/a[not(@class)]/@href")
        assert {link.removeprefix("#") for link in links} <= set(paper.page.xpath("//@id"))
        absent = [row for row in paper.checklist() if row[2] == "Not in this run"]
        assert len(links) + len(absent) == answered
        assert ([row[0] for row in absent] == ["12d", "23b"]) == (
            paper is full
        )  # It has no centres.


def test_an_absent_part_names_what_adds_it(bare):
    needs = {row[1]: row[3] for row in bare.checklist() if row[2] == "Not in this run"}
    assert "under subgroups" in needs["Performance with intervals: in key subgroups"]
    assert "under external" in needs["Performance with intervals: on external data"]
    assert "two classes" in needs["Performance with intervals: clinical utility"]
    assert "studies: [explain]" in needs["A regression's coefficients and intercept"]


def test_the_manuscripts_checklist_points_to_its_own_tables(full):
    where = {row[1]: row[2] for row in full.tables["TRIPOD+AI checklist"]}
    assert f"{where['Performance with intervals: calibration']}. Calibration" in full.captions
    assert f"{where['Who was left out and who was analysed']}. Flow of rows" in full.captions
    assert where["Performance with intervals: on external data"] == "Tables 11 to 16"


def test_any_text_stays_text_and_a_wide_table_fits_the_page():
    names = [ODD, "a\x00b\x0bc\uffff", "x" * 500, "Größe 体重", *map(str, range(12))]
    table = Table(names, [[Cell(name, name) for name in names]], f"`select` of '{ODD}'")
    document = docx.Document(BytesIO(word_file(ODD, [Text("]]>"), Numbered(1, ODD, table)])))
    [written] = document.tables
    assert [cell.text for cell in written.rows[0].cells] == [ODD, "a b c ", *names[2:]]
    assert document.paragraphs[-1].text == f"select of '{ODD}'"
    assert sum(column.width.twips for column in written.columns) <= WIDTH


def test_an_edited_manuscript_is_not_replaced(bare, tmp_path):
    file = bare.results.manuscript(tmp_path / "paper.docx")
    assert bare.results.manuscript(file) == file
    document = docx.Document(file)
    document.add_paragraph("My discussion")
    document.save(file)
    with pytest.raises(UserError, match="is not a manuscript as samefold wrote it"):
        bare.results.manuscript(file)
    assert docx.Document(file).paragraphs[-1].text == "My discussion"
    bare.results.manuscript(file, overwrite=True)
    assert docx.Document(file).paragraphs[-1].text != "My discussion"


def test_where_every_fit_fails_no_setting_is_blamed(tmp_path):
    failing = {"kind": "gaussian_nb", "params": {"priors": [0.2, 0.3, 0.5]}}
    results = samefold.compare(patients(0, 40), models=[failing], subgroups="sex", cores=1, **QUICK)
    *_, checklist = docx.Document(results.manuscript(tmp_path / "paper.docx")).tables
    rows = [[cell.text for cell in row.cells] for row in checklist.rows]
    assert {row[3] for row in rows if row[2] == "Not in this run"} == {FINISHED}
