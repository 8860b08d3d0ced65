"""The page in Chromium, the workbook in LibreOffice and the manuscript, against `predict`."""

import math
import os
import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import samefold
from samefold.cli import main
from saved_models import compared, loans

pytestmark = pytest.mark.filterwarnings(
    "ignore:Column '.*' may be|.*training never saw|.*far outside"
)
SIX_DECIMALS = 5e-7
NAME = '=1+1 </script><img src=x onerror=alert(1)> "q"'
HOMES = {"rent": "=HYPERLINK(1)", "own": "<r>*</r>", "parents": "007"}


def untidy(rows=400, seed=0):
    """Ties, missing values, a missing code, two dates, and names that must stay text."""
    table, random = loans(rows, seed), np.random.default_rng(seed)
    begun = pd.Timestamp("2020") + pd.to_timedelta(random.integers(0, 900, rows), "D")
    begun += pd.to_timedelta(
        (table["late"] == "yes") * (5 - begun.day_of_week) % 7 * (random.random(rows) < 0.5), "D"
    )
    return table.assign(
        income=table["income"].mask(random.random(rows) < 0.1),
        interest=table["interest"].round().mask(random.random(rows) < 0.05, 999),
        home=table["home"].map(HOMES).mask(random.random(rows) < 0.1),
        begun=begun,
        due=begun + pd.to_timedelta(random.integers(30, 90, rows), "D"),
        late=table["late"].map({"yes": "</td>&amp;", "no": "+no"}),
    ).rename(columns={"noise": NAME})


def followed():
    table, random = loans(), np.random.default_rng(0)
    days = random.exponential(4000 / table["interest"])
    return table.assign(days=np.minimum(days, 500), late=days < 500)


def timed():
    """Appointments on the hour, so that many rows share each hour and each length of stay."""
    random = np.random.default_rng(0)
    day, hour, stay = random.integers([0, 8, 1], [700, 13, 5], (300, 3)).T
    came = pd.Timestamp("2020") + pd.to_timedelta(24 * day + hour, "h")
    late = hour + stay + random.logistic(size=300) > 13
    return pd.DataFrame({"came": came, "left": came + pd.to_timedelta(stay, "h"), "late": late})


ODD = untidy(5, seed=1).drop(columns="late")
ODD.loc[1, ["income", "home", "due"]] = np.nan
ODD.loc[2, ["interest", "home"]] = 999, "never met"
ODD.loc[3, ["income", "interest"]] = 900_000, 5
IRIS, PLAIN = load_iris(as_frame=True).frame, loans(3, seed=1).drop(columns="late")
OF_UNTIDY = {"missing": {"interest": [999]}}
CASES = {
    "logistic": (untidy, "logistic_regression", OF_UNTIDY, ODD),
    "splines": (untidy, {"kind": "spline_logistic", "calibrate": True}, OF_UNTIDY, ODD),
    "classes": (
        IRIS.copy,
        {"kind": "spline_logistic", "calibrate": True},
        {"target": "target"},
        IRIS.iloc[[0, 70, 133], :4],
    ),
    "cox": (
        followed,
        "cox",
        {"follow_up": {"column": "days", "horizon": 300}, "positive": True},
        PLAIN[:1],
    ),
    "times": (timed, "spline_logistic", {}, timed()[["came", "left"]][:3]),
    "svm": (loans, "svm_linear", {}, PLAIN[:1]),
    "own": (loans, make_pipeline(PCA(3), LinearDiscriminantAnalysis()), {}, PLAIN[:1]),
    "mean": (
        loans,
        {"kind": "ensemble", "members": ["logistic_regression", "spline_logistic"]},
        {},
        PLAIN[:1],
    ),
    "score": (loans, {"score": "interest"}, {}, PLAIN[["interest"]][:1]),
}


class Made(NamedTuple):
    results: samefold.Results
    folder: Path
    rows: pd.DataFrame

    def expected(self, rows=None):
        """By row, each class's probability under the label that the calculator shows."""
        model = self.results.model
        scores = model.predict_proba(self.rows if rows is None else rows)
        return [dict(zip(map(str, model.classes_), own, strict=True)) for own in scores]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    found = {}
    for name, (table, model, settings, rows) in CASES.items():
        found[name] = Made(
            compared(table(), model, **settings), tmp_path_factory.mktemp(name), rows
        )
        with chdir(found[name].folder):
            found[name].results.model.save("model.skops")
            for output in ("c.html", "c.xlsx"):
                assert main(["calculator", "--model", "model.skops", "--output", output]) == 0
    return found


def type_into(tab, row):
    for name, value in row.items():
        field = tab.get_by_label(name, exact=True)
        if name == "home":
            value = "(missing)" if pd.isna(value) else value.replace("never met", "(other)")
            field.select_option(value)
        else:
            text = (
                value.isoformat(timespec="minutes") if type(value) is pd.Timestamp else str(value)
            )
            field.fill("" if pd.isna(value) else text.removesuffix("T00:00"))


@pytest.mark.parametrize("name", CASES)
def test_the_page_equals_predict(made, tab, name):
    case = made[name]
    tab.goto((case.folder / "c.html").as_uri())
    labels = case.results.model.predict(case.rows)
    for row, expected, label in zip(
        case.rows.to_dict("records"), case.expected(), labels, strict=True
    ):
        type_into(tab, row)
        lines = (line.split("\t") for line in tab.locator("#probabilities tr").all_inner_texts())
        assert {own: float(text) for own, text in lines} == pytest.approx(
            expected, abs=SIX_DECIMALS
        )
        assert tab.locator("#class").inner_text() == f"Classified as '{label}'."
    assert tab.problems == [] and all(url.startswith("file:") for url in tab.requests_made)


def test_the_page_gives_reasons_and_no_number_for_what_it_cannot_read(made, tab):
    case = made["splines"]
    tab.goto((case.folder / "c.html").as_uri())
    typical = float(tab.get_by_label("interest").input_value())
    row = ODD[:1].assign(interest=24.5)
    type_into(tab, row.iloc[0])
    own, usual = (
        case.expected(each)[0]["</td>&amp;"] for each in (row, row.assign(interest=typical))
    )
    assert tab.locator("#risk").inner_text() == f"{own:.1%}"
    first = tab.locator("#reasons li").first.inner_text()
    assert first == f"interest 24.5 raises the risk by {100 * (own - usual):.0f} points"
    tab.get_by_label("interest").fill("24,5")
    assert tab.locator("#risk").inner_text() == f"{own:.1%}"
    tab.get_by_label("income").fill("52")
    assert tab.get_by_text("Far outside the training range. Check").is_visible()
    for text in ("52,000", "fifty", "1.2.3", "0x10"):
        tab.get_by_label("income").fill(text)
        assert (
            not tab.locator("#risk").is_visible() and tab.get_by_text("Type a number").is_visible()
        )


@pytest.fixture(scope="module")
def recalculated(made, tmp_path_factory):
    """By case and row, the first sheet's rows by their labels, as LibreOffice computes them."""
    if (program := shutil.which("soffice")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("sheets")
    typed = {
        (name, at): row
        for name in made
        for at, row in enumerate(made[name].rows.replace("never met", "(other)").to_dict("records"))
    }
    typed |= {
        ("splines", "text"): {"income": "a lot"},
        ("splines", "unlisted"): {"home": "<R>*</R>"},
    }
    typed |= {("splines", "reason"): {"interest": 24.5}, ("splines", "typical"): {}}
    for (name, at), row in typed.items():
        book = openpyxl.load_workbook(made[name].folder / "c.xlsx")
        for label, cell, *_ in book["Calculator"].iter_rows():
            if label.value in row:
                cell.value = None if pd.isna(value := row[label.value]) else value
                cell.data_type = "s" if isinstance(value, str) else cell.data_type
        book.save(folder / f"{name} {at}.xlsx")
    command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder / "out", *folder.glob("*.xlsx")]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    books = {
        key: openpyxl.load_workbook(folder / "out/{} {}.xlsx".format(*key), data_only=True)
        for key in typed
    }
    cells = (
        cell
        for key in books
        if isinstance(key[1], int)
        for sheet in books[key]
        for row in sheet
        for cell in row
    )
    assert not any(cell.data_type == "e" for cell in cells)
    return {
        key: {row[0]: row[1:] for row in book["Calculator"].values} for key, book in books.items()
    }


@pytest.mark.parametrize("name", CASES)
def test_the_workbook_equals_predict(made, recalculated, name):
    labels = made[name].results.model.predict(made[name].rows)
    for at, expected in enumerate(made[name].expected()):
        sheet = recalculated[name, at]
        found = {label: sheet[f"Probability of '{label}'"][0] for label in expected}
        assert found == pytest.approx(expected, abs=SIX_DECIMALS)
        assert sheet["Classified as"][0] == str(labels[at])


def test_the_workbook_gives_reasons_and_no_number_for_what_it_cannot_read(made, recalculated):
    risk = "Probability of '</td>&amp;'"
    own, usual = (recalculated["splines", key][risk][0] for key in ("reason", "typical"))
    assert (
        recalculated["splines", "reason"]["interest"][2]
        == f"raises the risk by {100 * (own - usual):.0f} points"
    )
    for key, column, remark in (
        ("text", "income", "Type a number"),
        ("unlisted", "home", "Choose from"),
    ):
        sheet = recalculated["splines", key]
        assert sheet[risk][0] is None and sheet[column][3].startswith(remark)
    assert recalculated["splines", 2]["interest"][3] == "Counted as a missing value."
    stored = openpyxl.load_workbook(made["splines"].folder / "c.xlsx", data_only=True)["Calculator"]
    assert {row[0]: row[1] for row in stored.values}[risk] == pytest.approx(usual)


def test_no_formula_holds_a_users_text(made):
    cells = [
        cell
        for sheet in openpyxl.load_workbook(made["splines"].folder / "c.xlsx")
        for row in sheet
        for cell in row
    ]
    assert {NAME, *HOMES.values()} <= {cell.value for cell in cells if cell.data_type == "s"}
    formulas = "".join(cell.value for cell in cells if cell.data_type == "f")
    assert not any(text in formulas for text in ("HYPERLINK", "script", "&amp;", "income", "<r>"))


def from_the_manuscript(file, row):
    """As a reader would, from the Word file's tables and captions alone."""
    tables = [
        [[cell.text.replace("−", "-") for cell in line.cells] for line in table.rows]
        for table in docx.Document(file).tables
    ]
    known = {name: getattr(math, name) for name in ("exp", "sin", "cos", "floor", "sqrt")}
    known |= {"ln": math.log, "max": max, "mod": lambda x, n: x % n}
    known["either"] = lambda value, otherwise: otherwise if math.isnan(value) else value
    for header, *lines in tables:
        if header[0] == "Table":
            for symbol, own in pd.DataFrame(lines).groupby(0):
                known[symbol] = {
                    category: float(value) for category, value in own[[2, 3]].to_numpy()
                }.get
        for column, title in enumerate(header[1:] * (header[0] == "Percentile"), 1):
            points, shares = np.array([float(line[column]) for line in lines]), np.arange(101) / 100
            known[title.partition(":")[0]] = lambda x, points=points, shares=shares: (
                shares[points == x].mean() if x in points else np.interp(x, points, shares)
            )
    found = {}
    for symbol, formula, meaning in next(
        lines for header, *lines in tables if header[0] == "Symbol"
    ):
        code = re.sub(r"\(('[^']+'), or (\S+) if missing\)", r"either(\1, \2)", formula)
        code = re.sub("'([^']+)'", lambda name: f"row[{name[1]!r}]", code)
        code = code.replace("×", "*").replace("²", "**2").replace("√", "sqrt")
        known[symbol] = eval(code, known | {"row": row})
        found |= dict.fromkeys(re.findall("^The result: .* '(.*)'$", meaning), known[symbol])
    return found


@pytest.mark.parametrize("name", ["classes", "cox", "mean"])
def test_the_manuscripts_equation_equals_predict(made, name):
    case = made[name]
    file = case.results.manuscript(case.folder / "paper.docx")
    for row, expected in zip(case.rows.to_dict("records"), case.expected(), strict=True):
        assert from_the_manuscript(file, row) == pytest.approx(expected, abs=SIX_DECIMALS)


class Sharpened(LogisticRegression):
    def predict_proba(self, X):
        squares = super().predict_proba(X) ** 2
        return squares / squares.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("model", "more", "words"),
    [
        ("decision_tree", {}, "is not additive"),
        (Sharpened(), {}, "in a way that samefold knows"),
        ("logistic_regression", {"text": ["home"]}, "reads the words of 'home'"),
    ],
)
def test_any_other_model_is_refused_with_the_cause(
    model, more, words, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    compared(loans(120), model, **more).model.save("model.skops")
    assert main(["calculator", "--model", "model.skops", "--output", "c.html"]) == 1
    assert words in capsys.readouterr().err and not Path("c.html").exists()


def test_a_file_that_the_user_made_or_changed_stays(made, monkeypatch, capsys):
    monkeypatch.chdir(made["svm"].folder)
    command = ["calculator", "--model", "model.skops", "--output", "mine.html"]
    assert main(command) == main(command) == 0
    Path("mine.html").write_text("mine")
    assert main(command) == 1 and Path("mine.html").read_text() == "mine"
    assert (
        main([*command[:-1], "c.pdf"]) == 1
        and "must end in .html or .xlsx" in capsys.readouterr().err
    )
