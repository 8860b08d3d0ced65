"""New rows get the same answers and warnings from the command, from Python and from MLflow."""

import io
import re
import sys
import warnings
import zipfile
from importlib.metadata import packages_distributions
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import samefold
from samefold.cli import main
from samefold.export.mlflow_model import write_mlflow_model
from samefold.export.saved_model import load_predictor

ONE_MODEL = {
    "models": ["logistic_regression"],
    "final_model": "logistic_regression",
    "resampling": {"folds": 2},
    "cores": 1,
    "progress": False,
}
ROWS = 200


class Routes:
    def __init__(self, table, **settings):
        self.folder, self.file = table.parent, table.with_name("model.skops")
        self.fitted = samefold.compare(table, target="y", **ONE_MODEL, **settings).model
        self.fitted.save(self.file)
        write_mlflow_model(self.file, self.folder / "mlflow")
        [package] = (self.folder / "mlflow/code").iterdir()
        spec = spec_from_file_location(package.name, package / "__init__.py")
        sys.modules[package.name] = module_from_spec(spec)
        loader = __import__(f"{package.name}.export.mlflow_loader", fromlist=["_load_pyfunc"])
        mlflow, loaded = loader._load_pyfunc(str(self.file)), samefold.load_model(self.file)
        takeaway = load_predictor(self.file)
        self.in_python = {
            "fitted": lambda rows: self.fitted.predict_proba(rows)[:, 1],
            "loaded": lambda rows: loaded.predict_proba(rows)[:, 1],
            "takeaway": lambda rows: takeaway.predict(rows)["score_yes"],
            "mlflow": lambda rows: mlflow.predict(rows)["score_yes"],
        }

    def risks(self, features):
        """Of the pipeline itself, for the numbers and categories that were meant."""
        return self.fitted._classifier.predict_proba(pd.DataFrame(features))[:, 1]

    def check(self, text, capsys, meant=None, separator=","):
        """Returns the warnings, which all routes share."""
        table, output = self.folder / "new.csv", self.folder / "out.parquet"
        table.write_text(text)
        assert main(["predict", str(table), "--model", str(self.file), "-o", str(output)]) == 0
        said = re.findall("^Warning: (.*)", capsys.readouterr().err, re.MULTILINE)
        risks = pd.read_parquet(output)["score_yes"].to_numpy()
        if meant is not None:
            assert risks == pytest.approx(self.risks(meant))
        rows = pd.read_csv(io.StringIO(text), sep=separator, dtype=str, keep_default_na=False)
        for name, route in self.in_python.items():
            with warnings.catch_warnings(record=True, action="always") as caught:
                assert np.asarray(route(rows)) == pytest.approx(risks), name
            assert [str(each.message) for each in caught] == said, name
        return said


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(risk):
    noise = np.random.default_rng(1).logistic(size=ROWS)
    return np.where(2 * (risk - risk.mean()) / risk.std() > noise, "yes", "no")


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    random, table = np.random.default_rng(0), tmp_path_factory.mktemp("german") / "t.csv"
    income, weight = random.integers(1000, 9000, ROWS), random.normal(70, 9, ROWS)
    cells = {
        "income": [f"{each:,}".replace(",", ".") for each in income],
        "weight": [f"{each:.1f}".replace(".", ",") for each in weight],
    }
    pd.DataFrame(cells).assign(y=outcome(income)).to_csv(table, sep=";", index=False)
    return Routes(table)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    random, table = np.random.default_rng(0), tmp_path_factory.mktemp("survey") / "t.sav"
    share, smokes = random.random(ROWS), random.random(ROWS) < 0.5
    frame = pd.DataFrame({"share": share, "age": random.integers(20, 80, ROWS).astype(float)})
    frame = frame.assign(sex=random.integers(1, 3, ROWS).astype(float), smokes=smokes * 1.0)
    frame.loc[::9, ["age", "sex"]] = 99, -1
    pyreadstat.write_sav(
        frame.assign(y=outcome(share + smokes)),
        table,
        missing_ranges={"age": [99], "sex": [{"lo": -9, "hi": -1}], "y": ["x"]},
        variable_value_labels={"age": {99: "No answer"}, "sex": {1: "Male", 2: "Female"}},
    )
    return Routes(table)


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    random, table = np.random.default_rng(0), tmp_path_factory.mktemp("clinic") / "t.csv"
    days = random.integers(0, 700, ROWS)
    seen = pd.Timestamp("2023-01-01 09:00") + pd.to_timedelta(days, unit="D")
    words = np.array(["mild", "sharp", "pain", "in", "the", "chest", "knee", "since", "noon"])
    notes = [" ".join(random.choice(words, 5)) for _ in range(ROWS - 1)] + ["Zebulon fell"]
    ward = ["Quillfeather", *random.choice(["east", "west"], ROWS - 1)]
    cells = {"seen": seen.strftime("%d/%m/%Y %H:%M+01:00"), "note": notes, "ward": ward}
    pd.DataFrame(cells).assign(y=outcome(days)).to_csv(table, index=False)
    return Routes(table)


@pytest.mark.parametrize("seen", ["03/04/2024 09:00", "2024-04-03T08:00Z", "3 April 2024 9 am"])
def test_a_date_is_read_as_in_training(clinic, capsys, seen):
    meant = {"seen": pd.to_datetime(["2024-04-03 09:00"]), "note": "sharp pain", "ward": "east"}
    swapped = meant | {"seen": pd.to_datetime(["2024-03-04 09:00"])}
    assert abs(clinic.risks(meant) - clinic.risks(swapped)) > 0.001
    assert clinic.check(f"seen,note,ward\n{seen},sharp pain,east\n", capsys, meant) == []
    assert clinic.fitted.predict_proba(pd.DataFrame(meant))[:, 1] == clinic.risks(meant)


def test_a_cohort_s_dates_are_read_as_in_training(clinic):
    rows = pd.DataFrame({"note": "pain", "ward": "east", "y": ["no", "yes"] * 2})
    typed = ["02/01/2024", "01/02/2024", "03/02/2024", "02/03/2024"]
    meant = pd.to_datetime(["2024-01-02", "2024-02-01", "2024-02-03", "2024-03-02"])
    first, second = (
        samefold.validate(clinic.file, rows.assign(seen=each)) for each in (typed, meant)
    )
    losses = [
        each.tables["metrics"].query("metric == 'log_loss'")["value"] for each in (first, second)
    ]
    assert losses[0].item() == losses[1].item()


def test_the_saved_model_names_nobody(clinic):
    with zipfile.ZipFile(clinic.file) as archive:
        content = b"".join(map(archive.read, archive.namelist())).replace(b"\0", b"").lower()
    assert b"west" in content and b"zebulon" not in content and b"quillfeather" not in content


def test_the_decimal_mark_is_training_s(german, capsys):
    meant = {"income": [6500.0], "weight": [70.0]}
    assert german.risks(meant) > 0.7
    assert german.check("income;weight\n6.500;70\n", capsys, meant, ";") == []


def test_rows_that_show_another_decimal_mark_are_read_by_it(german, capsys):
    meant = {"income": [6500.0], "weight": [70.5]}
    assert german.check('income,weight\n"6,500",70.5\n', capsys, meant) == []


def test_a_file_of_another_kind_is_asked_for_its_mark(german, capsys):
    Path("new.csv").write_text("income,weight\n6500,70.125\n")
    assert main(["predict", "new.csv", "--model", str(german.file)]) == 1
    assert "`--decimal .` or `--decimal ,`" in capsys.readouterr().err


def test_declared_missing_codes_hold_for_an_export(survey, capsys):
    text = "share,age,sex,smokes\n0.5,99,-1,1\n0.5,No answer,-8,1\n0.5,99.00,2,0\n0.5,98,Male,0\n"
    sex = pd.array([None, None, "Female", "Male"], dtype="str")
    meant = {"share": 0.5, "age": [np.nan] * 3 + [98], "sex": sex, "smokes": [1.0, 1, 0, 0]}
    assert survey.check(text, capsys, meant) == []
    typed = pd.DataFrame({"share": 0.5, "age": [99], "sex": -1, "smokes": True})
    assert survey.fitted.predict_proba(typed)[0, 1] == pytest.approx(survey.risks(meant)[0])


def test_a_cohort_is_read_by_the_schema(survey):
    export = pyreadstat.read_sav(survey.folder / "t.sav", user_missing=True)[0]
    export.to_csv("export.csv", index=False)
    for table in ("export.csv", export):
        assert "It is the development table itself" in samefold.validate(survey.file, table).summary


def test_truth_values_in_other_words(survey, capsys):
    words = ["yes", "No", "TRUE", "f", "1"]
    text = "share,age,sex,smokes\n" + "".join(f"0.5,40,1,{word}\n" for word in words)
    meant = {"share": 0.5, "age": 40.0, "sex": "Male", "smokes": [1.0, 0, 1, 0, 1]}
    assert survey.check(text, capsys, meant) == []


def test_unseen_categories_and_another_scale_are_warned_of(survey, german, capsys):
    scale, unseen = survey.check("share,age,sex,smokes\n37,40,M,1\n", capsys)
    assert scale.startswith("Column 'share' may be on another scale")
    assert unseen.startswith("Column 'sex': training never saw 'M' (1 of 1 row)")
    [thousands] = german.check("income;weight\n6,5;70\n", capsys, separator=";")
    assert thousands.startswith("Column 'income' may be on another scale")
    cohort = pd.DataFrame({"share": [37, 80], "age": 40, "sex": 1, "smokes": 1, "y": ["no", "yes"]})
    checks = samefold.validate(survey.file, cohort).tables["checks"].set_index("check")
    assert checks.loc["external_reading", "status"] == "warning"


def test_no_rows_give_no_answers(survey, capsys):
    assert survey.check("share,age,sex,smokes\n", capsys) == []
    assert survey.fitted.predict(np.empty((0, 4))).shape == (0,)


def test_the_mlflow_model_requires_all_that_its_code_imports(german):
    folder, providers = german.folder / "mlflow", packages_distributions()
    code = "".join(file.read_text() for file in folder.rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from (\w+)[\w.]* import|import (\w+))", code, re.MULTILINE))
    modules = {"".join(found) for found in imported} - set(sys.stdlib_module_names)
    needed = {providers[name][0] for name in modules if not name.startswith("samefold_")}
    required = re.findall("(.*)==", (folder / "requirements.txt").read_text())
    assert {"pyarrow", "scikit-learn"} <= needed <= set(required)
