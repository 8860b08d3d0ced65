"""Prose keeps long labels and column names whole, and a figure that shortens them has a key."""

import html
import re
from urllib.parse import unquote

import docx
import pytest

import samefold
from projects import LOGISTIC, patients, unlinked

STEM = "Discharged from the ward to {} after the review by the attending consultant"
LABELS = {
    "ill": STEM.format("the hospital's own rehabilitation unit"),
    "well": STEM.format("the hospital's own care at home"),
}
COLUMN = "Serum marker in the first sample that was drawn {} the operation, in nanograms per litre"
COLUMNS = {"marker": COLUMN.format("before"), "age": COLUMN.format("after")}
NAMES = [*LABELS.values(), *COLUMNS.values()]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    table = patients().replace(LABELS).rename(columns=COLUMNS)[[*COLUMNS.values(), "outcome"]]
    table[COLUMNS["marker"]] += 20 * (table["outcome"] == LABELS["ill"])  # A warning names it.
    settings = {"studies": ["surfaces", "explain"], "resampling": {"folds": 2}, "cores": 1}
    models = [{"kind": "decision_tree", "calibrate": False}, LOGISTIC]
    results = samefold.compare(table, target="outcome", models=models, progress=False, **settings)
    folder = tmp_path_factory.mktemp("names")
    page = unlinked(results.report(folder / "page.html"))
    return results, page, docx.Document(results.manuscript(folder / "paper.docx"))


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup.replace("<wbr>", ""))).split())


def test_prose_cuts_no_name(written):
    results, page, manuscript = written
    body = re.sub(r"(?s)<(script|style).*?</\1>", "", page)
    paper = " ".join(paragraph.text for paragraph in manuscript.paragraphs)
    for text in (results.summary, words(body), paper):
        for name in NAMES:
            assert text.count(name[:20]) == sum(text.count(n) for n in NAMES if n[:20] == name[:20])
    assert COLUMNS["marker"] in results.summary.partition("Warning")[2]
    assert all(label in paper for label in LABELS.values())


def test_every_shortened_label_is_in_its_figures_key(written):
    figures = re.findall(r"data:image/svg\+xml,([^\"]+)", written[1])
    keyed = 0
    for svg in map(unquote, figures):
        drawn, _, key = words(svg).partition(" = ")
        assert ("…" in drawn) == any(name in key for name in NAMES)
        for name in NAMES:
            keyed += f"= {name}" in f"= {key}"
    assert keyed >= 3 * 2 + 4  # Each confusion matrix has both classes, and the plane all names.
